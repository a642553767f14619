#pragma once

#include <string>
#include <string_view>

namespace shapekit {

/// A unified diff between two versions of the file `name`, as `patch -p0` takes it; for a binary
/// file, one line. It is not always the shortest.
std::string unified_diff(std::string_view name, std::string_view before, std::string_view after);

}  // namespace shapekit
