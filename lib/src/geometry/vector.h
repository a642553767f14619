#pragma once

#include <shapekit/vec2.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "geometry/elementary.h"

namespace shapekit {

constexpr double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }

/// Positive when `b` lies to the left of `a`.
constexpr double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }

/// `v` turned a quarter turn from +x towards +y.
constexpr Vec2 perpendicular(Vec2 v) { return {-v.y, v.x}; }

inline double length(Vec2 v) { return std::sqrt(dot(v, v)); }

inline bool is_finite(Vec2 v) { return std::isfinite(v.x) && std::isfinite(v.y); }

/// An angle as its cosine and sine.
struct Rotation {
    double cos = 1;
    double sin = 0;

    static Rotation of(double angle) {
        if (angle == 0) return {};
        const portable::CosSin turn = portable::cos_sin(angle);
        return {turn.cos, turn.sin};
    }
    constexpr Vec2 operator()(Vec2 v) const {
        return {cos * v.x - sin * v.y, sin * v.x + cos * v.y};
    }
    constexpr Rotation inverse() const { return {cos, -sin}; }
};

/// Contains nothing, and any point enlarges it.
inline constexpr Bounds no_bounds{
    {std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()},
    {-std::numeric_limits<double>::infinity(), -std::numeric_limits<double>::infinity()}};

constexpr Bounds merged(const Bounds& a, const Bounds& b) {
    return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y)},
            {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y)}};
}

constexpr Bounds merged(const Bounds& a, Vec2 point) { return merged(a, Bounds{point, point}); }

constexpr Bounds grown(const Bounds& bounds, double margin) {
    return {bounds.min - Vec2{margin, margin}, bounds.max + Vec2{margin, margin}};
}

constexpr bool overlaps(const Bounds& a, const Bounds& b) {
    return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

}  // namespace shapekit
