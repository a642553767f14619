// Following the links between Tiled's files.

#include "formats/tiled/project.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/words.h"
#include "formats/name_claims.h"
#include "formats/tiled/world.h"

namespace shapekit::tiled {
namespace {

namespace fs = std::filesystem;

struct FoundPath {
    std::string path;
    bool is_guess = false;  ///< Whether it differs from what was written in more than its slashes.
};

/// Longer paths are not searched for.
constexpr std::size_t longest_path = 1024;

std::optional<fs::path> entry_in_any_case(const fs::path& folder, const fs::path& name) {
    std::error_code fault;
    if (fs::exists(folder / name, fault)) return name;
    std::optional<fs::path> first;
    for (fs::directory_iterator entry(folder, fault), end; entry != end; entry.increment(fault)) {
        fs::path other = entry->path().filename();
        if (equal_ignoring_case(other.string(), name.string()) && (!first || other < *first))
            first = std::move(other);
    }
    return first;
}

std::optional<std::string> file_in_any_case(const fs::path& folder, const fs::path& path) {
    fs::path found;
    for (const fs::path& part : path) {
        const std::optional<fs::path> entry = entry_in_any_case(folder / found, part);
        if (!entry) return {};
        found /= *entry;
    }
    std::error_code fault;
    if (!fs::is_regular_file(folder / found, fault)) return {};
    return found.generic_string();
}

/// The path, from the folder of `file`, of what that file names as `written`. If there is no such
/// file, one is looked for that Windows would have found by another letter case, or that lies at
/// the end of another machine's absolute path.
FoundPath find_path(std::string_view file, std::string_view written) {
    std::string path(written);
    std::ranges::replace(path, '\\', '/');
    if (path.size() > longest_path) return {path};
    const fs::path folder = fs::path(file).parent_path() / ".";
    if (const auto found = file_in_any_case(folder, path)) return {*found, *found != path};
    if (!path.starts_with('/') && path.find(":/") == std::string::npos) return {path};
    for (auto at = path.find('/'); at != std::string::npos; at = path.find('/', at + 1))
        if (const auto found = file_in_any_case(folder, path.substr(at + 1))) return {*found, true};
    return {path};
}

std::string_view noun_of(FileKind kind) {
    if (kind == FileKind::map) return "map";
    return kind == FileKind::tileset ? "tileset" : "template";
}

}  // namespace

FileKind kind_of(const TiledElement& root) {
    const std::string_view kind = root.kind();
    const Node json = root.json();
    if (kind == "map" || json["layers"]) return FileKind::map;
    if (kind == "tileset" || json["tilewidth"]) return FileKind::tileset;
    if (kind == "world" || json["maps"] || json["patterns"]) return FileKind::world;
    return kind == "template" ? FileKind::object_template : FileKind::other;
}

TiledElement TiledProject::open_main(const ImportedFile& file) {
    const TiledElement root = files_.emplace_back(importer_, file).root();
    linked_[file.id] = {file.path, kind_of(root)};
    return root;
}

TiledProject::Linked TiledProject::follow(const TiledElement& from, std::string_view path,
                                          FileKind kind) {
    const std::pair key{from.place().file, std::string(path)};
    if (!paths_.contains(key)) paths_.emplace(key, load(from, path, kind));
    const Linked* linked = paths_.at(key);
    if (linked == nullptr) return {};
    if (linked->kind != kind) {
        from.error(Rule::bad_value, fmt::format("{} is not a {}", quote(path), noun_of(kind)));
    } else if (linked->is_being_read) {
        from.error(Rule::bad_value,
                   fmt::format("the {} {} includes itself", noun_of(kind), quote(path)),
                   "remove this reference, or another that leads back to the file");
    } else {
        return *linked;
    }
    paths_[key] = nullptr;
    return {};
}

const TiledProject::Linked* TiledProject::load(const TiledElement& from, std::string_view path,
                                               FileKind kind) {
    if (depth_ == limits::nesting) {
        from.error(Rule::limit,
                   "templates and tilesets name each other past the limit of 128 deep");
        return nullptr;
    }
    const FoundPath found = find_path(linked_.at(from.place().file).path, path);
    if (found.is_guess)
        importer_.warn(Rule::missing_file, from.place(),
                       fmt::format("there is no {} {}; {} is read in its place", noun_of(kind),
                                   quote(path), quote(found.path)),
                       "give a relative path, in the letter case of the file's name");
    const std::optional<ImportedFile> file =
        importer_.open(found.path, from.place(), noun_of(kind));
    if (!file) return nullptr;
    if (const auto known = linked_.find(file->id); known != linked_.end()) return &known->second;

    const TiledElement root = files_.emplace_back(importer_, *file).root();
    if (!root) return nullptr;
    Linked& linked = linked_[file->id] = {file->path, kind_of(root)};
    ++depth_;
    if (linked.kind == FileKind::tileset) linked.tileset = &read_tileset(root);
    if (linked.kind == FileKind::object_template) linked.object = read_template(root);
    if (linked.kind == FileKind::map && kind == FileKind::map) linked.map = &read_map(root);
    --depth_;
    linked.is_being_read = false;
    return &linked;
}

Tilesets TiledProject::read_tilesets(const TiledElement& root) {
    std::vector<TiledElement> elements = root.children("tileset", "tilesets");
    if (root.json()["tileset"].is_map()) elements.push_back(root.child("tileset"));
    Tilesets tilesets;
    for (const TiledElement& element : elements) {
        const auto first = element.integer("firstgid", 1, ~flip::all).value_or(1);
        const Tileset*& tileset = tilesets[static_cast<std::uint32_t>(first)];
        const std::string_view source = element.text("source");
        // Tiled's built-in tileset, for the rules of automapping, has no shapes.
        if (source.starts_with(":/") || source.starts_with("qrc:/")) continue;
        tileset = source.empty() ? &read_tileset(element)
                                 : follow(element, source, FileKind::tileset).tileset;
    }
    return tilesets;
}

const Object* TiledProject::read_template(const TiledElement& root) {
    const Tilesets tilesets = read_tilesets(root);
    if (const TiledElement object = root.child("object"))
        return &templates_.emplace_back(read_object(object, &tilesets));
    root.error(Rule::bad_value, "this template has no object");
    return nullptr;
}

std::vector<PlacedMap> TiledProject::read_world(const TiledElement& root) {
    std::vector<PlacedMap> maps;
    NameClaims names;
    for (const WorldEntry& entry : world_entries(root, linked_.at(root.place().file).path)) {
        if (importer_.is_stopped()) break;
        const Linked linked = follow(entry.element, entry.path, FileKind::map);
        if (linked.map != nullptr)
            maps.push_back({linked.map, names.claim(file_stem(linked.path)) + '/', entry.position});
    }
    return maps;
}

Stamp stamp_of(std::uint32_t gid, const Tilesets& tilesets) {
    const std::uint32_t id = gid & ~flip::all;
    const auto after = tilesets.upper_bound(id);
    if (after == tilesets.begin()) return {};
    const auto [first, tileset] = *std::prev(after);
    if (tileset == nullptr) return {};
    const auto listed = tileset->tiles.find(id - first);
    return {tileset, listed == tileset->tiles.end() ? &tileset->plain : &listed->second,
            gid & flip::all};
}

bool check_gid(Importer& importer, std::uint32_t gid, const Tilesets& tilesets, Place place) {
    const std::uint32_t id = gid & ~flip::all;
    if (id == 0) return true;
    const auto after = tilesets.upper_bound(id);
    if (after == tilesets.begin()) {
        importer.error(Rule::bad_value, place, fmt::format("no tileset has the tile {}", id),
                       "add its tileset to the file");
        return false;
    }
    const auto [first, tileset] = *std::prev(after);
    if (tileset == nullptr || tileset->count == 0 || id - first < tileset->count ||
        tileset->tiles.contains(id - first))
        return true;
    importer.warn(Rule::bad_value, place,
                  fmt::format("the tileset {} has no tile {}, which is taken to have no shapes",
                              quote(tileset->name), id - first),
                  "the tileset may be out of date");
    return false;
}

}  // namespace shapekit::tiled
