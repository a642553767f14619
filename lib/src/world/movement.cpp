#include "world/movement.h"

#include <algorithm>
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

/// Whether ground with this normal is too steep to walk on: over 60 degrees, and more than
/// friction holds.
bool is_cliff(const Space& space, BodyIndex body, const MapVec3& normal) {
    const double steepest = std::max(cliff_slope, friction_between(space, body, {space.env.ground.friction()}));
    return length(normal.xy) > steepest * normal.z;
}

/// What is left of a walker's velocity if the coming step would take it up a cliff.
Vec2 along_cliff(const Space& space, BodyIndex body, Vec2 velocity) {
    const MapVec3 ahead =
        space.env.ground.normal(space.engine.state(body).center + space.env.dt * velocity);
    if (!is_cliff(space, body, ahead) || dot(velocity, ahead.xy) >= 0) return velocity;
    return with_part_along(velocity, ahead.xy / length(ahead.xy), 0);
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

void walk(Space& space, BodyIndex body, MapBody* map_body, double speed, MassObject& mass,
          WalkLimiter& limiter) {
    const Vec2 facing = Rotation::of(space.orientation(body).yaw())({1, 0});
    Vec2 wanted = speed * facing;
    if (space.engine.type(body) != BodyType::dynamic) {
        mass.velocity = wanted;
        return;
    }
    if (map_body == nullptr) {
        const std::optional<Vec2> up =
            space.bodies[body].gravity_scale != 0 ? against_gravity(space) : std::nullopt;
        if (up) wanted = with_part_along(wanted, *up, dot(mass.velocity, *up));
        limiter.limit_velocity(space, body, wanted, up, mass);
        return;
    }
    space.disturb(body);
    const Vec2 center = space.engine.state(body).center;
    VerticalState& vertical = space.vertical[body];
    if (!vertical.standing || map_body->support) {
        map_body->walking = true;
        if (vertical.standing) wanted += velocity_under(space, *map_body, center).xy;
        limiter.limit_velocity(space, body, wanted, std::nullopt, mass);
        return;
    }
    const MapVec3 normal = space.env.ground.normal(center);
    if (is_cliff(space, body, normal)) return;
    map_body->walking = true;
    const auto rise = [&](Vec2 move) { return -dot(normal.xy, move) / normal.z; };
    // The speed is along the ground, so a steep hill takes longer to cross.
    wanted = along_cliff(space, body, wanted / length(MapVec3{facing, rise(facing)}));
    limiter.limit_velocity(space, body, wanted, std::nullopt, mass);
    if (mass.climb == vertical.climb) mass.climb = vertical.climb = rise(mass.velocity);
}

void jump(const Space& space, double speed, MassObject& mass) {
    if (space.env.map_view) {
        mass.climb = speed;
    } else {
        mass.velocity =
            with_part_along(mass.velocity, against_gravity(space).value_or(Vec2{0, 1}), speed);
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
        map_body->force = total;
        map_body->torque = torque;
    }
}

}  // namespace shapekit
