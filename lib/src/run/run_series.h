#pragma once

#include <shapekit/run.h>

#include <optional>

#include "scene/rereader.h"
#include "scene/start.h"

namespace shapekit {

/// Runs of a scene's variations, one after another, that share their level where they can.
class RunSeries {
public:
    explicit RunSeries(const RunOptions& options) : options_(options), starter_(options) {}

    /// As `SceneRereader::build`.
    Result<Scene> build(const SceneFile& file, std::span<const Override> overrides) {
        return rereader_.build(file, overrides);
    }

    /// As `SceneRun::start`. The run lasts until the next call.
    Result<SceneRun*> start(const Scene& scene);

    std::size_t levels_built() const { return starter_.levels_built(); }

private:
    RunOptions options_;
    SceneRereader rereader_;
    WorldStarter starter_;
    std::optional<SceneRun> run_;
};

}  // namespace shapekit
