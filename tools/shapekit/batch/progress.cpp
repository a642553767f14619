#include "batch/progress.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/platform_process.h"
#include "output.h"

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

Progress::Progress(std::uint64_t total, std::uint64_t kept)
    : total_(total), kept_(kept), is_wanted_(can_redraw(Stream::err)) {}

void Progress::show(const RowCounts& counts) {
    if (!is_wanted_ || total_ == 0) return;
    constexpr std::size_t cells = 24;
    const std::uint64_t fresh = fresh_;
    const std::uint64_t finished = std::min(kept_ + fresh, total_);
    std::string line = fmt::format("[{:<{}}] {}/{}", std::string(finished * cells / total_, '#'),
                                   cells, finished, total_);
    if (!counts.all_passed())
        line += fmt::format(", {} not passed", counts.total() - counts.of(RunStatus::passed));
    if (fresh > 0) {
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
        const double each = taken.count() / static_cast<double>(fresh);
        line += fmt::format(", {} left", time_left(each * static_cast<double>(total_ - finished)));
    }
    // A line that wraps could not be erased.
    line.resize(std::min(line.size(), platform::terminal_width(stderr) - 1));
    line.insert(0, erase_line);
    std::fputs(line.c_str(), stderr);
    is_shown_ = true;
}

void Progress::hide() {
    if (is_shown_) std::fwrite(erase_line.data(), 1, erase_line.size(), stderr);
    is_shown_ = false;
}

}  // namespace shapekit::tool
