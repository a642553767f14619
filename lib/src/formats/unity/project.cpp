#include "formats/unity/project.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>

#include "base/words.h"
#include "formats/unity/file.h"

namespace shapekit::unity {
namespace {

namespace fs = std::filesystem;

/// Paths from the project's root, by guid. Each kind is a type, for `Importer::indexed`.
template <AssetKind>
struct GuidIndex {
    std::map<std::string, std::string, std::less<>> paths;
};

bool is_meta_of(AssetKind kind, std::string_view name) {
    if (!name.ends_with(".meta")) return false;
    const std::string extension = lower_case(fs::path(name).stem().extension().string());
    const bool is_text = extension == ".prefab" || extension == ".physicsmaterial2d";
    return kind == AssetKind::text ? is_text : !is_text && extension != ".cs";
}

/// Of files with one guid, the least is taken. Unity passes over a folder such as a package's
/// "Samples~", but the files in it name each other.
std::pair<bool, std::string_view> rank_of(std::string_view path) {
    return {path.find("~/") != std::string_view::npos, path};
}

/// It is on the second line.
std::string guid_in(const fs::path& meta) {
    std::array<char, 256> start{};
    std::ifstream file(meta, std::ios::binary);
    file.read(start.data(), start.size());
    std::string_view text(start.data(), static_cast<std::size_t>(file.gcount()));
    skip_past(text, "guid: ");
    return std::string(text.substr(0, text.find_first_of(" \t\r\n")));
}

/// The folders that Unity takes assets from; or else all of `root`, which is then no project.
std::vector<fs::path> asset_folders(const fs::path& root) {
    std::error_code error;
    if (!fs::is_directory(root / "Assets", error)) return {root};
    return {root / "Assets", root / "Packages", root / "Library" / "PackageCache"};
}

template <AssetKind kind>
GuidIndex<kind> index_of(const fs::path& root) {
    GuidIndex<kind> index;
    for (const fs::path& folder : asset_folders(root)) {
        std::error_code error;
        for (fs::recursive_directory_iterator
                 at(folder, fs::directory_options::skip_permission_denied, error),
             end;
             at != end; at.increment(error)) {
            const std::string name = at->path().filename().string();
            if (name.starts_with('.')) at.disable_recursion_pending();
            if (!is_meta_of(kind, name) || !at->is_regular_file(error)) continue;
            const std::string path =
                at->path().lexically_relative(root).replace_extension().generic_string();
            std::string& kept = index.paths.try_emplace(guid_in(at->path()), path).first->second;
            if (rank_of(path) < rank_of(kept)) kept = path;
        }
    }
    return index;
}

}  // namespace

Project::Project(Importer& importer, const ImportedFile& main) : importer_(importer), main_(main) {
    std::error_code error;
    root_ = fs::canonical(fs::path(main.path).parent_path() / ".", error);
    std::string way;
    for (fs::path folder = root_; folder.has_relative_path(); folder = folder.parent_path()) {
        way += "../";
        if (folder.filename() != "Assets" && folder.filename() != "Packages") continue;
        // A folder within the project may be called Assets too.
        const bool is_sure = fs::is_directory(folder.parent_path() / "ProjectSettings", error);
        if (!is_sure && !way_up_.empty()) continue;
        root_ = folder.parent_path();
        way_up_ = way;
        if (is_sure) break;
    }
    if (!way_up_.empty()) return;
    // In a package's own repository, each folder below the root has a .meta file.
    while (root_.has_relative_path() && fs::exists(root_.string() + ".meta", error)) {
        root_ = root_.parent_path();
        way_up_ += "../";
    }
}

std::optional<ImportedFile> Project::settings(std::string_view name) const {
    const fs::path path = fs::path("ProjectSettings") / name;
    std::error_code error;
    if (!fs::exists(root_ / path, error)) return std::nullopt;
    return open(
        {.path = way_up_ + path.generic_string(), .what = "settings file", .help = force_text});
}

std::optional<std::string> Project::find(std::string_view guid, AssetKind kind) const {
    const std::string key = root_.string();
    const auto& paths =
        kind == AssetKind::text
            ? importer_.indexed(key, [&] { return index_of<AssetKind::text>(root_); }).paths
            : importer_.indexed(key, [&] { return index_of<AssetKind::imported>(root_); }).paths;
    const auto found = paths.find(guid);
    if (found == paths.end() || guid.empty()) return std::nullopt;
    return way_up_ + found->second;
}

std::optional<ImportedFile> Project::open(FileRequest request) const {
    request.beside = main_.id;
    return importer_.open(request);
}

void Project::report_missing(std::string_view what, std::string_view guid, Place place,
                             Severity severity) const {
    std::string message =
        fmt::format("no .meta file of the project has the guid {} of this {}", quote(guid), what);
    std::string help = fmt::format(
        "read the file within its project, and restore the {} and its .meta; if it is from a "
        "package, open the project in Unity once",
        what);
    if (severity == Severity::error) {
        importer_.error(Rule::missing_file, place, std::move(message), std::move(help));
    } else {
        importer_.warn(Rule::missing_file, place, message + ", so the default is used",
                       std::move(help));
    }
}

}  // namespace shapekit::unity
