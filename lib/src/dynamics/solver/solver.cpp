// Many soft, warm-started substeps of one pass each, after Erin Catto's "Solver2D" and Macklin and
// others' "Small Steps in Physics Simulation". Each substep integrates velocities, solves the
// contacts with bias and integrates positions; one pass at the end relaxes.

#include "dynamics/solver/solver.h"

#include <atomic>
#include <utility>

#include "base/bits.h"
#include "dynamics/solver/schedule.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/solver/solver.cpp"
#include "base/dispatch.h"

#include <hwy/foreach_target.h>

#include "dynamics/solver/contact_passes.h"
#include "dynamics/solver/integrate.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {
namespace {

/// Room for one group's rows.
struct GroupScratch {
    std::vector<ContactConstraint> rows;
    std::vector<Restitution> restitutions;
};

/// One group's way through a step.
struct GroupJob {
    const Schedule::Group& group;
    std::span<const Schedule::Part> parts;
    GroupScratch& scratch;
};

class LaneSolver final : public Solver {
public:
    explicit LaneSolver(Context& context) : context_(context) {}

    void solve(bool reschedule) override {
        const auto threads = static_cast<std::uint32_t>(context_.workers.size());
        if (std::exchange(threads_, threads) != threads || reschedule)
            schedule_.build(context_.bodies, context_.pairs, width, threads);
        outcomes_.resize(schedule_.filled.size());
        solve_groups();
        collect_outcomes();
    }

private:
    /// Fewer pairs than this do not repay handing work to another thread.
    static constexpr std::uint32_t least_shared = 256;

    static constexpr int most_bounce_rounds = 8;
    static constexpr int most_bounce_passes = 12;
    static constexpr int rebound_passes = 4;

    /// Threads take whole groups, except those that the schedule has cut into parts.
    void solve_groups() {
        whole_groups_.clear();
        for (const Schedule::Group& group : schedule_.groups) {
            if (group.parts.size() > 1) {
                solve_group(group, scratch_[0]);
            } else {
                whole_groups_.push_back(&group);
            }
        }
        const std::size_t tasks = context_.workers.tasks_for(whole_groups_.size(), 1);
        scratch_.resize(std::max(scratch_.size(), tasks));
        context_.workers.run(tasks, [&](std::size_t task) {
            for (const auto* group : share_of(std::span(whole_groups_), task, tasks))
                solve_group(*group, scratch_[task]);
        });
    }

    HWY_NOINLINE void solve_group(const Schedule::Group& group, GroupScratch& scratch) {
        // Room for the pairs that a loose heap will gain as it settles spares copying the rows.
        scratch.rows.reserve(
            std::min<std::size_t>(4 * std::size_t{schedule_.parts[group.parts.first].bodies.size()},
                                  1 << 15) /
            width);
        if (scratch.rows.size() < group.rows.size()) scratch.rows.resize(group.rows.size());
        const GroupJob job{group, group.parts.of(schedule_.parts), scratch};
        run(job, BodyPass::reset);
        const unsigned loaded = run(job, RowPass::prepare);
        const bool bouncy = (loaded & may_bounce) != 0;
        if (bouncy) scratch.restitutions.resize(scratch.rows.size());
        if ((loaded & has_overlap) != 0) run(job, RowPass::allow_overlap);
        for (int substep = 0; substep < context_.tuning.substeps; ++substep) {
            if (bouncy && substep > 0) run(job, BodyPass::positions);
            if (bouncy) bounce(job);
            run(job, bouncy || substep == 0 ? BodyPass::velocities : BodyPass::both);
            run(job, RowPass::solve_with_bias);
        }
        run(job, BodyPass::positions);
        if (run(job, RowPass::relax) == 0) return;
        for (int pass = 0; pass < rebound_passes; ++pass) run(job, RowPass::cancel_rebound);
    }

