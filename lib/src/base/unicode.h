#pragma once

#include <shapekit/result.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace shapekit {

/// Stands for what is not a character.
inline constexpr char32_t replacement_character = 0xFFFD;

/// The first character of some UTF-8.
struct Character {
    char32_t code = 0;     ///< U+FFFD where the bytes are not UTF-8.
    std::size_t size = 1;  ///< In bytes.
    bool valid = true;
};

/// `text` must not be empty.
Character first_character(std::string_view text);

void append_utf8(std::string& out, char32_t code);

bool is_utf8(std::string_view text);

/// Whether `byte` is the second or a later byte of a character.
constexpr bool continues_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

enum class Encoding : std::uint8_t { utf8, utf8_bom, utf16le, utf16be };

/// Goes by the byte order mark; without one, UTF-8.
Encoding encoding_of(std::string_view bytes);

/// A text file as UTF-8 without a byte order mark: a part of `bytes`, or all of `storage` if it
/// had to be converted. Line ends and bytes that are not UTF-8 stay as they are. A file with a
/// zero byte in its first 4 KiB is not text, and fails with one `syntax` finding in `name`.
Result<std::string_view> decode_text(std::string_view bytes, std::string_view name,
                                     std::string& storage);

/// The reverse of `decode_text`. UTF-16 always gets a byte order mark.
std::string encode_text(std::string text, Encoding encoding);

}  // namespace shapekit
