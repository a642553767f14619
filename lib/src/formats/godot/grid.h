#pragma once

#include "formats/godot/cells.h"

namespace shapekit::godot {

/// Where the cells of a tile map are, and the shapes within them.
class Grid {
public:
    /// Godot 4 keeps the layout in the tile set, and Godot 3 in the map.
    Grid(const Properties& map, const TileSet& set);

    /// Of the cell's origin, in the map's frame: its centre in Godot 4, and in Godot 3 the top left
    /// of its bounding box.
    Vec2 position(const Cell& cell) const;

    /// From the frame of a shape, which `shape` places in its tile, to the cell's.
    Affine transform(const Affine& shape, const Tile& tile, Flips flips) const;

    /// Whether that is only a guess, for want of the size of the tile's image.
    bool is_guess(const Tile& tile, Flips flips) const;

    /// Godot 3 flips the solid side of a one-way shape with its tile. Godot 4 keeps it on top.
    bool flips_one_way() const { return is_godot_3_; }

private:
    Vec2 centre(Vec2 cell) const;
    Vec2 old_corner(Vec2 cell) const;
    Vec2 old_offset(Vec2 offset, Vec2 size, Flips flips) const;

    bool is_godot_3_;
    Vec2 size_;

    // Godot 4, each as its enumeration there.
    int shape_ = 0;
    int layout_ = 0;
    bool is_vertical_ = false;

    // Godot 3.
    Affine axes_;
    int half_offset_ = 0;
    int origin_ = 0;
    double quadrant_ = 1;
    bool is_centred_ = false;
    bool is_compatible_ = false;
};

}  // namespace shapekit::godot
