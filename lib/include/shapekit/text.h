#pragma once

#include <shapekit/export.h>
#include <shapekit/finding.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// For programs that take options and print reports. Nothing here depends on the locale.

namespace shapekit {

// Escaping, which keeps users' text as text. Bytes that are not UTF-8 become U+FFFD.

/// A JSON string, quotes included; YAML reads it the same way.
[[nodiscard]] SHAPEKIT_API std::string json_string(std::string_view text);

/// For XML content or a quoted attribute. What XML cannot hold becomes U+FFFD.
[[nodiscard]] SHAPEKIT_API std::string xml_text(std::string_view text);

/// One line that cannot move the cursor, set a colour or turn the text around. Each character
/// gives one character, so a caret below it stays in place.
[[nodiscard]] SHAPEKIT_API std::string terminal_text(std::string_view text);

/// A CSV field, quoted where it has to be. What a spreadsheet would run as a formula gets a `'`
/// in front.
[[nodiscard]] SHAPEKIT_API std::string csv_field(std::string_view text);

// Wording, as in the library's own messages.

/// "file:line:column", less what is unknown.
[[nodiscard]] SHAPEKIT_API std::string to_string(const Location& location);

/// A user's text in single quotes, cut short if it is long.
[[nodiscard]] SHAPEKIT_API std::string quote(std::string_view text);

/// "1 file", "2 files". Give `plural` where it is not the noun and an s.
[[nodiscard]] SHAPEKIT_API std::string counted(std::size_t count, std::string_view noun,
                                               std::string_view plural = {});

/// "a, b or c".
[[nodiscard]] SHAPEKIT_API std::string listed(std::span<const std::string_view> words,
                                              std::string_view last = "or");

/// The candidate that `word` is most likely a slip for, or nothing if none is close. Letter case
/// and `-` for `_` do not count.
[[nodiscard]] SHAPEKIT_API std::string_view nearest(std::string_view word,
                                                    std::span<const std::string_view> candidates);

/// "did you mean 'x'?", or else "expected a, b or c" if there are few candidates, or else nothing.
[[nodiscard]] SHAPEKIT_API std::string suggestion(std::string_view word,
                                                  std::span<const std::string_view> candidates);

// Words and numbers, as shapekit's files spell them.

/// Changes ASCII letters only.
[[nodiscard]] SHAPEKIT_API std::string lower_case(std::string_view text);

/// The parts between separators, empty ones too; one part if there is no separator.
[[nodiscard]] SHAPEKIT_API std::vector<std::string_view> split_at(std::string_view text,
                                                                  char separator);

/// All of `text` as a decimal number, correctly rounded. It also takes `+1`, `.5`, `1.0f` and a
/// Unicode minus. `nan`, `inf` and what overflows come back as values that are not finite.
[[nodiscard]] SHAPEKIT_API std::optional<double> parse_number(std::string_view text);

/// As `parse_number`, for whole numbers: `3`, `3.0` and `1e3`, but not `3.5`.
[[nodiscard]] SHAPEKIT_API std::optional<std::int64_t> parse_integer(std::string_view text);

/// The shortest text that reads back as exactly `value`: `0.1`, `5`, `1e-07`.
[[nodiscard]] SHAPEKIT_API std::string number_text(double value);

}  // namespace shapekit
