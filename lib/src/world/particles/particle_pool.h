#pragma once

#include <vector>

#include "world/contact_log.h"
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
    std::vector<std::uint32_t> suspects;  ///< The particles whose `company` is not `alone`.
    std::vector<WorldContact> contacts;   ///< Of this step, in the order of time.
    Bounds bounds = no_bounds;            ///< A particle whose centre leaves these is removed.
    Scratch<ParticleGrid> grid;
    SweptBodies bodies;
    std::uint64_t steps = 0;  ///< That had particles in flight.

    FreeParticle& particle(GridSlot slot) { return particles[grid.particle_at(slot)]; }
    const FreeParticle& particle(GridSlot slot) const { return particles[grid.particle_at(slot)]; }
    const Emitter& emitter(Participant key) const { return emitters[key.emitter()]; }
    double radius(const FreeParticle& particle) const { return radii[particle.key.emitter()]; }

    bool contains(Vec2 point) const { return overlaps(bounds, {point, point}); }
};

inline bool may_hit(const EmitterSettings& emitter, const Space& space, BodyIndex body) {
    return emitter.from != space.bodies.id_of(body) &&
           can_collide(emitter.filter, space.bodies.filter(body));
}

}  // namespace shapekit
