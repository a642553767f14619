#include "world/particles/swept_bodies.h"

#include <algorithm>

namespace shapekit {

void SweptBodies::PieceLayer::index(const Space& space, const Bounds& map, double cell,
                                    std::size_t budget) {
    pieces.clear();
    bounds.clear();
    for (const SweptBody& swept : bodies) {
        for (const Piece& piece : space.bodies[swept.body()].shape.pieces()) {
            pieces.push_back({&swept, &piece});
            bounds.push_back(swept.swept_bounds(piece));
        }
    }
    grid.build(bounds, map, cell, budget);
}

void SweptBodies::PieceLayer::find(const SweptDisc& path, std::vector<std::uint32_t>& found) const {
    found.clear();
    grid.find(path, found);
    if (found.empty()) return;
    const Bounds reach = path.bounds();
    std::erase_if(found, [&](std::uint32_t i) { return !overlaps(bounds[i], reach); });
    std::ranges::sort(found);
    found.erase(std::ranges::unique(found).begin(), found.end());
}

void SweptBodies::record_start(const Space& space) {
    moving_.bodies.clear();
    for (const BodyIndex body : space.bodies.movers())
        if (!space.engine.state(body).removed) moving_.bodies.emplace_back(space, body);
}

void SweptBodies::record_end(const Space& space, const Bounds& map, double cell,
                             std::size_t particles) {
    if (fixed_changes_ != space.fixed_changes() || map_ != map) {
        fixed_changes_ = space.fixed_changes();
        map_ = map;
        auto layer = std::make_shared<PieceLayer>();
        space.bodies.for_each_fixed([&](BodyIndex body) {
            if (!space.engine.state(body).removed) layer->bodies.emplace_back(space, body);
        });
        layer->index(space, map, cell, 16384);
        fixed_ = std::move(layer);
    }
    for (SweptBody& swept : moving_.bodies) swept.record_end(space);
    moving_.index(space, map, cell, 16 + particles / 8);
}

}  // namespace shapekit
