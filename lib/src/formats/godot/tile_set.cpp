#include "formats/godot/tile_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "formats/godot/physics.h"
#include "formats/godot/shapes.h"

namespace shapekit::godot {
namespace {

/// The numbers in a key such as "3:0/1/flip_h", if it begins as `pattern` does with # for each.
template <std::size_t count>
std::optional<std::array<int, count>> numbers_in(std::string_view key, std::string_view pattern) {
    std::array<int, count> numbers{};
    std::size_t found = 0;
    for (const char expected : pattern) {
        std::size_t used = key.starts_with(expected) ? 1 : 0;
        if (expected == '#') {
            const auto [end, error] =
                std::from_chars(key.data(), key.data() + key.size(), numbers.at(found++));
            used = error == std::errc{} ? static_cast<std::size_t>(end - key.data()) : 0;
        }
        if (used == 0) return {};
        key.remove_prefix(used);
    }
    return numbers;
}

/// A dictionary's entries as properties. Godot 3.0 may have a bare shape in its place.
Section entries_of(const Value& dictionary) {
    Section section{.place = dictionary.place};
    if (!dictionary.text.starts_with('{')) return {.properties = {{"shape", dictionary}}};
    const std::vector<Value> items = dictionary.items();
    for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
        const std::string_view key = items[i].text;
        if (key.starts_with('"')) section.properties[key.substr(1, key.size() - 2)] = items[i + 1];
    }
    return section;
}

/// Counts a setting that tunes Godot's solver, unless it has its default of 1.
void note_tuning(Importer& importer, const Properties& values, std::string_view key) {
    if (!importer.is_level() || values.number(key).value_or(1) == 1) return;
    importer.set_aside(fmt::format("`{}` setting", key.substr(key.rfind('/') + 1)),
                       values.find(key)->place);
}

/// Whether a tile of Godot 3 is an autotile or an atlas, whose parts have their own shapes.
bool has_parts(const Properties& set, int tile) {
    return set.choice(fmt::format("{}/tile_mode", tile), 3) != 0 ||
           set.flag(fmt::format("{}/is_autotile", tile));
}

}  // namespace

TileSet::TileSet(Resources& resources, const Resource& resource)
    : resources_(resources),
      importer_(resources.importer()),
      values_(importer_, *resource.section),
      is_godot_3_(resource.is_godot_3) {
    for (const std::string_view key : values_.keys("physics_layer_")) {
        const auto number = numbers_in<1>(key, "physics_layer_#/");
        if (!number || layers_.contains(number->front())) continue;
        const std::string prefix = fmt::format("physics_layer_{}/", number->front());
        layers_[number->front()] = {layers_of(importer_, values_, BodyClass::fixed, prefix),
                                    material_at(resources_, values_, prefix + "physics_material")};
        note_tuning(importer_, values_, prefix + "collision_priority");
    }
}

const Tile* TileSet::find(TileId id) {
    const auto [entry, is_new] = tiles_.try_emplace(id);
    std::optional<Tile>& tile = entry->second;
    if (is_new && is_godot_3_) {
        tile = read_old_tile(id);
    } else if (const Resource* from = is_new ? source(id.source) : nullptr) {
        const Properties values(importer_, *from->section);
        tile = from->type == "TileSetScenesCollectionSource" ? read_scene_tile(values, id)
                                                             : read_atlas_tile(values, id);
    }
    return tile ? &*tile : nullptr;
}

std::map<TileId, std::string> TileSet::solid_tiles() {
    std::map<TileId, std::string> all;
    for (const std::string_view key : values_.keys(is_godot_3_ ? "" : "sources/")) {
        const auto number = numbers_in<1>(key, is_godot_3_ ? "#/shape" : "sources/#");
        if (!number) continue;
        const int id = number->front();
        if (is_godot_3_) {
            for (const auto& [part, entry] : old_shapes(id))
                all[part] = has_parts(values_, id)
                                ? fmt::format("tile_{}_{}_{}", id, part.x, part.y)
                                : fmt::format("tile_{}", id);
        } else if (const Resource* atlas = source(id)) {
            for (const auto& [inner, value] : atlas->section->properties) {
                const auto at = numbers_in<3>(inner, "#:#/#/physics_layer_");
                if (!at) continue;
                const auto [x, y, alternative] = *at;
                all[{id, x, y, alternative}] =
                    fmt::format("tile_{}_{}_{}_{}", id, x, y, alternative);
            }
        }
    }
    return all;
}

const Resource* TileSet::source(int id) {
    const Value* reference = values_.find(fmt::format("sources/{}", id));
    if (reference == nullptr) return nullptr;
    return resources_.find(*reference, "tile source", resources_.severity_of_parts);
}

std::optional<Tile> TileSet::read_atlas_tile(const Properties& atlas, TileId id) {
    const std::string name = fmt::format("{}:{}/{}", id.x, id.y, id.alternative);
    const std::set<std::string_view> keys = atlas.keys(name + '/');
    if (keys.empty() && atlas.find(name) == nullptr) return {};
    Tile tile;
    for (const std::string_view key : keys)
        if (key.ends_with("/points")) add_polygon(atlas, name, key, tile);
    return tile;
}

