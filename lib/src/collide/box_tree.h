#pragma once

#include <shapekit/vec2.h>

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "base/function_ref.h"
#include "base/isa.h"

namespace shapekit {

/// Bounds in single precision. The default overlaps nothing.
template <class T>
struct alignas(16) alignas(T) AabbOf {
    T min_x = std::numeric_limits<float>::infinity();
    T min_y = std::numeric_limits<float>::infinity();
    T max_x = -std::numeric_limits<float>::infinity();
    T max_y = -std::numeric_limits<float>::infinity();

    bool empty() const { return !(min_x <= max_x); }
};
using Aabb = AabbOf<float>;

/// Rounds outwards.
Aabb aabb_around(const Bounds& bounds);

struct IndexPair {
    std::uint32_t a;
    std::uint32_t b;
};

/// Bounds that slide along a line, rounded so that a search with them misses no box that they
/// enter.
struct BoxSweep {
    BoxSweep(const Bounds& bounds, Vec2 move);

    Aabb start;
    float inverse_x;  ///< Of the move; finite, and not 0.
    float inverse_y;
};

/// Finds which of many boxes overlap others, whatever their sizes; touching counts.
///
/// A packed Hilbert R-tree (Kamel and Faloutsos, 1993): boxes are sorted along the curve, and each
/// eight neighbours share a parent. It takes eight probes down at once.
class BoxTree {
public:
    explicit BoxTree(Isa isa = best_isa()) : isa_(isa) {}

    /// Holds `boxes[item]` for each of `items`.
    void build(std::span<const Aabb> boxes, std::span<const std::uint32_t> items);

    /// Holds every box, as the items 0, 1, 2...
    void build(std::span<const Aabb> boxes);

    /// The items, near ones together. An item's rank is its place here.
    std::span<const std::uint32_t> items() const { return items_; }

    /// Takes `boxes[item]` anew for the items of these `ranks`, which are in rising order. Queries
    /// stay right, but grow slower as boxes stray from their neighbours.
    void refit(std::span<const Aabb> boxes, std::span<const std::uint32_t> ranks);

    /// Appends (probe, item) for each of `probes` and each item that `boxes[probe]` overlaps. It is
    /// quickest when successive probes are near each other. Returns the number of nodes visited.
    std::size_t query(std::span<const Aabb> boxes, std::span<const std::uint32_t> probes,
                      std::vector<IndexPair>& hits) const;

    /// Appends the items that `box` overlaps.
    void query(const Aabb& box, std::vector<std::uint32_t>& items) const;

    /// Visits the items that the sweep may meet within `limit` of its move, roughly in the order of
    /// meeting. `visit` may lower `limit`.
    void query(const BoxSweep& sweep, const double& limit,
               FunctionRef<void(std::uint32_t item)> visit) const;

    /// Items' boxes by rank, then their parents, and so on; each level is padded to eights.
    using Levels = std::vector<std::vector<Aabb>>;

private:
    Isa isa_;
    std::vector<std::uint32_t> items_;
    Levels levels_;
};

}  // namespace shapekit
