// What a step does to rows of contacts. Included once an instruction set.

#if defined(SHAPEKIT_DYNAMICS_CONTACT_PASSES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_CONTACT_PASSES_H
#undef SHAPEKIT_DYNAMICS_CONTACT_PASSES_H
#else
#define SHAPEKIT_DYNAMICS_CONTACT_PASSES_H
#endif

#include "base/bits.h"
#include "dynamics/solver/contact_setup.h"
#include "dynamics/solver/group_solver.h"
#include "dynamics/solver/restitution.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

/// What a substep does to a row before solving it, if any point may strike. Returns the lanes whose
/// impacts are left to the impact solver; their points are held open until then.
HWY_NOINLINE inline std::uint32_t start_impacts(ContactConstraint& row, Mask first, Mask second,
                                                PerPoint& gap, const SolverBodies& bodies,
                                                const Tuning& tuning) {
    // Speeds within a pass include warm starts that are yet to be corrected, and these do not.
    const PerPoint free = row.along_normal(row.read(bodies.free_velocity));
    const Mask may = (row.restitution > 0.0f) | equal(row.impulse.first + row.impulse.second, 0.0f);
    // What a force adds within the substep, to a point that touches already, is a load.
    const Wide gain = -row.along_normal(row.read(bodies.velocity_gain)).first;
    first = first & may & (free.first + gain < 0.0f) &
            (PointImpact(gap.first, free.first, gain, tuning).speed > row.strike_speed);
    second = second & may & (free.second + gain < 0.0f) &
             (PointImpact(gap.second, free.second, gain, tuning).speed > row.strike_speed);
    const Mask together = row.island_impacts > 0.0f;
    if (any((first | second) & ~together))
        bounce(row, first & ~together, second & ~together, gap, bodies, tuning);
    gap = {select(first & together, never, gap.first),
           select(second & together, never, gap.second)};
    return bits((first | second) & together);
}

/// A row on its way through one substep's pass.
struct RowSolve {
    ContactConstraint& row;
    PerPoint gap;
    PairMotion motion;
    PerPoint speed;

    HWY_INLINE RowSolve(ContactConstraint& given, const Twist* velocities, const Twist* deltas)
        : row(given),
          gap(row.gaps_after(deltas)),
          motion(row.read(velocities)),
          speed(row.along_normal(motion)) {}

    /// Tells whether any is left to the impact solver.
    HWY_INLINE bool find_impacts(const SolverBodies& bodies, const Tuning& tuning) {
        if (row.may_strike == 0) return false;
        const Mask first =
            strikes(row, gap.first, speed.first, row.impulse.first, row.mass.first, tuning);
        const Mask second =
            strikes(row, gap.second, speed.second, row.impulse.second, row.mass.second, tuning);
        if (HWY_LIKELY(!any(first | second))) return false;
        PerPoint held_open = gap;
        row.striking = start_impacts(row, first, second, held_open, bodies, tuning);
        gap = held_open;
        motion = row.read(bodies.velocity);
        speed = row.along_normal(motion);
        return row.striking != 0;
    }

    /// Whether solving would change nothing. The next row then need not wait for this one.
    HWY_INLINE bool is_idle(const Tuning& tuning) const {
        return !any(row.impulse.first + row.impulse.second > 0.0f) &&
               !any(min(speed.first + ContactConstraint::bias(gap.first, tuning),
                        speed.second + ContactConstraint::bias(gap.second, tuning)) < 0.0f);
    }

    HWY_INLINE void solve_normal(const Tuning& tuning) {
        row.solve_with_bias(motion, gap, speed, tuning);
    }

    HWY_INLINE void solve_friction() {
        row.solve_friction(motion);
        row.friction_total += row.friction_impulse;
    }
};

/// One substep's pass. Tells whether any row has lanes `striking` for the impact solver.
///
/// A row is one long chain of dependent arithmetic, so two that share no body go side by side.
HWY_NOINLINE inline bool solve_rows(std::span<ContactConstraint> rows, const SolverBodies& bodies,
                                    const Tuning& given) {
    const Tuning tuning = given;  // A copy, which no store can change.
    Twist* const velocities = bodies.velocity;
    const Twist* const deltas = bodies.delta_position;
    bool any_impact = false;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        RowSolve one(rows[i], velocities, deltas);
        any_impact |= one.find_impacts(bodies, given);
        if (one.row.has_twin) {
            RowSolve two(rows[++i], velocities, deltas);
            any_impact |= two.find_impacts(bodies, given);
            one.solve_normal(tuning);
            two.solve_normal(tuning);
            one.solve_friction();
            two.solve_friction();
            two.row.write(two.motion, velocities);
        } else {
            if (one.is_idle(tuning)) continue;
            one.solve_normal(tuning);
            one.solve_friction();
        }
        one.row.write(one.motion, velocities);
    }
    return any_impact;
}

