#pragma once

#include <shapekit/orientation.h>

#include <cmath>

#include "geometry/affine.h"

namespace shapekit {

/// A transform of space, for engines that place their 2D bodies in a 3D scene. It takes the point
/// p to `x * p.x + y * p.y + z * p.z + offset`.
struct Affine3 {
    Vec3 x{1, 0, 0};
    Vec3 y{0, 1, 0};
    Vec3 z{0, 0, 1};
    Vec3 offset;

    /// Scales, then turns, then moves. `q` may have any length; at 0 it does not turn.
    static Affine3 of(Vec3 position, Quaternion q, Vec3 scale) {
        const double norm = q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z;
        const double k = norm > 0 ? 2 / norm : 0;
        const Affine3 turn{{1 - k * (q.y * q.y + q.z * q.z), k * (q.x * q.y + q.z * q.w),
                            k * (q.x * q.z - q.y * q.w)},
                           {k * (q.x * q.y - q.z * q.w), 1 - k * (q.x * q.x + q.z * q.z),
                            k * (q.y * q.z + q.x * q.w)},
                           {k * (q.x * q.z + q.y * q.w), k * (q.y * q.z - q.x * q.w),
                            1 - k * (q.x * q.x + q.y * q.y)},
                           position};
        return turn * Affine3{{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}};
    }

    Vec3 direction(Vec3 v) const {
        return {x.x * v.x + y.x * v.y + z.x * v.z, x.y * v.x + y.y * v.y + z.y * v.z,
                x.z * v.x + y.z * v.y + z.z * v.z};
    }

    /// What it does to the xy plane, as seen along z.
    Affine flat() const { return {{x.x, x.y}, {y.x, y.y}, {offset.x, offset.y}}; }

    /// How much it stretches x and y, without a sign.
    Vec2 stretch() const {
        return {portable::hypot(x.x, x.y, x.z), portable::hypot(y.x, y.y, y.z)};
    }

    /// `inner` first, then `outer`.
    friend Affine3 operator*(const Affine3& outer, const Affine3& inner) {
        const Vec3 step = outer.direction(inner.offset);
        return {outer.direction(inner.x),
                outer.direction(inner.y),
                outer.direction(inner.z),
                {outer.offset.x + step.x, outer.offset.y + step.y, outer.offset.z + step.z}};
    }
};

}  // namespace shapekit
