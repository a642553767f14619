#include <shapekit/compound.h>

#include <numbers>

#include "geometry/piece.h"
#include "polygon/disjoint_sets.h"
#include "polygon/union.h"

namespace shapekit {
namespace {

using std::numbers::pi;

/// Joins two regions that do not overlap. A hole has negative area and inertia.
MassProperties combined(const MassProperties& a, const MassProperties& b) {
    const double area = a.area + b.area;
    if (a.area == 0) return b;
    if (b.area == 0 || area == 0) return a;
    const Vec2 apart = b.centroid - a.centroid;
    const double share = b.area / area;
    return {area, a.centroid + share * apart,
            a.inertia + b.inertia + a.area * share * dot(apart, apart)};
}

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

/// Whether `other` lies beyond one of the edges of `polygon`, or within `slack` of doing so.
bool has_parting_edge(const Piece& polygon, const Piece& other, double slack) {
    if (polygon.is_circle()) return false;
    const std::span<const Vec2> points =
        other.is_circle() ? std::span{&other.center, 1} : std::span{other.vertices};
    const double margin = slack - (other.is_circle() ? other.radius : 0);
    Vec2 from = polygon.vertices.back();
    for (const Vec2 to : polygon.vertices) {
        const double most = margin * length(to - from);
        const auto beyond = [&](Vec2 point) { return cross(to - from, point - from) <= most; };
        if (std::ranges::all_of(points, beyond)) return true;
        from = to;
    }
    return false;
}

/// How far `piece` may overlap another and still count whole: far below the promised error.
double slack_of(const Piece& piece, const Bounds& bounds) {
    return 1e-11 * measure_piece(piece).area / length(bounds.max - bounds.min);
}

bool pieces_overlap(const Piece& a, const Piece& b, double slack) {
    if (a.is_circle() && b.is_circle())
        return length(b.center - a.center) < a.radius + b.radius - slack;
    if (has_parting_edge(a, b, slack) || has_parting_edge(b, a, slack)) return false;
    if (!a.is_circle() && !b.is_circle()) return true;
    const Piece& circle = a.is_circle() ? a : b;
    const Piece& polygon = a.is_circle() ? b : a;
    const Vec2 corner = std::ranges::min(polygon.vertices, {}, [&](Vec2 vertex) {
        return dot(vertex - circle.center, vertex - circle.center);
    });
    const Vec2 axis = corner - circle.center;
    const double least = (circle.radius - slack) * length(axis);
    return std::ranges::any_of(
        polygon.vertices, [&](Vec2 vertex) { return dot(vertex - circle.center, axis) <= least; });
}

/// Sets of pieces that overlap, directly or through others.
DisjointSets clusters_of(std::span<const Piece> pieces) {
    std::vector<Bounds> bounds;
    std::vector<double> slack;
    for (const Piece& piece : pieces) {
        bounds.push_back(bounds_of(piece));
        slack.push_back(slack_of(piece, bounds.back()));
    }
    DisjointSets clusters(pieces.size());
    for (std::uint32_t i = 0; i < pieces.size(); ++i) {
        for (std::uint32_t k = 0; k < i; ++k) {
            if (overlaps(bounds[i], bounds[k]) && clusters.find(i) != clusters.find(k) &&
                pieces_overlap(pieces[i], pieces[k], std::min(slack[i], slack[k])))
                clusters.join(i, k);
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
