#pragma once

#include <optional>

#include "world/space.h"

// What a body stands on in the side view.

namespace shapekit {

/// In radians: so that a ramp of just the `max_slope` is a floor, however it was rounded.
inline constexpr double slope_tolerance = 1e-4;

/// What a body can walk up, in either view.
struct Gait {
    double step_height = 0;
    std::optional<double> max_slope;
};

/// Which way is up for a body that has weight, and which ground is a floor to it.
struct Stance {
    Vec2 up;
    double gravity = 0;       ///< The size of its acceleration.
    double floor_cosine = 0;  ///< Of the steepest floor.

    /// Unset unless the body is dynamic and has weight.
    static std::optional<Stance> of(const Space& space, BodyIndex body, const Gait& gait);

    bool is_floor(Vec2 normal) const { return dot(normal, up) >= floor_cosine; }

    /// The rise of the steepest floor for each unit of run.
    double steepest() const;

    /// The rise, for each unit along the level direction `way`, of a floor with this normal.
    double rise(Vec2 normal, Vec2 way) const { return -dot(normal, way) / dot(normal, up); }

    /// Whether a body that parts from a floor at `speed` will get more than `height` away from it.
    bool clears(double speed, double height) const {
        return speed > 0 && speed * speed > 2 * gravity * height;
    }
};

struct Footing {
    BodyIndex ground = 0;
    Vec2 arm;     ///< From the body's centre of mass to where it stands.
    Vec2 normal;  ///< Out of the ground; straight up on the corner of a step.
    Vec2 belt;    ///< The ground's surface velocity, along that surface.
    double slop = 0;

    /// The part of a conveyor's velocity that lies along a surface.
    static Vec2 along(Vec2 normal, Vec2 velocity) {
        return velocity - dot(velocity, normal) * normal;
    }
};

/// Of the ground where the body stands on it, without its belt.
Vec2 velocity_of_ground(const Space& space, BodyIndex body, const Footing& footing);

/// Whether the body, at this velocity, is about to lose touch with its ground.
bool is_leaving(const Space& space, BodyIndex body, const Stance& stance, const Footing& footing,
                Vec2 velocity);

/// From the contacts of the last step: the flattest floor that bears the body, or else two steeper
/// slopes between which it is wedged.
std::optional<Footing> find_footing(const Space& space, BodyIndex body, const Stance& stance);

/// Whether `find_footing` would find one, at less cost.
bool has_footing(const Space& space, BodyIndex body, const Stance& stance);

}  // namespace shapekit
