// What a step does to rows of contacts. Included once an instruction set.

#if defined(SHAPEKIT_DYNAMICS_ROW_PASSES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_ROW_PASSES_H
#undef SHAPEKIT_DYNAMICS_ROW_PASSES_H
#else
#define SHAPEKIT_DYNAMICS_ROW_PASSES_H
#endif

#include "base/bits.h"
#include "dynamics/bounce.h"
#include "dynamics/context.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

enum class RowPass : std::uint8_t { load, pardon, aim, strike, rebound, push, finish, settle };

// What a pass may find.
inline constexpr unsigned may_bounce = 1;
inline constexpr unsigned has_eased = 2;
inline constexpr unsigned has_more = 4;  ///< The pass found work for the next.

/// What is left of a row once it is solved.
struct Outcome {
    float least_gap;
    std::uint32_t flipped;   ///< The lanes that have begun or ceased to touch.
    std::uint32_t grounded;  ///< The lanes with only one dynamic body.
};

/// Rows to take in order, and what the schedule has for each.
struct Rows {
    std::span<ContactRow> contacts;
    Bounce* bounces;  ///< Once some row may bounce.
    const PairIndex* pairs;
    const std::uint8_t* filled;
    Outcome* outcomes;
};

HWY_NOINLINE inline unsigned load_rows(Context& context, const Rows& rows) {
    unsigned flags = 0;
    for (std::size_t i = 0; i < rows.contacts.size(); ++i) {
        ContactRow& row = rows.contacts[i];
        row.load(context.pairs, rows.pairs + i * width, lanes_for(rows.filled[i]), context.bodies,
                 context.tuning);
        flags |= (row.bouncy ? may_bounce : 0) | (row.eased ? has_eased : 0);
    }
    return flags;
}

HWY_NOINLINE inline void push_rows(Context& context, std::span<ContactRow> rows) {
    const Tuning tuning = context.tuning;
    Twist* const velocities = context.bodies.velocity.data();
    const Twist* const shifts = context.bodies.shift.data();
    for (ContactRow& row : rows) {
        const Both gap = row.gaps_after(shifts);
        Motions motions = row.read(velocities);
        row.push(motions, gap, tuning);
        row.solve_friction(motions);
        row.friction_total += row.friction_impulse;
        row.write(motions, velocities);
    }
}

HWY_INLINE Outcome outcome_of(const Pairs& pairs, const ContactRow& row, const PairIndex* at,
                              Both gaps) {
    std::uint32_t touched = 0;
    for (std::uint32_t i = 0; i < width; ++i)
        touched |= static_cast<std::uint32_t>(pairs.states[at[i]].touching) << i;
    const Wide gap = min(gaps.first, gaps.second);
    const Wide nearest_gap = min(gap, min(row.first_gap.first, row.first_gap.second));
    const Mask pressed = row.pressure() > 0.0f;
    const std::uint32_t begins = bits(pressed | (nearest_gap <= row.slop * Tuning::touch_slops));
    const std::uint32_t stays = bits(pressed | (gap <= row.slop * Tuning::release_slops));
    const std::uint32_t changed = (begins & ~touched) | (touched & ~stays);
    return {hn::GetLane(hn::MinOfLanes(Tag{}, gap.raw)), changed & (row.dynamic_a | row.dynamic_b),
            row.dynamic_a ^ row.dynamic_b};
}

/// Tells whether any pair took a blow: far more impulse than in the last step, and no bounce.
HWY_NOINLINE inline bool finish_rows(Context& context, const Rows& rows) {
    Twist* const velocities = context.bodies.velocity.data();
    bool struck = false;
    for (std::size_t i = 0; i < rows.contacts.size(); ++i) {
        ContactRow& row = rows.contacts[i];
        const Both gap = row.gaps_after(context.bodies.shift.data());
        Motions motions = row.read(velocities);
        row.relax(motions, gap, context.tuning);
        row.friction_total -= row.friction_impulse;
        row.solve_friction(motions);
        row.friction_total += row.friction_impulse;
        row.write(motions, velocities);

        const PairIndex* at = rows.pairs + i * width;
        const Both true_gap{gap.first - row.pardon.first, gap.second - row.pardon.second};
        row.save(context.pairs, at, true_gap, context.tuning);
        rows.outcomes[i] = outcome_of(context.pairs, row, at, true_gap);

        const Wide least_blow =
            2.0f * row.last_total + 3 * context.tuning.bounce_speed * row.mass.first;
        row.struck = bits((row.pressure() > least_blow) & equal(row.bounced, 0.0f));
        row.first_gap = gap;
        struck |= row.struck != 0;
    }
    return struck;
}

/// Warm starting repeats a blow after it has done its work, and the bodies rebound. This solves the
/// struck pairs again for their impulse over the whole step, which can take the excess back.
HWY_INLINE void settle(ContactRow& row, Context& context, const PairIndex* at) {
    Twist* const velocities = context.bodies.velocity.data();
    const Wide rate = context.tuning.substep_rate;
    Motions m = row.read(velocities);
    const Both speed = row.parting(m);
    const Both free{
        select(row.total.first > 0.0f, max(row.first_gap.first, 0.0f) * rate, -never),
        select(row.total.second > 0.0f, max(row.first_gap.second, 0.0f) * rate, -never)};
    const Both change = row.balance({speed.first + clamp(-speed.first, 0.0f, free.first),
                                     speed.second + clamp(-speed.second, 0.0f, free.second)},
                                    row.total);
    row.apply_normal(m, change);
    row.total = {row.total.first + change.first, row.total.second + change.second};
    const Wide limit = row.friction * row.pressure();
    const Wide friction =
        clamp(row.friction_total - row.sliding(m) * row.friction_mass, -limit, limit);
    row.apply_friction(m, friction - row.friction_total);
    row.friction_total = friction;
    row.write(m, velocities, row.struck);

    std::array<float, width> totals;
    store(row.pressure(), totals.data());
    for (const auto lane : SetBits{row.struck})
        context.pairs.manifolds[at[lane]].impulses.total = totals[lane];
}

/// For the passes that are simple, or rare. Tells whether they found work for the next.
HWY_NOINLINE inline bool visit_rows(Context& context, const Rows& rows, RowPass pass) {
    Bodies& bodies = context.bodies;
    bool more = false;
    for (std::size_t i = 0; i < rows.contacts.size(); ++i) {
        ContactRow& row = rows.contacts[i];
        if (pass == RowPass::pardon) row.grant_pardon(bodies.shift.data());
        if (pass == RowPass::aim) more |= rows.bounces[i].aim(row, bodies, context.tuning);
        if (pass == RowPass::strike) more |= rows.bounces[i].strike(row, bodies);
        if (pass == RowPass::rebound) rows.bounces[i].finish(row, bodies);
        if (pass == RowPass::settle && row.struck != 0)
            settle(row, context, rows.pairs + i * width);
    }
    return more;
}

/// Returns the flags that any row raised.
inline unsigned run_row_pass(Context& context, const Rows& rows, RowPass pass) {
    if (pass == RowPass::load) return load_rows(context, rows);
    if (pass == RowPass::push) {
        push_rows(context, rows.contacts);
        return 0;
    }
    const bool more =
        pass == RowPass::finish ? finish_rows(context, rows) : visit_rows(context, rows, pass);
    return more ? has_more : 0;
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
