#include "formats/import/sound_joint.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/limits.h"
#include "formats/level.h"
#include "formats/materials.h"
#include "geometry/vector.h"

namespace shapekit {
namespace {

bool has_axis(const JointSettings& joint) {
    return joint.type == JointType::prismatic || joint.type == JointType::wheel;
}

/// Engines write a huge number, or infinity, for "no bound".
void bound(JointSettings& joint) {
    constexpr double strongest = 1e30;
    for (std::optional<double>* strength : {&joint.break_force, &joint.break_torque}) {
        if (!(strength->value_or(strongest) < strongest)) strength->reset();
        if (*strength) *strength = std::max(**strength, 1 / strongest);
    }
    if (joint.motor) joint.motor->max_force = std::clamp(joint.motor->max_force, 0.0, strongest);
    if (!joint.limits) return;
    const double least = joint.type == JointType::distance ? 0 : -limits::coordinate;
    const auto [lower, upper] = std::minmax({joint.limits->lower, joint.limits->upper});
    joint.limits = {std::clamp(lower, least, limits::coordinate),
                    std::clamp(upper, least, limits::coordinate)};
}

/// A rod without length is a hinge.
void replace_empty_rod(JointSettings& joint) {
    if (joint.type != JointType::distance) return;
    if (joint.length && *joint.length <= 0 && joint.spring)
        joint.spring->target = joint.spring->target.value_or(0);
    if (joint.limits || joint.motor || joint.spring) return;
    if (joint.length.value_or(length(joint.anchor_b - joint.anchor_a)) <= 0)
        joint.type = JointType::revolute;
}

void drop_idle_settings(JointSettings& joint) {
    if (joint.type == JointType::weld) {
        joint.limits.reset();
        joint.motor.reset();
    }
    if (!has_axis(joint)) joint.axis = JointSettings{}.axis;
    const bool is_driven = joint.limits || joint.motor || joint.spring;
    const bool rests_at_length = joint.spring ? !joint.spring->target : !is_driven;
    if (joint.type != JointType::distance || !rests_at_length) joint.length.reset();
    if (joint.type == JointType::distance || (joint.type == JointType::revolute && !is_driven) ||
        (joint.type == JointType::wheel && !joint.motor))
        joint.break_torque.reset();
    if (!joint.a) joint.collide = false;
}

/// The axis stays: b's travel along it is a's travel against it.
void swap_ends(JointSettings& joint) {
    std::swap(joint.anchor_a, joint.anchor_b);
    if (joint.type != JointType::distance) reverse_position(joint);
}

bool is_in_range(const JointSettings& joint) {
    const JointLimits range = joint.limits.value_or(JointLimits{});
    const JointMotor motor = joint.motor.value_or(JointMotor{});
    const JointSpring spring = joint.spring.value_or(JointSpring{});
    const double target = spring.target.value_or(0);
    return is_valid(Pose{joint.anchor_a, motor.speed}) &&
           is_valid(Pose{joint.anchor_b, joint.length.value_or(0)}) && is_valid(Pose{joint.axis}) &&
           is_valid(Pose{{range.lower, range.upper}}) &&
           is_valid(Pose{{spring.hertz, spring.damping_ratio}, target}) && motor.max_force >= 0 &&
           spring.damping_ratio >= 0 && length(joint.axis) > 0 &&
           (target >= 0 || joint.type != JointType::distance);
}

}  // namespace

std::string_view make_sound(JointSettings& joint, JointEnd a, JointEnd b) {
    if (!a.is_dynamic && !b.is_dynamic) return "joint without a dynamic body";
    if (a.body == b.body) return "joint of a body with itself";
    if (!b.body) {
        std::swap(a, b);
        swap_ends(joint);
    }
    joint.a = a.body;
    joint.b = b.body.value_or(0);
    if (joint.spring && joint.spring->hertz <= 0) joint.spring.reset();
    bound(joint);
    replace_empty_rod(joint);
    drop_idle_settings(joint);
    return is_in_range(joint) ? "" : "joint with a setting that is out of range";
}

}  // namespace shapekit
