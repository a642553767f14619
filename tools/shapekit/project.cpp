#include "project.h"

#include <shapekit/asset.h>

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/platform.h"
#include "base/words.h"

namespace shapekit::tool {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> segments(const fs::path& path) {
    std::vector<std::string> parts;
    for (const fs::path& part : path.relative_path()) {
        if (!part.empty() && part != ".") parts.push_back(part.string());
    }
    return parts;
}

/// As in .gitignore: `**` is any number of folders, and a bare name matches at any depth.
bool matches(const std::string& pattern, const std::vector<std::string>& path, bool by_parents) {
    std::vector<std::string> parts = segments(pattern);
    if (parts.empty()) return false;
    if (pattern.find('/') >= pattern.size() - 1) parts.insert(parts.begin(), "**");
    std::vector<bool> reached(path.size() + 1);  // How many of the path's parts can be used up.
    reached[0] = true;
    for (const std::string& part : parts) {
        std::vector<bool> next(reached.size());
        for (std::size_t i = 0; i < next.size(); ++i) {
            next[i] = part == "**"
                          ? reached[i] || (i > 0 && next[i - 1])
                          : i > 0 && reached[i - 1] && platform::matches_glob(part, path[i - 1]);
        }
        reached = std::move(next);
    }
    return by_parents ? reached != std::vector<bool>(reached.size()) : reached.back();
}

std::string folder_of(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    return slash == std::string::npos ? "." : path.substr(0, slash + 1);
}

/// Relative to the working folder, if it is in or above that.
std::string shown(const fs::path& path) {
    std::error_code error;
    const fs::path relative = path.lexically_relative(fs::current_path(error));
    const bool near = !relative.empty() &&
                      (*relative.begin() != ".." || relative.parent_path().filename() == "..");
    return near ? relative.string() : path.string();
}

bool has_ending(const std::string& path, const std::vector<std::string_view>& endings) {
    const std::string lower = lower_case(path);
    return std::ranges::any_of(endings, [&](std::string_view end) { return lower.ends_with(end); });
}

/// As are editors' locks, and the files that macOS puts beside others.
bool is_hidden(const fs::path& name) { return name.string().starts_with('.'); }

bool is_version_control(const fs::path& name) {
    return name == ".git" || name == ".hg" || name == ".svn";
}

}  // namespace

bool Project::excludes(const std::string& path, bool by_parents) const {
    if (!settings || settings->exclude.empty()) return false;
    const fs::path whole = fs::path(real_path(folder_of(path))) / fs::path(path).filename();
    const std::vector<std::string> parts = segments(whole.lexically_relative(folder));
    return std::ranges::any_of(settings->exclude, [&](const std::string& pattern) {
        return matches(pattern, parts, by_parents);
    });
}

const Project& Projects::of(const std::string& path) {
    if (config.empty()) return in_folder(folder_of(path));
    if (projects_.empty()) {
        projects_.push_back(std::make_unique<Project>(
            Project{config, real_path(folder_of(config)), load_settings(config)}));
    }
    return *projects_.front();
}

const Project& Projects::in_folder(const std::string& folder) {
    if (const auto known = by_folder_.find(folder); known != by_folder_.end())
        return *known->second;
    const Project& project = at_or_above(real_path(folder));
    by_folder_[folder] = &project;
    return project;
}

const Project& Projects::at_or_above(const std::string& absolute_folder) {
    const Project*& project = by_folder_[absolute_folder];
    if (project != nullptr) return *project;
    const fs::path folder = absolute_folder;
    std::error_code ignored;
    if (const fs::path file = folder / settings_name; fs::is_regular_file(file, ignored)) {
        const std::string name = shown(file);
        projects_.push_back(
            std::make_unique<Project>(Project{name, absolute_folder, load_settings(name)}));
    } else if (folder.has_relative_path()) {
        project = &at_or_above(folder.parent_path().string());
        return *project;
    } else {
        projects_.push_back(std::make_unique<Project>());
    }
    project = projects_.back().get();
    return *project;
}

Result<std::vector<std::string>> Projects::search(const std::string& folder,
                                                  const std::vector<std::string_view>& endings) {
    std::vector<std::string> files;
    std::vector<fs::path> pending{folder};
    while (!pending.empty()) {
        const fs::path here = std::move(pending.back());
        pending.pop_back();
        const Project& project = of((here / "").string());
        std::error_code error;
        for (fs::directory_iterator entry(here, error); !error && entry != end(entry);
             entry.increment(error)) {
            std::error_code ignored;
            std::string path = entry->path().string();
            if (folder == "." || folder == "./") path.erase(0, path.starts_with("./") ? 2 : 0);
            if (entry->is_directory(ignored)) {
                if (!entry->is_symlink(ignored) && !is_version_control(entry->path().filename()) &&
                    !project.excludes(path, false))
                    pending.emplace_back(path);
            } else if (has_ending(path, endings) && !is_hidden(entry->path().filename()) &&
                       !entry->is_other(ignored) && !project.excludes(path, false)) {
                files.push_back(std::move(path));
            }
        }
        if (error)
            return Error{Errc::io,
                         fmt::format("cannot read {}: {}", here.string(), error.message())};
    }
    std::ranges::sort(files);
    return files;
}

bool is_folder(const std::string& path) {
    std::error_code ignored;
    return path != "-" && fs::is_directory(path, ignored);
}

std::string real_path(const std::string& path) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
    if (error) return path;
    return real.has_filename() ? real.string() : real.parent_path().string();
}

std::vector<std::string_view> shape_endings() {
    std::vector<std::string_view> endings;
    for (const FormatInfo& format : formats()) {
        if (format.native) endings.push_back(format.extension);
    }
    return endings;
}

}  // namespace shapekit::tool
