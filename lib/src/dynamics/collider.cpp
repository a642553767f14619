#include "dynamics/collider.h"

#include "base/bits.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/collider.cpp"
#include "base/dispatch.h"

#include <hwy/foreach_target.h>

#include "dynamics/sweeps.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {
namespace {

/// One piece of each lane's pair.
struct Side {
    Indices first_corner;
    std::uint32_t most_corners;
    Wide2 offset;  ///< Of the piece's centre, along the body's axes.
    Wide radius;
    Wide outer;
    Wide swing;
    Wide inner;
    Wide2 rotation;
    Wide2 move;
    Wide turn;

    /// How far a radian's turn about the piece's own centre can move its outline.
    HWY_INLINE Wide spin() const { return outer - radius; }
};

/// What each lane's pair does over a step. Points are measured from the centre of b's body.
struct Encounter {
    Side a;
    Side b;
    Wide2 body_a;
    Wide slop;
    Wide favor;
    Mask pressing;
};

/// A manifold, as `Manifold` lays it out, and what the step makes of it.
struct Contact {
    Wide2 normal;
    Wide4 arms;
    Wide4 heights;
    Wide gap;
    Wide least_gap;  ///< That the move is expected to reach.
    Wide doubt;      ///< How much nearer the pieces' own turning could bring them.
    Mask ahead;      ///< Whether it was found more than a slop along the move.
    Mask facing;
};

HWY_INLINE Wide4 load_side(Side& side, const Bodies& bodies, const Indices& pieces,
                           const Indices& slots, const Twist* moves) {
    side.most_corners = 0;
    for (std::size_t i = 0; i < width; ++i) {
        side.first_corner[i] = bodies.pieces[pieces[i]].first_corner;
        side.most_corners = std::max(side.most_corners, bodies.pieces[pieces[i]].corners);
    }
    const Wide4 center = gather(bodies.shapes.data(), pieces.data(), &PieceShape::center);
    const Wide4 size = gather(bodies.shapes.data(), pieces.data(), &PieceShape::size);
    const Wide4 move = gather(moves, slots.data());
    side.offset = xy(center);
    side.radius = center.z;
    side.outer = center.w;
    side.swing = size.z;
    side.inner = size.w;
    side.rotation = xy(gather(bodies.turn.data(), slots.data()));
    side.move = xy(move);
    side.turn = move.z;
    return gather(bodies.place.data(), slots.data());
}

HWY_INLINE void load(Encounter& encounter, const Context& context, const Indices& at,
                     const Twist* moves) {
    std::array<Indices, 4> of;
    for (std::size_t i = 0; i < width; ++i) {
        const Link& link = context.pairs.links[at[i]];
        of[0][i] = link.piece_a;
        of[1][i] = link.slot_a;
        of[2][i] = link.piece_b;
        of[3][i] = link.slot_b;
    }
    const Wide4 a = load_side(encounter.a, context.bodies, of[0], of[1], moves);
    const Wide4 b = load_side(encounter.b, context.bodies, of[2], of[3], moves);
    encounter.body_a = (xy(a) - xy(b)) + (zw(a) - zw(b));
    const Wide4 scale = gather(context.pairs.tracks.data(), at.data(), &Track::scale);
    encounter.slop = scale.z;
    encounter.favor = scale.w;
}

HWY_INLINE void place(Outline& outline, const Side& side, std::uint32_t count, Wide2 center,
                      const Corner* corners) {
    outline.count = count;
    for (std::uint32_t i = 0; i < count; ++i) {
        const Wide4 corner = gather(corners + i, side.first_corner.data());
        outline.vertices[i] = center + rotate(side.rotation, xy(corner));
        outline.normals[i] = rotate(side.rotation, zw(corner));
    }
    // A lane with fewer corners than the others has come round to a later vertex than its first.
    const Wide2 last = xy(gather(corners + count, side.first_corner.data()));
    outline.vertices[count] = center + rotate(side.rotation, last);
}

template <PairKind Kind>
HWY_INLINE Meeting meet(const Encounter& e, Wide2 center_a, Wide2 center_b, Wide2 move,
                        const Corner* corners) {
    if constexpr (Kind == PairKind::circles)
        return sweep_circles(center_a, e.a.radius, center_b, e.b.radius, move);
    constexpr std::uint32_t count = Kind == PairKind::small_polygons ? 4 : 0;
    Outline a;
    place(a, e.a, count == 0 ? e.a.most_corners : count, center_a, corners);
    if constexpr (Kind == PairKind::polygon_circle)
        return sweep_polygon_circle(a, center_b, e.b.radius, move, e.slop, e.pressing);
    Outline b;
    place(b, e.b, count == 0 ? e.b.most_corners : count, center_b, corners);
    return sweep_polygons<count>(a, b, move, e.slop, e.favor);
}

template <PairKind Kind>
HWY_NOINLINE void find_contact(const Encounter& e, const Corner* corners, Contact& contact) {
    const Wide2 arm_a = rotate(e.a.rotation, e.a.offset);
    const Wide2 center_b = rotate(e.b.rotation, e.b.offset);
    const Wide2 center_a = e.body_a + arm_a;
    const Wide2 straight = e.b.move + e.b.turn * perpendicular(center_b) - e.a.move;

    // Against a much larger polygon, b is followed in that polygon's turning frame.
    const Mask large = (e.a.spin() > 2.0f * e.b.outer) & (abs(e.a.turn) < 1.0f);
    const Wide2 end = center_b + straight - e.body_a;
    const Wide2 swept =
        select(large, perpendicular(end) + (0.5f * e.a.turn) * end, perpendicular(arm_a));
    const Wide2 move = straight - e.a.turn * swept;
    contact.doubt = select(large, abs(e.b.turn - e.a.turn) * e.b.spin(),
                           abs(e.a.turn) * e.a.spin() + abs(e.b.turn) * e.b.spin());

    const Meeting m = meet<Kind>(e, center_a, center_b, move, corners);
    const Wide2 body_b = m.time * move;
    const Wide side_a = cross(m.normal, e.body_a);
    const Wide side_b = cross(m.normal, body_b);
    // Points that are still apart each lie on their own piece.
    const Wide clear = 0.5f * max(min(m.gap1, m.gap2) + dot(m.normal, body_b), 0.0f);
    contact.normal = m.normal;
    contact.arms = {side_a - m.side1, side_b - m.side1, side_a - m.side2, side_b - m.side2};
    contact.heights = {m.height - clear - dot(m.normal, e.body_a),
                       m.height + clear - dot(m.normal, body_b), m.gap1, m.gap2};
    contact.gap = m.gap;
    contact.least_gap = m.gap + min(dot(m.normal, move), 0.0f);
    contact.facing = m.facing;
    contact.ahead = m.time * (abs(move.x) + abs(move.y)) > e.slop;
}

/// The part of the step that starts at the share `start` of it and lasts the share `length`.
HWY_INLINE Encounter slice_of(const Encounter& whole, Wide start, Wide length) {
    Encounter slice = whole;
    slice.body_a = whole.body_a + start * (whole.a.move - whole.b.move);
    for (Side* side : {&slice.a, &slice.b}) {
        const Wide2 turned = rotate(cos_sin(start * side->turn), side->rotation);
        side->rotation = select(start > 0.0f, turned, side->rotation);
        side->move = length * side->move;
        side->turn = length * side->turn;
    }
    return slice;
}

/// How many slices keep each turn small, where one could carry a piece through the other.
HWY_INLINE Wide slices_for(const Encounter& e) {
    const Wide thickness = e.a.inner + e.b.inner;
    const Wide turn = max(only(abs(e.a.turn) * e.a.swing > thickness, abs(e.a.turn)),
                          only(abs(e.b.turn) * e.b.swing > thickness, abs(e.b.turn)));
    return clamp(nearest(4.0f * turn + 0.5f), 1.0f, 32.0f);
}

HWY_INLINE Wide4 select(Mask mask, const Wide4& yes, const Wide4& no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z),
            select(mask, yes.w, no.w)};
}

