#include "formats/export/c_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "formats/export/exporting.h"

namespace shapekit {

std::string c_float(double value) {
    constexpr double greatest = std::numeric_limits<float>::max();
    const auto single = static_cast<float>(std::clamp(value, -greatest, greatest));
    const std::string text = fmt::format("{}", single == 0 ? 0.0F : single);
    return text + (text.find_first_of(".e") == std::string::npos ? ".0f" : "f");
}

std::string c_point(Vec2 point) {
    return fmt::format("{{{}, {}}}", c_float(point.x), c_float(point.y));
}

// A question mark could start a trigraph.
std::string c_string(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        const bool is_plain = byte >= ' ' && byte <= '~' && c != '"' && c != '\\' && c != '?';
        literal += is_plain ? std::string(1, c) : fmt::format("\\{:03o}", byte);
    }
    return literal + '"';
}

std::string c_macro_name(std::string_view name) {
    std::string word = identifier(name);
    for (char& c : word) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    return word;
}

std::string CArray::add(const std::string& rows, std::size_t count) {
    if (count == 0) return "NULL";
    const auto [start, is_new] = starts_.try_emplace(rows, size_);
    if (is_new) append(rows, count);
    return fmt::format("{} + {}", name_, start->second);
}

void CArray::append(const std::string& rows, std::size_t count) {
    rows_ += rows;
    size_ += count;
}

std::string CArray::definition() const {
    return size_ == 0 ? "" : fmt::format("\n{} {}[] = {{\n{}}};\n", declaration_, name_, rows_);
}

}  // namespace shapekit
