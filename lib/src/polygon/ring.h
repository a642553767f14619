#pragma once

#include <shapekit/decompose.h>

#include <algorithm>
#include <span>

#include "geometry/vector.h"

// What one vertex of a ring amounts to.

namespace shapekit {

/// The area that the ring loses without the vertex; negative at a dent.
inline double corner_area(std::span<const Vec2> ring, std::size_t i) {
    const Vec2 before = ring[(i + ring.size() - 1) % ring.size()];
    return cross(ring[i] - before, ring[(i + 1) % ring.size()] - before) / 2;
}

/// How far it stands out from the line through its neighbours; negative at a dent.
inline double corner_height(std::span<const Vec2> ring, std::size_t i) {
    const double base =
        length(ring[(i + 1) % ring.size()] - ring[(i + ring.size() - 1) % ring.size()]);
    return base > 0 ? 2 * corner_area(ring, i) / base : 0;
}

inline std::size_t flattest_corner(std::span<const Vec2> ring) {
    std::size_t flattest = 0;
    for (std::size_t i = 1; i < ring.size(); ++i) {
        if (corner_height(ring, i) < corner_height(ring, flattest)) flattest = i;
    }
    return flattest;
}

/// Gives the area that is lost.
inline double drop_flattest_corner(Ring& ring) {
    const std::size_t flattest = flattest_corner(ring);
    const double area = corner_area(ring, flattest);
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(flattest));
    return area;
}

}  // namespace shapekit
