#include "batch/runner.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <condition_variable>
#include <future>
#include <mutex>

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
void run_pipeline(std::uint64_t count, int jobs, Simd simd, MakeRow make, Outbox& outbox) {
    using Made = std::optional<BatchRow>;
    std::vector<RunSeries> series;  // One for each thread of the arena.
    series.reserve(static_cast<std::size_t>(jobs));
    for (int i = 0; i < jobs; ++i) series.emplace_back(RunOptions{.simd = simd});
    std::uint64_t next = 0;
    const auto number = [&](tbb::flow_control& flow) {
        if (next == count || outbox.is_closed()) flow.stop();
        return next++;
    };
    // An exception would cancel the pipeline, which then leaks the rows on their way through it.
    std::once_flag failed;
    std::exception_ptr failure;
    const auto run = [&](std::uint64_t nth) -> Made {
        try {
            const auto thread =
                static_cast<std::size_t>(tbb::this_task_arena::current_thread_index());
            return make(nth, series.at(thread), outbox.is_closed());
        } catch (...) {
            std::call_once(failed, [&] { failure = std::current_exception(); });
            outbox.close();
            return std::nullopt;
        }
    };
    const auto deliver = [&](Made row) {
        if (row) outbox.put(*std::move(row));
    };
    // So many runs may get ahead of a long one, which bounds the rows in memory.
    const auto in_flight = static_cast<std::size_t>(std::max(1024, 16 * jobs));
    using tbb::filter_mode;
    tbb::parallel_pipeline(
        in_flight, tbb::make_filter<void, std::uint64_t>(filter_mode::serial_in_order, number) &
                       tbb::make_filter<std::uint64_t, Made>(filter_mode::parallel, run) &
                       tbb::make_filter<Made, void>(filter_mode::serial_in_order, deliver));
    if (failure) std::rethrow_exception(failure);
}

}  // namespace

void run_in_order(std::uint64_t count, const BatchOptions& options, MakeRow make,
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
        tbb::task_arena(jobs).execute(
            [&] { run_pipeline(count, jobs, options.simd, make, outbox); });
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
