#include "world/joint_table.h"

#include <fmt/core.h>

#include <stdexcept>

#include "base/limits.h"
#include "world/checks.h"

namespace shapekit {

JointId JointTable::checked(JointId joint) const {
    if (joint >= size()) throw std::out_of_range(fmt::format("this world has no joint {}", joint));
    return joint;
}

/// Empty if they can be joined.
std::string_view JointTable::fault_of_bodies(const JointSettings& joint) const {
    if (joint.a == joint.b) return "it joins a body to itself";
    bool any_dynamic = false;
    for (const BodyId body : {joint.a.value_or(joint.b), joint.b}) {
        if (body >= bodies_.id_count()) return "a or b is not the id of a body";
        if (engine_.state(bodies_.index_of(body)).removed) return "one of its bodies is removed";
        any_dynamic |= engine_.type(bodies_.index_of(body)) == BodyType::dynamic;
    }
    return any_dynamic ? "" : "neither of its bodies is dynamic";
}

Result<JointId> JointTable::add(JointSettings joint) {
    if (joint.a == terrain_id) joint.a.reset();
    if (const std::string_view fault = fault_of_bodies(joint); !fault.empty())
        return Error{Errc::invalid_argument, fmt::format("joint '{}': {}", joint.name, fault)};
    if (auto valid = check_settings(joint); !valid) return valid.error();
    if (engine_.whole_joint_count() >= limits::joints)
        return Error{Errc::invalid_argument,
                     fmt::format("a world is limited to {} joints at once", limits::joints)};
    settings_.push_back(joint);
    if (joint.a) joint.a = bodies_.index_of(*joint.a);
    joint.b = bodies_.index_of(joint.b);
    return engine_.add_joint(joint);
}

Result<void> JointTable::set_motor(JointId joint, const std::optional<JointMotor>& motor) {
    JointSettings changed = (*this)[joint];
    changed.motor = motor;
    if (auto valid = check_settings(changed); !valid) return valid;
    if (settings_[joint].motor == motor || state(joint).broken) return {};
    settings_.edit(joint).motor = motor;
    engine_.set_motor(joint, motor);
    return {};
}

}  // namespace shapekit