    /// One bounce may cause the next, as along Newton's cradle.
    void bounce(const GroupJob& job) {
        for (int round = 0; round < most_bounce_rounds && run(job, RowPass::find_impacts) != 0;
             ++round) {
            for (int pass = 0; pass < most_bounce_passes; ++pass) {
                if (run(job, RowPass::solve_restitution) == 0) break;
            }
            run(job, RowPass::finish_restitution);
        }
    }

    void run(const GroupJob& job, BodyPass pass) {
        context_.workers.run(job.parts.size(), [&](std::size_t part) {
            run_body_pass(context_.bodies, job.parts[part].bodies.of(context_.bodies.awake_slots),
                          pass, context_.tuning.substep);
        });
    }

    /// Returns the flags that any row raised.
    unsigned run(const GroupJob& job, RowPass pass) {
        if (job.parts.size() == 1) return run(job, job.group.rows, pass);
        unsigned flags = 0;
        for (std::uint32_t color = 0; color < job.group.colors; ++color) {
            std::size_t rows = 0;
            for (const Schedule::Part& part : job.parts) rows += rows_of(part, color).size();
            if (rows * width < least_shared) {
                for (const Schedule::Part& part : job.parts)
                    flags |= run(job, rows_of(part, color), pass);
                continue;
            }
            std::atomic<unsigned> shared = 0;
            context_.workers.run(job.parts.size(), [&](std::size_t part) {
                if (const unsigned raised = run(job, rows_of(job.parts[part], color), pass);
                    raised != 0)
                    shared |= raised;
            });
            flags |= shared;
        }
        return flags;
    }

    Range rows_of(const Schedule::Part& part, std::uint32_t color) const {
        return schedule_.colors[part.first_color + color];
    }

    unsigned run(const GroupJob& job, Range rows, RowPass pass) {
        if (rows.size() == 0) return 0;
        const std::size_t first = rows.first - job.group.rows.first;
        std::vector<Restitution>& restitutions = job.scratch.restitutions;
        return run_row_pass(context_,
                            {std::span(job.scratch.rows).subspan(first, rows.size()),
                             first < restitutions.size() ? &restitutions[first] : nullptr,
                             &schedule_.order[std::size_t{rows.first} * width],
                             &schedule_.filled[rows.first], &outcomes_[rows.first]},
                            pass);
    }

    void collect_outcomes() {
        flipped.clear();
        static_pairs.clear();
        deepest.clear();
        float least = 0;
        for (std::size_t row = 0; row < outcomes_.size(); ++row) {
            least = std::min(least, outcomes_[row].least_gap);
            for (const std::uint32_t lane : SetBits{outcomes_[row].flipped})
                flipped.push_back(schedule_.order[row * width + lane]);
            for (const std::uint32_t lane : SetBits{outcomes_[row].static_pairs})
                static_pairs.push_back(schedule_.order[row * width + lane]);
        }
        for (std::size_t row = 0; least < 0 && row < outcomes_.size(); ++row) {
            if (outcomes_[row].least_gap != least) continue;
            for (const PairIndex pair : std::span(&schedule_.order[row * width], width)) {
                const auto& gaps = context_.pairs.manifolds[pair].gaps;
                if (std::min(gaps.first, gaps.second) == least) deepest.push_back(pair);
            }
        }
    }

    Context& context_;
    Schedule schedule_;
    std::vector<const Schedule::Group*> whole_groups_;
    std::vector<GroupScratch> scratch_{1};  ///< For each task, reused by its groups.
    std::uint32_t threads_ = 0;             ///< That the schedule is for.
    std::vector<RowOutcome> outcomes_;
};

std::unique_ptr<Solver> create_solver(Context& context) {
    return std::make_unique<LaneSolver>(context);
}

}  // namespace
}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shapekit {

std::unique_ptr<Solver> Solver::create(Context& context) {
    return SHAPEKIT_FOR_ISA(context.settings.isa, create_solver)(context);
}

}  // namespace shapekit
#endif
