#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace shapekit::godot {

/// Finds the files that a project's scenes and resources name.
class ProjectPaths {
public:
    /// Where the file with this `path` and `uid`, either of which may be empty, is from `folder`.
    /// As in Godot the uid comes first, so a file is found after it has moved.
    std::string locate(const std::filesystem::path& folder, std::string_view path,
                       std::string_view uid);

private:
    using Index = std::map<std::string, std::filesystem::path, std::less<>>;

    /// The text scenes and resources below `root` by their uids.
    const Index& index_of(const std::filesystem::path& root);

    std::map<std::filesystem::path, Index> indexes_;
};

}  // namespace shapekit::godot
