#pragma once

#include "dynamics/solver/group_solver.h"
#include "dynamics/solver/impact_solver.h"

namespace shapekit {

/// The joints' part in the impacts of one group's step.
class ImpactJoints {
public:
    /// The equations of an island's joints, where its bodies now are; none if they are too many to
    /// converge. They are valid until the next call.
    std::span<ImpactJoint> list(const Context& context, const StepPlan& plan,
                                const Schedule::Group& group, std::uint32_t island,
                                const SolverBodies& bodies, const Tuning& tuning);

    /// Adds the impulses of all that were listed to their joints' loads, and forgets them.
    void add_loads(Context& context);

private:
    void add(const Context& context, ImpactJoint ends, const SolverBodies& bodies,
             const Tuning& tuning);

    std::vector<ImpactJoint> listed_;
};

}  // namespace shapekit
