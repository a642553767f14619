#pragma once

#include <algorithm>
#include <cstdint>

#include "world/particles/free_particle.h"

namespace shapekit {

/// The cell that a coordinate, in cells, lies in. Quicker than `std::floor` on plain x86-64.
template <class Real>
std::int64_t cell_of(Real coordinate) {
    const auto whole = static_cast<std::int64_t>(coordinate);
    return coordinate < static_cast<Real>(whole) ? whole - 1 : whole;
}

/// Calls `visit(row, first, last)` with the columns that `path` may touch in each row. The path is
/// in cells, and only cells within `limits` are visited.
template <class Visit>
void walk_cells(const SweptDisc& path, const Bounds& limits, const Visit& visit) {
    const Bounds all = path.bounds();
    if (!overlaps(all, limits)) return;
    const std::int64_t first_row = cell_of(std::max(all.min.y, limits.min.y));
    const std::int64_t last_row = cell_of(std::min(all.max.y, limits.max.y));
    const Vec2 move = path.to - path.from;
    const bool slanted = std::abs(move.x) > 1 && std::abs(move.y) > 1;
    for (std::int64_t row = first_row; row <= last_row; ++row) {
        double left = std::max(all.min.x, limits.min.x);
        double right = std::min(all.max.x, limits.max.x);
        if (slanted) {
            const double slope = move.x / move.y;
            const double middle =
                path.from.x + slope * (static_cast<double>(row) + 0.5 - path.from.y);
            const double reach = std::abs(slope) * (0.5 + path.radius) + path.radius;
            left = std::max(left, middle - reach);
            right = std::min(right, middle + reach);
        }
        if (left <= right) visit(row, cell_of(left), cell_of(right));
    }
}

}  // namespace shapekit
