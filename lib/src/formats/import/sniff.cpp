#include "formats/import/sniff.h"

#include <algorithm>

#include "base/unicode.h"
#include "base/words.h"

namespace shapekit {
namespace {

/// From the first byte that is not a space, a byte order mark or half of a UTF-16 character.
std::string_view from_first_mark(std::string_view content) {
    using namespace std::string_view_literals;
    return content.substr(
        std::min(content.size(), content.find_first_not_of(" \t\r\n\0\xEF\xBB\xBF\xFE\xFF"sv)));
}

/// Where a string or a comment that starts at `at` ends; `at` for anything else.
std::size_t end_of_json_run(std::string_view text, std::size_t at) {
    if (text[at] == '"') {
        for (++at; at < text.size() && text[at] != '"';) at += text[at] == '\\' ? 2 : 1;
    } else if (text.substr(at, 2) == "//") {
        at = text.find_first_of("\r\n", at);
    } else if (text.substr(at, 2) == "/*") {
        at = std::min(text.find("*/", at + 2), text.size()) + 1;
    }
    return std::min(at, text.size() - 1);
}

}  // namespace

std::string_view text_starting_with(char first, std::string_view content, std::string& storage) {
    if (!from_first_mark(content).starts_with(first)) return {};
    const Encoding encoding = encoding_of(content);
    if (encoding == Encoding::utf8 || encoding == Encoding::utf8_bom)
        return from_first_mark(content);
    const Result<std::string_view> text = decode_text(content, {}, storage);
    return text ? from_first_mark(*text) : std::string_view();
}

std::vector<std::string> json_root_keys(std::string_view content) {
    constexpr std::size_t most_keys = 64;
    std::string storage;
    std::string_view text = text_starting_with('{', content, storage);
    if (text.empty()) text = text_starting_with('/', content, storage);
    std::vector<std::string> keys;
    std::string_view last;
    int depth = 0;
    bool may_be_native = true;
    for (std::size_t at = 0; at < text.size() && keys.size() < most_keys; ++at) {
        const char c = text[at];
        if (c == '"' || c == '/') {
            const std::size_t end = end_of_json_run(text, at);
            if (c == '"') last = text.substr(at + 1, end - at - 1);
            at = end;
        } else if (depth == 0 && c != '{' && c > ' ') {
            break;
        } else if (c == '{' || c == '[') {
            ++depth;
        } else if (c == '}' || c == ']') {
            --depth;
        } else if (c == ':' && depth == 1) {
            if (may_be_native && last == "bodies") return {};
            may_be_native = may_be_native && (last == "version" || last == "y_axis" ||
                                              last == "max_vertices" || last == "$schema");
            keys.emplace_back(last);
        }
    }
    return keys;
}

std::string first_word(std::string_view content) {
    constexpr std::size_t most_bytes = 64;
    std::string word;
    for (const char byte : from_first_mark(content).substr(0, most_bytes)) {
        const char c = lower_case(byte);
        if (c != '\0' && (c < 'a' || c > 'z')) break;
        if (c != '\0') word += c;
    }
    return word;
}

}  // namespace shapekit
