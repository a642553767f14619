#pragma once

#include <shapekit/decompose.h>
#include <shapekit/shape.h>

#include <optional>
#include <vector>

#include "check/standard.h"

namespace shapekit {

/// The shapes that take the place of one whose `faults` are all fixable: the same region, without
/// those faults. Nothing if the polygon is too thin to be split.
std::optional<std::vector<Shape>> repair(const Shape& shape, RuleSet faults,
                                         const Standard& standard);

/// The same for use in memory, where a vertex that is all but collinear stays: it adds to the area
/// and the bounds, and does no harm.
std::optional<std::vector<Shape>> repair_exactly(const Polygon& polygon, RuleSet faults,
                                                 const Standard& standard);

/// What `decompose` gave, as polygons that pass the checks.
std::vector<Shape> tidy_pieces(std::span<const Ring> rings, const Placement& placement,
                               YAxis y_axis);

/// Makes boxes of the unplaced polygons that are upright rectangles and thin enough to be slivers.
void box_slivers(std::vector<Shape>& shapes);

/// Whether a polygon goes once around, and turns one way by more than rounding at every vertex.
bool turns_at_every_vertex(const Polygon& polygon);

}  // namespace shapekit
