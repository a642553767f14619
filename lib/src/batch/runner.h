#pragma once

#include <shapekit/batch.h>

#include <cstdint>
#include <span>
#include <vector>

#include "base/function_ref.h"
#include "run/run_series.h"

namespace shapekit {

/// The rows of a batch, numbered from 0, and how to make them.
struct RowWork {
    std::uint64_t count;
    std::size_t most_together;
    std::span<const RecordExpression> records;

    /// How many rows from the nth on are best made at once: from 1 to `most_together`.
    FunctionRef<std::size_t(std::uint64_t nth)> together;

    /// Makes so many, in order, on any thread, with that thread's own `series`. Some may be missing
    /// once that has been stopped.
    FunctionRef<std::vector<BatchRow>(std::uint64_t nth, std::size_t count, RunSeries& series)>
        make;
};

/// Makes the rows, as the options say, and hands them to `take` as `SceneBatch::run` does. Passes
/// on what any function throws; no row is being made by then.
void run_in_order(const RowWork& work, const BatchOptions& options,
                  const SceneBatch::Observer& take);

}  // namespace shapekit
