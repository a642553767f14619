#pragma once

#include <limits>
#include <optional>

#include "world/space.h"

namespace shapekit {

/// In metres a second: a body that parts from the ground more slowly than this stays on it, so that
/// the creases of a height map do not make it hop.
inline constexpr double liftoff_speed = 0.5;

inline constexpr double no_ceiling = std::numeric_limits<double>::infinity();

/// What the map view keeps of a body beside its `VerticalState`: its support, and the forces on it.
struct MapBody {
    std::optional<BodyIndex> support;  ///< While it stands; unset for the ground.
    bool follows_ground = false;       ///< Kinematic bodies that were given no elevation.

    bool in_stack = false;  ///< Whether a solid footprint was above or below it in the last step.
    bool dormant = false;   ///< Asleep on the ground and left alone, as this step began.

    // What its game object asks of the coming step.
    Vec2 force;
    double torque = 0;
    bool walking = false;

    // What acts on it in this step.
    Vec2 slope_force;             ///< The part in the plane of gravity's force along the slope.
    MapVec3 friction_impulse;     ///< From its support; kept to warm start the next step.
    double normal_impulse = 0;    ///< From its support.
    double max_top = no_ceiling;  ///< Any higher, it would press what it carries into a ceiling.

    // The changes of velocity that the engine's contacts made in the last step. Friction is solved
    // before the engine's step, so it assumes that they will recur.
    Vec2 contact_dv;
    double contact_dw = 0;
    int idle_steps = 0;  ///< Since it, or a body that pushes it, was moving or being driven.

    MapVec3 start;  ///< Its centre of mass and elevation as the step began.
    double start_climb = 0;
    Vec2 free_velocity;  ///< What it will end the step with if nothing touches it.
    double free_angular_velocity = 0;
};

/// The coefficient between a body and a support, or the ground: the geometric mean of theirs.
inline double friction_between(const Space& space, BodyIndex body,
                               std::optional<BodyIndex> support) {
    const double below = support ? space.bodies[*support].friction : space.env.ground.friction();
    return std::sqrt(space.bodies[body].friction * below);
}

/// Of the part of a support, or the ground, that is under `point`.
inline MapVec3 velocity_under(const Space& space, std::optional<BodyIndex> support, Vec2 point) {
    if (!support) return {};
    const RigidState state = space.engine.state(*support);
    return {velocity_at(state, point - state.center), space.vertical[*support].climb};
}

}  // namespace shapekit
