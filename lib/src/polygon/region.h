#pragma once

#include <shapekit/compound.h>
#include <shapekit/decompose.h>

#include <optional>

#include "polygon/mesh.h"

namespace shapekit {

/// Outlines and holes that do not cross, each with the region on its left.
using Region = std::vector<Ring>;

/// What `rings` wind around. Their coordinates must be within the limit. Gives nothing if edges
/// cross more than a million times.
std::optional<Region> region_of(std::span<const Ring> rings, Winding winding);

/// What any of `regions` covers. Gives nothing if edges cross too often.
std::optional<Region> union_of(std::span<const Region> regions);

double area_of(const Region& region);
Bounds bounds_of(std::span<const Ring> rings);

/// A regular polygon with the circle's centre and area. It strays by (pi / sides)^2 / 3 radii.
Ring ring_of_equal_area(const Piece& circle, int sides);

/// Starts the ring at its least vertex, so that equal rings compare equal.
void start_at_least_vertex(Ring& ring);

/// An order of points, by x and then by y.
constexpr bool comes_first(Vec2 a, Vec2 b) { return a.x != b.x ? a.x < b.x : a.y < b.y; }

}  // namespace shapekit
