#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace shapekit {

/// All of `text` as a decimal number, correctly rounded, in any locale. It also takes `+1`, `.5`,
/// `1.0f` and a Unicode minus. `nan`, `inf` and what overflows come back as values that are not
/// finite: the caller decides about those.
std::optional<double> parse_number(std::string_view text);

/// As `parse_number`, for whole numbers: `3`, `3.0` and `1e3`, but not `3.5`.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// The shortest text that reads back as exactly `value`: `0.1`, `5`, `1e-07`.
void append_number(std::string& out, double value);
std::string number_text(double value);

}  // namespace shapekit
