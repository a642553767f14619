#pragma once

#include "world/space.h"

namespace shapekit {

/// The engine's `PairRule`. Filters may forbid a pair, and in the map view a body passes over
/// another as a sensor pair, which tells `MapView` that their footprints overlap.
PairMode pair_mode(const Space& space, BodyIndex a, BodyIndex b);

/// Map view: how far the two bodies' heights overlap; negative for a gap.
double height_overlap(const Space& space, BodyIndex a, BodyIndex b);

/// Map view: whether one is above the other, so that it can stand on it but not push it aside.
bool are_stacked(const Space& space, BodyIndex a, BodyIndex b);

}  // namespace shapekit
