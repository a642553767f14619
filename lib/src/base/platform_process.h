#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>

// What a long job needs of the system: files that last, locks, and being told to stop.

namespace shapekit::platform {

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

/// A file without a name, in TMPDIR, that goes when it is closed. Null, with `errno`, on failure.
OpenFile scratch_file();

/// Waits until all that was written to a file is on the disk.
std::error_code sync(std::FILE* file);

/// The same for a file that is closed, or for a folder's list of names, as far as can be done.
void sync(const std::string& path);

// Locks on the bytes of a file that is open for writing. They hold between machines on NFS, and
// end with the process, however it ends, or when it closes any handle of the file.

enum class LockResult : std::uint8_t { taken, busy, unsupported };

LockResult lock_byte(std::FILE* file, std::uint64_t byte, bool wait);
void unlock_byte(std::FILE* file, std::uint64_t byte);

/// Whether another process holds any byte from `first` on.
bool is_locked_from(std::FILE* file, std::uint64_t first);

/// Makes SIGINT and SIGTERM set `is_interrupted`. The same signal again ends the process.
void catch_interrupts();
bool is_interrupted();

/// Ends the process by the signal that was caught, so that a shell script stops too.
void end_as_interrupted();

/// In columns; 80 if that cannot be told.
std::size_t terminal_width(std::FILE* stream);

}  // namespace shapekit::platform
