#ifdef _WIN32

#define NOMINMAX 1
#define WIN32_LEAN_AND_MEAN
#include "base/platform_files.h"

#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>

#include <array>
#include <cerrno>
#include <limits>

namespace shapekit::platform {
namespace {

namespace fs = std::filesystem;

using OwnedHandle = std::unique_ptr<void, decltype(&CloseHandle)>;

/// For asking about a file or a folder, which keeps nobody from using it. Null on failure.
OwnedHandle inspect(const fs::path& path, DWORD flags = 0) {
    constexpr DWORD shared = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    HANDLE handle = CreateFileW(path.c_str(), FILE_READ_ATTRIBUTES, shared, nullptr, OPEN_EXISTING,
                                FILE_FLAG_BACKUP_SEMANTICS | flags, nullptr);
    return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle};
}

HANDLE handle_of(std::FILE* file) {
    return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file)));  // NOLINT(*-no-int-to-ptr)
}

std::error_code last_system_error() {
    return {static_cast<int>(GetLastError()), std::system_category()};
}

constexpr DWORD low_half(std::uint64_t value) { return static_cast<DWORD>(value); }
constexpr DWORD high_half(std::uint64_t value) { return static_cast<DWORD>(value >> 32); }

OVERLAPPED starting_at(std::uint64_t byte) {
    OVERLAPPED start{};
    start.Offset = low_half(byte);
    start.OffsetHigh = high_half(byte);
    return start;
}

LockResult lock_range(std::FILE* file, std::uint64_t first, std::uint64_t count, DWORD flags) {
    OVERLAPPED start = starting_at(first);
    if (LockFileEx(handle_of(file), flags, 0, low_half(count), high_half(count), &start) != 0)
        return LockResult::taken;
    return GetLastError() == ERROR_LOCK_VIOLATION ? LockResult::busy : LockResult::unsupported;
}

void unlock_range(std::FILE* file, std::uint64_t first, std::uint64_t count) {
    OVERLAPPED start = starting_at(first);
    UnlockFileEx(handle_of(file), 0, low_half(count), high_half(count), &start);
}

/// The mode "wbx", which MinGW's C library does not know.
std::FILE* create_new(const fs::path& path) {
    const int descriptor =
        _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    return descriptor < 0 ? nullptr : _fdopen(descriptor, "wb");
}

}  // namespace

OpenFile open_file(const fs::path& path, std::string_view mode) {
    OpenFile file(mode == "wbx" ? create_new(path) : _wfopen(path.c_str(), fs::path(mode).c_str()));
    if (std::error_code ignored; !file && errno == EACCES)
        errno = fs::is_directory(path, ignored) ? EISDIR : EACCES;
    return file;
}

OpenFile scratch_file() {
    std::array<wchar_t, MAX_PATH + 1> folder{};
    std::array<wchar_t, MAX_PATH + 1> name{};
    if (GetTempPathW(static_cast<DWORD>(folder.size()), folder.data()) != 0 &&
        GetTempFileNameW(folder.data(), L"shp", 0, name.data()) != 0)
        return open_file(name.data(), "w+bD");
    errno = GetLastError() == ERROR_ACCESS_DENIED ? EACCES : ENOENT;
    return nullptr;
}

bool seek(std::FILE* file, std::uint64_t offset) {
    return _fseeki64(file, static_cast<std::int64_t>(offset), SEEK_SET) == 0;
}

fs::path as_stored(const fs::path& path) {
    const OwnedHandle file = inspect(path);
    if (!file)
        return path.has_relative_path() ? as_stored(path.parent_path()) / path.filename() : path;
    std::wstring name(GetFinalPathNameByHandleW(file.get(), nullptr, 0, 0), L'\0');
    const auto room = static_cast<DWORD>(name.size());
    name.resize(GetFinalPathNameByHandleW(file.get(), name.data(), room, 0));
    // It is like \\?\C:\game, unless the drive is a network's, which keeps its letter.
    return name.find(L':') == 5 ? fs::path(name.substr(4)) : path;
}

std::optional<FileStamp> stamp_of(const std::string& path) {
    const OwnedHandle file = inspect(path);
    BY_HANDLE_FILE_INFORMATION about{};
    FILE_BASIC_INFO times{};
    if (!file || GetFileInformationByHandle(file.get(), &about) == 0 ||
        GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times) == 0)
        return std::nullopt;
    return FileStamp{about.dwVolumeSerialNumber,
                     std::uint64_t{about.nFileIndexHigh} << 32 | about.nFileIndexLow,
                     times.ChangeTime.QuadPart};
}

