#pragma once

#include <shapekit/batch.h>

#include <chrono>
#include <cstdint>

namespace shapekit::tool {

/// A bar on stderr, with the time left, if that is a terminal. It goes with this object.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { hide(); }

    void show(const BatchProgress& progress, std::uint64_t not_passed);

    /// Call before printing anything else.
    void hide();

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    bool is_wanted_;
    bool is_shown_ = false;
};

}  // namespace shapekit::tool
