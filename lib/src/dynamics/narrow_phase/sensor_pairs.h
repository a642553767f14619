// Whether sensor pairs overlapped at any time in a step. Included once an instruction set.

#if defined(SHAPEKIT_DYNAMICS_SENSOR_PAIRS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_SENSOR_PAIRS_H
#undef SHAPEKIT_DYNAMICS_SENSOR_PAIRS_H
#else
#define SHAPEKIT_DYNAMICS_SENSOR_PAIRS_H
#endif

#include "base/bits.h"
#include "dynamics/narrow_phase/moving_pair.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

/// The part of the step that starts at the share `start` of it and lasts the share `length`.
HWY_NOINLINE inline MovingPair slice_of(const MovingPair& whole, Wide start, Wide length) {
    MovingPair slice = whole;
    slice.body_a = whole.body_a + start * (whole.a.move - whole.b.move);
    for (MovingPiece* side : {&slice.a, &slice.b}) {
        const Wide2 turned = rotate(cos_sin(start * side->turn), side->rotation);
        side->rotation = select(start > 0.0f, turned, side->rotation);
        side->move = length * side->move;
        side->turn = length * side->turn;
    }
    return slice;
}

/// How many slices keep each turn small, where one could carry a piece through the other.
HWY_INLINE Wide slices_for(const MovingPair& pair) {
    const Wide thickness = pair.a.inner + pair.b.inner;
    const Wide turn =
        max(only(abs(pair.a.turn) * pair.a.turn_radius > thickness, abs(pair.a.turn)),
            only(abs(pair.b.turn) * pair.b.turn_radius > thickness, abs(pair.b.turn)));
    return clamp(nearest(4.0f * turn + 0.5f), 1.0f, 32.0f);
}

/// Replaces the lanes `taken` by a contact found at the share `start` of the step. Its gaps are set
/// so that points that move in straight lines reach them at that moment.
HWY_INLINE void adopt(WideManifold& contact, Mask taken, WideManifold later, const MovingPair& pair,
                      Wide start) {
    const Wide straight = dot(later.normal, pair.b.move - pair.a.move);
    later.gaps.first -=
        start * (straight + pair.b.turn * later.arms.b1 - pair.a.turn * later.arms.a1);
    later.gaps.second -=
        start * (straight + pair.b.turn * later.arms.b2 - pair.a.turn * later.arms.a2);
    contact.normal = select(taken, later.normal, contact.normal);
    contact.arms = select(taken, later.arms, contact.arms);
    contact.gaps = select(taken, later.gaps, contact.gaps);
    contact.least_gap = select(taken, later.least_gap, contact.least_gap);
    contact.facing = contact.facing | taken;
}

HWY_INLINE Mask may_meet(const WideManifold& contact) {
    return contact.facing & (contact.least_gap < contact.turn_margin);
}

/// Follows the whole step, in slices for pairs that turn too far for one straight move.
HWY_INLINE void follow(PairKind kind, const MovingPair& pair, const Corner* corners,
                       WideManifold& contact) {
    const Wide slices = slices_for(pair);
    const Mask sliced = slices > 1.0f;
    if (!any(sliced)) {
        find_contact(kind, pair, corners, contact);
        return;
    }
    const Wide length = 1.0f / slices;
    find_contact(kind, slice_of(pair, 0.0f, length), corners, contact);
    Mask searching = sliced & ~may_meet(contact);
    for (float index = 1; any(searching); ++index) {
        WideManifold later;
        find_contact(kind, slice_of(pair, index * length, length), corners, later);
        const Mask met = searching & may_meet(later);
        adopt(contact, met, later, pair, index * length);
        searching = searching & ~met & (index + 1 < slices);
    }
}

inline void sensor_pairs(Context& context, PairKind kind, std::span<const PairIndex> list,
                         std::vector<PairIndex>& flipped) {
    const Corner* corners = context.bodies.hulls.corners.data();
    MovingPair pair;
    WideManifold passing;
    WideManifold last;
    for (std::size_t i = 0; i < list.size(); i += width) {
        const Indices at = indices_from(list, i);
        load(pair, context, at, context.bodies.delta_position.data());
        const Wide slop = min(pair.slop, 0.005f * context.tuning.meter);
        pair.slop = Tuning::touch_slops * slop;
        pair.pressing = slop > 0.0f;  // So that no corner is passed over.
        follow(kind, pair, corners, passing);
        find_contact(kind, slice_of(pair, 1.0f, 0.0f), corners, last);

        // A pair that ends the step apart may have passed through each other in it.
        const Mask inside = last.gap <= pair.slop;
        const Mask met = inside | (passing.facing & (passing.least_gap <= 0.0f));
        const std::uint32_t stays = bits(last.gap <= slop);
        const std::uint32_t touched = lanes_with(&PairState::touching, context.pairs, at);
        const std::uint32_t changed = (bits(met) & ~touched) | (touched & ~stays);

        scatter({passing.normal.x, passing.normal.y, passing.gap, 0.0f},
                context.pairs.caches.data(), at.data(), &PairCache::axis);
        const Wide closed = last.gap - min(passing.gaps.first, passing.gaps.second);
        passing.gaps.first += closed;
        passing.gaps.second += closed;
        save(passing, slop, 0.0f, context.pairs, at);
        for (const auto lane : SetBits{changed & lanes_for(list.size() - i)})
            flipped.push_back(at[lane]);
    }
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
