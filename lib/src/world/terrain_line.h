#pragma once

#include <shapekit/world.h>

#include <span>

namespace shapekit {

/// How far below the lowest point of its line side-view terrain is solid: 100 m.
inline double terrain_depth(const WorldSettings& settings) {
    return 100 * settings.units_per_meter;
}

/// A column under each stretch of the line, reaching `depth` below its lowest point. No points
/// give no pieces. Fails with `Errc::invalid_argument` if the line doubles back or has no width.
Result<Compound> solid_below(std::span<const Vec2> line, double depth);

/// The side view's terrain, as it is simulated.
inline Result<Compound> terrain_solid(const WorldSettings& settings) {
    return solid_below(settings.terrain.points, terrain_depth(settings));
}

}  // namespace shapekit
