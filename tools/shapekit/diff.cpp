#include "diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/escape.h"
#include "base/unicode.h"

namespace shapekit::tool {
namespace {

constexpr std::size_t context = 3;

using Lines = std::span<const std::string_view>;

/// Each with its line feed, if it has one.
std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

/// `removed` lines from `from` give way to `added` lines from `to`.
struct Change {
    std::size_t from = 0;
    std::size_t to = 0;
    std::size_t removed = 0;
    std::size_t added = 0;
};

/// How many lines of each come before the nearest line that they share.
std::pair<std::size_t, std::size_t> until_common(Lines a, Lines b) {
    std::unordered_map<std::string_view, std::size_t> in_a;
    std::unordered_map<std::string_view, std::size_t> in_b;
    for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
        if (i < a.size()) in_a.try_emplace(a[i], i);
        if (i < b.size()) in_b.try_emplace(b[i], i);
        if (i < a.size() && in_b.contains(a[i])) return {i, in_b[a[i]]};
        if (i < b.size() && in_a.contains(b[i])) return {in_a[b[i]], i};
    }
    return {a.size(), b.size()};
}

std::vector<Change> changes_between(Lines a, Lines b) {
    std::vector<Change> changes;
    for (std::size_t from = 0, to = 0; from < a.size() || to < b.size();) {
        if (from < a.size() && to < b.size() && a[from] == b[to]) {
            ++from;
            ++to;
            continue;
        }
        const auto [removed, added] = until_common(a.subspan(from), b.subspan(to));
        changes.push_back({from, to, removed, added});
        from += removed;
        to += added;
    }
    return changes;
}

void append_lines(std::string& out, char sign, Lines lines) {
    for (const std::string_view line : lines) {
        out += sign;
        out += line;
        if (!line.ends_with('\n')) out += "\n\\ No newline at end of file\n";
    }
}

void append_hunk(std::string& out, Lines a, Lines b, std::span<const Change> changes) {
    const Change& first = changes.front();
    const Change& last = changes.back();
    const std::size_t lead = std::min(context, first.from);
    const std::size_t trail = std::min(context, a.size() - last.from - last.removed);
    const auto range = [&](std::size_t begin, std::size_t end) {
        const std::size_t count = end + trail - (begin - lead);
        return fmt::format("{},{}", begin - lead + (count == 0 ? 0 : 1), count);
    };
    out += fmt::format("@@ -{} +{} @@\n", range(first.from, last.from + last.removed),
                       range(first.to, last.to + last.added));
    std::size_t done = first.from - lead;
    for (const Change& change : changes) {
        append_lines(out, ' ', a.subspan(done, change.from - done));
        append_lines(out, '-', a.subspan(change.from, change.removed));
        append_lines(out, '+', b.subspan(change.to, change.added));
        done = change.from + change.removed;
    }
    append_lines(out, ' ', a.subspan(done, trail));
}

}  // namespace

std::string unified_diff(std::string_view name, std::string_view before, std::string_view after) {
    const std::string label = terminal_text(name);
    std::string old_storage;
    std::string new_storage;
    if (!decode_text(before, name, old_storage) || !decode_text(after, name, new_storage))
        return fmt::format("Binary file {} would change\n", label);
    // UTF-16 is shown as UTF-8; anything else as it is, so that the patch applies.
    const std::vector<std::string_view> a = lines_of(old_storage.empty() ? before : old_storage);
    const std::vector<std::string_view> b = lines_of(new_storage.empty() ? after : new_storage);

    const std::string_view end = label.find(' ') == std::string::npos ? "" : "\t";
    std::string out = fmt::format("--- {0}{1}\n+++ {0}{1}\n", label, end);
    const std::vector<Change> changes = changes_between(a, b);
    for (std::span rest(changes); !rest.empty();) {
        std::size_t count = 1;
        while (count < rest.size() &&
               rest[count].from <= rest[count - 1].from + rest[count - 1].removed + 2 * context)
            ++count;
        append_hunk(out, a, b, rest.first(count));
        rest = rest.subspan(count);
    }
    return out;
}

}  // namespace shapekit::tool
