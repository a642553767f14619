#include "formats/godot/grid.h"

#include <algorithm>
#include <cmath>

#include "formats/import/tiles.h"

namespace shapekit::godot {
namespace {

enum TileShape : std::uint8_t { square_tiles, isometric_tiles, half_offset_tiles, hexagon_tiles };
enum TileLayout : std::uint8_t {
    stacked,
    stacked_offset,
    stairs_right,
    stairs_down,
    diamond_right,
    diamond_down
};
enum MapMode : std::uint8_t { square_map, isometric_map, custom_map };
enum HalfOffset : std::uint8_t { offset_x, offset_y, no_offset, offset_minus_x, offset_minus_y };
enum TileOrigin : std::uint8_t { top_left_origin, centre_origin, bottom_left_origin };

Vec2 transposed(Vec2 v) { return {v.y, v.x}; }
Vec2 floored(Vec2 v) { return {std::floor(v.x), std::floor(v.y)}; }
bool is_odd(double index) { return std::fmod(index, 2) != 0; }

/// Where a cell is in a wall of bricks: how many bricks along, and in which course.
Vec2 brick_of(Vec2 cell, int layout) {
    const auto [x, y] = cell;
    switch (layout) {
        case stacked:
            return {is_odd(y) ? x + 0.5 : x, y};
        case stacked_offset:
            return {is_odd(y) ? x : x + 0.5, y};
        case stairs_right:
            return {x + y / 2, y};
        case stairs_down:
            return {x / 2, x + 2 * y};
        case diamond_right:
            return {(x + y) / 2, y - x};
        default:
            return {(x - y) / 2, x + y};
    }
}

/// The layout that this one becomes when x and y are swapped, which swaps right and down.
int transposed_layout(int layout) { return layout < stairs_right ? layout : layout ^ 1; }

}  // namespace

Grid::Grid(const Properties& map, const TileSet& set) : is_godot_3_(set.is_godot_3()) {
    if (!is_godot_3_) {
        const Properties& values = set.properties();
        size_ = values.vector("tile_size").value_or(Vec2{16, 16});
        shape_ = values.choice("tile_shape", 4);
        layout_ = values.choice("tile_layout", 6);
        is_vertical_ = values.choice("tile_offset_axis", 2) == 1;
        return;
    }
    size_ = map.vector("cell_size").value_or(Vec2{64, 64});
    const int mode = map.choice("mode", 3);
    axes_ = Affine::scaling(size_);
    if (mode == isometric_map) axes_ = {size_ / 2, {-size_.x / 2, size_.y / 2}};
    if (mode == custom_map)
        axes_ = map.transform("cell_custom_transform").value_or(Affine::scaling({64, 64}));
    axes_.offset += {std::min({0.0, axes_.x.x, axes_.y.x}), std::min({0.0, axes_.x.y, axes_.y.y})};
    half_offset_ = map.choice("cell_half_offset", 5, no_offset);
    origin_ = map.choice("cell_tile_origin", 3);
    if (!map.flag("cell_y_sort"))
        quadrant_ = std::max(map.number("cell_quadrant_size").value_or(16), 1.0);
    is_centred_ = map.flag("centered_textures");
    is_compatible_ = map.flag("compatibility_mode") && !is_centred_;
}

Vec2 Grid::centre(Vec2 cell) const {
    if (shape_ != square_tiles) {
        cell = is_vertical_ ? brick_of(transposed(cell), transposed_layout(layout_))
                            : brick_of(cell, layout_);
        if (shape_ == isometric_tiles) cell.y *= 0.5;  // Their courses overlap.
        if (shape_ == hexagon_tiles) cell.y *= 0.75;
        if (is_vertical_) cell = transposed(cell);
    }
    return {(cell.x + 0.5) * size_.x, (cell.y + 0.5) * size_.y};
}

Vec2 Grid::old_corner(Vec2 cell) const {
    const double half = half_offset_ > no_offset ? -0.5 : 0.5;
    if ((half_offset_ == offset_x || half_offset_ == offset_minus_x) && is_odd(cell.y))
        cell.x += half;
    if ((half_offset_ == offset_y || half_offset_ == offset_minus_y) && is_odd(cell.x))
        cell.y += half;
    return axes_(cell);
}

Vec2 Grid::position(const Cell& cell) const {
    const Vec2 index{static_cast<double>(cell.column), static_cast<double>(cell.row)};
    if (!is_godot_3_) return centre(index);
    // A cell is a whole number of pixels from the origin of its quadrant, and so is its centre.
    Vec2 quadrant = old_corner(floored(index / quadrant_) * quadrant_);
    if (origin_ == centre_origin) quadrant += floored(size_ / 2);
    if (origin_ == bottom_left_origin) quadrant.y += size_.y;
    return quadrant + floored(old_corner(index) - quadrant);
}

/// Where the origin of a shape goes, which is at `offset` in a picture of this `size`.
Vec2 Grid::old_offset(Vec2 offset, Vec2 size, Flips flips) const {
    // The compatibility mode keeps what Godot 3.1 did, which is no plain mirroring.
    const int origin = is_compatible_ ? origin_ : top_left_origin;
    if (origin == centre_origin) offset += floored(size_ / 2);
    if (origin == bottom_left_origin) offset.y += size_.y;
    if (is_compatible_ && size.y > size.x && (flips.transpose ? flips.x : flips.y))
        offset.y += size.y - size.x;
    if (is_compatible_ && size.x > size.y && (flips.transpose ? flips.y : flips.x))
        offset.x += size.x - size.y;

    if (flips.transpose) {
        offset = transposed(offset);
        size = transposed(size);
    }
    if (flips.x) offset.x = size.x - (origin == centre_origin ? offset.x / 2 : offset.x);
    if (flips.y) offset.y = size.y + (origin == top_left_origin ? -offset.y : offset.y);
    return is_centred_ ? offset + floored(size_ / 2) - size / 2 : offset;
}

Affine Grid::transform(const Affine& shape, const Tile& tile, Flips flips) const {
    Affine whole = tile_flip(flips.transpose, flips.x, flips.y) * shape;
    if (is_godot_3_) whole.offset = old_offset(shape.offset, tile.size.value_or(size_), flips);
    return whole;
}

bool Grid::is_guess(const Tile& tile, Flips flips) const {
    return is_godot_3_ && !tile.size && (flips.x || flips.y || is_centred_);
}

}  // namespace shapekit::godot
