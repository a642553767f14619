#pragma once

#include <span>

#include "world/map/map_body.h"

namespace shapekit {

/// Moves apart the bodies that a step has left overlapping on uneven ground, starting from those
/// that it `pressed` together.
///
/// A heap that overlaps lies too low. The engine would part it over the next steps, and so lift it
/// with energy that it no longer has. Done at once, the lift is part of the crash that caused it.
void part_overlaps(Space& space, std::span<const BodyIndex> pressed, MapBodies& map_bodies);

}  // namespace shapekit
