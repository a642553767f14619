#pragma once

#include <shapekit/run.h>

#include <atomic>
#include <optional>
#include <span>
#include <vector>

#include "base/function_ref.h"
#include "run/record_expression.h"
#include "scene/rereader.h"
#include "scene/start.h"

namespace shapekit {

/// What is left of a run that has made all its steps.
struct RunOutcome {
    std::uint64_t state_hash = 0;
    std::uint64_t begins = 0;
    std::uint64_t ends = 0;
    std::uint64_t breaks = 0;
    std::vector<std::optional<double>> records;
    std::vector<ExpectationResult> expectations;
    Findings warnings;
};

/// Runs of a scene's variations on one thread. Where they can they share their level, and small
/// ones a whole world, as an `Ensemble`. Each comes out as a `SceneRun` would, bit for bit.
class RunSeries {
public:
    /// Is told of each scene, by its place, as soon as its run has ended or failed.
    using Take = FunctionRef<void(std::size_t place, const Result<RunOutcome>& outcome)>;

    /// `records` and `stop` must outlive it. It gives up once `stop` is set.
    RunSeries(Simd simd, std::span<const RecordExpression> records, const std::atomic<bool>& stop)
        : starter_({.simd = simd}), records_(records), stop_(&stop) {}

    /// As `SceneRereader::build`.
    Result<Scene> build(const SceneFile& file, std::span<const Override> overrides) {
        return rereader_.build(file, overrides);
    }

    void run(std::span<const Scene> scenes, Take take);

    std::size_t levels_built() const { return starter_.levels_built(); }
    std::size_t worlds_started() const { return worlds_started_; }

private:
    void run_together(std::span<const Scene> scenes, std::span<const std::size_t> places,
                      std::size_t members, Take take);

    SceneRereader rereader_;
    WorldStarter starter_;
    std::span<const RecordExpression> records_;
    const std::atomic<bool>* stop_;
    std::optional<World> used_;
    std::size_t most_members_ = 0;  ///< Of the ensembles so far.
    std::size_t worlds_started_ = 0;
};

}  // namespace shapekit
