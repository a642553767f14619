#include "support/paths.h"

#include <cstdio>

namespace shapekit::test {

std::filesystem::path source_path(std::string_view relative) {
    return std::filesystem::path(SHAPEKIT_SOURCE_DIR) / relative;
}

std::filesystem::path tool_path() { return SHAPEKIT_TOOL; }

std::optional<std::filesystem::path> real_files() {
    const std::filesystem::path folder = source_path("../shared/real");
    if (std::filesystem::is_directory(folder)) return folder;
    std::puts("skipped: a test needs the real files in ../shared/real");
    return std::nullopt;
}

}  // namespace shapekit::test
