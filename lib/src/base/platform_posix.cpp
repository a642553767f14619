#ifndef _WIN32

#include "base/platform_files.h"

#include <shapekit/text.h>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __APPLE__
#include <copyfile.h>
#else
#include <sys/xattr.h>
#endif

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <map>

#include "base/words.h"

namespace shapekit::platform {
namespace {

#ifdef __APPLE__

timespec change_time(const struct stat& status) { return status.st_ctimespec; }

bool copy_extended_attributes(int from, int to) {
    return fcopyfile(from, to, nullptr, COPYFILE_ACL | COPYFILE_XATTR) == 0;
}

#else

timespec change_time(const struct stat& status) { return status.st_ctim; }

using ExtendedAttributes = std::map<std::string, std::string>;

/// What `get(buffer, size)` gives, which says how much it needs when given no room.
std::optional<std::string> sized_answer(const auto& get) {
    const ssize_t size = get(nullptr, 0);
    if (size < 0) return std::nullopt;
    std::string bytes(static_cast<std::size_t>(size), '\0');
    return get(bytes.data(), bytes.size()) == size ? std::optional(bytes) : std::nullopt;
}

/// Nothing if they cannot all be read.
std::optional<ExtendedAttributes> extended_attributes(int file) {
    const auto names =
        sized_answer([&](char* out, std::size_t size) { return flistxattr(file, out, size); });
    if (!names) return errno == ENOTSUP ? std::optional(ExtendedAttributes{}) : std::nullopt;
    ExtendedAttributes attributes;
    for (const std::string_view name : split_at(*names, '\0')) {
        if (name.empty()) continue;
        const std::string key(name);
        const auto value = sized_answer(
            [&](char* out, std::size_t size) { return fgetxattr(file, key.c_str(), out, size); });
        if (!value) return std::nullopt;
        attributes[key] = *value;
    }
    return attributes;
}

/// Access control lists are among them.
bool copy_extended_attributes(int from, int to) {
    const std::optional<ExtendedAttributes> wanted = extended_attributes(from);
    const std::optional<ExtendedAttributes> inherited = extended_attributes(to);
    if (!wanted || !inherited) return false;
    if (wanted == inherited) return true;
    for (const auto& [name, value] : *inherited) fremovexattr(to, name.c_str());
    for (const auto& [name, value] : *wanted)
        fsetxattr(to, name.c_str(), value.data(), value.size(), 0);
    return extended_attributes(to) == wanted;
}

#endif

using ByteRange = struct flock;

/// A `length` of 0 has no end.
ByteRange byte_range(short type, std::uint64_t first, off_t length) {
    ByteRange range{};
    range.l_type = type;
    range.l_whence = SEEK_SET;
    range.l_start = static_cast<off_t>(first);
    range.l_len = length;
    return range;
}

}  // namespace

OpenFile open_file(const std::filesystem::path& path, std::string_view mode) {
    return OpenFile(std::fopen(path.c_str(), std::string(mode).c_str()));
}

OpenFile scratch_file() {
    const char* folder = std::getenv("TMPDIR");
    std::string name = folder != nullptr && *folder != '\0' ? folder : "/tmp";
    name += "/shapekit-XXXXXX";
    const int descriptor = mkstemp(name.data());
    if (descriptor < 0) return nullptr;
    unlink(name.c_str());
    return OpenFile(fdopen(descriptor, "w+b"));
}

bool seek(std::FILE* file, std::uint64_t offset) {
    return fseeko(file, static_cast<off_t>(offset), SEEK_SET) == 0;
}

std::filesystem::path as_stored(const std::filesystem::path& path) { return path; }

std::optional<FileStamp> stamp_of(const std::string& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return std::nullopt;
    const timespec changed = change_time(status);
    return FileStamp{static_cast<std::uint64_t>(status.st_dev), status.st_ino,
                     changed.tv_sec * 1'000'000'000 + changed.tv_nsec};
}

bool is_link(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::is_symlink(path, ignored);
}

bool is_special(const std::string& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode);
}

std::optional<std::size_t> regular_size(std::FILE* file) {
    struct stat status{};
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return static_cast<std::size_t>(status.st_size);
}

void expect_to_fill([[maybe_unused]] void* buffer, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    if (std::align(huge_page, huge_page, buffer, size) != nullptr)
        madvise(buffer, size - size % huge_page, MADV_HUGEPAGE);
#endif
}

bool prepare_stand_in(const std::filesystem::path& /*path*/, std::FILE* old, std::FILE* draft) {
    struct stat status{};
    // The owner comes first, since changing it clears the set-id bits.
    return fstat(fileno(old), &status) == 0 && status.st_nlink == 1 &&
           fchown(fileno(draft), status.st_uid, status.st_gid) == 0 &&
           copy_extended_attributes(fileno(old), fileno(draft)) &&
           fchmod(fileno(draft), status.st_mode & ~static_cast<mode_t>(S_IFMT)) == 0;
}

std::error_code move_over(const std::filesystem::path& draft, const std::filesystem::path& target) {
    return std::rename(draft.c_str(), target.c_str()) == 0 ? std::error_code{} : last_error();
}

std::error_code sync(std::FILE* file) {
    // EINVAL: the file system has no such thing.
    if (std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL)) return {};
    return last_error();
}

void sync(const std::string& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

LockResult lock_byte(std::FILE* file, std::uint64_t byte, bool wait) {
    ByteRange range = byte_range(F_WRLCK, byte, 1);
    while (fcntl(fileno(file), wait ? F_SETLKW : F_SETLK, &range) != 0) {
        if (errno == EINTR) continue;
        return errno == EAGAIN || errno == EACCES ? LockResult::busy : LockResult::unsupported;
    }
    return LockResult::taken;
}

void unlock_byte(std::FILE* file, std::uint64_t byte) {
    ByteRange range = byte_range(F_UNLCK, byte, 1);
    fcntl(fileno(file), F_SETLK, &range);
}

bool is_locked_from(std::FILE* file, std::uint64_t first) {
    ByteRange range = byte_range(F_WRLCK, first, 0);
    return fcntl(fileno(file), F_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

std::string shell_word(std::string_view word) {
    const auto is_plain = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '+' && c <= ':') ||
               c == '_' || c == '=';
    };
    // To zsh, a leading = asks for a command's path.
    if (!word.starts_with('=') && std::ranges::all_of(word, is_plain)) return std::string(word);
    const bool is_printable = terminal_text(word) == word;
    std::string quoted = is_printable ? "'" : "$'";
    for (const char c : word) {
        if (!is_printable && !is_plain(c)) {
            quoted += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
        } else {
            quoted += c == '\'' ? "'\\''" : std::string(1, c);
        }
    }
    return quoted + "'";
}

}  // namespace shapekit::platform

#endif
