// Pairs of pieces in lanes, and their manifolds for one straight move. Included once an
// instruction set.

#if defined(SHAPEKIT_DYNAMICS_MOVING_PAIR_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_MOVING_PAIR_H
#undef SHAPEKIT_DYNAMICS_MOVING_PAIR_H
#else
#define SHAPEKIT_DYNAMICS_MOVING_PAIR_H
#endif

#include "dynamics/narrow_phase/manifolds.h"
#include "dynamics/narrow_phase/swept_shapes.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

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

    HWY_INLINE void set_move(const TwistOf<Wide>& twist, Wide scale = 1.0f) {
        move = scale * xy(twist);
        turn = scale * twist.angle;
    }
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
    side.offset = xy(center);
    side.radius = center.radius;
    side.outer = center.outer;
    side.turn_radius = size.turn_radius;
    side.inner = size.inner;
    const auto rotation = gather(bodies.rotation.data(), slots.data());
    side.rotation = {rotation.cos, rotation.sin};
    if (moves != nullptr) side.set_move(gather(moves, slots.data()));
    return gather(bodies.position.data(), slots.data());
}

HWY_NOINLINE inline void load(MovingPair& pair, const Context& context, const Indices& at,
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
    return sweep_polygons<count>(a, b, move, pair.slop, pair.favor, pair.pressing);
}

template <PairKind Kind>
HWY_NOINLINE void find_contact_of(const MovingPair& pair, const Corner* corners,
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

HWY_INLINE void find_contact(PairKind kind, const MovingPair& pair, const Corner* corners,
                             WideManifold& contact) {
    constexpr std::array kernels{
        find_contact_of<PairKind::circles>, find_contact_of<PairKind::polygon_circle>,
        find_contact_of<PairKind::small_polygons>, find_contact_of<PairKind::polygons>};
    kernels[static_cast<std::size_t>(kind)](pair, corners, contact);
}

/// Puts the bodies where they are after the displacements `a` and `b`.
HWY_INLINE void advance(MovingPair& pair, const TwistOf<Wide>& a, const TwistOf<Wide>& b) {
    pair.body_a = pair.body_a + (xy(a) - xy(b));
    pair.a.rotation = rotate(cos_sin(a.angle), pair.a.rotation);
    pair.b.rotation = rotate(cos_sin(b.angle), pair.b.rotation);
}

/// For a contact found there: sets its gaps to those from which its Jacobian leads to it.
HWY_INLINE void trace_back(WideManifold& contact, const TwistOf<Wide>& a, const TwistOf<Wide>& b) {
    const Wide least = min(contact.gaps.first, contact.gaps.second);
    const Wide straight = dot(contact.normal, xy(b) - xy(a));
    contact.gaps.first -= straight + b.angle * contact.arms.b1 - a.angle * contact.arms.a1;
    contact.gaps.second -= straight + b.angle * contact.arms.b2 - a.angle * contact.arms.a2;
    const Wide change = min(contact.gaps.first, contact.gaps.second) - least;
    contact.gap += change;
    contact.least_gap += change;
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

HWY_INLINE Wide greatest_approach(const MovingPair& pair) {
    const Wide2 move = pair.b.move - pair.a.move;
    return sqrt(dot(move, move)) + min(abs(pair.a.turn), 2.0f) * pair.a.turn_radius +
           min(abs(pair.b.turn), 2.0f) * pair.b.turn_radius;
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
