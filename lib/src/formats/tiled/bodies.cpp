#include "formats/tiled/bodies.h"

#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <unordered_map>

#include "base/unicode.h"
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
    return object.stamp.tile == nullptr ? object.traits
                                        : object.traits.over(object.stamp.tile->traits);
}

double angle_of(const Object& object) {
    return std::fmod(object.degrees, 360) / 180 * std::numbers::pi;
}

/// A tile's type may be set on one of its shapes.
std::optional<BodyType> type_of(const Traits& traits, const Tile* tile) {
    if (traits.type || tile == nullptr) return traits.type;
    for (const Object& object : tile->objects)
        if (object.traits.type) return object.traits.type;
    return {};
}

/// What the cells of a layer that have one tile, flipped one way, are given.
struct Brush {
    Cut cut;
    BodyType type = BodyType::fixed;
    Material material;
};

class MapBuilder {
public:
    MapBuilder(Importer& importer, const Selection& selection, const Map& map)
        : importer_(importer),
          selection_(selection),
          map_(map),
          cutter_(importer, selection, map.grid),
          brushes_(map.layers.size()) {}

    void run() {
        // Counting first refuses a huge map before its bodies cost time and memory.
        for (std::size_t i = 0; i < map_.layers.size(); ++i)
            if (!survey(map_.layers[i], brushes_[i])) return;
        for (std::size_t i = 0; i < map_.layers.size(); ++i) {
            const Layer& layer = map_.layers[i];
            for (const Chunk& chunk : layer.chunks) add_cells(layer, chunk, brushes_[i]);
            for (const Object& object : layer.objects)
                if (!importer_.is_stopped()) add_object(layer, object);
        }
    }

private:
    using Brushes = std::map<std::pair<const Tile*, std::uint32_t>, Brush>;

    /// Null for a cell that gives no body.
    const Brush* brush_of(const Layer& layer, std::uint32_t gid, Brushes& brushes) {
        const Stamp stamp = stamp_of(gid, map_.tilesets);
        if (stamp.tile == nullptr) return nullptr;
        const auto [entry, is_new] = brushes.try_emplace({stamp.tile, stamp.flips});
        if (is_new) {
            const Traits traits = stamp.tile->traits.within(layer.traits);
            entry->second = {cutter_.cell(stamp, traits),
                             type_of(traits, stamp.tile).value_or(BodyType::fixed),
                             traits.material};
        }
        return entry->second.cut.shapes.empty() ? nullptr : &entry->second;
    }

    bool survey(const Layer& layer, Brushes& brushes) {
        for (const Object& object : layer.objects) ++uses_[stem_of(object.name, {})];
        std::uint32_t last = 0;
        const Brush* brush = nullptr;
        bool is_sound = true;
        std::size_t bare = 0;
        for (const Chunk& chunk : layer.chunks) {
            for (const std::uint32_t gid : chunk.gids) {
                if (gid == 0) continue;
                if (gid != last) {
                    is_sound = is_sound && check_gid(importer_, gid, map_.tilesets, layer.place);
                    brush = brush_of(layer, last = gid, brushes);
                }
                if (brush == nullptr)
                    ++bare;
                else if (!count(layer, *brush))
                    return false;
            }
        }
        importer_.passed(selection_.is_made() ? "unselected tile" : "tile without shapes", bare);
        return true;
    }

    bool count(const Layer& layer, const Brush& brush) {
        ++bodies_;
        shapes_ += brush.cut.shapes.size();
        if (bodies_ <= limits::bodies && shapes_ <= limits::shapes) return true;
        importer_.error(
            Rule::limit, layer.place,
            fmt::format("the map's tiles pass the limit of {}",
                        bodies_ > limits::bodies ? "2 million bodies" : "5 million shapes"),
            "select fewer with --layer, --class or --property");
        return false;
    }

    void add_cells(const Layer& layer, const Chunk& chunk, Brushes& brushes) {
        const std::string_view stem = stem_of(layer.name, "tile");
        for (std::size_t i = 0; i < chunk.gids.size(); ++i) {
            if (chunk.gids[i] == 0) continue;
            const Brush* brush = brush_of(layer, chunk.gids[i], brushes);
            if (brush == nullptr) continue;
            if (importer_.is_stopped()) return;
            const auto column = chunk.column + static_cast<std::int64_t>(i % chunk.width);
            const auto row = chunk.row + static_cast<std::int64_t>(i / chunk.width);
            importer_.add_body({fmt::format("{}_{}_{}", stem, column, row),
                                {map_.grid.corner(column, row) + layer.offset},
                                brush->type,
                                brush->material,
                                layer.place},
                               brush->cut);
        }
    }

    /// Ids, unlike an order, stay the same when other objects come and go.
    std::string name_of(const Layer& layer, const Object& object, std::string_view class_name) {
        const std::string_view name = stem_of(object.name, {});
        if (!name.empty() && uses_[name] == 1) return std::string(object.name);
        const std::string_view stem =
            stem_of(name, stem_of(class_name, stem_of(layer.name, "object")));
        return object.id.empty() ? std::string(stem) : fmt::format("{}_{}", stem, object.id);
    }

    void add_object(const Layer& layer, const Object& object) {
        const Traits own = traits_with_tile(object);
        const Traits traits = own.within(layer.traits);
        const Cut& cut = cutter_.object(object, traits);
        if (cut.shapes.empty()) {
            if (!selection_.takes(traits))
                importer_.passed("unselected object");
            else if (object.stamp.tile != nullptr)
                importer_.passed("tile without shapes");
            return;
        }
        const Pose pose{map_.grid.projection()(object.position) + layer.offset, angle_of(object)};
        importer_.add_body({name_of(layer, object, own.class_name), pose,
                            type_of(traits, object.stamp.tile).value_or(BodyType::fixed),
                            traits.material, object.place},
                           cut);
    }

    Importer& importer_;
    const Selection& selection_;
    const Map& map_;
    TileCutter cutter_;
    std::vector<Brushes> brushes_;                            ///< For each layer.
    std::unordered_map<std::string_view, std::size_t> uses_;  ///< Of each object's name.
    std::size_t bodies_ = 0;
    std::size_t shapes_ = 0;
};

}  // namespace

void add_map(Importer& importer, const Selection& selection, const Map& map) {
    MapBuilder(importer, selection, map).run();
}

void add_tileset(Importer& importer, const Selection& selection, const Tileset& tileset) {
    TileCutter cutter(importer, selection, {});
    const auto add = [&](std::uint32_t id, const Tile& tile) {
        const Cut& cut = cutter.image({&tileset, &tile}, tile.traits);
        if (cut.shapes.empty()) return false;
        importer.add_body({fmt::format("{}_{}", stem_of(tileset.name, "tile"), id),
                           {},
                           type_of(tile.traits, &tile),
                           tile.traits.material,
                           tile.place},
                          cut);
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
    importer.add_body({std::string(object.name),
                       {{}, angle_of(object)},
                       type_of(traits, object.stamp.tile),
                       traits.material,
                       object.place},
                      cutter.object(object, traits));
}

}  // namespace shapekit::tiled
