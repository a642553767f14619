#include "collide/convex.h"

#include <tuple>

namespace shapekit::exact {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Gap reversed(const Gap& gap) { return {gap.distance, -gap.normal, gap.on_b, gap.on_a}; }

Gap gap_between_points(Vec2 a, Vec2 b) {
    const double distance = length(b - a);
    return {distance, distance > 0 ? (b - a) / distance : Vec2{1, 0}, a, b};
}

/// For any two pieces of which one or both are round.
Gap round_gap(const Convex& a, const Convex& b) {
    if (!b.is_round()) return reversed(round_gap(b, a));
    const Gap core = gap_to_point(a, b.vertices[0]);
    return {core.distance - (a.radius + b.radius), core.normal, core.on_a + a.radius * core.normal,
            core.on_b - b.radius * core.normal};
}

struct Face {
    double depth = infinity;
    std::size_t edge = 0;
};

/// The edge of `polygon` that `other` is least far behind; none if it is wholly beyond one.
std::optional<Face> shallowest_face(const Convex& polygon, const Convex& other) {
    Face best;
    for (std::size_t i = 0; i < polygon.vertices.size(); ++i) {
        const double beyond = clearance(polygon, i, other);
        if (beyond > 0) return std::nullopt;
        const double depth = -beyond / length(polygon.edge(i));
        if (depth < best.depth) best = {depth, i};
    }
    return best;
}

PieceContact face_contact(const Convex& polygon, Face face, const Convex& other) {
    PieceContact contact{.depth = face.depth, .normal = polygon.outward(face.edge)};
    const std::array<Vec2, 2> ends = facing_side(polygon, face.edge, other);
    const auto height = [&](Vec2 end) {
        return dot(end - polygon.vertices[face.edge], contact.normal);
    };
    // The deeper end always counts, even if rounding has lifted it clear.
    const double highest = std::max(0.0, std::min(height(ends[0]), height(ends[1])));
    for (std::size_t k = 0; k < (ends[0] == ends[1] ? 1 : 2); ++k) {
        if (height(ends[k]) <= highest)
            contact.points[contact.point_count++] = ends[k] - height(ends[k]) / 2 * contact.normal;
    }
    return contact;
}

std::optional<PieceContact> polygon_contact(const Convex& a, const Convex& b) {
    const std::optional<Face> face_a = shallowest_face(a, b);
    if (!face_a) return std::nullopt;
    const std::optional<Face> face_b = shallowest_face(b, a);
    if (!face_b) return std::nullopt;
    if (face_a->depth <= face_b->depth) return face_contact(a, *face_a, b);
    PieceContact contact = face_contact(b, *face_b, a);
    contact.normal = -contact.normal;
    return contact;
}

std::optional<PieceContact> round_contact(const Convex& a, const Convex& b) {
    const Gap gap = round_gap(a, b);
    if (gap.distance > 0) return std::nullopt;
    return PieceContact{.depth = -gap.distance,
                        .normal = gap.normal,
                        .points = {(gap.on_a + gap.on_b) / 2},
                        .point_count = 1};
}

}  // namespace

std::span<const Convex> PlacedPieces::place(std::span<const Piece> pieces, Rotation rotation,
                                            Vec2 offset) {
    std::size_t total = 0;
    for (const Piece& piece : pieces) total += std::max<std::size_t>(piece.vertices.size(), 1);
    if (vertices_.size() < total) vertices_.resize(total);
    if (pieces_.size() < pieces.size()) pieces_.resize(pieces.size());

    Vec2* next = vertices_.data();
    Convex* placed = pieces_.data();
    for (const Piece& piece : pieces) {
        const bool round = piece.is_circle();
        const std::span<const Vec2> own = round ? std::span{&piece.center, 1} : piece.vertices;
        Bounds bounds = no_bounds;
        for (const Vec2 vertex : own) {
            *next = rotation(vertex) + offset;
            bounds = merged(bounds, *next++);
        }
        const double radius = round ? piece.radius : 0;
        const double size = std::max({-bounds.min.x, -bounds.min.y, bounds.max.x, bounds.max.y});
        const double pad = radius + 1e-14 * (size + radius);
        *placed++ = {{next - own.size(), own.size()},
                     radius,
                     piece.shape,
                     {bounds.min - Vec2{pad, pad}, bounds.max + Vec2{pad, pad}}};
    }
    return {pieces_.data(), pieces.size()};
}

