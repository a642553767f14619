#pragma once

#include <vector>

#include "formats/import/figure.h"

// What circles and boxes can stand for.

namespace shapekit {

/// The circles and boxes that are exactly the figure under `transform`; none if it takes polygons.
std::vector<Shape> primitives_of(const Figure& figure, const Affine& transform);

/// A box along each line of a chain. They reach into each other to close the corners.
std::vector<Shape> thickened(Ring chain, bool closed, double thickness);

}  // namespace shapekit
