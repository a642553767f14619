#pragma once

#include <cstdint>
#include <span>

#include "world/particles/free_particle.h"

namespace shapekit {

/// Keeps particles that gather on one spot from costing their number squared, by setting the
/// `company` of the `suspects`, which are indices. `radii` has one for each emitter.
///
/// A spot is a square, or a cube, whose side is the power of two that is above a particle's radius
/// and at most its diameter. Of the particles with their centres in it, all but the first four are
/// hidden for the step: they look for the particles that are not, but nothing looks for them.
void hide_crowds(std::span<FreeParticle> particles, std::span<const std::uint32_t> suspects,
                 std::span<const double> radii);

}  // namespace shapekit
