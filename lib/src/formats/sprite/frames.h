#pragma once

#include <array>
#include <compare>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/import/importer.h"
#include "formats/png.h"

namespace shapekit {

/// A part of a sheet, as it lies there.
struct SheetArea {
    std::size_t x = 0;
    std::size_t y = 0;
    std::size_t width = 0;
    std::size_t height = 0;
    bool is_rotated = false;  ///< Whether its sprite was turned a quarter clockwise to lie so.

    friend auto operator<=>(const SheetArea&, const SheetArea&) = default;
};

/// One sprite. Lengths are in pixels, from the top left of the upright, untrimmed sprite.
struct SpriteFrame {
    std::string name;
    Place place;
    SheetArea area;
    Vec2 size;
    Vec2 offset;  ///< Of what trimming has left.
    std::optional<Vec2> pivot;
    Vec2 mirror{1, 1};  ///< -1 along an axis on which it is shown flipped.
    /// In the sheet. If there are any, the rest of `area` belongs to other sprites.
    std::vector<std::array<Vec2, 3>> triangles;
};

/// From a frame's pixels to its body's.
Affine frame_to_body(Importer& importer, const SpriteFrame& frame);

/// A body of each frame's solid pixels. A frame that does not lie within the sheet is an error.
void add_frames(Importer& importer, const AlphaMask& sheet, std::span<const SpriteFrame> frames);

}  // namespace shapekit
