#include <shapekit/batch.h>

#include <algorithm>

#include "base/findings.h"
#include "batch/kept_rows.h"
#include "batch/results_folder.h"
#include "batch/runner.h"
#include "batch/scenes.h"

namespace shapekit {
namespace {

BatchPlan plan_of(const BatchInputs& inputs) {
    BatchPlan plan{.release = SHAPEKIT_VERSION,
                   .shards = inputs.options.shard.count,
                   .variations = inputs.sweep.size()};
    const CaseTable& cases = inputs.sweep.cases;
    for (std::size_t i = 0; i < cases.keys.size(); ++i) {
        plan.sweep.push_back({cases.keys[i].text});
        plan.value_counts.push_back(cases.value_count(i));
    }
    plan.sweep.insert(plan.sweep.end(), inputs.options.sweep.begin(), inputs.options.sweep.end());
    for (const AxisValues& axis : inputs.sweep.axes) plan.value_counts.push_back(axis.size());
    for (const RecordExpression& record : inputs.records) plan.records.push_back(record.text);
    for (const BatchScene& scene : inputs.scenes) plan.scenes.push_back({input_name(scene.path)});
    return plan;
}

}  // namespace

struct SceneBatch::Impl {
    explicit Impl(BatchInputs read) : inputs(std::move(read)) {}

    std::uint64_t run_at(std::uint64_t nth) const { return shard.index + nth * shard.count; }

    /// How many of the shard's rows to make at once from its nth on. They are of one scene.
    std::size_t together(std::uint64_t nth) const {
        const std::uint64_t variations = inputs.sweep.size();
        const std::uint64_t later = variations - 1 - run_at(nth) % variations;
        return std::min<std::uint64_t>(inputs.scenes[run_at(nth) / variations].together,
                                       1 + later / shard.count);
    }

    /// Those rows, as they were kept or else from runs.
    std::vector<BatchRow> make_rows(std::uint64_t nth, std::size_t count, RunSeries& series) {
        std::vector<BatchRow> rows;
        std::vector<std::uint64_t> runs;
        for (std::size_t i = 0; i < count; ++i) {
            if (std::optional<BatchRow> row = kept.find(run_at(nth + i))) {
                rows.push_back(*std::move(row));
            } else {
                runs.push_back(run_at(nth + i));
            }
        }
        do_runs(inputs, runs, series, [&](BatchRow row) {
            if (folder) folder->add(row);
            ++fresh;
            rows.push_back(std::move(row));
        });
        std::ranges::sort(rows, {}, &BatchRow::run);
        return rows;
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

std::vector<std::string> SceneBatch::files() const {
    BatchPlan plan = impl_->plan;
    return add_digests(plan, impl_->inputs);
}

BatchProgress SceneBatch::progress() const {
    const Shard& shard = impl_->shard;
    return {.total = (impl_->plan.runs() + shard.count - 1 - shard.index) / shard.count,
            .kept = impl_->kept.count(),
            .finished = impl_->kept.count() + impl_->fresh};
}

Result<std::vector<std::string>> SceneBatch::keep_in(const std::string& folder) try {
    if (impl_->folder) return bad_argument("the batch has a folder already");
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
    const auto together = [&](std::uint64_t nth) { return impl_->together(nth); };
    const auto make = [&](std::uint64_t nth, std::size_t count, RunSeries& series) {
        return impl_->make_rows(nth, count, series);
    };
    const auto take = [&](std::span<const BatchRow> rows) {
        const bool goes_on = !observer || observer(rows);
        if (impl_->folder) impl_->folder->sync(false);
        return goes_on;
    };
    impl_->fresh = 0;
    const BatchInputs& inputs = impl_->inputs;
    std::size_t most_together = 1;
    for (const BatchScene& scene : inputs.scenes)
        most_together = std::max(most_together, scene.together);
    run_in_order({progress().total, most_together, inputs.records, together, make}, inputs.options,
                 take);
    if (impl_->folder) impl_->folder->sync(true);
    return {};
} catch (const DiskFailure& failure) {
    return failure.error();
}

void SceneBatch::wait_for_other_shards(const std::function<bool()>& go_on) {
    if (impl_->folder) impl_->folder->wait_for_other_shards(go_on);
}

struct BatchResults::Impl {
    explicit Impl(BatchPlan given) : plan(std::move(given)) {}

    BatchPlan plan;
    KeptRows rows{plan, {}};
};

BatchResults::BatchResults(BatchPlan plan) : impl_(std::make_unique<Impl>(std::move(plan))) {}
BatchResults::BatchResults(BatchResults&& other) noexcept = default;
BatchResults& BatchResults::operator=(BatchResults&& other) noexcept = default;
BatchResults::~BatchResults() = default;

Result<BatchResults> BatchResults::read(const std::string& folder) try {
    Result<BatchPlan> plan = read_plan(folder);
    if (!plan) return plan.error();
    BatchResults results(*std::move(plan));
    results.impl_->rows.read_folder(folder);
    return results;
} catch (const DiskFailure& failure) {
    return failure.error();
}

const BatchPlan& BatchResults::plan() const { return impl_->plan; }

Result<void> BatchResults::add(const BatchRow& row) try {
    impl_->rows.add(row);
    return {};
} catch (const DiskFailure& failure) {
    return failure.error();
}

Result<std::optional<BatchRow>> BatchResults::find(std::uint64_t run) const try {
    return run < impl_->plan.runs() ? impl_->rows.find(run) : std::nullopt;
} catch (const DiskFailure& failure) {
    return failure.error();
}

}  // namespace shapekit
