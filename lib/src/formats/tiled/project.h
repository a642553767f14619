#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/tiled/model.h"

namespace shapekit::tiled {

enum class FileKind : std::uint8_t { map, tileset, object_template, world, other };

FileKind kind_of(const TiledElement& root);

/// Reads a file and all the maps, tilesets and templates that it leads to, each once.
class TiledProject {
public:
    TiledProject(Importer& importer, Selection& selection)
        : importer_(importer), selection_(selection) {}

    /// Absent if the file cannot be parsed.
    TiledElement open_main(const ImportedFile& file);

    const Map& read_map(const TiledElement& root);
    std::vector<PlacedMap> read_world(const TiledElement& root);
    const Tileset& read_tileset(const TiledElement& element);
    const Object* read_template(const TiledElement& root);  ///< Null if it has no object.

private:
    /// What a file that another names turned out to be.
    struct Linked {
        std::string_view path;
        FileKind kind = FileKind::other;
        bool is_being_read = true;
        const Tileset* tileset = nullptr;
        const Object* object = nullptr;
        const Map* map = nullptr;
    };

    Linked follow(const TiledElement& from, std::string_view path, FileKind kind);
    const Linked* load(const TiledElement& from, std::string_view path, FileKind kind);

    Tilesets read_tilesets(const TiledElement& root);
    void read_tile(const TiledElement& element, std::uint32_t id, bool is_atlas, Tileset& tileset);
    void read_tiles(const TiledElement& element, Tileset& tileset);
    Object read_object(const TiledElement& element, const Tilesets* tilesets);
    void read_layers(const TiledElement& parent, const Layer& group, const std::string& path,
                     Map& map);

    Importer& importer_;
    Selection& selection_;
    std::deque<File> files_;
    std::deque<Map> maps_;
    std::deque<Tileset> tilesets_;
    std::deque<Object> templates_;
    std::map<std::uint32_t, Linked> linked_;  ///< By the file's id.
    /// By the file that names it and the path as written; null if it could not be read.
    std::map<std::pair<std::uint32_t, std::string>, const Linked*> paths_;
    std::size_t depth_ = 0;
};

/// Reports a global id that no tileset has. Says whether it is sound.
bool check_gid(Importer& importer, std::uint32_t gid, const Tilesets& tilesets, Place place);

}  // namespace shapekit::tiled
