#include "project/inputs.h"

#include <shapekit/asset.h>
#include <shapekit/scene.h>

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/findings.h"
#include "base/path_patterns.h"
#include "base/platform_files.h"
#include "base/words.h"

namespace shapekit {
namespace {

namespace fs = std::filesystem;

/// Whether a pattern matches `path` or, with `by_parents`, any folder above it.
bool matches_exclude(const Project& project, const fs::path& path, bool by_parents) {
    if (!project.settings || project.settings->exclude.empty()) return false;
    const PatternPath seen(path.string(), project.folder);
    return std::ranges::any_of(project.settings->exclude, [&](const std::string& pattern) {
        return seen.matches(pattern, by_parents);
    });
}

/// As are editors' locks, and the files that macOS puts beside others.
bool is_hidden(const fs::path& name) { return name.string().starts_with('.'); }

bool is_version_control(const fs::path& name) {
    return name == ".git" || name == ".hg" || name == ".svn";
}

/// `project` is that of the folder that holds it.
bool is_searched_folder(const Project& project, const fs::path& path) {
    return !is_version_control(path.filename()) && !platform::is_link(path) &&
           !matches_exclude(project, path, false);
}

bool is_searched_file(const Project& project, const fs::path& path) {
    return !is_hidden(path.filename()) && !matches_exclude(project, path, false);
}

}  // namespace

Endings shape_endings() {
    Endings endings;
    for (const FormatInfo& format : formats()) {
        if (format.native) endings.push_back(format.extension);
    }
    return endings;
}

Endings scene_endings() { return {".scene.yaml", ".scene.yml", ".scene.json"}; }

bool has_ending(const std::string& path, const Endings& endings) {
    const std::string lower = lower_case(path);
    return std::ranges::any_of(endings, [&](std::string_view end) { return lower.ends_with(end); });
}

bool excludes(const Project& project, const std::string& path) {
    return matches_exclude(project, path, true);
}

bool search_reaches(const std::string& path, Projects& projects) {
    std::error_code error;
    const fs::path way =
        fs::absolute(path, error).lexically_normal().lexically_proximate(fs::current_path(error));
    fs::path here = ".";
    for (const fs::path& part : way.parent_path()) {
        const Project& project = projects.of((here / "").string());
        here /= part;
        if (!is_searched_folder(project, here)) return false;
    }
    return is_searched_file(projects.of(path), way) && !fs::is_other(path, error);
}

Result<std::vector<std::string>> search_folder(const std::string& folder, const Endings& endings,
                                               Projects& projects) {
    return search_folder_for(
        folder, [&](const std::string& path) { return has_ending(path, endings); }, projects);
}

Result<std::vector<std::string>> search_folder_for(const std::string& folder,
                                                   FunctionRef<bool(const std::string&)> is_wanted,
                                                   Projects& projects) {
    std::vector<std::string> files;
    std::vector<fs::path> pending{folder};
    while (!pending.empty()) {
        const fs::path here = std::move(pending.back());
        pending.pop_back();
        const Project& project = projects.of((here / "").string());
        std::error_code error;
        for (fs::directory_iterator entry(here, error); !error && entry != end(entry);
             entry.increment(error)) {
            std::error_code ignored;
            std::string path = entry->path().generic_string();
            if (folder == "." || folder == "./") path.erase(0, path.starts_with("./") ? 2 : 0);
            if (entry->is_directory(ignored)) {
                if (is_searched_folder(project, path)) pending.emplace_back(path);
            } else if (is_wanted(path) && !entry->is_other(ignored) &&
                       is_searched_file(project, path)) {
                files.push_back(std::move(path));
            }
        }
        if (error) return cannot("read", here.generic_string(), error);
    }
    std::ranges::sort(files);
    return files;
}

Result<FileView> view_file(const std::string& path, const FileReader& reader) {
    return reader ? reader(path) : view_of(read_file(path));
}

Result<FileView> view_shapes(const std::string& path, const FileReader& reader) {
    Result<FileView> content = view_file(path, reader);
    if (!content || !is_scene(content->bytes(), path)) return content;
    return failure(error_at(Rule::unsupported, Location{input_name(path)},
                            "this is a scene, not a file of shapes",
                            "validate, convert, collide, simulate, batch and render take scenes"));
}

}  // namespace shapekit
