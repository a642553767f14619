#include "world/map/traction.h"

#include <algorithm>
#include <cassert>
#include <cmath>

// A standing body has two constraints with its support, whose normal is n. W is its weight with
// all that it carries, and u its velocity relative to the support once gravity has acted for dt.
//
//   normal:    u . n = 0            P = -m (u . n) on the ground, and W dt on another body
//   friction:  u - (u . n) n = 0    J = [I, -I],  effective mass = 1 / (1/m + 1/m_support)
//
// The friction impulse is accumulated, clamped to Coulomb's disc |F| <= mu P, and warm started.
// Stacks take several Gauss-Seidel passes. Spin meets an angular impulse of at most mu P r, where
// r is the mean radius of the footprint.
//
// This takes the ground for a plane. On uneven ground it only settles the friction within a stack,
// and the body at the bottom is given a `Course`.

namespace shapekit {
namespace {

constexpr int passes_for_stacks = 16;

/// The mean distance of a footprint from its centre, over its radius of gyration. It is exact for
/// a disc and within 1% for a square.
constexpr double mean_radius = 0.9428;

bool has_grip(const Space& space, BodyIndex body, const MapBody& map_body) {
    return space.vertical[body].standing && !map_body.walking;
}

bool needs_course(const Space& space, const MapBody& map_body) {
    return !space.env.ground.is_flat() && !map_body.support && !map_body.walking &&
           !map_body.parked;
}

/// Of the ground, or of both sides of a groove together.
MapVec3 ground_normal(const Space& space, const MapBody& map_body) {
    if (map_body.parked) return unit_z;
    return map_body.course && map_body.course->path.end.standing && !map_body.walking
               ? Ground::normal_of(map_body.course->path.gradient)
               : space.env.ground.normal(map_body.start.xy);
}

/// The change that friction makes to a body's angular velocity, which would otherwise be `spin`.
double spin_friction(const Space& space, BodyIndex body, const MapBody& map_body, double spin) {
    if (!space.vertical[body].standing) return 0;
    const double below =
        map_body.support ? space.engine.state(*map_body.support).angular_velocity : 0;
    const double most =
        friction_between(space, body, surface_under(space, map_body)) * map_body.normal_impulse *
        mean_radius *
        std::sqrt(space.engine.inverse_inertia(body) * space.engine.inverse_mass(body));
    return std::clamp(below - spin, -most, most);
}

}  // namespace

void Traction::apply(Space& space, std::span<const BodyIndex> bodies, MapBodies& map_bodies) {
    for (const BodyIndex body : bodies) {
        const RigidState state = space.engine.state(body);
        assert(space.engine.type(body) == BodyType::dynamic);
        const double inverse_mass = space.engine.inverse_mass(body);
        const Vec2 gain =
            map_bodies[body].contact_dv + space.env.dt * inverse_mass * map_bodies[body].force;
        motions_[body] = {state,
                          {state.velocity + gain, space.vertical[body].climb},
                          unit_z,
                          inverse_mass,
                          -space.env.gravity.z * space.bodies[body].gravity_scale / inverse_mass};
    }

    bool stacked = false;
    for (std::size_t i = bodies.size(); i-- > 0;) {
        MapBody& map_body = map_bodies[bodies[i]];
        apply_weight(space, bodies[i], map_body);
        if (!has_grip(space, bodies[i], map_body)) map_body.friction_impulse = {};
        stacked = stacked || (map_body.support && motions_[*map_body.support].inverse_mass > 0);
    }

    // Warm start: the last step's friction lets a heavy body settle on a light one.
    for (const BodyIndex body : bodies)
        apply_impulse(body, map_bodies[body], map_bodies[body].friction_impulse);
    for (int pass = stacked ? passes_for_stacks : 1; pass > 0; --pass) {
        for (const BodyIndex body : bodies)
            if (has_grip(space, body, map_bodies[body]))
                solve_friction(space, body, map_bodies[body]);
    }
    for (const BodyIndex body : bodies) {
        if (const std::optional<BodyIndex> support = map_bodies[body].support)
            motions_[*support].drag =
                motions_[*support].drag - map_bodies[body].friction_impulse.xy;
    }
    for (const BodyIndex body : bodies) apply_to_engine(space, body, map_bodies[body]);
}

/// Finds the normal impulse, and passes the weight down. Bodies come from the top of a stack first.
void Traction::apply_weight(Space& space, BodyIndex body, MapBody& map_body) {
    PredictedMotion& motion = motions_[body];
    VerticalState& vertical = space.vertical[body];
    if (!map_body.support) motion.normal = ground_normal(space, map_body);
    const bool lifts_off = !map_body.support && !map_body.walking &&
                           !needs_course(space, map_body) &&
                           dot({motion.state.velocity, vertical.climb}, motion.normal) >
                               liftoff_speed * space.env.meter;
    if (lifts_off || motion.weight < 0) vertical.standing = false;
    map_body.slope_force = {};
    map_body.normal_impulse = 0;
    if (!vertical.standing) {
        map_body.support.reset();
    } else if (map_body.support) {
        map_body.normal_impulse = motion.weight * space.env.dt;
        motions_[*map_body.support].weight += motion.weight;
        motions_[*map_body.support].carried += motion.carried + 1 / motion.inverse_mass;
    } else {
        map_body.slope_force = motion.weight * motion.normal.z * motion.normal.xy;
        // Feet hold a walker on a slope, so only the part of its weight across the slope counts.
        const MapVec3 down = map_body.walking ? motion.normal.z * motion.normal : unit_z;
        motion.velocity -= motion.weight * motion.inverse_mass * space.env.dt * down;
        const double sinking = -dot(motion.velocity, motion.normal);
        motion.velocity += sinking * motion.normal;
        map_body.normal_impulse = std::max(sinking, 0.0) / motion.inverse_mass;
    }
}

void Traction::apply_impulse(BodyIndex body, const MapBody& map_body, const MapVec3& impulse) {
    motions_[body].velocity += motions_[body].inverse_mass * impulse;
    if (!map_body.support) return;
    PredictedMotion& below = motions_[*map_body.support];
    below.velocity -= below.inverse_mass * impulse;
}

void Traction::solve_friction(const Space& space, BodyIndex body, MapBody& map_body) {
    const PredictedMotion& motion = motions_[body];
    MapVec3 slip = motion.velocity - velocity_under(space, map_body, motion.state.center);
    double inverse_mass = motion.inverse_mass;
    if (map_body.support && motions_[*map_body.support].inverse_mass > 0) {
        const PredictedMotion& below = motions_[*map_body.support];
        slip.xy -= below.velocity.xy - below.state.velocity;
        inverse_mass += below.inverse_mass;
    }
    MapVec3 needed = map_body.friction_impulse - 1 / inverse_mass * slip;
    needed -= dot(needed, motion.normal) * motion.normal;
    const double grip = std::max(friction_between(space, body, surface_under(space, map_body)),
                                 map_body.parked ? 1.0 : 0.0);
    const MapVec3 friction = clamp_length(needed, grip * map_body.normal_impulse);
    apply_impulse(body, map_body, friction - map_body.friction_impulse);
    map_body.friction_impulse = friction;
}

/// Starts the body on its course, and returns the velocity that it is to gain in the engine.
Vec2 Traction::set_course(Space& space, BodyIndex body, MapBody& map_body) const {
    const PredictedMotion& motion = motions_[body];
    const double dt = space.env.dt;
    const Vec2 contact_push = space.vertical[body].standing ? map_body.steady_dv / dt : Vec2{};
    PointMass point = point_mass(space, body, map_body);
    point.push = motion.inverse_mass * (map_body.force + motion.drag / dt) + contact_push;
    point.weight = motion.inverse_mass * motion.weight;
    point.load += motion.inverse_mass * motion.carried;
    const Course& course = map_body.course.emplace(point, contact_push, space.env);
    if (length(course.velocity - motion.state.velocity) > negligible_speed * space.env.meter)
        space.engine.set_velocity(body, course.velocity, motion.state.angular_velocity);
    map_body.free_velocity = course.velocity + dt * course.force;
    return dt * course.force;
}

/// Turns the change of velocity that was found into a force and a torque over the step.
void Traction::apply_to_engine(Space& space, BodyIndex body, MapBody& map_body) const {
    const PredictedMotion& motion = motions_[body];
    const double dt = space.env.dt;
    const double inverse_inertia = space.engine.inverse_inertia(body);
    double spin_gain = dt * inverse_inertia * map_body.torque;
    spin_gain += spin_friction(space, body, map_body,
                               motion.state.angular_velocity + map_body.contact_dw + spin_gain);

    map_body.free_angular_velocity = motion.state.angular_velocity + spin_gain;

    const double negligible = negligible_speed * space.env.meter;
    Vec2 gain = motion.velocity.xy - map_body.contact_dv - motion.state.velocity;
    if (needs_course(space, map_body)) {
        gain = set_course(space, body, map_body);
    } else {
        map_body.course.reset();
        map_body.free_velocity = motion.state.velocity + gain;
        VerticalState& vertical = space.vertical[body];
        if (vertical.standing && !map_body.support)
            vertical.climb = std::abs(motion.velocity.z) > negligible ? motion.velocity.z : 0;
    }
    if (length(gain) <= negligible && std::abs(spin_gain) <= negligible_speed) return;
    space.engine.apply_force(body, gain / (dt * motion.inverse_mass),
                             inverse_inertia > 0 ? spin_gain / (dt * inverse_inertia) : 0);
}

}  // namespace shapekit
