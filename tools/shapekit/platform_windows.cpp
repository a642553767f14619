#ifdef _WIN32

#define NOMINMAX 1
#define WIN32_LEAN_AND_MEAN
#include "platform.h"

#include <fcntl.h>
#include <io.h>
#include <shlwapi.h>
#include <windows.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <span>

namespace shapekit::tool {
namespace {

namespace fs = std::filesystem;

constinit std::atomic<bool> has_caught_interrupt = false;

HANDLE handle_of(std::FILE* stream) {
    return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));  // NOLINT(*-no-int-to-ptr)
}

/// Nothing for what is not a console.
std::optional<DWORD> console_mode(std::FILE* stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) != 0 ? std::optional(mode) : std::nullopt;
}

BOOL WINAPI on_console_event(DWORD event) {
    const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    return static_cast<BOOL>(is_key && !has_caught_interrupt.exchange(true));
}

/// A console takes UTF-16, whatever its code page.
bool write_to_console(std::FILE* stream, std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    const auto size = static_cast<int>(text.size());
    const int length = MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size);
    DWORD written = 0;
    return WriteConsoleW(handle_of(stream), wide.data(), static_cast<DWORD>(length), &written,
                         nullptr) != 0;
}

/// MinGW's <filesystem> takes \\server\share for a folder of the current drive.
void refuse_network_path([[maybe_unused]] std::string_view word) {
#ifdef __MINGW32__
    if (word.starts_with("--")) word.remove_prefix(word.find('=') + 1);
    if (word.find_first_not_of("/\\") != 2 || word[2] == '.') return;
    write_to(stderr, "shapekit: error: " + std::string(word) +
                         " is a network path; give the share a drive letter\n");
    std::exit(2);  // NOLINT(concurrency-mt-unsafe): there is one thread so far.
#endif
}

}  // namespace

// The manifest has made arguments and the environment UTF-8.
void prepare_process() {
    for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
    std::setvbuf(stderr, nullptr, _IONBF, 0);
    std::error_code ignored;
    refuse_network_path(fs::current_path(ignored).string());
    for (const char* word : std::span(__argv, static_cast<std::size_t>(__argc)).subspan(1))
        refuse_network_path(word);
}

void catch_interrupts() { SetConsoleCtrlHandler(on_console_event, TRUE); }

bool is_interrupted() { return has_caught_interrupt.load(std::memory_order_relaxed); }

void end_as_interrupted() { ExitProcess(CONTROL_C_EXIT); }

std::string stdin_path() {
    std::array<wchar_t, 4096> name{};
    GetFinalPathNameByHandleW(handle_of(stdin), name.data(), static_cast<DWORD>(name.size()), 0);
    return GetFileType(handle_of(stdin)) == FILE_TYPE_DISK ? fs::path(name.data()).string() : "";
}

std::vector<std::string> paths_named_by(const std::string& argument) {
    std::string path = argument;
    std::ranges::replace(path, '\\', '/');
    const fs::path pattern = path;
    std::vector<std::string> found;
    // No name can hold these, so they are wildcards.
    if (pattern.filename().string().find_first_of("*?") != std::string::npos) {
        std::error_code error;
        for (const auto& entry : fs::directory_iterator(pattern.parent_path() / ".", error)) {
            const fs::path name = entry.path().filename();
            if (PathMatchSpecW(name.c_str(), pattern.filename().c_str()) != 0)
                found.push_back((pattern.parent_path() / name).generic_string());
        }
    }
    std::ranges::sort(found);
    return found.empty() ? std::vector{path} : found;
}

bool write_to(std::FILE* stream, std::string_view bytes) {
    static const std::array is_console{console_mode(stdout).has_value(),
                                       console_mode(stderr).has_value()};
    if (is_console[stream == stdout ? 0 : 1]) return write_to_console(stream, bytes);
    return std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size();
}

int stream_error() {
    const int error = errno;
    // The C library has no better word for a pipe that nobody reads.
    return error == EINVAL && GetFileType(handle_of(stdout)) == FILE_TYPE_PIPE ? EPIPE : error;
}

bool is_terminal(std::FILE* stream) {
    const std::optional<DWORD> mode = console_mode(stream);
    return mode &&
           SetConsoleMode(handle_of(stream), *mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::size_t terminal_width(std::FILE* stream) {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    if (GetConsoleScreenBufferInfo(handle_of(stream), &screen) == 0) return usual_width;
    return static_cast<std::size_t>(screen.srWindow.Right - screen.srWindow.Left) + 1;
}

// A file that is mapped could not be replaced, by --fix or by an editor.
std::optional<FileView> map_large_file(const std::string& /*path*/) { return std::nullopt; }

}  // namespace shapekit::tool

#endif
