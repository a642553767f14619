#pragma once

#include <cstddef>
#include <string_view>

#include "check/survey.h"

namespace shapekit {

/// Reads shapes as programs write them (lower case, plain decimals, ASCII white space) from `at`,
/// quickly, until `survey` holds `most`. Stops before the first shape that is anything else, or
/// that is not clearly followed by another, and gives where.
std::size_t read_plain_shapes(std::string_view text, std::size_t at, Survey& survey,
                              std::size_t most);

}  // namespace shapekit
