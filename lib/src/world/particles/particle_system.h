#pragma once

#include <cstdint>
#include <vector>

#include "world/contact_log.h"
#include "world/particles/impact_queue.h"
#include "world/particles/particle_pool.h"
#include "world/particles/stuck_particles.h"

namespace shapekit {

/// A world's emitters and particles. Particles move after the bodies in each step, against the
/// moves that the bodies made, and their impulses show in the bodies' next moves.
class ParticleSystem {
public:
    /// `terrain` is its extent, or `no_bounds`. All has been checked.
    ParticleSystem(const WorldSettings& settings, const Bounds& terrain);

    std::size_t emitter_count() const { return pool_.emitters.size(); }
    BodyId add(const EmitterSettings& emitter, const Space& space);

    /// These throw `std::out_of_range` for an id that `add` did not give.
    const EmitterSettings& settings(BodyId emitter) const;
    void fire(BodyId emitter);

    /// Call when a body has been put somewhere else, or given another shape.
    void refit() { fitted_bodies_ = 0; }

    /// Call before the bodies move. Fails if there would be too many particles.
    Result<void> begin_step(const Space& space);

    /// Call after they have moved. Appends the particles' events, in order.
    void end_step(Space& space, std::vector<Event>& events);

    std::size_t count() const { return pool_.particles.size() + stuck_.all().size(); }
    std::uint64_t emitted() const;
    std::vector<Particle> list(const Space& space) const;

    /// Independent of the order in which particles are stored.
    std::uint64_t hash(const Space& space) const;

    Result<Occupancy> occupancy(const Space& space) const;

    /// What it knows of the static bodies. `adopt` takes that over if they have not changed since.
    const SweptBodies::Fixed& fixed_bodies() const { return pool_.bodies.fixed(); }
    void adopt(const SweptBodies::Fixed& known, const Space& space) {
        pool_.bodies.adopt(known, space);
    }

private:
    Bounds fitted_bounds(const Space& space) const;
    void make_room_for(const Emitter& emitter, const Space& space);

    template <class Visit>
    void for_each(const Space& space, const Visit& visit) const;

    GridSettings grid_;
    Bounds terrain_;
    std::uint64_t seed_;
    BodyIndex fitted_bodies_ = 0;  ///< How many there were when the bounds were last fitted.
    ParticlePool pool_;
    Scratch<ImpactQueue> queue_;
    StuckParticles stuck_;
    ContactLog log_;
};

}  // namespace shapekit
