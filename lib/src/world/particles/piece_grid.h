#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "world/particles/free_particle.h"

namespace shapekit {

/// Knows which of many boxes reach into each of its cells.
class PieceGrid {
public:
    /// Holds the parts of `boxes` that lie within `map`. Cells are at least `cell` wide, and as
    /// much wider as keeps their number and the lists in them near `budget`.
    void build(std::span<const Bounds> boxes, const Bounds& map, double cell, std::size_t budget);

    /// Appends the boxes in the cells along `path`, some of them more than once.
    void find(const SweptDisc& path, std::vector<std::uint32_t>& found) const;

private:
    Vec2 in_cells(Vec2 point) const { return scale_ * (point - bounds_.min); }
    void lay_out(double cell);
    double count_entries(std::span<const Bounds> boxes) const;

    template <class Visit>
    void for_cells(const Bounds& box, const Visit& visit) const;

    Bounds bounds_ = no_bounds;
    Bounds limits_;  ///< `bounds_`, in cells.
    double scale_ = 1;
    std::size_t columns_ = 0;
    std::vector<std::uint32_t> starts_;  ///< Where each cell's list starts in `entries_`.
    std::vector<std::uint32_t> entries_;
};

}  // namespace shapekit
