#pragma once

#include <shapekit/compound.h>

#include <span>

namespace shapekit {

/// Side-view terrain: a column under each stretch of the line, reaching `depth` below its lowest
/// point. No points give no pieces. Fails with `Errc::invalid_argument` if the line doubles back
/// or has no width.
Result<Compound> solid_below(std::span<const Vec2> line, double depth);

}  // namespace shapekit
