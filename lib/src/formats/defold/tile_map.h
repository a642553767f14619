#pragma once

#include <string>
#include <vector>

#include "formats/defold/project.h"

namespace shapekit::defold {

struct Tile {
    std::string group;
    Ring hull;  ///< Within a unit square about the origin. Empty if it collides with nothing.
    Place place;
};

struct TileSource {
    Vec2 tile_size;
    std::vector<Tile> tiles;
};

struct Cell {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t tile = 0;
    bool flips_x = false;
    bool flips_y = false;
    bool is_turned = false;

    /// Of the unit square: the flips, and then a quarter turn clockwise.
    Affine orientation() const;
};

struct TileLayer {
    std::string id;
    bool is_visible = true;
    std::vector<Cell> cells;  ///< Those whose tile has a hull.
};

struct TileMap {
    const TileSource* source = nullptr;
    std::vector<TileLayer> layers;
};

/// Each lives as long as the importer.
const TileSource& tile_source_in(const Project& project, const ImportedFile& file);
const TileMap& tile_map_in(const Project& project, const ImportedFile& file);

}  // namespace shapekit::defold
