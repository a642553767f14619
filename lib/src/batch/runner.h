#pragma once

#include <shapekit/batch.h>

#include <atomic>
#include <cstdint>
#include <optional>

#include "base/function_ref.h"

namespace shapekit {

/// Makes the nth row, on any thread. It may give up, with nothing, once `stop` is set.
using MakeRow =
    FunctionRef<std::optional<BatchRow>(std::uint64_t nth, const std::atomic<bool>& stop)>;

/// Makes `count` rows, `jobs` at a time, and hands them to `take` as `SceneBatch::run` does. Passes
/// on what either function throws; no row is being made by then.
void run_in_order(std::uint64_t count, int jobs, MakeRow make, const SceneBatch::Observer& take);

}  // namespace shapekit
