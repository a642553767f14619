#pragma once

#include <span>
#include <vector>

#include "polygon/region.h"

namespace shapekit {

/// Scores outlines by how truly they stand for a region: the area that they cover inside it, less
/// that outside. The region's area, less the score, is that of the symmetric difference.
class Coverage {
public:
    /// The region must have area.
    explicit Coverage(const Region& region);

    /// An edge's share of the score of a ring with positive area.
    double of_edge(Vec2 from, Vec2 to) const;

    double of_ring(std::span<const Vec2> ring) const;

private:
    /// An edge of the region that is not level, from its lesser y.
    struct Side {
        Vec2 low;
        double high_y = 0;
        double slope = 0;  ///< dx / dy.
        double sign = 0;   ///< 1 if the region lies towards +x, else -1.
    };

    std::size_t band_at(double y) const;

    Vec2 origin_;  ///< Sides are measured from here.
    double band_height_ = 0;
    std::vector<std::vector<Side>> bands_;  ///< Those that reach into each.
};

}  // namespace shapekit
