#include <shapekit/text.h>

#include <fmt/core.h>

#include "base/unicode.h"

namespace shapekit {
namespace {

bool is_control(char32_t code) { return code < 0x20 || (code >= 0x7F && code < 0xA0); }

/// Line and paragraph separators, and the marks that override the direction of writing.
bool changes_layout(char32_t code) {
    return (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

bool is_noncharacter(char32_t code) { return code == 0xFFFE || code == 0xFFFF; }

template <class Put>
void append_escaped(std::string& out, std::string_view text, Put put) {
    out.reserve(out.size() + text.size() + 1);
    while (!text.empty()) {
        const Character character = first_character(text);
        put(out, character.code);
        text.remove_prefix(character.size);
    }
}

void put_json(std::string& out, char32_t code) {
    if (code == '"' || code == '\\') {
        out += '\\';
        out += static_cast<char>(code);
    } else if (code == '\n') {
        out += "\\n";
    } else if (is_control(code) || changes_layout(code) || is_noncharacter(code)) {
        out += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
        append_utf8(out, code);
    }
}

void put_xml(std::string& out, char32_t code) {
    switch (code) {
        case '&':
            out += "&amp;";
            break;
        case '<':
            out += "&lt;";
            break;
        case '>':
            out += "&gt;";
            break;
        case '"':
        case '\'':
        case '\t':
        case '\n':
        case '\r':
            out += fmt::format("&#{};", static_cast<unsigned>(code));
            break;
        default:
            append_utf8(out,
                        is_control(code) || is_noncharacter(code) ? replacement_character : code);
    }
}

void put_csv(std::string& out, char32_t code) {
    if (code == '"') out += '"';
    const bool is_space = code == '\t' || code == '\n' || code == '\r';
    append_utf8(out, is_control(code) && !is_space ? replacement_character : code);
}

void put_terminal(std::string& out, char32_t code) {
    if (code == '\t') code = ' ';
    append_utf8(out, is_control(code) || changes_layout(code) ? replacement_character : code);
}

}  // namespace

std::string json_string(std::string_view text) {
    std::string out = "\"";
    append_escaped(out, text, put_json);
    out += '"';
    return out;
}

std::string xml_text(std::string_view text) {
    std::string out;
    append_escaped(out, text, put_xml);
    return out;
}

std::string terminal_text(std::string_view text) {
    std::string out;
    append_escaped(out, text, put_terminal);
    return out;
}

std::string csv_field(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    const bool is_formula = first != std::string_view::npos && first == text.find_first_of("=+-@");
    const bool needs_quotes = text.find_first_of(",;\"\t\r\n") != std::string_view::npos;
    std::string out = needs_quotes ? "\"" : "";
    if (is_formula) out += '\'';
    append_escaped(out, text, put_csv);
    if (needs_quotes) out += '"';
    return out;
}

}  // namespace shapekit
