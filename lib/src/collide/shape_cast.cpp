#include "collide/shape_cast.h"

namespace shapekit {
namespace {

/// The way out of a piece from a point, and how far outside the point is; negative inside.
struct Clearance {
    Vec2 normal;
    double distance = -std::numeric_limits<double>::infinity();
};

Clearance clearance_from(Vec2 center, Vec2 point) {
    const double distance = length(point - center);
    return {distance > 0 ? (point - center) / distance : Vec2{1, 0}, distance};
}

Vec2 outward_normal(Vec2 edge) { return Vec2{edge.y, 0 - edge.x} / length(edge); }

Clearance clearance_of(const Piece& piece, Vec2 point) {
    if (piece.is_circle()) {
        const Clearance center = clearance_from(piece.center, point);
        return {center.normal, center.distance - piece.radius};
    }
    Clearance face;
    Vec2 corner = piece.vertices.back();
    Vec2 tail = corner;
    for (const Vec2 head : piece.vertices) {
        const Vec2 edge = head - tail;
        const Vec2 normal = outward_normal(edge);
        const double distance = dot(normal, point - tail);
        if (distance > 0 && dot(edge, point - tail) >= 0 && dot(edge, point - head) <= 0)
            return {normal, distance};
        if (distance > face.distance) face = {normal, distance};
        if (dot(point - head, point - head) < dot(point - corner, point - corner)) corner = head;
        tail = head;
    }
    return face.distance <= 0 ? face : clearance_from(corner, point);
}

std::optional<CastHit> sweep_to_circle(Vec2 center, double radius, Vec2 from, Vec2 move) {
    const std::optional<double> fraction = time_to_reach(from - center, move, radius);
    if (!fraction || *fraction > 1) return std::nullopt;
    return CastHit{*fraction, clearance_from(center, from + *fraction * move).normal};
}

std::optional<CastHit> sweep_to_face(Vec2 tail, Vec2 head, double radius, Vec2 from, Vec2 move) {
    const Vec2 edge = head - tail;
    if (cross(edge, move) <= 0) return std::nullopt;
    const Vec2 normal = outward_normal(edge);
    const double fraction = (radius - dot(normal, from - tail)) / dot(normal, move);
    if (fraction < 0 || fraction > 1) return std::nullopt;
    const double along = dot(edge, from + fraction * move - tail);
    if (along >= 0 && along <= dot(edge, edge)) return CastHit{fraction, normal};
    return std::nullopt;
}

}  // namespace

std::optional<CastHit> cast_circle(const Piece& piece, Vec2 from, Vec2 move, double radius) {
    const Clearance start = clearance_of(piece, from);
    if (start.distance <= radius) return CastHit{0, start.normal, radius - start.distance};
    if (start.distance - radius > -dot(start.normal, move)) return std::nullopt;
    if (piece.is_circle()) return sweep_to_circle(piece.center, piece.radius + radius, from, move);

    std::optional<CastHit> first;
    Vec2 tail = piece.vertices.back();
    for (const Vec2 head : piece.vertices) {
        // A line enters a convex region once, so a hit on a face is the first.
        if (const auto face = sweep_to_face(tail, head, radius, from, move)) return face;
        const auto corner = sweep_to_circle(head, radius, from, move);
        if (corner && (!first || corner->fraction < first->fraction)) first = corner;
        tail = head;
    }
    return first;
}

}  // namespace shapekit
