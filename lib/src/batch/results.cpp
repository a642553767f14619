#include <shapekit/batch.h>

#include "batch/kept_rows.h"
#include "batch/results_folder.h"

namespace shapekit {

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
