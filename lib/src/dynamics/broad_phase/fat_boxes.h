#pragma once

#include "collide/box_tree.h"
#include "dynamics/context.h"

namespace shapekit {

/// The box of a static piece, with room for the margin within which pairs are solved.
Aabb static_box(const Context& context, PieceIndex piece);

/// Gives a new box to each of `pieces` whose coming move leaves its box, or fills little of it, and
/// appends those to `outgrown`.
void fatten_boxes(const Context& context, std::span<const PieceIndex> pieces, std::span<Aabb> boxes,
                  std::vector<PieceIndex>& outgrown);

/// Removes the hits whose two `boxes` overlap.
void drop_overlapping(Isa isa, std::span<const Aabb> boxes, std::vector<IndexPair>& hits);

}  // namespace shapekit
