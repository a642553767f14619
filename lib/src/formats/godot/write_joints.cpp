#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "formats/godot/scene_text.h"
#include "geometry/vector.h"

// Godot has pins, grooves and springs. A weld is two pins, and a slider two grooves.

namespace shapekit::godot {
namespace {

/// A node's pose whose y axis runs `along`.
Pose pose_along(Vec2 position, Vec2 along) {
    return {position, portable::atan2(-along.x, along.y) + 0.0};
}

/// How readily a body yields to a push at `point`.
double mobility(const EngineBody& body, Vec2 point, Vec2 way) {
    if (!body.is_dynamic() || body.mass <= 0) return 0;
    const double arm = cross(point - body.to_world(body.center), way);
    return 1 / body.mass + (body.settings.fixed_rotation ? 0 : arm * arm / body.inertia);
}

class JointWriter {
public:
    JointWriter(const Blueprint& level, std::span<const std::string> nodes, SceneText& scene,
                Exported& out)
        : level_(level), nodes_(nodes), scene_(scene), out_(out) {}

    void add(const JointSettings& joint) {
        joint_ = &joint;
        if (joint.break_force || joint.break_torque) out_.lose("breaking point");
        if (joint.motor && joint.type != JointType::revolute)
            out_.lose("joint motor", 1, "only Godot's pins have one");
        if (joint.type == JointType::distance) {
            add_distance();
        } else if (joint.type == JointType::prismatic || joint.type == JointType::wheel) {
            add_slider();
        } else {
            add_pins();
        }
    }

private:
    std::string node_of(std::optional<BodyId> body) {
        if (body && !nodes_[*body].empty()) return nodes_[*body];
        if (world_.empty())
            scene_.add_node(world_ = scene_.claim_name("World"), "StaticBody2D", ".");
        return world_;
    }

    void add_node(std::string_view type, const Pose& pose) {
        const std::string a = node_of(joint_->a);
        const std::string b = node_of(joint_->b);
        scene_.add_node(scene_.claim_name(joint_->name.empty() ? type : joint_->name), type, ".",
                        pose);
        scene_.set_text("node_a", fmt::format("NodePath(\"../{}\")", a));
        scene_.set_text("node_b", fmt::format("NodePath(\"../{}\")", b));
        if (joint_->collide) scene_.set_text("disable_collision", "false");
    }

    const EngineBody& mover() const {
        const EngineBody& b = level_.bodies[joint_->b];
        return b.is_dynamic() ? b : level_.body_a(*joint_);
    }

    /// How far apart two points must hold the moving body for it not to wobble.
    double span() const {
        return mover().mass > 0 ? 2 * std::sqrt(mover().inertia / mover().mass) : level_.meter();
    }

    /// Beyond the moving body's centre, as seen from the anchor.
    Vec2 second_point() const {
        const Vec2 arm = mover().to_world(mover().center) - joint_->anchor_b;
        const double reach = length(arm);
        return joint_->anchor_b + (reach + span()) * (reach > 0 ? arm / reach : Vec2{1, 0});
    }

    void add_pins() {
        const JointSettings& joint = *joint_;
        if (length(joint.anchor_b - joint.anchor_a) > 1e-6 * level_.meter())
            out_.lose("second anchor", 1, "Godot pins bodies where they start");
        if (joint.spring) out_.lose("angular spring");
        add_node("PinJoint2D", {joint.anchor_b});
        if (joint.limits) {
            scene_.set_text("angular_limit_enabled", "true");
            scene_.set("angular_limit_lower", joint.limits->lower);
            scene_.set("angular_limit_upper", joint.limits->upper);
        }
        if (joint.motor && joint.motor->max_force > 0) {
            // Without its limit, a brake would lock the joint.
            const bool is_brake = joint.motor->speed == 0;
            out_.lose(is_brake ? "joint brake" : "torque limit", 1, "Godot's motors have no limit");
            if (!is_brake) scene_.set_text("motor_enabled", "true");
            if (!is_brake) scene_.set("motor_target_velocity", joint.motor->speed);
        }
        if (joint.type == JointType::weld) add_node("PinJoint2D", {second_point()});
    }

    /// With m the mass that it works on, k = m w^2 and c = 2 m z w.
    void add_spring(Vec2 from, Vec2 to, const JointSpring& spring, double rest) {
        const double reach = length(to - from);
        const Vec2 way = reach > 0 ? (to - from) / reach : Vec2{0, 1};
        const double yield = mobility(level_.body_a(*joint_), from, way) +
                             mobility(level_.bodies[joint_->b], to, way);
        const double mass = yield > 0 ? 1 / yield : 1;
        const double rate = 2 * std::numbers::pi * spring.hertz;
        add_node("DampedSpringJoint2D", pose_along(from, way));
        scene_.set("length", reach);
        // At 0, Godot would take the length.
        scene_.set("rest_length", std::max(rest, 1e-4 * level_.meter()));
        scene_.set("stiffness", mass * rate * rate);
        scene_.set("damping", 2 * mass * spring.damping_ratio * rate);
    }

    void add_distance() {
        const JointSettings& joint = *joint_;
        const double rest = joint.length.value_or(0);
        if (joint.spring) {
            if (joint.limits) out_.lose("rope", 1, "Godot has none");
            add_spring(joint.anchor_a, joint.anchor_b, *joint.spring, rest);
        } else if (joint.limits || joint.motor) {
            out_.lose("rope", 1, "Godot has none");
        } else {
            out_.lose("rigid rod", 1, "Godot has none, so it is a stiff spring");
            add_spring(joint.anchor_a, joint.anchor_b, {level_.world.rate.value_or(60) / 6, 1},
                       rest);
        }
    }

    void add_slider() {
        const JointSettings& joint = *joint_;
        const double far = 1000 * level_.meter();
        const JointLimits limits = joint.limits.value_or(JointLimits{-far, far});
        const auto add_groove = [&](Vec2 point) {
            add_node("GrooveJoint2D", pose_along(point + limits.lower * joint.axis, joint.axis));
            scene_.set("length", std::max(limits.upper - limits.lower, 1e-4 * level_.meter()));
            scene_.set("initial_offset", -limits.lower);
        };
        if (length(joint.anchor_b - joint.anchor_a) > 1e-6 * level_.meter())
            out_.lose("second anchor", 1, "Godot pins bodies where they start");
        add_groove(joint.anchor_b);
        if (joint.type == JointType::prismatic) add_groove(joint.anchor_b + span() * joint.axis);
        if (!joint.spring) return;
        // It is fixed so far back along the axis that b never passes it.
        const double target = joint.spring->target.value_or(0);
        const double back = 10 * (span() + std::abs(target));
        add_spring(joint.anchor_b - back * joint.axis, joint.anchor_b, *joint.spring,
                   back + target);
    }

    const Blueprint& level_;
    std::span<const std::string> nodes_;
    SceneText& scene_;
    Exported& out_;
    const JointSettings* joint_ = nullptr;  ///< The one in hand.
    std::string world_;                     ///< The node that stands for it, once there is one.
};

}  // namespace

void write_joints(const Blueprint& level, std::span<const std::string> nodes, SceneText& scene,
                  Exported& out) {
    JointWriter writer(level, nodes, scene, out);
    for (const JointSettings& joint : level.joints) writer.add(joint);
}

}  // namespace shapekit::godot
