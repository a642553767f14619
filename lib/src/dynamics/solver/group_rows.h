// The group that is being solved, as its passes see it. Included once an instruction set.

#if defined(SHAPEKIT_DYNAMICS_GROUP_ROWS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_GROUP_ROWS_H
#undef SHAPEKIT_DYNAMICS_GROUP_ROWS_H
#else
#define SHAPEKIT_DYNAMICS_GROUP_ROWS_H
#endif

#include "dynamics/solver/contact_constraint.h"
#include "dynamics/solver/group_solver.h"
#include "dynamics/solver/solver_bodies.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

/// Rows are numbered from the group's first.
struct GroupRows {
    Context& context;
    StepPlan& plan;
    Tuning tuning;  ///< For the group's substeps.
    const Schedule::Group* group = nullptr;
    SolverBodies bodies;
    std::vector<ContactConstraint> rows;  ///< At least as many as the group has.

    std::uint32_t first_lane(std::uint32_t row) const { return group->first_lane + row * width; }
    const PairIndex* pairs_of(std::uint32_t row) const {
        return &plan.schedule.lane_index[first_lane(row)];
    }
    const Schedule::Row& about(std::uint32_t row) const {
        return plan.schedule.rows[group->rows.first + row];
    }
};

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
