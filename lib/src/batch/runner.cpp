#include "batch/runner.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <optional>
#include <utility>

namespace shapekit {
namespace {

/// Carries rows from the pipeline to the calling thread, which so stays free to show progress and
/// to stop the batch while every job is in a long run.
class Outbox {
public:
    const std::atomic<bool>& is_closed() const { return is_closed_; }

    void close() {
        const std::scoped_lock lock(mutex_);
        is_closed_ = true;
        changed_.notify_all();
    }

    /// Waits for room. Once closed it takes no row, since an earlier one may have been dropped.
    void put(BatchRow row) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return is_closed_ || rows_.size() < 2 * handful; });
        if (!is_closed_) rows_.push_back(std::move(row));
        if (rows_.size() == handful) changed_.notify_all();
    }

    /// Waits a moment, and puts all that has come in place of `rows`. False if no more will come.
    bool take(std::vector<BatchRow>& rows) {
        rows.clear();
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, std::chrono::milliseconds(100),
                          [&] { return is_closed_ || rows_.size() >= handful; });
        rows.swap(rows_);
        changed_.notify_all();
        return !is_closed_;
    }

private:
    /// Waking the caller for every row would cost a short run much of its time.
    static constexpr std::size_t handful = 256;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<BatchRow> rows_;
    std::atomic<bool> is_closed_ = false;
};

using CloseOnExit = std::unique_ptr<Outbox, decltype([](Outbox* outbox) { outbox->close(); })>;

/// Numbers the runs, makes their rows in parallel, and puts those in the outbox in order.
void run_pipeline(const RowWork& work, int jobs, Simd simd, Outbox& outbox) {
    using Lot = std::pair<std::uint64_t, std::size_t>;  // The first of some rows, and how many.
    using Made = std::vector<BatchRow>;
    std::vector<RunSeries> series;  // One for each thread of the arena.
    series.reserve(static_cast<std::size_t>(jobs));
    for (int i = 0; i < jobs; ++i) series.emplace_back(simd, work.records, outbox.is_closed());
    // Each job gets several lots, so that all end at about the same time.
    const std::size_t largest_lot =
        std::clamp<std::uint64_t>(work.count / (4 * series.size()), 1, work.most_together);
    std::uint64_t next = 0;
    const auto number = [&](tbb::flow_control& flow) -> Lot {
        if (next == work.count || outbox.is_closed()) {
            flow.stop();
            return {};
        }
        const std::size_t size = std::min(work.together(next), largest_lot);
        return {std::exchange(next, next + size), size};
    };
    // An exception would cancel the pipeline, which then leaks the rows on their way through it.
    std::once_flag failed;
    std::exception_ptr failure;
    const auto run = [&](Lot lot) -> Made {
        try {
            const auto thread =
                static_cast<std::size_t>(tbb::this_task_arena::current_thread_index());
            return work.make(lot.first, lot.second, series.at(thread));
        } catch (...) {
            std::call_once(failed, [&] { failure = std::current_exception(); });
            outbox.close();
            return {};
        }
    };
    const auto deliver = [&](Made rows) {
        for (BatchRow& row : rows) outbox.put(std::move(row));
    };
    // So many lots may get ahead of a long one, which bounds the rows in memory.
    const auto in_flight = std::max(1024 / largest_lot, 16 * series.size());
    using tbb::filter_mode;
    tbb::parallel_pipeline(in_flight,
                           tbb::make_filter<void, Lot>(filter_mode::serial_in_order, number) &
                               tbb::make_filter<Lot, Made>(filter_mode::parallel, run) &
                               tbb::make_filter<Made, void>(filter_mode::serial_in_order, deliver));
    if (failure) std::rethrow_exception(failure);
}

}  // namespace

void run_in_order(const RowWork& work, const BatchOptions& options,
                  const SceneBatch::Observer& take) {
    constexpr int most_threads = 256;  // oneTBB's own limit, unless there are more cores.
    const int cores = tbb::info::default_concurrency();
    const int jobs =
        options.jobs == 0 ? cores : std::min(options.jobs, std::max(cores, most_threads));
    std::optional<tbb::global_control> more_threads;
    if (jobs > cores) more_threads.emplace(tbb::global_control::max_allowed_parallelism, jobs);

    Outbox outbox;
    std::future<void> pipeline = std::async(std::launch::async, [&] {
        const CloseOnExit at_end(&outbox);
        tbb::task_arena(jobs).execute([&] { run_pipeline(work, jobs, options.simd, outbox); });
    });
    CloseOnExit on_leaving(&outbox);
    std::vector<BatchRow> rows;
    for (bool goes_on = true; goes_on;) {
        goes_on = outbox.take(rows);
        if (!take(rows)) goes_on = false;
    }
    on_leaving.reset();
    pipeline.get();
}

}  // namespace shapekit
