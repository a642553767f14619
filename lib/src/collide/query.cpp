#include <shapekit/query.h>

#include <tuple>

#include "collide/piece_tree.h"
#include "collide/shape_cast.h"

namespace shapekit {
namespace {

using exact::Convex;
using exact::PieceTree;

constexpr double infinity = std::numeric_limits<double>::infinity();

double distance_between(const Bounds& a, const Bounds& b) {
    return length({std::max({a.min.x - b.max.x, b.min.x - a.max.x, 0.0}),
                   std::max({a.min.y - b.max.y, b.min.y - a.max.y, 0.0})});
}

/// The fraction of `move` at which `a` first overlaps `b`; infinite if it never does.
double first_overlap(const Bounds& a, Vec2 move, const Bounds& b) {
    double opens = 0;
    double closes = infinity;
    for (double Vec2::* axis : {&Vec2::x, &Vec2::y}) {
        const double near = b.min.*axis - a.max.*axis;
        const double far = b.max.*axis - a.min.*axis;
        if (move.*axis != 0) {
            opens = std::max(opens, std::min(near / move.*axis, far / move.*axis));
            closes = std::min(closes, std::max(near / move.*axis, far / move.*axis));
        } else if (near > 0 || far < 0) {
            return infinity;
        }
    }
    return opens <= closes ? opens : infinity;
}

Collision collision_from(std::vector<PieceContact> contacts) {
    const PieceContact deepest = std::ranges::max(contacts, {}, &PieceContact::depth);
    return {std::move(contacts), deepest.depth,   0,
            deepest.normal,      deepest.shape_a, deepest.shape_b};
}

}  // namespace

Collision CollidingPairs::collision_of(const CollidingPair& pair) const {
    const auto own = std::span{contacts}.subspan(pair.first_contact, pair.contact_count);
    return collision_from({own.begin(), own.end()});
}

Collision collide(const Compound& a, const Pose& pose_a, const Compound& b, const Pose& pose_b) {
    Collision result{.distance = infinity};
    if (a.pieces().empty() || b.pieces().empty()) return result;
    const Vec2 origin = pose_a.position;
    const PieceTree tree_a(a.pieces(), Rotation::of(pose_a.angle), {});
    const PieceTree tree_b(b.pieces(), Rotation::of(pose_b.angle), pose_b.position - origin);
    const auto visit = [&](const Convex& piece_a, const Convex& piece_b) {
        if (const std::optional<PieceContact> contact = exact::contact_between(piece_a, piece_b)) {
            result.contacts.push_back(*contact);
            result.distance = 0;
        }
        if (result.colliding()) return;
        const exact::Gap gap = exact::gap_between(piece_a, piece_b);
        if (gap.distance < result.distance)
            result = {{},
                      0,
                      gap.distance,
                      gap.normal,
                      piece_a.shape,
                      piece_b.shape,
                      {gap.on_a + origin, gap.on_b + origin}};
    };
    tree_a.search(tree_b, result.distance, distance_between, visit);
    if (!result.colliding()) return result;

    exact::finish_contacts(result.contacts, origin);
    return collision_from(std::move(result.contacts));
}

std::optional<Impact> first_impact(const Compound& a, const Pose& pose_a, Vec2 move,
                                   const Compound& b, const Pose& pose_b) {
    if (a.pieces().empty() || b.pieces().empty()) return std::nullopt;
    const Vec2 origin = pose_a.position;
    const PieceTree tree_a(a.pieces(), Rotation::of(pose_a.angle), {});
    const PieceTree tree_b(b.pieces(), Rotation::of(pose_b.angle), pose_b.position - origin);
    std::optional<Impact> first;
    double limit = 1;
    // Of impacts at the same moment, the most head-on.
    const auto rank = [&](const Impact& impact) {
        return std::tuple(impact.fraction, -dot(impact.normal, move), impact.shape_a,
                          impact.shape_b);
    };
    tree_a.search(
        tree_b, limit,
        [&](const Bounds& own, const Bounds& theirs) { return first_overlap(own, move, theirs); },
        [&](const Convex& piece_a, const Convex& piece_b) {
            const std::optional<Impact> impact = exact::impact_between(piece_a, move, piece_b);
            if (!impact || (first && rank(*first) <= rank(*impact))) return;
            first = impact;
            limit = impact->fraction;
        });
    if (first) first->point += origin;
    return first;
}

std::optional<RayHit> cast_ray(const Compound& compound, const Pose& pose, Vec2 origin,
                               Vec2 reach) {
    const Vec2 start = origin - pose.position;
    const Convex point{{&start, 1}};
    std::optional<RayHit> first;
    exact::PlacedPieces placed;
    for (const Convex& piece : placed.place(compound.pieces(), Rotation::of(pose.angle), {})) {
        const std::optional<Impact> impact = exact::impact_between(point, reach, piece);
        if (!impact || (first && first->fraction <= impact->fraction)) continue;
        first = {impact->fraction, origin + impact->fraction * reach, -impact->normal, piece.shape};
    }
    return first;
}

}  // namespace shapekit
