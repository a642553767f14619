#include "formats/unity/tilemap.h"

#include <fmt/core.h>

#include <cmath>
#include <tuple>

namespace shapekit::unity {
namespace {

enum CellLayout : std::uint8_t { rectangle, hexagon, isometric, isometric_z_as_y };
enum TileCollider : std::uint8_t { no_collider, sprite_collider, grid_collider };

/// A Grid component, which places the cells in a tile map's own frame.
struct Grid {
    std::int64_t layout = rectangle;
    Vec3 size{1, 1, 0};
    Vec3 gap;
    bool is_transposed = false;

    Vec2 swizzled(Vec2 v) const { return is_transposed ? Vec2{v.y, v.x} : v; }

    /// The point `anchor` of a cell, which goes from 0 to 1 across it.
    Vec2 point(Vec3 cell, Vec3 anchor) const {
        const Vec2 at{cell.x * (size.x + gap.x) + anchor.x * size.x,
                      cell.y * (size.y + gap.y) + anchor.y * size.y};
        if (layout == rectangle) return swizzled(at);
        if (layout == hexagon) {
            const double shift = std::fmod(cell.y, 2) == 0 ? 0 : (size.x + gap.x) / 2;
            return swizzled({at.x + shift, 0.75 * at.y});
        }
        const double u = cell.x * (1 + gap.x) + anchor.x;
        const double v = cell.y * (1 + gap.y) + anchor.y;
        const double rise = layout == isometric_z_as_y ? (cell.z + anchor.z) * size.z : 0;
        return swizzled({(u - v) * size.x / 2, (u + v + rise) * size.y / 2});
    }

    /// From the cell's centre.
    Ring outline() const {
        Ring ring{{0.5, 0}, {0, 0.5}, {-0.5, 0}, {0, -0.5}};
        if (layout == rectangle) ring = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}};
        if (layout == hexagon)
            ring = {{0, -0.5}, {0.5, -0.25}, {0.5, 0.25}, {0, 0.5}, {-0.5, 0.25}, {-0.5, -0.25}};
        for (Vec2& corner : ring) corner = swizzled({corner.x * size.x, corner.y * size.y});
        return ring;
    }
};

/// Nothing if its cells do not lie in the xy plane.
std::optional<Grid> grid_of(const Objects& objects, const Entity& entity) {
    if (entity.grid == nullptr) return Grid{};
    const Property grid = objects.properties(*entity.grid->find("Grid"));
    constexpr int yxz = 2;
    const std::int64_t swizzle = grid["m_CellSwizzle"].integer();
    const std::int64_t layout = grid["m_CellLayout"].integer();
    if (layout < rectangle || layout > isometric_z_as_y)
        grid["m_CellLayout"].expected("from 0 to 3");
    if (swizzle != 0 && swizzle != yxz) return std::nullopt;
    return Grid{layout, grid["m_CellSize"].vec3({1, 1, 0}), grid["m_CellGap"].vec3(),
                swizzle == yxz};
}

Affine matrix_in(const Property& m) {
    return {{m["e00"].number(1), m["e10"].number()},
            {m["e01"].number(), m["e11"].number(1)},
            {m["e03"].number(), m["e13"].number()}};
}

/// The `m_Data` of the entry that a cell's `index` names, which is absent if there is none.
Property entry_of(const std::vector<Property>& table, const Property& index) {
    const auto at = static_cast<std::size_t>(index.integer());
    return (at < table.size() ? table[at] : index)["m_Data"];
}

/// Since Unity 2018 it is in the top two bits of the flags.
std::int64_t collider_type(const Property& tile) {
    const Property flags = tile["m_AllTileFlags"];
    return flags ? (flags.integer() >> 30) & 3 : tile["m_ColliderType"].integer();
}

}  // namespace

