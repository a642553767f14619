#pragma once

#include "base/platform_files.h"
#include "base/platform_locks.h"

namespace shapekit::platform {

/// Makes SIGINT and SIGTERM set `is_interrupted`. The same signal again ends the process.
void catch_interrupts();
bool is_interrupted();

/// Ends the process by the signal that was caught, so that a shell script stops too.
void end_as_interrupted();

/// In columns; 80 if that cannot be told.
std::size_t terminal_width(std::FILE* stream);

}  // namespace shapekit::platform
