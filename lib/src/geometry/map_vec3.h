#pragma once

#include <shapekit/vec2.h>

#include <cmath>

#include "geometry/vector.h"

namespace shapekit {

/// A vector in the world's plane and, as z, its elevation; z is 0 in the side view. The public
/// `Vec3` has other axes, with y up.
struct MapVec3 {
    Vec2 xy;
    double z = 0;

    friend constexpr bool operator==(const MapVec3&, const MapVec3&) = default;
    friend constexpr MapVec3 operator+(MapVec3 a, MapVec3 b) { return {a.xy + b.xy, a.z + b.z}; }
    friend constexpr MapVec3 operator-(MapVec3 a, MapVec3 b) { return {a.xy - b.xy, a.z - b.z}; }
    friend constexpr MapVec3 operator-(MapVec3 a) { return {-a.xy, -a.z}; }
    friend constexpr MapVec3 operator*(double k, MapVec3 a) { return {k * a.xy, k * a.z}; }
    constexpr MapVec3& operator+=(MapVec3 other) { return *this = *this + other; }
    constexpr MapVec3& operator-=(MapVec3 other) { return *this = *this - other; }
};

inline constexpr MapVec3 unit_z{{}, 1};

constexpr double dot(const MapVec3& a, const MapVec3& b) { return dot(a.xy, b.xy) + a.z * b.z; }

inline double length(const MapVec3& v) { return std::sqrt(dot(v, v)); }

inline MapVec3 clamp_length(const MapVec3& v, double limit) {
    const double size = length(v);
    return size > limit ? limit / size * v : v;
}

}  // namespace shapekit
