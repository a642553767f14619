#pragma once

#include <optional>

#include "polygon/region.h"

namespace shapekit {

struct Simplification {
    double tolerance = 0;        ///< How far a dropped vertex may lie from the new outline.
    double ring_area = 1;        ///< The part of its own area that a ring may gain or lose.
    std::optional<double> area;  ///< The same for the whole region.
};

/// The region with fewer vertices, and the same bounds, islands and holes. It is made for outlines
/// in pixels: vertices should be about a unit or more apart.
Region simplify(const Region& region, const Simplification& how);

}  // namespace shapekit
