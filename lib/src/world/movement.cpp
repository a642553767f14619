#include "world/movement.h"

#include <algorithm>
#include <numbers>
#include <utility>

namespace shapekit {
namespace {

/// Side view: the unit vector against gravity, if there is any.
std::optional<Vec2> against_gravity(const Stage& stage) {
    const double strength = length(stage.gravity.flat);
    return strength > 0 ? std::optional(stage.gravity.flat / -strength) : std::nullopt;
}

Vec2 with_part_along(Vec2 vector, Vec2 way, double part) {
    return vector + (part - dot(vector, way)) * way;
}

/// Whether ground with this normal is too steep to walk on: over 60 degrees, and more than
/// friction holds.
bool is_cliff(const Stage& stage, BodyIndex body, const Raised& normal) {
    const double steepest =
        std::max(std::numbers::sqrt3, friction_between(stage, body, std::nullopt));
    return length(normal.flat) > steepest * normal.up;
}

/// What is left of a walker's velocity if the coming step would take it up a cliff.
Vec2 along_cliff(const Stage& stage, BodyIndex body, Vec2 velocity) {
    const Raised ahead =
        stage.ground.normal(stage.engine.state(body).center + stage.step_seconds * velocity);
    if (!is_cliff(stage, body, ahead) || dot(velocity, ahead.flat) >= 0) return velocity;
    return with_part_along(velocity, ahead.flat / length(ahead.flat), 0);
}

}  // namespace

void turn(Stage& stage, BodyIndex body, double angle, const Orientation& orientation) {
    const RigidState state = stage.engine.state(body);
    if (angle != 0 && stage.faces_its_angle(body))
        stage.engine.set_pose(
            body, {state.center + Rotation::of(angle)(state.pose.position - state.center),
                   state.pose.angle + angle});
    stage.set_orientation(body, orientation);
}

void walk(Stage& stage, BodyIndex body, Footing* footing, double speed, MassObject& mass,
          Obstructions& obstructions) {
    const Vec2 facing = Rotation::of(stage.orientation(body).yaw())({1, 0});
    Vec2 wanted = speed * facing;
    if (stage.engine.type(body) != BodyType::dynamic) {
        mass.velocity = wanted;
        return;
    }
    if (footing == nullptr) {
        const std::optional<Vec2> up =
            stage.traits(body).gravity_scale != 0 ? against_gravity(stage) : std::nullopt;
        if (up) wanted = with_part_along(wanted, *up, dot(mass.velocity, *up));
        obstructions.steer(stage, body, wanted, up, mass);
        return;
    }
    const Vec2 center = stage.engine.state(body).center;
    Level& level = stage.levels[body];
    if (!level.standing || footing->support) {
        footing->walking = true;
        if (level.standing) wanted += velocity_under(stage, footing->support, center).flat;
        obstructions.steer(stage, body, wanted, std::nullopt, mass);
        return;
    }
    const Raised normal = stage.ground.normal(center);
    if (is_cliff(stage, body, normal)) return;
    footing->walking = true;
    const auto rise = [&](Vec2 move) { return -dot(normal.flat, move) / normal.up; };
    // The speed is along the ground, so a steep hill takes longer to cross.
    wanted = along_cliff(stage, body, wanted / length(Raised{facing, rise(facing)}));
    obstructions.steer(stage, body, wanted, std::nullopt, mass);
    if (mass.climb == level.climb) mass.climb = level.climb = rise(mass.velocity);
}

void jump(const Stage& stage, double speed, MassObject& mass) {
    if (stage.map_view) {
        mass.climb = speed;
    } else {
        mass.velocity =
            with_part_along(mass.velocity, against_gravity(stage).value_or(Vec2{0, 1}), speed);
    }
}

void take_velocity(Stage& stage, BodyIndex body, Footing* footing, const MassObject& mass) {
    const RigidState state = stage.engine.state(body);
    if (mass.velocity != state.velocity || mass.angular_velocity != state.angular_velocity)
        stage.engine.set_velocity(body, mass.velocity, mass.angular_velocity);
    if (footing == nullptr || mass.climb == stage.levels[body].climb) return;
    stage.levels[body].climb = mass.climb;
    stage.levels[body].standing = false;
    footing->follows_ground = false;
}

void take_forces(Stage& stage, BodyIndex body, Footing* footing, MassObject& mass) {
    const Vec2 acceleration = std::exchange(mass.acceleration, {});
    const Vec2 force = std::exchange(mass.force, {});
    const double torque = std::exchange(mass.torque, 0);
    if (acceleration == Vec2{} && force == Vec2{} && torque == 0) return;
    if (stage.engine.type(body) != BodyType::dynamic) {
        const RigidState state = stage.engine.state(body);
        stage.engine.set_velocity(body, state.velocity + stage.step_seconds * acceleration,
                                  state.angular_velocity);
        return;
    }
    const Vec2 total = force + acceleration / stage.engine.inverse_mass(body);
    if (footing == nullptr) {
        stage.engine.apply_force(body, total, torque);
    } else {
        footing->force = total;
        footing->torque = torque;
    }
}

}  // namespace shapekit
