#pragma once

#include <shapekit/orientation.h>
#include <shapekit/vec2.h>

#include <cmath>

#include "geometry/vector.h"

namespace shapekit {

/// A point or a direction over the plane: its x and y, and how far up. `up` is 0 in the side view.
struct Raised {
    Vec2 flat;
    double up = 0;

    friend constexpr bool operator==(const Raised&, const Raised&) = default;
    friend constexpr Raised operator+(Raised a, Raised b) { return {a.flat + b.flat, a.up + b.up}; }
    friend constexpr Raised operator-(Raised a, Raised b) { return {a.flat - b.flat, a.up - b.up}; }
    friend constexpr Raised operator-(Raised a) { return {-a.flat, -a.up}; }
    friend constexpr Raised operator*(double k, Raised a) { return {k * a.flat, k * a.up}; }
    constexpr Raised& operator+=(Raised other) { return *this = *this + other; }
    constexpr Raised& operator-=(Raised other) { return *this = *this - other; }
};

inline constexpr Raised upwards{{}, 1};

constexpr double dot(const Raised& a, const Raised& b) { return dot(a.flat, b.flat) + a.up * b.up; }

inline double length(const Raised& v) { return std::sqrt(dot(v, v)); }

}  // namespace shapekit