/// Replaces the lanes `taken` by a contact found at the share `start` of the step. Its gaps are set
/// so that the solver, which moves points in straight lines, reaches them at that moment.
HWY_INLINE void adopt(Contact& contact, Mask taken, Contact later, const Encounter& e, Wide start) {
    const Wide straight = dot(later.normal, e.b.move - e.a.move);
    later.heights.z -= start * (straight + e.b.turn * later.arms.y - e.a.turn * later.arms.x);
    later.heights.w -= start * (straight + e.b.turn * later.arms.w - e.a.turn * later.arms.z);
    contact.normal = select(taken, later.normal, contact.normal);
    contact.arms = select(taken, later.arms, contact.arms);
    contact.heights = select(taken, later.heights, contact.heights);
    contact.least_gap = select(taken, later.least_gap, contact.least_gap);
    contact.facing = contact.facing | taken;
}

HWY_INLINE Mask may_meet(const Contact& contact) {
    return contact.facing & (contact.least_gap < contact.doubt);
}

/// Follows the whole step, in slices for pairs that turn too far for one straight move. Returns the
/// lanes that were sliced.
template <PairKind Kind>
HWY_INLINE Mask follow(const Encounter& e, const Corner* corners, Contact& contact) {
    const Wide slices = slices_for(e);
    const Mask sliced = slices > 1.0f;
    if (!any(sliced)) {
        find_contact<Kind>(e, corners, contact);
        return sliced;
    }
    const Wide length = 1.0f / slices;
    find_contact<Kind>(slice_of(e, 0.0f, length), corners, contact);
    Mask searching = sliced & ~may_meet(contact);
    for (float index = 1; any(searching); ++index) {
        Contact later;
        find_contact<Kind>(slice_of(e, index * length, length), corners, later);
        const Mask met = searching & may_meet(later);
        adopt(contact, met, later, e, index * length);
        searching = searching & ~met & (index + 1 < slices);
    }
    return sliced;
}

