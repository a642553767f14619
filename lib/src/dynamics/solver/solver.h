#pragma once

#include <array>

#include "dynamics/solver/group_solver.h"

namespace shapekit {

/// Takes the awake bodies through one step's substeps. It leaves their new velocities, and in
/// `Bodies::delta_position` how far they went; their transforms are as they were.
class Solver : Stage {
public:
    explicit Solver(Context& context) : Stage({context}) {}

    /// `changed` must be true if the constraints or the awake bodies have changed since the last
    /// call, and after a restore.
    void solve(bool changed);

    /// Those that were solved.
    const Islands& islands() const { return plan_.islands; }

    /// The pairs that have begun or ceased to touch, whose states do not show it yet.
    std::vector<PairIndex> flipped;

    /// The pairs with only one dynamic body.
    std::vector<PairIndex> static_pairs;

    /// The pairs that ended the step with the deepest overlap, if any overlap.
    std::vector<PairIndex> deepest;

private:
    /// One thread's solvers, by instruction set.
    using GroupSolvers = std::array<std::unique_ptr<GroupSolver>, 4>;

    void solve_group(const Schedule::Group& group, GroupSolvers& solvers);
    void solve_groups();
    void collect_outcomes();

    StepPlan plan_;
    std::uint32_t threads_ = 0;  ///< That the schedule is for.
    Scratch<std::vector<const Schedule::Group*>> whole_groups_;
    Scratch<std::vector<GroupSolvers>> solvers_{1};
};

}  // namespace shapekit
