#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "formats/import/importer.h"

namespace shapekit::godot {

/// Finds the files that a project's scenes and resources name.
class ProjectPaths {
public:
    explicit ProjectPaths(Importer& importer) : importer_(importer) {}

    /// Where the file with this `path` and `uid`, either of which may be empty, is from `folder`.
    /// As in Godot the uid comes first, so a file is found after it has moved.
    std::string locate(const std::filesystem::path& folder, std::string_view path,
                       std::string_view uid);

private:
    Importer& importer_;
};

}  // namespace shapekit::godot
