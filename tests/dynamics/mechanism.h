#pragma once

#include "dynamics/family.h"

namespace shapekit::test {

inline constexpr std::optional<BodyIndex> the_world;

/// A draw with joints, which are given in metres, kilograms and newtons like its bodies.
struct Mechanism : Draw {
    using Draw::Draw;

    JointIndex join(JointSettings joint) {
        const bool turns = joint.type == JointType::revolute || joint.type == JointType::weld;
        const double unit = turns ? 1 : meter;
        const double motor_unit = joint.type == JointType::wheel ? 1 : unit;
        joint.anchor_a = meter * joint.anchor_a;
        joint.anchor_b = meter * joint.anchor_b;
        if (joint.length) *joint.length *= meter;
        if (joint.limits) joint.limits = {unit * joint.limits->lower, unit * joint.limits->upper};
        if (joint.spring && joint.spring->target) *joint.spring->target *= unit;
        if (joint.motor)
            joint.motor = {motor_unit * joint.motor->speed,
                           meter * meter / motor_unit * joint.motor->max_force};
        if (joint.break_force) *joint.break_force *= meter;
        if (joint.break_torque) *joint.break_torque *= meter * meter;
        return add_joint(joint);
    }

    /// Settings with both anchors at one point.
    static JointSettings at_point(JointType type, std::optional<BodyIndex> a, BodyIndex b,
                                  Vec2 anchor) {
        return {.type = type, .a = a, .b = b, .anchor_a = anchor, .anchor_b = anchor};
    }

    JointIndex pin(std::optional<BodyIndex> a, BodyIndex b, Vec2 anchor) {
        return join(at_point(JointType::revolute, a, b, anchor));
    }

    /// A bar from one point to another, a fifth as thick as it is long unless that is given.
    BodyIndex bar(Vec2 from, Vec2 to, double mass, Vec2 velocity = {}, double thickness = 0) {
        const Vec2 along = to - from;
        return add({.pieces = {box(length(along), thickness > 0 ? thickness : length(along) / 5)},
                    .at = (from + to) / 2,
                    .angle = std::atan2(along.y, along.x),
                    .velocity = velocity,
                    .mass = mass});
    }

    /// Bars of 50 g between the points, joined to each other. Gives them in order.
    std::vector<BodyIndex> chain(const std::vector<Vec2>& points,
                                 JointType type = JointType::revolute, Vec2 velocity = {}) {
        std::vector<BodyIndex> links;
        for (std::size_t i = 0; i + 1 < points.size(); ++i) {
            links.push_back(bar(points[i], points[i + 1], link_mass, velocity));
            if (i > 0) join(at_point(type, links[i - 1], links[i], points[i]));
        }
        return links;
    }

    static std::vector<Vec2> line(Vec2 from, Vec2 each, int links) {
        std::vector<Vec2> points;
        for (int i = 0; i <= links; ++i) points.push_back(from + i * each);
        return points;
    }

    /// Ten parts with limits in their joints, upright about `at`. Gives the trunk, which is first.
    BodyIndex ragdoll(Vec2 at, Vec2 velocity, double spin,
                      std::optional<JointMotor> friction = {}) {
        const auto part = [&](const Piece& piece, Vec2 offset, double mass) {
            return add({.pieces = {piece},
                        .at = at + offset,
                        .velocity = velocity + spin * perpendicular(offset),
                        .spin = spin,
                        .mass = mass});
        };
        const auto hinge = [&](BodyIndex a, BodyIndex b, Vec2 offset) {
            JointSettings joint = at_point(JointType::revolute, a, b, at + offset);
            joint.limits = {-between(0.3, 1.5), between(0.3, 1.5)};
            joint.motor = friction;
            join(joint);
        };
        const BodyIndex trunk = part(box(0.3, 0.7), {}, 30);
        hinge(trunk, part(circle(0.14), {0, 0.5}, 5), {0, 0.35});
        for (const Vec2 top : {Vec2{-0.23, 0.35}, {0.23, 0.35}, {-0.08, -0.35}, {0.08, -0.35}}) {
            const BodyIndex upper = part(box(0.12, 0.38), top - Vec2{0, 0.2}, 4);
            hinge(trunk, upper, top);
            hinge(upper, part(box(0.1, 0.38), top - Vec2{0, 0.6}, 2), top - Vec2{0, 0.4});
        }
        return trunk;
    }

    double worst_error() const {
        double worst = 0;
        for (JointIndex joint = 0; joint < joint_count(); ++joint)
            worst = std::max(worst, joint_state(joint).error / meter);
        return worst;
    }

    /// Runs for `seconds`, and gives the most that `figure` was after any step.
    double most_over(double seconds, const auto& figure) {
        double most = -std::numeric_limits<double>::infinity();
        for (int left = static_cast<int>(std::lround(seconds * rate)); left > 0; --left) {
            run();
            most = std::max<double>(most, figure());
        }
        return most;
    }

    Vec2 force_of(JointIndex joint) const { return joint_state(joint).force / meter; }
    double torque_of(JointIndex joint) const { return joint_state(joint).torque / (meter * meter); }

    double sum_over_bodies(const auto& per_mass) const {
        double sum = 0;
        for (BodyIndex body = 0; body < body_count(); ++body)
            if (inverse_mass(body) > 0) sum += per_mass(body) / inverse_mass(body);
        return sum;
    }

    double energy() const {
        return sum_over_bodies([&](BodyIndex body) { return energy_per_mass(body); });
    }

    static constexpr double link_mass = 0.05;
};

}  // namespace shapekit::test
