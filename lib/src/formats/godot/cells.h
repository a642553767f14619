#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "formats/godot/properties.h"
#include "formats/godot/tile_set.h"

namespace shapekit::godot {

struct Flips {
    bool x = false;
    bool y = false;
    bool transpose = false;

    friend auto operator<=>(const Flips&, const Flips&) = default;
};

struct Cell {
    std::int16_t column = 0;
    std::int16_t row = 0;
    TileId tile;
    Flips flips;
};

enum class CellFormat : std::uint8_t {
    godot_3_pairs,    ///< Two 32-bit numbers a cell, until Godot 3.0.
    godot_3_triples,  ///< The third is the part of an autotile.
    godot_4_triples,  ///< Of a `TileMap`.
    godot_4_bytes,    ///< Of a `TileMapLayer`: the same after a version, as numbers or base64.
};

/// The cells that are not empty, row by row. None if the data is reported to be at fault.
std::vector<Cell> read_cells(Importer& importer, const Value& data, CellFormat format);

}  // namespace shapekit::godot