/// `key` is such as "0:1/0/physics_layer_0/polygon_2/points".
void TileSet::add_polygon(const Properties& atlas, const std::string& tile, std::string_view key,
                          Tile& into) {
    const auto numbers = numbers_in<2>(key.substr(tile.size()), "/physics_layer_#/polygon_#/");
    const Value* value = atlas.find(key);
    const Ring points = numbers ? atlas.points(key) : Ring();
    if (!numbers || points.empty()) return;
    const auto layer = layers_.find(numbers->front());
    if (layer == layers_.end()) {
        importer_.leave_out("tile polygon on a physics layer that its tile set lacks", value->place,
                            1, "Godot ignores it too");
        return;
    }
    Figure figure{.form = Fill{{contour_of(points)}},
                  .material = layer->second.material,
                  .place = value->place,
                  .label = "tile " + tile,
                  .layers = layer->second.layers};
    const std::string body = fmt::format("{}/physics_layer_{}/", tile, numbers->front());
    if (const std::string one_way = fmt::format("{}polygon_{}/one_way", body, numbers->back());
        atlas.flag(one_way)) {
        figure.material.one_way = Vec2{0, -1};
        note_tuning(importer_, atlas, one_way + "_margin");
    }
    if (const Vec2 belt = atlas.vector(body + "linear_velocity").value_or(Vec2{}); belt != Vec2{})
        figure.material.surface_velocity = belt;
    if (atlas.number(body + "angular_velocity").value_or(0) != 0)
        importer_.set_aside("`angular_velocity` of a tile", value->place);
    into.place = value->place;
    into.figures.push_back(std::move(figure));
}

std::optional<Tile> TileSet::read_scene_tile(const Properties& scenes, TileId id) {
    const std::string prefix = fmt::format("scenes/{}/", id.alternative);
    if (scenes.keys(prefix).empty()) return {};
    const Value* reference = scenes.find(prefix + "scene");
    if (reference == nullptr) return Tile{};
    return Tile{.scene = resources_.find_scene(*reference), .place = reference->place};
}

const std::multimap<TileId, Section>& TileSet::old_shapes(int tile) {
    const auto [known, is_new] = old_shapes_.try_emplace(tile);
    std::multimap<TileId, Section>& all = known->second;
    if (!is_new) return all;
    const Value* list = values_.find(fmt::format("{}/shapes", tile));
    if (list == nullptr) {
        Section& only = all.emplace(TileId{tile}, Section{})->second;
        for (const std::string_view key :
             {"shape", "shape_offset", "shape_transform", "shape_one_way"})
            if (const Value* value = values_.find(fmt::format("{}/{}", tile, key)))
                only.properties[key] = *value;
        return all;
    }
    const bool is_split = has_parts(values_, tile);
    list->for_each_item([&](const Value& item) {
        Section entry = entries_of(item);
        const Vec2 part = Properties(importer_, entry).vector("autotile_coord").value_or(Vec2{});
        const auto whole = [&](double number) {
            return is_split ? static_cast<int>(std::clamp(number, -1.0, 1e6)) : 0;
        };
        all.emplace(TileId{tile, whole(part.x), whole(part.y)}, std::move(entry));
    });
    return all;
}

void TileSet::add_old_shape(const Properties& entry, Tile& into) {
    const Value* reference = entry.find("shape");
    if (reference == nullptr) return;
    const Resource* shape = resources_.find(*reference, "shape", resources_.severity_of_parts);
    if (shape == nullptr) return;
    std::optional<Figure> figure = figure_of_shape(importer_, *shape, reference->place);
    if (!figure) return;
    figure->transform =
        entry.transform("shape_transform")
            .value_or(Affine::translation(entry.vector("shape_offset").value_or(Vec2{})));
    if (entry.flag("one_way") || entry.flag("shape_one_way")) {
        figure->material.one_way = Vec2{0, -1};
        note_tuning(importer_, entry, "one_way_margin");
    }
    figure->place = into.place = reference->place;
    into.figures.push_back(*std::move(figure));
}

std::optional<Tile> TileSet::read_old_tile(TileId id) {
    const std::string prefix = fmt::format("{}/", id.source);
    if (values_.keys(prefix).empty()) return {};
    const bool is_split = has_parts(values_, id.source);
    Tile tile;
    const auto [first, last] = old_shapes(id.source).equal_range(is_split ? id : TileId{id.source});
    for (auto entry = first; entry != last; ++entry)
        add_old_shape({importer_, entry->second}, tile);
    for (Figure& figure : tile.figures) figure.label = fmt::format("tile {}", id.source);

    if (is_split)
        tile.size = values_.vector(prefix + "autotile/tile_size").value_or(Vec2{64, 64});
    else if (const Vec2 size = values_.size(prefix + "region"); size != Vec2{})
        tile.size = size;
    if (!tile.figures.empty() && values_.find(prefix + "texture") == nullptr)
        importer_.warn(Rule::unsupported, tile.place,
                       fmt::format("tile {} is read as solid, but Godot skips a tile that has no "
                                   "texture",
                                   id.source),
                       "give it a texture");
    return tile;
}

}  // namespace shapekit::godot
