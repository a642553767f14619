// What a step does to rows of contacts. Included once an instruction set.

#if defined(SHAPEKIT_DYNAMICS_CONTACT_PASSES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_CONTACT_PASSES_H
#undef SHAPEKIT_DYNAMICS_CONTACT_PASSES_H
#else
#define SHAPEKIT_DYNAMICS_CONTACT_PASSES_H
#endif

#include "base/bits.h"
#include "dynamics/context.h"
#include "dynamics/solver/contact_setup.h"
#include "dynamics/solver/restitution.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

enum class RowPass : std::uint8_t {
    prepare,
    allow_overlap,
    find_impacts,
    solve_restitution,
    finish_restitution,
    solve_with_bias,
    relax,
    cancel_rebound
};

// What a pass may find.
inline constexpr unsigned may_bounce = 1;
inline constexpr unsigned has_overlap = 2;
inline constexpr unsigned has_more = 4;  ///< The pass found work for the next.

/// What is left of a row once it is solved.
struct RowOutcome {
    float least_gap;
    std::uint32_t flipped;       ///< The lanes that have begun or ceased to touch.
    std::uint32_t static_pairs;  ///< The lanes with only one dynamic body.
};

/// Rows to take in order, and what the schedule has for each.
struct RowSpan {
    std::span<ContactConstraint> contacts;
    Restitution* restitutions;  ///< Once some row may bounce.
    const PairIndex* pairs;
    const std::uint8_t* filled;
    RowOutcome* outcomes;
};

HWY_NOINLINE inline unsigned prepare_rows(Context& context, const RowSpan& rows) {
    unsigned flags = 0;
    for (std::size_t i = 0; i < rows.contacts.size(); ++i) {
        ContactConstraint& row = rows.contacts[i];
        prepare(row, context.pairs, rows.pairs + i * width, lanes_for(rows.filled[i]),
                context.bodies, context.tuning);
        flags |=
            (row.has_restitution ? may_bounce : 0) | (row.has_allowed_overlap ? has_overlap : 0);
    }
    return flags;
}

HWY_NOINLINE inline void solve_rows(Context& context, std::span<ContactConstraint> rows) {
    const Tuning tuning = context.tuning;
    Twist* const velocities = context.bodies.velocity.data();
    const Twist* const deltas = context.bodies.delta_position.data();
    for (ContactConstraint& row : rows) {
        const PerPoint gap = row.gaps_after(deltas);
        PairMotion motions = row.read(velocities);
        row.solve_with_bias(motions, gap, tuning);
        row.solve_friction(motions);
        row.friction_total += row.friction_impulse;
        row.write(motions, velocities);
    }
}

HWY_INLINE RowOutcome outcome_of(const Pairs& pairs, const ContactConstraint& row,
                                 const PairIndex* at, PerPoint gaps) {
    std::uint32_t touched = 0;
    for (std::uint32_t i = 0; i < width; ++i)
        touched |= static_cast<std::uint32_t>(pairs.states[at[i]].touching) << i;
    const Wide gap = min(gaps.first, gaps.second);
    const Wide nearest_gap = min(gap, min(row.start_gap.first, row.start_gap.second));
    const Mask pressed = row.step_impulse() > 0.0f;
    const std::uint32_t begins = bits(pressed | (nearest_gap <= row.slop * Tuning::touch_slops));
    const std::uint32_t stays = bits(pressed | (gap <= row.slop * Tuning::release_slops));
    const std::uint32_t changed = (begins & ~touched) | (touched & ~stays);
    return {hn::GetLane(hn::MinOfLanes(Tag{}, gap.raw)), changed & (row.dynamic_a | row.dynamic_b),
            row.dynamic_a ^ row.dynamic_b};
}

