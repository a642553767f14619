#pragma once

#include <cstdint>

#include "formats/tiled/element.h"

namespace shapekit::tiled {

enum class MapOrientation : std::uint8_t { orthogonal, isometric, staggered, hexagonal, oblique };

/// How a map's cells and objects lie on the screen, in pixels with y down.
struct Grid {
    MapOrientation orientation = MapOrientation::orthogonal;
    Vec2 cell{1, 1};
    double rows = 1;
    double hex_side = 0;
    bool staggers_columns = false;
    bool staggers_even = false;
    Vec2 skew;

    /// From the coordinates of objects to the screen.
    Affine projection() const;

    /// The top left of a tile of the cell's size that is drawn there.
    Vec2 corner(std::int64_t column, std::int64_t row) const;

    /// A whole cell, from its `corner`.
    Figure whole_cell() const;
};

/// The grid that a map's root describes.
Grid read_grid(const TiledElement& map);

}  // namespace shapekit::tiled
