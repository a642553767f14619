// Many soft, warm-started substeps of one pass each, after Erin Catto's "Solver2D" and Macklin and
// others' "Small Steps in Physics Simulation". Each substep integrates velocities, solves the
// contacts and then the joints with bias, solves impacts and integrates positions; one pass at the
// end relaxes.

#include "dynamics/solver/group_solver.h"

#include <atomic>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/solver/group_solver.cpp"
#define SHAPEKIT_SIXTEEN_LANES
#include "base/dispatch.h"

#include <hwy/foreach_target.h>

#include "dynamics/solver/contact_passes.h"
#include "dynamics/solver/impact_rows.h"
#include "dynamics/solver/integrate.h"
#include "dynamics/solver/joint_solver.h"
#include "dynamics/solver/turning_rows.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {
namespace {

class LaneSolver final : public GroupSolver {
public:
    LaneSolver(Context& context, StepPlan& plan) : work_{context, plan, context.tuning} {}

    void solve(const Schedule::Group& group) override {
        start(group);
        const bool jointed = group.block_count > 0;
        if (jointed) prepare_joints();
        if (for_each_color<&LaneSolver::prepare_rows>()) {
            if (jointed) joints_->correct_positions();
            for_each_color<&LaneSolver::allow_overlaps>();
        }
        turning_.find(work_);
        for_each_part<&LaneSolver::integrate_bodies<false, true>>();
        for (int left = work_.tuning.substeps; left-- > 0;) {
            if (!turning_.empty()) {
                turning_.collide(work_);
                for_each_color<&LaneSolver::reload_turning_rows>();
            }
            const bool struck = for_each_color<&LaneSolver::solve_with_bias>();
            if (jointed) joints_->solve_substep();
            if (struck) impacts_.solve(work_);
            // The next substep's velocities are integrated in the same pass as these positions.
            if (left > 0) for_each_part<&LaneSolver::integrate_bodies<true, true>>();
        }
        for_each_part<&LaneSolver::integrate_bodies<true, false>>();
        if (for_each_color<&LaneSolver::relax_rows>()) {
            for (int pass = 0; pass < rebound_passes; ++pass)
                for_each_color<&LaneSolver::cancel_rebounds>();
        }
        if (jointed) {
            joints_->relax();
            impacts_.add_joint_loads(work_);
        }
        turning_.restore_first_hits(work_);
        for_each_part<&LaneSolver::store_bodies>();
    }

private:
    /// Fewer constraints than this do not repay handing work to another thread.
    static constexpr std::uint32_t least_shared = 256;

    static constexpr int rebound_passes = 4;

    /// Some rows of one part, numbered from the group's first.
    struct RowRun {
        Range rows;
        std::uint32_t part;
    };

    template <void (LaneSolver::*Pass)(Range)>
    void for_each_part() {
        work_.context.workers.run(work_.group->parts,
                                  [&](std::size_t part) { (this->*Pass)(parts_[part]); });
    }

    /// Takes all the rows in order. Tells whether the pass said yes for any.
    template <bool (LaneSolver::*Pass)(RowRun)>
    bool for_each_color() {
        if (work_.group->parts == 1) return (this->*Pass)({{0, work_.group->rows.size()}, 0});
        return share_colors([this](RowRun run) { return (this->*Pass)(run); });
    }

    bool share_colors(FunctionRef<bool(RowRun)> pass) {
        std::atomic<bool> found = false;
        for (std::uint32_t turn = 0; turn < work_.group->colors; ++turn) {
            const auto run = [&](std::size_t index) {
                const auto part = static_cast<std::uint32_t>(index);
                const Range rows = work_.plan.schedule.rows_of(*work_.group, part, turn);
                if (rows.size() > 0 && pass({{rows.first - work_.group->rows.first,
                                              rows.last - work_.group->rows.first},
                                             part}))
                    found.store(true, std::memory_order_relaxed);
            };
            std::size_t rows = 0;
            for (std::uint32_t part = 0; part < work_.group->parts; ++part)
                rows += work_.plan.schedule.rows_of(*work_.group, part, turn).size();
            if (rows * width >= least_shared) {
                work_.context.workers.run(work_.group->parts, run);
            } else {
                for (std::uint32_t part = 0; part < work_.group->parts; ++part) run(part);
            }
        }
        return found;
    }

    void start(const Schedule::Group& group) {
        work_.group = &group;
        work_.tuning = work_.context.tuning.refined(group.refinement);
        if (work_.rows.size() < group.rows.size()) {
            work_.rows.clear();  // Spares copying them.
            work_.rows.resize(group.rows.size() + group.rows.size() / 8);
        }
        parts_.resize(group.parts);
        for (std::uint32_t part = 0; part < group.parts; ++part)
            parts_[part] = Schedule::bodies_of(group, part);
        work_.bodies.resize(group);
        for_each_part<&LaneSolver::load_bodies>();
        std::uint32_t number = group.first_body + group.body_count;
        for (const Slot slot : group.kinematics)
            work_.bodies.load(work_.context.bodies, slot, number++, {});
    }

