#pragma once

#include "polygon/polish.h"

namespace shapekit {

/// At most `count` convex pieces that do not overlap, and differ from the region by as little area
/// as a search finds. None if the rules accept none. The region must have area.
std::vector<Ring> few_pieces(const Region& region, std::size_t count, const PieceRules& rules);

/// About the greatest distance from a point of either boundary to the other boundary.
double boundary_distance(const Region& a, const Region& b);

}  // namespace shapekit
