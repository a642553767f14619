#pragma once

#include <shapekit/files.h>
#include <shapekit/project.h>

#include "base/function_ref.h"

// Finding a project's files, and reading them.

namespace shapekit {

inline constexpr std::string_view settings_name = "shapekit.yaml";

/// Of file names, in lower case.
using Endings = std::vector<std::string_view>;

/// Those of shapekit's own shape formats, and of scenes.
Endings shape_endings();
Endings scene_endings();

bool has_ending(const std::string& path, const Endings& endings);

/// Whether the project's `exclude` matches `path` or any folder above it.
bool excludes(const Project& project, const std::string& path);

/// The files below `folder` whose names end, in any letter case, in one of the `endings`, sorted.
/// It leaves out what settings exclude, dot files and version control's folders, and follows no
/// link to a folder. Fails with `Errc::io`.
Result<std::vector<std::string>> search_folder(const std::string& folder, const Endings& endings,
                                               Projects& projects);

/// The same for those whose paths are wanted.
Result<std::vector<std::string>> search_folder_for(const std::string& folder,
                                                   FunctionRef<bool(const std::string&)> is_wanted,
                                                   Projects& projects);

/// Whether a search of the working folder would come to this file.
bool search_reaches(const std::string& path, Projects& projects);

/// By `reader`, or by `read_file` if that is empty.
Result<FileView> view_file(const std::string& path, const FileReader& reader);

/// The same, but a scene is refused.
Result<FileView> view_shapes(const std::string& path, const FileReader& reader);

}  // namespace shapekit
