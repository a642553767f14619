#include "dynamics/narrow_phase/escape.h"

#include "collide/shape_cast.h"

namespace shapekit {
namespace {

/// Of pieces passed, in all directions together. A body deeper than this takes the likeliest way.
constexpr int most_strides = 1024;

/// Calls `visit` for the pieces of the solid whose boxes overlap `bounds`.
void for_each_near(const BroadPhase& broad_phase, const Bounds& bounds, Solid solid,
                   const auto& visit) {
    const Aabb box = aabb_around(bounds);
    std::vector<IndexPair> hits;
    broad_phase.query({&box, 1}, hits);
    for (const IndexPair hit : hits) {
        if (solid(hit.b)) visit(hit.b);
    }
}

/// How much further `own`, moved along `way`, must go to be clear of the pieces that it is then in.
double stride_of(const Bodies& bodies, const BroadPhase& broad_phase, PieceIndex own,
                 const Escape& way, double margin, Solid solid) {
    const Vec2 origin = bodies.center_of(own) + way.distance * way.direction;
    const PlacedHull moved(bodies, own, bodies.center_of(own));
    const Bounds bounds = moved.convex().bounds;
    double stride = 0;
    for_each_near(
        broad_phase, {bounds.min + origin, bounds.max + origin}, solid, [&](PieceIndex piece) {
            const PlacedHull inside(bodies, piece, origin);
            const auto contact = exact::contact_between(moved.convex(), inside.convex());
            if (!contact || contact->depth <= margin) return;
            // Where it leaves is where it would first touch, coming back from afar.
            const double far =
                2.01 * (bodies.shapes[own].center.outer + bodies.shapes[piece].center.outer);
            const PlacedHull behind(bodies, piece, origin + far * way.direction);
            const auto impact =
                exact::impact_between(moved.convex(), -far * way.direction, behind.convex());
            stride = std::max({stride, margin, impact ? (1 - impact->fraction) * far : 0});
        });
    return stride;
}

}  // namespace

PlacedHull::PlacedHull(const Bodies& bodies, PieceIndex piece, Vec2 origin)
    : PlacedHull(bodies, piece, bodies.center_of(piece) - origin,
                 bodies.rotation[bodies.pieces[piece].slot].value()) {}

PlacedHull::PlacedHull(const Bodies& bodies, PieceIndex piece, Vec2 center, Rotation rotation)
    : radius_(bodies.shapes[piece].center.radius) {
    for (const Corner& corner : bodies.corners_of(piece))
        vertices_[count_++] = center + rotation({corner.x, corner.y});
    if (count_ == 0) vertices_[count_++] = center;
    for (const Vec2 vertex : std::span(vertices_).first(count_))
        bounds_ =
            merged(bounds_, {vertex - Vec2{radius_, radius_}, vertex + Vec2{radius_, radius_}});
}

bool is_inside(const Bodies& bodies, const BroadPhase& broad_phase, Vec2 point, double margin,
               Solid solid) {
    bool inside = false;
    for_each_near(broad_phase, {point, point}, solid, [&](PieceIndex piece) {
        const PlacedHull hull(bodies, piece, point);
        inside |= exact::gap_to_point(hull.convex(), {}).distance <= hull.convex().radius + margin;
    });
    return inside;
}

Escape find_escape(const Bodies& bodies, const BroadPhase& broad_phase, BodyIndex body,
                   std::span<const Vec2> directions, double margin, Solid solid) {
    std::vector<Escape> ways;
    for (const Vec2 direction : directions) ways.push_back({direction});
    const BodyInfo& about = bodies.info[body];
    for (int strides = 0;; ++strides) {
        Escape& way = *std::ranges::min_element(ways, {}, &Escape::distance);
        double stride = 0;
        for (std::uint32_t i = 0; i < about.piece_count; ++i) {
            const PieceIndex own = about.first_piece + i;
            if (bodies.surface(own).sensor) continue;
            stride = std::max(stride, stride_of(bodies, broad_phase, own, way, margin, solid));
        }
        if (stride == 0 || strides == most_strides) return way;
        way.distance += stride;
    }
}

}  // namespace shapekit
