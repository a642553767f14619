#pragma once

#include <shapekit/compound.h>

#include <span>

#include "geometry/vector.h"

namespace shapekit {

/// Positive for counter-clockwise with y up. Accurate far from the origin.
double signed_area(std::span<const Vec2> ring);

/// The bounds of `piece` once turned and then moved by `offset`.
Bounds bounds_of(const Piece& piece, Rotation rotation = {}, Vec2 offset = {});

/// For pieces that have just passed stricter checks than those of `Compound::from_pieces`.
struct CheckedPieces {
    static Compound compound(std::vector<Piece> pieces);
};

}  // namespace shapekit
