#pragma once

#include <shapekit/body.h>

#include <cmath>

// What `at_rest` and `rest(...)` both go by.

#include "geometry/elementary.h"

namespace shapekit {

/// How long a body must be slow to have come to rest. The top of a throw is slow for less.
inline constexpr double settling_seconds = 0.1;

inline double speed_of(const BodyState& state) {
    return portable::hypot(state.velocity.x, state.velocity.y, state.climb);
}

}  // namespace shapekit
