#pragma once

#include <shapekit/world.h>

#include <memory>
#include <vector>

#include "dynamics/types.h"

namespace shapekit {

/// Lets a world be made in two stages: its static bodies once, for a snapshot, and the rest after
/// each restore. It ends up as if all had been added in order, bit for bit. It may then be parted
/// into realms, each of which goes on as a world of its own bodies and the common ones would.
class WorldStaging {
public:
    /// Keeps the next id for a moving body of this one's type and shape, which is likewise with or
    /// without an elevation. `World::add` fills such places in order; until then the world must not
    /// be stepped or asked anything.
    static void reserve(World& world, const BodySettings& body);

    /// As `World::restore`, but keeps what its particles know of static bodies that are the same.
    static Result<void> go_back(World& world, const Snapshot& level);

    /// For a world that has only static bodies and reserved places: takes the rate, gravity, sleep,
    /// seed and grid of `settings`, whose other values must be its own. Fails as `World::create`
    /// does.
    static Result<void> retune(World& world, const WorldSettings& settings);

    /// Gives a body the game object that it was added without.
    static void attach(World& world, BodyId body, const std::shared_ptr<GameObject>& object);

    /// As `Engine::set_realm`, in a prepared world in the side view, without emitters.
    static void set_realm(World& world, BodyId body, Realm realm);

    /// `World::state_hash`, as if no other realm were there.
    static std::uint64_t state_hash(const World& world, Realm realm);

    /// Those that were awake in the last step, in rising order.
    static std::vector<BodyId> stepped_bodies(const World& world) { return world.stepped_bodies(); }
};

}  // namespace shapekit