std::array<Vec2, 2> facing_side(const Convex& polygon, std::size_t edge, const Convex& other) {
    const Vec2 start = polygon.vertices[edge];
    const Vec2 along = polygon.edge(edge);
    const auto height = [&](Vec2 vertex) { return cross(vertex - start, along); };
    const auto deepest_vertex = std::ranges::min_element(other.vertices, {}, height);
    const auto tip = static_cast<std::size_t>(deepest_vertex - other.vertices.begin());
    const std::size_t before = (tip == 0 ? other.vertices.size() : tip) - 1;
    const auto slant = [&](std::size_t i) {
        return dot(other.edge(i), along) / length(other.edge(i));
    };
    const std::size_t side = slant(before) < slant(tip) ? before : tip;

    std::array ends{other.vertices[side], other.vertices[other.after(side)]};
    const Vec2 direction = other.edge(side);
    const double pace = dot(direction, along);
    if (pace == 0) return {*deepest_vertex, *deepest_vertex};
    for (Vec2& end : ends) {
        const double place = dot(end - start, along);
        end += (std::clamp(place, 0.0, dot(along, along)) - place) / pace * direction;
    }
    return ends;
}

/// Takes the normal from an edge where it can, since a tiny gap has no reliable direction.
Gap gap_to_point(const Convex& piece, Vec2 point) {
    if (piece.is_round()) return gap_between_points(piece.vertices[0], point);
    const auto over_edge = [&](std::size_t edge, double height) {
        const Vec2 normal = piece.outward(edge);
        return Gap{height, normal, point - height * normal, point};
    };
    std::size_t highest = 0;
    double height = -infinity;
    for (std::size_t i = 0; i < piece.vertices.size(); ++i) {
        const Vec2 edge = piece.edge(i);
        const Vec2 offset = point - piece.vertices[i];
        const double beyond = cross(offset, edge) / length(edge);
        if (beyond > 0 && dot(offset, edge) >= 0 && dot(offset, edge) <= dot(edge, edge))
            return over_edge(i, beyond);
        if (beyond <= height) continue;
        height = beyond;
        highest = i;
    }
    if (height <= 0) return over_edge(highest, height);
    const auto distance_squared = [&](Vec2 vertex) { return dot(point - vertex, point - vertex); };
    return gap_between_points(std::ranges::min(piece.vertices, {}, distance_squared), point);
}

std::optional<PieceContact> contact_between(const Convex& a, const Convex& b) {
    std::optional<PieceContact> contact =
        a.is_round() || b.is_round() ? round_contact(a, b) : polygon_contact(a, b);
    if (contact) {
        contact->shape_a = a.shape;
        contact->shape_b = b.shape;
    }
    return contact;
}

Gap gap_between(const Convex& a, const Convex& b) {
    if (a.is_round() || b.is_round()) return round_gap(a, b);
    Gap best{infinity};
    for (const Vec2 vertex : b.vertices)
        if (const Gap gap = gap_to_point(a, vertex); gap.distance < best.distance) best = gap;
    for (const Vec2 vertex : a.vertices)
        if (const Gap gap = gap_to_point(b, vertex); gap.distance < best.distance)
            best = reversed(gap);
    best.distance = std::max(best.distance, 0.0);
    return best;
}

void finish_contacts(std::span<PieceContact> contacts, Vec2 origin) {
    for (PieceContact& contact : contacts)
        for (std::size_t k = 0; k < contact.point_count; ++k) contact.points[k] += origin;
    // Pieces of one shape are ordered by place, so that the order of finding them cannot show.
    std::ranges::sort(contacts, {}, [](const PieceContact& c) {
        return std::tuple(c.shape_a, c.shape_b, c.points[0].x, c.points[0].y, c.depth, c.normal.x,
                          c.normal.y, c.point_count, c.points[1].x, c.points[1].y);
    });
}

}  // namespace shapekit::exact
