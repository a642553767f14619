#ifndef _WIN32

#include "platform.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>

namespace shapekit::tool {
namespace {

constinit std::atomic<int> caught_signal = 0;

void exit_on_lost_mapping(int /*signal*/) {
    constexpr std::string_view message = "shapekit: error: a file shrank while it was read\n";
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
    _exit(2);
}

}  // namespace

void prepare_process() {
    // The next file to be opened would take a closed stream's place.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) == -1)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGBUS, exit_on_lost_mapping);
}

void catch_interrupts() {
    // Without SA_RESTART, so that a write to a pipe that nobody reads gives way.
    struct sigaction action{};
    action.sa_handler = [](int signal) { caught_signal = signal; };
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

bool is_interrupted() { return caught_signal.load(std::memory_order_relaxed) != 0; }

void end_as_interrupted() { std::raise(caught_signal); }

std::string stdin_path() { return "/dev/stdin"; }

std::vector<std::string> paths_named_by(const std::string& argument) { return {argument}; }

bool write_to(std::FILE* stream, std::string_view bytes) {
    return std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size();
}

int stream_error() { return errno; }

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

std::size_t terminal_width(std::FILE* stream) {
    winsize size{};
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col
                                                                            : usual_width;
}

std::optional<FileView> map_large_file(const std::string& path) {
    constexpr std::size_t least = std::size_t{1} << 20;
    struct stat status{};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    const auto size = static_cast<std::size_t>(status.st_size);
    if (size < least || size > max_file_bytes) return std::nullopt;

    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) return std::nullopt;
    // Another file may have taken the name meanwhile.
    const bool is_same_size = lseek(file, 0, SEEK_END) == status.st_size;
    void* start = is_same_size ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    close(file);
    if (start == MAP_FAILED) return std::nullopt;
    return FileView{{static_cast<const char*>(start), size},
                    {start, [size](void* mapped) { munmap(mapped, size); }}};
}

}  // namespace shapekit::tool

#endif
