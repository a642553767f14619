#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/godot/cells.h"
#include "formats/import/instances.h"
#include "formats/import/tiles.h"

namespace shapekit::godot {

struct FilledCell {
    Cell cell;
    const Tile* tile = nullptr;
};

/// The cells of one layer that matter to collision.
struct LayerCells {
    const TileSet* set = nullptr;
    Place place;
    std::vector<FilledCell> solid;
    std::vector<FilledCell> scenes;
    std::map<std::uint32_t, FileSurvey::Instance> scene_copies;  ///< By file.
};

struct TileLayer {
    std::string name;  ///< Of one of a Godot 4 `TileMap`'s own layers; else empty.
    const LayerCells* cells = nullptr;
    bool collides = true;  ///< Its scenes are there either way.
};

/// Reads each tile set and each layer's data once, however many nodes have them.
class TileMaps {
public:
    explicit TileMaps(Resources& resources)
        : resources_(resources), importer_(resources.importer()) {}

    /// Those of a `TileMap` or a `TileMapLayer` that have shapes or scenes.
    std::vector<TileLayer> layers_of(const Properties& map);

private:
    const LayerCells* cells_of(const Properties& map, const Value& data, bool is_bytes);
    TileSet* set_of(const Properties& map, Place data);
    LayerCells read(TileSet& set, const Value& data, CellFormat format);

    Resources& resources_;
    Importer& importer_;
    std::map<const Resource*, TileSet> sets_;
    std::map<std::pair<const Value*, const TileSet*>, LayerCells> cells_;
};

struct CutLayer {
    std::map<std::pair<const Tile*, Flips>, Cut> cuts;
    std::vector<PlacedTile> tiles;  ///< They point into `cuts`.
};

/// The solid cells in the frame of a body. `into_body` is from the map's frame, `angle` is that of
/// the body's pose, and `takes` selects by layers.
CutLayer cut_layer(Importer& importer, const Properties& map, const LayerCells& cells,
                   const Affine& into_body, double angle, FunctionRef<bool(const Figure&)> takes);

}  // namespace shapekit::godot
