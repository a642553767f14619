// Many soft, warm-started substeps of one pass each, after Erin Catto's "Solver2D" and Macklin and
// others' "Small Steps in Physics Simulation". Each substep kicks, pushes and drifts; one pass at
// the end relaxes.

#include "dynamics/solver.h"

#include <atomic>

#include "base/bits.h"
#include "dynamics/schedule.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/solver.cpp"
#include "base/dispatch.h"

#include <hwy/foreach_target.h>

#include "dynamics/body_passes.h"
#include "dynamics/bounce.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {
namespace {

enum class RowPass : std::uint8_t { load, pardon, bounce, push, finish };

// What a pass over rows may find.
constexpr unsigned may_bounce = 1;
constexpr unsigned has_eased = 2;
constexpr unsigned has_bounced = 4;

/// What is left of a row once it is solved.
struct Outcome {
    float least_gap;
    std::uint32_t flipped;  ///< Lanes.
};

/// One group's way through a step.
struct Job {
    const Schedule::Group& group;
    ContactRow* rows;  ///< The group's own.
    bool shared;       ///< Whether each pass is spread over the threads.
};

class LaneSolver final : public Solver {
public:
    explicit LaneSolver(Context& context) : context_(context) {}

    void solve(bool reschedule) override {
        if (reschedule) schedule_.build(context_.bodies, context_.pairs, width);
        outcomes_.resize(schedule_.filled.size());
        solve_groups();
        collect_outcomes();
    }

private:
    /// The least pairs, and bodies, that repay handing work to another thread.
    static constexpr std::uint32_t pairs_a_task = 192;
    static constexpr std::uint32_t bodies_a_task = 1024;

    static std::size_t cost(const Schedule::Group& group) {
        return std::size_t{group.rows.size()} * width + group.bodies.size() / 2;
    }

    /// Threads take whole groups, except those too large to leave to one.
    void solve_groups() {
        Workers& workers = context_.workers;
        std::size_t total = 0;
        for (const Schedule::Group& group : schedule_.groups) total += cost(group);
        const bool alone = workers.size() == 1 || total < 2 * std::size_t{pairs_a_task};
        scratch_.resize(workers.size());
        small_groups_.clear();
        for (const Schedule::Group& group : schedule_.groups) {
            const bool large = cost(group) > std::max<std::size_t>(total / workers.size(), 2048);
            if (alone || large) {
                solve_group(group, scratch_[0], !alone);
            } else {
                small_groups_.push_back(&group);
            }
        }
        std::atomic<std::size_t> next = 0;
        workers.run(std::min(workers.size(), small_groups_.size()), [&](std::size_t worker) {
            for (std::size_t i = next++; i < small_groups_.size(); i = next++)
                solve_group(*small_groups_[i], scratch_[worker], false);
        });
    }

    HWY_NOINLINE void solve_group(const Schedule::Group& group, std::vector<ContactRow>& scratch,
                                  bool shared) {
        if (scratch.size() < group.rows.size()) scratch.resize(group.rows.size());
        const Job job{group, scratch.data(), shared};
        run(job, BodyPass::reset);
        const unsigned loaded = run(job, RowPass::load);
        const bool bouncy = (loaded & may_bounce) != 0;
        if ((loaded & has_eased) != 0) run(job, RowPass::pardon);
        for (int substep = 0; substep < context_.tuning.substeps; ++substep) {
            if (bouncy && substep > 0) run(job, BodyPass::drift);
            // One bounce may cause the next, as along Newton's cradle.
            for (int round = 0; bouncy && round < 8; ++round) {
                if (run(job, RowPass::bounce) == 0) break;
            }
            run(job, bouncy || substep == 0 ? BodyPass::kick : BodyPass::drift_and_kick);
            run(job, RowPass::push);
        }
        run(job, BodyPass::drift);
        run(job, RowPass::finish);
    }

    void run(const Job& job, BodyPass pass) {
        const auto slots = std::span(context_.bodies.awake_slots)
                               .subspan(job.group.bodies.first, job.group.bodies.size());
        if (!job.shared) return run_bodies(slots, pass);
        context_.workers.split(slots.size(), bodies_a_task,
                               [&](std::size_t first, std::size_t last) {
                                   run_bodies(slots.subspan(first, last - first), pass);
                               });
    }

    HWY_NOINLINE void run_bodies(std::span<const Slot> slots, BodyPass pass) {
        run_body_pass(context_.bodies, slots, pass, context_.tuning.substep);
    }

