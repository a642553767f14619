// What is solid in a level. Nothing in LDtk says so: it is what is selected, or else every IntGrid
// value.

#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/import/custom_physics.h"
#include "formats/import/name_selector.h"
#include "formats/import/tiles.h"
#include "formats/ldtk/cells.h"

namespace shapekit::ldtk {
namespace {

template <class Definition>
const Definition& definition_of(const std::map<std::int64_t, Definition>& all, std::int64_t uid) {
    static const Definition none{};
    const auto found = all.find(uid);
    return found == all.end() ? none : found->second;
}

CustomPhysics physics_of(Importer& importer, const Record& holder) {
    CustomPhysics physics;
    for (const Record& field : holder.children("fieldInstances")) {
        const Node value = field["__value"];
        std::string text(value.text());
        if (value.is_list() && value.size() == 2)
            text = fmt::format("{},{}", value.item(0).text(), value.item(1).text());
        physics.read(importer, field.text("__identifier"), text, field.place());
    }
    return physics;
}

/// A layer of one level.
struct LayerUse {
    const Record& record;
    const LayerDefinition& definition;
    Vec2 position;
    double cell = 0;
    bool is_named = false;   ///< By `--layer`.
    bool is_passed = false;  ///< Whether `--layer` names others of its type, and not this one.
};

class LevelBuilder {
public:
    LevelBuilder(Importer& importer, const Project& project)
        : importer_(importer),
          project_(project),
          layers_(importer, ImportOption::layer),
          classes_(importer, ImportOption::class_name),
          values_(importer, ImportOption::values) {}

    void run() {
        classes_.names(project_.entity_classes);
        selects_tags_ = classes_.names(project_.tile_tags);
        for (const Level& level : project_.levels)
            adopt_rules(importer_, physics_of(importer_, level.record).rules(project_.grid_size),
                        &level == project_.levels.data(), level.record.place());
        // All is counted before any body is made.
        for (const Level& level : project_.levels) survey(level);
        if (importer_.is_stopped() || !layers_.check() || !classes_.check() || !values_.check())
            return;
        report_values();
        for (const auto& [head, box] : entities_) {
            const Figure figure{
                .form = box, .place = head.place, .label = "entity " + quote(head.name)};
            importer_.add_body(head, importer_.cut({&figure, 1}));
        }
        for (const auto& [head, tiles] : grids_) add_tiles(importer_, head, tiles);
    }

private:
    using Tiles = std::vector<PlacedTile>;

    bool is_selecting() const {
        return layers_.is_made() || classes_.is_made() || values_.is_made();
    }

    void survey(const Level& level) {
        const std::vector<Record> layers = level.record.children("layerInstances");
        std::set<std::string_view> named_types;
        for (const Record& layer : layers)
            if (layers_.names({layer.text("__identifier")}))
                named_types.insert(layer.text("__type"));
        for (const Record& layer : layers) {
            const auto cell = layer.reader().coordinate(layer.required("__gridSize"), {.min = 1});
            if (!cell || importer_.is_stopped()) return;
            const bool is_named = layers_.names({layer.text("__identifier")});
            survey(level,
                   {layer, definition_of(project_.layers, layer.id("layerDefUid")),
                    level.position + layer.pair("__pxTotalOffsetX", "__pxTotalOffsetY"), *cell,
                    is_named, !is_named && named_types.contains(layer.text("__type"))});
        }
    }

    void survey(const Level& level, const LayerUse& layer) {
        const Record& record = layer.record;
        const auto type = record.reader().choice(
            record.required("__type"), words("intgrid", "entities", "tiles", "autolayer"));
        const bool is_grid = type == 0U;
        const bool takes_cells =
            layers_.is_made() ? layer.is_named : values_.is_made() || !classes_.is_made();
        Tiles tiles;
        if (is_grid && takes_cells) survey_cells(layer, tiles);
        if (!is_grid || !takes_cells) survey_tiles(layer, tiles);
        const std::size_t before = entities_.size();
        for (const Record& entity : record.children("entityInstances"))
            survey_entity(layer, entity);
        if (layer.definition.has_parallax && (!tiles.empty() || entities_.size() > before))
            importer_.leave_out("parallax of a layer", record.place(), 1,
                                "its shapes lie where they would without it");
        const std::string name =
            fmt::format("{:.200}{}{:.100}", level.name, level.name.empty() ? "" : "/",
                        record.text("__identifier"));
        grids_.emplace_back(BodyHead{name, {layer.position}, BodyType::fixed, {}, record.place()},
                            std::move(tiles));
    }

    bool place(const PlacedTile& tile, const LayerUse& layer, Tiles& tiles) {
        tiles.push_back(tile);
        ++tile_count_;
        return importer_.may_add(
            {.bodies = importer_.is_level() ? 0 : tile_count_, .shapes = tile_count_},
            layer.record.place());
    }

    /// From its top left.
    const Cut* square(double side, bool is_one_way) {
        const auto [entry, is_new] = squares_.try_emplace({side, is_one_way});
        if (!is_new) return &entry->second;
        Figure figure{.form = Rectangle{{side / 2, side / 2}, {side, side}}};
        if (is_one_way) figure.material.one_way = Vec2{0, -1};
        return &(entry->second = importer_.cut({&figure, 1}));
    }

    bool takes_value(std::int64_t value, const ValueNames& names) {
        return values_.takes({std::to_string(value), names.own, names.group});
    }

    /// Null for a value that is not selected.
    const Cut* cut_of(const LayerUse& layer, std::int64_t value) {
        const ValueNames& names = definition_of(layer.definition.values, value);
        if (!takes_value(value, names)) return nullptr;
        used_values_[{layer.record.text("__identifier"), value}] = names.own;
        return square(layer.cell, is_named_one_way(names.own) || is_named_one_way(names.group));
    }

