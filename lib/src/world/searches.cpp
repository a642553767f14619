#include "world/searches.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "collide/plain_ray.h"
#include "geometry/piece.h"

namespace shapekit {
namespace {

using exact::Convex;

/// Of a body with more pieces, only those near a hit are asked about its normal.
constexpr std::size_t few_pieces = 8;

/// Pieces that are met within this share of a move of the first could be met before it, by
/// rounding.
constexpr double near_tie = 1e-9;

bool is_sought(const Space& space, BodyIndex body, const Piece& piece, const QueryFilter& filter) {
    const Filter& own = space.bodies.filter(body);
    if (filter.groups != all_groups && (own.belongs_to & filter.groups) == 0) return false;
    if (!filter.sensors && space.bodies[body].surface(piece.shape).sensor) return false;
    return filter.except != space.bodies.id_of(body) &&
           (!filter.as || can_collide(*filter.as, own));
}

Bounds bounds_of_probe(const Searches::Probe& probe) {
    if (probe.pieces.empty()) return {probe.pose.position, probe.pose.position};
    const Rotation turn = Rotation::of(probe.pose.angle);
    Bounds all = no_bounds;
    for (const Piece& piece : probe.pieces)
        all = merged(all, bounds_of(piece, turn, probe.pose.position));
    return all;
}

double magnitude_of(Vec2 v) { return std::abs(v.x) + std::abs(v.y); }

/// A million times the rounding of a ray's test against the piece.
double margin_for(const Convex& piece, Vec2 start, Vec2 frame) {
    return 1e-9 * (magnitude_of(piece.bounds.min) + magnitude_of(piece.bounds.max) +
                   magnitude_of(start)) +
           1e-12 * magnitude_of(frame);
}

bool any_contact(std::span<const Convex> some, const Convex& other) {
    return std::ranges::any_of(some, [&](const Convex& one) {
        return overlaps(one.bounds, other.bounds) && exact::contact_between(one, other);
    });
}

/// For a polygon, the axes that could part them are the box's own, and its edges' normals. Only the
/// box's nearest sides are used, so the others may be as far away as they like.
bool touches_box(const Convex& piece, const Bounds& box) {
    if (piece.is_round()) {
        const Vec2 center = piece.vertices[0];
        const Vec2 nearest{std::clamp(center.x, box.min.x, box.max.x),
                           std::clamp(center.y, box.min.y, box.max.y)};
        return length(center - nearest) <= piece.radius;
    }
    Bounds bounds = no_bounds;
    for (std::size_t i = 0; i < piece.vertices.size(); ++i) {
        const Vec2 edge = piece.edge(i);
        const Vec2 deepest{edge.y > 0 ? box.min.x : box.max.x, edge.x > 0 ? box.max.y : box.min.y};
        if (cross(edge, deepest - piece.vertices[i]) < 0) return false;
        bounds = merged(bounds, piece.vertices[i]);
    }
    return overlaps(bounds, box);
}

}  // namespace

std::span<const Convex> Searches::place_probe(const Probe& probe, Vec2 frame) {
    point_ = probe.pose.position - frame;
    if (!probe.pieces.empty())
        return probe_.place(probe.pieces, Rotation::of(probe.pose.angle), point_);
    point_piece_ = {{&point_, 1}, 0, 0, {point_, point_}};
    return {&point_piece_, 1};
}

/// Lengths are measured from where `cast_ray` and `first_impact` measure them, to round alike.
std::optional<Searches::Meeting> Searches::meet(const Space& space, const Probe& probe, Vec2 move,
                                                BodyIndex body, std::span<const Piece> pieces) {
    const Pose pose = space.engine.state(body).pose;
    const bool is_ray = probe.pieces.empty();
    const Vec2 frame = is_ray ? pose.position : probe.pose.position;
    const std::span<const Convex> own = place_probe(probe, frame);
    const std::span<const Convex> theirs =
        placed_.place(pieces, Rotation::of(pose.angle), pose.position - frame);
    if (is_ray && theirs.size() == 1) {
        const exact::PlainRay ray =
            exact::cast_plain_ray(theirs[0], point_, move, margin_for(theirs[0], point_, frame));
        if (ray.is_plain && !ray.hits) return std::nullopt;
        if (ray.is_plain)
            return Meeting{body, {ray.fraction, {}, ray.normal, {}, ray.depth}, theirs[0].shape};
    }
    exact::Obstacles obstacles(own, theirs, frame);
    if (!is_ray && own.size() * theirs.size() > 1) obstacles.build_trees();
    std::optional<exact::FirstTouch> touch = exact::first_touch(obstacles, move);
    if (!touch) return std::nullopt;
    touch->point += frame;
    return Meeting{body, *touch, touch->pair.b->shape};
}

/// The first piece to be met may be met on a buried face, or lead out into the next.
Searches::Meeting Searches::meet_as_one_solid(const Space& space, const Probe& probe, Vec2 move,
                                              const QueryFilter& filter, const Meeting& first) {
    const std::span<const Piece> all = space.bodies[first.body].shape.pieces();
    if (all.size() == 1) return first;
    if (all.size() <= few_pieces && filter.sensors)
        return meet(space, probe, move, first.body, all).value_or(first);
    const Bounds start = bounds_of_probe(probe);
    const Vec2 shift = first.touch.fraction * move;
    for (double room = 0;;) {
        found_.clear();
        space.engine.find_pieces(
            grown({start.min + shift, start.max + shift}, room),
            [&](BodyIndex body, std::uint32_t piece) {
                if (body == first.body && is_sought(space, body, all[piece], filter))
                    found_.push_back(piece);
            });
        std::ranges::sort(found_);
        found_.erase(std::ranges::unique(found_).begin(), found_.end());
        std::vector<Piece> near(found_.size());
        std::ranges::transform(found_, near.begin(),
                               [&](std::uint32_t piece) { return all[piece]; });
        if (near.empty()) return first;
        const Meeting whole = meet(space, probe, move, first.body, near).value_or(first);
        if (whole.touch.depth <= room) return whole;
        room = 2 * whole.touch.depth;  // The way out leaves the pieces that were asked.
    }
}

std::optional<BodyHit> Searches::cast(const Space& space, const Probe& probe, Vec2 move,
                                      const QueryFilter& filter) {
    std::optional<Meeting> first;
    double limit = 1;
    space.engine.find_pieces(
        bounds_of_probe(probe), move, limit, [&](BodyIndex body, std::uint32_t piece) {
            const std::span<const Piece> one = space.bodies[body].shape.pieces().subspan(piece, 1);
            if (!is_sought(space, body, one[0], filter)) return;
            const std::optional<Meeting> met = meet(space, probe, move, body, one);
            if (!met || (first && std::tie(first->touch.fraction, first->body) <=
                                      std::tie(met->touch.fraction, body)))
                return;
            first = met;
            limit = std::min(met->touch.fraction * (1 + near_tie), 1.0);
        });
    if (!first) return std::nullopt;
    const auto [body, touch, shape] = meet_as_one_solid(space, probe, move, filter, *first);
    const Vec2 point =
        probe.pieces.empty() ? probe.pose.position + touch.fraction * move : touch.point;
    return BodyHit{space.bodies.id_of(body), shape, touch.fraction, point, touch.normal};
}

std::vector<BodyId> Searches::collect(const Space& space, const Bounds& bounds,
                                      const QueryFilter& filter,
                                      FunctionRef<bool(const Piece&, const Pose&)> touches) {
    found_.clear();
    space.engine.find_pieces(bounds, [&](BodyIndex body, std::uint32_t index) {
        if (!found_.empty() && found_.back() == body) return;
        const Piece& piece = space.bodies[body].shape.pieces()[index];
        if (is_sought(space, body, piece, filter) && touches(piece, space.engine.state(body).pose))
            found_.push_back(body);
    });
    std::ranges::sort(found_);
    std::vector<BodyId> bodies(found_.begin(), std::ranges::unique(found_).begin());
    for (BodyId& body : bodies) body = space.bodies.id_of(body);
    return bodies;
}

std::vector<BodyId> Searches::overlapping(const Space& space, const Probe& probe,
                                          const QueryFilter& filter) {
    const Vec2 frame = probe.pose.position;
    const std::span<const Convex> own = place_probe(probe, frame);
    return collect(
        space, bounds_of_probe(probe), filter, [&](const Piece& piece, const Pose& pose) {
            const auto theirs =
                placed_.place({&piece, 1}, Rotation::of(pose.angle), pose.position - frame);
            if (!probe.pieces.empty()) return any_contact(own, theirs[0]);
            // As for a ray, so that rounding opens no seam.
            const exact::Obstacles obstacles(own, theirs, frame);
            return exact::gap_to_point(theirs[0], {}).distance <=
                   theirs[0].radius + obstacles.slack();
        });
}

std::vector<BodyId> Searches::overlapping(const Space& space, const Bounds& box,
                                          const QueryFilter& filter) {
    return collect(space, box, filter, [&](const Piece& piece, const Pose& pose) {
        return touches_box(placed_.place({&piece, 1}, Rotation::of(pose.angle), {})[0],
                           {box.min - pose.position, box.max - pose.position});
    });
}

}  // namespace shapekit
