#pragma once

#include <shapekit/decompose.h>

#include <span>
#include <vector>

#include "check/standard.h"

// Cutting so that Box2D keeps every vertex. The `Standard` gives the vertex limit and the metre.

namespace shapekit {

/// The least width, in metres, of a rectangle that Box2D takes as a polygon.
inline constexpr double box2d_least_width = 0.021;

/// Whether the ring is convex, has positive area, and comes through Box2D as it is.
bool box2d_keeps(std::span<const Vec2> ring, const Standard& standard);

struct Box2dPieces {
    std::vector<Ring> pieces;  ///< With positive area.
    bool is_exact = true;      ///< Whether they cover just the region.
    bool lost_detail = false;  ///< Whether a part was dropped or widened, or much was smoothed.
};

/// Cuts up what lies inside an odd number of the rings, and fails, as `decompose` does. Where no
/// exact cut will do, the outline moves by a centimetre or two. What is thinner than that is
/// widened if it is long or all that there is, and else dropped.
Result<Box2dPieces> cut_for_box2d(std::span<const Ring> rings, const Standard& standard);

}  // namespace shapekit
