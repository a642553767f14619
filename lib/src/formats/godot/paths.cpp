#include "formats/godot/paths.h"

#include <array>
#include <fstream>
#include <map>
#include <optional>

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

bool is_text_resource(const fs::path& path) {
    return (path.extension() == ".tscn" || path.extension() == ".tres") && is_there(path);
}

constexpr std::size_t longest_header = 512;

/// The uid in the header of a text scene or resource; empty if there is none.
std::string uid_in(std::string_view text) {
    text = text.substr(0, longest_header);
    text = text.substr(0, text.find(']'));
    text.remove_prefix(std::min(text.find(uid_prefix), text.size()));
    return std::string(text.substr(0, text.find('"')));
}

std::string uid_of(const fs::path& path) {
    if (!is_text_resource(path)) return {};
    std::array<char, longest_header> start{};
    std::ifstream file(path, std::ios::binary);
    file.read(start.data(), start.size());
    return uid_in({start.data(), static_cast<std::size_t>(file.gcount())});
}

/// The text scenes and resources below a project's root, by their uids.
using UidIndex = std::map<std::string, fs::path, std::less<>>;

UidIndex index_of(const fs::path& root) {
    UidIndex index;
    std::error_code error;
    const fs::recursive_directory_iterator end;
    for (fs::recursive_directory_iterator at(root, fs::directory_options::skip_permission_denied,
                                             error);
         !error && at != end; at.increment(error)) {
        const fs::path& path = at->path();
        std::error_code ignored;
        if (at->is_directory(ignored)) {
            if (path.filename().string().starts_with('.') || is_there(path / ".gdignore") ||
                is_there(path / "project.godot"))
                at.disable_recursion_pending();
        } else if (std::string uid = uid_of(path); !uid.empty()) {
            // Of copies, the first by name is taken, whatever order the folder is listed in.
            const fs::path inner = path.lexically_relative(root);
            fs::path& known = index.try_emplace(std::move(uid), inner).first->second;
            if (inner < known) known = inner;
        }
    }
    return index;
}

}  // namespace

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
        const std::string own = is_text_resource(folder / local)
                                    ? uid_in(importer_.peek((folder / local).generic_string()))
                                    : "";
        if (own.empty() || own == uid) return local;
    }
    std::error_code ignored;
    const fs::path top = fs::canonical(folder / *root, ignored);
    const UidIndex& index = importer_.indexed(top.string(), [&] { return index_of(top); });
    const auto found = index.find(uid);
    return found == index.end() ? local : (*root / found->second).generic_string();
}

}  // namespace shapekit::godot
