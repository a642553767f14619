#pragma once

#include <cstdint>
#include <cstdio>

// Locks on the bytes of a file that is open for writing. They hold between machines on NFS, and
// end with the process, however it ends, or when it closes any handle of the file.

namespace shapekit::platform {

enum class LockResult : std::uint8_t { taken, busy, unsupported };

LockResult lock_byte(std::FILE* file, std::uint64_t byte, bool wait);
void unlock_byte(std::FILE* file, std::uint64_t byte);

/// Whether another process holds any byte from `first` on.
bool is_locked_from(std::FILE* file, std::uint64_t first);

}  // namespace shapekit::platform
