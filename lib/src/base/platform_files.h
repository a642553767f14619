#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

// What standard C++ cannot say about files and shells. It is defined in platform_posix.cpp and
// platform_windows.cpp.

namespace shapekit::platform {

inline constexpr bool is_windows = std::filesystem::path::preferred_separator == '\\';

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

inline std::error_code last_error() { return {errno, std::generic_category()}; }

/// As `fopen`, for a name in any script.
OpenFile open_file(const std::filesystem::path& path, std::string_view mode);

/// A file without a name, in the folder for temporary files, that goes when it is closed. Null,
/// with `errno`, on failure.
OpenFile scratch_file();

/// The variable of the environment that names that folder.
inline constexpr std::string_view scratch_variable = is_windows ? "TMP" : "TMPDIR";

/// Also beyond what a `long` holds.
bool seek(std::FILE* file, std::uint64_t offset);

/// A canonical path, with the letter case and the long names that the disk has.
std::filesystem::path as_stored(const std::filesystem::path& path);

/// Which file this is, and which version of it.
struct FileStamp {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::int64_t changed = 0;  ///< The time of the last change to its bytes or attributes.

    friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

/// Follows symbolic links. Nothing if there is no such file.
std::optional<FileStamp> stamp_of(const std::string& path);

/// Whether it is a symbolic link, or a junction.
bool is_link(const std::filesystem::path& path);

/// Whether there is something at `path` that is not a regular file.
bool is_special(const std::string& path);

/// The length of an open file; nothing for a pipe or a device.
std::optional<std::size_t> regular_size(std::FILE* file);

/// A hint that a file is about to be read into all of a large, new buffer.
void expect_to_fill(void* buffer, std::size_t size);

/// Sees that `draft` will have the owner, mode and other attributes of `old`, the file at `path`,
/// when it is moved over that. False if it cannot have them all, or if a link would be cut.
bool prepare_stand_in(const std::filesystem::path& path, std::FILE* old, std::FILE* draft);

/// Gives a closed file the name of `target`, in place of any that has it.
std::error_code move_over(const std::filesystem::path& draft, const std::filesystem::path& target);

/// Waits until all that was written to a file is on the disk.
std::error_code sync(std::FILE* file);

/// The same for a file that is closed, or for a folder's list of names, as far as can be done.
void sync(const std::string& path);

// Locks on the bytes of a file that is open for writing. They hold between machines on NFS, and
// end with the process, however it ends, or when it closes any handle of the file.

enum class LockResult : std::uint8_t { taken, busy, unsupported };

LockResult lock_byte(std::FILE* file, std::uint64_t byte, bool wait);
void unlock_byte(std::FILE* file, std::uint64_t byte);

/// Whether another process holds any byte from `first` on. This one must hold none of them.
bool is_locked_from(std::FILE* file, std::uint64_t first);

/// `word`, quoted if the platform's shells need that.
std::string shell_word(std::string_view word);

}  // namespace shapekit::platform
