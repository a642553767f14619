#include "collide/shape_cast.h"

namespace shapekit::exact {
namespace {

/// The same meeting as seen from b, which stood still while a moved.
std::optional<Impact> reversed(std::optional<Impact> impact, Vec2 move) {
    if (impact)
        *impact = {impact->fraction, impact->point + impact->fraction * move, -impact->normal};
    return impact;
}

std::optional<CastHit> cast_at_point(Vec2 point, Vec2 from, Vec2 move, double radius) {
    const std::optional<double> fraction = time_to_reach(from - point, move, radius);
    if (!fraction || *fraction > 1) return std::nullopt;
    return CastHit{*fraction, gap_to_point({{&point, 1}}, from + *fraction * move).normal};
}

/// Against one edge of a polygon, ends apart.
std::optional<CastHit> cast_at_edge(const Convex& polygon, std::size_t edge, Vec2 from, Vec2 move,
                                    double radius) {
    const Vec2 start = polygon.vertices[edge];
    const Vec2 along = polygon.edge(edge);
    if (cross(along, move) <= 0) return std::nullopt;
    const Vec2 normal = polygon.outward(edge);
    const double fraction = (radius - dot(normal, from - start)) / dot(normal, move);
    if (fraction < 0 || fraction > 1) return std::nullopt;
    const double place = dot(along, from + fraction * move - start);
    if (place < 0 || place > dot(along, along)) return std::nullopt;
    return CastHit{fraction, normal};
}

/// For a circle that starts clear of the piece.
std::optional<CastHit> cast_from_apart(const Convex& piece, Vec2 from, Vec2 move, double radius) {
    std::optional<CastHit> first;
    for (std::size_t i = 0; i < piece.vertices.size(); ++i) {
        // A line enters a convex region once, so a hit on an edge is the first.
        if (const auto hit = cast_at_edge(piece, i, from, move, radius)) return hit;
        const auto hit = cast_at_point(piece.vertices[i], from, move, piece.radius + radius);
        if (hit && (!first || hit->fraction < first->fraction)) first = hit;
    }
    return first;
}

/// Starts where the circle is nearly there, since a far start would cost precision.
std::optional<Impact> circle_impact(const Convex& circle, Vec2 move, const Convex& other) {
    const double size = length(other.bounds.max - other.bounds.min) + circle.radius;
    const double to_go = length(other.vertices[0] - circle.vertices[0]) - 2 * size;
    const double skipped = to_go > 64 * size ? std::min(to_go / length(move), 1.0) : 0;
    const Vec2 from = circle.vertices[0] + skipped * move;
    const Vec2 rest = (1 - skipped) * move;
    const std::optional<CastHit> hit = cast_from_apart(other, from, rest, circle.radius);
    if (!hit) return std::nullopt;
    return Impact{skipped + (1 - skipped) * hit->fraction,
                  from + hit->fraction * rest - circle.radius * hit->normal, -hit->normal};
}

/// The part of a move during which no edge of either polygon parts them.
struct Window : CastInterval {
    const Convex* owner = nullptr;  ///< Of the last edge to be crossed.
    std::size_t edge = 0;

    /// `other` slides by `move`, as seen from `polygon`.
    void narrow(const Convex& polygon, const Convex& other, Vec2 move) {
        for (std::size_t i = 0; i < polygon.vertices.size(); ++i) {
            if (!clip(clearance(polygon, i, other), cross(polygon.edge(i), move))) continue;
            owner = &polygon;
            edge = i;
        }
    }
};

/// Where `other`, sliding by `move`, crosses the window's edge: the middle, if side meets side.
Impact crossing(const Window& window, const Convex& other, Vec2 move) {
    const Convex& polygon = *window.owner;
    const double fraction = std::max(window.enter, 0.0);
    const Vec2 outward = polygon.outward(window.edge);
    std::vector<Vec2> moved;
    for (const Vec2 vertex : other.vertices) moved.push_back(vertex + fraction * move);
    if (other.is_round()) return {fraction, moved[0], -outward};
    const auto [first, second] = facing_side(polygon, window.edge, {moved});
    const double rise = dot(second - first, outward);
    if (std::abs(rise) <= 1e-12 * length(second - first))
        return {fraction, (first + second) / 2, -outward};
    return {fraction, rise > 0 ? first : second, -outward};
}

/// a may also be a point without a radius.
std::optional<Impact> polygon_impact(const Convex& a, Vec2 move, const Convex& b) {
    Window window;
    window.narrow(b, a, move);
    if (!a.is_round()) window.narrow(a, b, -move);
    if (window.owner == nullptr || window.empty()) return std::nullopt;
    return window.owner == &b ? crossing(window, a, move)
                              : reversed(crossing(window, b, -move), move);
}

std::optional<Impact> impact_from_apart(const Convex& a, Vec2 move, const Convex& b) {
    if (b.is_round() && !a.is_round()) return reversed(circle_impact(b, -move, a), move);
    return a.radius > 0 || b.is_round() ? circle_impact(a, move, b) : polygon_impact(a, move, b);
}

}  // namespace

std::optional<Impact> impact_between(const Convex& a, Vec2 move, const Convex& b) {
    if (const std::optional<PieceContact> contact = contact_between(a, b)) {
        const Vec2 middle = (contact->points[0] + contact->points[contact->point_count - 1]) / 2;
        return Impact{0, middle, contact->normal, a.shape, b.shape};
    }
    std::optional<Impact> impact = impact_from_apart(a, move, b);
    if (impact) {
        impact->shape_a = a.shape;
        impact->shape_b = b.shape;
    }
    return impact;
}

}  // namespace shapekit::exact

namespace shapekit {

std::optional<CastHit> cast_circle(const Piece& piece, Vec2 from, Vec2 move, double radius) {
    const exact::Convex convex = piece.is_circle() ? exact::Convex{{&piece.center, 1}, piece.radius}
                                                   : exact::Convex{piece.vertices};
    const exact::Gap start = exact::gap_to_point(convex, from);
    const double distance = start.distance - convex.radius;
    if (distance <= radius) return CastHit{0, start.normal, radius - distance};
    if (distance - radius > -dot(start.normal, move)) return std::nullopt;
    return exact::cast_from_apart(convex, from, move, radius);
}

}  // namespace shapekit
