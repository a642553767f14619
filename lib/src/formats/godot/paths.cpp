#include "formats/godot/paths.h"

#include <array>
#include <fstream>

namespace shapekit::godot {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view project_prefix = "res://";
constexpr std::string_view uid_prefix = "uid://";

bool is_there(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

/// The way from `folder` up to the nearest one that holds `inner`.
std::optional<fs::path> way_up_to(const fs::path& folder, const fs::path& inner) {
    std::error_code ignored;
    fs::path up;
    for (fs::path above = fs::canonical(folder, ignored);; above = above.parent_path()) {
        if (is_there(above / inner)) return up;
        if (above == above.parent_path()) return {};
        up /= "..";
    }
}

/// The uid in the header of a text scene or resource; empty if there is none.
std::string uid_of(const fs::path& path) {
    if ((path.extension() != ".tscn" && path.extension() != ".tres") || !is_there(path)) return {};
    std::array<char, 512> start{};
    std::ifstream file(path, std::ios::binary);
    file.read(start.data(), start.size());
    std::string_view header(start.data(), static_cast<std::size_t>(file.gcount()));
    header = header.substr(0, header.find(']'));
    header.remove_prefix(std::min(header.find(uid_prefix), header.size()));
    return std::string(header.substr(0, header.find('"')));
}

}  // namespace

const ProjectPaths::Index& ProjectPaths::index_of(const fs::path& root) {
    std::error_code error;
    const auto [entry, is_new] = indexes_.try_emplace(fs::canonical(root, error));
    if (!is_new) return entry->second;
    const fs::recursive_directory_iterator end;
    for (fs::recursive_directory_iterator at(entry->first,
                                             fs::directory_options::skip_permission_denied, error);
         !error && at != end; at.increment(error)) {
        const fs::path& path = at->path();
        std::error_code ignored;
        if (at->is_directory(ignored)) {
            if (path.filename().string().starts_with('.') || is_there(path / ".gdignore") ||
                is_there(path / "project.godot"))
                at.disable_recursion_pending();
        } else if (std::string uid = uid_of(path); !uid.empty()) {
            // Of copies, the first by name is taken, whatever order the folder is listed in.
            const fs::path inner = path.lexically_relative(entry->first);
            fs::path& known = entry->second.try_emplace(std::move(uid), inner).first->second;
            if (inner < known) known = inner;
        }
    }
    return entry->second;
}

std::string ProjectPaths::locate(const fs::path& folder, std::string_view path,
                                 std::string_view uid) {
    if (path.starts_with(uid_prefix)) uid = path;
    const std::optional<fs::path> root = way_up_to(folder, "project.godot");
    std::string local(path);
    if (path.starts_with(project_prefix)) {
        const fs::path inner = fs::path(path.substr(project_prefix.size())).relative_path();
        local = ((root ? *root : way_up_to(folder, inner).value_or("")) / inner).generic_string();
    }
    if (uid.empty() || !root) return local;
    if (is_there(folder / local)) {
        const std::string own = uid_of(folder / local);
        if (own.empty() || own == uid) return local;
    }
    const Index& index = index_of(folder / *root);
    const auto found = index.find(uid);
    return found == index.end() ? local : (*root / found->second).generic_string();
}

}  // namespace shapekit::godot
