#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The values of `--set`, which are YAML on one line.

namespace shapekit::tool {

/// Cuts at each `separator` that is outside brackets and quotes, and trims the parts. Nothing if
/// a bracket or a quote is left open.
std::optional<std::vector<std::string_view>> split_values(std::string_view text, char separator);

/// As a JSON number, if it is a finite one.
std::optional<std::string> value_number(std::string_view value);

/// Numbers, booleans, null, lists and maps as what they are, and the rest as strings.
std::string value_json(std::string_view value);

}  // namespace shapekit::tool
