#include "world/movement.h"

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

}  // namespace

void turn(Stage& stage, BodyIndex body, double angle, const Orientation& orientation) {
    const RigidState state = stage.engine.state(body);
    if (angle != 0 && stage.faces_its_angle(body))
        stage.engine.set_pose(
            body, {state.center + Rotation::of(angle)(state.pose.position - state.center),
                   state.pose.angle + angle});
    stage.set_orientation(body, orientation);
}

void walk(Stage& stage, BodyIndex body, Footing* footing, double speed, MassObject& mass) {
    const RigidState state = stage.engine.state(body);
    const Vec2 facing = Rotation::of(stage.orientation(body).yaw())({1, 0});
    const Vec2 before = std::exchange(mass.velocity, speed * facing);
    const bool dynamic = stage.engine.type(body) == BodyType::dynamic;
    if (footing == nullptr) {
        const std::optional<Vec2> up = against_gravity(stage);
        if (up && dynamic && stage.traits(body).gravity_scale != 0)
            mass.velocity = with_part_along(mass.velocity, *up, dot(before, *up));
        return;
    }
    footing->walking = true;
    Level& level = stage.levels[body];
    if (!dynamic || !level.standing) return;
    if (footing->support) {
        mass.velocity += velocity_under(stage, footing->support, state.center).flat;
        return;
    }
    // The speed is along the ground, so a steep hill takes longer to cross.
    const Raised normal = stage.ground.normal(state.center);
    const Raised way{facing, -dot(normal.flat, facing) / normal.up};
    mass.velocity = speed / length(way) * way.flat;
    if (mass.climb == level.climb) mass.climb = level.climb = speed / length(way) * way.up;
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
