#include "formats/native/text_tokens.h"

#include <array>

#include "base/unicode.h"
#include "base/words.h"

namespace shapekit {
namespace {

constexpr std::array<std::string_view, 3> keywords{"circle", "box", "poly"};

constexpr bool is_punctuation(char c) {
    return c == ',' || c == '(' || c == ')' || c == '[' || c == ']' || c == '{' || c == '}';
}

/// Unicode's white space, and the invisible marks that come with pasted or joined text.
constexpr bool is_wide_space(char32_t code) {
    return code == 0x85 || code == 0xA0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200B) ||
           code == 0x2028 || code == 0x2029 || code == 0x202F || code == 0x205F || code == 0x3000 ||
           code == 0xFEFF;
}

/// The size in bytes of the character at `at`, and whether it is white space.
std::pair<std::size_t, bool> classify(std::string_view text, std::size_t at) {
    if (static_cast<unsigned char>(text[at]) < 0x80) return {1, is_ascii_space(text[at])};
    const Character character = first_character(text.substr(at));
    // On its own, A0 is the no-break space of Latin-1 and Windows-1252.
    return {character.size, character.valid ? is_wide_space(character.code) : text[at] == '\xA0'};
}

}  // namespace

Token next_token(std::string_view text, std::size_t at) {
    Token token{.starts_line = at == 0 || is_line_break(text[at - 1])};
    while (at < text.size()) {
        const auto [size, space] = classify(text, at);
        if (starts_comment(text, at)) {
            at = line_end(text, at);
            continue;
        }
        if (!space && !is_punctuation(text[at])) break;
        token.starts_line = token.starts_line || is_line_break(text[at]);
        token.after_punctuation = token.after_punctuation || !space;
        at += size;
    }
    token.begin = at;
    while (at < text.size() && !is_punctuation(text[at]) && !starts_comment(text, at)) {
        const auto [size, space] = classify(text, at);
        if (space) break;
        at += size;
    }
    token.text = text.substr(token.begin, at - token.begin);
    return token;
}

std::optional<ShapeKind> keyword_kind(std::string_view word) {
    for (std::size_t i = 0; i < keywords.size(); ++i) {
        if (equal_ignoring_case(word, keywords.at(i))) return static_cast<ShapeKind>(i);
    }
    return std::nullopt;
}

std::string_view keyword(ShapeKind kind) { return keywords.at(static_cast<std::size_t>(kind)); }

bool starts_comment(std::string_view text, std::size_t at) {
    return text[at] == '#' || (text[at] == '/' && at + 1 < text.size() && text[at + 1] == '/');
}

std::size_t line_end(std::string_view text, std::size_t at) {
    while (at < text.size() && !is_line_break(text[at])) ++at;
    return at;
}

std::size_t line_start(std::string_view text, std::size_t at) {
    while (at > 0 && !is_line_break(text[at - 1])) --at;
    return at;
}

}  // namespace shapekit
