#include "collide/query.h"

#include "collide/first_touch.h"

namespace shapekit {
namespace {

using exact::Convex;
using exact::PieceTree;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// A compound's pieces at a pose, measured from `origin`.
struct PlacedCompound {
    PlacedCompound(const Compound& compound, const Pose& pose, Vec2 origin)
        : pieces(
              storage.place(compound.pieces(), Rotation::of(pose.angle), pose.position - origin)) {}

    exact::PlacedPieces storage;
    std::span<const Convex> pieces;
};

/// For `pieces` that are measured from `frame`. The hit's `shape` is a place among them.
std::optional<RayHit> cast_at_pieces(std::span<const Convex> pieces, Vec2 frame, Vec2 origin,
                                     Vec2 reach) {
    const Vec2 start = origin - frame;
    const Convex point{{&start, 1}, 0, 0, {start, start}};
    exact::Obstacles obstacles({&point, 1}, pieces, frame);
    const std::optional<exact::FirstTouch> touch = exact::first_touch(obstacles, reach);
    if (!touch) return std::nullopt;
    return RayHit{touch->fraction, origin + touch->fraction * reach, touch->normal,
                  std::size_t(touch->pair.b - pieces.data())};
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
    const PlacedCompound placed_a(a, pose_a, origin);
    const PlacedCompound placed_b(b, pose_b, origin);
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
    PieceTree(placed_a.pieces)
        .search(PieceTree(placed_b.pieces), result.distance, exact::distance_between, visit);
    if (!result.colliding()) return result;

    exact::finish_contacts(result.contacts, origin);
    return collision_from(std::move(result.contacts));
}

std::optional<Impact> first_impact(const Compound& a, const Pose& pose_a, Vec2 move,
                                   const Compound& b, const Pose& pose_b) {
    if (a.pieces().empty() || b.pieces().empty()) return std::nullopt;
    const Vec2 origin = pose_a.position;
    const PlacedCompound placed_a(a, pose_a, origin);
    const PlacedCompound placed_b(b, pose_b, origin);
    exact::Obstacles obstacles(placed_a.pieces, placed_b.pieces, origin);
    if (placed_a.pieces.size() > 1 || placed_b.pieces.size() > 1) obstacles.build_trees();
    const std::optional<exact::FirstTouch> touch = exact::first_touch(obstacles, move);
    if (!touch) return std::nullopt;
    return Impact{touch->fraction, touch->point + origin, -touch->normal, touch->pair.a->shape,
                  touch->pair.b->shape};
}

std::optional<RayHit> cast_ray(const Compound& compound, const Pose& pose, Vec2 origin,
                               Vec2 reach) {
    const PlacedCompound placed(compound, pose, pose.position);
    std::optional<RayHit> hit = cast_at_pieces(placed.pieces, pose.position, origin, reach);
    if (hit) hit->shape = placed.pieces[hit->shape].shape;
    return hit;
}

std::optional<std::pair<std::size_t, RayHit>> cast_ray_at_all(std::span<const Collider> colliders,
                                                              Vec2 origin, Vec2 reach) {
    if (colliders.empty()) return std::nullopt;
    const auto remoteness = [&](const Collider& collider) {
        return dot(collider.pose.position - origin, collider.pose.position - origin);
    };
    const Vec2 frame = std::ranges::min_element(colliders, {}, remoteness)->pose.position;
    std::vector<PlacedCompound> bodies;
    bodies.reserve(colliders.size());
    std::vector<Convex> pieces;
    for (const Collider& collider : colliders) {
        const auto own = bodies.emplace_back(collider.shape, collider.pose, frame).pieces;
        pieces.insert(pieces.end(), own.begin(), own.end());
    }
    std::optional<RayHit> hit = cast_at_pieces(pieces, frame, origin, reach);
    if (!hit) return std::nullopt;
    std::size_t body = 0;
    while (hit->shape >= bodies[body].pieces.size()) hit->shape -= bodies[body++].pieces.size();
    hit->shape = bodies[body].pieces[hit->shape].shape;
    return std::pair(body, *hit);
}

}  // namespace shapekit