/// Tells whether any pair had an impact: over twice the last step's impulse, and no restitution.
HWY_NOINLINE inline bool relax_rows(Context& context, const RowSpan& rows) {
    Twist* const velocities = context.bodies.velocity.data();
    bool any_impact = false;
    for (std::size_t i = 0; i < rows.contacts.size(); ++i) {
        ContactConstraint& row = rows.contacts[i];
        const PerPoint gap = row.gaps_after(context.bodies.delta_position.data());
        PairMotion motions = row.read(velocities);
        row.relax(motions, gap, context.tuning);
        row.friction_total -= row.friction_impulse;
        row.solve_friction(motions);
        row.friction_total += row.friction_impulse;
        row.write(motions, velocities);

        const PairIndex* at = rows.pairs + i * width;
        const PerPoint true_gap{gap.first - row.allowed_overlap.first,
                                gap.second - row.allowed_overlap.second};
        store_results(row, context.pairs, at, true_gap, context.tuning);
        rows.outcomes[i] = outcome_of(context.pairs, row, at, true_gap);

        const Wide least_impact =
            2.0f * row.last_total + 3 * context.tuning.restitution_threshold * row.mass.first;
        row.impacts =
            bits((row.step_impulse() > least_impact) & equal(row.restitution_total, 0.0f));
        row.start_gap = gap;
        any_impact |= row.impacts != 0;
    }
    return any_impact;
}

/// Warm starting repeats an impact's impulse in the next substep, which parts the bodies. This
/// solves those pairs again, clamping their total for the step, so that the excess can be taken
/// back.
HWY_INLINE void cancel_rebound(ContactConstraint& row, Context& context, const PairIndex* at) {
    Twist* const velocities = context.bodies.velocity.data();
    const Wide rate = context.tuning.substep_rate;
    PairMotion m = row.read(velocities);
    const PerPoint speed = row.along_normal(m);
    const PerPoint free{
        select(row.total.first > 0.0f, max(row.start_gap.first, 0.0f) * rate, -never),
        select(row.total.second > 0.0f, max(row.start_gap.second, 0.0f) * rate, -never)};
    const PerPoint change =
        row.solve_block({speed.first + clamp(-speed.first, 0.0f, free.first),
                         speed.second + clamp(-speed.second, 0.0f, free.second)},
                        row.total);
    row.apply_normal(m, change);
    row.total = {row.total.first + change.first, row.total.second + change.second};
    const Wide limit = row.friction * row.step_impulse();
    const Wide friction =
        clamp(row.friction_total - row.along_tangent(m) * row.friction_mass, -limit, limit);
    row.apply_friction(m, friction - row.friction_total);
    row.friction_total = friction;
    row.write(m, velocities, row.impacts);

    std::array<float, width> totals;
    store(row.step_impulse(), totals.data());
    for (const auto lane : SetBits{row.impacts})
        context.pairs.manifolds[at[lane]].impulses.total = totals[lane];
}

/// For the passes that are simple, or rare. Tells whether they found work for the next.
HWY_NOINLINE inline bool visit_rows(Context& context, const RowSpan& rows, RowPass pass) {
    Bodies& bodies = context.bodies;
    bool more = false;
    for (std::size_t i = 0; i < rows.contacts.size(); ++i) {
        ContactConstraint& row = rows.contacts[i];
        if (pass == RowPass::allow_overlap) allow_overlap(row, bodies.delta_position.data());
        if (pass == RowPass::find_impacts)
            more |= rows.restitutions[i].find_impacts(row, bodies, context.tuning);
        if (pass == RowPass::solve_restitution) more |= rows.restitutions[i].solve(row, bodies);
        if (pass == RowPass::finish_restitution) rows.restitutions[i].finish(row, bodies);
        if (pass == RowPass::cancel_rebound && row.impacts != 0)
            cancel_rebound(row, context, rows.pairs + i * width);
    }
    return more;
}

/// Returns the flags that any row raised.
inline unsigned run_row_pass(Context& context, const RowSpan& rows, RowPass pass) {
    if (pass == RowPass::prepare) return prepare_rows(context, rows);
    if (pass == RowPass::solve_with_bias) {
        solve_rows(context, rows.contacts);
        return 0;
    }
    const bool more =
        pass == RowPass::relax ? relax_rows(context, rows) : visit_rows(context, rows, pass);
    return more ? has_more : 0;
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
