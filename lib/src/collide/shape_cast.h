#pragma once

#include <shapekit/compound.h>

#include <cmath>
#include <optional>

#include "geometry/vector.h"

namespace shapekit {

/// The multiple of `move` after which a point that is `offset` from a centre, and outside `radius`
/// of it, comes within that radius.
template <class Vector>
std::optional<double> time_to_reach(const Vector& offset, const Vector& move, double radius) {
    const double closing = -dot(offset, move);
    if (closing <= 0) return std::nullopt;
    const double outside = dot(offset, offset) - radius * radius;
    const double discriminant = closing * closing - dot(move, move) * outside;
    if (discriminant < 0) return std::nullopt;
    return std::max(outside, 0.0) / (closing + std::sqrt(discriminant));
}

/// Where a moving disc first touches a piece.
struct CastHit {
    double fraction = 0;  ///< Of the move.
    Vec2 normal;          ///< Out of the piece.
    double depth = 0;     ///< Above 0 only if they overlap from the start.
};

/// Exact. A disc that overlaps the piece from the start touches it then, whichever way it moves.
std::optional<CastHit> cast_circle(const Piece& piece, Vec2 from, Vec2 move, double radius);

}  // namespace shapekit
