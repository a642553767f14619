#include "formats/import/tiles.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "check/shape_view.h"
#include "formats/materials.h"
#include "geometry/piece.h"

namespace shapekit {
namespace {

constexpr std::size_t batch_size = 4096;  ///< Cells.

std::size_t shapes_in(std::span<const PlacedTile> tiles) {
    std::size_t count = 0;
    for (const PlacedTile& tile : tiles) count += tile.cut->shapes.size();
    return count;
}

void shift(Circle& circle, Vec2 by) { circle.center += by; }
void shift(Box& box, Vec2 by) { box.placement.offset += by; }
void shift(Polygon& polygon, Vec2 by) { polygon.placement.offset += by; }

std::optional<Bounds> upright_rectangle(const Shape& shape) {
    std::vector<double> storage;
    const Piece piece = to_piece(view_of(shape, storage));
    if (piece.vertices.size() != 4) return std::nullopt;
    const Bounds bounds = bounds_of(piece);
    const Vec2 size = bounds.max - bounds.min;
    if (signed_area(piece.vertices) < (1 - 1e-12) * size.x * size.y) return std::nullopt;
    return bounds;
}

/// Joins the boxes that follow each other along one axis and lie alike on the other.
void join_runs(std::vector<Bounds>& boxes, double Vec2::* along, double Vec2::* across) {
    const auto lane = [&](const Bounds& box) {
        return std::pair(box.min.*across, box.max.*across);
    };
    std::ranges::sort(boxes, {},
                      [&](const Bounds& box) { return std::pair(lane(box), box.min.*along); });
    std::size_t kept = 0;
    for (const Bounds& box : boxes) {
        Bounds* last = kept == 0 ? nullptr : &boxes[kept - 1];
        const double rounding = 1e-14 * (std::abs(box.min.*along) + std::abs(box.max.*along));
        if (last != nullptr && lane(*last) == lane(box) &&
            box.min.*along <= last->max.*along + rounding) {
            last->max.*along = std::max(last->max.*along, box.max.*along);
        } else {
            boxes[kept++] = box;
        }
    }
    boxes.resize(kept);
}

class TileJoiner {
public:
    void add(const Cut& cut, Vec2 position) {
        const auto [known, is_new] = parts_.try_emplace(&cut);
        for (std::size_t i = 0; is_new && i < cut.shapes.size(); ++i)
            known->second.push_back({surface_of(cut, i), upright_rectangle(cut.shapes[i])});
        for (std::size_t i = 0; i < cut.shapes.size(); ++i) {
            const auto& [index, box] = known->second[i];
            Surface& surface = surfaces_[index];
            if (box) {
                surface.boxes.push_back({box->min + position, box->max + position});
            } else {
                std::visit([&](auto& shape) { shift(shape, position); },
                           surface.others.emplace_back(cut.shapes[i]));
            }
        }
    }

    /// `outer` is the material of the body that they are for.
    Cut finish(const Material& outer) && {
        Cut joined;
        for (Surface& surface : surfaces_) {
            // Each of a stack of one-way tiles is a floor of its own.
            const Vec2 side = inherited(surface.material, outer).one_way.value_or(Vec2{});
            if (side.x == 0) join_runs(surface.boxes, &Vec2::x, &Vec2::y);
            if (side.y == 0) join_runs(surface.boxes, &Vec2::y, &Vec2::x);
            for (const Bounds& box : surface.boxes)
                joined.shapes.emplace_back(
                    Box{box.max - box.min, {.offset = (box.min + box.max) / 2}});
            std::ranges::move(surface.others, std::back_inserter(joined.shapes));
            joined.materials.resize(joined.shapes.size(), surface.material);
            joined.layers.resize(joined.shapes.size(), surface.layers);
        }
        return joined;
    }

private:
    /// The shapes that have one material and the same layers.
    struct Surface {
        Material material;
        std::optional<Layers> layers;
        std::vector<Bounds> boxes;
        std::vector<Shape> others;
    };

    struct Part {
        std::size_t surface = 0;
        std::optional<Bounds> box;
    };

    std::size_t surface_of(const Cut& cut, std::size_t shape) {
        const std::optional<Layers> layers = cut.layers.empty() ? std::nullopt : cut.layers[shape];
        const auto [entry, is_new] =
            indices_.try_emplace({digest(cut.materials[shape]), layers}, surfaces_.size());
        if (is_new) surfaces_.push_back({cut.materials[shape], layers});
        return entry->second;
    }

    std::vector<Surface> surfaces_;
    std::map<std::pair<std::uint64_t, std::optional<Layers>>, std::size_t> indices_;
    std::unordered_map<const Cut*, std::vector<Part>> parts_;
};

Cut join(Importer& importer, std::span<const PlacedTile> tiles, Place place,
         const Material& outer) {
    if (!importer.may_add({.shapes = shapes_in(tiles)}, place)) return {};
    TileJoiner joiner;
    for (const PlacedTile& tile : tiles) joiner.add(*tile.cut, importer.to_asset(tile.position));
    return std::move(joiner).finish(outer);
}

/// Adds many cells to a body, each with its own shapes, so that shared edges still cancel.
void add_in_batches(Importer& importer, BodyHead head, std::span<const PlacedTile> tiles) {
    const std::string layer = head.name;
    for (std::size_t first = 0; first < tiles.size(); first += batch_size) {
        Cut batch;
        for (const PlacedTile& tile :
             tiles.subspan(first, std::min(batch_size, tiles.size() - first))) {
            batch.append(*tile.cut);
            for (Shape& shape : std::span(batch.shapes).last(tile.cut->shapes.size()))
                std::visit([&](auto& each) { shift(each, importer.to_asset(tile.position)); },
                           shape);
        }
        head.name = fmt::format("{}_{}_{}", layer, tiles[first].column, tiles[first].row);
        importer.add_body(head, batch);
    }
}

}  // namespace

Cut joined_tiles(Importer& importer, std::span<const PlacedTile> tiles, Place place) {
    return join(importer, tiles, place, {});
}

BodyId add_tiles(Importer& importer, const BodyHead& layer, std::span<const PlacedTile> tiles) {
    if (tiles.empty()) return Importer::world;
    BodyHead head = layer;
    head.is_own = false;
    if (importer.is_level())
        return importer.add_body(head, join(importer, tiles, layer.place, layer.material));
    if (!importer.may_add({.bodies = tiles.size(), .shapes = shapes_in(tiles)}, layer.place))
        return Importer::world;
    if (importer.is_for_merging() && tiles.size() > batch_size) {
        add_in_batches(importer, std::move(head), tiles);
        return Importer::world;
    }
    const Affine frame = Affine::of(layer.pose);
    for (const PlacedTile& tile : tiles) {
        head.name = fmt::format("{}_{}_{}", layer.name, tile.column, tile.row);
        head.cell = {layer.name, tile.column, tile.row};
        head.pose.position = frame(tile.position);
        importer.add_body(head, *tile.cut);
    }
    return Importer::world;
}

}  // namespace shapekit
