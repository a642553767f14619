#pragma once

#include <shapekit/world.h>

#include <optional>
#include <vector>

#include "draw/panel.h"

namespace shapekit::draw {

/// Of the side view's line, or of the map view's height samples. Empty if there are none.
Bounds terrain_bounds(const Terrain& terrain);

/// The side view's line, closed as deep as it is solid; empty if there is none.
std::vector<Vec2> terrain_outline(const WorldSettings& settings);

/// The ground of the map view: darker where it is higher, with contour lines.
struct ShadedRelief {
    PlacedImage placed;
    double interval = 0;  ///< The height from one contour to the next.
};

/// Nothing if the ground is level.
std::optional<ShadedRelief> relief_of(const HeightMap& map, YAxis y_axis);

}  // namespace shapekit::draw
