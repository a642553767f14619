#include "dynamics/narrow_phase/manifolds.h"

#include "base/bits.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/narrow_phase/manifolds.cpp"
#include "base/dispatch.h"

#include <hwy/foreach_target.h>

#include "dynamics/narrow_phase/swept_shapes.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {
namespace {

/// One piece of each lane's pair.
struct MovingPiece {
    Indices first_corner;
    std::uint32_t most_corners;
    Wide2 offset;  ///< Of the piece's centre, along the body's axes.
    Wide radius;
    Wide outer;
    Wide turn_radius;
    Wide inner;
    Wide2 rotation;
    Wide2 move;
    Wide turn;

    /// How far a radian's turn about the piece's own centre can move its outline.
    HWY_INLINE Wide spin() const { return outer - radius; }
};

/// What each lane's pair does over a step. Points are measured from the centre of b's body.
struct MovingPair {
    MovingPiece a;
    MovingPiece b;
    Wide2 body_a;
    Wide slop;
    Wide favor;
    Mask pressing;
};

/// A manifold, as `Manifold` lays it out, and what the step makes of it.
struct WideManifold {
    Wide2 normal;
    ArmsOf<Wide> arms;
    GapsOf<Wide> gaps;
    Wide gap;
    Wide least_gap;    ///< That the move is expected to reach.
    Wide turn_margin;  ///< How much nearer the pieces' own turning could bring them.
    Mask ahead;        ///< Whether it was found more than a slop along the move.
    Mask facing;
};

HWY_INLINE PositionOf<Wide> load_side(MovingPiece& side, const Bodies& bodies,
                                      const Indices& pieces, const Indices& slots,
                                      const Twist* moves) {
    side.most_corners = 0;
    for (std::size_t i = 0; i < width; ++i) {
        side.first_corner[i] = bodies.pieces[pieces[i]].first_corner;
        side.most_corners = std::max(side.most_corners, bodies.pieces[pieces[i]].corners);
    }
    const auto center = gather(bodies.shapes.data(), pieces.data(), &PieceShape::center);
    const auto size = gather(bodies.shapes.data(), pieces.data(), &PieceShape::size);
    const auto move = gather(moves, slots.data());
    side.offset = xy(center);
    side.radius = center.radius;
    side.outer = center.outer;
    side.turn_radius = size.turn_radius;
    side.inner = size.inner;
    const auto rotation = gather(bodies.rotation.data(), slots.data());
    side.rotation = {rotation.cos, rotation.sin};
    side.move = xy(move);
    side.turn = move.angle;
    return gather(bodies.position.data(), slots.data());
}

HWY_INLINE void load(MovingPair& pair, const Context& context, const Indices& at,
                     const Twist* moves) {
    std::array<Indices, 4> of;
    for (std::size_t i = 0; i < width; ++i) {
        const Link& link = context.pairs.links[at[i]];
        of[0][i] = link.piece_a;
        of[1][i] = link.slot_a;
        of[2][i] = link.piece_b;
        of[3][i] = link.slot_b;
    }
    const auto a = load_side(pair.a, context.bodies, of[0], of[1], moves);
    const auto b = load_side(pair.b, context.bodies, of[2], of[3], moves);
    pair.body_a = (xy(a) - xy(b)) + Wide2{a.x_low - b.x_low, a.y_low - b.y_low};
    const auto scale = gather(context.pairs.caches.data(), at.data(), &PairCache::scale);
    pair.slop = scale.slop;
    pair.favor = scale.favor;
}

HWY_INLINE void place(WidePolygon& polygon, const MovingPiece& side, std::uint32_t count,
                      Wide2 center, const Corner* corners) {
    polygon.count = count;
    for (std::uint32_t i = 0; i < count; ++i) {
        const auto corner = gather(corners + i, side.first_corner.data());
        polygon.vertices[i] = center + rotate(side.rotation, xy(corner));
        polygon.normals[i] = rotate(side.rotation, {corner.normal_x, corner.normal_y});
    }
    // A lane with fewer corners than the others has come round to a later vertex than its first.
    const Wide2 last = xy(gather(corners + count, side.first_corner.data()));
    polygon.vertices[count] = center + rotate(side.rotation, last);
}

template <PairKind Kind>
HWY_INLINE SweptContact meet(const MovingPair& pair, Wide2 center_a, Wide2 center_b, Wide2 move,
                             const Corner* corners) {
    if constexpr (Kind == PairKind::circles)
        return sweep_circles(center_a, pair.a.radius, center_b, pair.b.radius, move);
    constexpr std::uint32_t count = Kind == PairKind::small_polygons ? 4 : 0;
    WidePolygon a;
    place(a, pair.a, count == 0 ? pair.a.most_corners : count, center_a, corners);
    if constexpr (Kind == PairKind::polygon_circle)
        return sweep_polygon_circle(a, center_b, pair.b.radius, move, pair.slop, pair.pressing);
    WidePolygon b;
    place(b, pair.b, count == 0 ? pair.b.most_corners : count, center_b, corners);
    return sweep_polygons<count>(a, b, move, pair.slop, pair.favor);
}

template <PairKind Kind>
HWY_NOINLINE void find_contact(const MovingPair& pair, const Corner* corners,
                               WideManifold& contact) {
    const Wide2 arm_a = rotate(pair.a.rotation, pair.a.offset);
    const Wide2 center_b = rotate(pair.b.rotation, pair.b.offset);
    const Wide2 center_a = pair.body_a + arm_a;
    const Wide2 straight = pair.b.move + pair.b.turn * perpendicular(center_b) - pair.a.move;

    // Against a much larger polygon, b is followed in that polygon's turning frame.
    const Mask large = (pair.a.spin() > 2.0f * pair.b.outer) & (abs(pair.a.turn) < 1.0f);
    const Wide2 end = center_b + straight - pair.body_a;
    const Wide2 swept =
        select(large, perpendicular(end) + (0.5f * pair.a.turn) * end, perpendicular(arm_a));
    const Wide2 move = straight - pair.a.turn * swept;
    contact.turn_margin =
        select(large, abs(pair.b.turn - pair.a.turn) * pair.b.spin(),
               abs(pair.a.turn) * pair.a.spin() + abs(pair.b.turn) * pair.b.spin());

    const SweptContact m = meet<Kind>(pair, center_a, center_b, move, corners);
    const Wide2 body_b = m.time * move;
    const Wide side_a = cross(m.normal, pair.body_a);
    const Wide side_b = cross(m.normal, body_b);
    // Points that are still apart each lie on their own piece.
    const Wide clear = 0.5f * max(min(m.gap1, m.gap2) + dot(m.normal, body_b), 0.0f);
    contact.normal = m.normal;
    contact.arms = {side_a - m.side1, side_b - m.side1, side_a - m.side2, side_b - m.side2};
    contact.gaps = {m.height - clear - dot(m.normal, pair.body_a),
                    m.height + clear - dot(m.normal, body_b), m.gap1, m.gap2};
    contact.gap = m.gap;
    contact.least_gap = m.gap + min(dot(m.normal, move), 0.0f);
    contact.facing = m.facing;
    contact.ahead = m.time * (abs(move.x) + abs(move.y)) > pair.slop;
}

/// The part of the step that starts at the share `start` of it and lasts the share `length`.
HWY_INLINE MovingPair slice_of(const MovingPair& whole, Wide start, Wide length) {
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
/// so that the solver, which moves points in straight lines, reaches them at that moment.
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

/// Follows the whole step, in slices for pairs that turn too far for one straight move. Returns the
/// lanes that were sliced.
template <PairKind Kind>
HWY_INLINE Mask follow(const MovingPair& pair, const Corner* corners, WideManifold& contact) {
    const Wide slices = slices_for(pair);
    const Mask sliced = slices > 1.0f;
    if (!any(sliced)) {
        find_contact<Kind>(pair, corners, contact);
        return sliced;
    }
    const Wide length = 1.0f / slices;
    find_contact<Kind>(slice_of(pair, 0.0f, length), corners, contact);
    Mask searching = sliced & ~may_meet(contact);
    for (float index = 1; any(searching); ++index) {
        WideManifold later;
        find_contact<Kind>(slice_of(pair, index * length, length), corners, later);
        const Mask met = searching & may_meet(later);
        adopt(contact, met, later, pair, index * length);
        searching = searching & ~met & (index + 1 < slices);
    }
    return sliced;
}

/// Overlap that the solver did not leave there, as when bodies start inside each other, is allowed.
HWY_INLINE Wide allowed_overlap(const NormalOf<Wide>& old_normal, const GapsOf<Wide>& old_gaps,
                                const WideManifold& contact, Mask pressing, Wide slop) {
    const Wide known = only(pressing, max(-min(old_gaps.first, old_gaps.second), 0.0f));
    const Wide unknown = -contact.gap - known;
    return only(pressing, old_normal.allowed_overlap) +
           only(unknown > select(pressing, slop, 0.1f * slop), unknown);
}

/// Gives each old point's impulse to the nearer new point, unless the normal has swung away.
HWY_INLINE ImpulsesOf<Wide> carried_over(const ImpulsesOf<Wide>& impulses, Wide2 normal,
                                         const Manifold* old, const Indices& at,
                                         const WideManifold& contact, Mask solved) {
    const auto arms = gather(old, at.data(), &Manifold::arms);
    const Mask kept = solved & (dot(normal, contact.normal) > 0.7f);
    const Wide middle = 0.5f * (contact.arms.b1 + contact.arms.b2);
    const Mask first_stays = arms.b1 >= middle;
    const Mask second_stays = arms.b2 <= middle;
    return {only(kept, only(first_stays, impulses.first) + only(~second_stays, impulses.second)),
            only(kept, only(~first_stays, impulses.first) + only(second_stays, impulses.second)),
            only(kept, impulses.friction), only(kept, impulses.total)};
}

HWY_INLINE void save(const WideManifold& contact, Wide slop, Wide allowed, Pairs& pairs,
                     const Indices& at) {
    Manifold* manifolds = pairs.manifolds.data();
    scatter({contact.normal.x, contact.normal.y, slop, allowed}, manifolds, at.data(),
            &Manifold::normal);
    scatter(contact.arms, manifolds, at.data(), &Manifold::arms);
    scatter(contact.gaps, manifolds, at.data(), &Manifold::gaps);
}

HWY_INLINE std::uint32_t lanes_with(bool PairState::* flag, const Pairs& pairs, const Indices& at) {
    std::uint32_t lanes = 0;
    for (std::uint32_t i = 0; i < width; ++i)
        lanes |= static_cast<std::uint32_t>(pairs.states[at[i]].*flag) << i;
    return lanes;
}

template <PairKind Kind>
void solid_pairs(Context& context, std::span<const PairIndex> list, Solve which,
                 PairChanges& changes) {
    Pairs& pairs = context.pairs;
    MovingPair pair;
    WideManifold contact;
    for (std::size_t i = 0; i < list.size(); i += width) {
        const Indices at = indices_from(list, i);
        load(pair, context, at, context.bodies.predicted_delta.data());
        const auto impulses = gather(pairs.manifolds.data(), at.data(), &Manifold::impulses);
        pair.pressing = impulses.total > 0.0f;
        const Mask sliced = follow<Kind>(pair, context.bodies.hulls.corners.data(), contact);
        const Mask near =
            contact.least_gap - contact.turn_margin < Tuning::margin_slops * pair.slop;
        const Mask hit = contact.least_gap < min(contact.gap, 0.0f) - 0.5f * pair.slop;
        const Mask solved = contact.facing & (which == Solve::near ? near : hit);

        Manifold* old = pairs.manifolds.data();
        const auto normal = gather(old, at.data(), &Manifold::normal);
        const Wide allowed = allowed_overlap(normal, gather(old, at.data(), &Manifold::gaps),
                                             contact, pair.pressing, pair.slop);
        scatter(carried_over(impulses, xy(normal), old, at, contact, solved), old, at.data(),
                &Manifold::impulses);
        save(contact, pair.slop, allowed, pairs, at);
        // A contact found for a long move is no good once the move is over, even if it fell short.
        const Wide stale = select(sliced, teleport, only(contact.ahead, 2.0f * pair.slop));
        scatter({contact.normal.x, contact.normal.y, contact.gap, stale}, pairs.caches.data(),
                at.data(), &PairCache::axis);
        for (const PairIndex index : at) pairs.caches[index].drift = {};

        const std::uint32_t lanes = lanes_for(list.size() - i);
        const std::uint32_t apart =
            bits(~solved & (contact.gap > Tuning::release_slops * pair.slop));
        for (const auto lane :
             SetBits{(bits(solved) ^ lanes_with(&PairState::solved, pairs, at)) & lanes})
            changes.switched.push_back(at[lane]);
        for (const auto lane : SetBits{apart & lanes_with(&PairState::touching, pairs, at) & lanes})
            changes.flipped.push_back(at[lane]);
        const Mask blocked = solved & (contact.least_gap < contact.gap - 0.5f * pair.slop) &
                             (abs(pair.favor) > 1.0f);
        for (const auto lane : SetBits{bits(blocked) & lanes}) changes.blocked.push_back(at[lane]);
    }
}

template <PairKind Kind>
void sensor_pairs(Context& context, std::span<const PairIndex> list,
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
        pair.pressing = slop > 0.0f;
        follow<Kind>(pair, corners, passing);
        find_contact<Kind>(slice_of(pair, 1.0f, 0.0f), corners, last);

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

void solid(Context& context, PairKind kind, std::span<const PairIndex> list, Solve which,
           PairChanges& changes) {
    constexpr std::array kernels{
        solid_pairs<PairKind::circles>, solid_pairs<PairKind::polygon_circle>,
        solid_pairs<PairKind::small_polygons>, solid_pairs<PairKind::polygons>};
    kernels[static_cast<std::size_t>(kind)](context, list, which, changes);
}

void sensors(Context& context, PairKind kind, std::span<const PairIndex> list,
             std::vector<PairIndex>& flipped) {
    constexpr std::array kernels{
        sensor_pairs<PairKind::circles>, sensor_pairs<PairKind::polygon_circle>,
        sensor_pairs<PairKind::polygons>, sensor_pairs<PairKind::polygons>};
    kernels[static_cast<std::size_t>(kind)](context, list, flipped);
}

}  // namespace
}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shapekit {

void collide_solid(Context& context, PairKind kind, std::span<const PairIndex> pairs, Solve which,
                   PairChanges& changes) {
    SHAPEKIT_FOR_ISA(context.settings.isa, solid)(context, kind, pairs, which, changes);
}

void collide_sensors(Context& context, PairKind kind, std::span<const PairIndex> pairs,
                     std::vector<PairIndex>& flipped) {
    SHAPEKIT_FOR_ISA(context.settings.isa, sensors)(context, kind, pairs, flipped);
}

}  // namespace shapekit
#endif