/// The overlap that the solver did not know of is pardoned.
HWY_INLINE Wide pardon_for(const Wide4& old_normal, const Wide4& old_heights,
                           const Contact& contact, Mask pressing, Wide slop) {
    const Wide known = only(pressing, max(-min(old_heights.z, old_heights.w), 0.0f));
    const Wide unknown = -contact.gap - known;
    return only(pressing, old_normal.w) +
           only(unknown > select(pressing, slop, 0.1f * slop), unknown);
}

/// Gives each old point's impulse to the nearer new point, unless the normal has swung away.
HWY_INLINE Wide4 carried_over(const Wide4& impulses, Wide2 normal, const Manifold* old,
                              const Indices& at, const Contact& contact, Mask solved) {
    const Wide4 arms = gather(old, at.data(), &Manifold::arms);
    const Mask kept = solved & (dot(normal, contact.normal) > 0.7f);
    const Wide middle = 0.5f * (contact.arms.y + contact.arms.w);
    const Mask first_stays = arms.y >= middle;
    const Mask second_stays = arms.w <= middle;
    return {only(kept, only(first_stays, impulses.x) + only(~second_stays, impulses.y)),
            only(kept, only(~first_stays, impulses.x) + only(second_stays, impulses.y)),
            only(kept, impulses.z), only(kept, impulses.w)};
}

