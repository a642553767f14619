#pragma once

#include <shapekit/world.h>

#include <vector>

#include "base/copying.h"
#include "dynamics/engine.h"
#include "world/body_table.h"

namespace shapekit {

struct JointTableLinks {
    Engine& engine_;
    const BodyTable& bodies_;
};

/// A world's joints, by the engine's index, which is also their id. A joint that is not there
/// throws `std::out_of_range`.
class JointTable : Kept<JointTableLinks> {
public:
    JointTable(Engine& engine, const BodyTable& bodies) : Kept({engine, bodies}) {}

    Result<JointId> add(JointSettings joint);
    Result<void> set_motor(JointId joint, const std::optional<JointMotor>& motor);
    void remove(JointId joint) { engine_.remove_joint(checked(joint)); }

    std::size_t size() const { return settings_.size(); }
    const JointSettings& operator[](JointId joint) const { return settings_[checked(joint)]; }
    JointState state(JointId joint) const { return engine_.joint_state(checked(joint)); }

private:
    JointId checked(JointId joint) const;
    std::string_view fault_of_bodies(const JointSettings& joint) const;

    Rows<JointSettings> settings_;
};

}  // namespace shapekit
