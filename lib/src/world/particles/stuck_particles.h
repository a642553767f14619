#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "world/contact_log.h"
#include "world/particles/particle_pool.h"

namespace shapekit {

/// A particle that has stuck to a body, its host, and moves with it.
struct StuckParticle {
    Participant key;                ///< Its emitter and number.
    std::optional<BodyIndex> host;  ///< Unset for the map view's ground.
    MapVec3 position;               ///< In the host's coordinates.
    MapVec3 normal;                 ///< Likewise, out of the host.
    std::uint32_t shape = 0;        ///< Of the host.

    Particle particle(const Space& space) const;
};

class StuckParticles {
public:
    const std::vector<StuckParticle>& all() const { return stuck_; }
    void add(const StuckParticle& stuck, double mass);

    /// The mass of the particles on a body.
    double load_on(BodyIndex body) const;

    /// Drops those whose host has gone or has filtered them out, and logs the others' contacts.
    void update(const ParticlePool& pool, const Space& space, ContactLog& log);

    /// Drops those that have expired or been carried off the grid.
    void remove_expired(const ParticlePool& pool, const Space& space);

private:
    std::vector<StuckParticle> stuck_;
    std::unordered_map<BodyIndex, double> loads_;
};

}  // namespace shapekit