HWY_INLINE void save(const Contact& contact, Wide slop, Wide pardon, Pairs& pairs,
                     const Indices& at) {
    Manifold* manifolds = pairs.manifolds.data();
    scatter({contact.normal.x, contact.normal.y, slop, pardon}, manifolds, at.data(),
            &Manifold::normal);
    scatter(contact.arms, manifolds, at.data(), &Manifold::arms);
    scatter(contact.heights, manifolds, at.data(), &Manifold::heights);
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
    Encounter e;
    Contact contact;
    for (std::size_t i = 0; i < list.size(); i += width) {
        const Indices at = indices_from(list, i);
        load(e, context, at, context.bodies.sweep.data());
        const Wide4 impulses = gather(pairs.manifolds.data(), at.data(), &Manifold::impulses);
        e.pressing = impulses.w > 0.0f;
        const Mask sliced = follow<Kind>(e, context.bodies.hulls.corners.data(), contact);
        const Mask near = contact.least_gap - contact.doubt < Tuning::margin_slops * e.slop;
        const Mask struck = contact.least_gap < min(contact.gap, 0.0f) - 0.5f * e.slop;
        const Mask solved = contact.facing & (which == Solve::near ? near : struck);

        Manifold* old = pairs.manifolds.data();
        const Wide4 normal = gather(old, at.data(), &Manifold::normal);
        const Wide pardon = pardon_for(normal, gather(old, at.data(), &Manifold::heights), contact,
                                       e.pressing, e.slop);
        scatter(carried_over(impulses, xy(normal), old, at, contact, solved), old, at.data(),
                &Manifold::impulses);
        save(contact, e.slop, pardon, pairs, at);
        // A contact found for a long move is no good once the move is over, even if it fell short.
        const Wide spent = select(sliced, Twist::jolted, only(contact.ahead, 2.0f * e.slop));
        scatter({contact.normal.x, contact.normal.y, contact.gap, spent}, pairs.tracks.data(),
                at.data(), &Track::axis);
        for (const PairIndex pair : at) pairs.tracks[pair].drift = {};

        const std::uint32_t lanes = lanes_for(list.size() - i);
        const std::uint32_t apart = bits(~solved & (contact.gap > Tuning::release_slops * e.slop));
        for (const auto lane :
             SetBits{(bits(solved) ^ lanes_with(&PairState::solved, pairs, at)) & lanes})
            changes.switched.push_back(at[lane]);
        for (const auto lane : SetBits{apart & lanes_with(&PairState::touching, pairs, at) & lanes})
            changes.flipped.push_back(at[lane]);
        const Mask blocked =
            solved & (contact.least_gap < contact.gap - 0.5f * e.slop) & (abs(e.favor) > 1.0f);
        for (const auto lane : SetBits{bits(blocked) & lanes}) changes.blocked.push_back(at[lane]);
    }
}

template <PairKind Kind>
void watched_pairs(Context& context, std::span<const PairIndex> list,
                   std::vector<PairIndex>& flipped) {
    const Corner* corners = context.bodies.hulls.corners.data();
    Encounter e;
    Contact passing;
    Contact last;
    for (std::size_t i = 0; i < list.size(); i += width) {
        const Indices at = indices_from(list, i);
        load(e, context, at, context.bodies.shift.data());
        const Wide slop = min(e.slop, 0.005f * context.tuning.meter);
        e.slop = Tuning::touch_slops * slop;
        e.pressing = slop > 0.0f;
        follow<Kind>(e, corners, passing);
        find_contact<Kind>(slice_of(e, 1.0f, 0.0f), corners, last);

        // A pair that ends the step apart may have passed through each other in it.
        const Mask inside = last.gap <= e.slop;
        const Mask met = inside | (passing.facing & (passing.least_gap <= 0.0f));
        const std::uint32_t stays = bits(last.gap <= slop);
        const std::uint32_t touched = lanes_with(&PairState::touching, context.pairs, at);
        const std::uint32_t changed = (bits(met) & ~touched) | (touched & ~stays);

        scatter({passing.normal.x, passing.normal.y, passing.gap, 0.0f},
                context.pairs.tracks.data(), at.data(), &Track::axis);
        const Wide closed = last.gap - min(passing.heights.z, passing.heights.w);
        passing.heights.z += closed;
        passing.heights.w += closed;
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

void watched(Context& context, PairKind kind, std::span<const PairIndex> list,
             std::vector<PairIndex>& flipped) {
    constexpr std::array kernels{
        watched_pairs<PairKind::circles>, watched_pairs<PairKind::polygon_circle>,
        watched_pairs<PairKind::polygons>, watched_pairs<PairKind::polygons>};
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

void collide_watched(Context& context, PairKind kind, std::span<const PairIndex> pairs,
                     std::vector<PairIndex>& flipped) {
    SHAPEKIT_FOR_ISA(context.settings.isa, watched)(context, kind, pairs, flipped);
}

}  // namespace shapekit
#endif
