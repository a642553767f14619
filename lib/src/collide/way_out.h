#pragma once

#include "collide/obstacles.h"

namespace shapekit::exact {

struct WayOut {
    Vec2 direction{1, 0};
    double distance = 0;
    Obstacle last;  ///< The one whose boundary it ends on.
};

/// The shortest shift that is inside no obstacle, starting from within `first`. With `seal`, a gap
/// left by rounding counts as inside. Of equally short ways it takes the nearest to `preferred`.
WayOut way_out(Obstacles& obstacles, Obstacle first, bool seal, Vec2 preferred);

}  // namespace shapekit::exact
