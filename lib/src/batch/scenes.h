#pragma once

#include <shapekit/batch.h>
#include <shapekit/scene.h>

#include <cstdint>
#include <span>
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
    std::size_t together = 1;          ///< Its `runs_together`.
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

/// How many of a scene's runs are best done by one call of `do_runs`, going by the first.
std::size_t runs_together(const SceneFile& file, const Variations& sweep);

/// Builds and steps runs on the calling thread, as the next of that thread's `series`. `take` gets
/// each row as its run ends, in no set order, until the series is stopped.
void do_runs(const BatchInputs& inputs, std::span<const std::uint64_t> runs, RunSeries& series,
             FunctionRef<void(BatchRow)> take);

/// An error as a row's message.
std::string error_lines(const Error& error);

}  // namespace shapekit
