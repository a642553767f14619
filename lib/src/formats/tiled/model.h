#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/tiled/grid.h"
#include "formats/tiled/traits.h"

// What Tiled's files hold, whichever their syntax, with templates applied. Text and pointers are
// valid while the `TiledProject` that read them lives.

namespace shapekit::tiled {

/// The high bits of a global tile id.
namespace flip {
inline constexpr std::uint32_t horizontal = 0x80000000;
inline constexpr std::uint32_t vertical = 0x40000000;
inline constexpr std::uint32_t diagonal = 0x20000000;  ///< On hexagonal maps, 60 degrees.
inline constexpr std::uint32_t third_turn = 0x10000000;
inline constexpr std::uint32_t all = 0xF0000000;
}  // namespace flip

inline constexpr std::int64_t greatest_gid = 0xFFFFFFFF;

struct Tile;
struct Tileset;

/// A tile as it is used.
struct Stamp {
    const Tileset* tileset = nullptr;  ///< Null for no tile.
    const Tile* tile = nullptr;
    std::uint32_t flips = 0;
};

enum class ObjectKind : std::uint8_t {
    rectangle,
    ellipse,
    capsule,
    polygon,
    line,
    point,
    text,
    unknown,  ///< Its template or its tile could not be had, which has been reported.
};

struct Object {
    std::string_view id;
    std::string_view name;
    Vec2 position;
    Vec2 size;
    double degrees = 0;  ///< Clockwise on the screen, about `position`.
    ObjectKind kind = ObjectKind::rectangle;
    std::shared_ptr<const Ring> points;  ///< From `position`; instances share their template's.
    Stamp stamp;
    Traits traits;
    Place place;
};

struct Tile {
    Vec2 size;
    std::vector<Object> objects;  ///< From the top left of its image.
    Traits own;
    Traits outer;  ///< Its tileset's, and those of the group of its objects.
    Place place;
    bool changes_shape = false;  ///< Whether a frame of its animation has other shapes.

    Traits traits() const { return own.completed().within(outer); }
};

struct Tileset {
    std::string_view name;
    Vec2 offset;
    std::optional<Vec2> alignment;  ///< Of tile objects, as a fraction of their size.
    bool fills_cell = false;
    bool keeps_aspect = false;
    Grid grid;                ///< That the tiles' objects are drawn on.
    std::uint32_t count = 0;  ///< 0 if unknown.
    std::map<std::uint32_t, Tile> tiles;
    Tile plain;  ///< Stands for each tile that is not listed.
};

/// Tilesets by their first global id. One that could not be read is null.
using Tilesets = std::map<std::uint32_t, const Tileset*>;

/// The tile with a global id; no tile for 0, or if no tileset that was read has the id.
Stamp stamp_of(std::uint32_t gid, const Tilesets& tilesets);

/// A block of a tile layer.
struct Chunk {
    std::int64_t column = 0;
    std::int64_t row = 0;
    std::size_t width = 0;
    std::vector<std::uint32_t> gids;  ///< Row after row.
};

/// The cells of a tile layer, in any encoding. A block that is at fault is reported and left out.
std::vector<Chunk> read_cells(Importer& importer, const TiledElement& layer);

/// A tile or object layer, with the offsets and traits of its groups.
struct Layer {
    std::string_view name;
    Vec2 offset;
    Traits traits;
    Place place;
    bool has_parallax = false;
    std::vector<Chunk> chunks;
    std::vector<Object> objects;
};

struct Map {
    Grid grid;
    Tilesets tilesets;
    std::vector<Layer> layers;
    CustomPhysics physics;
    Place place;
};

/// A map of a world, or one by itself.
struct PlacedMap {
    const Map* map = nullptr;
    std::string prefix;  ///< Of the names that it makes up.
    Vec2 position;
};

}  // namespace shapekit::tiled
