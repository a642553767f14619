#include "support/paths.h"

#include <cstdio>

namespace shapekit::test {

std::filesystem::path source_path(std::string_view relative) {
    return std::filesystem::path(SHAPEKIT_SOURCE_DIR) / relative;
}

std::filesystem::path tool_path() { return SHAPEKIT_TOOL; }

std::optional<std::filesystem::path> real_files() {
    std::filesystem::path folder = source_path("../shared/real");
    if (std::filesystem::is_directory(folder)) return folder;
    std::puts("skipped: a test needs the real files in ../shared/real");
    return std::nullopt;
}

std::optional<std::filesystem::path> node_modules(std::string_view package) {
    std::filesystem::path folder = source_path("build/npm/node_modules");
    if (std::filesystem::is_directory(folder / package)) return folder;
    std::printf("skipped: a test needs %s from npm, which tools/test installs\n",
                std::string(package).c_str());
    return std::nullopt;
}

}  // namespace shapekit::test
