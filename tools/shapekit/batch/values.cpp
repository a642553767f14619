#include "batch/values.h"

#include <algorithm>
#include <cmath>

#include "base/escape.h"
#include "base/limits.h"
#include "base/numbers.h"
#include "base/words.h"

namespace shapekit::tool {
namespace {

std::string_view without_spaces(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Where the quote at `start` is closed, or the end of `text`.
std::size_t closing_quote(std::string_view text, std::size_t start) {
    const char mark = text[start];
    for (std::size_t i = start + 1; i < text.size(); ++i) {
        const bool is_escape = mark == '"' ? text[i] == '\\' : text.substr(i, 2) == "''";
        if (is_escape) {
            ++i;
        } else if (text[i] == mark) {
            return i;
        }
    }
    return text.size();
}

std::string unquoted(std::string_view value) {
    const bool is_quoted = value.starts_with('"') || value.starts_with('\'');
    if (!is_quoted || closing_quote(value, 0) + 1 != value.size()) return std::string(value);
    std::string text;
    for (std::size_t i = 1; i + 1 < value.size(); ++i) {
        const bool is_escape = value[0] == '"' ? value[i] == '\\' : value[i] == '\'';
        if (is_escape && value[i + 1] == 'n') {
            text += '\n';
            ++i;
            continue;
        }
        // Rarer escapes stay as they were typed.
        if (is_escape && (value[i + 1] == value[0] || value[i + 1] == value[i])) ++i;
        text += value[i];
    }
    return text;
}

std::string nested_json(std::string_view value, std::size_t depth);

std::string entry_json(std::string_view entry, std::size_t depth) {
    const auto parts = split_values(entry, ':');
    const std::string_view key = parts ? parts->front() : entry;
    const std::size_t colon = std::min(entry.find(':', key.size()), entry.size() - 1);
    const std::string_view value = key == entry ? "" : without_spaces(entry.substr(colon + 1));
    return json_string(unquoted(key)) + ": " + nested_json(value, depth);
}

std::optional<std::string> container_json(std::string_view value, std::size_t depth) {
    const bool is_map = value.starts_with('{') && value.ends_with('}');
    const bool is_list = value.starts_with('[') && value.ends_with(']');
    if ((!is_map && !is_list) || depth > limits::nesting) return std::nullopt;
    const auto items = split_values(value.substr(1, value.size() - 2), ',');
    if (!items) return std::nullopt;
    std::string json(1, value.front());
    for (const std::string_view item : *items) {
        if (item.empty()) continue;
        if (json.size() > 1) json += ", ";
        json += is_map ? entry_json(item, depth + 1) : nested_json(item, depth + 1);
    }
    return json + value.back();
}

std::string nested_json(std::string_view value, std::size_t depth) {
    if (std::optional<std::string> number = value_number(value)) return *std::move(number);
    if (std::optional<std::string> json = container_json(value, depth)) return *std::move(json);
    if (value.empty() || value == "~") return "null";
    for (const char* word : {"true", "false", "null"}) {
        if (equal_ignoring_case(value, word)) return word;
    }
    return json_string(unquoted(value));
}

}  // namespace

std::optional<std::vector<std::string_view>> split_values(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    std::size_t start = 0;
    std::size_t depth = 0;
    bool starts_value = true;  // Elsewhere a quote is an ordinary character.
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (starts_value && (c == '"' || c == '\'')) {
            i = closing_quote(text, i);
            if (i == text.size()) return std::nullopt;
        } else if (c == '[' || c == '{') {
            ++depth;
        } else if (c == ']' || c == '}') {
            if (depth-- == 0) return std::nullopt;
        } else if (c == separator && depth == 0) {
            parts.push_back(without_spaces(text.substr(start, i - start)));
            start = i + 1;
        }
        if (c != ' ') starts_value = c == ',' || c == ':' || c == '[' || c == '{';
    }
    if (depth != 0) return std::nullopt;
    parts.push_back(without_spaces(text.substr(start)));
    return parts;
}

std::optional<std::string> value_number(std::string_view value) {
    if (const std::optional<std::int64_t> whole = parse_integer(value))
        return std::to_string(*whole);
    const std::optional<double> number = parse_number(value);
    if (!number || !std::isfinite(*number)) return std::nullopt;
    return number_text(*number);
}

std::string value_json(std::string_view value) { return nested_json(value, 0); }

}  // namespace shapekit::tool
