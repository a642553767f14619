#pragma once

#include <shapekit/decompose.h>

namespace shapekit {

/// The boundary of the union of simple `polygons`: outlines counter-clockwise, holes clockwise.
/// Throws `std::runtime_error` if GEOS gives up, which its snapping fallbacks all but rule out.
std::vector<Ring> unite(std::span<const Ring> polygons);

}  // namespace shapekit
