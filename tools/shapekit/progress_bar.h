#pragma once

#include <string>
#include <string_view>

#include "output.h"

namespace shapekit::tool {

/// A bar on stderr, if that is a terminal. It goes with this object.
class ProgressBar {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { hide(); }

    /// `share` is from 0 to 1, and `text` follows the bar.
    void show(double share, std::string_view text);

    /// Call before printing anything else.
    void hide();

private:
    bool is_wanted_ = can_redraw(Stream::err);
    std::string shown_;
};

}  // namespace shapekit::tool