bool is_link(const fs::path& path) {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0)
        return false;
    // A cloud drive's folders are reparse points too, but their tag says that they are no links.
    const OwnedHandle file = inspect(path, FILE_FLAG_OPEN_REPARSE_POINT);
    FILE_ATTRIBUTE_TAG_INFO about{};
    GetFileInformationByHandleEx(file.get(), FileAttributeTagInfo, &about, sizeof about);
    return about.ReparseTag == 0 || IsReparseTagNameSurrogate(about.ReparseTag) != 0;
}

bool is_special(const std::string& path) {
    if (path.starts_with(R"(\\.\)")) return true;  // Opening a pipe would use it up.
    const OwnedHandle file = inspect(path);
    std::error_code ignored;
    return file && (GetFileType(file.get()) != FILE_TYPE_DISK || fs::is_directory(path, ignored));
}

std::optional<std::size_t> regular_size(std::FILE* file) {
    LARGE_INTEGER size{};
    if (GetFileType(handle_of(file)) != FILE_TYPE_DISK ||
        GetFileSizeEx(handle_of(file), &size) == 0)
        return std::nullopt;
    return static_cast<std::size_t>(size.QuadPart);
}

void expect_to_fill(void* /*buffer*/, std::size_t /*size*/) {}

bool prepare_stand_in(const fs::path& path, std::FILE* old, std::FILE* /*draft*/) {
    // ReplaceFileW carries everything over but links.
    BY_HANDLE_FILE_INFORMATION about{};
    return GetFileInformationByHandle(handle_of(old), &about) != 0 && about.nNumberOfLinks == 1 &&
           !is_link(path);
}

std::error_code move_over(const fs::path& draft, const fs::path& target) {
    const fs::path whole = fs::absolute(target).make_preferred();
    constexpr DWORD flags = REPLACEFILE_IGNORE_MERGE_ERRORS;
    if (ReplaceFileW(whole.c_str(), draft.c_str(), nullptr, flags, nullptr, nullptr) != 0)
        return {};
    const std::error_code error = last_system_error();
    if (GetFileAttributesW(target.c_str()) != INVALID_FILE_ATTRIBUTES) return error;
    // There was no such file, or ReplaceFileW failed after it had removed it.
    const bool is_moved =
        MoveFileExW(draft.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) != 0;
    return is_moved ? std::error_code{} : last_system_error();
}

std::error_code sync(std::FILE* file) {
    if (std::fflush(file) != 0) return last_error();
    return FlushFileBuffers(handle_of(file)) != 0 ? std::error_code{} : last_system_error();
}

// NTFS journals a folder's names by itself.
void sync(const std::string& path) {
    if (const OpenFile file = open_file(path, "r+b")) sync(file.get());
}

LockResult lock_byte(std::FILE* file, std::uint64_t byte, bool wait) {
    return lock_range(file, byte, 1,
                      LOCKFILE_EXCLUSIVE_LOCK | (wait ? 0 : LOCKFILE_FAIL_IMMEDIATELY));
}

void unlock_byte(std::FILE* file, std::uint64_t byte) { unlock_range(file, byte, 1); }

// One can only ask by trying. The lock is a shared one, so that two who ask do not see each other.
bool is_locked_from(std::FILE* file, std::uint64_t first) {
    const std::uint64_t count = std::numeric_limits<std::int64_t>::max() - first;
    const LockResult tried = lock_range(file, first, count, LOCKFILE_FAIL_IMMEDIATELY);
    if (tried == LockResult::taken) unlock_range(file, first, count);
    return tried == LockResult::busy;
}

// Within quotes, backslashes are doubled only where a quote follows them.
std::string shell_word(std::string_view word) {
    if (!word.empty() && word.find_first_of(" \t\"#$&'(),;<>@^`{|}") == std::string_view::npos)
        return std::string(word);
    std::string quoted = "\"";
    const auto double_backslashes = [&] {
        quoted.append(quoted.size() - 1 - quoted.find_last_not_of('\\'), '\\');
    };
    for (const char c : word) {
        if (c == '"') double_backslashes();
        quoted += c == '"' ? std::string{'\\', c} : std::string(1, c);
    }
    double_backslashes();
    return quoted + '"';
}

}  // namespace shapekit::platform

#endif
