#include "formats/tiled/bodies.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <unordered_map>

#include "base/unicode.h"
#include "base/words.h"
#include "formats/import/tiles.h"
#include "formats/materials.h"
#include "formats/tiled/cutter.h"
#include "formats/tiled/project.h"

namespace shapekit::tiled {
namespace {

/// The start of the names of many bodies, which is therefore kept short.
std::string_view stem_of(std::string_view name, std::string_view fallback) {
    constexpr std::size_t longest = 100;
    std::size_t size = std::min(name.size(), longest);
    while (size > 0 && size < name.size() && continues_character(name[size])) --size;
    return size == 0 ? fallback : name.substr(0, size);
}

Traits traits_with_tile(const Object& object) {
    const Tile* tile = object.stamp.tile;
    if (tile == nullptr) return object.traits.completed();
    Traits all = object.traits.over(tile->own).completed().within(tile->outer);
    if (!object.traits.class_name.empty()) all.in_class = object.traits.in_class;
    return all;
}

double angle_of(const Object& object) {
    return std::fmod(object.degrees, 360) / 180 * std::numbers::pi;
}

/// A tile's type may be set on one of its shapes.
CustomPhysics body_physics(const Traits& traits, const Tile* tile) {
    CustomPhysics physics = traits.physics;
    if (tile == nullptr) return physics;
    for (const Object& object : tile->objects)
        if (!physics.type) physics.type = object.traits.physics.type;
    return physics;
}

/// What the cells of a layer that have one tile, flipped one way, are given.
struct Brush {
    Cut cut;
    BodyHead head;
    bool is_joined = false;  ///< Whether they are part of the layer's body; `cut` then says all.
    bool seems_solid = false;
};

bool seems_solid(const Brush* brush) { return brush != nullptr && brush->seems_solid; }

void join_to_layer(Brush& brush) {
    brush.is_joined = true;
    for (Material& material : brush.cut.materials)
        material = inherited(material, brush.head.material);
    brush.cut.layers.resize(brush.cut.shapes.size());
    for (std::optional<Layers>& layers : brush.cut.layers)
        if (!layers) layers = brush.head.layers;
}

/// How often each name is given to an object.
using NameUses = std::unordered_map<std::string_view, std::size_t>;

/// Makes the bodies of one map, wherever and however often it is placed.
class MapBuilder {
public:
    MapBuilder(Importer& importer, const Selection& selection, const Map& map)
        : importer_(importer),
          selection_(selection),
          map_(map),
          cutter_(importer, selection, map.grid),
          brushes_(map.layers.size()) {
        for (std::size_t i = 0; i < map.layers.size(); ++i) survey(map.layers[i], brushes_[i]);
    }

    /// Counts one more placing into `total` and `uses`. Says no if that passes a limit.
    bool count(Amount& total, NameUses& uses) {
        total.nodes += amount_.nodes;
        total.bodies += amount_.bodies;
        total.shapes += amount_.shapes;
        if (!importer_.may_add(total, map_.place)) return false;
        if (placings_++ > 0 && !importer_.may_unpack(4 * cells_, map_.place)) return false;
        if (placings_ > 2) return true;  // It only matters whether a name is used twice.
        for (const Layer& layer : map_.layers)
            for (const Object& object : layer.objects) ++uses[stem_of(object.name, {})];
        return true;
    }

    void add(const PlacedMap& placed, const NameUses& uses) {
        std::vector<JoinedLayer> joined;
        for (std::size_t i = 0; i < map_.layers.size(); ++i) {
            const Layer& layer = map_.layers[i];
            const std::size_t before = placed_bodies_;
            joined.push_back(add_cells(placed, layer, brushes_[i]));
            for (const Object& object : layer.objects)
                if (!importer_.is_stopped()) add_object(placed, layer, object, uses);
            if (layer.has_parallax && placed_bodies_ > before)
                importer_.leave_out("parallax of a layer", layer.place, 1,
                                    "its shapes lie where they would without it");
        }
        // Last, so that an object keeps its name if a layer has it too.
        for (const auto& [head, tiles] : joined) add_tiles(importer_, head, tiles);
    }

private:
    using Brushes = std::map<std::pair<const Tile*, std::uint32_t>, Brush>;
    using JoinedLayer = std::pair<BodyHead, std::vector<PlacedTile>>;

