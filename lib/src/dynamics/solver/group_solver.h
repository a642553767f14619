#pragma once

#include <memory>

#include "dynamics/solver/schedule.h"

namespace shapekit {

/// What is left of a row once it is solved.
struct RowOutcome {
    float least_gap;
    std::uint32_t flipped;       ///< The lanes that have begun or ceased to touch.
    std::uint32_t static_pairs;  ///< The lanes with only one dynamic body.
};

/// What the groups of a step share.
struct StepPlan {
    Scratch<Islands> islands;
    EffortChooser efforts;
    Scratch<Schedule> schedule;
    Scratch<std::vector<RowOutcome>> outcomes;  ///< By row.
};

/// Takes one group at a time through all the substeps of a step, on one instruction set.
class GroupSolver {
public:
    static std::unique_ptr<GroupSolver> create(Isa isa, Context& context, StepPlan& plan);

    GroupSolver() = default;
    GroupSolver(const GroupSolver&) = delete;
    GroupSolver& operator=(const GroupSolver&) = delete;
    virtual ~GroupSolver() = default;

    /// It uses the context's threads if the group has several parts.
    virtual void solve(const Schedule::Group& group) = 0;
};

/// How many constraints fill a row.
std::uint32_t solver_lanes(Isa isa);

}  // namespace shapekit