    /// Returns the flags that any row raised.
    unsigned run(const Job& job, RowPass pass) {
        if (!job.shared) return run_rows(job, job.group.rows, pass);
        std::atomic<unsigned> flags = 0;
        for (std::uint32_t i = job.group.colors.first; i < job.group.colors.last; ++i) {
            const Range color = schedule_.colors[i];
            context_.workers.split(
                color.size(), pairs_a_task / width, [&](std::size_t first, std::size_t last) {
                    const Range part{color.first + static_cast<std::uint32_t>(first),
                                     color.first + static_cast<std::uint32_t>(last)};
                    if (const unsigned raised = run_rows(job, part, pass); raised != 0)
                        flags |= raised;
                });
        }
        return flags;
    }

    HWY_NOINLINE unsigned run_rows(const Job& job, Range range, RowPass pass) {
        const std::span rows(job.rows + (range.first - job.group.rows.first), range.size());
        switch (pass) {
            case RowPass::load:
                return load_rows(rows, range.first);
            case RowPass::bounce:
                return bounce_rows(rows) ? has_bounced : 0;
            case RowPass::pardon:
                for (ContactRow& row : rows) row.grant_pardon(context_.bodies.shift.data());
                break;
            case RowPass::push:
                push_rows(rows);
                break;
            case RowPass::finish:
                finish_rows(rows, range.first);
                break;
        }
        return 0;
    }

    HWY_NOINLINE unsigned load_rows(std::span<ContactRow> rows, std::size_t index) {
        unsigned flags = 0;
        for (ContactRow& row : rows) {
            row.load(context_.pairs, &schedule_.order[index * width],
                     lanes_for(schedule_.filled[index]), context_.bodies, context_.tuning);
            flags |= (row.bouncy ? may_bounce : 0) | (row.eased ? has_eased : 0);
            ++index;
        }
        return flags;
    }

    HWY_NOINLINE bool bounce_rows(std::span<ContactRow> rows) {
        bool bounced = false;
        for (ContactRow& row : rows) {
            if (row.bouncy) bounced |= bounce(row, context_.bodies, context_.tuning);
        }
        return bounced;
    }

    HWY_NOINLINE void push_rows(std::span<ContactRow> rows) {
        const Tuning tuning = context_.tuning;
        Twist* const velocities = context_.bodies.velocity.data();
        const Twist* const shifts = context_.bodies.shift.data();
        for (ContactRow& row : rows) row.push(velocities, shifts, tuning);
    }

    HWY_NOINLINE void finish_rows(std::span<ContactRow> rows, std::size_t index) {
        for (ContactRow& row : rows) {
            const Both gaps = row.relax(context_.bodies.velocity.data(),
                                        context_.bodies.shift.data(), context_.tuning);
            const PairIndex* at = &schedule_.order[index * width];
            const Wide slop = row.save(context_.pairs, at, gaps, context_.tuning);
            outcomes_[index] = outcome_of(row, at, gaps, slop);
            ++index;
        }
    }

    HWY_INLINE Outcome outcome_of(const ContactRow& row, const PairIndex* at, Both gaps,
                                  Wide slop) const {
        const Pairs& pairs = context_.pairs;
        std::uint32_t touched = 0;
        for (std::uint32_t i = 0; i < width; ++i)
            touched |= static_cast<std::uint32_t>(pairs.states[at[i]].touching) << i;
        const Wide gap = min(gaps.first, gaps.second);
        const Wide nearest_gap = min(gap, min(row.first_gap.first, row.first_gap.second));
        const Mask pressed = row.total > 0.0f;
        const std::uint32_t begins = bits(pressed | (nearest_gap <= slop * Tuning::touch_slops));
        const std::uint32_t stays = bits(pressed | (gap <= slop * Tuning::release_slops));
        const std::uint32_t changed = (begins & ~touched) | (touched & ~stays);
        return {hn::GetLane(hn::MinOfLanes(Tag{}, gap.raw)),
                changed & (row.dynamic_a | row.dynamic_b)};
    }

    void collect_outcomes() {
        flipped.clear();
        deepest.clear();
        float least = 0;
        for (std::size_t row = 0; row < outcomes_.size(); ++row) {
            least = std::min(least, outcomes_[row].least_gap);
            for (const std::uint32_t lane : SetBits{outcomes_[row].flipped})
                flipped.push_back(schedule_.order[row * width + lane]);
        }
        for (std::size_t row = 0; least < 0 && row < outcomes_.size(); ++row) {
            if (outcomes_[row].least_gap != least) continue;
            for (const PairIndex pair : std::span(&schedule_.order[row * width], width)) {
                const auto& heights = context_.pairs.manifolds[pair].heights;
                if (std::min(heights.gap1, heights.gap2) == least) deepest.push_back(pair);
            }
        }
    }

    Context& context_;
    Schedule schedule_;
    std::vector<const Schedule::Group*> small_groups_;
    std::vector<std::vector<ContactRow>> scratch_;  ///< For each thread, reused by its groups.
    std::vector<Outcome> outcomes_;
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
