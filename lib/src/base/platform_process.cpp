#include "base/platform_process.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace shapekit::platform {
namespace {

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

constinit std::atomic<int> caught_signal = 0;

}  // namespace

OpenFile scratch_file() {
    const char* folder = std::getenv("TMPDIR");
    std::string name = folder != nullptr && *folder != '\0' ? folder : "/tmp";
    name += "/shapekit-XXXXXX";
    const int descriptor = mkstemp(name.data());
    if (descriptor < 0) return nullptr;
    unlink(name.c_str());
    return OpenFile(fdopen(descriptor, "w+b"));
}

std::error_code sync(std::FILE* file) {
    // EINVAL: the file system has no such thing.
    if (std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL)) return {};
    return {errno, std::generic_category()};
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

std::size_t terminal_width(std::FILE* stream) {
    constexpr std::size_t usual = 80;
    winsize size{};
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : usual;
}

}  // namespace shapekit::platform
