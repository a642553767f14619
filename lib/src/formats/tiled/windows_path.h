#pragma once

#include <string>
#include <string_view>

namespace shapekit::tiled {

struct FoundPath {
    std::string path;
    bool is_guess = false;  ///< Whether it differs from what was written in more than its slashes.
};

/// The path, from the folder of `file`, of what that file names as `written`. If there is no such
/// file, one is looked for that Windows would have found by another letter case, or that lies at
/// the end of another machine's absolute path.
FoundPath find_path(std::string_view file, std::string_view written);

}  // namespace shapekit::tiled
