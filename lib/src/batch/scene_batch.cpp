#include <shapekit/batch.h>

#include "batch/kept_rows.h"
#include "batch/one_run.h"
#include "batch/results_folder.h"
#include "batch/runner.h"
#include "batch/scenes.h"

namespace shapekit {
namespace {

BatchPlan plan_of(const BatchInputs& inputs) {
    BatchPlan plan{.release = SHAPEKIT_VERSION,
                   .shards = inputs.options.shard.count,
                   .variations = inputs.sweep.size(),
                   .sweep = inputs.options.sweep};
    for (const BatchScene& scene : inputs.scenes) plan.scenes.push_back({input_name(scene.path)});
    return plan;
}

}  // namespace

struct SceneBatch::Impl {
    explicit Impl(BatchInputs read) : inputs(std::move(read)) {}

    /// The shard's nth row, as it was kept or else from a run.
    std::optional<BatchRow> make_row(std::uint64_t nth, const std::atomic<bool>& stop) {
        const std::uint64_t run = shard.index + nth * shard.count;
        if (std::optional<BatchRow> row = kept.find(run)) return row;
        std::optional<BatchRow> row = do_run(inputs, run, stop);
        if (row && folder) folder->add(*row);
        if (row) ++fresh;
        return row;
    }

    BatchInputs inputs;
    Shard shard = inputs.options.shard;
    BatchPlan plan = plan_of(inputs);
    KeptRows kept{plan, shard};
    std::unique_ptr<ResultsFolder> folder;  ///< Null without `keep_in`.
    std::atomic<std::uint64_t> fresh = 0;   ///< How many runs the last `run` has done.
};

Result<SceneBatch> SceneBatch::read(const std::vector<std::string>& paths,
                                    const BatchOptions& options) {
    Result<BatchInputs> inputs = read_batch(paths, options);
    if (!inputs) return inputs.error();
    return SceneBatch(std::make_unique<Impl>(*std::move(inputs)));
}

SceneBatch::SceneBatch(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
SceneBatch::SceneBatch(SceneBatch&& other) noexcept = default;
SceneBatch& SceneBatch::operator=(SceneBatch&& other) noexcept = default;
SceneBatch::~SceneBatch() = default;

const Findings& SceneBatch::findings() const { return impl_->inputs.warnings; }
const BatchPlan& SceneBatch::plan() const { return impl_->plan; }

BatchProgress SceneBatch::progress() const {
    const Shard& shard = impl_->shard;
    return {.total = (impl_->plan.runs() + shard.count - 1 - shard.index) / shard.count,
            .kept = impl_->kept.count(),
            .finished = impl_->kept.count() + impl_->fresh};
}

Result<std::vector<std::string>> SceneBatch::keep_in(const std::string& folder) try {
    if (impl_->folder) return Error{Errc::invalid_argument, "the batch has a folder already"};
    const std::vector<std::string> inputs = add_digests(impl_->plan, impl_->inputs);
    auto claimed = std::make_unique<ResultsFolder>(folder, impl_->plan, impl_->shard);
    Result<std::vector<std::string>> warnings = claimed->claim(inputs);
    if (!warnings) return warnings;
    impl_->kept.read_folder(folder);
    impl_->folder = std::move(claimed);
    return warnings;
} catch (const DiskFailure& failure) {
    return failure.error();
}

Result<void> SceneBatch::run(const Observer& observer) try {
    const auto make = [&](std::uint64_t nth, const std::atomic<bool>& stop) {
        return impl_->make_row(nth, stop);
    };
    const auto take = [&](std::span<const BatchRow> rows) {
        const bool goes_on = !observer || observer(rows);
        if (impl_->folder) impl_->folder->sync(false);
        return goes_on;
    };
    impl_->fresh = 0;
    run_in_order(progress().total, impl_->inputs.options.jobs, make, take);
    if (impl_->folder) impl_->folder->sync(true);
    return {};
} catch (const DiskFailure& failure) {
    return failure.error();
}

void SceneBatch::wait_for_other_shards(const std::function<bool()>& go_on) {
    if (impl_->folder) impl_->folder->wait_for_other_shards(go_on);
}

}  // namespace shapekit
