#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>

#include "base/function_ref.h"

namespace shapekit {

/// A bounded set of threads. With one thread, or one task, it runs on the caller and starts none.
/// Tasks may not use the `Workers` that runs them.
class Workers {
public:
    /// 0 asks for one thread a core. Beyond that, work is divided further but gets no more threads.
    explicit Workers(int threads = 1);
    Workers(Workers&& other) noexcept;
    Workers& operator=(Workers&& other) noexcept;
    ~Workers();

    std::size_t size() const { return alone_ ? 1 : size_; }

    /// While set, it behaves as if it had one thread.
    void work_alone(bool alone) { alone_ = alone; }

    /// Calls `task(i)` for each i below `count`, in any order, and waits for them all. Each thread
    /// starts on the same part of the range every time, so that it finds its data in its cache.
    void run(std::size_t count, const auto& task) {
        if (size() > 1 && count > 1) {
            run_shared(count, task);
        } else {
            for (std::size_t i = 0; i < count; ++i) task(i);
        }
    }

    /// Calls `part(first, last)` on at most `size()` ranges of at least `least` that cover `count`.
    void split(std::size_t count, std::size_t least, const auto& part) {
        const std::size_t parts = std::clamp<std::size_t>(count / least, 1, size());
        run(parts, [&](std::size_t i) { part(count * i / parts, count * (i + 1) / parts); });
    }

    /// How many tasks of at least `least` to make of `count` items that vary in cost.
    std::size_t tasks_for(std::size_t count, std::size_t least) const {
        return size() == 1 ? 1 : std::clamp<std::size_t>(count / least, 1, 8 * size_);
    }

    /// Calls `work`. Threads that it uses spin until it returns, so that a run of theirs starts in
    /// a fraction of a microsecond.
    void keep_ready(FunctionRef<void()> work);

private:
    class Crew;
    void run_shared(std::size_t count, FunctionRef<void(std::size_t)> task);

    std::size_t size_;
    bool alone_ = false;
    bool ready_ = false;
    std::unique_ptr<Crew> crew_;
};

/// Part `i` of `items` cut into `count` even parts.
template <class T>
std::span<T> share_of(std::span<T> items, std::size_t i, std::size_t count) {
    const std::size_t first = items.size() * i / count;
    return items.subspan(first, items.size() * (i + 1) / count - first);
}

}  // namespace shapekit