    void prepare_joints() {
        if (!joints_)
            joints_ = JointSolver::create(work_.group->isa, work_.context, work_.plan, work_.bodies,
                                          work_.tuning);
        joints_->prepare(*work_.group);
    }

    /// Calls `visit(slot, number)` for the group's own bodies among `numbers`.
    HWY_INLINE void for_each_body(Range numbers, const auto& visit) const {
        const Slot* slots = &work_.plan.schedule.slots[work_.group->first_slot];
        const std::uint32_t first = work_.group->first_body;
        const std::uint32_t last = std::min(numbers.last, first + work_.group->body_count);
        for (std::uint32_t number = numbers.first; number < last; ++number)
            visit(slots[number - first], number);
    }

    void load_bodies(Range numbers) {
        for_each_body(numbers, [&](Slot slot, std::uint32_t number) {
            work_.bodies.load(work_.context.bodies, slot, number,
                              work_.plan.efforts.of_island[work_.plan.islands.of_slot[slot]]);
        });
    }

    void store_bodies(Range numbers) {
        for_each_body(numbers, [&](Slot slot, std::uint32_t number) {
            work_.bodies.store(work_.context.bodies, slot, number);
        });
    }

    template <bool Positions, bool Velocities>
    void integrate_bodies(Range numbers) {
        integrate<Positions, Velocities>(work_.bodies, numbers, work_.tuning.substep);
    }

    /// Tells whether any overlap is allowed.
    HWY_NOINLINE bool prepare_rows(RowRun run) {
        const std::uint32_t nowhere =
            Schedule::block * (1 + run.part) * std::uint32_t{sizeof(Twist)};
        bool allowed = false;
        for (std::uint32_t row = run.rows.first; row < run.rows.last; ++row) {
            const RowLanes lanes{work_.pairs_of(row),
                                 &work_.plan.schedule.lane_a[work_.first_lane(row)],
                                 &work_.plan.schedule.lane_b[work_.first_lane(row)],
                                 lanes_for(work_.about(row).filled), nowhere};
            if (row + 1 < run.rows.last)
                prefetch_pairs(work_.pairs_of(row + 1), work_.context.pairs);
            work_.rows[row].has_twin = work_.about(row).has_twin;
            prepare(work_.rows[row], lanes, work_.context.pairs, work_.bodies, work_.tuning);
            allowed |= work_.rows[row].has_allowed_overlap;
        }
        return allowed;
    }

    HWY_NOINLINE bool allow_overlaps(RowRun run) {
        for (std::uint32_t row = run.rows.first; row < run.rows.last; ++row)
            allow_overlap(work_.rows[row], work_.bodies.delta_position);
        return false;
    }

    bool solve_with_bias(RowRun run) {
        return solve_rows(std::span(work_.rows).subspan(run.rows.first, run.rows.size()),
                          work_.bodies, work_.tuning);
    }

    /// Tells whether any rebound needs cancelling.
    HWY_NOINLINE bool relax_rows(RowRun run) {
        bool rebounds = false;
        for (std::uint32_t row = run.rows.first; row < run.rows.last; ++row) {
            if (row + 1 < run.rows.last)
                prefetch_pairs(work_.pairs_of(row + 1), work_.context.pairs);
            const bool turning = work_.about(row).kind == ConstraintKind::turning_contact;
            work_.plan.outcomes[work_.group->rows.first + row] =
                relax(work_.rows[row], work_.pairs_of(row), turning, work_.context.pairs,
                      work_.bodies, work_.tuning);
            rebounds |= work_.rows[row].rebounding != 0;
        }
        return rebounds;
    }

    HWY_NOINLINE bool cancel_rebounds(RowRun run) {
        for (std::uint32_t row = run.rows.first; row < run.rows.last; ++row) {
            if (work_.rows[row].rebounding != 0)
                cancel_rebound(work_.rows[row], work_.pairs_of(row), work_.context.pairs,
                               work_.bodies, work_.tuning);
        }
        return false;
    }

    bool reload_turning_rows(RowRun run) {
        TurningRows::reload(work_, run.rows);
        return false;
    }

    GroupRows work_;
    std::vector<Range> parts_;  ///< The bodies of each.
    ImpactRows impacts_;
    TurningRows turning_;
    std::unique_ptr<JointSolver> joints_;  ///< Null until a group has joints.
};

std::unique_ptr<GroupSolver> create_solver(Context& context, StepPlan& plan) {
    return std::make_unique<LaneSolver>(context, plan);
}

std::uint32_t lane_count() { return width; }

}  // namespace
}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shapekit {

std::unique_ptr<GroupSolver> GroupSolver::create(Isa isa, Context& context, StepPlan& plan) {
    return SHAPEKIT_FOR_ISA(isa, create_solver)(context, plan);
}

std::uint32_t solver_lanes(Isa isa) { return SHAPEKIT_FOR_ISA(isa, lane_count)(); }

}  // namespace shapekit
#endif
