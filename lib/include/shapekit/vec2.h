#pragma once

namespace shapekit {

/// A point or a direction in the plane.
struct Vec2 {
    double x = 0;
    double y = 0;

    friend constexpr bool operator==(Vec2, Vec2) = default;
    friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
    friend constexpr Vec2 operator*(double k, Vec2 a) { return {k * a.x, k * a.y}; }
    friend constexpr Vec2 operator*(Vec2 a, double k) { return k * a; }
    friend constexpr Vec2 operator/(Vec2 a, double k) { return {a.x / k, a.y / k}; }
    constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
    constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
};

/// Where a body is: turned by `angle` about its origin, then moved to `position`.
struct Pose {
    Vec2 position;
    double angle = 0;  ///< Radians, positive from +x towards +y.

    friend constexpr bool operator==(const Pose&, const Pose&) = default;
};

/// A rectangle along the axes, edges included.
struct Bounds {
    Vec2 min;
    Vec2 max;

    friend constexpr bool operator==(const Bounds&, const Bounds&) = default;
};

}  // namespace shapekit
