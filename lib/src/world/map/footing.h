#pragma once

#include <limits>
#include <optional>

#include "world/stage.h"

namespace shapekit {

/// In metres a second: a body that parts from the ground more slowly than this stays on it, so that
/// the creases of a height map do not make it hop.
inline constexpr double hop_speed = 0.5;

inline constexpr double open_sky = std::numeric_limits<double>::infinity();

/// How a body of the map view meets what it stands on.
struct Footing {
    std::optional<BodyIndex> support;  ///< While it stands; unset for the ground.
    bool follows_ground = false;       ///< Kinematic bodies that were given no elevation.

    bool in_stack = false;  ///< Whether a solid footprint was above or below it in the last step.
    bool dormant = false;   ///< Asleep on the ground and left alone, as this step began.

    // What its game object asks of the coming step.
    Vec2 force;
    double torque = 0;
    bool walking = false;

    // What acts on it in this step.
    Vec2 pull;                      ///< Gravity's force downhill.
    Raised friction;                ///< An impulse.
    double pressure = 0;            ///< The impulse of its support along the normal.
    double highest_top = open_sky;  ///< Any higher, it would press its riders into a ceiling.

    // What other bodies did to it in the last step, which friction expects to go on.
    Vec2 shove;  ///< A change of velocity.
    double twist = 0;
    int idle_steps = 0;  ///< Since it, or a body that bears on it, was moving or being driven.

    Raised start;  ///< Its centre of mass and elevation as the step began.
    double start_climb = 0;
    Vec2 free_velocity;  ///< What it will end the step with if nothing touches it.
    double free_spin = 0;
};

/// The coefficient between a body and a support, or the ground.
inline double friction_between(const Stage& stage, BodyIndex body,
                               std::optional<BodyIndex> support) {
    const double below = support ? stage.traits(*support).friction : stage.ground.friction();
    return std::sqrt(stage.traits(body).friction * below);
}

/// Of the part of a support, or the ground, that is under `point`.
inline Raised velocity_under(const Stage& stage, std::optional<BodyIndex> support, Vec2 point) {
    if (!support) return {};
    const RigidState state = stage.engine.state(*support);
    return {velocity_at(state, point - state.center), stage.levels[*support].climb};
}

inline Raised at_most(const Raised& vector, double limit) {
    const double size = length(vector);
    return size > limit ? limit / size * vector : vector;
}

}  // namespace shapekit
