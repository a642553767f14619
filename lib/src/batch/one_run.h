#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>

#include "batch/scenes.h"

namespace shapekit {

/// Builds and steps a run on the calling thread. Nothing if `stop` is set before it ends.
std::optional<BatchRow> do_run(const BatchInputs& inputs, std::uint64_t run,
                               const std::atomic<bool>& stop);

/// An error as a row's message.
std::string error_lines(const Error& error);

}  // namespace shapekit
