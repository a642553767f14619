#include "project/inputs.h"

#include <shapekit/asset.h>
#include <shapekit/scene.h>

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/findings.h"
#include "base/glob.h"
#include "base/words.h"

namespace shapekit {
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
bool matches_path(const std::string& pattern, const std::vector<std::string>& path,
                  bool by_parents) {
    std::vector<std::string> parts = segments(pattern);
    if (parts.empty()) return false;
    if (pattern.find('/') >= pattern.size() - 1) parts.insert(parts.begin(), "**");
    std::vector<bool> reached(path.size() + 1);  // How many of the path's parts can be used up.
    reached[0] = true;
    for (const std::string& part : parts) {
        std::vector<bool> next(reached.size());
        for (std::size_t i = 0; i < next.size(); ++i) {
            next[i] = part == "**" ? reached[i] || (i > 0 && next[i - 1])
                                   : i > 0 && reached[i - 1] &&
                                         matches_glob(part, path[i - 1], GlobSyntax::files);
        }
        reached = std::move(next);
    }
    return by_parents ? reached != std::vector<bool>(reached.size()) : reached.back();
}

/// Whether a pattern matches `path` or, with `by_parents`, any folder above it.
bool matches_exclude(const Project& project, const fs::path& path, bool by_parents) {
    if (!project.settings || project.settings->exclude.empty()) return false;
    const fs::path whole = real_path((path.parent_path() / ".").string()) / path.filename();
    const std::vector<std::string> parts = segments(whole.lexically_relative(project.folder));
    return std::ranges::any_of(project.settings->exclude, [&](const std::string& pattern) {
        return matches_path(pattern, parts, by_parents);
    });
}

/// As are editors' locks, and the files that macOS puts beside others.
bool is_hidden(const fs::path& name) { return name.string().starts_with('.'); }

bool is_version_control(const fs::path& name) {
    return name == ".git" || name == ".hg" || name == ".svn";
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

Result<std::vector<std::string>> search_folder(const std::string& folder, const Endings& endings,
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
            std::string path = entry->path().string();
            if (folder == "." || folder == "./") path.erase(0, path.starts_with("./") ? 2 : 0);
            if (entry->is_directory(ignored)) {
                if (!entry->is_symlink(ignored) && !is_version_control(entry->path().filename()) &&
                    !matches_exclude(project, path, false))
                    pending.emplace_back(path);
            } else if (has_ending(path, endings) && !is_hidden(entry->path().filename()) &&
                       !entry->is_other(ignored) && !matches_exclude(project, path, false)) {
                files.push_back(std::move(path));
            }
        }
        if (error) return cannot("read", here.string(), error);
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
                            "validate, collide, simulate, batch and render take scenes"));
}

}  // namespace shapekit
