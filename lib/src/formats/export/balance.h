#pragma once

#include <vector>

#include "formats/export/blueprint.h"

namespace shapekit {

struct WeighedPart {
    Part part;
    Vec2 centroid;
    double mass = 0;  ///< Above 0.
};

/// Masses for `given`, which are the body's parts, in an engine that only adds them up. Together
/// they have the body's mass and centre of mass, if it is dynamic. Where its own parts cannot,
/// small ones are added inside it.
std::vector<WeighedPart> balanced_parts(const EngineBody& body, std::vector<Part> given);

Vec2 center_of(const std::vector<WeighedPart>& parts);

}  // namespace shapekit
