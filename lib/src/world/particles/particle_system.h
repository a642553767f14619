#pragma once

#include <cstdint>
#include <vector>

#include "world/contact_log.h"
#include "world/particles/forecast.h"
#include "world/particles/riders.h"
#include "world/particles/swarm.h"

namespace shapekit {

/// A world's emitters and particles. Particles move after the bodies in each step, against the
/// moves that the bodies made, and their pushes show in the bodies' next moves.
class ParticleSystem {
public:
    /// `land` is the extent of the terrain, if any. All has been checked.
    ParticleSystem(const WorldSettings& settings, const Bounds& land);

    std::size_t emitter_count() const { return swarm_.emitters.size(); }
    BodyId add(const EmitterSettings& emitter, const Stage& stage);

    /// These throw `std::out_of_range` for an id that `add` did not give.
    const EmitterSettings& settings(BodyId emitter) const;
    void fire(BodyId emitter);

    /// Call before the bodies move. Fails if there would be too many particles.
    Result<void> begin_step(const Stage& stage);

    /// Call after they have moved. Appends the particles' events, in order.
    void end_step(Stage& stage, std::vector<Event>& events);

    std::size_t count() const { return swarm_.motes.size() + riders_.all().size(); }
    std::uint64_t emitted() const;
    std::vector<Particle> list(const Stage& stage) const;

    /// Independent of the order in which particles are stored.
    std::uint64_t hash(const Stage& stage) const;

    Result<Occupancy> occupancy(const Stage& stage) const;

private:
    Bounds fitted_map(const Stage& stage) const;
    void make_room_for(const Emitter& emitter, const Stage& stage);

    template <class Visit>
    void for_each(const Stage& stage, const Visit& visit) const;

    GridSettings grid_;
    Bounds land_;
    std::uint64_t seed_;
    BodyIndex fitted_bodies_ = 0;  ///< How many there were when the map was last fitted.
    std::uint32_t volleys_ = 0;
    Swarm swarm_;
    Forecast forecast_;
    Riders riders_;
    ContactLog log_;
};

}  // namespace shapekit
