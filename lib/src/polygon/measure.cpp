#include <shapekit/compound.h>

#include <numbers>

#include "collide/box_tree.h"
#include "collide/convex.h"
#include "geometry/mass.h"
#include "polygon/disjoint_sets.h"
#include "polygon/union.h"

namespace shapekit {
namespace {

using std::numbers::pi;

/// Sums triangles about the first vertex, so that distance from the origin costs no precision.
MassProperties measure_ring(std::span<const Vec2> ring) {
    double area = 0;
    Vec2 moment;
    double inertia = 0;
    for (std::size_t i = 2; i < ring.size(); ++i) {
        const Vec2 a = ring[i - 1] - ring[0];
        const Vec2 b = ring[i] - ring[0];
        const double triangle = cross(a, b) / 2;
        area += triangle;
        moment += triangle * (a + b);
        inertia += triangle * (dot(a, a) + dot(a, b) + dot(b, b));
    }
    if (area == 0) return {};
    const Vec2 centroid = moment / (3 * area);
    return {area, ring[0] + centroid, inertia / 6 - area * dot(centroid, centroid)};
}

MassProperties measure_piece(const Piece& piece) {
    if (!piece.is_circle()) return measure_ring(piece.vertices);
    const double area = pi * piece.radius * piece.radius;
    return {area, piece.center, area * piece.radius * piece.radius / 2};
}

Vec2 anchor_of(const Piece& piece) { return piece.is_circle() ? piece.center : piece.vertices[0]; }

/// How far `piece` may overlap another and still count whole: far below the promised error.
double slack_of(const Piece& piece, const Bounds& bounds) {
    return 1e-11 * measure_piece(piece).area / length(bounds.max - bounds.min);
}

/// Sets of pieces that overlap, directly or through others.
DisjointSets clusters_of(std::span<const Piece> pieces) {
    exact::PlacedPieces storage;
    const std::span<const exact::Convex> placed = storage.place(pieces, {}, {});
    const Vec2 origin = anchor_of(pieces[0]);
    std::vector<Aabb> boxes;
    std::vector<double> slack;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const Bounds& bounds = placed[i].bounds;
        boxes.push_back(aabb_around({bounds.min - origin, bounds.max - origin}));
        slack.push_back(slack_of(pieces[i], bounds));
    }
    BoxTree tree;
    tree.build(boxes);

    DisjointSets clusters(pieces.size());
    std::vector<std::uint32_t> near;
    for (const std::uint32_t i : tree.items()) {
        near.clear();
        tree.query(boxes[i], near);
        for (const std::uint32_t k : near) {
            if (k >= i || clusters.find(i) == clusters.find(k)) continue;
            const auto contact = exact::contact_between(placed[i], placed[k]);
            if (contact && contact->depth > std::min(slack[i], slack[k])) clusters.join(i, k);
        }
    }
    return clusters;
}

/// A circle becomes a polygon of the same area, whose sides stray 5e-5 of the radius at most.
Ring outline_of(const Piece& piece, Vec2 origin) {
    Ring ring = piece.vertices;
    for (Vec2& vertex : ring) vertex -= origin;
    if (!piece.is_circle()) return ring;
    constexpr int sides = 256;
    constexpr double step = 2 * pi / sides;
    const Rotation turn = Rotation::of(step);
    Vec2 spoke{piece.radius * std::sqrt(step / turn.sin), 0};
    for (int i = 0; i < sides; ++i, spoke = turn(spoke))
        ring.push_back(piece.center - origin + spoke);
    return ring;
}

MassProperties measure_cluster(std::span<const Piece> pieces,
                               std::span<const std::uint32_t> members) {
    if (members.size() == 1) return measure_piece(pieces[members[0]]);
    const Vec2 origin = anchor_of(pieces[members[0]]);
    std::vector<Ring> outlines;
    outlines.reserve(members.size());
    for (const std::uint32_t member : members)
        outlines.push_back(outline_of(pieces[member], origin));
    MassProperties total;
    for (const Ring& ring : unite(outlines)) total = combined(total, measure_ring(ring));
    total.centroid += origin;
    return total;
}

}  // namespace

MassProperties measure(const Compound& compound) {
    const std::span<const Piece> pieces = compound.pieces();
    if (pieces.empty()) return {};
    if (pieces.size() == 1) return measure_piece(pieces[0]);

    DisjointSets clusters = clusters_of(pieces);
    std::vector<std::vector<std::uint32_t>> members(pieces.size());
    for (std::uint32_t i = 0; i < pieces.size(); ++i) members[clusters.find(i)].push_back(i);
    MassProperties total;
    for (const std::vector<std::uint32_t>& cluster : members)
        if (!cluster.empty()) total = combined(total, measure_cluster(pieces, cluster));
    return total;
}

}  // namespace shapekit
