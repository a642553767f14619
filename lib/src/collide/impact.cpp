#include "collide/convex.h"

namespace shapekit::exact {
namespace {

/// The same meeting as seen from b, which stood still while a moved.
std::optional<Impact> reversed(std::optional<Impact> impact, Vec2 move) {
    if (impact)
        *impact = {impact->fraction, impact->point + impact->fraction * move, -impact->normal};
    return impact;
}

/// A circle that slides by `move` against a point. Works from the closest approach, which keeps
/// its precision when the move is much longer than the radius.
std::optional<Impact> meet_point(Vec2 center, double radius, Vec2 move, Vec2 point) {
    const Vec2 apart = point - center;
    const double speed_squared = dot(move, move);
    const double miss = cross(move, apart);
    const double room = radius * radius * speed_squared - miss * miss;
    if (radius == 0 || dot(apart, move) <= 0 || room < 0) return std::nullopt;
    const double fraction = (dot(apart, move) - std::sqrt(room)) / speed_squared;
    if (fraction > 1) return std::nullopt;
    const Vec2 normal = std::sqrt(room) * move + miss * perpendicular(move);
    return Impact{std::max(fraction, 0.0), point, normal / length(normal)};
}

/// A circle that slides by `move` against one edge of a polygon, ends apart.
std::optional<Impact> meet_edge(Vec2 center, double radius, Vec2 move, const Convex& polygon,
                                std::size_t edge) {
    const Vec2 along = polygon.edge(edge);
    const double beyond = cross(center - polygon.vertices[edge], along);
    const double closing = cross(along, move);
    const double to_go = beyond - radius * length(along);
    if (closing <= 0 || beyond < 0 || to_go > closing) return std::nullopt;
    const double fraction = std::max(to_go / closing, 0.0);
    const Vec2 reached = center + fraction * move;
    const double place = dot(reached - polygon.vertices[edge], along);
    if (place < 0 || place > dot(along, along)) return std::nullopt;
    const Vec2 normal = -polygon.outward(edge);
    return Impact{fraction, reached + radius * normal, normal};
}

std::optional<Impact> circle_impact(const Convex& circle, Vec2 move, const Convex& other) {
    const Vec2 center = circle.vertices[0];
    std::optional<Impact> first;
    const auto keep = [&](const std::optional<Impact>& impact) {
        if (impact && (!first || impact->fraction < first->fraction)) first = impact;
    };
    for (std::size_t i = 0; i < other.vertices.size(); ++i) {
        if (!other.is_round()) keep(meet_edge(center, circle.radius, move, other, i));
        keep(meet_point(center, circle.radius + other.radius, move, other.vertices[i]));
    }
    if (first) first->point -= other.radius * first->normal;
    return first;
}

/// The part of a move during which no edge of either polygon parts them.
struct Window {
    double opens = -std::numeric_limits<double>::infinity();
    double closes = 1;
    const Convex* owner = nullptr;  ///< Of the last edge to be crossed.
    std::size_t edge = 0;

    /// `other` slides by `move`, as seen from `polygon`.
    void narrow(const Convex& polygon, const Convex& other, Vec2 move) {
        for (std::size_t i = 0; i < polygon.vertices.size(); ++i) {
            const double beyond = clearance(polygon, i, other);
            const double closing = cross(polygon.edge(i), move);
            if (closing < 0) closes = std::min(closes, beyond / closing);
            if (closing == 0 && beyond > 0) closes = -1;
            if (closing > 0 && beyond / closing > opens)
                *this = {beyond / closing, closes, &polygon, i};
        }
    }
};

/// Where `other`, sliding by `move`, crosses the window's edge: the middle, if side meets side.
Impact crossing(const Window& window, const Convex& other, Vec2 move) {
    const Convex& polygon = *window.owner;
    const double fraction = std::max(window.opens, 0.0);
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
    if (window.owner == nullptr || std::max(window.opens, 0.0) > window.closes) return std::nullopt;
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
