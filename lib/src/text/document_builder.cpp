#include "text/document_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "base/words.h"

namespace shapekit {
namespace {

/// What a node takes in a file beside its text: a separator and a space, or two brackets.
constexpr std::size_t punctuation_bytes = 2;

std::uint32_t narrow(std::size_t value) { return static_cast<std::uint32_t>(value); }

}  // namespace

FatalFlaw too_deep(std::size_t offset) {
    return {Rule::limit, offset,
            fmt::format("nesting is deeper than the limit of {} levels", limits::nesting)};
}

std::size_t closing_quote(std::string_view source, std::size_t open) {
    std::size_t at = open + 1;
    while (at < source.size() && source[at] != '"') at += source[at] == '\\' ? 2 : 1;
    return std::min(at, source.size());
}

void DocumentBuilder::null(std::size_t offset, std::size_t anchor) {
    if (expects_key()) {
        const std::string_view rest = source().substr(std::min(offset, source().size()));
        scalar(NodeKind::plain, offset, rest.substr(0, std::min<std::size_t>(rest.find(':'), 4)));
        return;
    }
    // A value that is left out has no place of its own, so it takes its key's or its dash's.
    if (!open_.empty() && open_.back().subtree.record.kind == NodeKind::map) {
        offset = pending_.back().offset;
    } else if (!open_.empty() && offset > 0) {
        const std::size_t before = source().find_last_not_of(" \n", offset - 1);
        if (before != std::string_view::npos && source()[before] == '-') offset = before;
    }
    add({{.offset = narrow(offset)}, punctuation_bytes}, anchor);
}

void DocumentBuilder::scalar(NodeKind kind, std::size_t offset, std::string_view text,
                             std::size_t anchor) {
    std::size_t first = offset + (kind == NodeKind::quoted ? 1 : 0);
    if (first > source().size() || !source().substr(first).starts_with(text)) {
        first = source().size() + escaped_.size();
        escaped_ += text;
    }
    const NodeRecord record{narrow(offset), narrow(first), narrow(text.size()), kind};
    add({record, text.size() + punctuation_bytes}, anchor);
}

void DocumentBuilder::alias(std::size_t offset, std::size_t anchor) {
    if (anchor >= anchors_.size() || anchors_[anchor].bytes == 0) {
        throw FatalFlaw(Rule::limit, offset,
                        "this alias lies inside the value that it names, so nesting never ends",
                        "move the alias out of its anchor's value");
    }
    Subtree copy = anchors_[anchor];
    if (open_.size() + copy.depth > limits::nesting) throw too_deep(offset);
    alias_bytes_ += copy.bytes;
    if (alias_bytes_ > max_alias_bytes_) {
        throw FatalFlaw(
            Rule::limit, offset,
            fmt::format("aliases unpack to more than the limit of {} MiB", max_alias_bytes_ >> 20));
    }
    // A faulty scalar is mended at its anchor; a list or a map may be at fault where it is used.
    if (copy.depth > 0 || expects_key()) copy.record.offset = narrow(offset);
    add(copy, 0);
}

void DocumentBuilder::open(NodeKind kind, std::size_t offset, std::size_t anchor) {
    if (open_.size() >= limits::nesting) throw too_deep(offset);
    const NodeRecord record{.offset = narrow(offset), .kind = kind};
    open_.push_back({{record, punctuation_bytes, 1}, anchor, pending_.size()});
}

void DocumentBuilder::close() {
    OpenNode node = open_.back();
    open_.pop_back();
    NodeRecord& record = node.subtree.record;
    if (record.kind == NodeKind::map) settle_keys(node.first_pending);
    const auto children = std::span{pending_}.subspan(node.first_pending);
    record.first = narrow(nodes_.size());
    record.size = narrow(children.size());
    nodes_.insert(nodes_.end(), children.begin(), children.end());
    pending_.resize(node.first_pending);
    add(node.subtree, node.anchor);
}

void DocumentBuilder::finish() {
    if (!pending_.empty()) document_.root_ = pending_.front();
    document_.text_ += escaped_;
    document_.nodes_ = std::move(nodes_);
    document_.flaws_ = std::move(flaws_);
}

bool DocumentBuilder::expects_key() const {
    return !open_.empty() && open_.back().subtree.record.kind == NodeKind::map &&
           (pending_.size() - open_.back().first_pending) % 2 == 0;
}

std::string_view DocumentBuilder::text_of(const NodeRecord& record) const {
    if (record.first < source().size()) return source().substr(record.first, record.size);
    return std::string_view{escaped_}.substr(record.first - source().size(), record.size);
}

void DocumentBuilder::add(const Subtree& subtree, std::size_t anchor) {
    if (subtree.depth > 0 && expects_key()) {
        throw FatalFlaw(Rule::syntax, subtree.record.offset,
                        "a list or a map stands where a key should",
                        "write `key: value`, with one pair of braces around a map");
    }
    if (anchor != 0) {
        anchors_.resize(std::max(anchors_.size(), anchor + 1));
        anchors_[anchor] = subtree;
    }
    if (!open_.empty()) {
        Subtree& parent = open_.back().subtree;
        parent.bytes += subtree.bytes;
        parent.depth = std::max(parent.depth, subtree.depth + 1);
    }
    pending_.push_back(subtree.record);
}

/// Leaves each key of the map that starts at `first` once: its own, then those it merges.
void DocumentBuilder::settle_keys(std::size_t first) {
    std::vector<NodeRecord> sources;
    std::size_t kept = first;
    for (std::size_t i = first; i < pending_.size(); i += 2) {
        if (pending_[i].kind == NodeKind::plain && text_of(pending_[i]) == "<<") {
            sources.push_back(pending_[i + 1]);
            continue;
        }
        pending_[kept++] = pending_[i];
        pending_[kept++] = pending_[i + 1];
    }
    pending_.resize(kept);
    for (const NodeRecord& source : sources) {
        if (source.kind != NodeKind::list) {
            merge(source);
            continue;
        }
        for (std::size_t i = 0; i < source.size; ++i) merge(nodes_[source.first + i]);
    }
    drop_repeated_keys(first, kept);
}

void DocumentBuilder::merge(const NodeRecord& source) {
    if (source.kind != NodeKind::map) {
        throw FatalFlaw(Rule::syntax, source.offset, "only a map can be merged with `<<`",
                        "write `<<: *anchor`, where the anchor names a map");
    }
    const auto entries = std::span{nodes_}.subspan(source.first, source.size);
    pending_.insert(pending_.end(), entries.begin(), entries.end());
}

void DocumentBuilder::drop_repeated_keys(std::size_t first, std::size_t first_merged) {
    const bool is_large = pending_.size() - first > 32;
    std::unordered_set<std::string_view> seen;
    std::size_t kept = first;
    const auto is_new = [&](std::string_view key) {
        if (is_large) return seen.insert(key).second;
        for (std::size_t i = first; i < kept; i += 2) {
            if (text_of(pending_[i]) == key) return false;
        }
        return true;
    };
    for (std::size_t i = first; i < pending_.size(); i += 2) {
        const std::string_view key = text_of(pending_[i]);
        if (is_new(key)) {
            pending_[kept++] = pending_[i];
            pending_[kept++] = pending_[i + 1];
        } else if (i < first_merged) {
            flaws_.push_back({Rule::duplicate_key, pending_[i].offset,
                              fmt::format("the key {} is given more than once", quote(key)),
                              "keep one of them"});
        }
    }
    pending_.resize(kept);
}

}  // namespace shapekit
