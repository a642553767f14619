#pragma once

#include <shapekit/game_object.h>

#include "world/footing.h"
#include "world/map/map_body.h"
#include "world/walk_limiter.h"

namespace shapekit {

/// Sets the velocity in `mass` to `wanted`, along and relative to what the body stands on. In the
/// air it is relative to `last_ground`.
void walk_on_map(Space& space, BodyIndex body, MapBody& map_body, const Gait& gait, Vec2 wanted,
                 Vec2 last_ground, MassObject& mass, WalkLimiter& limiter);

}  // namespace shapekit
