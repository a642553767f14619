#include "base/numbers.h"

#include <fmt/compile.h>

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace shapekit {
namespace {

/// Takes a sign off `text`, and says whether it was a minus.
bool take_sign(std::string_view& text) {
    // The hyphen, the minus sign, and the en dash that word processors put for either.
    for (const std::string_view minus : {"-", "\xE2\x88\x92", "\xE2\x80\x93"}) {
        if (!text.starts_with(minus)) continue;
        text.remove_prefix(minus.size());
        return true;
    }
    if (text.starts_with('+')) text.remove_prefix(1);
    return false;
}

/// For a number that a double cannot hold: whether it is too large rather than too small.
bool overflows(std::string_view text) {
    const std::size_t e = std::min(text.find_first_of("eE"), text.size());
    const std::string_view digits = text.substr(0, e);
    const auto point = static_cast<double>(std::min(digits.find('.'), digits.size()));
    const auto first = static_cast<double>(digits.find_first_not_of("0."));
    const double exponent = e < text.size() ? parse_number(text.substr(e + 1)).value_or(0) : 0;
    return point - first + exponent > 0;
}

std::optional<double> parse_unsigned(std::string_view text) {
    if (text.starts_with('-')) return std::nullopt;
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc::invalid_argument) return std::nullopt;
    const std::string_view number = text.substr(0, static_cast<std::size_t>(end - text.data()));
    const std::string_view rest = text.substr(number.size());
    if (!rest.empty() && !((rest == "f" || rest == "F") && std::isfinite(value)))
        return std::nullopt;
    if (error == std::errc{}) return value;
    return overflows(number) ? std::numeric_limits<double>::infinity() : 0.0;
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
    const bool negative = take_sign(text);
    std::string plain;
    if (const std::size_t at = text.find("\xE2\x88\x92"); at != std::string_view::npos) {
        plain = std::string(text).replace(at, 3, 1, '-');  // In the exponent.
        text = plain;
    }
    const std::optional<double> value = parse_unsigned(text);
    if (!value) return std::nullopt;
    return negative ? -*value : *value;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
    std::int64_t exact = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), exact);
    if (error == std::errc{} && end == text.data() + text.size()) return exact;
    const std::optional<double> value = parse_number(text);
    if (!value || !(std::abs(*value) < 0x1p53) || *value != std::floor(*value)) return std::nullopt;
    return static_cast<std::int64_t>(*value);
}

void append_number(std::string& out, double value) {
    std::array<char, 32> digits{};
    out.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value));
}

std::string number_text(double value) {
    std::string text;
    append_number(text, value);
    return text;
}

}  // namespace shapekit
