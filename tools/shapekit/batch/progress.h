#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

#include "batch/row.h"

namespace shapekit::tool {

/// A bar on stderr, with the time left, if that is a terminal. It goes with this object.
class Progress {
public:
    /// `kept` of the `total` runs were done before, and say nothing of the pace.
    Progress(std::uint64_t total, std::uint64_t kept);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { hide(); }

    /// Any thread may count a run that has just been done.
    void count_run() { fresh_.fetch_add(1, std::memory_order_relaxed); }

    void show(const RowCounts& counts);

    /// Call before printing anything else.
    void hide();

    /// How many runs are finished, printed or not.
    std::uint64_t done() const { return kept_ + fresh_; }

private:
    std::uint64_t total_;
    std::uint64_t kept_;
    std::atomic<std::uint64_t> fresh_ = 0;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    bool is_wanted_;
    bool is_shown_ = false;
};

}  // namespace shapekit::tool
