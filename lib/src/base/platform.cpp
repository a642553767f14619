#include "base/platform.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <memory>

namespace shapekit::platform {

std::optional<std::size_t> regular_size(std::FILE* file) {
    struct stat status{};
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return static_cast<std::size_t>(status.st_size);
}

std::shared_ptr<const char> map_file(std::FILE* file, std::size_t size) {
    void* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(file), 0);
    if (start == MAP_FAILED) return nullptr;
    return {static_cast<const char*>(start),
            [start, size](const char* /*same*/) { munmap(start, size); }};
}

void exit_on_lost_mapping() {
    std::signal(SIGBUS, [](int /*signal*/) {
        constexpr std::string_view message = "shapekit: error: a file shrank while it was read\n";
        [[maybe_unused]] const ssize_t written =
            write(STDERR_FILENO, message.data(), message.size());
        _exit(2);
    });
}

void expect_to_fill([[maybe_unused]] void* buffer, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    if (std::align(huge_page, huge_page, buffer, size) != nullptr)
        madvise(buffer, size - size % huge_page, MADV_HUGEPAGE);
#endif
}

bool matches_glob(const std::string& pattern, const std::string& name) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void hold_standard_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) == -1)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

void ignore_write_signals() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace shapekit::platform
