#pragma once

#include <shapekit/run.h>

#include <optional>

#include "scene/start.h"

namespace shapekit {

/// Runs of a scene's variations, one after another, that share their level where they can.
class RunSeries {
public:
    explicit RunSeries(const RunOptions& options) : options_(options), starter_(options) {}

    /// As `SceneRun::start`. The run lasts until the next call.
    Result<SceneRun*> start(const Scene& scene);

    std::size_t levels_built() const { return starter_.levels_built(); }

private:
    RunOptions options_;
    WorldStarter starter_;
    std::optional<SceneRun> run_;
};

}  // namespace shapekit
