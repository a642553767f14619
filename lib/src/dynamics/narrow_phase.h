#pragma once

#include <array>

#include "collide/box_tree.h"
#include "dynamics/context.h"

namespace shapekit {

/// Decides which pairs need colliding, and collides them on all threads.
///
/// A pair that has barely moved keeps its manifold (Erin Catto's contact recycling), and one that
/// cannot yet have closed its last known gap is left alone.
class NarrowPhase {
public:
    struct Changes {
        std::vector<PairIndex> lost;      ///< Their boxes have parted; in rising order.
        std::vector<PairIndex> switched;  ///< `solved` should be the opposite of what it is.
        std::vector<PairIndex> flipped;   ///< `touching` should be the opposite of what it is.
    };

    explicit NarrowPhase(Context& context) : context_(context) {}

    /// For solid pairs, before the solver. `boxes` may be empty if none has changed.
    Changes& collide(std::span<const Aabb> boxes);

    /// For watched pairs, after it.
    Changes& watch();

    /// One thread's work.
    struct Task {
        std::array<std::vector<PairIndex>, pair_kinds> queues;
        Changes changes;
    };

private:
    Changes& run(FunctionRef<void(PairIndex first, PairIndex last, Task& task)> work);

    Context& context_;
    std::vector<Task> tasks_;
};

}  // namespace shapekit