    void survey_cells(const LayerUse& layer, Tiles& tiles) {
        // A value that is defined is no misprint, though no cell may have it.
        if (known_layers_.insert(&layer.definition).second)
            for (const auto& [value, names] : layer.definition.values) takes_value(value, names);
        std::map<std::int64_t, const Cut*> cuts;
        std::size_t unselected = 0;
        visit_cells(layer.record, [&](std::int32_t column, std::int32_t row, std::int64_t value) {
            const auto [entry, is_new] = cuts.try_emplace(value);
            if (is_new) entry->second = cut_of(layer, value);
            if (entry->second == nullptr) ++unselected;
            return entry->second == nullptr ||
                   place({entry->second, column, row, {column * layer.cell, row * layer.cell}},
                         layer, tiles);
        });
        importer_.passed("unselected cell", unselected);
    }

    /// Counts a tile that is only art, as far as we are told.
    void pass_tile(const Record& tile, const TilesetDefinition& tileset) {
        const std::int64_t id = tile.id("t");
        if (!is_selecting() &&
            (tileset.tags.contains(id) || tileset.tiles_with_data.contains(id))) {
            importer_.set_aside("tile with a tag or custom data", tile.place(), 1,
                                "--class TAG or --layer NAME makes tiles solid");
        } else {
            importer_.passed("unselected tile");
        }
    }

    void survey_tiles(const LayerUse& layer, Tiles& tiles) {
        const Record& record = layer.record;
        const auto& tileset = definition_of(project_.tilesets, record.id("__tilesetDefUid"));
        const double side = tileset.tile_size > 0 ? tileset.tile_size : layer.cell;
        std::set<std::pair<double, double>> covered;  // Tiles may be stacked.
        for (const std::string_view list : {"gridTiles", "autoLayerTiles"}) {
            for (const Record& tile : record.children(list)) {
                const bool is_tagged = classes_.names(definition_of(tileset.tags, tile.id("t")));
                if (!(selects_tags_ ? is_tagged && !layer.is_passed : layer.is_named)) {
                    pass_tile(tile, tileset);
                    continue;
                }
                const Vec2 at = tile.reader().vector(tile.required("px")).value_or(Vec2{});
                const PlacedTile placed{square(side, false),
                                        static_cast<std::int32_t>(std::floor(at.x / layer.cell)),
                                        static_cast<std::int32_t>(std::floor(at.y / layer.cell)),
                                        at + layer.definition.tile_pivot * (layer.cell - side)};
                if (covered.emplace(at.x, at.y).second && !place(placed, layer, tiles)) return;
            }
        }
    }

    void survey_entity(const LayerUse& layer, const Record& entity) {
        DocumentReader& reader = entity.reader();
        const std::string_view name = entity.required("__identifier").text();
        const Vec2 position =
            layer.position + reader.vector(entity.required("px")).value_or(Vec2{});
        std::vector<std::string_view> classes{name};
        const Node tags = entity["__tags"];
        for (std::size_t i = 0; i < tags.size(); ++i) classes.push_back(tags.item(i).text());
        if (!(classes_.is_made() ? classes_.names(classes) && !layer.is_passed : layer.is_named)) {
            importer_.add_point(name, position);
            if (is_selecting()) importer_.passed("unselected entity");
            if (!is_selecting())
                importer_.set_aside("entity", entity.place(), 1,
                                    "--class NAME makes entities solid");
            return;
        }
        const EntityDefinition& definition = definition_of(project_.entities, entity.id("defUid"));
        const Vec2 size = entity["width"] ? entity.pair("width", "height") : definition.size;
        const Vec2 pivot = reader.vector(entity["__pivot"]).value_or(definition.pivot);
        BodyHead head = physics_of(importer_, entity)
                            .head(std::string(name), {position}, BodyType::fixed, entity.place());
        head.is_own = false;
        entities_.emplace_back(std::move(head),
                               Rectangle{Affine::scaling(size)(Vec2{0.5, 0.5} - pivot), size});
    }

    /// Ladders, water and plants are often values beside the walls.
    void report_values() {
        constexpr std::size_t most_listed = 8;
        const std::size_t expected = std::max<std::size_t>(importer_.options().layers.size(), 1);
        if (values_.is_made() || used_values_.size() <= expected) return;
        std::string list;
        std::string_view last_layer;
        std::size_t count = 0;
        for (const auto& [key, name] : used_values_) {
            list += count == 0 ? "" : ", ";
            if (count++ == most_listed) break;
            if (std::exchange(last_layer, key.first) != key.first)
                list += fmt::format("in {} ", quote(key.first));
            list += std::to_string(key.second) + (name.empty() ? "" : ' ' + quote(name));
        }
        importer_.warn(Rule::unsupported, {},
                       fmt::format("every IntGrid value is taken as solid: {}{}", list,
                                   count > most_listed ? "and more" : ""),
                       "choose with --layer NAME and --values 1,3");
    }

    Importer& importer_;
    const Project& project_;
    NameSelector layers_;
    NameSelector classes_;
    NameSelector values_;
    std::set<const LayerDefinition*> known_layers_;
    std::map<std::pair<double, bool>, Cut> squares_;
    /// The name of each value that is taken, by its layer and number.
    std::map<std::pair<std::string_view, std::int64_t>, std::string_view> used_values_;
    std::vector<std::pair<BodyHead, Tiles>> grids_;
    std::vector<std::pair<BodyHead, Rectangle>> entities_;
    std::size_t tile_count_ = 0;
    bool selects_tags_ = false;
};

}  // namespace

void add_levels(Importer& importer, const Project& project) {
    LevelBuilder(importer, project).run();
}

}  // namespace shapekit::ldtk
