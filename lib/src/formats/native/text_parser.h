#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "check/survey.h"

namespace shapekit {

/// Text that could not be read as a shape.
struct Misprint {
    Rule rule = Rule::syntax;
    std::size_t offset = 0;
    std::string message;
    std::string help;
};

/// A file with more is taken to be something else, and reading stops.
inline constexpr std::size_t most_misprints = 100'000;

/// Reads `.shape` text from `begin`, which is 0 or a keyword, to its end. Shapes go to `survey`,
/// and after a misprint reading goes on at the next shape. It stops early past the limit on
/// shapes or on misprints.
std::vector<Misprint> parse_shapes(std::string_view text, std::size_t begin, Survey& survey);

}  // namespace shapekit
