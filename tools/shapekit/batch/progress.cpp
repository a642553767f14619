#include "batch/progress.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "output.h"
#include "platform.h"

namespace shapekit::tool {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

std::string time_left(double seconds) {
    const auto whole = static_cast<std::uint64_t>(std::ceil(seconds));
    if (whole < 60) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
    return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace

ProgressBar::ProgressBar() : is_wanted_(can_redraw(Stream::err)) {}

void ProgressBar::show(const BatchProgress& progress, std::uint64_t not_passed) {
    const auto [total, kept, finished] = progress;
    if (!is_wanted_ || total == 0) return;
    constexpr std::size_t cells = 24;
    std::string line = fmt::format("[{:<{}}] {}/{}", std::string(finished * cells / total, '#'),
                                   cells, finished, total);
    if (not_passed > 0) line += fmt::format(", {} not passed", not_passed);
    // Runs that were kept say nothing of the pace.
    if (const std::uint64_t fresh = finished - kept; fresh > 0) {
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
        const double each = taken.count() / static_cast<double>(fresh);
        line += fmt::format(", {} left", time_left(each * static_cast<double>(total - finished)));
    }
    // A line that wraps could not be erased.
    line.resize(std::min(line.size(), terminal_width(stderr) - 1));
    line.insert(0, erase_line);
    std::fputs(line.c_str(), stderr);
    is_shown_ = true;
}

void ProgressBar::hide() {
    if (is_shown_) std::fwrite(erase_line.data(), 1, erase_line.size(), stderr);
    is_shown_ = false;
}

}  // namespace shapekit::tool
