#include "formats/defold/bodies.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "formats/import/instances.h"
#include "formats/import/tiles.h"
#include "geometry/elementary.h"

namespace shapekit::defold {
namespace {

FileSurvey survey_of(const Collection& collection) {
    FileSurvey held;
    for (const Collection::Instance& instance : collection.instances) {
        const Amount amount = instance.object->amount();
        held.own.nodes += amount.nodes;
        held.own.bodies += amount.bodies;
        held.own.shapes += amount.shapes;
    }
    for (const Collection::Part& part : collection.parts)
        held.instances.push_back({part.file, part.place});
    return held;
}

Figure figure_of(const TileSource& source, std::size_t index, const Affine& transform) {
    const Tile& tile = source.tiles[index];
    // The editor counts tiles from 1.
    return {fill_of({&tile.hull, 1}, FillRule::even_odd),
            transform,
            {},
            tile.place,
            fmt::format("tile {}", index + 1)};
}

}  // namespace

void Bodies::add_collection(const ImportedFile& file) {
    const auto survey = [&](const ImportedFile& each) {
        return survey_of(collection_in(project_, each));
    };
    if (may_unpack_instances(importer_, file, survey)) unpack(file, "", {});
}

void Bodies::unpack(const ImportedFile& file, const std::string& prefix,
                    const Placement& placement) {
    const Collection& collection = collection_in(project_, file);
    for (const Collection::Instance& instance : collection.instances) {
        if (!importer_.may_unpack(prefix.size() + instance.id.size(), {file.id})) return;
        const Affine3 world = (placement * instance.root).matrix() * instance.below_root;
        add_game_object(*instance.object, prefix + instance.id, world, prefix.empty());
        if (instance.object->collision_objects.empty())
            importer_.add_point(prefix + instance.id, world.flat().offset);
    }
    for (const Collection::Part& part : collection.parts) {
        if (importer_.is_stopped()) return;
        unpack(part.file, prefix + part.id + '/', placement * part.placement);
    }
}

void Bodies::add_game_object(const GameObject& object, const std::string& name,
                             const Affine3& world, bool is_own) {
    const Affine flat = world.flat();
    const Vec2 scale = world.stretch();
    for (const CollisionObject& each : object.collision_objects) {
        BodyHead head = each.head;
        const bool is_alone = object.collision_objects.size() == 1;
        head.name = is_alone ? name : name + '_' + each.head.name;
        head.pose = {flat.offset, portable::atan2(flat.x.y + 0, flat.x.x)};
        head.is_own = is_own;
        if (flat.determinant() < 0)
            importer_.leave_out("mirroring of a game object", head.place, 1,
                                "Defold does not mirror shapes; use physics.set_hflip");
        add_collision_object(each, std::move(head), std::min(scale.x, scale.y));
    }
}

void Bodies::add_collision_object(const CollisionObject& object, BodyHead head, double scale) {
    Layers layers = head.layers.value_or(Layers{0, 0});
    for (const std::string& mask : object.masks)
        layers.collides_with |= importer_.group_bit(mask, head.place);
    if (object.tile_map == nullptr)
        layers.belongs_to |= importer_.group_bit(object.group, head.place);
    head.layers = layers;
    if (object.tile_map != nullptr) {
        add_tile_map(*object.tile_map, head, scale);
    } else if (selector_.takes({object.group})) {
        std::vector<Figure> figures = object.figures;
        for (Figure& figure : figures)
            figure.transform = Affine::scaling({scale, scale}) * figure.transform;
        importer_.add_body(head, importer_.cut(figures));
    }
}

void Bodies::add_tile_map(const TileMap& map, const BodyHead& head, double scale) {
    std::map<std::tuple<std::int32_t, bool, bool, bool>, Cut> cuts;
    std::vector<PlacedTile> tiles;
    for (const TileLayer& layer : map.layers) {
        const Vec2 size = scale * map.source->tile_size;
        const bool is_named = selector_.names({layer.id});
        // A hidden layer collides only once a script shows it.
        if (!layer.is_visible && !is_named) {
            importer_.set_aside("tile of a hidden layer", head.place, layer.cells.size(),
                                "it does not collide in Defold; --layer NAME takes it");
            continue;
        }
        for (const Cell& cell : layer.cells) {
            const auto index = static_cast<std::size_t>(cell.tile);
            const Tile& tile = map.source->tiles[index];
            if (!selector_.takes({tile.group}) && !is_named) continue;
            const auto [cut, is_new] =
                cuts.try_emplace({cell.tile, cell.flips_x, cell.flips_y, cell.is_turned});
            if (is_new) {
                Figure figure =
                    figure_of(*map.source, index, Affine::scaling(size) * cell.orientation());
                figure.layers = {importer_.group_bit(tile.group, tile.place),
                                 head.layers.value_or(no_layers).collides_with};
                cut->second = importer_.cut({&figure, 1});
            }
            tiles.push_back(
                {&cut->second, cell.x, cell.y, {(cell.x + 0.5) * size.x, (cell.y + 0.5) * size.y}});
        }
    }
    if (head.type == BodyType::dynamic) {
        importer_.add_body(head, joined_tiles(importer_, tiles, head.place));
    } else {
        add_tiles(importer_, head, tiles);
    }
}

void Bodies::add_tile_source(const TileSource& source) {
    const Affine cell = Affine::scaling(source.tile_size) * Affine::translation({0.5, 0.5});
    for (std::size_t i = 0; i < source.tiles.size(); ++i) {
        const Tile& tile = source.tiles[i];
        if (tile.hull.empty()) importer_.passed("tile without a collision group");
        if (tile.hull.empty() || !selector_.takes({tile.group})) continue;
        const Figure figure = figure_of(source, i, cell);
        importer_.add_body({.name = fmt::format("tile_{}", i + 1), .place = tile.place},
                           importer_.cut({&figure, 1}));
    }
}

}  // namespace shapekit::defold
