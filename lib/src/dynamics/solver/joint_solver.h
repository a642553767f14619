#pragma once

#include "dynamics/solver/group_solver.h"
#include "dynamics/solver/solver_bodies.h"

namespace shapekit {

/// The passes of a step over one group's joints, on one instruction set. Each uses the context's
/// threads if the group has several parts.
class JointSolver {
public:
    /// `bodies` and `tuning` are those of whichever group is being solved.
    static std::unique_ptr<JointSolver> create(Isa isa, Context& context, const StepPlan& plan,
                                               const SolverBodies& bodies, const Tuning& tuning);

    JointSolver() = default;
    JointSolver(const JointSolver&) = delete;
    JointSolver& operator=(const JointSolver&) = delete;
    virtual ~JointSolver() = default;

    /// Once the bodies are loaded. It warm-starts them.
    virtual void prepare(const Schedule::Group& group) = 0;

    /// After contacts have corrected positions: moves what is joined to their bodies along.
    virtual void correct_positions() = 0;

    virtual void solve_substep() = 0;

    /// After the last substep. It stores the joints' impulses and loads.
    virtual void relax() = 0;
};

}  // namespace shapekit
