#include <fmt/core.h>

#include <cmath>

#include "base/limits.h"
#include "base/words.h"
#include "scene/keys.h"
#include "scene/reading.h"

namespace shapekit {
namespace {

void read_points(DocumentReader& reader, Node list, std::vector<Vec2>& points) {
    if (!list.is_list() || list.size() < 2) {
        reader.expected(list, "a list of two or more points");
        return;
    }
    double direction = 0;  // Along x, once it is known.
    for (std::size_t i = 0; i < list.size(); ++i) {
        const auto point = reader.vector(list.item(i));
        if (!point) continue;
        const double advance = points.empty() ? 0 : point->x - points.back().x;
        if (advance * direction < 0) {
            reader.report(Rule::bad_value, list.item(i), "the terrain doubles back here",
                          "order the points by x, and make an overhang a static body");
            return;
        }
        if (advance != 0) direction = std::copysign(1.0, advance);
        points.push_back(*point);
    }
    if (direction == 0 && points.size() == list.size()) {
        reader.report(Rule::bad_value, list, "the terrain has no width: its points share one x");
    }
}

void read_heights(DocumentReader& reader, Node rows, HeightMap& map) {
    if (!rows.is_list() || !rows.item(0).is_list() || rows.item(0).size() == 0) {
        reader.expected(rows, "a list of rows of numbers", "write [[0, 1], [1, 2]]");
        return;
    }
    map.columns = rows.item(0).size();
    if (map.columns * rows.size() > limits::cells) {
        reader.report(Rule::limit, rows, "the terrain is over the limit of 2^26 cells");
        return;
    }
    const std::string form = counted(map.columns, "number") + " in each row, as in the first";
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const Node row = rows.item(i);
        if (!reader.tuple(row, map.columns, form)) continue;
        for (std::size_t j = 0; j < row.size(); ++j) {
            map.heights.push_back(reader.coordinate(row.item(j)).value_or(0));
        }
    }
}

void read_image(SceneReading& reading, Node terrain, HeightMap& map) {
    const double top = reading.reader.coordinate(terrain["max_height"], zero_or_more).value_or(1);
    const References::File* file = reading.file(terrain["image"]);
    if (file == nullptr) return;
    const Result<GreyImage>& image = reading.references.image(*file);
    if (!image) {
        reading.add_foreign(&image, image.error().findings);
        return;
    }
    map.columns = image->width;
    map.heights.reserve(image->levels.size());
    for (const std::uint16_t level : image->levels) {
        map.heights.push_back(top * level / GreyImage::white);
    }
}

void read_height_map(SceneReading& reading, Node terrain, HeightMap& map) {
    DocumentReader& reader = reading.reader;
    reading.one_of(terrain, "heights", "image");
    map.origin = reader.vector(terrain["origin"]).value_or(map.origin);
    map.cell = reader.coordinate(terrain["cell"], least_length).value_or(map.cell);
    read_heights(reader, terrain["heights"], map);
    read_image(reading, terrain, map);
    if (!terrain["image"] && !reader.is_in_doubt(terrain, "image")) {
        reading.no_effect(terrain["max_height"], "without an image", "remove it");
    }
    if (map.heights.empty()) return;
    const std::size_t rows = map.heights.size() / map.columns;
    const Vec2 cells{static_cast<double>(map.columns - 1), static_cast<double>(rows - 1)};
    const Vec2 far = map.origin + map.cell * cells;
    if (std::max(far.x, far.y) > limits::coordinate) {
        reader.report(Rule::limit, terrain, "the terrain passes the limit of 1e9 on coordinates");
    }
}

}  // namespace

void read_terrain(SceneReading& reading) {
    DocumentReader& reader = reading.reader;
    const Node node = reading.root["terrain"];
    if (!reader.map(node, scene_keys::terrain)) return;
    Terrain& terrain = reading.scene.settings.terrain;
    terrain.friction = reader.number(node["friction"], zero_or_more).value_or(terrain.friction);

    const Node heights = node["image"] ? node["image"] : node["heights"];
    const bool is_map =
        reading.view_in_doubt ? !node["points"] : reading.scene.settings.view == View::map;
    if (is_map && node["points"]) {
        reader.report(Rule::bad_value, node["points"], "'points' is for the side view",
                      "in the map view, give `heights` or `image`");
    } else if (is_map) {
        read_height_map(reading, node, terrain.height_map);
    } else if (heights) {
        reader.report(Rule::bad_value, heights,
                      fmt::format("{} is for the map view", quote(heights.name())),
                      "give the scene `view: map`, or the terrain `points`");
    } else {
        reading.for_map_view(node, words("max_height", "origin", "cell"));
        read_points(reader, reader.required(node, "points"), terrain.points);
    }
}

void read_grid(SceneReading& reading) {
    DocumentReader& reader = reading.reader;
    const Node node = reading.root["grid"];
    if (!reader.map(node, scene_keys::grid)) return;
    GridSettings& grid = reading.scene.settings.grid;
    grid.cell = reader.coordinate(node["cell"], above_zero);
    const Vec2 origin = reader.vector(node["origin"]).value_or(Vec2{});
    const auto size = reader.vector(node["origin"] ? reader.required(node, "size") : node["size"]);
    if (!size) return;
    const Vec2 far = origin + *size;
    if (far.x <= origin.x || far.y <= origin.y) {
        reader.report(Rule::bad_value, node["size"], "the grid's width and height must be above 0");
    } else if (std::max(far.x, far.y) > limits::coordinate) {
        reader.report(Rule::limit, node["size"], "the grid passes the limit of 1e9 on coordinates");
    } else if (grid.cell && std::ceil(size->x / *grid.cell) * std::ceil(size->y / *grid.cell) >
                                static_cast<double>(limits::cells)) {
        reader.report(Rule::limit, node["cell"], "the grid is over the limit of 2^26 cells",
                      "use larger cells; they change no hit");
    }
    grid.bounds = Bounds{origin, far};
}

}  // namespace shapekit
