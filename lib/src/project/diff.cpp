#include "project/diff.h"

#include <shapekit/text.h>

#include <fmt/core.h>

// dtl 1.20 assigns to a member in `void enableTrivial() const`, which Clang 22 refuses
// though it is never called. This turns that `const` into part of a return type.
#ifdef __clang__
// NOLINTNEXTLINE(readability-identifier-naming)
#define enableTrivial() \
    enableTrivial();    \
    auto enable_trivial() -> void
#endif
#include <dtl/dtl.hpp>
#undef enableTrivial

#include <algorithm>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/unicode.h"

namespace shapekit {
namespace {

using TextLines = std::span<const std::string_view>;

/// Each with its line feed, if it has one.
std::vector<std::string_view> lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

/// Lines that both versions share, in order. dtl's time goes with the square of the differences,
/// so it is shown only the lines that are as frequent in one version as in the other.
std::vector<std::string_view> shared_lines(TextLines before, TextLines after) {
    std::unordered_map<std::string_view, std::ptrdiff_t> surplus;
    for (const std::string_view line : before) ++surplus[line];
    for (const std::string_view line : after) --surplus[line];
    const auto balanced = [&](TextLines lines) {
        std::vector<std::string_view> kept(lines.begin(), lines.end());
        std::erase_if(kept, [&](std::string_view line) { return surplus[line] != 0; });
        return kept;
    };
    dtl::Diff<std::string_view> diff(balanced(before), balanced(after));
    diff.compose();
    return diff.getLcsVec();
}

struct DiffLine {
    char sign = ' ';
    std::string_view text;
};

/// Every line of both versions, signed as in a diff.
std::vector<DiffLine> signed_lines(TextLines before, TextLines after) {
    std::vector<DiffLine> lines;
    const auto add = [&](char sign, auto first, auto last) {
        for (; first != last; ++first) lines.push_back({sign, *first});
    };
    const auto add_change = [&](TextLines old, TextLines now) {
        const auto [old_first, now_first] = std::ranges::mismatch(old, now);
        const auto [old_last, now_last] =
            std::mismatch(old.rbegin(), std::reverse_iterator(old_first), now.rbegin(),
                          std::reverse_iterator(now_first));
        add(' ', old.begin(), old_first);
        add('-', old_first, old_last.base());
        add('+', now_first, now_last.base());
        add(' ', old_last.base(), old.end());
    };
    for (const std::string_view line : shared_lines(before, after)) {
        const auto in_before = std::ranges::find(before, line);
        const auto in_after = std::ranges::find(after, line);
        add_change({before.begin(), in_before}, {after.begin(), in_after});
        lines.push_back({' ', line});
        before = {in_before + 1, before.end()};
        after = {in_after + 1, after.end()};
    }
    add_change(before, after);
    return lines;
}

/// The changed lines, with three others on each side.
std::string hunks_of(const std::vector<DiffLine>& lines) {
    constexpr std::ptrdiff_t context = 3;
    const auto is_change = [](const DiffLine& line) { return line.sign != ' '; };
    std::string out;
    std::ptrdiff_t growth = 0;  // Lines added so far, less those removed.
    std::ptrdiff_t added = 0;
    for (auto next = std::ranges::find_if(lines, is_change); next != lines.end();) {
        const auto first = next - std::min(context, next - lines.begin());
        auto last = next;
        while (next != lines.end() && next - last <= 2 * context) {
            last = next + 1;
            next = std::find_if(last, lines.end(), is_change);
        }
        const std::span hunk(first, last + std::min(context, lines.end() - last));
        const std::ptrdiff_t start = first - lines.begin() - added;
        const auto plus = std::ranges::count(hunk, '+', &DiffLine::sign);
        const auto minus = std::ranges::count(hunk, '-', &DiffLine::sign);
        const auto range = [](std::ptrdiff_t from, std::ptrdiff_t count) {
            return fmt::format("{},{}", from + (count == 0 ? 0 : 1), count);
        };
        out += fmt::format("@@ -{} +{} @@\n", range(start, std::ssize(hunk) - plus),
                           range(start + growth, std::ssize(hunk) - minus));
        for (const auto& [sign, text] : hunk) {
            out.append(1, sign).append(text);
            if (!text.ends_with('\n')) out += "\n\\ No newline at end of file\n";
        }
        added += plus;
        growth += plus - minus;
    }
    return out;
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
    return fmt::format("--- {0}{1}\n+++ {0}{1}\n{2}", label, end, hunks_of(signed_lines(a, b)));
}

}  // namespace shapekit
