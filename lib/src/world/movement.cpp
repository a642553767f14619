#include "world/movement.h"

#include <utility>

namespace shapekit {
namespace {

/// Side view: the unit vector against gravity, if there is any.
std::optional<Vec2> against_gravity(const Space& space) {
    const double strength = length(space.env.gravity.xy);
    return strength > 0 ? std::optional(space.env.gravity.xy / -strength) : std::nullopt;
}

Vec2 with_part_along(Vec2 vector, Vec2 direction, double part) {
    return vector + (part - dot(vector, direction)) * direction;
}

}  // namespace

void turn(Space& space, BodyIndex body, double angle, const Orientation& orientation) {
    const RigidState state = space.engine.state(body);
    if (angle != 0 && space.bodies[body].faces_its_angle)
        space.engine.set_pose(
            body, {state.center + Rotation::of(angle)(state.pose.position - state.center),
                   state.pose.angle + angle});
    space.bodies.set_orientation(body, space.engine.state(body).pose.angle, orientation);
}

void jump(const Space& space, BodyIndex body, double speed, MassObject& mass) {
    if (space.env.map_view) {
        mass.climb = speed;
    } else {
        const Vec2 up = against_gravity(space).value_or(Vec2{0, 1});
        const bool falls_up = space.bodies[body].gravity_scale < 0;
        mass.velocity = with_part_along(mass.velocity, falls_up ? -up : up, speed);
    }
}

void apply_velocity(Space& space, BodyIndex body, MapBody* map_body, const MassObject& mass) {
    const RigidState state = space.engine.state(body);
    if (mass.velocity != state.velocity || mass.angular_velocity != state.angular_velocity) {
        space.engine.set_velocity(body, mass.velocity, mass.angular_velocity);
        space.disturb(body);
    }
    if (map_body == nullptr || mass.climb == space.vertical[body].climb) return;
    space.disturb(body);
    space.vertical[body].climb = mass.climb;
    space.vertical[body].standing = false;
    map_body->follows_ground = false;
}

void apply_forces(Space& space, BodyIndex body, MapBody* map_body, MassObject& mass) {
    const Vec2 acceleration = std::exchange(mass.acceleration, {});
    const Vec2 force = std::exchange(mass.force, {});
    const double torque = std::exchange(mass.torque, 0);
    if (acceleration == Vec2{} && force == Vec2{} && torque == 0) return;
    space.disturb(body);
    if (space.engine.type(body) != BodyType::dynamic) {
        const RigidState state = space.engine.state(body);
        space.engine.set_velocity(body, state.velocity + space.env.dt * acceleration,
                                  state.angular_velocity);
        return;
    }
    const Vec2 total = force + acceleration / space.engine.inverse_mass(body);
    if (map_body == nullptr) {
        space.engine.apply_force(body, total, torque);
    } else {
        map_body->force += total;
        map_body->torque += torque;
    }
}

}  // namespace shapekit