    /// Null for a cell without a tile.
    const Brush* brush_of(const Layer& layer, std::uint32_t gid, Brushes& brushes) {
        const Stamp stamp = stamp_of(gid, map_.tilesets);
        if (stamp.tile == nullptr) return nullptr;
        const auto [entry, is_new] = brushes.try_emplace({stamp.tile, stamp.flips});
        Brush& brush = entry->second;
        if (!is_new) return &brush;
        const Traits traits = stamp.tile->traits().within(layer.traits);
        const std::string name = lower_case(stem_of(layer.name, {}));
        brush = {
            .cut = cutter_.cell(stamp, traits),
            .head = body_physics(traits, stamp.tile).head({}, {}, BodyType::fixed, layer.place),
            .seems_solid = traits.physics.implies_collision() || name.starts_with("solid") ||
                           name.find("colli") != std::string::npos};
        if (importer_.is_level() && brush.head.type == BodyType::fixed) join_to_layer(brush);
        return &brush;
    }

    void survey(const Layer& layer, Brushes& brushes) {
        amount_.nodes += 1 + layer.objects.size();
        std::uint32_t last = 0;
        const Brush* brush = nullptr;
        bool is_sound = true;
        std::size_t bare = 0;
        std::size_t doubtful = 0;
        for (const Chunk& chunk : layer.chunks) {
            cells_ += chunk.gids.size();
            for (const std::uint32_t gid : chunk.gids) {
                if (gid == 0) continue;
                if (gid != last) {
                    is_sound = is_sound && check_gid(importer_, gid, map_.tilesets, layer.place);
                    brush = brush_of(layer, last = gid, brushes);
                }
                if (brush == nullptr || brush->cut.shapes.empty()) {
                    ++(seems_solid(brush) ? doubtful : bare);
                    continue;
                }
                amount_.bodies += static_cast<std::size_t>(!brush->is_joined);
                amount_.shapes += brush->cut.shapes.size();
                if (amount_.shapes > limits::shapes && amount_.bodies > limits::bodies) return;
            }
        }
        importer_.passed(selection_.is_made() ? "unselected tile" : "tile without shapes", bare);
        report_bare(doubtful, layer.place);
    }

    /// Tiles without shapes that may well be meant to collide.
    void report_bare(std::size_t count, Place place) {
        if (selection_.is_made()) {
            importer_.passed("unselected tile", count);
        } else {
            importer_.leave_out("unselected tile without shapes", place, count,
                                "a tile is solid all over if you select it with --layer, --class "
                                "or --property; or draw its shapes in Tiled's collision editor");
        }
    }

    /// Adds those that are bodies of their own, and gives the others.
    JoinedLayer add_cells(const PlacedMap& placed, const Layer& layer, Brushes& brushes) {
        const std::string name = placed.prefix + std::string(stem_of(layer.name, "tile"));
        const Vec2 offset = placed.position + layer.offset;
        std::vector<PlacedTile> joined;
        for (const Chunk& chunk : layer.chunks) {
            for (std::size_t i = 0; i < chunk.gids.size(); ++i) {
                const Brush* brush =
                    chunk.gids[i] == 0 ? nullptr : brush_of(layer, chunk.gids[i], brushes);
                if (brush == nullptr || brush->cut.shapes.empty()) continue;
                if (importer_.is_stopped()) return {};
                ++placed_bodies_;
                const auto column = chunk.column + static_cast<std::int64_t>(i % chunk.width);
                const auto row = chunk.row + static_cast<std::int64_t>(i / chunk.width);
                const Vec2 corner = map_.grid.corner(column, row);
                if (brush->is_joined) {
                    joined.push_back({&brush->cut, static_cast<std::int32_t>(column),
                                      static_cast<std::int32_t>(row), corner});
                    continue;
                }
                BodyHead head = brush->head;
                head.name = fmt::format("{}_{}_{}", name, column, row);
                head.pose.position = corner + offset;
                head.cell = {name, column, row};
                importer_.add_body(head, brush->cut);
            }
        }
        return {BodyHead{name, {offset}, BodyType::fixed, {}, layer.place}, std::move(joined)};
    }

