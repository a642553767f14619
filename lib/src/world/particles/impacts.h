#pragma once

#include "world/contact_log.h"
#include "world/particles/impact_queue.h"
#include "world/particles/stuck_particles.h"

namespace shapekit {

/// Takes the free particles through one step: each hit in turn, with its reaction and impulse, then
/// the rest of every move. Those that vanish, stick, expire or leave the grid are taken out.
void move_particles(ParticlePool& pool, ImpactQueue& queue, Space& space, StuckParticles& stuck,
                    ContactLog& log);

}  // namespace shapekit
