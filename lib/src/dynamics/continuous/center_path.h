#pragma once

#include <optional>

#include "dynamics/bodies.h"

namespace shapekit {

/// Where a piece's centre was at the start of the step, and how its body's `delta_position` has
/// moved it.
struct CenterPath {
    static CenterPath of(const Bodies& bodies, PieceIndex piece);

    PieceIndex piece;
    Vec2 start;
    Vec2 move;
};

/// How one piece's centre goes into another piece.
struct Intrusion {
    Vec2 normal;    ///< Out of the other piece, where it goes in.
    double excess;  ///< How far back along the normal it must end to have kept outside.
};

/// A centre that starts inside intrudes if it goes deeper.
std::optional<Intrusion> intrusion(const Bodies& bodies, const CenterPath& path,
                                   const CenterPath& other);

}  // namespace shapekit
