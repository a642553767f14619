#include "base/unicode.h"

#include <algorithm>

#include "base/findings.h"

namespace shapekit {
namespace {

using namespace std::string_view_literals;

constexpr char32_t byte_order_mark = 0xFEFF;
constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

constexpr bool is_surrogate(char32_t code) { return code >= 0xD800 && code < 0xE000; }

std::string from_utf16(std::string_view bytes, Encoding encoding) {
    const std::size_t high = encoding == Encoding::utf16le ? 1 : 0;
    const auto unit = [&](std::size_t at) -> char32_t {
        if (at + 2 > bytes.size()) return replacement_character;
        return static_cast<unsigned char>(bytes[at + high]) * 256U +
               static_cast<unsigned char>(bytes[at + 1 - high]);
    };
    std::string text;
    text.reserve(bytes.size() / 2);
    for (std::size_t at = unit(0) == byte_order_mark ? 2 : 0; at < bytes.size(); at += 2) {
        char32_t code = unit(at);
        if ((code & 0xFC00U) == 0xD800 && (unit(at + 2) & 0xFC00U) == 0xDC00) {
            at += 2;
            code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
        }
        append_utf8(text, is_surrogate(code) ? replacement_character : code);
    }
    return text;
}

std::string to_utf16(std::string_view text, Encoding encoding) {
    std::string bytes;
    const auto put = [&](char32_t unit) {
        const auto low = static_cast<char>(unit & 0xFFU);
        const auto high = static_cast<char>(unit >> 8U);
        bytes += encoding == Encoding::utf16le ? low : high;
        bytes += encoding == Encoding::utf16le ? high : low;
    };
    put(byte_order_mark);
    while (!text.empty()) {
        const Character character = first_character(text);
        text.remove_prefix(character.size);
        if (character.code < 0x10000) {
            put(character.code);
        } else {
            put(0xD800 + ((character.code - 0x10000) >> 10U));
            put(0xDC00 + (character.code & 0x3FFU));
        }
    }
    return bytes;
}

/// Judged by the start: text has no zero byte there, few control characters, and is mostly UTF-8.
bool is_binary(std::string_view text) {
    std::string_view start = text.substr(0, 4096);
    if (start.find('\0') != std::string_view::npos) return true;
    const std::size_t size = start.size();
    std::size_t controls = 0;
    std::size_t invalid = 0;
    for (const char byte : start)
        controls += byte >= 0 && byte < ' ' && (byte < '\t' || byte > '\r') ? 1 : 0;
    if (controls < 2) return false;
    while (!start.empty()) {
        const Character character = first_character(start);
        invalid += character.valid ? 0 : 1;
        start.remove_prefix(character.size);
    }
    return (controls + invalid) * 8 > size;
}

}  // namespace

Character first_character(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) return {lead};
    constexpr Character invalid{replacement_character, 1, false};
    const std::size_t size = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
    if (lead < 0xC2 || lead > 0xF4 || size > text.size()) return invalid;
    char32_t code = lead & (0x7FU >> size);
    for (const char byte : text.substr(1, size - 1)) {
        if (!continues_character(byte)) return invalid;
        code = code << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
    }
    const bool overlong = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
    if (overlong || is_surrogate(code) || code > 0x10FFFF) return invalid;
    return {code, size};
}

void append_utf8(std::string& out, char32_t code) {
    if (code < 0x80) {
        out += static_cast<char>(code);
        return;
    }
    unsigned rest = 1U + (code >= 0x800 ? 1U : 0U) + (code >= 0x10000 ? 1U : 0U);
    out += static_cast<char>((0xFF80U >> rest) | (code >> (6 * rest)));
    while (rest-- > 0) out += static_cast<char>(0x80U | ((code >> (6 * rest)) & 0x3FU));
}

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        const Character character = first_character(text);
        if (!character.valid) return false;
        text.remove_prefix(character.size);
    }
    return true;
}

Encoding encoding_of(std::string_view bytes) {
    if (bytes.starts_with(utf8_mark)) return Encoding::utf8_bom;
    if (bytes.starts_with("\xFF\xFE")) return Encoding::utf16le;
    if (bytes.starts_with("\xFE\xFF")) return Encoding::utf16be;
    if (bytes.size() < 4 || bytes.size() % 2 != 0) return Encoding::utf8;
    const auto zero = [&](std::size_t at) { return bytes[at] == '\0'; };
    if (!zero(0) && zero(1) && !zero(2) && zero(3)) return Encoding::utf16le;
    if (zero(0) && !zero(1) && zero(2) && !zero(3)) return Encoding::utf16be;
    return Encoding::utf8;
}

Result<std::string_view> decode_text(std::string_view bytes, std::string_view name,
                                     std::string& storage) {
    const auto refuse = [&](std::string_view message, std::string_view help) {
        return failure(error_at(Rule::syntax, Location{std::string(name), 1, 1},
                                std::string(message), std::string(help)));
    };
    if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv))
        return refuse("the text is UTF-32", "save it as UTF-8");
    const Encoding encoding = encoding_of(bytes);
    if (encoding == Encoding::utf8_bom) bytes.remove_prefix(utf8_mark.size());
    if (encoding == Encoding::utf16le || encoding == Encoding::utf16be) {
        storage = from_utf16(bytes, encoding);
        bytes = storage;
    }
    if (is_binary(bytes))
        return refuse(
            "this is a binary file, not text",
            "it has zero bytes or control characters; check that it is the file you meant");
    return bytes;
}

std::string encode_text(std::string text, Encoding encoding) {
    if (encoding == Encoding::utf8) return text;
    if (encoding == Encoding::utf8_bom) return std::string(utf8_mark) + text;
    return to_utf16(text, encoding);
}

}  // namespace shapekit
