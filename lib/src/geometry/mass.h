#pragma once

#include <shapekit/compound.h>

#include "geometry/vector.h"

namespace shapekit {

/// The sum of two regions. A hole has negative area and inertia.
inline MassProperties combined(const MassProperties& a, const MassProperties& b) {
    const double area = a.area + b.area;
    if (a.area == 0) return b;
    if (b.area == 0 || area == 0) return a;
    const Vec2 apart = b.centroid - a.centroid;
    const double share = b.area / area;
    return {area, a.centroid + share * apart,
            a.inertia + b.inertia + a.area * share * dot(apart, apart)};
}

}  // namespace shapekit
