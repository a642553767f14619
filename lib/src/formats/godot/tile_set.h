#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/godot/properties.h"
#include "formats/godot/resources.h"

namespace shapekit::godot {

/// In Godot 3, `source` is the tile's number and `x` and `y` pick a part of an autotile.
struct TileId {
    int source = 0;
    int x = 0;
    int y = 0;
    int alternative = 0;

    friend auto operator<=>(const TileId&, const TileId&) = default;
};

struct Tile {
    /// From the centre of the cell in Godot 4, and from the picture's top left in Godot 3. Their
    /// `one_way` is before their transforms, and their `surface_velocity` is in the world.
    std::vector<Figure> figures;
    std::optional<Vec2> size;         ///< Godot 3: of the picture, unless only the image knows it.
    const TextFile* scene = nullptr;  ///< Of a tile that is an instance.
    Place place;
};

/// A `TileSet`, whose tiles are read as they are asked for.
class TileSet {
public:
    TileSet(Resources& resources, const Resource& resource);

    bool is_godot_3() const { return is_godot_3_; }
    const Properties& properties() const { return values_; }

    /// Whether any tile might collide. It is a guess in Godot 3.
    bool has_physics() const { return is_godot_3_ || !layers_.empty(); }

    /// Null if there is no such tile.
    const Tile* find(TileId id);

    /// Those that have shapes, each with a name.
    std::map<TileId, std::string> solid_tiles();

private:
    struct PhysicsLayer {
        Layers layers;
        Material material;
    };

    const Resource* source(int id);
    std::optional<Tile> read_atlas_tile(const Properties& atlas, TileId id);
    std::optional<Tile> read_scene_tile(const Properties& scenes, TileId id);
    void add_polygon(const Properties& atlas, const std::string& tile, std::string_view key,
                     Tile& into);

    std::optional<Tile> read_old_tile(TileId id);
    const std::multimap<TileId, Section>& old_shapes(int tile);
    void add_old_shape(const Properties& entry, Tile& into);

    Resources& resources_;
    Importer& importer_;
    Properties values_;
    bool is_godot_3_;
    std::map<int, PhysicsLayer> layers_;
    std::map<TileId, std::optional<Tile>> tiles_;
    std::map<int, std::multimap<TileId, Section>> old_shapes_;  ///< Each a dictionary's entries.
};

}  // namespace shapekit::godot
