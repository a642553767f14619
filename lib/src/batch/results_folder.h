#pragma once

#include <shapekit/batch.h>

#include <chrono>
#include <mutex>
#include <string>

#include "base/platform_files.h"

namespace shapekit {

/// The plan in a results folder. Fails with `Errc::io` if there is none.
Result<BatchPlan> read_plan(const std::string& folder);

/// One shard's hold on a results folder. Each shard writes a file of its own, so shards that
/// share a network file system need it to order no writes.
class ResultsFolder {
public:
    ResultsFolder(std::string folder, const BatchPlan& plan, const Shard& shard)
        : folder_(std::move(folder)), plan_(plan), shard_(shard) {}

    /// Makes the folder and records the plan, as `SceneBatch::keep_in` says. Gives warnings.
    Result<std::vector<std::string>> claim(const std::vector<std::string>& inputs);

    /// Any thread may add a row, which then survives a kill. Throws `DiskFailure`.
    void add(const BatchRow& row);

    /// Makes the rows so far survive a power cut; without `now`, at most once a second. Throws
    /// `DiskFailure`.
    void sync(bool now);

    /// Lets the shard go, and returns once no other is at work or `go_on` gives false.
    void wait_for_other_shards(const std::function<bool()>& go_on);

private:
    using Clock = std::chrono::steady_clock;

    Result<void> settle_plan(bool is_in_use) const;
    Result<void> open_rows();
    Error in_use_by(std::string_view whom) const;

    std::string folder_;
    const BatchPlan& plan_;
    Shard shard_;
    platform::OpenFile lock_;
    Clock::time_point claimed_;
    Clock::time_point synced_;

    std::mutex mutex_;
    std::string rows_path_;
    platform::OpenFile rows_;
    std::error_code write_error_;  ///< Once a line is torn, the next would be lost with it.
};

}  // namespace shapekit
