#pragma once

#include <cmath>
#include <cstdint>

#include "world/particles/mote.h"

namespace shapekit {

/// A disc that holds all of a particle's move, in 256ths of a cell.
struct Probe {
    static constexpr int cell_bits = 8;
    static constexpr double cell = 1 << cell_bits;
    static constexpr std::int32_t half_cell = 1 << (cell_bits - 1);
    static constexpr std::int32_t nowhere = 1 << 30;

    std::int32_t x = nowhere;
    std::int32_t y = nowhere;
    std::uint32_t tag = 0;  ///< Its radius, and above that an index of 24 bits.

    std::int32_t reach() const { return static_cast<std::int32_t>(tag & 0xffU); }
    std::uint32_t index() const { return tag >> 8; }
    Probe with_index(std::uint32_t index) const { return {x, y, (tag & 0xffU) | index << 8}; }
    Vec2 center() const { return Vec2{static_cast<double>(x), static_cast<double>(y)} / cell; }

    /// Of a path in cells; nowhere if its radius would be half a cell or more, or it is very far
    /// away.
    static Probe around(const Path& path) {
        const Vec2 center = cell / 2 * (path.from + path.to);
        // Rounding moves the centre by up to the root of 2, and the radius by 1.
        const double reach = cell * path.radius + cell / 2 * length(path.to - path.from) + 2.5;
        const bool fits =
            reach < half_cell && std::abs(center.x) + std::abs(center.y) < nowhere / 2.0;
        if (!fits) return {};
        return {static_cast<std::int32_t>(center.x), static_cast<std::int32_t>(center.y),
                static_cast<std::uint32_t>(reach)};
    }

    /// 1 if the discs touch and 0 if not, to count by without a branch.
    std::uint32_t touches(const Probe& other) const {
        const std::int64_t dx = other.x - x;
        const std::int64_t dy = other.y - y;
        const std::int64_t both = reach() + other.reach();
        return dx * dx + dy * dy <= both * both ? 1 : 0;
    }
};

/// The cells of one step. Their rows wrap round a table of buckets that grows with the number of
/// particles, so that an empty map costs nothing.
struct Cells {
    Vec2 origin;
    double scale = 1;          ///< Cells a unit.
    Bounds limits;             ///< The map and a margin, in cells.
    std::uint32_t stride = 0;  ///< Buckets from one row to the next.
    std::uint32_t mask = 0;

    std::uint32_t buckets() const { return mask + 1; }

    std::uint32_t bucket(std::int64_t column, std::int64_t row) const {
        return (static_cast<std::uint32_t>(row) * stride + static_cast<std::uint32_t>(column)) &
               mask;
    }

    std::uint32_t bucket(const Probe& probe) const {
        return bucket(probe.x >> Probe::cell_bits, probe.y >> Probe::cell_bits);
    }

    Path of(const Path& path) const {
        return {scale * (path.from - origin), scale * (path.to - origin), scale * path.radius};
    }

    /// Whether a path, in cells, may cover more of them than there are buckets.
    bool is_vast(const Path& path) const {
        const Vec2 move{std::abs(path.to.x - path.from.x), std::abs(path.to.y - path.from.y)};
        const Vec2 map = limits.max - limits.min;
        const double width = 2 * path.radius + 1;
        const double span = std::min(move.x, map.x) + std::min(move.y, map.y);
        const bool countable =
            (span + width) * width < mask &&
            std::abs(path.from.x) + std::abs(path.from.y) + move.x + move.y < 1e12;
        return !countable;
    }
};

}  // namespace shapekit