    /// Ids, unlike an order, stay the same when other objects come and go.
    static std::string name_of(const PlacedMap& placed, const Layer& layer, const Object& object,
                               std::string_view class_name, const NameUses& uses) {
        const std::string_view name = stem_of(object.name, {});
        if (!name.empty() && uses.at(name) == 1) return std::string(object.name);
        const std::string_view stem =
            stem_of(name, stem_of(class_name, stem_of(layer.name, "object")));
        return fmt::format("{}{}{}{}", placed.prefix, stem, object.id.empty() ? "" : "_",
                           object.id);
    }

    void add_object(const PlacedMap& placed, const Layer& layer, const Object& object,
                    const NameUses& uses) {
        const Traits own = traits_with_tile(object);
        const Traits traits = own.within(layer.traits);
        const Tile* tile = object.stamp.tile;
        const std::string name = name_of(placed, layer, object, own.class_name, uses);
        const Pose pose{map_.grid.projection()(object.position) + layer.offset + placed.position,
                        angle_of(object)};
        const bool is_point =
            tile == nullptr && !is_drawn(object) && object.kind != ObjectKind::text;
        if (!is_point || !importer_.is_level()) {
            if (const Cut& cut = cutter_.object(object, traits); !cut.shapes.empty()) {
                ++placed_bodies_;
                importer_.add_body(
                    body_physics(traits, tile).head(name, pose, BodyType::fixed, object.place),
                    cut);
                return;
            }
        }
        importer_.add_point(name, pose.position);
        if (!selection_.takes(traits)) {
            importer_.passed("unselected object");
        } else if (tile != nullptr) {
            report_bare(1, object.place);
        }
    }

    Importer& importer_;
    const Selection& selection_;
    const Map& map_;
    TileCutter cutter_;
    std::vector<Brushes> brushes_;  ///< For each layer.
    Amount amount_;                 ///< Of one placing, without the bodies of its objects.
    std::size_t cells_ = 0;
    std::size_t placings_ = 0;
    std::size_t placed_bodies_ = 0;
};

}  // namespace

void add_maps(Importer& importer, const Selection& selection, std::span<const PlacedMap> maps) {
    std::map<const Map*, MapBuilder> builders;
    Amount total;
    NameUses uses;
    // Counting first refuses a huge map before its bodies cost time and memory.
    for (const PlacedMap& placed : maps) {
        const Map& map = *placed.map;
        adopt_rules(importer, map.physics.rules(map.grid.cell.y), builders.empty(), map.place);
        MapBuilder& builder = builders.try_emplace(&map, importer, selection, map).first->second;
        if (!builder.count(total, uses)) return;
    }
    for (const PlacedMap& placed : maps) builders.at(placed.map).add(placed, uses);
}

void add_tileset(Importer& importer, const Selection& selection, const Tileset& tileset) {
    TileCutter cutter(importer, selection, {});
    const auto add = [&](std::uint32_t id, const Tile& tile) {
        const Traits traits = tile.traits();
        const Cut& cut = cutter.image({&tileset, &tile}, traits);
        if (cut.shapes.empty()) return false;
        const std::string name = fmt::format("{}_{}", stem_of(tileset.name, "tile"), id);
        importer.add_body(body_physics(traits, &tile).head(name, {}, {}, tile.place), cut);
        return true;
    };
    std::size_t bare = std::max<std::size_t>(tileset.count, tileset.tiles.size());
    for (const auto& [id, tile] : tileset.tiles)
        if (!importer.is_stopped() && add(id, tile)) --bare;
    importer.passed(selection.is_made() ? "unselected tile" : "tile without shapes", bare);
}

void add_template(Importer& importer, const Selection& selection, const Object& object) {
    const Traits traits = traits_with_tile(object);
    TileCutter cutter(importer, selection, {});
    importer.add_body(body_physics(traits, object.stamp.tile)
                          .head(std::string(object.name), {{}, angle_of(object)}, {}, object.place),
                      cutter.object(object, traits));
}

}  // namespace shapekit::tiled
