#include "dynamics/joints/joint.h"

#include <algorithm>
#include <numbers>

namespace shapekit {
namespace {

constexpr double whole_turn = 2 * std::numbers::pi;

/// Keeps the products of a setting within a float's range.
float bounded(double value) {
    return static_cast<float>(std::clamp<double>(value, -unlimited, unlimited));
}

PerCoordinate<Role> roles_of(JointType type) {
    using enum Role;
    switch (type) {
        case JointType::revolute:
            return {{locked, locked, free}};
        case JointType::distance:
            return {{locked, swinging, free}};
        case JointType::prismatic:
            return {{free, locked, locked}};
        case JointType::wheel:
            return {{free, locked, free}};
        case JointType::weld:
            break;
    }
    return {{locked, locked, locked}};
}

/// `local` of a slot that has turned further by `delta`, along the world's axes.
Vec2 in_world(const Bodies& bodies, Slot slot, const Twist& delta, Vec2 local) {
    return Rotation::of(delta.angle)(bodies.rotation[slot].value()(local));
}

double angle_within_turn(const Bodies& bodies, Slot slot) {
    return double{bodies.rotation[slot].angle} + bodies.rotation[slot].angle_low;
}

}  // namespace

Joint::Joint(const JointSettings& settings, const Bodies& bodies, Slot slot_a, Slot slot_b)
    : a(slot_a),
      b(slot_b),
      type(settings.type),
      roles(roles_of(type)),
      collide(settings.collide),
      body_a(settings.a),
      body_b(settings.b) {
    if (settings.break_force) break_force = bounded(*settings.break_force);
    if (settings.break_torque) break_torque = bounded(*settings.break_torque);
    set_frame(settings, bodies);
    set_drive(settings, bodies);
    set_motor(settings.motor);
}

Coordinate Joint::measured() const {
    return type == JointType::revolute || type == JointType::weld ? Coordinate::angle
                                                                  : Coordinate::along;
}

Coordinate Joint::motorized() const {
    return type == JointType::wheel ? Coordinate::angle : measured();
}

void Joint::set_frame(const JointSettings& settings, const Bodies& bodies) {
    const Vec2 apart = settings.anchor_b - settings.anchor_a;
    Vec2 arm_a = settings.anchor_a - bodies.position[a].value();
    const Vec2 arm_b = settings.anchor_b - bodies.position[b].value();
    Vec2 axis = settings.axis;
    if (type == JointType::distance) {
        axis = apart;
        scale.length = bounded(settings.length.value_or(length(apart)));
    } else if (measured() == Coordinate::angle) {
        // Any axis would do. Along the arm that yields most, the two equations are least coupled.
        const auto yield = [&](Slot slot, Vec2 arm) {
            return bodies.material[slot].inverse_inertia * dot(arm, arm);
        };
        axis = yield(a, arm_a) >= yield(b, arm_b) ? arm_a : arm_b;
    } else {
        arm_a += dot(apart, axis) / dot(axis, axis) * axis;  // Travel counts from here.
    }
    axis = length(axis) > 0 ? axis / length(axis) : Vec2{1, 0};

    const Vec2 local_a = bodies.rotation[a].value().inverse()(arm_a);
    const Vec2 local_b = bodies.rotation[b].value().inverse()(arm_b);
    const Vec2 local_axis = bodies.rotation[a].value().inverse()(axis);
    anchors = {bounded(local_a.x), bounded(local_a.y), bounded(local_b.x), bounded(local_b.y)};
    frame = {bounded(local_axis.x), bounded(local_axis.y),
             bodies.extents[b].turns - bodies.extents[a].turns,
             bounded(angle_within_turn(bodies, b) - angle_within_turn(bodies, a))};
    scale.lever = bodies.is_dynamic(b) ? bounded(length(arm_b)) + bodies.extents[b].max_extent
                                       : bounded(length(arm_a)) + bodies.extents[a].max_extent;
}

void Joint::set_drive(const JointSettings& settings, const Bodies& bodies) {
    const bool turns = measured() == Coordinate::angle;
    if (settings.limits || settings.spring) roles[measured()] = Role::driven;
    if (settings.limits) {
        (turns ? angle_drive : along_drive) = {bounded(settings.limits->lower - scale.length),
                                               bounded(settings.limits->upper - scale.length)};
    }
    if (!settings.spring) return;
    const double mass = free_mass(bodies, measured());
    const double frequency = whole_turn * settings.spring->hertz;
    (turns ? angle_spring : along_spring) = {
        bounded(mass * frequency * frequency),
        bounded(2 * mass * settings.spring->damping_ratio * frequency),
        bounded(settings.spring->target.value_or(scale.length) - scale.length), bounded(frequency)};
}

/// A rod that has had a motor stays free to change its length.
void Joint::set_motor(const std::optional<JointMotor>& motor) {
    LimitsAndMotorOf<float>& driven = motorized() == Coordinate::angle ? angle_drive : along_drive;
    driven.speed = motor ? bounded(motor->speed) : 0;
    driven.max_force = motor ? bounded(motor->max_force) : 0;
    if (motor) roles[motorized()] = Role::driven;
}

/// The effective mass of a coordinate while the locked ones hold: 1 over what Gaussian elimination
/// of those leaves of its entry in J M^-1 J'.
double Joint::free_mass(const Bodies& bodies, Coordinate coordinate) const {
    const PerCoordinate<JointEquation> rows = equations(bodies);
    const MassAndMaterial& one = bodies.material[a];
    const MassAndMaterial& other = bodies.material[b];
    PerCoordinate<PerCoordinate<double>> k;
    for (const Coordinate i : coordinates) {
        for (const Coordinate j : coordinates) {
            k[i][j] = (double{one.inverse_mass} + other.inverse_mass) *
                          dot(rows[i].direction, rows[j].direction) +
                      one.inverse_inertia * rows[i].arm_a * rows[j].arm_a +
                      other.inverse_inertia * rows[i].arm_b * rows[j].arm_b;
        }
    }
    for (const Coordinate locked : coordinates) {
        const PerCoordinate<double> pivot = k[locked];
        if (roles[locked] != Role::locked || pivot[locked] <= 0) continue;
        for (const Coordinate i : coordinates) {
            for (const Coordinate j : coordinates) k[i][j] -= pivot[i] * pivot[j] / pivot[locked];
        }
    }
    return k[coordinate][coordinate] > 0 ? 1 / k[coordinate][coordinate] : 0;
}

PerCoordinate<JointEquation> Joint::equations(const Bodies& bodies, const Twist& delta_a,
                                              const Twist& delta_b) const {
    Vec2 arm_a = in_world(bodies, a, delta_a, {anchors.a_x, anchors.a_y});
    const Vec2 arm_b = in_world(bodies, b, delta_b, {anchors.b_x, anchors.b_y});
    const Vec2 apart = (bodies.position[b].value() - bodies.position[a].value()) +
                       (delta_b.at({}) - delta_a.at({})) + (arm_b - arm_a);
    Vec2 axis = in_world(bodies, a, delta_a, {frame.axis_x, frame.axis_y});
    if (type != JointType::distance) {
        arm_a += apart;
    } else if (length(apart) > 0) {
        axis = apart / length(apart);
    }
    const auto linear = [&](Vec2 n, double zero) {
        return JointEquation{n, cross(arm_a, n), cross(arm_b, n), dot(n, apart) - zero};
    };
    const double turns = double{bodies.extents[b].turns} - bodies.extents[a].turns - frame.turns;
    const double angle = turns * whole_turn - frame.angle +
                         (angle_within_turn(bodies, b) + delta_b.angle) -
                         (angle_within_turn(bodies, a) + delta_a.angle);
    return {{linear(axis, scale.length), linear(perpendicular(axis), 0), {.position = angle}}};
}

JointState Joint::state(const Bodies& bodies) const {
    const PerCoordinate<JointEquation> rows = equations(bodies);
    JointState result{.position = rows[measured()].position + scale.length,
                      .anchor_a = bodies.position[a].value() +
                                  in_world(bodies, a, {}, {anchors.a_x, anchors.a_y}),
                      .anchor_b = bodies.position[b].value() +
                                  in_world(bodies, b, {}, {anchors.b_x, anchors.b_y}),
                      .broken = broken};
    if (broken) return result;
    const auto error_of = [&](Coordinate c) {
        const double position = rows[c].position;
        if (roles[c] != Role::driven) return roles[c] == Role::locked ? position : 0;
        return position - std::clamp<double>(position, drive(c).lower, drive(c).upper);
    };
    const double offset = length({error_of(Coordinate::along), error_of(Coordinate::across)});
    result.error = length({offset, scale.lever * error_of(Coordinate::angle)});
    result.force = {load.x, load.y};
    result.torque = load.torque;
    return result;
}

bool Joint::swings(Slot slot) const {
    if (slot == a && measured() == Coordinate::along && type != JointType::distance) return true;
    const Vec2 arm = slot == a ? Vec2{anchors.a_x, anchors.a_y} : Vec2{anchors.b_x, anchors.b_y};
    return length(arm) > negligible_levers * scale.lever;
}

bool Joint::is_running(const Tuning& tuning) const {
    const LimitsAndMotorOf<float>& motor = drive(motorized());
    const float impulse = motorized() == Coordinate::angle ? impulses.angle : impulses.along;
    return motor.speed != 0 && std::abs(impulse) < 0.999f * motor.max_force * tuning.substep;
}

}  // namespace shapekit
