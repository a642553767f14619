#pragma once

#include <shapekit/decompose.h>

// Each of these takes simple polygons, which may overlap, and gives boundaries: outlines run
// counter-clockwise and holes clockwise. They throw `std::runtime_error` if GEOS gives up, which
// its snapping fallbacks all but rule out.

namespace shapekit {

/// What any of the `polygons` covers.
std::vector<Ring> unite(std::span<const Ring> polygons);

struct Overlay {
    std::vector<Ring> a;
    std::vector<Ring> b;
    std::vector<Ring> only_a;
    std::vector<Ring> only_b;
};

/// The union of each set, and what either covers alone.
Overlay overlay(std::span<const Ring> a, std::span<const Ring> b);

/// The union's boundary, less that of each enclosed space in which no disc of this diameter fits.
std::vector<Ring> exposed_boundary(std::span<const Ring> polygons, double diameter);

}  // namespace shapekit
