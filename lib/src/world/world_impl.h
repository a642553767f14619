#pragma once

#include <shapekit/world.h>

#include <string>
#include <vector>

#include "world/objects.h"
#include "world/searches.h"
#include "world/state_hash.h"

namespace shapekit {

/// The whole of a world. A snapshot is a copy of this: see base/copying.h.
struct WorldParts {
    WorldParts(const WorldSettings& settings, const Compound& terrain);

    /// Throws `std::out_of_range` for an id that the world did not give out.
    BodyIndex index_of(BodyId body) const;

    /// The same, but the side view's terrain counts too.
    BodyIndex index_of_solid(BodyId body) const;

    /// As `WorldStaging::retune`.
    void retune(const WorldSettings& settings);

    Result<void> step(const World& world);
    std::optional<BodyIndex> move_bodies();
    void move_particles();
    Result<void> report(const World& world);
    void retire_removed();

    Space space;
    MapView map;
    ParticleSystem particles;
    Kinematics kinematics;
    Walking walking;
    Objects objects;
    Scratch<Searches> searches;
    StateHash state_hash;
    double rate;
    std::uint64_t steps = 0;
    bool is_stepping = false;  ///< A game object that knows its world may call it meanwhile.
    std::vector<Event> events;
    std::vector<JointBreak> breaks;
    Result<void> outcome;  ///< Of the last step.
    std::string terrain_name = "terrain";
};

struct World::Impl : WorldParts {
    using WorldParts::WorldParts;
};

}  // namespace shapekit
