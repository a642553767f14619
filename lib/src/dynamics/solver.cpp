// Soft, warm-started substeps, after Erin Catto's "Solver2D" and Macklin and others' "Small Steps
// in Physics Simulation". Each substep kicks, pushes, drifts and relaxes.

#include "dynamics/solver.h"

#include <atomic>

#include "base/bits.h"
#include "dynamics/schedule.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/solver.cpp"
#include "base/dispatch.h"

#include <hwy/foreach_target.h>

#include "dynamics/bounce.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {
namespace {

/// A body's twist fills one short vector, so bodies need no transposing.
using TwistTag = hn::CappedTag<float, 4>;
constexpr std::size_t twist_lanes = hn::MaxLanes(TwistTag{});

HWY_INLINE auto get(const Twist& twist, std::size_t lane) {
    std::array<float, 4> floats;
    std::memcpy(floats.data(), &twist, sizeof twist);
    return hn::LoadU(TwistTag{}, &floats[lane]);
}

HWY_INLINE void put(hn::Vec<TwistTag> value, Twist& twist, std::size_t lane) {
    hn::StoreU(value, TwistTag{}, floats_of(twist) + lane);
}

/// Adds gravity and forces, and warm-starts. The impulses that contacts hold are just those that
/// they applied in the last substep, so their sum on a body is known without visiting them.
void kick(Bodies& bodies, std::span<const Slot> slots) {
    Twist* const velocities = bodies.velocity.data();
    Twist* const unforced = bodies.unforced.data();
    const Twist* const decays = bodies.decay.data();
    const Twist* const kicks = bodies.kick.data();
    for (const Slot slot : slots) {
        for (std::size_t lane = 0; lane < 4; lane += twist_lanes) {
            const auto velocity = get(velocities[slot], lane);
            const auto held = velocity - get(unforced[slot], lane);
            const auto next = velocity * get(decays[slot], lane) + get(kicks[slot], lane);
            put(next, unforced[slot], lane);
            put(next + held, velocities[slot], lane);
        }
    }
}

/// Moves bodies. Where no contact acts, the mean velocity is known, and free flight is exact.
void drift(Bodies& bodies, std::span<const Slot> slots, float seconds) {
    const Twist* const velocities = bodies.velocity.data();
    const Twist* const unforced = bodies.unforced.data();
    const Twist* const kicks = bodies.kick.data();
    Twist* const shifts = bodies.shift.data();
    const auto half = hn::Set(TwistTag{}, 0.5f);
    const auto time = hn::Set(TwistTag{}, seconds);
    for (const Slot slot : slots) {
        for (std::size_t lane = 0; lane < 4; lane += twist_lanes) {
            const auto velocity = get(velocities[slot], lane);
            const auto free = hn::Eq(velocity, get(unforced[slot], lane));
            const auto mean = velocity - hn::IfThenElseZero(free, half * get(kicks[slot], lane));
            put(get(shifts[slot], lane) + time * mean, shifts[slot], lane);
        }
    }
}

enum class BodyPass : std::uint8_t { reset, kick, drift };
enum class RowPass : std::uint8_t { load, bounce, push, relax, finish };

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
        const bool bouncy = run(job, RowPass::load);
        for (int left = context_.tuning.substeps; left > 0; --left) {
            // One bounce may cause the next, as along Newton's cradle.
            for (int round = 0; bouncy && round < 8; ++round) {
                if (!run(job, RowPass::bounce)) break;
            }
            run(job, BodyPass::kick);
            run(job, RowPass::push);
            run(job, BodyPass::drift);
            run(job, left == 1 ? RowPass::finish : RowPass::relax);
        }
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
        Bodies& bodies = context_.bodies;
        if (pass == BodyPass::kick) return kick(bodies, slots);
        if (pass == BodyPass::drift) return drift(bodies, slots, context_.tuning.substep);
        for (const Slot slot : slots) {
            bodies.unforced[slot] = bodies.velocity[slot];
            bodies.shift[slot] = {};
        }
    }

    /// Tells whether any row may bounce, when loading, or has bounced.
    bool run(const Job& job, RowPass pass) {
        if (!job.shared) return run_rows(job, job.group.rows, pass);
        std::atomic<bool> found = false;
        for (std::uint32_t i = job.group.colors.first; i < job.group.colors.last; ++i) {
            const Range color = schedule_.colors[i];
            context_.workers.split(
                color.size(), pairs_a_task / width, [&](std::size_t first, std::size_t last) {
                    const Range part{color.first + static_cast<std::uint32_t>(first),
                                     color.first + static_cast<std::uint32_t>(last)};
                    if (run_rows(job, part, pass)) found = true;
                });
        }
        return found;
    }

    HWY_NOINLINE bool run_rows(const Job& job, Range range, RowPass pass) {
        const std::span rows(job.rows + (range.first - job.group.rows.first), range.size());
        switch (pass) {
            case RowPass::load:
                return load_rows(rows, range.first);
            case RowPass::bounce:
                return bounce_rows(rows);
            case RowPass::push:
                push_rows(rows);
                break;
            case RowPass::relax:
                relax_rows(rows);
                break;
            case RowPass::finish:
                finish_rows(rows, range.first);
                break;
        }
        return false;
    }

    HWY_NOINLINE bool load_rows(std::span<ContactRow> rows, std::size_t index) {
        bool bouncy = false;
        for (ContactRow& row : rows) {
            row.load(context_.pairs, &schedule_.order[index * width],
                     lanes_for(schedule_.filled[index]), context_.bodies.material.data());
            row.warm_start(context_.bodies.unforced.data());
            bouncy |= row.bouncy;
            ++index;
        }
        return bouncy;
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
        for (ContactRow& row : rows) row.push(velocities, tuning);
    }

    HWY_NOINLINE void relax_rows(std::span<ContactRow> rows) {
        const Tuning tuning = context_.tuning;
        Twist* const velocities = context_.bodies.velocity.data();
        const Twist* const shifts = context_.bodies.shift.data();
        for (ContactRow& row : rows) row.relax(velocities, shifts, tuning);
    }

    HWY_NOINLINE void finish_rows(std::span<ContactRow> rows, std::size_t index) {
        for (ContactRow& row : rows) {
            row.relax(context_.bodies.velocity.data(), context_.bodies.shift.data(),
                      context_.tuning);
            const PairIndex* at = &schedule_.order[index * width];
            row.save(context_.pairs, at);
            outcomes_[index] = outcome_of(row, at);
            ++index;
        }
    }

    HWY_INLINE Outcome outcome_of(const ContactRow& row, const PairIndex* at) const {
        const Pairs& pairs = context_.pairs;
        std::uint32_t touched = 0;
        for (std::uint32_t i = 0; i < width; ++i)
            touched |= static_cast<std::uint32_t>(pairs.states[at[i]].touching) << i;
        const Wide slop = gather(pairs.manifolds.data(), at, &Manifold::normal).z;
        const Wide gap = min(row.gap.first, row.gap.second);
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
