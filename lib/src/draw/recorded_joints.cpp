#include "draw/recorded_joints.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "draw/page_json.h"

namespace shapekit::draw {
namespace {

constexpr std::size_t most_recorded_joints = 15'000;
constexpr std::size_t most_listed_breaks = 1000;

std::string joint_mark_json(const JointMark& mark) {
    return fmt::format(R"({{"style":{},"outline":{}}})", style_json(mark.name, mark.paint),
                       points_json(mark.outline, 0.01));
}

}  // namespace

RecordedJoints::RecordedJoints(const World& world)
    : world_(world), joints_(drawn_joints(world)), broken_at_(joints_.size()) {}

void RecordedJoints::add_step(std::span<const JointBreak> listed) {
    for (const JointBreak& each : world_.breaks()) broken_at_[each.joint] = world_.step_count();
    for (const JointBreak& each : listed)
        if (listed_count_++ < most_listed_breaks) listed_.push_back(each);
}

std::string RecordedJoints::joint_json(JointId id, std::span<const BodyId> shown,
                                       double quantum) const {
    const DrawnJoint& joint = joints_[id];
    return fmt::format("[{},{},{},{},{},{},{}{}]", static_cast<int>(joint.mark),
                       static_cast<int>(joint.link), broken_at_[id],
                       joint.a ? side_json(world_, shown, *joint.a) : "null",
                       side_json(world_, shown, joint.b), point_json(joint.anchor_a, quantum),
                       point_json(joint.anchor_b, quantum),
                       joint.rail ? fmt::format(",{}", points_json(*joint.rail, quantum)) : "");
}

std::string RecordedJoints::json(std::span<const BodyId> shown, double quantum,
                                 std::vector<std::string>& notes) const {
    std::vector<JointId> kept;
    for (JointId id = 0; id < joints_.size() && kept.size() < most_recorded_joints; ++id) {
        const DrawnJoint& joint = joints_[id];
        if (std::ranges::binary_search(shown, joint.b) &&
            std::ranges::binary_search(shown, joint.a.value_or(joint.b)))
            kept.push_back(id);
    }
    if (kept.size() < joints_.size())
        notes.push_back(
            fmt::format("Joints are thinned to {} of {}.", kept.size(), joints_.size()));
    if (listed_.size() < listed_count_) {
        notes.push_back(fmt::format("The list has the first {} of {} breaks. --only picks others.",
                                    listed_.size(), listed_count_));
    }
    const auto break_json = [&](const JointBreak& each) {
        const JointSettings& joint = world_.joint(each.joint);
        return fmt::format("[{},{},{},{},{},{:.4g}]", broken_at_[each.joint], name_json(joint.name),
                           joint.a ? side_json(world_, shown, *joint.a) : R"("world")",
                           side_json(world_, shown, joint.b), point_json(each.point, quantum),
                           std::hypot(each.force.x, each.force.y));
    };
    return fmt::format(R"("jointMarks":{},"joints":{},"breaks":{})",
                       json_list(joint_marks(), joint_mark_json),
                       json_list(kept, [&](JointId id) { return joint_json(id, shown, quantum); }),
                       json_list(listed_, break_json));
}

}  // namespace shapekit::draw
