#pragma once

#include <shapekit/batch.h>

#include <atomic>
#include <cstdint>
#include <optional>

#include "base/function_ref.h"
#include "run/run_series.h"

namespace shapekit {

/// Makes the nth row, on any thread, with that thread's own `series`. It may give up, with nothing,
/// once `stop` is set.
using MakeRow = FunctionRef<std::optional<BatchRow>(std::uint64_t nth, RunSeries& series,
                                                    const std::atomic<bool>& stop)>;

/// Makes `count` rows, as the options say, and hands them to `take` as `SceneBatch::run` does.
/// Passes on what either function throws; no row is being made by then.
void run_in_order(std::uint64_t count, const BatchOptions& options, MakeRow make,
                  const SceneBatch::Observer& take);

}  // namespace shapekit
