#pragma once

#include <vector>

#include "formats/export/blueprint.h"

namespace shapekit {

struct WeighedPart {
    Part part;
    Vec2 centroid;
    double mass = 0;  ///< Above 0.
};

/// The body's circles and polygons, for an engine that only adds up what it is told each weighs.
/// Together they have the body's mass and centre of mass, if it is dynamic. Where its own cannot,
/// small ones are added inside it.
std::vector<WeighedPart> balanced_parts(const EngineBody& body);

Vec2 center_of(const std::vector<WeighedPart>& parts);

}  // namespace shapekit
