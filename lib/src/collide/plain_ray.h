#pragma once

#include "collide/convex.h"

namespace shapekit::exact {

/// What a ray does to one piece, where that is plain enough to tell at little cost.
struct PlainRay {
    /// False if it passes so near a corner or a tangent, or starts so near a side, that rounding
    /// could decide. `first_touch` must then be asked. Otherwise this agrees with it.
    bool is_plain = false;
    bool hits = false;
    double fraction = 0;
    Vec2 normal;
    double depth = 0;  ///< As in `FirstTouch`.
};

/// `margin` is a length far above the rounding of the coordinates.
PlainRay cast_plain_ray(const Convex& piece, Vec2 start, Vec2 reach, double margin);

}  // namespace shapekit::exact
