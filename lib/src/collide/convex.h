#pragma once

#include <shapekit/query.h>

#include <optional>
#include <span>
#include <vector>

#include "geometry/vector.h"

// Exact queries on two pieces. Callers place both near the origin, so that no precision is lost.

namespace shapekit::exact {

/// A piece in place: a polygon, or one point with a radius.
struct Convex {
    std::span<const Vec2> vertices;
    double radius = 0;
    std::size_t shape = 0;
    Bounds bounds;  ///< A little generous, to cover rounding.

    bool is_round() const { return vertices.size() == 1; }
    std::size_t after(std::size_t i) const { return i + 1 == vertices.size() ? 0 : i + 1; }
    Vec2 edge(std::size_t i) const { return vertices[after(i)] - vertices[i]; }
    Vec2 outward(std::size_t i) const { return Vec2{edge(i).y, 0 - edge(i).x} / length(edge(i)); }
};

/// Holds pieces once they are turned and moved. Keeps its memory from one use to the next.
class PlacedPieces {
public:
    /// The result is valid until the next call.
    std::span<const Convex> place(std::span<const Piece> pieces, Rotation rotation, Vec2 offset);

private:
    std::vector<Vec2> vertices_;
    std::vector<Convex> pieces_;
};

/// The shortest way from a to b.
struct Gap {
    double distance = 0;  ///< Negative if they overlap.
    Vec2 normal;
    Vec2 on_a;
    Vec2 on_b;
};

/// The least of `cross(v - corner, edge)` over the vertices of `other`, for one edge of `polygon`:
/// how far `other` is beyond that edge, times its length. Exactly 0 for a touch in round numbers.
inline double clearance(const Convex& polygon, std::size_t edge, const Convex& other) {
    const Vec2 along = polygon.edge(edge);
    double least = std::numeric_limits<double>::infinity();
    for (const Vec2 vertex : other.vertices)
        least = std::min(least, cross(vertex - polygon.vertices[edge], along));
    return least;
}

/// The ends of the side of `other` that faces an edge of `polygon`, cut to that edge's extent.
std::array<Vec2, 2> facing_side(const Convex& polygon, std::size_t edge, const Convex& other);

/// From the piece, less its radius, to a point.
Gap gap_to_point(const Convex& piece, Vec2 point);

std::optional<PieceContact> contact_between(const Convex& a, const Convex& b);

/// For pieces that have no contact.
Gap gap_between(const Convex& a, const Convex& b);

/// Moves the points of `contacts` by `origin`, and orders them by shape.
void finish_contacts(std::span<PieceContact> contacts, Vec2 origin);

}  // namespace shapekit::exact
