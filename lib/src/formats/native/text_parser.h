#pragma once

#include <string_view>
#include <vector>

#include "check/survey.h"
#include "text/document.h"

namespace shapekit {

/// A file with more is taken to be something else, and reading stops.
inline constexpr std::size_t most_misprints = 100'000;

/// Reads `.shape` text from `begin`, which is 0 or a keyword, to its end. Shapes go to `survey`,
/// and after a misprint reading goes on at the next shape. It stops early past the limit on
/// shapes or on misprints.
std::vector<Flaw> parse_shapes(std::string_view text, std::size_t begin, Survey& survey);

/// Reads shapes as programs write them (lower case, plain decimals, ASCII white space) from `at`,
/// quickly, up to the limit on shapes. Stops before the first shape that is anything else, or
/// that is not clearly followed by another, and gives where.
std::size_t read_plain_shapes(std::string_view text, std::size_t at, Survey& survey);

}  // namespace shapekit
