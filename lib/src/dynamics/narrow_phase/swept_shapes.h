// Where two moving pieces meet, for one pair a lane. Included once an instruction set.
//
// Each test follows the pair along its straight relative move, and gives the plane that would first
// stop it and the points that would meet there. The solver then lets the gap close and no more (a
// speculative contact). Because the plane is that of the meeting, and not of the nearest points at
// the start, a body that will pass an obstacle is not deflected by it.

#if defined(SHAPEKIT_DYNAMICS_SWEPT_SHAPES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_SWEPT_SHAPES_H
#undef SHAPEKIT_DYNAMICS_SWEPT_SHAPES_H
#else
#define SHAPEKIT_DYNAMICS_SWEPT_SHAPES_H
#endif

#include "base/gather.h"
#include "dynamics/hulls.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

/// A polygon along the world's axes. The vertex after the last closes it.
struct WidePolygon {
    std::array<Wide2, Hull::most_corners + 1> vertices;
    std::array<Wide2, Hull::most_corners> normals;
    std::uint32_t count;  ///< The most of any lane.
};

/// Heights are along the normal, and sides along the normal turned a quarter turn left. Both are
/// taken with a held still and b moved on to `time`.
struct SweptContact {
    Wide2 normal;  ///< From a to b.
    Wide time;     ///< The share of the move that has passed.
    Wide side1;
    Wide side2;
    Wide height;
    Wide gap1;  ///< At the start of the move.
    Wide gap2;
    Wide gap;     ///< Between the whole pieces at the start; never more than their distance.
    Mask facing;  ///< Whether the points are real. If not, the pieces pass beside each other.
};

/// The best separating axis so far.
///
/// An axis that the move never breaches by more than the slop beats one that it does; of those, the
/// last to be breached wins; and one that is breached already comes last. So a box that has sunk a
/// little into one tile meets the next tile's top, and not its side.
struct BestAxis {
    Wide score;
    Wide2 normal;
    Wide gap;

    static HWY_INLINE Wide score_of(Wide gap, Wide opening, Wide slop, Wide inverse_slop) {
        const Wide room = gap + slop;
        const Wide least_room = room + min(opening, 0.0f);
        const Wide breached = select(room < 0.0f, room * inverse_slop, -room / opening);
        return select(least_room < 0.0f, breached, 1.0f + least_room * inverse_slop);
    }

    HWY_INLINE Mask offer(Wide new_score, Wide2 new_normal, Wide new_gap) {
        const Mask better = new_score > score;
        score = max(new_score, score);
        normal = select(better, new_normal, normal);
        gap = select(better, new_gap, gap);
        return better;
    }

    HWY_INLINE Mask holds() const { return score >= 1.0f; }
    HWY_INLINE Wide time() const { return only((score > 0.0f) & ~holds(), score); }
};

HWY_INLINE BestAxis no_axis() {
    return {-std::numeric_limits<float>::infinity(), {1.0f, 0.0f}, 0.0f};
}

/// The best of the faces of `own`, as `other` moves by `move`.
template <std::uint32_t Count>
HWY_INLINE BestAxis best_face(const WidePolygon& own, const WidePolygon& other, Wide2 move,
                              Wide slop) {
    const Wide inverse_slop = 1.0f / slop;
    BestAxis best = no_axis();
    for (std::uint32_t i = 0; i < (Count == 0 ? own.count : Count); ++i) {
        const Wide2 normal = own.normals[i];
        Wide lowest = dot(normal, other.vertices[0]);
        for (std::uint32_t j = 1; j < (Count == 0 ? other.count : Count); ++j)
            lowest = min(dot(normal, other.vertices[j]), lowest);
        const Wide gap = lowest - dot(normal, own.vertices[i]);
        best.offer(BestAxis::score_of(gap, dot(normal, move), slop, inverse_slop), normal, gap);
    }
    return best;
}

/// An edge as a line over the sides from `from` to `to`, in the direction of its own normal.
struct FacingEdge {
    Wide from;
    Wide to;
    Wide height;  ///< At `from`.
    Wide slope;

    HWY_INLINE Wide height_at(Wide side) const { return height + (side - from) * slope; }
};

/// The edge of `polygon`, moved by `offset`, that faces most nearly along `normal`.
template <std::uint32_t Count>
HWY_INLINE FacingEdge facing_edge(const WidePolygon& polygon, Wide2 normal, Wide2 offset) {
    Wide least = 2.0f;
    Wide2 start = polygon.vertices[0];
    Wide2 end = polygon.vertices[1];
    Wide2 own = polygon.normals[0];
    for (std::uint32_t i = 0; i < (Count == 0 ? polygon.count : Count); ++i) {
        // The sine tells small angles apart, which the cosine cannot.
        const Wide2 candidate = polygon.normals[i];
        const Wide sine = abs(cross(normal, candidate));
        const Mask better = (sine < least) & (dot(normal, candidate) > 0.0f);
        least = select(better, sine, least);
        start = select(better, polygon.vertices[i], start);
        end = select(better, polygon.vertices[i + 1], end);
        own = select(better, candidate, own);
    }
    return {cross(normal, start + offset), cross(normal, end + offset), dot(normal, start + offset),
            -cross(normal, own) / max(dot(normal, own), 1e-3f)};
}

