#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collide/box_tree.h"
#include "polygon/region.h"

namespace shapekit {

/// The edges of a region, to be walked along or found by place.
class Boundary {
public:
    struct Link {
        Vec2 from;
        Vec2 to;
        Vec2 along;   ///< Of length 1.
        Vec2 normal;  ///< Likewise, and out of the region.
        std::uint32_t previous = 0;
        std::uint32_t next = 0;
    };

    /// No ring may repeat a vertex at once.
    explicit Boundary(std::span<const Ring> rings);

    std::uint32_t size() const { return static_cast<std::uint32_t>(edges_.size()); }
    const Link& operator[](std::uint32_t edge) const { return edges_[edge]; }

    /// In order: every edge within `reach` of `point`, and some that are further.
    std::vector<std::uint32_t> within(Vec2 point, double reach) const;

    double distance(Vec2 point, std::uint32_t edge) const;

    /// The edge nearest to `point`. It is quick if `guess` is about as near. There must be one.
    std::uint32_t nearest(Vec2 point, std::uint32_t guess) const;

private:
    std::vector<Link> edges_;
    BoxTree tree_;
};

/// How far from `boundary` a point of `region` can be, to within a millionth of that or `slack`.
/// Neither may be empty.
double farthest_from(const Boundary& boundary, const Region& region, double slack);

}  // namespace shapekit
