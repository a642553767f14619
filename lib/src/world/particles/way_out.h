#pragma once

#include <optional>

#include "world/particles/particle_pool.h"

namespace shapekit {

/// A particle that presses further into a body than this part of its radius is put out of it.
inline constexpr double deepest_sinking = 0.5;

/// A short move that takes a particle at `position`, which has an `overlap` with `host`, clear of
/// every solid body. It leads through a body only if the particle's centre is in that body, or in
/// another with which it makes one solid, both being fixed. Unset if there is no such move.
std::optional<MapVec3> way_out(const ParticlePool& pool, const Space& space,
                               const EmitterSettings& emitter, const MapVec3& position,
                               const SweptBody& host, const SweepHit& overlap);

}  // namespace shapekit
