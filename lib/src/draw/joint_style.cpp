#include "draw/joint_style.h"

#include <initializer_list>
#include <numbers>

#include "geometry/vector.h"

namespace shapekit::draw {
namespace {

/// `points`, and their copies around the origin: `count` sets in all.
std::vector<Vec2> rosette(int count, std::initializer_list<Vec2> points) {
    std::vector<Vec2> outline;
    for (int i = 0; i < count; ++i) {
        const Rotation turn = Rotation::of(2 * std::numbers::pi * i / count);
        for (const Vec2 point : points) outline.push_back(turn(point));
    }
    return outline;
}

LinkStyle link_of(const JointSettings& joint) {
    if (joint.type == JointType::revolute || joint.type == JointType::weld)
        return LinkStyle::straight;
    if (joint.spring) return LinkStyle::coil;
    const bool is_rod = joint.type == JointType::distance && !joint.limits && !joint.motor;
    return is_rod ? LinkStyle::straight : LinkStyle::dashed;
}

DrawnJoint drawn_joint(const World& world, const JointSettings& joint) {
    const auto on_body = [&](std::optional<BodyId> body, Vec2 point) {
        const Pose pose = body ? world.state(*body).pose : Pose{};
        return Rotation::of(-pose.angle)(point - pose.position);
    };
    DrawnJoint drawn{.mark = static_cast<JointMarkId>(joint.type),
                     .link = link_of(joint),
                     .a = joint.a,
                     .b = joint.b,
                     .anchor_a = on_body(joint.a, joint.anchor_a),
                     .anchor_b = on_body(joint.b, joint.anchor_b)};
    if (joint.limits && (joint.type == JointType::prismatic || joint.type == JointType::wheel)) {
        const Vec2 axis = joint.axis / length(joint.axis);
        const double start = dot(joint.anchor_b - joint.anchor_a, axis);
        drawn.rail = {on_body(joint.a, joint.anchor_a + (start + joint.limits->lower) * axis),
                      on_body(joint.a, joint.anchor_a + (start + joint.limits->upper) * axis)};
    }
    return drawn;
}

}  // namespace

std::array<JointMark, 7> joint_marks() {
    constexpr PaintStyle open{colors::paper, colors::ink, 1.2};
    constexpr PaintStyle solid{colors::ink, colors::paper, 0.7};
    return {{{"revolute", rosette(14, {{0.9, 0}}), open},
             {"distance", rosette(14, {{0.75, 0}}), solid},
             {"prismatic", rosette(4, {{1.25, 0}}), open},
             {"wheel", rosette(6, {{1.2, 0}}), solid},
             {"weld", rosette(4, {{0.95, 0.95}}), solid},
             {"joined to the world", rosette(3, {{0, -2.4}}), {colors::border, colors::muted}},
             {"broken",
              rosette(4, {{0.55, 0}, {1.5, 0.95}, {0.95, 1.5}}),
              {rgb(0xc1121f), colors::paper, 0.7}}}};
}

std::vector<DrawnJoint> drawn_joints(const World& world) {
    std::vector<DrawnJoint> joints;
    joints.reserve(world.joint_count());
    for (JointId id = 0; id < world.joint_count(); ++id)
        joints.push_back(drawn_joint(world, world.joint(id)));
    return joints;
}

}  // namespace shapekit::draw
