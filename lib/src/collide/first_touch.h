#pragma once

#include "collide/obstacles.h"

namespace shapekit::exact {

struct FirstTouch {
    double fraction = 0;
    Vec2 point;
    Vec2 normal;  ///< Of the outer surface; from inside, the shortest way out.
    Obstacle pair;
    double depth = 0;  ///< From inside, the length of that way.
};

/// Where a, sliding by `move`, first meets b.
std::optional<FirstTouch> first_touch(Obstacles& obstacles, Vec2 move);

}  // namespace shapekit::exact
