#pragma once

#include "dynamics/context.h"

namespace shapekit {

/// Puts islands of slow bodies to sleep, and wakes them whole. An island is the dynamic bodies that
/// solved pairs join; a kinematic body sleeps alone, whenever it stands still.
class Sleep {
public:
    explicit Sleep(Context& context) : context_(context) {}

    /// Wakes the island of a dynamic or kinematic body. Its pairs return at the next
    /// `restore_pairs`.
    void wake(Slot slot);

    /// Wakes the dynamic bodies of a pair.
    void wake(const Link& link);

    /// Brings back the pairs of the bodies that have woken, and tells whether any had.
    bool restore_pairs();

    /// After a step. Tells whether any body has fallen asleep.
    bool update(std::uint64_t step);

    std::vector<Slot> kinematics;

private:
    Slot root_of(Slot slot);
    bool sleep_kinematics();
    bool sleep_islands();
    void find_islands();
    void fall_asleep(Slot slot, Slot root);

    Context& context_;
    bool woken_ = false;

    // By slot.
    std::vector<Slot> next_;  ///< Round the ring of a sleeping island.
    std::vector<Slot> parent_;
    std::vector<std::uint8_t> traits_;  ///< Of the island whose root it is.
};

}  // namespace shapekit
