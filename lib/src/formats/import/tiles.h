#pragma once

#include <span>

#include "formats/import/importer.h"

namespace shapekit {

/// One cell of a layer. Cut each tile once for each way that it is flipped, with `tile_flip` and
/// the layer's scale in its figures' transforms, and let all such cells point to that.
struct PlacedTile {
    const Cut* cut = nullptr;
    std::int32_t column = 0;
    std::int32_t row = 0;
    Vec2 position;  ///< Of the cut's origin, in the layer's frame and the file's axes.
};

/// About the origin. x and y are swapped first, as in Tiled and Godot.
inline Affine tile_flip(bool transpose, bool flip_x, bool flip_y) {
    const Affine mirror = Affine::scaling({flip_x ? -1.0 : 1.0, flip_y ? -1.0 : 1.0});
    return transpose ? mirror * Affine{{0, 1}, {1, 0}} : mirror;
}

/// The shapes of all the tiles in the layer's frame, with those that are alike joined. It is for a
/// layer that is only a part of a body. Empty if it is reported to pass a limit.
Cut joined_tiles(Importer& importer, std::span<const PlacedTile> tiles, Place place);

/// Adds a layer, after counting it. In an asset each cell is a body, NAME_COLUMN_ROW. In a level
/// they are joined into one, NAME, whose handle this gives; else it gives `Importer::world`.
BodyId add_tiles(Importer& importer, const BodyHead& layer, std::span<const PlacedTile> tiles);

}  // namespace shapekit
