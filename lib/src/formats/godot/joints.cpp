#include "formats/godot/joints.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "base/words.h"
#include "formats/godot/differences.h"
#include "geometry/vector.h"

namespace shapekit::godot {
namespace {

/// Godot's motors have no limit.
constexpr double strongest_motor = 1e9;

class NodePaths {
public:
    explicit NodePaths(const std::deque<Placed>& nodes) {
        for (const Placed& node : nodes) {
            if (node.parent == nullptr) root_ = &node;
            children_[{node.parent, node.node->name}] = &node;
        }
    }

    /// Null if the path leads nowhere.
    const Placed* follow(const Placed* from, std::string_view path) const {
        if (path.empty()) return nullptr;
        if (constexpr std::string_view top = "/root/"; path.starts_with(top)) {
            path.remove_prefix(top.size());
            if (path.substr(0, path.find('/')) != root_->node->name) return nullptr;
            skip_past(path, "/");
            from = root_;
        }
        for (const std::string_view name : split_at(path, '/')) {
            if (from == nullptr || name.empty() || name == ".") continue;
            const auto found = children_.find({from, name});
            const Placed* child = found == children_.end() ? nullptr : found->second;
            from = name == ".." ? from->parent : child;
        }
        return from;
    }

private:
    const Placed* root_ = nullptr;
    std::map<std::pair<const Placed*, std::string_view>, const Placed*> children_;
};

JointSettings pin_of(const Properties& values, const Affine& frame) {
    JointSettings pin{.anchor_a = frame.offset, .anchor_b = frame.offset};
    if (values.flag("angular_limit_enabled")) {
        const double lower = values.number("angular_limit_lower").value_or(0);
        const double upper = values.number("angular_limit_upper").value_or(0);
        pin.limits = {std::min(lower, upper), std::max(lower, upper)};
    }
    if (values.flag("motor_enabled"))
        pin.motor = {values.number("motor_target_velocity").value_or(0), strongest_motor};
    return pin;
}

/// The groove is in a, and runs down the joint's y axis. A point of b slides and turns in it.
JointSettings groove_of(const Properties& values, const Affine& frame) {
    const double start = values.number("initial_offset").value_or(25);
    const double end = values.number("length").value_or(50);
    const double scale = length(frame.y);
    return {.type = JointType::wheel,
            .anchor_a = frame({0, start}),
            .anchor_b = frame({0, start}),
            .axis = frame.y,
            .limits = JointLimits{(std::min(0.0, end) - start) * scale,
                                  (std::max(0.0, end) - start) * scale}};
}

/// Godot's force is -k x - c v. On the mass m that it works on, it swings at sqrt(k / m) radians a
/// second, with a damping ratio of c / (2 sqrt(k m)).
JointSettings spring_of(const Properties& values, const Affine& frame, double inverse_mass) {
    const double stiffness = std::max(values.number("stiffness").value_or(20), 1e-9);
    const double damping = std::max(values.number("damping").value_or(1), 0.0);
    JointSettings spring{
        .type = JointType::distance,
        .anchor_a = frame.offset,
        .anchor_b = frame({0, values.number("length").value_or(50)}),
        .spring = JointSpring{std::sqrt(stiffness * inverse_mass) / (2 * std::numbers::pi),
                              damping * std::sqrt(inverse_mass / stiffness) / 2}};
    if (const double rest = values.number("rest_length").value_or(0); rest > 0)
        spring.length = rest;
    return spring;
}

void add_joint(Importer& importer, const Placed& node, const AddedBody& a, const AddedBody& b) {
    const Properties values(importer, *node.node->definition);
    const std::string_view type = node.node->type;
    const Affine frame = node.frame.whole();
    const auto mobility = [&](const AddedBody& body) {
        const double arm = cross(frame.offset - body.center, frame.y);
        return body.inverse_mass + body.inverse_inertia * arm * arm / dot(frame.y, frame.y);
    };
    const double inverse_mass = mobility(a) + mobility(b);
    JointSettings joint;
    if (type.ends_with("PinJoint2D")) {
        joint = pin_of(values, frame);
    } else if (type.ends_with("GrooveJoint2D")) {
        joint = groove_of(values, frame);
    } else if (type.ends_with("DampedSpringJoint2D")) {
        joint = spring_of(values, frame, inverse_mass > 0 ? inverse_mass : 1);
    } else {
        importer.set_aside("joint of the class " + quote(type), node.node->place);
        return;
    }
    joint.name = node.name();
    joint.a = a.handle;
    joint.b = b.handle;
    joint.collide = !values.flag("disable_collision", true);
    note_unread_settings(importer, *node.node);
    if (importer.may_unpack(joint.name.size(), node.node->place))
        importer.add_joint(joint, node.node->place);
}

}  // namespace

void add_joints(Importer& importer, const std::deque<Placed>& nodes,
                const std::unordered_map<const Placed*, AddedBody>& bodies) {
    std::optional<NodePaths> paths;
    for (const Placed& node : nodes) {
        if (node.node->role != Role::joint || importer.is_stopped()) continue;
        if (!paths) paths.emplace(nodes);
        const Properties values(importer, *node.node->definition);
        const auto a = bodies.find(paths->follow(&node, values.string("node_a")));
        const auto b = bodies.find(paths->follow(&node, values.string("node_b")));
        if (a != bodies.end() && b != bodies.end() && a != b)
            add_joint(importer, node, a->second, b->second);
        else
            importer.set_aside("joint without two bodies", node.node->place, 1,
                               "`node_a` and `node_b` must be paths to two bodies that are read");
    }
}

}  // namespace shapekit::godot
