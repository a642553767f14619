// Reading objects, tilesets and layers into the model.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/words.h"
#include "formats/tiled/project.h"

namespace shapekit::tiled {
namespace {

/// Keeps the paths of many layers in a group of a long name from costing more than their text.
constexpr std::size_t longest_group_path = 512;

/// Tiled 1.9 wrote `class`, and the versions before and after it `type`.
std::string_view class_of(const TiledElement& element) {
    return element.text("class").empty() ? element.text("type") : element.text("class");
}

Ring read_xml_points(const TiledElement& shape) {
    constexpr std::string_view gaps = " \t\r\n";
    const std::string_view text = shape.text("points");
    Ring points;
    for (std::size_t at = text.find_first_not_of(gaps); at < text.size();) {
        const std::string_view word = text.substr(at, text.find_first_of(gaps, at) - at);
        const std::size_t comma = word.find(',');
        const std::optional<double> x = parse_number(word.substr(0, comma));
        const std::optional<double> y = parse_number(word.substr(comma + 1));
        if (comma == std::string_view::npos || !x || !y || !std::isfinite(*x + *y)) {
            shape.error(Rule::bad_value, fmt::format("{} is not a point", quote(word)),
                        "write each as x,y with spaces between points");
            return {};
        }
        points.push_back({*x, *y});
        at = text.find_first_not_of(gaps, at + word.size());
    }
    return points;
}

Ring read_points(const TiledElement& object, const char* name) {
    if (object.is_xml()) return read_xml_points(object.child(name));
    Ring points;
    for (const TiledElement& point : object.children(nullptr, name))
        points.push_back(point.pair("x", "y"));
    return points;
}

void read_outline(const TiledElement& element, Object& object) {
    constexpr auto kinds = std::to_array<std::pair<const char*, ObjectKind>>({
        {"ellipse", ObjectKind::ellipse},
        {"capsule", ObjectKind::capsule},
        {"polygon", ObjectKind::polygon},
        {"polyline", ObjectKind::line},
        {"point", ObjectKind::point},
        {"text", ObjectKind::text},
    });
    for (const auto& [name, kind] : kinds) {
        if (!element.child(name)) continue;
        object.kind = kind;
        if (kind == ObjectKind::polygon || kind == ObjectKind::line)
            object.points = std::make_shared<const Ring>(read_points(element, name));
    }
}

std::optional<Vec2> read_alignment(const TiledElement& tileset) {
    constexpr std::array<std::string_view, 9> names{"topleft",    "top",    "topright",
                                                    "left",       "center", "right",
                                                    "bottomleft", "bottom", "bottomright"};
    const std::string_view name = tileset.text("objectalignment");
    const auto index = std::ranges::find(names, name) - names.begin();
    const auto column = index % 3;
    const auto row = index / 3;
    if (row < 3) return Vec2{static_cast<double>(column), static_cast<double>(row)} / 2;
    if (!name.empty() && name != "unspecified") tileset.refuse("objectalignment", listed(names));
    return {};
}

/// Of a tile with an image of its own; 0 where the file does not say.
Vec2 own_size(const TiledElement& tile) {
    const Vec2 part = tile.pair("width", "height");
    if (part.x > 0 && part.y > 0) return part;
    return tile.is_xml() ? tile.child("image").pair("width", "height")
                         : tile.pair("imagewidth", "imageheight");
}

std::optional<std::uint32_t> tile_id(const TiledElement& tile, std::string_view text) {
    const std::int64_t id = parse_integer(text).value_or(-1);
    if (id >= 0 && id <= ~flip::all) return static_cast<std::uint32_t>(id);
    tile.error(Rule::bad_value, fmt::format("{} is not the id of a tile", quote(text)));
    return {};
}

bool is_same_shape(const Object& a, const Object& b) {
    return a.kind == b.kind && a.position == b.position && a.size == b.size &&
           a.degrees == b.degrees && (a.points && b.points ? *a.points == *b.points : true);
}

/// Frames without shapes are the usual way to animate only the picture.
void check_animation(const TiledElement& element, Tileset& tileset) {
    const auto tile_at = [&](const TiledElement& holder, const char* field) {
        const auto id = parse_integer(holder.text(field)).value_or(-1);
        return tileset.tiles.find(static_cast<std::uint32_t>(id));
    };
    const auto tile = tile_at(element, "id");
    if (tile == tileset.tiles.end()) return;
    std::set<const Tile*> compared{&tile->second};
    const TiledElement holder = element.is_xml() ? element.child("animation") : element;
    for (const TiledElement& frame : holder.children("frame", "animation")) {
        const auto other = tile_at(frame, "tileid");
        if (other != tileset.tiles.end() && !other->second.objects.empty() &&
            compared.insert(&other->second).second &&
            !std::ranges::equal(tile->second.objects, other->second.objects, is_same_shape))
            tile->second.changes_shape = true;
    }
}

}  // namespace

Object TiledProject::read_object(const TiledElement& element, const Tilesets* tilesets) {
    Object object;
    if (!element.text("template").empty()) {
        const Object* base =
            follow(element, element.text("template"), FileKind::object_template).object;
        object = base != nullptr ? *base : Object{.kind = ObjectKind::unknown};
    }
    object.id = element.text("id");
    object.place = element.place();
    object.position = element.pair("x", "y");
    object.degrees = element.number("rotation").value_or(object.degrees);
    if (!element.text("name").empty()) object.name = element.text("name");
    const Vec2 size = element.pair("width", "height");
    // An instance overrides its template's size as a whole, or not at all.
    if (element.text("template").empty() || (size.x > 0 && size.y > 0)) object.size = size;
    read_outline(element, object);

    object.traits = selection_.read(element, class_of(element), "object").over(object.traits);

    // Tiled has written the ids of flipped objects as signed numbers too.
    const auto gid = static_cast<std::uint32_t>(
        element.integer("gid", -std::int64_t{flip::horizontal}, greatest_gid).value_or(0));
    if (gid == 0) return object;
    if (tilesets != nullptr) {
        check_gid(importer_, gid, *tilesets, object.place);
        object.stamp = stamp_of(gid, *tilesets);
    } else {
        importer_.leave_out("nested tile object", object.place);
    }
    if (object.stamp.tile == nullptr) object.kind = ObjectKind::unknown;
    return object;
}

void TiledProject::read_tile(const TiledElement& element, std::uint32_t id, bool is_atlas,
                             Tileset& tileset) {
    Tile tile{.size = tileset.plain.size, .place = element.place()};
    const TiledElement group = element.child("objectgroup");
    for (const TiledElement& object : group.children("object", "objects")) {
        tile.objects.push_back(read_object(object, nullptr));
        tile.objects.back().traits = tile.objects.back().traits.completed();
    }
    tile.own = selection_.read(element, class_of(element), "tile");
    tile.outer = selection_.read(group, {}, {}).completed().within(tileset.plain.outer);
    if (const Vec2 size = own_size(element); !is_atlas && size.x > 0 && size.y > 0) {
        tile.size = size;
    } else if (!is_atlas && element.child("image") && !tile.objects.empty()) {
        importer_.warn(
            Rule::bad_value, tile.place,
            fmt::format("the size of tile {} is not given, so the tileset's is used", id),
            "save the tileset again in Tiled");
    }
    tileset.tiles[id] = std::move(tile);
}

void TiledProject::read_tiles(const TiledElement& element, Tileset& tileset) {
    const bool is_atlas = bool(element.child("image"));
    // Before Tiled 1.2, JSON had tiles by their ids, and their properties apart.
    const Node by_id = element.json()["tiles"];
    const std::vector<TiledElement> tiles = element.children("tile", "tiles");
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        const std::string_view text = by_id.is_map() ? by_id.key(i).text() : tiles[i].text("id");
        if (const auto id = tile_id(tiles[i], text)) read_tile(tiles[i], *id, is_atlas, tileset);
    }
    const Node apart = element.json()["tileproperties"];
    for (std::size_t i = 0; apart.is_map() && i < apart.size(); ++i) {
        const TiledElement properties = element.at(apart.item(i));
        const std::optional<std::uint32_t> id = tile_id(properties, apart.key(i).text());
        if (!id) continue;
        Tile& tile = tileset.tiles.try_emplace(*id, tileset.plain).first->second;
        selection_.read_properties(properties, tile.own);
    }
    for (const TiledElement& tile : tiles) check_animation(tile, tileset);
}

