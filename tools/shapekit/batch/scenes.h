#pragma once

#include <shapekit/scene.h>

#include <string>
#include <vector>

#include "batch/plan.h"
#include "batch/sweep.h"
#include "inputs.h"

namespace shapekit::tool {

struct BatchScene {
    std::string path;
    Result<SceneFile> file = Error{};  ///< A failure is that of each of its runs.
};

/// All that a batch's runs need, read once. Any thread may use it.
struct BatchInputs {
    Sweep sweep;
    std::vector<BatchScene> scenes;
    std::vector<std::string> flags;  ///< What `simulate` must be told besides, word by word.
    Simd simd = Simd::best;
};

/// Finds and parses the scenes, holds the sweep against each, and prints their warnings. Fails only
/// for what stops the whole batch.
Result<BatchInputs> read_batch(const std::vector<std::string>& paths, Sweep sweep,
                               ShapeFlags& flags, int threads);

/// Without the scenes' digests.
Plan plan_of(const BatchInputs& inputs);

/// Loads every file that any run would, to find the digests.
void add_digests(Plan& plan, const BatchInputs& inputs, int threads);

}  // namespace shapekit::tool
