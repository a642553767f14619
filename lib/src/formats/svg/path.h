#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "formats/import/figure.h"

namespace shapekit::svg {

struct Path {
    std::vector<Contour> contours;  ///< Each has a step.
    /// The text from the command that could not be read.
    std::optional<std::string_view> misprint;
};

/// The `d` of a path.
Path parse_path(std::string_view data);

}  // namespace shapekit::svg
