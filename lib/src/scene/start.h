#pragma once

#include <shapekit/scene.h>

#include <memory>
#include <optional>

#include "scene/scene_data.h"

// From a scene to a world before its first step.

namespace shapekit {

/// As `Scene::start`. The scene's actions put their warnings in `warnings`.
Result<World> start_world(const SceneData& scene, const RunOptions& options,
                          const std::shared_ptr<ActionWarnings>& warnings);

/// Starts the worlds of many variations of a scene, as `start_world` does. While they have the same
/// static bodies, those are built once, and cost a further world nothing.
class WorldStarter {
public:
    explicit WorldStarter(const RunOptions& options) : options_(options) {}

    /// `used` is the world that it gave last, if any, whose memory is used again.
    Result<World> start(const std::shared_ptr<const SceneData>& scene, std::optional<World> used,
                        const std::shared_ptr<ActionWarnings>& warnings);

    /// How many times it has built static bodies.
    std::size_t levels_built() const { return levels_built_; }

private:
    Result<World> start_level(const SceneData& scene, std::optional<World> used);

    RunOptions options_;
    std::shared_ptr<const SceneData> last_;
    std::optional<Snapshot> level_;  ///< Of `last_`.
    std::size_t levels_built_ = 0;
};

}  // namespace shapekit
