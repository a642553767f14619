#pragma once

#include <shapekit/project.h>

// Which files a search of a project takes.

namespace shapekit {

inline constexpr std::string_view settings_name = "shapekit.yaml";

/// In lower case, as `Projects::search` takes them.
using Endings = std::vector<std::string_view>;

/// Those of shapekit's own shape formats, and of scenes.
Endings shape_endings();
Endings scene_endings();

bool has_ending(const std::string& path, const Endings& endings);

/// Whether the project's `exclude` matches `path` or any folder above it.
bool excludes(const Project& project, const std::string& path);

}  // namespace shapekit
