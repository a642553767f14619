#pragma once

#include <shapekit/compound.h>
#include <shapekit/terrain.h>

#include <optional>
#include <span>

#include "base/copying.h"
#include "geometry/map_vec3.h"

namespace shapekit {

struct GridInterval;

/// The ground of the map view: a checked height map, interpolated bilinearly. Along a straight line
/// within one cell its height is therefore a parabola.
class Ground {
public:
    Ground(HeightMap map, double friction);

    double friction() const { return friction_; }
    double cell() const { return map_.cell; }
    bool is_flat() const { return lowest_ == highest_; }

    /// From the first height to the last; `no_bounds` if none were given.
    Bounds bounds() const { return bounds_; }

    double height(Vec2 point) const;

    /// The least and the greatest height of some part of the ground.
    struct HeightRange {
        double lowest;
        double highest;

        void include(double height);
    };

    HeightRange range_under(const Compound& shape, const Pose& pose) const;

    /// The unit vector out of the ground.
    MapVec3 normal(Vec2 point) const;
    static MapVec3 normal_of(Vec2 gradient);

    /// One cell of the ground, as seen from a point in it.
    struct Bilinear {
        Vec2 gradient;
        double twist = 0;  ///< The derivative of the height by x and y.
        Bounds cell;       ///< Those beyond the map's edges are endless.

        Vec2 gradient_after(Vec2 move) const { return gradient + twist * Vec2{move.y, move.x}; }
    };

    /// A point on an edge is in the cell that `heading` leads into; the upper one if that is 0.
    Bilinear patch(Vec2 point, Vec2 heading) const;

    /// The fraction of `move` at which a point that starts above the ground first meets it.
    std::optional<double> sweep(const MapVec3& from, const MapVec3& move) const;

private:
    struct HeightSample;
    HeightSample sample(Vec2 point) const;
    HeightSample sample(const GridInterval& x, const GridInterval& y) const;
    template <class Visit>
    void for_each_cell(Vec2 from, Vec2 move, const Visit& visit) const;
    void include_edge(Vec2 from, Vec2 to, HeightRange& range) const;
    void include_interior(std::span<const Vec2> outline, HeightRange& range) const;

    HeightMap map_;  ///< But for its heights, which snapshots share.
    Shared<std::vector<double>> heights_;
    std::size_t rows_ = 1;
    Bounds bounds_ = no_bounds;
    double friction_;
    double lowest_ = 0;
    double highest_ = 0;
};

}  // namespace shapekit
