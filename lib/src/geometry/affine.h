#pragma once

#include <shapekit/vec2.h>

#include <cmath>

#include "geometry/elementary.h"

namespace shapekit {

/// Takes the point p to `x * p.x + y * p.y + offset`.
struct Affine {
    Vec2 x{1, 0};
    Vec2 y{0, 1};
    Vec2 offset;

    static Affine translation(Vec2 by) { return {.offset = by}; }
    static Affine scaling(Vec2 by) { return {{by.x, 0}, {0, by.y}}; }

    /// Radians, from +x towards +y.
    static Affine rotation(double angle) {
        const auto [cos, sin] = portable::cos_sin(angle);
        return {{cos, sin}, {-sin, cos}};
    }

    /// The same in degrees, and exact for right angles.
    static Affine rotation_in_degrees(double angle) {
        constexpr double radians_per_degree = 0.017453292519943295;
        Affine turn = rotation(std::fmod(angle, 360) * radians_per_degree);
        if (std::fmod(angle, 90) != 0) return turn;
        turn.x = {std::round(turn.x.x), std::round(turn.x.y)};
        turn.y = {-turn.x.y, turn.x.x};
        return turn;
    }

    /// From the frame of a body at `pose` to the one that the pose is given in.
    static Affine of(const Pose& pose) { return translation(pose.position) * rotation(pose.angle); }

    Vec2 direction(Vec2 v) const { return x * v.x + y * v.y; }
    Vec2 operator()(Vec2 point) const { return direction(point) + offset; }

    /// Negative if it mirrors.
    double determinant() const { return x.x * y.y - x.y * y.x; }

    /// `inner` first, then `outer`.
    friend Affine operator*(const Affine& outer, const Affine& inner) {
        return {outer.direction(inner.x), outer.direction(inner.y), outer(inner.offset)};
    }
};

}  // namespace shapekit
