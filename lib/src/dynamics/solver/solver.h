#pragma once

#include <memory>

#include "dynamics/context.h"

namespace shapekit {

/// Takes the awake bodies through one step's substeps. It leaves their new velocities, and in
/// `Bodies::delta_position` how far they went; their frames are as they were.
class Solver {
public:
    static std::unique_ptr<Solver> create(Context& context);

    Solver() = default;
    Solver(const Solver&) = delete;
    Solver& operator=(const Solver&) = delete;
    virtual ~Solver() = default;

    /// `reschedule` must be true if the pairs or the awake bodies have changed since the last call.
    virtual void solve(bool reschedule) = 0;

    /// The pairs that have begun or ceased to touch, whose states do not show it yet.
    std::vector<PairIndex> flipped;

    /// The pairs with only one dynamic body.
    std::vector<PairIndex> static_pairs;

    /// The pairs that ended the step with the deepest overlap, if any overlap.
    std::vector<PairIndex> deepest;
};

}  // namespace shapekit
