#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "formats/tscn.h"
#include "support/folder.h"

// Small projects of other tools.

namespace shapekit::test {

inline constexpr std::string_view square_tile = "-8, -8, 8, -8, 8, 8, -8, 8";
inline constexpr std::string_view crossed_tile = "-8, -8, 8, 8, 8, -8, -8, 9";

/// A Godot project whose tiles.tres has the tiles 0 and 1, in cells of 16.
inline void write_tile_set(const TempFolder& folder, std::string_view first,
                           std::string_view second = square_tile) {
    folder.write("project.godot", "config_version=5\n");
    folder.write("tiles.tres", fmt::format(R"([gd_resource type="TileSet" format=3 uid="uid://set"]
[sub_resource type="TileSetAtlasSource" id="a"]
0:0/0/physics_layer_0/polygon_0/points = PackedVector2Array({})
1:0/0/physics_layer_0/polygon_0/points = PackedVector2Array({})
[resource]
physics_layer_0/collision_layer = 1
sources/0 = SubResource("a")
)",
                                           first, second));
}

/// A row of those tiles: "0" and "1", or "f" for 0 flipped.
inline std::string tile_row(std::string_view tiles, std::string_view nodes = {},
                            std::string_view links = {}) {
    std::string data = "0, 0";
    for (std::size_t i = 0; i < tiles.size(); ++i)
        data += fmt::format(", {}, 0, 0, 0, 0, 0, {}, 0, 0, 0, 0, {}", i, tiles[i] == '1' ? 1 : 0,
                            tiles[i] == 'f' ? 16 : 0);
    const std::string properties =
        fmt::format("tile_set = ExtResource(\"t\")\ntile_map_data = PackedByteArray({})", data);
    return tscn(tscn_node("Ground", "TileMapLayer", ".", properties) + std::string(nodes),
                "[ext_resource uid=\"uid://set\" path=\"res://tiles.tres\" id=\"t\"]\n" +
                    std::string(links));
}

/// A Tiled map whose layer `walls` has a box 32 wide and then these objects, and whose layer
/// `decor` has an outline that crosses itself.
inline std::string walled_map(std::string_view objects = {}) {
    return fmt::format(R"(<map orientation="orthogonal" tilewidth="32" tileheight="32">
<objectgroup name="walls"><object id="1" name="floor" width="32" height="32"/>{}</objectgroup>
<objectgroup name="decor"><object id="2"><polygon points="0,0 9,9 9,0 0,8"/></object></objectgroup>
</map>)",
                       objects);
}

}  // namespace shapekit::test
