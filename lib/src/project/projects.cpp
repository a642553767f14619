#include <shapekit/project.h>

#include <deque>
#include <filesystem>
#include <unordered_map>

#include "base/files.h"
#include "check/allowances.h"
#include "project/inputs.h"

namespace shapekit {
namespace {

namespace fs = std::filesystem;

std::string folder_of(const std::string& path) {
    const std::string_view folder = folder_part(path);
    return std::string(folder.empty() ? "." : folder);
}

/// Relative to the working folder, if it is in or above that.
std::string shown(const fs::path& path) {
    const fs::path relative = path.lexically_relative(real_path("."));
    const bool is_near = !relative.empty() &&
                         (*relative.begin() != ".." || relative.parent_path().filename() == "..");
    return (is_near ? relative : path).generic_string();
}

}  // namespace

struct Projects::Impl {
    /// Loads `file`, unless it is empty.
    const Project& add(const std::string& file, const std::string& folder) {
        Project& project = projects.emplace_back(
            Project{file, folder, file.empty() ? Settings{} : load_settings(file)});
        if (!project.settings) return project;
        CheckOptions& check = project.settings->check;
        if (options.y_axis) check.y_axis = options.y_axis;
        if (options.max_vertices) check.max_vertices = options.max_vertices;
        check.target = options.target.value_or(check.target);
        check.target_scale = options.target_scale.value_or(check.target_scale);
        if (options.gap) check.gap = options.gap;
        if (options.lip) check.lip = options.lip;
        if (options.all) turn_on_project_rules(check);
        return project;
    }

    const Project& at_or_above(const fs::path& real_folder) {
        const Project*& project = by_folder[real_folder.generic_string()];
        if (project != nullptr) return *project;
        std::error_code ignored;
        if (const fs::path file = real_folder / settings_name; fs::is_regular_file(file, ignored)) {
            project = &add(shown(file), real_folder.generic_string());
        } else {
            project = real_folder.has_relative_path() ? &at_or_above(real_folder.parent_path())
                                                      : &add({}, {});
        }
        return *project;
    }

    ProjectOptions options;
    std::deque<Project> projects;
    std::unordered_map<std::string, const Project*> by_folder;  ///< As spelled, and real.
};

Projects::Projects(ProjectOptions options) : impl_(std::make_unique<Impl>()) {
    impl_->options = std::move(options);
}
Projects::Projects(Projects&& other) noexcept = default;
Projects& Projects::operator=(Projects&& other) noexcept = default;
Projects::~Projects() = default;

const ProjectOptions& Projects::options() const { return impl_->options; }

const Project& Projects::of(const std::string& path) {
    if (const std::string& config = impl_->options.config; !config.empty()) {
        return impl_->projects.empty() ? impl_->add(config, real_path(folder_of(config)))
                                       : impl_->projects.front();
    }
    const std::string folder = folder_of(path);
    const Project*& project = impl_->by_folder[folder];
    if (project == nullptr) project = &impl_->at_or_above(real_path(folder));
    return *project;
}

Result<CheckOptions> Projects::check_options(const std::string& path) {
    const Result<Settings>& settings = of(path).settings;
    if (!settings) return settings.error();
    return settings->check;
}

}  // namespace shapekit
