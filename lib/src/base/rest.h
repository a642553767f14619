#pragma once

#include <shapekit/body.h>

#include <cmath>

namespace shapekit {

inline double speed_of(const BodyState& state) {
    return std::hypot(state.velocity.x, state.velocity.y, state.climb);
}

/// As reports and expectations mean it, whether or not the scene lets bodies sleep.
inline bool is_at_rest(const BodyState& state, double units_per_meter) {
    constexpr double slow = 0.05;  // Metres, or radians, a second.
    return state.asleep ||
           (speed_of(state) < slow * units_per_meter && std::abs(state.angular_velocity) < slow);
}

}  // namespace shapekit
