#pragma once

#include <algorithm>
#include <limits>

#include "collide/convex.h"

// The geometry of one-way pieces. `side` is the unit vector towards where a piece is solid from,
// and "above" and "top" are meant along it.

namespace shapekit::exact {

/// How far the piece reaches along a unit `direction`.
inline double reach_along(const Convex& piece, Vec2 direction) {
    double most = -std::numeric_limits<double>::infinity();
    for (const Vec2 vertex : piece.vertices) most = std::max(most, dot(direction, vertex));
    return most + piece.radius;
}

/// How far two pieces overlap when seen from above; negative for a gap.
inline double overlap_from_above(const Convex& a, const Convex& b, Vec2 side) {
    const Vec2 across = perpendicular(side);
    return std::min(reach_along(a, across) + reach_along(b, -across),
                    reach_along(b, across) + reach_along(a, -across));
}

/// A face of a one-way piece on which things can land. That of a circle is a point of it.
struct Ledge {
    Vec2 from;
    Vec2 to;
    Vec2 normal;

    /// Of the piece's lowest point, over the ledge's line.
    double height_of(const Convex& piece) const {
        return -reach_along(piece, -normal) - dot(normal, from);
    }
};

/// Whether `test` holds for any ledge of the piece: a face that slopes by up to 60 degrees, or else
/// the flattest. A circle has its top, and within that slope its point nearest to `viewer`.
bool any_ledge(const Convex& piece, Vec2 side, Vec2 viewer, const auto& test) {
    constexpr double steepest = 0.5;
    if (piece.is_round()) {
        const auto at = [&](Vec2 normal) {
            const Vec2 point = piece.vertices[0] + piece.radius * normal;
            return test(Ledge{point, point, normal});
        };
        const Vec2 away = viewer - piece.vertices[0];
        return at(side) || (dot(away, side) > steepest * length(away) && at(away / length(away)));
    }
    double flattest = 0;
    for (std::size_t i = 0; i < piece.vertices.size(); ++i)
        flattest = std::max(flattest, dot(piece.outward(i), side));
    for (std::size_t i = 0; i < piece.vertices.size(); ++i) {
        const Ledge face{piece.vertices[i], piece.vertices[piece.after(i)], piece.outward(i)};
        if (dot(face.normal, side) >= 0.99 * std::min(steepest, flattest) && test(face))
            return true;
    }
    return false;
}

/// A piece of a compound, where it lies in its body.
inline Convex convex_of(const Piece& piece) {
    return piece.is_circle() ? Convex{{&piece.center, 1}, piece.radius} : Convex{piece.vertices};
}

}  // namespace shapekit::exact
