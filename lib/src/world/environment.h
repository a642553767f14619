#pragma once

#include <shapekit/world.h>

#include "geometry/map_vec3.h"
#include "world/ground.h"

namespace shapekit {

/// What is the same for every body and particle, and in every step.
struct Environment {
    explicit Environment(const WorldSettings& settings)
        : map_view(settings.view == View::map),
          meter(settings.units_per_meter),
          ground(settings.terrain.height_map, settings.terrain.friction) {
        retune(settings);
    }

    /// Takes the rate and the gravity.
    void retune(const WorldSettings& settings) {
        dt = 1 / settings.rate;
        gravity = map_view ? MapVec3{{}, -settings.map_gravity.value_or(10 * meter)}
                           : MapVec3{settings.gravity.value_or(Vec2{0, -10 * meter})};
    }

    bool map_view;
    double dt = 0;  ///< Seconds in a step.
    double meter;   ///< One metre, in the world's units.
    MapVec3 gravity;
    Ground ground;  ///< Map view.
};

}  // namespace shapekit
