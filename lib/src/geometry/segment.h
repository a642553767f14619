#pragma once

#include "geometry/vector.h"

namespace shapekit {

/// The ends may be the same point.
inline double distance_to_segment(Vec2 point, Vec2 a, Vec2 b) {
    const Vec2 along = b - a;
    if (dot(point - a, along) <= 0) return length(point - a);
    if (dot(point - b, along) >= 0) return length(point - b);
    return std::abs(cross(along, point - a)) / length(along);
}

}  // namespace shapekit
