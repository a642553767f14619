#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/import/json.h"

// What an LDtk project defines, and where its levels lie. Text and nodes are valid while the
// importer lives.

namespace shapekit::ldtk {

/// An object in one of the project's files. A field that is null is absent, and so is one that is
/// reported to be of the wrong kind.
class Record {
public:
    Record(JsonFile& file, Node node) : file_(&file), node_(node) {}

    Place place() const { return file_->place(node_); }
    DocumentReader& reader() const { return file_->reader(); }

    Node operator[](std::string_view key) const;

    /// Reports that it is missing.
    Node required(std::string_view key) const;

    std::string_view text(std::string_view key) const { return node_[key].text(); }
    double number(std::string_view key) const;    ///< 0 if absent.
    std::int64_t id(std::string_view key) const;  ///< -1 if absent.
    Vec2 pair(std::string_view x, std::string_view y) const { return {number(x), number(y)}; }
    Record child(std::string_view key) const { return {*file_, node_[key]}; }
    std::vector<Record> children(std::string_view key) const;

private:
    JsonFile* file_;
    Node node_;
};

/// What a number in an IntGrid layer is also called. Either may be empty.
struct ValueNames {
    std::string_view own;
    std::string_view group;
};

struct LayerDefinition {
    std::map<std::int64_t, ValueNames> values;
    Vec2 tile_pivot;  ///< Places a tile of another size in its cell.
    bool has_parallax = false;
};

/// For instances from before LDtk 0.8, which do not repeat these.
struct EntityDefinition {
    Vec2 size;
    Vec2 pivot;
};

struct TilesetDefinition {
    double tile_size = 0;
    std::map<std::int64_t, std::vector<std::string_view>> tags;  ///< By tile.
    std::set<std::int64_t> tiles_with_data;
};

struct Level {
    Record record;     ///< With its layers.
    std::string name;  ///< Starts the names of its layers' bodies; empty if it is taken alone.
    Vec2 position;
};

/// Each definition is found by its `uid`.
struct Project {
    std::deque<JsonFile> files;
    std::map<std::int64_t, LayerDefinition> layers;
    std::map<std::int64_t, EntityDefinition> entities;
    std::map<std::int64_t, TilesetDefinition> tilesets;
    std::vector<std::string_view> entity_classes;  ///< Their names and their tags.
    std::vector<std::string_view> tile_tags;
    double grid_size = 16;
    std::vector<Level> levels;  ///< Those that are selected.
};

void read_definitions(const Record& root, Project& project);

/// Finds the selected levels of a project's root, opens their files and places them.
void read_levels(Importer& importer, const Record& root, Project& project);

/// Adds the selected cells, tiles and entities of the project's levels, and the other entities as
/// named points.
void add_levels(Importer& importer, const Project& project);

}  // namespace shapekit::ldtk