const Tileset& TiledProject::read_tileset(const TiledElement& element) {
    Tileset& tileset = tilesets_.emplace_back();
    tileset.name = element.text("name");
    tileset.offset = element.child("tileoffset").pair("x", "y");
    tileset.alignment = read_alignment(element);
    tileset.fills_cell = element.text("tilerendersize") == "grid";
    tileset.keeps_aspect = element.text("fillmode") == "preserve-aspect-fit";
    tileset.count =
        static_cast<std::uint32_t>(element.integer("tilecount", 0, greatest_gid).value_or(0));
    const Vec2 size = element.pair("tilewidth", "tileheight");
    if (element.child("image") && size.x < 1) element.refuse("tilewidth", "1 or more");
    if (element.child("image") && size.y < 1) element.refuse("tileheight", "1 or more");
    tileset.plain = {
        .size = {std::max(size.x, 1.0), std::max(size.y, 1.0)},
        .outer = selection_.read(element, element.text("class"), "tileset").completed(),
        .place = element.place()};

    const TiledElement grid = element.child("grid");
    if (grid.text("orientation") == "isometric") {
        const Vec2 cell = grid.pair("width", "height");
        tileset.grid = {MapOrientation::isometric,
                        cell.x >= 1 && cell.y >= 1 ? cell : tileset.plain.size};
    }
    read_tiles(element, tileset);
    return tileset;
}

