#include "formats/svg/scanner.h"

#include <algorithm>
#include <cmath>

#include "base/words.h"

namespace shapekit::svg {
namespace {

bool has_at(std::string_view text, std::size_t at, std::string_view any) {
    return at < text.size() && any.find(text[at]) != std::string_view::npos;
}

std::size_t after_digits(std::string_view text, std::size_t at) {
    while (at < text.size() && text[at] >= '0' && text[at] <= '9') ++at;
    return at;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size()));
    return text.substr(0, text.find_last_not_of(white_space) + 1);
}

std::string_view unquoted(std::string_view text) {
    text = trimmed(text);
    const bool is_quoted = text.size() > 1 && has_at(text, 0, "\"'") && text.back() == text[0];
    return is_quoted ? text.substr(1, text.size() - 2) : text;
}

std::string_view take_until(std::string_view& text, std::string_view separators) {
    std::size_t depth = 0;
    char quote_mark = 0;
    std::size_t at = 0;
    for (; at < text.size(); ++at) {
        if (text[at] == '\\') {
            ++at;
        } else if (quote_mark != 0) {
            if (text[at] == quote_mark) quote_mark = 0;
        } else if (depth == 0 && has_at(text, at, separators)) {
            break;
        } else if (has_at(text, at, "\"'")) {
            quote_mark = text[at];
        } else if (has_at(text, at, "([{")) {
            ++depth;
        } else if (depth > 0 && has_at(text, at, ")]}")) {
            --depth;
        }
    }
    const std::string_view taken = text.substr(0, at);
    text.remove_prefix(std::min(at + 1, text.size()));
    return trimmed(taken);
}

std::optional<std::string_view> take_call(std::string_view& value, std::string_view name) {
    if (!has_at(value, name.size(), "(") ||
        !equal_ignoring_case(value.substr(0, name.size()), name))
        return std::nullopt;
    value.remove_prefix(name.size() + 1);
    return unquoted(take_until(value, ")"));
}

std::string_view Scanner::rest() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(white_space), rest_.size()));
    return rest_;
}

bool Scanner::take(char c) {
    if (!rest().starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
}

std::optional<double> Scanner::number() {
    const std::string_view text = rest();
    std::size_t end = after_digits(text, has_at(text, 0, "+-") ? 1 : 0);
    if (has_at(text, end, ".")) end = after_digits(text, end + 1);
    if (has_at(text, end, "eE")) {  // Unless it starts a unit, such as "em".
        const std::size_t digits = end + (has_at(text, end + 1, "+-") ? 2 : 1);
        if (after_digits(text, digits) > digits) end = after_digits(text, digits);
    }
    const std::optional<double> value = parse_number(text.substr(0, end));
    if (!value || !std::isfinite(*value)) return std::nullopt;
    rest_.remove_prefix(end);
    return value;
}

std::string_view Scanner::unit() {
    const auto is_part = [](char c) {
        return c == '%' || (lower_case(c) >= 'a' && lower_case(c) <= 'z');
    };
    const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, is_part));
    rest_.remove_prefix(word.size());
    return word;
}

std::optional<double> Scanner::listed_number() {
    const std::optional<double> value = number();
    if (value) take(',');
    return value;
}

std::optional<Vec2> Scanner::listed_point() {
    const std::optional<double> x = listed_number();
    const std::optional<double> y = listed_number();
    return x && y ? std::optional{Vec2{*x, *y}} : std::nullopt;
}

std::optional<bool> Scanner::listed_flag() {
    const bool is_set = take('1');
    if (!is_set && !take('0')) return std::nullopt;
    take(',');
    return is_set;
}

}  // namespace shapekit::svg
