#include "progress_bar.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace shapekit::tool {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

void ProgressBar::show(double share, std::string_view text) {
    if (!is_wanted_) return;
    constexpr std::size_t cells = 24;
    const auto filled = static_cast<std::size_t>(share * cells);
    std::string line = fmt::format("[{:<{}}] {}", std::string(filled, '#'), cells, text);
    if (line == shown_) return;
    shown_ = line;
    // A line that wraps could not be erased.
    line.resize(std::min(line.size(), terminal_width(stderr) - 1));
    write_to(stderr, erase_line + line);
}

void ProgressBar::hide() {
    if (!shown_.empty()) write_to(stderr, erase_line);
    shown_.clear();
}

}  // namespace shapekit::tool
