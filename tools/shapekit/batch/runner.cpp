#include "batch/runner.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "base/platform_process.h"

namespace shapekit::tool {
namespace {

class Runner {
public:
    Runner(std::uint64_t count, std::size_t jobs, MakeRow make)
        : count_(count), make_(make), window_(std::max<std::size_t>(1024, 16 * jobs)) {}
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;

    ~Runner() {
        halt(nullptr);
        for (std::thread& thread : threads_) thread.join();
    }

    void start_thread() {
        threads_.emplace_back([this] {
            try {
                work();
            } catch (...) {
                halt(std::current_exception());
            }
        });
    }

    /// Waits a moment, and moves the rows that are next in order to `rows`. False at the end.
    bool collect(std::vector<Row>& rows) {
        std::unique_lock lock(mutex_);
        has_rows_.wait_for(lock, std::chrono::milliseconds(100), [&] { return is_due(); });
        if (failure_) std::rethrow_exception(failure_);
        for (; slot(taken_).is_made; ++taken_) rows.push_back(std::exchange(slot(taken_), {}).row);
        has_room_.notify_all();
        return taken_ < count_;
    }

private:
    struct Slot {
        Row row;
        bool is_made = false;
    };

    Slot& slot(std::uint64_t nth) { return window_[nth % window_.size()]; }

    /// Waking the collector for every row would cost a short run much of its time.
    bool is_due() {
        const bool is_filling = started_ - taken_ >= window_.size() / 2 && slot(taken_).is_made;
        return stop_ || made_ == count_ || is_filling;
    }

    void work() {
        std::unique_lock lock(mutex_);
        while (true) {
            has_room_.wait(lock, [&] { return stop_ || started_ - taken_ < window_.size(); });
            if (stop_ || started_ == count_) return;
            const std::uint64_t nth = started_++;
            lock.unlock();
            std::optional<Row> row = make_(nth, stop_);
            if (!row) return;
            lock.lock();
            slot(nth) = {*std::move(row), true};
            ++made_;
            if (is_due()) has_rows_.notify_one();
        }
    }

    void halt(const std::exception_ptr& failure) {
        const std::scoped_lock lock(mutex_);
        if (!failure_) failure_ = failure;
        stop_ = true;
        has_room_.notify_all();
        has_rows_.notify_one();
    }

    std::uint64_t count_;
    MakeRow make_;
    std::vector<std::thread> threads_;
    std::atomic<bool> stop_ = false;

    std::mutex mutex_;
    std::condition_variable has_room_;
    std::condition_variable has_rows_;
    std::vector<Slot> window_;  ///< A ring, of the rows from `taken_` on.
    std::uint64_t started_ = 0;
    std::uint64_t made_ = 0;
    std::uint64_t taken_ = 0;
    std::exception_ptr failure_;
};

}  // namespace

void run_in_order(std::uint64_t count, std::size_t jobs, MakeRow make, TakeRows take) {
    jobs = std::min<std::uint64_t>(jobs, count);
    Runner runner(count, jobs, make);
    for (std::size_t i = 0; i < jobs; ++i) runner.start_thread();
    std::vector<Row> rows;
    for (bool has_more = true; has_more && !platform::is_interrupted(); rows.clear()) {
        has_more = runner.collect(rows);
        take(rows);
    }
}

}  // namespace shapekit::tool
