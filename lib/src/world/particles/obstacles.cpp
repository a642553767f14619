#include "world/particles/obstacles.h"

#include <algorithm>

namespace shapekit {

void Obstacles::Layer::index(const Stage& stage, const Bounds& map, double cell,
                             std::size_t budget) {
    pieces.clear();
    bounds.clear();
    for (const Obstacle& obstacle : obstacles) {
        for (const Piece& piece : stage.traits(obstacle.body()).shape.pieces()) {
            pieces.push_back({&obstacle, &piece});
            bounds.push_back(obstacle.swept_bounds(piece));
        }
    }
    grid.build(bounds, map, cell, budget);
}

void Obstacles::Layer::find(const Path& path, std::vector<std::uint32_t>& found) const {
    found.clear();
    grid.find(path, found);
    if (found.empty()) return;
    const Bounds reach = path.bounds();
    std::erase_if(found, [&](std::uint32_t i) { return !overlaps(bounds[i], reach); });
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
}

void Obstacles::depart(const Stage& stage) {
    moving_.obstacles.clear();
    for (const BodyIndex body : stage.movers())
        if (!stage.engine.state(body).removed) moving_.obstacles.emplace_back(stage, body);
}

void Obstacles::arrive(const Stage& stage, const Bounds& map, double cell, std::size_t particles) {
    if (fixed_changes_ != stage.fixed_changes() || map_ != map) {
        fixed_changes_ = stage.fixed_changes();
        map_ = map;
        fixed_.obstacles.clear();
        for (BodyIndex body = 0; body < stage.size(); ++body) {
            if (stage.engine.type(body) == BodyType::fixed && !stage.engine.state(body).removed)
                fixed_.obstacles.emplace_back(stage, body);
        }
        fixed_.index(stage, map, cell, 16384);
    }
    for (Obstacle& obstacle : moving_.obstacles) obstacle.arrive(stage);
    moving_.index(stage, map, cell, 16 + particles / 8);
}

}  // namespace shapekit
