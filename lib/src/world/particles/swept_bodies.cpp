#include "world/particles/swept_bodies.h"

#include <algorithm>

namespace shapekit {
namespace {

/// Leaves out the terrain, whose solid reaches far below its line.
Bounds with_body(const Bounds& others, const Space& space, BodyIndex body) {
    const RigidState state = space.engine.state(body);
    if (state.removed || space.bodies.id_of(body) == terrain_id) return others;
    return merged(others, space.bodies[body].shape.bounds(state.pose));
}

}  // namespace

void SweptBodies::PieceLayer::index(const Space& space, const Bounds& map, double cell,
                                    std::size_t budget) {
    pieces.clear();
    bounds.clear();
    extent = no_bounds;
    for (const SweptBody& swept : bodies) {
        for (const Piece& piece : space.bodies[swept.body()].shape.pieces()) {
            pieces.push_back({&swept, &piece});
            bounds.push_back(swept.swept_bounds(piece));
            extent = merged(extent, bounds.back());
        }
    }
    grid.build(bounds, map, cell, budget);
}

bool SweptBodies::PieceLayer::is_alike_on(const Bounds& a, const Bounds& b) const {
    return a == b || (merged(a, extent) == a && merged(b, extent) == b);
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

Bounds SweptBodies::fixed_bounds(const Space& space) const {
    if (fixed_.changes == space.fixed_changes()) return fixed_.bounds;
    Bounds all = no_bounds;
    space.bodies.for_each_fixed([&](BodyIndex body) { all = with_body(all, space, body); });
    return all;
}

Bounds SweptBodies::bounds(const Space& space) const {
    Bounds all = fixed_bounds(space);
    for (const BodyIndex body : space.bodies.movers()) all = with_body(all, space, body);
    return all;
}

void SweptBodies::record_start(const Space& space) {
    moving_.bodies.clear();
    for (const BodyIndex body : space.bodies.movers())
        if (!space.engine.state(body).removed) moving_.bodies.emplace_back(space, body);
}

void SweptBodies::record_end(const Space& space, const Bounds& map, double cell,
                             std::size_t particles) {
    if (fixed_.changes != space.fixed_changes() || !fixed_.layer->is_alike_on(fixed_.map, map)) {
        auto layer = std::make_shared<PieceLayer>();
        space.bodies.for_each_fixed([&](BodyIndex body) {
            if (!space.engine.state(body).removed) layer->bodies.emplace_back(space, body);
        });
        layer->index(space, map, cell, 16384);
        fixed_ = {std::move(layer), space.fixed_changes(), fixed_bounds(space), map};
    }
    for (SweptBody& swept : moving_.bodies) swept.record_end(space);
    moving_.index(space, map, cell, 16 + particles / 8);
}

}  // namespace shapekit
