#pragma once

#include <vector>

#include "world/particles/emitter.h"
#include "world/particles/mote.h"
#include "world/particles/mote_grid.h"
#include "world/particles/obstacles.h"

namespace shapekit {

/// The particles in flight, and the grid that knows them and the bodies around them.
struct Swarm {
    std::vector<Emitter> emitters;
    std::vector<double> radii;  ///< Of each emitter's particles.
    std::vector<Mote> motes;
    Bounds map = no_bounds;  ///< Where they live.
    MoteGrid grid;
    Obstacles obstacles;
    std::uint64_t steps = 0;  ///< That had particles in flight.

    Mote& mote(MoteGrid::Slot slot) { return motes[grid.mote_at(slot)]; }
    const Mote& mote(MoteGrid::Slot slot) const { return motes[grid.mote_at(slot)]; }
    const Emitter& emitter(Party particle) const { return emitters[particle.emitter()]; }
    double radius(const Mote& mote) const { return radii[mote.party.emitter()]; }

    bool holds(Vec2 point) const { return overlaps(map, {point, point}); }
};

}  // namespace shapekit
