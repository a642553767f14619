#pragma once

#include <optional>
#include <string_view>

#include "check/shape_view.h"

namespace shapekit {

/// A word of `.shape` text, and what came between it and the word before.
struct Token {
    std::size_t begin = 0;
    std::string_view text;  ///< Empty at the end of the text.
    bool starts_line = false;
    bool after_punctuation = false;  ///< A comma or a bracket.

    std::size_t end() const { return begin + text.size(); }
};

/// The first word at or after `at`, past white space, comments, commas and brackets.
Token next_token(std::string_view text, std::size_t at);

/// The shape that a keyword, in any case, begins.
std::optional<ShapeKind> keyword_kind(std::string_view word);
std::string_view keyword(ShapeKind kind);

bool starts_comment(std::string_view text, std::size_t at);

/// Where the line that holds `at` ends, before its line break; and where it starts.
std::size_t line_end(std::string_view text, std::size_t at);
std::size_t line_start(std::string_view text, std::size_t at);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_line_break(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_ascii_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

}  // namespace shapekit
