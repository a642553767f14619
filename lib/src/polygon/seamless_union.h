#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "polygon/disjoint_sets.h"
#include "polygon/region.h"

namespace shapekit {

/// Unites polygons of which many meet edge to edge, as tiles do. Edges that two share cancel as
/// they come, so a map that is given row by row takes memory only for its outline.
class SeamlessUnion {
public:
    /// Edges within `tolerance` of each other are one. It must be above the rounding of the points.
    explicit SeamlessUnion(double tolerance) : tolerance_(tolerance) {}

    /// A simple polygon, wound either way.
    void add(std::span<const Vec2> ring);

    /// Nothing if edges cross more than a million times.
    std::optional<Region> finish() &&;

private:
    using Cell = std::array<std::int64_t, 2>;  ///< Of a grid as fine as the tolerance.
    using Ends = std::array<Cell, 2>;          ///< The lesser first.

    struct Hash {
        std::size_t operator()(const Ends& ends) const;
    };

    struct OpenEdge {
        std::array<Vec2, 2> points;
        std::uint32_t polygon = 0;
        std::int32_t count = 0;  ///< Those from the first point to the second, less the others.
    };

    double tolerance_;
    std::unordered_map<Ends, OpenEdge, Hash> open_;
    DisjointSets patches_{0};  ///< Of polygons that share edges.
};

/// Drops the vertices that are within `tolerance` of a straight line through their neighbours.
void straighten(Ring& ring, double tolerance);

}  // namespace shapekit
