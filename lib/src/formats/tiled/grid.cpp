#include "formats/tiled/grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/words.h"

namespace shapekit::tiled {
namespace {

/// A cell of a staggered or hexagonal map, in whole pixels as Tiled rounds it.
struct Hexagon {
    explicit Hexagon(const Grid& grid) {
        (grid.staggers_columns ? side.x : side.y) = grid.hex_side;
        slope = {std::trunc((grid.cell.x - side.x) / 2), std::trunc((grid.cell.y - side.y) / 2)};
        step = slope + side;
        size = step + slope;
    }

    Vec2 side;   ///< Of the edges along the axes.
    Vec2 slope;  ///< Of the others.
    Vec2 step;   ///< From one staggered row or column to the next.
    Vec2 size;
};

Vec2 staggered_corner(const Grid& grid, std::int64_t column, std::int64_t row) {
    const Hexagon hexagon(grid);
    const Vec2 at{static_cast<double>(column), static_cast<double>(row)};
    const bool is_odd = (grid.staggers_columns ? column : row) % 2 != 0;
    const double shift = is_odd != grid.staggers_even ? 0.5 : 0;
    const Vec2 top_left = grid.staggers_columns
                              ? Vec2{at.x * hexagon.step.x, (at.y + shift) * hexagon.size.y}
                              : Vec2{(at.x + shift) * hexagon.size.x, at.y * hexagon.step.y};
    return top_left + Vec2{0, hexagon.size.y - grid.cell.y};
}

Ring staggered_outline(const Grid& grid) {
    const auto [side, slope, step, size] = Hexagon(grid);
    Ring ring{{0, step.y},       {0, slope.y},     {slope.x, 0},     {step.x, 0},
              {size.x, slope.y}, {size.x, step.y}, {step.x, size.y}, {slope.x, size.y}};
    ring.erase(std::ranges::unique(ring).begin(), ring.end());
    for (Vec2& point : ring) point.y += grid.cell.y - size.y;
    return ring;
}

MapOrientation read_orientation(const TiledElement& map) {
    constexpr std::array<std::string_view, 5> names{"orthogonal", "isometric", "staggered",
                                                    "hexagonal", "oblique"};
    const std::string_view name = map.text("orientation");
    const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (index < names.size()) return static_cast<MapOrientation>(index);
    if (!name.empty())
        map.error(Rule::unsupported, fmt::format("the orientation {} is not known", quote(name)),
                  suggestion(name, names));
    return MapOrientation::orthogonal;
}

}  // namespace

Affine Grid::projection() const {
    if (orientation == MapOrientation::oblique) return {{1, skew.y / cell.x}, {skew.x / cell.y, 1}};
    if (orientation != MapOrientation::isometric) return {};
    const double across = cell.x / cell.y / 2;
    return {{across, 0.5}, {-across, 0.5}, {rows * cell.x / 2, 0}};
}

Vec2 Grid::corner(std::int64_t column, std::int64_t row) const {
    if (orientation == MapOrientation::staggered || orientation == MapOrientation::hexagonal)
        return staggered_corner(*this, column, row);
    const auto x = static_cast<double>(column);
    const auto y = static_cast<double>(row);
    if (orientation == MapOrientation::isometric)
        return {(x - y + rows - 1) * cell.x / 2, (x + y) * cell.y / 2};
    return {x * cell.x + (y + 1) * skew.x, y * cell.y + x * skew.y};
}

Figure Grid::whole_cell() const {
    const auto filled = [](const Ring& ring) { return Figure{.form = Fill{{contour_of(ring)}}}; };
    const auto [w, h] = cell;
    switch (orientation) {
        case MapOrientation::orthogonal:
            return {.form = Rectangle{cell / 2, cell}};
        case MapOrientation::isometric:
            return filled({{w / 2, 0}, {w, h / 2}, {w / 2, h}, {0, h / 2}});
        case MapOrientation::oblique:
            return filled({{-skew.x, 0}, {w - skew.x, skew.y}, {w, h + skew.y}, {0, h}});
        default:
            return filled(staggered_outline(*this));
    }
}

Grid read_grid(const TiledElement& map) {
    const auto side = [&](const char* field) {
        const double length = map.number(field).value_or(1);
        if (length < 1 || map.text(field).empty()) map.refuse(field, "1 or more");
        return std::max(length, 1.0);
    };
    Grid grid;
    grid.orientation = read_orientation(map);
    grid.cell = {side("tilewidth"), side("tileheight")};
    grid.rows = map.number("height").value_or(0);
    if (grid.orientation == MapOrientation::isometric && map.text("height").empty())
        map.refuse("height", "given, since it places an isometric map");
    grid.staggers_columns = map.text("staggeraxis") == "x";
    grid.staggers_even = map.text("staggerindex") == "even";
    if (grid.orientation == MapOrientation::hexagonal)
        grid.hex_side = map.number("hexsidelength").value_or(0);
    if (grid.orientation == MapOrientation::oblique) grid.skew = map.pair("skewx", "skewy");
    return grid;
}

}  // namespace shapekit::tiled
