#pragma once

#include <shapekit/export.h>

#include <optional>

namespace shapekit {

/// A point or a direction in space, with y up. The map point (x, y) at elevation e is (x, e, -y).
struct Vec3 {
    double x = 0;
    double y = 0;
    double z = 0;

    friend constexpr bool operator==(Vec3, Vec3) = default;
};

struct Quaternion {
    double w = 1;
    double x = 0;
    double y = 0;
    double z = 0;

    friend constexpr bool operator==(const Quaternion&, const Quaternion&) = default;
};

/// Which way an object faces: a unit quaternion, and the three unit vectors that it turns.
class SHAPEKIT_API Orientation {
public:
    /// Turns freely, about its own axes.
    Orientation() = default;

    /// A player's: it never rolls, and looks at most `pitch_limit` radians above or below level.
    /// Throws `std::out_of_range` unless the limit is from 0 to pi / 2.
    static Orientation upright(double pitch_limit = 1.5);

    /// Turns left by `yaw` radians about Up (the level Up, if upright), then raises Normal by
    /// `pitch` about Perpendicular. Throws `std::out_of_range` unless both are finite.
    void rotate(double pitch, double yaw);

    /// Turns left about the level Up, however the object is tilted, as a turntable would.
    void swivel(double yaw);

    Quaternion quaternion() const { return quaternion_; }
    Vec3 normal() const;         ///< The way it faces; +x at rest.
    Vec3 up() const;             ///< +y at rest.
    Vec3 perpendicular() const;  ///< To its right; +z at rest.

    double pitch() const;  ///< Of Normal above level, from -pi / 2 to pi / 2.
    double yaw() const;    ///< Of Normal on the map, from -pi to pi.

private:
    Quaternion quaternion_;
    std::optional<double> pitch_limit_;
};

}  // namespace shapekit
