#pragma once

#include <shapekit/world.h>

#include <span>
#include <vector>

#include "draw/layout.h"
#include "draw/panel.h"

namespace shapekit::draw {

/// The paths of some bodies' origins through a run. A long run keeps only every nth step.
class Trails {
public:
    Trails(std::span<const BodyId> bodies, const World& world, std::uint64_t steps, double rate);

    /// Call after each step.
    void watch(const World& world);

    /// Calls `visit` with each point of each path.
    void for_each_point(const auto& visit) const {
        for (const Trail& trail : trails_)
            for (const Vec2 point : trail.points) visit(point);
    }

    /// Gives their part of the legend.
    std::vector<LegendEntry> add_to(Panel& panel, const World& world) const;

private:
    struct Trail {
        BodyId body = 0;
        std::vector<Vec2> points;
        std::vector<Vec2> beats;  ///< Where it was at even times.
    };

    std::vector<Trail> trails_;
    std::uint64_t last_step_;
    std::uint64_t stride_;
    std::uint64_t beat_;  ///< In steps.
    double rate_;
};

}  // namespace shapekit::draw