/// `Count` is the number of corners of both, or 0 to take it from the outlines.
template <std::uint32_t Count>
HWY_INLINE SweptContact sweep_polygons(const WidePolygon& a, const WidePolygon& b, Wide2 move,
                                       Wide slop, Wide favor, Mask pressing) {
    BestAxis axis = best_face<Count>(a, b, move, slop);
    const BestAxis of_b = best_face<Count>(b, a, -move, slop);
    // Favours one, so that rounding does not swap the normal between two parallel faces.
    const Wide margin = select(max(axis.time(), of_b.time()) > 0.0f, 0.0f, 0.1f * favor);
    const Mask take_b = of_b.score > axis.score + margin;
    axis = {select(take_b, of_b.score, axis.score), select(take_b, -of_b.normal, axis.normal),
            select(take_b, of_b.gap, axis.gap)};

    const Wide time = axis.time();
    const FacingEdge top = facing_edge<Count>(a, axis.normal, {0.0f, 0.0f});
    // Sides and heights are mirrored for b, which faces the other way.
    const FacingEdge bottom = facing_edge<Count>(b, -axis.normal, time * move);
    const Wide side1 = min(max(top.from, -bottom.to), -bottom.from);
    const Wide side2 = max(min(top.to, -bottom.from), -bottom.to);
    const Wide floor1 = top.height_at(side1);
    const Wide floor2 = top.height_at(side2);
    const Wide gap1 = -bottom.height_at(-side1) - floor1;
    const Wide gap2 = -bottom.height_at(-side2) - floor2;

    // Corners that overlap by less than the slop slide past each other, as at a seam, unless they
    // already bear a load.
    const Wide shared = min(top.to + bottom.to, -bottom.from - top.from);
    const Mask facing = (shared > only(axis.holds() & ~pressing, slop)) | (axis.score < 0.0f);
    const Wide closed = time * dot(axis.normal, move);
    return {.normal = axis.normal,
            .time = time,
            .side1 = side1,
            .side2 = side2,
            .height = select(gap1 < gap2, floor1 + 0.5f * gap1, floor2 + 0.5f * gap2),
            .gap1 = gap1 - closed,
            .gap2 = gap2 - closed,
            .gap = axis.gap,
            .facing = facing};
}

/// The one point at which the circle b meets the plane through `surface`.
HWY_INLINE SweptContact circle_on_plane(Wide2 surface, Wide2 normal, Wide2 center, Wide radius,
                                        Wide2 move, Wide time) {
    const Wide2 there = center + time * move;
    const Wide side = cross(normal, there);
    const Wide gap = dot(normal, center - surface) - radius;
    return {.normal = normal,
            .time = time,
            .side1 = side,
            .side2 = side,
            .height = 0.5f * (dot(normal, surface) + dot(normal, there) - radius),
            .gap1 = gap,
            .gap2 = gap,
            .gap = gap,
            .facing = equal(time, time)};
}

/// When a point at `start` from the origin first comes within `reach` of it, or else comes nearest,
/// and its direction then.
HWY_INLINE Wide2 approach(Wide2 start, Wide2 move, Wide reach, Wide& time) {
    const Wide travel = max(dot(move, move), 1e-30f);
    const Wide nearest_time = -dot(start, move) / travel;
    const Wide2 miss = start + nearest_time * move;
    const Wide early = sqrt(max(reach * reach - dot(miss, miss), 0.0f) / travel);
    time = clamp(nearest_time - early, 0.0f, 1.0f);
    const Wide2 there = start + time * move;
    const Wide distance = sqrt(dot(there, there));
    return select(distance > 1e-6f * reach, (1.0f / distance) * there, {0.0f, 1.0f});
}

HWY_INLINE SweptContact sweep_circles(Wide2 a, Wide radius_a, Wide2 b, Wide radius_b, Wide2 move) {
    Wide time;
    const Wide2 normal = approach(b - a, move, radius_a + radius_b, time);
    return circle_on_plane(a + radius_a * normal, normal, b, radius_b, move, time);
}

/// `pressing` tells which lanes pushed each other in the last step.
HWY_INLINE SweptContact sweep_polygon_circle(const WidePolygon& a, Wide2 center, Wide radius,
                                             Wide2 move, Wide slop, Mask pressing) {
    const Wide inverse_slop = 1.0f / slop;
    BestAxis axis = no_axis();
    Wide2 start = a.vertices[0];
    Wide2 end = a.vertices[1];
    for (std::uint32_t i = 0; i < a.count; ++i) {
        const Wide2 normal = a.normals[i];
        const Wide gap = dot(normal, center - a.vertices[i]) - radius;
        const Mask better =
            axis.offer(BestAxis::score_of(gap, dot(normal, move), slop, inverse_slop), normal, gap);
        start = select(better, a.vertices[i], start);
        end = select(better, a.vertices[i + 1], end);
    }
    const Wide2 there = center + axis.time() * move;
    const Wide before = cross(axis.normal, start - there);
    const Wide beyond = cross(axis.normal, there - end);
    const Mask at_start = before > beyond;
    const Wide2 corner = select(at_start, start, end);
    Wide corner_time;
    const Wide2 from_corner = approach(center - corner, move, radius, corner_time);
    // A circle that runs off the end of a face may have met the face itself first.
    const Wide outwards = select(at_start, -radius, radius) * cross(axis.normal, from_corner);
    const Mask at_corner = (max(before, beyond) > 0.1f * slop) & (outwards > 0.0f);

    // The axis is breached a slop deep, and a circle should bounce from where it first
    // touches.
    const Wide face_time = only(axis.time() > 0.0f, max(-axis.gap / dot(axis.normal, move), 0.0f));
    SweptContact contact =
        circle_on_plane(corner, select(at_corner, from_corner, axis.normal), center, radius, move,
                        select(at_corner, corner_time, face_time));

    // A circle that comes level onto a face is not tripped by the corner before it.
    const Wide onwards = cross(axis.normal, move);
    const Mask boarding =
        at_corner & axis.holds() & ~pressing &
        (select(at_start, onwards, -onwards) > max(-4.0f * dot(axis.normal, move), 0.0f));
    contact.facing = ~boarding;
    return contact;
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
