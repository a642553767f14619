#include "formats/tiled/windows_path.h"

#include <algorithm>
#include <filesystem>
#include <optional>

#include "base/words.h"

namespace shapekit::tiled {
namespace {

namespace fs = std::filesystem;

/// Longer paths are not searched for.
constexpr std::size_t longest_path = 1024;

std::optional<fs::path> entry_in_any_case(const fs::path& folder, const fs::path& name) {
    std::error_code fault;
    if (fs::exists(folder / name, fault)) return name;
    std::optional<fs::path> first;
    for (fs::directory_iterator entry(folder, fault), end; entry != end; entry.increment(fault)) {
        fs::path other = entry->path().filename();
        if (equal_ignoring_case(other.string(), name.string()) && (!first || other < *first))
            first = std::move(other);
    }
    return first;
}

std::optional<std::string> file_in_any_case(const fs::path& folder, const fs::path& path) {
    fs::path found;
    for (const fs::path& part : path) {
        const std::optional<fs::path> entry = entry_in_any_case(folder / found, part);
        if (!entry) return {};
        found /= *entry;
    }
    std::error_code fault;
    if (!fs::is_regular_file(folder / found, fault)) return {};
    return found.generic_string();
}

}  // namespace

FoundPath find_path(std::string_view file, std::string_view written) {
    std::string path(written);
    std::ranges::replace(path, '\\', '/');
    if (path.size() > longest_path) return {path};
    const fs::path folder = fs::path(file).parent_path() / ".";
    if (const auto found = file_in_any_case(folder, path)) return {*found, *found != path};
    if (!path.starts_with('/') && path.find(":/") == std::string::npos) return {path};
    for (auto at = path.find('/'); at != std::string::npos; at = path.find('/', at + 1))
        if (const auto found = file_in_any_case(folder, path.substr(at + 1))) return {*found, true};
    return {path};
}

}  // namespace shapekit::tiled
