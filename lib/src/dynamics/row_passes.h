// What a step does to rows of contacts. Included once an instruction set.

#if defined(SHAPEKIT_DYNAMICS_ROW_PASSES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_ROW_PASSES_H
#undef SHAPEKIT_DYNAMICS_ROW_PASSES_H
#else
#define SHAPEKIT_DYNAMICS_ROW_PASSES_H
#endif

#include "dynamics/bounce.h"
#include "dynamics/context.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

enum class RowPass : std::uint8_t { load, pardon, bounce, push, finish };

// What a pass may find.
inline constexpr unsigned may_bounce = 1;
inline constexpr unsigned has_eased = 2;
inline constexpr unsigned has_bounced = 4;

/// What is left of a row once it is solved.
struct Outcome {
    float least_gap;
    std::uint32_t flipped;   ///< The lanes that have begun or ceased to touch.
    std::uint32_t grounded;  ///< The lanes with only one dynamic body.
};

/// Rows to take in order, and what the schedule has for each.
struct Rows {
    std::span<ContactRow> contacts;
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
        row.write(motions, velocities);
    }
}

HWY_INLINE Outcome outcome_of(const Pairs& pairs, const ContactRow& row, const PairIndex* at,
                              Both gaps, Wide slop) {
    std::uint32_t touched = 0;
    for (std::uint32_t i = 0; i < width; ++i)
        touched |= static_cast<std::uint32_t>(pairs.states[at[i]].touching) << i;
    const Wide gap = min(gaps.first, gaps.second);
    const Wide nearest_gap = min(gap, min(row.first_gap.first, row.first_gap.second));
    const Mask pressed = row.total > 0.0f;
    const std::uint32_t begins = bits(pressed | (nearest_gap <= slop * Tuning::touch_slops));
    const std::uint32_t stays = bits(pressed | (gap <= slop * Tuning::release_slops));
    const std::uint32_t changed = (begins & ~touched) | (touched & ~stays);
    return {hn::GetLane(hn::MinOfLanes(Tag{}, gap.raw)), changed & (row.dynamic_a | row.dynamic_b),
            row.dynamic_a ^ row.dynamic_b};
}

HWY_NOINLINE inline void finish_rows(Context& context, const Rows& rows) {
    Twist* const velocities = context.bodies.velocity.data();
    for (std::size_t i = 0; i < rows.contacts.size(); ++i) {
        ContactRow& row = rows.contacts[i];
        const Both gap = row.gaps_after(context.bodies.shift.data());
        Motions motions = row.read(velocities);
        row.relax(motions, gap, context.tuning);
        row.solve_friction(motions);
        row.write(motions, velocities);

        const PairIndex* at = rows.pairs + i * width;
        const Both true_gap{gap.first - row.pardon.first, gap.second - row.pardon.second};
        const Wide slop = row.save(context.pairs, at, true_gap, context.tuning);
        rows.outcomes[i] = outcome_of(context.pairs, row, at, true_gap, slop);
    }
}

/// Returns the flags that any row raised.
inline unsigned run_row_pass(Context& context, const Rows& rows, RowPass pass) {
    bool bounced = false;
    switch (pass) {
        case RowPass::load:
            return load_rows(context, rows);
        case RowPass::pardon:
            for (ContactRow& row : rows.contacts) row.grant_pardon(context.bodies.shift.data());
            break;
        case RowPass::bounce:
            for (ContactRow& row : rows.contacts)
                bounced |= row.bouncy && bounce(row, context.bodies, context.tuning);
            break;
        case RowPass::push:
            push_rows(context, rows.contacts);
            break;
        case RowPass::finish:
            finish_rows(context, rows);
            break;
    }
    return bounced ? has_bounced : 0;
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
