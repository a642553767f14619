#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace shapekit {

/// A bounded set of threads. With one thread, or one task, it runs on the caller and starts none.
class Workers {
public:
    /// 0 asks for one thread a core; more threads than cores are never used.
    explicit Workers(int threads);
    Workers(Workers&& other) noexcept;
    Workers& operator=(Workers&& other) noexcept;
    ~Workers();

    std::size_t size() const { return size_; }

    /// Calls `task(i)` for each i below `count`, in any order, and waits for them all.
    void run(std::size_t count, const std::function<void(std::size_t)>& task);

private:
    struct Arena;
    std::size_t size_;
    std::unique_ptr<Arena> arena_;
};

}  // namespace shapekit
