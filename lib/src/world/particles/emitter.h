#pragma once

#include <shapekit/particles.h>

#include <cstdint>
#include <list>
#include <vector>

#include "world/particles/free_particle.h"
#include "world/space.h"

namespace shapekit {

/// Makes an emitter's particles and knows when they expire. What they have in common is kept here
/// and not with each.
class Emitter {
public:
    /// `index` counts emitters from 0.
    Emitter(EmitterSettings checked, std::size_t index, const Space& space, std::uint64_t seed);

    EmitterSettings settings;
    MapVec3 gravity_dv;  ///< What gravity adds to a particle's velocity in a step.

    void fire() { ++shots_; }

    /// Begins a step, and gives the number of particles that leave in it.
    double take_due(const Space& space);

    /// Appends `count` particles.
    void emit(std::size_t count, const Space& space, std::vector<FreeParticle>& particles);

    /// Whether a particle's life is over when this step ends.
    bool has_expired(Participant particle) const { return particle.number() < expired_; }

    /// Marks as expired the particles whose last step this is.
    void age();

    std::uint64_t emitted() const { return emitted_; }

    /// Where particles would start now.
    Bounds source(const Space& space) const;

    /// The source, and the arcs that particles thrown against gravity now would fly until they
    /// are level with it again.
    Bounds range(const Space& space) const;

private:
    /// The particles numbered below `end` live until the end of `last_step`.
    struct ExpiryBatch {
        double last_step;
        std::uint64_t end;
    };

    struct EmitterAim;
    EmitterAim aim(const Space& space) const;

    std::size_t index_;
    std::uint64_t random_;
    double steps_ = 0;
    double streamed_ = 0;
    std::uint64_t shots_ = 0;
    std::uint64_t emitted_ = 0;
    std::uint64_t expired_ = 0;
    std::list<ExpiryBatch> batches_;
};

}  // namespace shapekit
