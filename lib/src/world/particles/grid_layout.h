#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <span>

#include "world/particles/cell_walk.h"
#include "world/particles/free_particle.h"

namespace shapekit {

/// A particle's place in the `ParticleGrid`, whose particles are sorted by cell.
using GridSlot = std::uint32_t;

/// The bounds of a move, in 64ths of a cell, modulo 2^32.
struct MoveBox {
    static constexpr int cell_bits = 6;
    static constexpr std::uint32_t cell = 1U << cell_bits;

    std::uint32_t left;
    std::uint32_t bottom;
    std::uint32_t right;
    std::uint32_t top;
    bool is_small;  ///< It is narrower and lower than a cell, and not too far away to count.

    /// Of a path in cells.
    static MoveBox around(const SweptDisc& path) {
        return around((path.from + path.to) / 2, (path.to - path.from) / 2, path.radius);
    }

    /// Of the path from `middle - half` to `middle + half`, in cells.
    static MoveBox around(Vec2 middle, Vec2 half, double radius) {
        const Vec2 reach{std::abs(half.x) + (radius + 1e-3), std::abs(half.y) + (radius + 1e-3)};
        return {units(middle.x - reach.x), units(middle.y - reach.y), units(middle.x + reach.x),
                units(middle.y + reach.y),
                std::max(reach.x, reach.y) < 0.48 && dot(middle, middle) < 1e22};
    }

    /// Adding 1.5 * 2^52 rounds to a whole number, and leaves that in the lowest bits.
    static std::uint32_t units(double cells) {
        return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(cells + 0x1.8p52 / cell));
    }
};

/// The part of a particle's path, in cells, that the grid follows from one time of the step to
/// another. A long path is taken a leg at a time: most of it would be wasted by the next hit, and
/// it would cross many that are there at other times.
struct PathLeg {
    static constexpr double usual_cells = 4;

    SweptDisc path;
    double from = 0;
    double until = 1;

    /// The first leg of `rest`, which runs from the time `now` to the end of the step.
    static PathLeg first_of(const SweptDisc& rest, double now) {
        const Vec2 move = rest.to - rest.from;
        const double longest = usual_cells + 4 * rest.radius;
        if (dot(move, move) <= longest * longest) return {rest, now};
        const double part = std::max(longest / length(move), 1 / (64 * (1 - now)));
        if (!std::isless(part, 1)) return {rest, now};
        return {{rest.from, rest.from + part * move, rest.radius}, now, now + part * (1 - now)};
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

    /// The cells in which a sample of the particles, of which there is at least one, promises the
    /// least work. `radii` has one for each emitter.
    static GridLayout fitted_to(std::span<const FreeParticle> particles,
                                std::span<const double> radii, double seconds, const Bounds& map);

    std::uint32_t buckets() const { return mask + 1; }

    std::uint32_t bucket(std::int64_t column, std::int64_t row) const {
        return (static_cast<std::uint32_t>(row) * stride + static_cast<std::uint32_t>(column)) &
               mask;
    }

    /// For a point in the units of a `MoveBox`.
    std::uint32_t bucket_at(std::uint32_t x, std::uint32_t y) const {
        return bucket(x >> MoveBox::cell_bits, y >> MoveBox::cell_bits);
    }

    SweptDisc of(const SweptDisc& path) const {
        return {scale * (path.from - origin), scale * (path.to - origin), scale * path.radius};
    }

    /// Calls `visit(bucket, count)` for the runs of cells, each within a row, that are within
    /// `margin` of where a particle on `path` can be hit. Both are in cells.
    template <class Visit>
    void for_runs(const SweptDisc& path, double margin, const Visit& visit) const {
        const Vec2 middle = (path.from + path.to) / 2;
        const double core = core_of(path);
        const auto run = [&](std::int64_t row, std::int64_t first, std::int64_t last) {
            if (first <= last)
                visit(bucket(first, row), static_cast<std::uint32_t>(last - first + 1));
        };
        walk_cells({path.from, path.to, path.radius + margin + 0.02}, limits,
                   [&](std::int64_t row, std::int64_t first, std::int64_t last) {
                       const double rise = static_cast<double>(row) + 0.5 - middle.y;
                       if (std::abs(rise) >= core) return run(row, first, last);
                       const double half = std::sqrt(core * core - rise * rise);
                       run(row, first, std::min(last, cell_of(middle.x - half)));
                       run(row, std::max(first, cell_of(middle.x + half) + 1), last);
                   });
    }

    /// Whether those cells may be more than there are buckets.
    bool exceeds_table(const SweptDisc& path) const {
        const Vec2 move{std::abs(path.to.x - path.from.x), std::abs(path.to.y - path.from.y)};
        const Vec2 map = limits.max - limits.min;
        const bool countable =
            cells_along(path, std::min(move.x, map.x) + std::min(move.y, map.y)) < mask &&
            std::abs(path.from.x) + std::abs(path.from.y) + move.x + move.y < 1e11;
        return !countable;
    }

    /// About how many they are, for a path that crosses `span` rows and columns.
    static double cells_along(const SweptDisc& path, double span) {
        const double width = 2 * path.radius + 1;
        const double core = 2 * core_of(path);
        return (span + width) * width - core * core;
    }

private:
    /// A large particle covers this far round the middle of its path all through the step. What is
    /// listed there overlaps it, and so cannot hit it.
    static double core_of(const SweptDisc& path) {
        if (path.radius < 3) return 0;
        return std::max(0.0, 0.97 * path.radius - length(path.to - path.from) / 2 - 3);
    }
};

inline SweptDisc path_of(const FreeParticle& particle, std::span<const double> radii,
                         double seconds) {
    return {particle.position.xy, particle.at(seconds).xy, radii[particle.key.emitter()]};
}

}  // namespace shapekit
