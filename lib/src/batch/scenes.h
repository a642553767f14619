#pragma once

#include <shapekit/batch.h>
#include <shapekit/scene.h>

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "batch/sweep.h"
#include "run/run_series.h"

namespace shapekit {

struct BatchScene {
    std::string path;
    bool is_named = false;             ///< Given by the caller, and not found in a folder.
    std::string settings_path;         ///< Empty if it has no settings.
    Result<SceneFile> file = Error{};  ///< A failure is that of each of its runs.
};

/// All that a batch's runs need, read once. Any thread may use it.
struct BatchInputs {
    BatchOptions options;
    Variations sweep;
    std::vector<BatchScene> scenes;
    std::vector<std::string> flags;  ///< `options` as `simulate` takes it, word by word.
    std::vector<RecordExpression> records;
    Findings warnings;
};

/// Finds and parses the scenes, and holds the sweep against each. Fails as `SceneBatch::read` does.
Result<BatchInputs> read_batch(const std::vector<std::string>& paths, const BatchOptions& options);

/// Loads every file that any run would, to find the scenes' digests. Gives those files' paths.
std::vector<std::string> add_digests(BatchPlan& plan, const BatchInputs& inputs);

/// Builds and steps a run on the calling thread, as the next of that thread's `series`. Nothing if
/// `stop` is set before it ends.
std::optional<BatchRow> do_run(const BatchInputs& inputs, std::uint64_t run, RunSeries& series,
                               const std::atomic<bool>& stop);

/// An error as a row's message.
std::string error_lines(const Error& error);

}  // namespace shapekit
