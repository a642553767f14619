#pragma once

#include <shapekit/batch.h>

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

#include "base/scratch_file.h"

namespace shapekit {

/// The file in a results folder to which a shard adds its rows.
std::string rows_file_name(const Shard& shard);

/// The rows in a results folder that hold for a plan. There they lie in any order, in any number
/// of files; here they are indexed by run, on disk. Failures throw `DiskFailure`.
class KeptRows {
public:
    KeptRows(const BatchPlan& plan, const Shard& shard) : plan_(plan), shard_(shard) {}

    /// Takes in the shard's runs, whichever shard did them.
    void read_folder(const std::string& folder);

    void add(const BatchRow& row);

    std::uint64_t count() const { return count_; }

    /// Any thread may ask.
    std::optional<BatchRow> find(std::uint64_t run);

private:
    struct LineSpan {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;  ///< 0 for a run that has no row.
    };

    LineSpan place_of(std::uint64_t run);
    void keep(std::uint64_t run, std::string_view line);

    const BatchPlan& plan_;
    Shard shard_;
    std::uint64_t count_ = 0;
    std::mutex mutex_;
    ScratchFile lines_;
    ScratchFile places_;  ///< One for each of the shard's runs.
};

}  // namespace shapekit
