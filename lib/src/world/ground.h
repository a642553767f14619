#pragma once

#include <shapekit/compound.h>
#include <shapekit/terrain.h>

#include <optional>
#include <span>

#include "geometry/space.h"

namespace shapekit {

/// The surface of the map view: a height map that has been checked.
class Ground {
public:
    Ground(HeightMap map, double friction);

    double friction() const { return friction_; }
    bool is_flat() const { return lowest_ == highest_; }

    /// From the first height to the last; `no_bounds` if none were given.
    Bounds bounds() const { return bounds_; }

    double height(Vec2 point) const;

    /// The least and the greatest height of some part of the ground.
    struct Relief {
        double lowest;
        double highest;

        void include(double height);
    };

    Relief relief_under(const Compound& shape, const Pose& pose) const;

    /// The unit vector out of the ground.
    Raised normal(Vec2 point) const;

    /// The fraction of `move` at which a point that starts above the ground first meets it.
    std::optional<double> sweep(const Raised& from, const Raised& move) const;

private:
    struct Patch;
    Patch patch_at(Vec2 point) const;
    void survey_edge(Vec2 from, Vec2 to, Relief& relief) const;
    void survey_inside(std::span<const Vec2> outline, Relief& relief) const;

    HeightMap map_;
    std::size_t rows_ = 1;
    Bounds bounds_ = no_bounds;
    double friction_;
    double lowest_ = 0;
    double highest_ = 0;
};

}  // namespace shapekit
