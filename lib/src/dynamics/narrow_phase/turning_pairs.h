// Pairs that turn too far for one Jacobian to hold through a step. The solver has them collided
// again in every substep. Included once an instruction set.

#if defined(SHAPEKIT_DYNAMICS_TURNING_PAIRS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_TURNING_PAIRS_H
#undef SHAPEKIT_DYNAMICS_TURNING_PAIRS_H
#else
#define SHAPEKIT_DYNAMICS_TURNING_PAIRS_H
#endif

#include "dynamics/narrow_phase/moving_pair.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

/// Whether one piece's turning bends the path of a contact, by angle^2 radius / 2, too far for one
/// straight move. A much larger piece may go on pressing the other, step after step, so less is
/// tolerated of it.
HWY_INLINE Mask bends_path(const MovingPiece& own, const MovingPiece& other, Wide slop) {
    const Wide tolerance = select(own.turn_radius > 2.0f * other.outer, 0.25f * slop,
                                  0.125f * (own.inner + other.inner));
    return (0.5f * own.turn * own.turn * own.turn_radius > tolerance);
}

HWY_INLINE Mask is_turning(const MovingPair& pair) {
    return bends_path(pair.a, pair.b, pair.slop) | bends_path(pair.b, pair.a, pair.slop);
}

HWY_NOINLINE inline MovingPair held_still(MovingPair pair, Mask still) {
    for (MovingPiece* side : {&pair.a, &pair.b}) {
        side->move = select(still, Wide2{0.0f, 0.0f}, side->move);
        side->turn = only(~still, side->turn);
    }
    return pair;
}

HWY_INLINE TwistOf<Wide> plus(const TwistOf<Wide>& delta, Wide seconds, const TwistOf<Wide>& v) {
    return {delta.x + seconds * v.x, delta.y + seconds * v.y, delta.angle + seconds * v.angle,
            0.0f};
}

/// A pair in lasting contact is collided at the middle of the substep, where the tangent of its
/// curved path is parallel to the chord. Any other is followed from the start.
inline void turning_pairs(Context& context, PairKind kind, std::span<const TurningPair> list,
                          const SubstepMotion& motion) {
    Manifold* manifolds = context.pairs.manifolds.data();
    MovingPair pair;
    WideManifold contact;
    for (std::size_t first = 0; first < list.size(); first += width) {
        Indices at;
        Offsets body_a;
        Offsets body_b;
        for (std::size_t i = 0; i < width; ++i) {
            const TurningPair& one = list[std::min(first + i, list.size() - 1)];
            at[i] = one.pair;
            body_a.bytes[i] = one.a;
            body_b.bytes[i] = one.b;
        }
        load(pair, context, at, nullptr);
        const auto impulses = gather(manifolds, at.data(), &Manifold::impulses);
        pair.pressing = impulses.first + impulses.second > 0.0f;
        const auto velocity_a = gather(motion.velocity, body_a);
        const auto velocity_b = gather(motion.velocity, body_b);
        const auto normal = gather(manifolds, at.data(), &Manifold::normal);
        const auto arms = gather(manifolds, at.data(), &Manifold::arms);
        const Wide parting = dot(xy(normal), xy(velocity_b) - xy(velocity_a)) +
                             velocity_b.angle * arms.b1 - velocity_a.angle * arms.a1;
        const Mask lasting =
            pair.pressing & (abs(parting) * motion.seconds < 0.5f * (pair.a.inner + pair.b.inner));
        const Wide lead = only(lasting, 0.5f * motion.seconds);
        const auto a = plus(gather(motion.delta_position, body_a), lead, velocity_a);
        const auto b = plus(gather(motion.delta_position, body_b), lead, velocity_b);
        advance(pair, a, b);
        pair.a.set_move(velocity_a, motion.seconds - 2.0f * lead);
        pair.b.set_move(velocity_b, motion.seconds - 2.0f * lead);
        find_contact(kind, pair, context.bodies.hulls.corners.data(), contact);

        scatter(
            carried_over(impulses, xy(normal), manifolds, at, contact, contact.facing & lasting),
            manifolds, at.data(), &Manifold::impulses);
        trace_back(contact, a, b);
        const Wide passing = only(~contact.facing, greatest_approach(pair) + pair.slop);
        contact.gaps.first += passing;
        contact.gaps.second += passing;
        save(contact, pair.slop, normal.allowed_overlap, context.pairs, at);
    }
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
