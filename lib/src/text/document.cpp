#include "text/document.h"

#include <fmt/core.h>

#include "base/findings.h"
#include "base/source.h"
#include "base/unicode.h"
#include "text/document_builder.h"

namespace shapekit {
namespace {

void unify_line_ends(std::string& text) {
    std::size_t kept = text.find('\r');
    if (kept == std::string::npos) return;
    for (std::size_t i = kept; i < text.size(); ++i) {
        if (text[i] == '\r' && text[i + 1] == '\n') continue;
        text[kept++] = text[i] == '\r' ? '\n' : text[i];
    }
    text.resize(kept);
}

/// Neither syntax allows them, and yaml-cpp takes some for the end of the file.
void refuse_control_characters(std::string_view text) {
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto code = static_cast<unsigned char>(text[i]);
        if (code >= ' ' || code == '\n' || code == '\t') continue;
        throw FatalFlaw(Rule::syntax, i,
                        fmt::format("the control character U+{:04X} is not allowed", code),
                        "remove it");
    }
}

bool starts_as_json(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\n");
    if (first == std::string_view::npos) return false;
    if (text.substr(first, 2) == "//" || text.substr(first, 2) == "/*") return true;
    const std::size_t inside = text.find_first_not_of("[{ \t\n");
    return inside != first &&
           (inside == std::string_view::npos || text[inside] == '"' || text[inside] == '/');
}

void build(Document& document, void (&parser)(DocumentBuilder&), std::size_t max_bytes) {
    DocumentBuilder builder(document, max_bytes);
    parser(builder);
    builder.finish();
}

/// What starts as JSON may yet be YAML: a last comma, a bare word, a `#` comment. If it is
/// neither, the complaint about the JSON is the useful one.
void build_json_or_yaml(Document& document, std::size_t max_bytes) {
    // A large file was written by a program, and YAML would take a long time to refuse it too.
    constexpr std::size_t max_typed_bytes = std::size_t{4} << 20;
    try {
        build(document, parse_json, max_bytes);
    } catch (const FatalFlaw& as_json) {
        const std::string_view source = document.source();
        if (source.size() > max_typed_bytes || source.find("//") != std::string_view::npos) throw;
        try {
            build(document, parse_yaml, max_bytes);
        } catch (const FatalFlaw&) {
            throw FatalFlaw(as_json);
        }
    }
}

}  // namespace

std::string_view Node::text() const {
    if (!is_scalar()) return {};
    return std::string_view{document_->text_}.substr(record_.first, record_.size);
}

std::vector<std::uint32_t> Node::character_offsets() const {
    // Quotes, escapes and folded lines lie between the characters, so each is looked for in turn.
    const std::string_view source = document_->source();
    const bool is_verbatim = record_.first < source.size();
    std::size_t at = is_verbatim ? record_.first : record_.offset;
    std::vector<std::uint32_t> offsets;
    for (const char c : text()) {
        const bool is_blank = c == ' ' || c == '\n' || c == '\t' || c == '\r';
        std::size_t next = at;
        while (!is_verbatim && !is_blank && next < source.size() && source[next] != c) {
            next += source[next] == '\\' ? 2 : 1;
        }
        if (next >= source.size()) {
            offsets.assign(text().size() + 1, record_.offset);
            return offsets;
        }
        if (!continues_character(c)) offsets.push_back(static_cast<std::uint32_t>(next));
        if (is_verbatim || !is_blank) at = next + 1;
    }
    offsets.push_back(static_cast<std::uint32_t>(at));
    return offsets;
}

std::size_t Node::size() const {
    if (is_map()) return record_.size / 2;
    return is_list() ? record_.size : 0;
}

Node Node::item(std::size_t index) const {
    if (index >= size()) return {};
    if (is_list()) return {document_, document_->nodes_[record_.first + index], name_, true};
    return {document_, document_->nodes_[record_.first + 2 * index + 1], key(index).text()};
}

Node Node::key(std::size_t index) const {
    if (!is_map() || index >= size()) return {};
    return {document_, document_->nodes_[record_.first + 2 * index], name_};
}

Node Node::operator[](std::string_view key) const {
    if (!is_map()) return {};
    for (std::size_t i = 0; i < record_.size; i += 2) {
        if (document_->nodes_[record_.first + i].size != key.size()) continue;
        if (this->key(i / 2).text() == key) return item(i / 2);
    }
    return {};
}

Result<Document> Document::parse(std::string bytes, std::string file,
                                 const DocumentOptions& options) {
    if (bytes.size() > options.max_bytes) {
        return failure(error_at(
            Rule::limit, {file},
            fmt::format("the file is larger than the limit of {} MiB", options.max_bytes >> 20)));
    }
    Document document;
    const Result<std::string_view> decoded = decode_text(bytes, file, document.text_);
    if (!decoded) return decoded.error();
    if (document.text_.empty()) {
        bytes.erase(0, bytes.size() - decoded->size());
        document.text_ = std::move(bytes);
    }
    unify_line_ends(document.text_);
    document.file_ = std::move(file);
    document.source_size_ = document.text_.size();
    document.first_line_ = options.first_line;
    try {
        refuse_control_characters(document.source());
        if (options.syntax == Syntax::json) {
            build(document, parse_json, options.max_bytes);
        } else if (starts_as_json(document.source())) {
            build_json_or_yaml(document, options.max_bytes);
        } else {
            build(document, parse_yaml, options.max_bytes);
        }
    } catch (const FatalFlaw& fatal) {
        return failure(document.findings({&fatal.flaw, 1}));
    }
    return document;
}

Findings Document::findings(std::span<const Flaw> flaws) const {
    const Source lines(file_, source());
    Findings found;
    found.reserve(flaws.size());
    for (const Flaw& flaw : flaws) {
        if (flaw.offset > source_size_) {
            const std::string& label = edits_.at(flaw.offset - source_size_ - 1);
            found.push_back(error_at(flaw.rule, {label}, flaw.message, flaw.help));
        } else {
            found.push_back(lines.finding(flaw.rule, flaw.offset, flaw.message, flaw.help));
            found.back().location.line += first_line_ - 1;
        }
        found.back().severity = flaw.severity;
    }
    return found;
}

}  // namespace shapekit
