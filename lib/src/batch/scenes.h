#pragma once

#include <shapekit/batch.h>
#include <shapekit/scene.h>

#include <string>
#include <vector>

#include "batch/sweep.h"

namespace shapekit {

struct BatchScene {
    std::string path;
    std::string settings_path;         ///< Empty if it has no settings.
    Result<SceneFile> file = Error{};  ///< A failure is that of each of its runs.
};

/// All that a batch's runs need, read once. Any thread may use it.
struct BatchInputs {
    BatchOptions options;
    Variations sweep;
    std::vector<BatchScene> scenes;
    std::vector<std::string> flags;  ///< `options.project` as `simulate` takes it, word by word.
    Findings warnings;
};

/// Finds and parses the scenes, and holds the sweep against each. Fails as `SceneBatch::read` does.
Result<BatchInputs> read_batch(const std::vector<std::string>& paths, const BatchOptions& options);

/// Loads every file that any run would, to find the scenes' digests. Gives those files' paths.
std::vector<std::string> add_digests(BatchPlan& plan, const BatchInputs& inputs);

}  // namespace shapekit
