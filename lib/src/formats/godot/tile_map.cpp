#include "formats/godot/tile_map.h"

#include <fmt/core.h>

#include <array>

#include "base/words.h"
#include "formats/godot/grid.h"
#include "formats/godot/shapes.h"

namespace shapekit::godot {
namespace {

std::vector<Figure> figures_in_cell(const Grid& grid, const FilledCell& filled,
                                    const Affine& stretch, double angle) {
    std::vector<Figure> figures = filled.tile->figures;
    for (Figure& figure : figures) {
        figure.transform =
            stretch * grid.transform(figure.transform, *filled.tile, filled.cell.flips);
        Material& material = figure.material;
        if (material.one_way)
            material.one_way = solid_side(grid.flips_one_way() ? figure.transform : stretch);
        if (material.surface_velocity)
            material.surface_velocity =
                Affine::rotation(-angle).direction(*material.surface_velocity);
    }
    return figures;
}

}  // namespace

TileSet* TileMaps::set_of(const Properties& map, Place data) {
    const Value* reference = map.find("tile_set");
    if (reference == nullptr) {
        importer_.leave_out("tile map without a tile set", data);
        return nullptr;
    }
    const Resource* found = resources_.find(*reference, "tile set", resources_.severity_of_parts);
    if (found == nullptr) return nullptr;
    if (found->type == "TileSet")
        return &sets_.try_emplace(found, resources_, *found).first->second;
    importer_.error(Rule::bad_value, reference->place,
                    fmt::format("`tile_set` is a {}, but needs a TileSet", quote(found->type)));
    return nullptr;
}

LayerCells TileMaps::read(TileSet& set, const Value& data, CellFormat format) {
    LayerCells cells{&set, data.place};
    std::vector<Cell> unknown;
    std::size_t bare = 0;
    for (const Cell& cell : read_cells(importer_, data, format)) {
        const Tile* tile = set.find(cell.tile);
        if (tile == nullptr) {
            unknown.push_back(cell);
        } else if (tile->scene != nullptr) {
            cells.scenes.push_back({cell, tile});
            const ImportedFile& file = tile->scene->source;
            ++cells.scene_copies.try_emplace(file.id, FileSurvey::Instance{file, tile->place, 0})
                  .first->second.copies;
        } else if (tile->figures.empty()) {
            ++bare;
        } else {
            cells.solid.push_back({cell, tile});
        }
    }
    importer_.passed("tile without shapes", bare);
    if (!unknown.empty() && set.has_physics())
        importer_.leave_out("cell with a tile that the tile set lacks", data.place, unknown.size(),
                            fmt::format("the first is at {}, {}; Godot leaves it empty too",
                                        unknown.front().column, unknown.front().row));
    return cells;
}

const LayerCells* TileMaps::cells_of(const Properties& map, const Value& data, bool is_bytes) {
    const std::string_view inside = data.text.substr(data.text.find_first_of("([") + 1);
    if (inside.find_first_not_of(" \t\r\n\")]") == std::string_view::npos) return nullptr;
    TileSet* set = set_of(map, data.place);
    if (set == nullptr) return nullptr;
    const auto [entry, is_new] = cells_.try_emplace({&data, set});
    if (!is_new) return &entry->second;

    const int version = map.choice("format", 4, set->is_godot_3() ? 0 : 2);
    if (set->is_godot_3() != (!is_bytes && version < 2)) {
        importer_.warn(Rule::unsupported, data.place,
                       "these tiles are left out: one of the map and its tile set is Godot 3's, "
                       "and the other Godot 4's",
                       "open both in Godot 4, and save them");
        return nullptr;
    }
    constexpr auto formats =
        std::to_array({CellFormat::godot_3_pairs, CellFormat::godot_3_triples,
                       CellFormat::godot_4_triples, CellFormat::godot_4_triples});
    entry->second =
        read(*set, data,
             is_bytes ? CellFormat::godot_4_bytes : formats.at(static_cast<std::size_t>(version)));
    return &entry->second;
}

std::vector<TileLayer> TileMaps::layers_of(const Properties& map) {
    std::vector<TileLayer> layers;
    const auto add = [&](std::string_view key, std::string name, bool collides) {
        const Value* data = map.find(key);
        if (data == nullptr || importer_.is_stopped()) return;
        const LayerCells* cells = cells_of(map, *data, key == "tile_map_data");
        if (cells == nullptr || (cells->solid.empty() && cells->scenes.empty())) return;
        if (!collides) importer_.passed("tile layer without collision");
        layers.push_back({std::move(name), cells, collides});
    };
    if (map.find("tile_map_data") != nullptr && map.flag("enabled", true))
        add("tile_map_data", {}, map.flag("collision_enabled", true));
    add("tile_data", {}, true);
    constexpr std::string_view numbered = "layer_";
    for (const std::string_view key : map.keys(numbered)) {
        if (!importer_.may_unpack(key.size(), {})) break;
        const std::string layer(key.substr(0, key.find('/')));
        if (!key.ends_with("/tile_data") || !map.flag(layer + "/enabled", true)) continue;
        const std::string name = map.string(layer + "/name");
        add(key, name.empty() ? "Layer" + layer.substr(numbered.size()) : name, true);
    }
    return layers;
}

CutLayer cut_layer(Importer& importer, const Properties& map, const LayerCells& cells,
                   const Affine& into_body, double angle, FunctionRef<bool(const Figure&)> takes) {
    const Grid grid(map, *cells.set);
    CutLayer layer;
    for (const FilledCell& filled : cells.solid) {
        const Cell& cell = filled.cell;
        const auto [entry, is_new] = layer.cuts.try_emplace({filled.tile, cell.flips});
        if (is_new) {
            std::vector<Figure> figures =
                figures_in_cell(grid, filled, {into_body.x, into_body.y}, angle);
            std::erase_if(figures, [&](const Figure& figure) { return !takes(figure); });
            entry->second = importer.cut(figures);
            if (grid.is_guess(*filled.tile, cell.flips))
                importer.warn(Rule::unsupported, filled.tile->place,
                              fmt::format("tile {} is flipped or centred as if its image were one "
                                          "cell large",
                                          cell.tile.source),
                              "give the tile a region");
        }
        if (!entry->second.shapes.empty())
            layer.tiles.push_back(
                {&entry->second, cell.column, cell.row, into_body(grid.position(cell))});
    }
    return layer;
}

}  // namespace shapekit::godot
