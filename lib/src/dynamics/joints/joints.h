#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/copying.h"
#include "dynamics/joints/assembly.h"

namespace shapekit {

/// Every joint, and the assemblies that they make. A change costs only what its assembly does.
class Joints {
public:
    /// The settings name bodies by their indices.
    JointIndex add(const JointSettings& settings, Bodies& bodies);

    void set_motor(JointIndex joint, const std::optional<JointMotor>& motor);

    /// It must be whole.
    void remove(JointIndex joint, const Bodies& bodies);

    /// Frees the slots that stood for what cannot move, once a step has reported the joint's break.
    void release_anchors(JointIndex joint, Bodies& bodies) const;

    /// A broken joint's is that in which it broke, since its slots may be others' by now.
    JointState state(JointIndex joint, const Bodies& bodies) const {
        return all[joint].broken ? last_states_[joint] : all[joint].state(bodies);
    }

    std::size_t whole_count() const { return all.size() - broken_count_; }

    /// The whole joints of a body.
    std::span<const JointIndex> of_body(BodyIndex body) const {
        if (all.empty() || body >= at_body_.size()) return {};
        return at_body_[body];
    }

    /// Whether a joint keeps the two from colliding.
    bool keeps_apart(BodyIndex a, BodyIndex b) const;

    /// Makes room for every body now, so that the first joint does not take time for them all.
    void make_room(const Bodies& bodies);

    /// Call when the body's mass has changed.
    void reweigh(BodyIndex body);

    /// Brings the assemblies up to date, and tells whether any had changed.
    bool assemble(const Bodies& bodies);

    /// Null for a slot that is not joined, or not dynamic.
    const Assembly* assembly_of(Slot slot) const {
        return !all.empty() && slot < assembly_of_.size() ? assembly_of_[slot].get() : nullptr;
    }

    MovingRows<Joint> all;  ///< A broken one no longer changes.

private:
    void mark(const Joint& joint);
    std::vector<JointIndex> connected_to(Slot start, const Bodies& bodies);

    std::size_t broken_count_ = 0;
    Rows<JointState> last_states_;  ///< By joint.
    Rows<std::vector<JointIndex>> at_body_;
    Rows<std::shared_ptr<const Assembly>> assembly_of_;  ///< By slot.
    std::vector<Slot> changed_;
    Scratch<std::vector<std::uint8_t>> reached_;  ///< By slot; 0 between calls of `assemble`.
    Scratch<Eliminations> eliminations_;
};

}  // namespace shapekit
