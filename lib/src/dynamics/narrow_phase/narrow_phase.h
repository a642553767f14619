#pragma once

#include <array>

#include "collide/box_tree.h"
#include "dynamics/narrow_phase/manifolds.h"

namespace shapekit {

/// Decides which pairs need colliding, and collides them on all threads.
///
/// A pair that has barely moved keeps its manifold (Erin Catto's contact recycling), and one that
/// cannot yet have closed its last known gap is left alone.
class NarrowPhase : Stage {
public:
    explicit NarrowPhase(Context& context) : Stage({context}) {}

    /// For solid pairs, before the solver. `boxes` may be empty if none has changed.
    PairChanges& collide(std::span<const Aabb> boxes);

    /// For sensor pairs, after it.
    PairChanges& update_sensors();

    /// One thread's work.
    struct Task {
        std::array<std::vector<PairIndex>, pair_kinds> queues;
        PairChanges changes;
    };

private:
    PairChanges& run(FunctionRef<void(PairIndex first, PairIndex last, Task& task)> work);

    Scratch<std::vector<Task>> tasks_;
};

}  // namespace shapekit
