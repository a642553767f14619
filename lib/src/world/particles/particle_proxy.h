#pragma once

#include <cassert>
#include <cmath>
#include <cstdint>

#include "world/particles/free_particle.h"

namespace shapekit {

/// A particle's place in the `ParticleGrid`, whose particles are sorted by cell.
using GridSlot = std::uint32_t;

/// A particle in the broad phase: a disc that holds all of its move, in 256ths of a cell.
struct ParticleProxy {
    static constexpr int cell_bits = 8;
    static constexpr double cell = 1 << cell_bits;
    static constexpr std::int32_t half_cell = 1 << (cell_bits - 1);
    static constexpr std::int32_t nowhere = 1 << 30;

    std::int32_t x = nowhere;
    std::int32_t y = nowhere;
    std::uint32_t tag = 0;  ///< Its radius, and above that an index of 24 bits.

    std::int32_t reach() const { return static_cast<std::int32_t>(tag & 0xffU); }
    std::uint32_t index() const { return tag >> 8; }
    ParticleProxy with_index(std::uint32_t index) const {
        assert(index < 1U << 24);
        return {x, y, (tag & 0xffU) | index << 8};
    }
    Vec2 center() const { return Vec2{static_cast<double>(x), static_cast<double>(y)} / cell; }

    /// Of a path in cells; nowhere if its radius would be half a cell or more, or it is very far
    /// away.
    static ParticleProxy around(const SweptDisc& path) {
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
    std::uint32_t touches(const ParticleProxy& other) const {
        const std::int64_t dx = other.x - x;
        const std::int64_t dy = other.y - y;
        const std::int64_t both = reach() + other.reach();
        return dx * dx + dy * dy <= both * both ? 1 : 0;
    }
};

/// The cells of one step, as a spatial hash: bucket = (row * stride + column) & mask. The table
/// grows with the number of particles, so that an empty map costs nothing.
struct GridLayout {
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

    std::uint32_t bucket(const ParticleProxy& proxy) const {
        return bucket(proxy.x >> ParticleProxy::cell_bits, proxy.y >> ParticleProxy::cell_bits);
    }

    SweptDisc of(const SweptDisc& path) const {
        return {scale * (path.from - origin), scale * (path.to - origin), scale * path.radius};
    }

    /// Whether a path, in cells, may cover more of them than there are buckets.
    bool exceeds_table(const SweptDisc& path) const {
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
