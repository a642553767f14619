#include "world/map/course.h"

#include <algorithm>
#include <limits>

// The engine starts at x0 with the velocity u and the force f, and ends at x with the velocity v.
// By its own balance of energy, its contacts and damping did the work
//
//   W = (v . v - u . u) / 2 - f . (x - x0)
//
// which summed over bodies that collide is not positive. The body may end with the energy of its
// path, less the work that contacts were expected to do, plus W. Its velocity is scaled to
// that, which pays for any height that it has gained by leaving the path.

namespace shapekit {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// The share of a velocity that the engine's single precision may get wrong in a step.
constexpr double rounding = 4e-6;

}  // namespace

Course::Course(const PointMass& body)
    : start(body.position), path{.end = body, .highest = start.z} {}

Course::Course(const PointMass& body, Vec2 expected_push, const Environment& env)
    : start(body.position),
      path(trace(body, env)),
      contact_push(expected_push),
      velocity((path.end.position.xy - start.xy) / env.dt - env.dt / 2 * path.acceleration),
      force(path.acceleration - contact_push) {
    // Rounding leaves a body a hair from the floor of its groove. It is not woken for that.
    const double negligible = negligible_speed * env.meter;
    if (length(body.velocity) + length(path.end.velocity) + env.dt * length(contact_push) <=
            negligible &&
        length(path.end.position.xy - start.xy) <= negligible * env.dt) {
        path.end.position = start;
        velocity = force = path.acceleration = {};
    }
}

PointMass Course::outcome(const RigidState& state, const Environment& env) const {
    PointMass body = path.end;
    const MapVec3 planned = body.position;
    const Vec2 drift = state.center - planned.xy;
    const Vec2 kick = state.velocity - velocity - env.dt * path.acceleration;
    const double speed = length(velocity) + env.dt * length(path.acceleration);
    body.position.xy = state.center;
    if (length(kick) + length(drift) / env.dt <= rounding * speed + negligible_speed * env.meter)
        return body;

    const double energy = body.kinetic_energy() - dot(contact_push, planned.xy - start.xy) +
                          dot(body.push - contact_push, drift) +
                          (dot(state.velocity, state.velocity) - dot(velocity, velocity)) / 2 -
                          dot(force, state.center - start.xy);
    body.velocity.xy = body.velocity.xy + kick;

    // It may follow the slope that it was on, as high as its energy allows, but not a new rise or
    // drop.
    const double leeway = length(path.gradient) * length(drift);
    const double allowed = body.weight > 0 ? std::max(start.z, planned.z + energy / body.weight) +
                                                 free_lift * env.meter
                                           : endless;
    const double summit = std::min(allowed, path.highest + leeway + step_height * env.meter);
    const Vec2 move = state.center - start.xy;
    if (const auto fraction = env.ground.sweep({start.xy, summit}, {move}))
        body.position.xy = start.xy + *fraction * move;
    const double ground = env.ground.height(body.position.xy);
    if (ground < std::min(start.z, planned.z) - leeway - liftoff_speed * env.meter * env.dt)
        body.standing = false;
    body.position.z = body.standing ? ground : std::max(ground, std::min(planned.z, allowed));
    // What friction took on the way is only an estimate, and a body that a dead hit has stopped has
    // no direction to speak of, so such bodies are not sped up, or not by much.
    const double without_friction = body.restitution == 1 ? endless : 2;
    body.scale_to(energy - body.weight * (body.position.z - planned.z),
                  body.friction == 0 ? without_friction : 1);
    return body;
}

}  // namespace shapekit
