#include "base/unicode.h"

#include <utf8.h>

#include <iterator>

#include "base/findings.h"

namespace shapekit {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

/// `bytes` follow the byte order mark. Half a surrogate pair becomes U+FFFD.
std::string from_utf16(std::string_view bytes, Encoding encoding) {
    const std::size_t high = encoding == Encoding::utf16le ? 1 : 0;
    std::u16string units((bytes.size() + 1) / 2, replacement_character);
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        units[at / 2] = static_cast<char16_t>(static_cast<unsigned char>(bytes[at + high]) * 256U +
                                              static_cast<unsigned char>(bytes[at + 1 - high]));
    }
    for (std::size_t i = 0; i < units.size(); ++i) {
        if ((units[i] & 0xFC00U) == 0xD800 && (units[i + 1] & 0xFC00U) == 0xDC00) {
            ++i;
        } else if ((units[i] & 0xF800U) == 0xD800) {
            units[i] = replacement_character;
        }
    }
    return utf8::utf16to8(units);
}

std::string to_utf16(std::string_view text, Encoding encoding) {
    std::string bytes;
    for (const char16_t unit : u'\uFEFF' + utf8::utf8to16(utf8::replace_invalid(text))) {
        const auto low = static_cast<char>(unit & 0xFFU);
        const auto high = static_cast<char>(unit >> 8U);
        bytes += encoding == Encoding::utf16le ? low : high;
        bytes += encoding == Encoding::utf16le ? high : low;
    }
    return bytes;
}

}  // namespace

Character first_character(std::string_view text) {
    if (utf8::find_invalid(text.substr(0, 4)) == 0) return {replacement_character, 1, false};
    const char* end = text.data();
    const char32_t code = utf8::unchecked::next(end);
    return {code, static_cast<std::size_t>(end - text.data())};
}

void append_utf8(std::string& out, char32_t code) {
    utf8::unchecked::append(code, std::back_inserter(out));
}

bool is_utf8(std::string_view text) { return utf8::is_valid(text); }

Encoding encoding_of(std::string_view bytes) {
    if (bytes.starts_with(utf8_mark)) return Encoding::utf8_bom;
    if (bytes.starts_with("\xFF\xFE")) return Encoding::utf16le;
    return bytes.starts_with("\xFE\xFF") ? Encoding::utf16be : Encoding::utf8;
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
        storage = from_utf16(bytes.substr(2), encoding);
        bytes = storage;
    }
    if (bytes.substr(0, 4096).find('\0') != std::string_view::npos)
        return refuse("this is a binary file, or UTF-16 without a byte order mark",
                      "it has zero bytes; if it is the file you meant, save it as UTF-8");
    return bytes;
}

std::string encode_text(std::string text, Encoding encoding) {
    if (encoding == Encoding::utf8) return text;
    if (encoding == Encoding::utf8_bom) return std::string(utf8_mark) + text;
    return to_utf16(text, encoding);
}

}  // namespace shapekit