SpriteSheet* Tilemaps::sheet_of(std::string_view guid, Place place) {
    const auto [entry, is_new] = sheets_.try_emplace(guid);
    std::optional<SpriteSheet>& sheet = entry->second;
    if (!is_new) return sheet ? &*sheet : nullptr;
    const std::optional<std::string> path = project_.find(guid, AssetKind::imported);
    if (!path) {
        project_.report_missing("sprite's image", guid, place);
        return nullptr;
    }
    const std::optional<ImportedFile> meta =
        project_.open({.path = *path + ".meta", .named_at = place, .what = "sprite sheet"});
    return meta ? &sheet.emplace(importer_, *meta) : nullptr;
}

const std::vector<Ring>& Tilemaps::outline_of(const Property& sprite) {
    const auto [id, guid] = sprite.reference();
    const auto [entry, is_new] = outlines_.try_emplace({guid, id});
    if (!is_new || id == 0) return entry->second;
    const bool is_built_in = guid.empty() || guid.starts_with("0000000000000000");
    SpriteSheet* sheet = is_built_in ? nullptr : sheet_of(guid, sprite.place());
    if (const Sprite* found = sheet == nullptr ? nullptr : sheet->find(id)) {
        entry->second = sheet->outline(*found);
    } else {
        importer_.leave_out("tile sprite that no image's .meta file describes", sprite.place(), 1,
                            "set the tile's Collider Type to Grid, or add a CompositeCollider2D");
    }
    return entry->second;
}

std::vector<PlacedTile> Tilemaps::tiles_of(const Collider& collider) {
    const Object* component = collider.entity.find("Tilemap");
    const std::optional<Grid> grid = grid_of(objects_, collider.entity);
    if (component == nullptr || !grid) {
        importer_.leave_out("TilemapCollider2D without a tile map in the xy plane",
                            collider.figure.place);
        return {};
    }
    const Property map = objects_.properties(*component);
    const std::vector<Property> sprites = map["m_TileSpriteArray"].items();
    const std::vector<Property> matrices = map["m_TileMatrixArray"].items();
    const Vec3 anchor = map["m_TileAnchor"].vec3({0.5, 0.5, 0});
    const Vec2 offset = collider.properties["m_Offset"].vec2();
    const Affine& frame = collider.figure.transform;
    const Affine turn = Affine{frame.x, frame.y} * matrix_in(map["m_TileOrientationMatrix"]);

    std::map<std::tuple<std::int64_t, std::int64_t>, const Cut*> cuts;
    std::vector<PlacedTile> tiles;
    for (const Property& cell : map["m_Tiles"].items()) {
        const Property tile = cell["second"];
        const std::int64_t type = collider_type(tile);
        if (type == no_collider || importer_.is_stopped()) continue;
        const Vec3 at = cell["first"].vec3();
        const Property sprite = tile["m_TileSpriteIndex"];
        const Property matrix = tile["m_TileMatrixIndex"];
        const Cut*& cut = cuts[{type == grid_collider ? -1 : sprite.integer(), matrix.integer()}];
        if (cut == nullptr) {
            const std::vector<Ring> rings = type == grid_collider
                                                ? std::vector<Ring>{grid->outline()}
                                                : outline_of(entry_of(sprites, sprite));
            Figure figure = collider.figure;
            figure.form = fill_of(rings, FillRule::even_odd);
            figure.transform = turn * matrix_in(entry_of(matrices, matrix));
            figure.place = cell.place();
            figure.label = fmt::format("cell {}, {} of {}", at.x, at.y, figure.label);
            cut = &cuts_.emplace_back(importer_.cut({&figure, 1}));
        }
        if (cut->shapes.empty()) continue;
        tiles.push_back({cut, static_cast<std::int32_t>(cell["first"]["x"].integer()),
                         static_cast<std::int32_t>(cell["first"]["y"].integer()),
                         frame(grid->point(at, anchor) + offset)});
    }
    return tiles;
}

}  // namespace shapekit::unity
