#include "support/paths.h"

#include <cstdlib>

#include "support/command.h"
#include "support/skip.h"

namespace shapekit::test {

std::filesystem::path source_path(std::string_view relative) {
    return std::filesystem::path(SHAPEKIT_SOURCE_DIR) / relative;
}

std::filesystem::path tool_path() {
    const char* emulated = std::getenv("SHAPEKIT_EMULATED_TOOL");
    return emulated != nullptr ? emulated : SHAPEKIT_TOOL;
}

std::optional<std::filesystem::path> real_files() {
    std::filesystem::path folder = source_path("../shared/real");
    if (std::filesystem::is_directory(folder)) return folder;
    skip_without("the real files in ../shared/real");
    return std::nullopt;
}

std::optional<std::filesystem::path> node_modules(std::string_view package) {
    std::filesystem::path folder = source_path("build/npm/node_modules");
    if (std::filesystem::is_directory(folder / package)) return folder;
    skip_without(std::string(package) + " from npm, which tools/test installs");
    return std::nullopt;
}

bool has_python(const std::string& modules) {
    if (run_program({"/usr/bin/python3", "-c", "import " + modules}).code == 0) return true;
    skip_without("Python 3 with " + modules);
    return false;
}

}  // namespace shapekit::test
