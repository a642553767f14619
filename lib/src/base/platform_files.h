#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <system_error>

// What standard C++ cannot say about files.

namespace shapekit::platform {

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

/// `errno`.
std::error_code last_error();

/// A file without a name, in the folder for temporary files, that goes when it is closed. Null,
/// with `errno`, on failure.
OpenFile scratch_file();

/// Which file this is, and which version of it.
struct FileStamp {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::int64_t changed = 0;  ///< In nanoseconds: the last change to its bytes or attributes.

    friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

/// Follows symbolic links. Nothing if there is no such file.
std::optional<FileStamp> stamp_of(const std::string& path);

/// The length of an open file; nothing for a pipe or a device.
std::optional<std::size_t> regular_size(std::FILE* file);

/// A hint that a file is about to be read into all of a large, new buffer.
void expect_to_fill(void* buffer, std::size_t size);

/// Gives `to` the owner, group, mode and extended attributes of `from`, access control lists among
/// them. False if it may not have them all.
bool copy_attributes(std::FILE* from, std::FILE* to);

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

}  // namespace shapekit::platform
