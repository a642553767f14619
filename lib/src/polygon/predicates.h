#pragma once

#include <shapekit/vec2.h>

// Signs that rounding cannot change, after Jonathan Shewchuk, "Adaptive Precision Floating-Point
// Arithmetic and Fast Robust Geometric Predicates" (1997). Exact for coordinates that are 0 or
// between `least_exact` and 1e60 in size.

namespace shapekit {

inline constexpr double least_exact = 1e-60;

/// 1 if `c` is left of the line from `a` to `b`, -1 if it is right of it, 0 if it is on it.
int orientation(Vec2 a, Vec2 b, Vec2 c);

/// Whether `d` is strictly inside the circle through the counter-clockwise `a`, `b` and `c`.
bool in_circle(Vec2 a, Vec2 b, Vec2 c, Vec2 d);

}  // namespace shapekit
