#include "world/surroundings.h"

#include <algorithm>

#include "collide/shape_cast.h"

namespace shapekit {
namespace {

/// A cast that nears a surface at a smaller sine than this only grazes it.
constexpr double least_approach = 1e-4;

void shift_by(PlacedPiece& piece, Vec2 shift) {
    for (Vec2& vertex : piece.vertices) vertex += shift;
}

/// Moves every side inwards. A very sharp corner retreats no more than a few times as far.
void shrink(PlacedPiece& piece, double by) {
    if (piece.radius > 0) {
        piece.radius -= by;
        return;
    }
    const std::vector<Vec2> outline = piece.vertices;
    const exact::Convex polygon{outline};
    for (std::size_t edge = 0; edge < outline.size(); ++edge) {
        const Vec2 before = polygon.outward(edge);
        const Vec2 after = polygon.outward(polygon.after(edge));
        piece.vertices[polygon.after(edge)] +=
            -by / std::max(1 + dot(before, after), 0.1) * (before + after);
    }
}

/// A one-way piece stops only what is wholly on its solid side. Its corners stop only what is on
/// them already, or drops from above their level.
bool passes(std::span<const PlacedPiece> movers, Vec2 way, const Surroundings::Hit& hit,
            double slop) {
    const Vec2 side = hit.piece->one_way;
    if (side == Vec2{}) return false;
    const bool is_new_corner = !hit.piece->bears && !hit.is_on_face();
    if (dot(hit.normal, side) < 0.1 || (is_new_corner && dot(way, side) > -0.9)) return true;
    const Vec2 above = is_new_corner ? side : hit.normal;
    return std::ranges::any_of(movers, [&](const PlacedPiece& mover) {
        return dot(furthest_point(mover, -above) - hit.point, above) < -slop;
    });
}

}  // namespace

Vec2 furthest_point(const PlacedPiece& piece, Vec2 direction) {
    const auto reach = [&](Vec2 vertex) { return dot(vertex, direction); };
    return std::ranges::max(piece.vertices, {}, reach) + piece.radius * direction;
}

exact::Convex convex_of(const PlacedPiece& piece) {
    return {piece.vertices, piece.radius, 0, bounds_around({&piece, 1}, 0)};
}

Bounds bounds_around(std::span<const PlacedPiece> pieces, double margin) {
    Bounds all = no_bounds;
    for (const PlacedPiece& piece : pieces) {
        const Vec2 reach = (piece.radius + margin) * Vec2{1, 1};
        for (const Vec2 vertex : piece.vertices)
            all = merged(all, {vertex - reach, vertex + reach});
    }
    return all;
}

bool Surroundings::Hit::is_on_face() const {
    if (piece->radius > 0) return true;
    const exact::Convex polygon{piece->vertices};
    for (std::size_t edge = 0; edge < polygon.vertices.size(); ++edge)
        if (dot(polygon.outward(edge), normal) > 1 - 1e-8) return true;
    return false;
}

Surroundings::Surroundings(const Space& space, BodyIndex body, double reach, Vec2 frame,
                           double seconds)
    : own_(space.engine.solid_pieces(body)) {
    if (own_.empty()) return;
    slop_ = std::ranges::min_element(own_, {}, &PlacedPiece::slop)->slop;
    others_ = space.engine.obstacles(body, bounds_around(own_, reach + 8 * slop_));
    const Vec2 center = space.engine.state(body).center;
    for (PlacedPiece& piece : own_) {
        shift_by(piece, -center);
        shrink(cores_.emplace_back(piece), skin());
    }
    for (PlacedPiece& piece : others_) {
        const RigidState state = space.engine.state(piece.body);
        shift_by(piece, -center);
        for (Vec2& vertex : piece.vertices)
            vertex += seconds * (velocity_at(state, vertex + center - state.center) - frame);
    }
}

bool Surroundings::overlaps(Vec2 shift) const {
    return std::ranges::any_of(cores_, [&](PlacedPiece own) {
        shift_by(own, shift);
        return std::ranges::any_of(others_, [&](const PlacedPiece& other) {
            return exact::contact_between(convex_of(own), convex_of(other)).has_value();
        });
    });
}

std::optional<Surroundings::Hit> Surroundings::first_hit(std::span<const PlacedPiece> movers,
                                                         Vec2 way, double distance) const {
    std::optional<Hit> first;
    for (std::size_t i = 0; i < movers.size(); ++i) {
        const exact::Convex own = convex_of(movers[i]);
        for (const PlacedPiece& piece : others_) {
            const auto impact = exact::impact_between(own, distance * way, convex_of(piece));
            if (!impact || dot(impact->normal, way) < least_approach) continue;
            const Hit hit{impact->fraction * distance, impact->point, -impact->normal, &piece, i};
            if ((!first || hit.distance < first->distance) && !passes(movers, way, hit, slop_))
                first = hit;
        }
    }
    return first;
}

std::optional<Surroundings::Hit> Surroundings::cast(Vec2 shift, Vec2 way, double distance) const {
    std::vector<PlacedPiece> movers = cores_;
    for (PlacedPiece& piece : movers) shift_by(piece, shift);
    std::optional<Hit> first = first_hit(movers, way, distance + skin());
    if (!first) return first;
    // The skin met the surface earlier: the more so at a corner, and the more it grazed.
    const Vec2 inward = -first->normal;
    const Vec2 thickness =
        furthest_point(own_[first->mover], inward) - furthest_point(cores_[first->mover], inward);
    first->distance -= dot(thickness, inward) / std::max(dot(inward, way), 0.05);
    return first;
}

std::optional<Surroundings::Hit> Surroundings::cast_ray(Vec2 from, Vec2 way,
                                                        double distance) const {
    const PlacedPiece point{.vertices = {from}};
    return first_hit({&point, 1}, way, distance);
}

}  // namespace shapekit
