#pragma once

#include <numbers>
#include <optional>

#include "world/environment.h"

namespace shapekit {

// In metres a second.
/// A body that parts from the ground more slowly than this stays on it, so that the creases of a
/// height map do not make it hop.
inline constexpr double liftoff_speed = 0.5;
inline constexpr double least_bounce_speed = 1;
/// A smaller change is not worth keeping a body awake for. Also in radians a second.
inline constexpr double negligible_speed = 1e-7;

/// The tangent of 60 degrees. Steeper ground is a cliff.
inline constexpr double cliff_slope = std::numbers::sqrt3;

/// The restitution of a hit at `speed` metres a second. A slow one has none, so that bouncing ends,
/// unless the pair is one that loses no energy at all.
inline double restitution_at(double speed, double restitution, double friction) {
    return speed > least_bounce_speed || (restitution == 1 && friction == 0) ? restitution : 0;
}

/// A body as the ground sees it: a point. Forces and energies are for each unit of its own mass.
struct PointMass {
    MapVec3 position;
    MapVec3 velocity;
    bool standing = true;
    Vec2 push;          ///< The force in the plane.
    double weight = 0;  ///< With all that it carries.
    double load = 1;    ///< The mass that rises and falls with it, its own included.
    double friction = 0;
    double restitution = 0;

    double kinetic_energy() const {
        return (dot(velocity.xy, velocity.xy) + load * velocity.z * velocity.z) / 2;
    }

    /// Scales the velocity, by a factor of at most `most`, to have this kinetic energy.
    void scale_to(double energy, double most);
};

/// The first of a step's impacts on the ground, with the impulse of them all.
struct GroundHit {
    MapVec3 point;
    MapVec3 normal;
    double speed = 0;
    double impulse = 0;
};

/// Where a step takes a point mass.
struct GroundPath {
    PointMass end;
    Vec2 acceleration;   ///< The mean in the plane, without what hits and creases do at once.
    double highest = 0;  ///< Of the points at which it crossed a crease, hit, started or ended.
    Vec2 gradient;       ///< Of the ground that it ends on; 0 across a groove that holds it.
    std::optional<GroundHit> hit;
};

/// Follows a point mass for one step as it slides, flies and bounces over the ground.
GroundPath trace(const PointMass& start, const Environment& env);

}  // namespace shapekit
