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

constinit std::atomic<int> caught_signal = 0;

}  // namespace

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
