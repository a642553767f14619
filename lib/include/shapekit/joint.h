#pragma once

#include <shapekit/body.h>
#include <shapekit/vec2.h>

#include <cstdint>
#include <optional>
#include <string>

// A joint's position is that of b against a, from 0 as it is added: an angle for a revolute joint
// or a weld, and a travel along the axis for a prismatic or a wheel joint. For a distance joint it
// is the length between the anchors.

namespace shapekit {

/// Joints are numbered from 0 in the order of adding, and a number is never used again.
using JointId = std::uint32_t;

enum class JointType : std::uint8_t {
    revolute,   ///< A hinge: the anchors stay together.
    distance,   ///< A rod; with limits or a spring, a rope, a strut or a coil.
    prismatic,  ///< A slider: b moves along the axis and does not turn.
    wheel,      ///< The same, but b turns freely.
    weld,       ///< Neither moves nor turns. With a spring it bends.
};

/// The positions that a joint may take. A weld has none.
struct JointLimits {
    double lower = 0;
    double upper = 0;

    friend bool operator==(const JointLimits&, const JointLimits&) = default;
};

/// Turns a revolute or a wheel joint, and slides a prismatic or a distance one. A weld has none.
struct JointMotor {
    double speed = 0;      ///< Radians, or units, a second.
    double max_force = 0;  ///< A torque if it turns.

    friend bool operator==(const JointMotor&, const JointMotor&) = default;
};

/// Draws a joint towards a position. Its stiffness is that which makes the two bodies swing at
/// `hertz` if they are joined to nothing else.
struct JointSpring {
    double hertz = 0;
    double damping_ratio = 0;      ///< At 1 it just does not overshoot.
    std::optional<double> target;  ///< Unset: 0, or a distance joint's `length`.

    friend bool operator==(const JointSpring&, const JointSpring&) = default;
};

/// What `World::add_joint` makes a joint from. Anchors and the axis are in the world, with the
/// bodies where they are as it is added.
struct JointSettings {
    std::string name;  ///< For messages and reports.
    JointType type = JointType::revolute;
    std::optional<BodyId> a;  ///< Unset, or `terrain_id`: b is joined to the world.
    BodyId b = 0;
    Vec2 anchor_a;
    Vec2 anchor_b;
    Vec2 axis{1, 0};               ///< Prismatic and wheel joints: turns with a. Any length but 0.
    std::optional<double> length;  ///< Distance joints. Unset: that between the anchors.
    std::optional<JointLimits> limits;
    std::optional<JointMotor> motor;
    std::optional<JointSpring> spring;
    std::optional<double> break_force;  ///< It breaks after a step in which it bore more.
    std::optional<double> break_torque;
    bool collide = false;  ///< Whether a and b collide with each other while it holds.

    friend bool operator==(const JointSettings&, const JointSettings&) = default;
};

/// How a joint stands, between steps.
struct JointState {
    Vec2 force;         ///< On b at its anchor, over the last step in which it was awake.
    double torque = 0;  ///< On b, besides the moment of that force.
    double error = 0;   ///< How far it is from holding, as a length.
    double position = 0;
    Vec2 anchor_a;  ///< In the world.
    Vec2 anchor_b;
    bool broken = false;  ///< It then bears nothing, has no error, and stays where it broke.
};

}  // namespace shapekit
