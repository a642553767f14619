#pragma once

#include "dynamics/solver/islands.h"

namespace shapekit {

/// Puts islands of slow bodies to sleep, and wakes them whole. A kinematic body sleeps alone,
/// whenever it stands still.
class Sleep : Stage {
public:
    explicit Sleep(Context& context) : Stage({context}) {}

    /// Wakes the island of a dynamic or kinematic body. Its pairs return at the next
    /// `restore_pairs`.
    void wake(Slot slot);

    /// Wakes the dynamic bodies of a pair, or of a joint.
    void wake(const Link& link);
    void wake(const Joint& joint);

    /// Brings back the pairs of the bodies that have woken, and tells whether any had.
    bool restore_pairs();

    /// After a step. Tells whether any body has fallen asleep.
    bool update(const Islands& islands);

    std::vector<Slot> kinematics;

private:
    bool is_confined(Slot slot);
    bool sleep_kinematics();
    bool sleep_islands(const Islands& islands);
    void fall_asleep(Slot slot, Slot root);

    bool woken_ = false;
    std::vector<std::uint8_t> traits_;  ///< By island.
};

}  // namespace shapekit