/// `nearest` is the least gap that the step is known to have had.
HWY_INLINE RowOutcome outcome_of(const Pairs& pairs, const ContactConstraint& row,
                                 const PairIndex* at, Wide gap, Wide nearest) {
    std::uint32_t touched = 0;
    for (std::uint32_t i = 0; i < width; ++i)
        touched |= static_cast<std::uint32_t>(pairs.states[at[i]].touching) << i;
    const Mask pressed = row.step_impulse() > 0.0f;
    const std::uint32_t begins = bits(pressed | (nearest <= row.slop * Tuning::touch_slops));
    const std::uint32_t stays = bits(pressed | (gap <= row.slop * Tuning::release_slops));
    const std::uint32_t changed = (begins & ~touched) | (touched & ~stays);
    return {hn::GetLane(hn::MinOfLanes(Tag{}, gap.raw)), changed & (row.dynamic_a | row.dynamic_b),
            row.dynamic_a ^ row.dynamic_b};
}

/// The last pass over a row. It leaves the final gaps in `start_gap`, and marks as `rebounding` the
/// lanes that were not solved as one, and yet had over twice the last step's impulse.
HWY_INLINE RowOutcome relax(ContactConstraint& row, const PairIndex* at, bool turning, Pairs& pairs,
                            const SolverBodies& bodies, const Tuning& tuning) {
    const PerPoint gap = row.gaps_after(bodies.delta_position);
    PairMotion motions = row.read(bodies.velocity);
    row.relax(motions, gap, tuning);
    row.friction_total -= row.friction_impulse;
    row.solve_friction(motions);
    row.friction_total += row.friction_impulse;
    row.write(motions, bodies.velocity);

    const PerPoint true_gap{gap.first - row.allowed_overlap.first,
                            gap.second - row.allowed_overlap.second};
    store_results(row, pairs, at, true_gap, tuning);
    const Wide least_impact =
        2.0f * row.last_total + 3 * tuning.restitution_threshold * row.mass.first;
    const Mask leapt = (row.step_impulse() > least_impact) & equal(row.impact_total, 0.0f);
    row.rebounding =
        turning ? 0 : bits(leapt);  // A turning contact's normal is no longer the impact's.
    const Wide least = min(true_gap.first, true_gap.second);
    const Wide at_start = min(row.start_gap.first, row.start_gap.second);
    row.start_gap = gap;
    return outcome_of(pairs, row, at, least, turning ? least : min(least, at_start));
}

/// Warm starting repeats an impact's impulse in the next substep, which parts the bodies. This
/// solves those pairs again, clamping their total for the step, so that the excess can be taken
/// back.
HWY_INLINE void cancel_rebound(ContactConstraint& row, const PairIndex* at, Pairs& pairs,
                               const SolverBodies& bodies, const Tuning& tuning) {
    const Mask chosen = mask_of(row.rebounding);
    const Wide rate = tuning.substep_rate;
    PairMotion m = row.read(bodies.velocity);
    const PerPoint speed = row.along_normal(m);
    const PerPoint free{
        select(row.total.first > 0.0f, max(row.start_gap.first, 0.0f) * rate, never),
        select(row.total.second > 0.0f, max(row.start_gap.second, 0.0f) * rate, never)};
    const PerPoint change =
        only(chosen, row.solve_block({speed.first + clamp(-speed.first, 0.0f, free.first),
                                      speed.second + clamp(-speed.second, 0.0f, free.second)},
                                     row.total));
    row.apply_normal(m, change);
    row.total = {row.total.first + change.first, row.total.second + change.second};
    const Wide limit = row.friction * row.step_impulse();
    const Wide friction =
        clamp(row.friction_total - row.along_tangent(m) * row.friction_mass, -limit, limit);
    row.apply_friction(m, only(chosen, friction - row.friction_total));
    row.friction_total = friction;
    row.write(m, bodies.velocity);

    const Wide totals = row.step_impulse();
    for (const auto lane : SetBits{row.rebounding})
        pairs.manifolds[at[lane]].impulses.total = lane_of(totals, lane);
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
