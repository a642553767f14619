#pragma once

#include <vector>

#include "world/particles/emitter.h"
#include "world/particles/free_particle.h"
#include "world/particles/particle_grid.h"
#include "world/particles/swept_bodies.h"

namespace shapekit {

/// The particles in flight, their emitters, and the broad phases for particles and for bodies.
struct ParticlePool {
    std::vector<Emitter> emitters;
    std::vector<double> radii;  ///< Of each emitter's particles.
    std::vector<FreeParticle> particles;
    Bounds bounds = no_bounds;  ///< A particle whose centre leaves these is removed.
    ParticleGrid grid;
    SweptBodies bodies;
    std::uint64_t steps = 0;  ///< That had particles in flight.

    FreeParticle& particle(GridSlot slot) { return particles[grid.particle_at(slot)]; }
    const FreeParticle& particle(GridSlot slot) const { return particles[grid.particle_at(slot)]; }
    const Emitter& emitter(Participant key) const { return emitters[key.emitter()]; }
    double radius(const FreeParticle& particle) const { return radii[particle.key.emitter()]; }

    bool contains(Vec2 point) const { return overlaps(bounds, {point, point}); }
};

}  // namespace shapekit
