#pragma once

#include <shapekit/text.h>

// What parsers need beyond <shapekit/text.h>.

namespace shapekit {

/// For ASCII letters only, whatever the locale.
constexpr char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// Removes all up to and with the first `end`, or all if there is none.
void skip_past(std::string_view& text, std::string_view end);

}  // namespace shapekit
