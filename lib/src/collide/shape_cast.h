#pragma once

#include <cmath>
#include <optional>

#include "collide/convex.h"

// When a shape that slides in a straight line first touches another. With convex.h this is the
// scalar geometry kernel, which queries, continuous collision and particles share.

namespace shapekit {

/// The multiple of `move` after which a point that is `offset` from a centre, and outside `radius`
/// of it, comes within that radius: the lesser root of |offset + t move| = radius.
template <class Vector>
std::optional<double> time_to_reach(const Vector& offset, const Vector& move, double radius) {
    const double closing = -dot(offset, move);
    if (closing <= 0) return std::nullopt;
    const double outside = dot(offset, offset) - radius * radius;
    const double discriminant = closing * closing - dot(move, move) * outside;
    if (discriminant < 0) return std::nullopt;
    return std::max(outside, 0.0) / (closing + std::sqrt(discriminant));
}

/// The part of a move, as fractions of it, that is behind every one of some planes.
struct CastInterval {
    double enter = -std::numeric_limits<double>::infinity();
    double leave = 1;

    /// For a plane that starts `distance` away, and that the whole move nears by `closing`. Tells
    /// whether it is the last to be entered so far.
    bool clip(double distance, double closing) {
        if (closing < 0) leave = std::min(leave, distance / closing);
        if (closing == 0 && distance > 0) leave = -1;
        if (closing <= 0 || distance / closing <= enter) return false;
        enter = distance / closing;
        return true;
    }

    bool empty() const { return std::max(enter, 0.0) > leave; }
};

/// Where a moving circle first touches a piece.
struct CastHit {
    double fraction = 0;  ///< Of the move.
    Vec2 normal;          ///< Out of the piece.
    double depth = 0;     ///< Above 0 only if they overlap from the start.
};

/// A circle that overlaps the piece from the start touches it then, whichever way it moves.
std::optional<CastHit> cast_circle(const Piece& piece, Vec2 from, Vec2 move, double radius);

namespace exact {

/// When a, sliding by `move`, first touches b.
std::optional<Impact> impact_between(const Convex& a, Vec2 move, const Convex& b);

}  // namespace exact
}  // namespace shapekit
