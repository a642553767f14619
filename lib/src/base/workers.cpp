#include "base/workers.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

namespace shapekit {
namespace {

std::size_t usable_threads(int asked) {
    if (asked == 1) return 1;
    const int cores = tbb::info::default_concurrency();
    return static_cast<std::size_t>(asked < 1 ? cores : std::min(asked, cores));
}

}  // namespace

struct Workers::Arena : tbb::task_arena {
    using task_arena::task_arena;
};

Workers::Workers(int threads) : size_(usable_threads(threads)) {}
Workers::Workers(Workers&& other) noexcept = default;
Workers& Workers::operator=(Workers&& other) noexcept = default;
Workers::~Workers() = default;

void Workers::run(std::size_t count, const std::function<void(std::size_t)>& task) {
    if (size_ == 1 || count <= 1) {
        for (std::size_t i = 0; i < count; ++i) task(i);
        return;
    }
    if (!arena_) arena_ = std::make_unique<Arena>(static_cast<int>(size_));
    arena_->execute([&] { tbb::parallel_for(std::size_t{0}, count, task); });
}

}  // namespace shapekit
