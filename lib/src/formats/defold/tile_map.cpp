#include "formats/defold/tile_map.h"

#include <algorithm>

#include "formats/defold/hull.h"
#include "formats/png.h"

namespace shapekit::defold {
namespace {

/// How tiles lie along one side of an image, in pixels.
struct TileRun {
    std::size_t size = 0;
    std::size_t margin = 0;
    std::size_t spacing = 0;

    std::size_t pitch() const { return size + 2 * margin + spacing; }
    std::size_t count(std::size_t side) const { return (side + spacing) / pitch(); }
    std::size_t start(std::size_t tile) const { return margin + tile * pitch(); }

    /// Pixels 0 and `size - 1` are stretched to the cell's edges.
    double in_cell(double pixel) const {
        return pixel / std::max(static_cast<double>(size) - 1, 1.0) - 0.5;
    }
};

std::size_t pixels_in(Field field, int least) {
    const int value = field.integer(least);
    if (value < least) field.expected(std::to_string(least) + " or more");
    return static_cast<std::size_t>(std::max(value, least));
}

Ring hull_of(const ColorImage& image, const TileRun& across, const TileRun& down,
             std::size_t tile) {
    const std::size_t columns = across.count(image.width);
    if (tile >= columns * down.count(image.height)) return {};
    const std::size_t left = across.start(tile % columns);
    const std::size_t top = down.start(tile / columns);
    Ring ends;
    for (std::size_t row = 0; row < down.size; ++row) {
        const std::size_t before = ends.size();
        for (std::size_t x = 0; x < across.size; ++x) {
            if (image.pixels[4 * ((top + row) * image.width + left + x) + 3] == 0) continue;
            if (ends.size() == before + 2) ends.pop_back();
            ends.push_back({static_cast<double>(x), static_cast<double>(down.size - 1 - row)});
        }
    }
    Ring hull = ends.empty() ? Ring{} : tile_hull(ends);
    for (Vec2& corner : hull) corner = {across.in_cell(corner.x), down.in_cell(corner.y)};
    return hull;
}

TileSource read_tile_source(const Project& project, const ImportedFile& file) {
    Importer& importer = project.importer();
    const Message message(importer, file);
    const Field root = message.root();
    const std::size_t margin = pixels_in(root["tile_margin"], 0);
    const std::size_t spacing = pixels_in(root["tile_spacing"], 0);
    const TileRun across{pixels_in(root["tile_width"], 1), margin, spacing};
    const TileRun down{pixels_in(root["tile_height"], 1), margin, spacing};
    TileSource source{{static_cast<double>(across.size), static_cast<double>(down.size)}};
    for (const Field hull : root.all("convex_hulls"))
        source.tiles.push_back({hull["collision_group"].text("tile"), {}, hull.place()});
    if (std::ranges::all_of(source.tiles, &std::string::empty, &Tile::group)) return source;

    const std::optional<ImportedFile> png =
        project.open(root["collision"], "collision image", true);
    if (!png) return source;
    const Result<ColorImage> image = decode_color_png(png->text, std::string(png->path));
    if (!image) importer.report(image.error().findings);
    for (std::size_t i = 0; image && i < source.tiles.size(); ++i)
        if (!source.tiles[i].group.empty()) source.tiles[i].hull = hull_of(*image, across, down, i);
    return source;
}

TileLayer read_layer(Field layer, const TileSource& source, Importer& importer) {
    TileLayer read{layer["id"].text("layer1"), layer["is_visible"].flag(true)};
    for (const Field field : layer.all("cell")) {
        const Cell cell{field["x"].integer(),   field["y"].integer(),   field["tile"].integer(),
                        field["h_flip"].flag(), field["v_flip"].flag(), field["rotate90"].flag()};
        const auto tile = static_cast<std::size_t>(cell.tile);
        if (tile < source.tiles.size() && !source.tiles[tile].hull.empty()) {
            read.cells.push_back(cell);
        } else {
            importer.passed("tile without a collision group");
        }
    }
    return read;
}

TileMap read_tile_map(const Project& project, const ImportedFile& file) {
    const Message message(project.importer(), file);
    const std::vector<Field> layers = message.root().all("layers");
    if (layers.empty()) return {};
    const std::optional<ImportedFile> source =
        project.open(message.root()["tile_set"], "tile source");
    if (!source) return {};
    TileMap map{&tile_source_in(project, *source)};
    for (const Field layer : layers)
        map.layers.push_back(read_layer(layer, *map.source, project.importer()));
    return map;
}

}  // namespace

Affine Cell::orientation() const {
    return Affine::rotation_in_degrees(is_turned ? -90 : 0) *
           Affine::scaling({flips_x ? -1.0 : 1.0, flips_y ? -1.0 : 1.0});
}

const TileSource& tile_source_in(const Project& project, const ImportedFile& file) {
    return project.importer().parsed(file, [&] { return read_tile_source(project, file); });
}

const TileMap& tile_map_in(const Project& project, const ImportedFile& file) {
    return project.importer().parsed(file, [&] { return read_tile_map(project, file); });
}

}  // namespace shapekit::defold
