#include "base/workers.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <atomic>
#include <exception>
#include <thread>
#include <vector>

namespace shapekit {
namespace {

std::size_t cores() { return static_cast<std::size_t>(tbb::info::default_concurrency()); }

std::size_t shares_for(int threads) {
    if (threads == 1) return 1;
    return threads < 1 ? cores() : std::min(static_cast<std::size_t>(threads), 4 * cores());
}

/// Spins for some microseconds, then lets other programs have the core between tries.
void wait_until(const auto& done) {
    for (unsigned tries = 0; !done(); ++tries) {
        if (tries > 20000) std::this_thread::yield();
    }
}

}  // namespace

/// A step of a simulation has a hundred stages of a few microseconds, too short for a task each.
/// So each of oneTBB's threads gets one task, in which it watches a mailbox. Work that a thread has
/// not begun is taken back, so a thread that is slow to come, or never does, holds nothing up.
class Workers::Crew {
public:
    explicit Crew(std::size_t shares)
        : posts_(shares), threads_(std::min(shares, cores())), arena_(static_cast<int>(threads_)) {}

    void run(std::size_t count, FunctionRef<void(std::size_t)> task) {
        gather();
        const std::size_t shares = posts_.size();
        for (std::size_t i = shares; i-- > 0;) {
            posts_[i].next.store((count * i + shares - 1) / shares, std::memory_order_relaxed);
            posts_[i].last = (count * (i + 1) + shares - 1) / shares;
            posts_[i].task = &task;
        }
        for (std::size_t i = 1; i < threads_; ++i)
            posts_[i].state.store(State::offered, std::memory_order_release);
        work(0);
        for (std::size_t i = 1; i < threads_; ++i) {
            std::atomic<State>& state = posts_[i].state;
            State offered = State::offered;
            if (!state.compare_exchange_strong(offered, State::idle, std::memory_order_acquire))
                wait_until([&] { return state.load(std::memory_order_acquire) == State::idle; });
        }
        std::exception_ptr failure;
        for (Post& post : posts_) {
            if (post.failure) failure = std::exchange(post.failure, nullptr);
        }
        if (failure) std::rethrow_exception(failure);
    }

    void dismiss() {
        if (!std::exchange(gathered_, false)) return;
        for (Post& post : posts_) post.state = State::dismissed;
        arena_.execute([&] { group_.wait(); });
    }

private:
    enum class State : std::uint8_t { idle, offered, busy, dismissed };

    /// A share of the tasks, and the mailbox of the thread that starts on it.
    struct alignas(128) Post {
        std::atomic<State> state;
        std::atomic<std::size_t> next;
        std::size_t last = 0;
        const FunctionRef<void(std::size_t)>* task = nullptr;
        std::exception_ptr failure;
    };

    void gather() {
        if (std::exchange(gathered_, true)) return;
        for (Post& post : posts_) post.state = State::idle;
        arena_.execute([&] {
            for (std::size_t i = 1; i < threads_; ++i) group_.run([this, i] { serve(i); });
        });
    }

    void serve(std::size_t thread) {
        std::atomic<State>& state = posts_[thread].state;
        for (State seen = State::idle; seen != State::dismissed;) {
            wait_until(
                [&] { return (seen = state.load(std::memory_order_relaxed)) != State::idle; });
            if (seen != State::offered || !state.compare_exchange_strong(seen, State::busy))
                continue;
            work(thread);
            state.store(State::idle, std::memory_order_release);
        }
    }

    /// Does the thread's own share, then helps with the others.
    void work(std::size_t thread) {
        try {
            for (std::size_t i = 0; i < posts_.size(); ++i) {
                Post& post = posts_[(thread + i) % posts_.size()];
                while (post.next.load(std::memory_order_relaxed) < post.last) {
                    const std::size_t index = post.next.fetch_add(1, std::memory_order_relaxed);
                    if (index < post.last) (*post.task)(index);
                }
            }
        } catch (...) {
            posts_[thread].failure = std::current_exception();
        }
    }

    std::vector<Post> posts_;
    std::size_t threads_;
    tbb::task_arena arena_;
    tbb::task_group group_;
    bool gathered_ = false;
};

Workers::Workers(int threads) : size_(shares_for(threads)) {}
Workers::Workers(Workers&& other) noexcept = default;
Workers& Workers::operator=(Workers&& other) noexcept = default;
Workers::~Workers() = default;

void Workers::run_shared(std::size_t count, FunctionRef<void(std::size_t)> task) {
    if (!crew_) crew_ = std::make_unique<Crew>(size_);
    keep_ready([&] { crew_->run(count, task); });
}

void Workers::keep_ready(FunctionRef<void()> work) {
    if (std::exchange(ready_, true)) {
        work();
        return;
    }
    const auto dismiss = [](Workers* workers) {
        workers->ready_ = false;
        if (workers->crew_) workers->crew_->dismiss();
    };
    const std::unique_ptr<Workers, decltype(dismiss)> on_exit(this, dismiss);
    work();
}

}  // namespace shapekit
