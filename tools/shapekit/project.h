#pragma once

#include <shapekit/result.h>
#include <shapekit/settings.h>

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

// Finding a project's settings and its files.

namespace shapekit::tool {

inline constexpr std::string_view settings_name = "shapekit.yaml";

/// The settings that hold in some folders.
struct Project {
    std::string file;    ///< Empty where there is no settings file.
    std::string folder;  ///< Absolute; what patterns are relative to.
    Result<Settings> settings = Settings{};

    /// Whether a pattern matches `path` or, with `by_parents`, any folder above it.
    bool excludes(const std::string& path, bool by_parents) const;
};

/// Reads each settings file once. One thread at a time; what it gives lives as long as it does.
class Projects {
public:
    std::string config;  ///< The settings for every file, in place of the nearest ones.

    /// The project of a file; "-" is in the working folder.
    const Project& of(const std::string& path);

    /// The files below `folder` whose names end in one of `endings`, sorted. It leaves out what
    /// settings exclude, dot files and version control's folders, and follows no link to a folder.
    Result<std::vector<std::string>> search(const std::string& folder,
                                            const std::vector<std::string_view>& endings);

private:
    const Project& in_folder(const std::string& folder);
    const Project& at_or_above(const std::string& absolute_folder);

    std::unordered_map<std::string, const Project*> by_folder_;
    std::vector<std::unique_ptr<Project>> projects_;
};

bool is_folder(const std::string& path);

/// One spelling for all the paths of a file, whether or not it exists.
std::string real_path(const std::string& path);

/// The extensions of the shape formats.
std::vector<std::string_view> shape_endings();

}  // namespace shapekit::tool