void TiledProject::read_layers(const TiledElement& parent, const Layer& group,
                               const std::string& path, Map& map) {
    for (const TiledElement& element : parent.children(nullptr, "layers")) {
        if (importer_.is_stopped()) return;
        const std::string_view kind = element.kind();
        const bool has_cells = kind == "layer" || kind == "tilelayer";
        if (!has_cells && kind != "objectgroup" && kind != "group" && kind != "imagelayer") {
            if (!element.is_xml()) element.refuse("type", "a kind of layer");
            continue;
        }
        Layer layer{.name = element.text("name"),
                    .offset = group.offset + element.pair("offsetx", "offsety"),
                    .traits = selection_.read(element, element.text("class"), "layer")
                                  .completed()
                                  .within(group.traits),
                    .place = element.place(),
                    .has_parallax = group.has_parallax ||
                                    element.number("parallaxx").value_or(1) != 1 ||
                                    element.number("parallaxy").value_or(1) != 1};
        const std::string own_path = path + std::string(layer.name.substr(0, longest_group_path));
        if (selection_.names_layer(layer.name, own_path)) layer.traits.in_layer = true;

        if (kind == "imagelayer") importer_.passed("image layer");
        if (kind == "group")
            read_layers(element, layer, own_path.substr(0, longest_group_path) + '/', map);
        if (has_cells) layer.chunks = read_cells(importer_, element);
        for (const TiledElement& object : element.children("object", "objects"))
            layer.objects.push_back(read_object(object, &map.tilesets));
        map.layers.push_back(std::move(layer));
    }
}

const Map& TiledProject::read_map(const TiledElement& root) {
    Map& map = maps_.emplace_back(Map{.grid = read_grid(root), .tilesets = read_tilesets(root)});
    map.physics = selection_.read_physics(root);
    map.place = root.place();
    read_layers(root, {}, {}, map);
    return map;
}

}  // namespace shapekit::tiled
