#include "dynamics/narrow_phase/manifolds.h"

#include "base/bits.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/narrow_phase/manifolds.cpp"
#define SHAPEKIT_SIXTEEN_LANES
#include "base/dispatch.h"

#include <hwy/foreach_target.h>

#include "dynamics/narrow_phase/sensor_pairs.h"
#include "dynamics/narrow_phase/turning_pairs.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {
namespace {

/// Overlap that the solver did not leave there, as when bodies start inside each other, is allowed.
HWY_INLINE Wide allowed_overlap(const NormalOf<Wide>& old_normal, const GapsOf<Wide>& old_gaps,
                                const WideManifold& contact, Mask pressing, Wide slop) {
    const Wide known = only(pressing, max(-min(old_gaps.first, old_gaps.second), 0.0f));
    const Wide unknown = -contact.gap - known;
    return only(pressing, old_normal.allowed_overlap) +
           only(unknown > select(pressing, slop, 0.1f * slop), unknown);
}

/// A slow pair keeps its manifold for some steps. If that were found for where the pair is, it
/// would lag, and a restoring force that lags keeps a body rocking for ever. So a pair that presses
/// is collided where it will be after most of those steps, and rocking dies away.
HWY_INLINE void find_lasting_contact(PairKind kind, MovingPair pair, const Context& context,
                                     WideManifold& contact) {
    const Wide2 move = pair.b.move - pair.a.move;
    const Wide slops = max(sqrt(dot(move, move)) / pair.slop, 1e-3f);
    // A faster pair is collided again sooner. And none is taken far, lest it pass a corner.
    const Wide ahead = clamp(pair.slop / max(greatest_approach(pair), 1e-3f * pair.slop), 1.0f,
                             static_cast<float>(context.tuning.recycle_steps)) *
                       0.75f;
    const Wide short_of_features = max(1.5f / slops - 0.5f, 0.0f);
    const Wide steps = only(pair.pressing, min(ahead, short_of_features));
    const TwistOf<Wide> a{steps * pair.a.move.x, steps * pair.a.move.y, steps * pair.a.turn, 0.0f};
    const TwistOf<Wide> b{steps * pair.b.move.x, steps * pair.b.move.y, steps * pair.b.turn, 0.0f};
    advance(pair, a, b);
    find_contact(kind, pair, context.bodies.hulls.corners.data(), contact);
    trace_back(contact, a, b);
}

void solid_pairs(Context& context, PairKind kind, std::span<const PairIndex> list, Solve which,
                 PairChanges& changes) {
    Pairs& pairs = context.pairs;
    MovingPair pair;
    WideManifold contact;
    for (std::size_t i = 0; i < list.size(); i += width) {
        const Indices at = indices_from(list, i);
        load(pair, context, at, context.bodies.predicted_delta.data());
        const auto impulses = gather(pairs.manifolds.data(), at.data(), &Manifold::impulses);
        pair.pressing = impulses.total > 0.0f;
        const Mask turning = is_turning(pair);
        find_lasting_contact(kind, any(turning) ? held_still(pair, turning) : pair, context,
                             contact);
        const Wide margin = select(turning, greatest_approach(pair), contact.turn_margin);
        const Mask near = contact.least_gap - margin < Tuning::margin_slops * pair.slop;
        const Mask hit = contact.least_gap < min(contact.gap, 0.0f) - 0.5f * pair.slop;
        const Mask solved =
            (turning & near) | (contact.facing & (which == Solve::near ? near : hit));

        Manifold* old = pairs.manifolds.data();
        const auto normal = gather(old, at.data(), &Manifold::normal);
        const Wide allowed = allowed_overlap(normal, gather(old, at.data(), &Manifold::gaps),
                                             contact, pair.pressing, pair.slop);
        scatter(carried_over(impulses, xy(normal), old, at, contact, solved), old, at.data(),
                &Manifold::impulses);
        save(contact, pair.slop, allowed, pairs, at);
        // A contact found for a long move is no good once the move is over, even if it fell short.
        const Wide stale = select(turning, teleport, only(contact.ahead, 2.0f * pair.slop));
        scatter({contact.normal.x, contact.normal.y, contact.gap, stale}, pairs.caches.data(),
                at.data(), &PairCache::axis);
        for (const PairIndex index : at) pairs.caches[index].drift = {};

        const std::uint32_t lanes = lanes_for(list.size() - i);
        for (const auto lane :
             SetBits{(bits(turning) ^ lanes_with(&PairState::turning, pairs, at)) & lanes}) {
            PairState& state = pairs.states[at[lane]];
            state.turning = !state.turning;
            changes.turning |= state.solved;
        }
        const std::uint32_t apart =
            bits(~solved & (contact.gap > Tuning::release_slops * pair.slop));
        for (const auto lane :
             SetBits{(bits(solved) ^ lanes_with(&PairState::solved, pairs, at)) & lanes})
            changes.switched.push_back(at[lane]);
        for (const auto lane : SetBits{apart & lanes_with(&PairState::touching, pairs, at) & lanes})
            changes.flipped.push_back(at[lane]);
        for (const auto lane : SetBits{bits(solved & (allowed > pair.slop)) & lanes})
            changes.deep.push_back(at[lane]);
        if (kind == PairKind::circles) continue;
        const Mask blocked = solved & (contact.least_gap < contact.gap - 0.5f * pair.slop);
        for (const auto lane : SetBits{bits(blocked) & lanes}) changes.blocked.push_back(at[lane]);
    }
}

}  // namespace
}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shapekit {

void collide_solid(Context& context, PairKind kind, std::span<const PairIndex> pairs, Solve which,
                   PairChanges& changes) {
    SHAPEKIT_FOR_ISA(isa_for(context.settings.isa, pairs.size()), solid_pairs)(context, kind, pairs,
                                                                               which, changes);
}

void collide_turning(Context& context, PairKind kind, std::span<const TurningPair> pairs,
                     const SubstepMotion& motion) {
    SHAPEKIT_FOR_ISA(isa_for(context.settings.isa, pairs.size()), turning_pairs)(context, kind,
                                                                                 pairs, motion);
}

void collide_sensors(Context& context, PairKind kind, std::span<const PairIndex> pairs,
                     std::vector<PairIndex>& flipped) {
    SHAPEKIT_FOR_ISA(isa_for(context.settings.isa, pairs.size()), sensor_pairs)(context, kind,
                                                                                pairs, flipped);
}

}  // namespace shapekit
#endif
