#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Comparing the words that users type, and wording messages about them.

namespace shapekit {

/// For ASCII letters only, whatever the locale.
constexpr char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// The parts between separators, empty ones too; one part if there is no separator.
std::vector<std::string_view> split_at(std::string_view text, char separator);

/// Removes all up to and with the first `end`, or all if there is none.
void skip_past(std::string_view& text, std::string_view end);

/// The candidate that `word` is most likely a slip for, or nothing if none is close. Letter case
/// and `-` for `_` do not count.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);

/// "did you mean 'x'?", or else "expected a, b or c" if there are few candidates, or else nothing.
std::string suggestion(std::string_view word, std::span<const std::string_view> candidates);

/// "a, b or c".
std::string listed(std::span<const std::string_view> words, std::string_view last = "or");

/// A user's text in single quotes, cut short if it is long.
std::string quote(std::string_view text);

/// "1 file", "2 files". Give `plural` where it is not the noun and an s.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});

}  // namespace shapekit
