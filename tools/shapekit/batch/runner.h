#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>

#include "base/function_ref.h"
#include "batch/row.h"

namespace shapekit::tool {

/// Makes the nth row, on any thread. It may give up, with nothing, once `stop` is set.
using MakeRow = FunctionRef<std::optional<Row>(std::uint64_t nth, const std::atomic<bool>& stop)>;

/// Is given the next rows, in order: ten times a second or more, even if there are none.
using TakeRows = FunctionRef<void(std::span<const Row> rows)>;

/// Makes `count` rows on `jobs` threads, and hands them over on the calling one. Only so many wait
/// for an earlier one, so memory does not grow with `count`. Returns early if the process is
/// interrupted, and passes on what either function throws; the threads have ended by then.
void run_in_order(std::uint64_t count, std::size_t jobs, MakeRow make, TakeRows take);

}  // namespace shapekit::tool
