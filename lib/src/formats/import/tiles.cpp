#include "formats/import/tiles.h"

#include <fmt/core.h>

namespace shapekit {
namespace {

std::size_t shapes_in(std::span<const PlacedTile> tiles) {
    std::size_t count = 0;
    for (const PlacedTile& tile : tiles) count += tile.cut->shapes.size();
    return count;
}

void shift(Circle& circle, Vec2 by) { circle.center += by; }
void shift(Box& box, Vec2 by) { box.placement.offset += by; }
void shift(Polygon& polygon, Vec2 by) { polygon.placement.offset += by; }

}  // namespace

Cut joined_tiles(Importer& importer, std::span<const PlacedTile> tiles, Place place) {
    if (!importer.may_add({.shapes = shapes_in(tiles)}, place)) return {};
    Cut joined;
    for (const PlacedTile& tile : tiles) {
        const std::size_t first = joined.shapes.size();
        joined.append(*tile.cut);
        for (Shape& shape : std::span(joined.shapes).subspan(first))
            std::visit([&](auto& each) { shift(each, importer.to_asset(tile.position)); }, shape);
    }
    return joined;
}

BodyId add_tiles(Importer& importer, const BodyHead& layer, std::span<const PlacedTile> tiles) {
    if (tiles.empty()) return Importer::world;
    BodyHead head = layer;
    head.is_own = false;
    if (importer.is_level())
        return importer.add_body(head, joined_tiles(importer, tiles, layer.place));
    if (!importer.may_add({.bodies = tiles.size(), .shapes = shapes_in(tiles)}, layer.place))
        return Importer::world;
    const Affine frame = Affine::of(layer.pose);
    for (const PlacedTile& tile : tiles) {
        head.name = fmt::format("{}_{}_{}", layer.name, tile.column, tile.row);
        head.pose.position = frame(tile.position);
        importer.add_body(head, *tile.cut);
    }
    return Importer::world;
}

}  // namespace shapekit
