#pragma once

#include <shapekit/world.h>

#include <memory>

namespace shapekit {

/// Lets a world be made in two stages: its static bodies once, for a snapshot, and the rest after
/// each restore. It ends up as if all had been added in order, bit for bit.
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

    /// Gives a static body the game object that it was added without.
    static void attach(World& world, BodyId body, const std::shared_ptr<GameObject>& object);
};

}  // namespace shapekit
