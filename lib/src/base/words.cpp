#include "base/words.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/unicode.h"

namespace shapekit {
namespace {

constexpr std::size_t longest_word = 64;

bool alike(char a, char b) {
    const auto fold = [](char c) { return c == '-' ? '_' : lower_case(c); };
    return fold(a) == fold(b);
}

/// How many letters must be added, dropped, changed or swapped with a neighbour.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> previous(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t change = alike(a[i - 1], b[j - 1]) ? 0 : 1;
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + change});
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

/// Such as "poly" and "polygon", either way round.
bool one_starts_the_other(std::string_view a, std::string_view b) {
    const std::size_t size = std::min(a.size(), b.size());
    return size >= 3 && std::ranges::equal(a.substr(0, size), b.substr(0, size), alike);
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = lower_case(c);
    return lower;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, [](char x, char y) { return lower_case(x) == lower_case(y); });
}

std::vector<std::string_view> split_at(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1)
        parts.push_back(text.substr(start, text.find(separator, start) - start));
    return parts;
}

void skip_past(std::string_view& text, std::string_view end) {
    const std::size_t found = text.find(end);
    text.remove_prefix(found == std::string_view::npos ? text.size() : found + end.size());
}

std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates) {
    if (word.size() > longest_word) return {};
    std::string_view best;
    std::size_t least = longest_word;
    for (const std::string_view candidate : candidates) {
        if (candidate.size() > longest_word) continue;
        const std::size_t distance = edit_distance(word, candidate);
        const bool close = distance <= std::max(word.size(), candidate.size()) / 3;
        if (distance < least && (close || one_starts_the_other(word, candidate))) {
            least = distance;
            best = candidate;
        }
    }
    return best;
}

std::string suggestion(std::string_view word, std::span<const std::string_view> candidates) {
    if (const std::string_view match = nearest(word, candidates); !match.empty())
        return fmt::format("did you mean {}?", quote(match));
    if (candidates.empty() || candidates.size() > 24) return {};
    return "expected " + listed(candidates);
}

std::string listed(std::span<const std::string_view> words, std::string_view last) {
    std::string text;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i > 0) text += i + 1 < words.size() ? ", " : fmt::format(" {} ", last);
        text += words[i].substr(0, longest_word);
    }
    return text;
}

std::string quote(std::string_view text) {
    if (text.size() <= longest_word) return fmt::format("'{}'", text);
    std::size_t end = longest_word - 24;
    while (end > 0 && continues_character(text[end])) --end;
    return fmt::format("'{}...'", text.substr(0, end));
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural) {
    if (count == 1) return fmt::format("1 {}", noun);
    return plural.empty() ? fmt::format("{} {}s", count, noun)
                          : fmt::format("{} {}", count, plural);
}

}  // namespace shapekit
