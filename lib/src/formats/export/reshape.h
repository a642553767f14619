#pragma once

#include <shapekit/asset.h>

#include <optional>
#include <span>

#include "check/standard.h"
#include "polygon/region.h"

// Cutting a whole body afresh. Shapes of different materials stay apart.

namespace shapekit {

/// What the pieces cover, without their seams. A circle is a polygon of the same area.
Result<Region> covered_region(std::span<const Piece> pieces);

/// Unites and cuts again the polygons of each material of which Box2D would spoil one. Says whether
/// a detail was too fine to keep.
Result<bool> fit_to_box2d(AssetBody& body, const Standard& standard);

/// What a limit on pieces has cost a body.
struct Reduction {
    double distance = 0;    ///< The farthest that its outline has moved.
    double area_share = 0;  ///< What it has gained and lost, over the area that it had.
    std::size_t lost_materials = 0;
};

/// Gives a body of more than `count` shapes the truest outline that it finds in so many.
Result<Reduction> limit_pieces(AssetBody& body, std::size_t count, const Standard& standard);

}  // namespace shapekit
