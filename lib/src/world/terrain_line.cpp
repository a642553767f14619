#include "world/terrain_line.h"

#include <fmt/core.h>

#include <algorithm>

namespace shapekit {

Result<Compound> solid_below(std::span<const Vec2> line, double depth) {
    if (line.empty()) return Compound();
    const bool rightwards = line.front().x <= line.back().x;
    const double bottom = std::ranges::min(line, {}, &Vec2::y).y - depth;
    std::vector<Piece> columns;
    for (std::size_t i = 1; i < line.size(); ++i) {
        const Vec2 left = line[rightwards ? i - 1 : i];
        const Vec2 right = line[rightwards ? i : i - 1];
        if (right.x < left.x)
            return Error{Errc::invalid_argument,
                         fmt::format("terrain points double back from x = {} to x = {}; build an "
                                     "overhang from a static body",
                                     line[i - 1].x, line[i].x)};
        if (left.x < right.x)
            columns.push_back(
                {.vertices = {left, {left.x, bottom}, {right.x, bottom}, right}, .shape = i - 1});
    }
    if (columns.empty())
        return Error{Errc::invalid_argument, "terrain points need at least two values of x"};
    return Compound::from_pieces(std::move(columns));
}

}  // namespace shapekit
