#pragma once

#include <shapekit/check.h>
#include <shapekit/export.h>
#include <shapekit/result.h>
#include <shapekit/settings.h>

#include <memory>
#include <optional>
#include <string>

// Finding the settings that hold for a file.

namespace shapekit {

/// What takes the place of the settings' own keys, as a command's flags do.
struct ProjectOptions {
    std::string config;  ///< The settings for every file; empty for each file's nearest.
    std::optional<YAxis> y_axis;
    std::optional<int> max_vertices;
    std::optional<Target> target;
    std::optional<double> target_scale;
    std::optional<double> gap;
    std::optional<double> lip;
    /// Whether a search takes every format but bare images and drawings, with the rules that
    /// `include` turns on.
    bool all = false;
};

/// The settings that hold in some folders.
struct Project {
    std::string file;                        ///< Empty where there is no settings file.
    std::string folder;                      ///< Absolute; what patterns are relative to.
    Result<Settings> settings = Settings{};  ///< With the `ProjectOptions` applied.
};

/// Reads each settings file once. One thread at a time; what it gives lives as long as it does.
class SHAPEKIT_API Projects {
public:
    explicit Projects(ProjectOptions options = {});
    Projects(Projects&& other) noexcept;
    Projects& operator=(Projects&& other) noexcept;
    ~Projects();

    const ProjectOptions& options() const;

    /// By the nearest `shapekit.yaml` in the file's folder or above; "-" is in the working folder.
    const Project& of(const std::string& path);

    /// What the file is held to. Fails as `load_settings` does.
    [[nodiscard]] Result<CheckOptions> check_options(const std::string& path);

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace shapekit
