#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "world/map/course.h"
#include "world/space.h"

namespace shapekit {

inline constexpr double no_ceiling = std::numeric_limits<double>::infinity();

/// What the map view keeps of a body beside its `VerticalState`: its support, and the forces on it.
struct MapBody {
    std::optional<BodyIndex> support;  ///< While it stands; unset for the ground.
    std::uint32_t support_shape = 0;
    bool follows_ground = false;  ///< Kinematic bodies that were given no elevation.

    /// Whether the map view steps it. Otherwise it is dormant: asleep, with its whole stack.
    bool active = false;
    bool in_stack = false;           ///< Whether any solid body is above or below it...
    std::vector<BodyIndex> stacked;  ///< ...and those that are not static.

    // What its game object asks of the coming step.
    Vec2 force;
    double torque = 0;
    bool walking = false;
    double step_down = 0;  ///< While it walks, it keeps to a floor that drops by this much.

    // What acts on it in this step.
    Vec2 slope_force;             ///< The part in the plane of gravity's force along the slope.
    MapVec3 friction_impulse;     ///< From its support; kept to warm start the next step.
    double normal_impulse = 0;    ///< From its support.
    double max_top = no_ceiling;  ///< Any higher, it would press what it carries into a ceiling.

    // The changes of velocity that the engine's contacts made in the last step. Friction is solved
    // before the engine's step, so it assumes that they will recur.
    Vec2 contact_dv;
    double contact_dw = 0;
    Vec2 steady_dv;  ///< As much of `contact_dv` as the step before had too: a load, not a hit.
    bool touched = false;  ///< Whether it has a solid contact in this step.
    bool pressed = false;  ///< Whether one of those has an impulse.

    /// Whether it has long been idle against another body, on uneven ground. Any force would keep
    /// it awake, so until it is disturbed it is treated as if on level ground that grips.
    bool parked = false;

    // It is idle while it and the bodies that push it stay where they are, and are not driven.
    double idle_seconds = 0;
    Pose idle_pose;

    std::optional<Course> course;  ///< On uneven ground, unless it walks or stands on a body.

    MapVec3 start;  ///< Its centre of mass and elevation as the step began.
    MapVec3 start_velocity;
    Vec2 free_velocity;  ///< What it will end the step with if nothing touches it.
    double free_angular_velocity = 0;
};

/// By body; only those that move have one of their own.
using MapBodies = SparseRows<MapBody>;

/// Of what the body stands on.
inline Surface surface_under(const Space& space, const MapBody& map_body) {
    if (!map_body.support) return {space.env.ground.friction()};
    return space.bodies[*map_body.support].surface(map_body.support_shape);
}

/// The coefficient between a body and a surface: the geometric mean of theirs.
inline double friction_between(const Space& space, BodyIndex body, const Surface& surface) {
    return std::sqrt(space.bodies[body].friction * surface.friction);
}

/// A body as it began the step, with nothing on it and no push.
inline PointMass point_mass(const Space& space, BodyIndex body, const MapBody& map_body) {
    return {.position = map_body.start,
            .velocity = map_body.start_velocity,
            .standing = space.vertical[body].standing,
            .weight = -space.env.gravity.z * space.bodies[body].gravity_scale,
            .friction = friction_between(space, body, {space.env.ground.friction()}),
            .restitution = space.bodies[body].restitution};
}

/// Of the surface that the body stands on, under `point`.
inline MapVec3 velocity_under(const Space& space, const MapBody& map_body, Vec2 point) {
    if (!map_body.support) return {};
    const RigidState state = space.engine.state(*map_body.support);
    const Vec2 belt = surface_under(space, map_body).velocity;
    Vec2 velocity = velocity_at(state, point - state.center);
    if (belt != Vec2{}) velocity += Rotation::of(state.pose.angle)(belt);
    return {velocity, space.vertical[*map_body.support].climb};
}

}  // namespace shapekit
