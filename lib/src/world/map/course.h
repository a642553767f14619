#pragma once

#include "world/map/ground_path.h"
#include "world/space.h"

namespace shapekit {

/// In metres: a body that is not traced over a lower rise rides over it without hitting it.
inline constexpr double step_height = 0.02;

/// In metres: how far a step may lift a body that lacks the energy. The engine parts bodies that
/// overlap without giving them speed, and must be able to do so uphill.
inline constexpr double free_lift = 1e-4;

/// A body's step over uneven ground. The engine knows nothing of hills, so the step is traced
/// first, and the engine is given a velocity and a force that lead to the same point. Whatever its
/// contacts and damping change is added afterwards.
struct Course {
    Course() = default;

    /// That of a body which nothing moves.
    explicit Course(const PointMass& body);

    /// `expected_push` is the part of the body's push that contacts are expected to give.
    Course(const PointMass& body, Vec2 expected_push, const Environment& env);

    /// Call after the engine's step. Gives the body's true state, which is the caller's to apply.
    PointMass outcome(const RigidState& state, const Environment& env) const;

    MapVec3 start;
    GroundPath path;
    Vec2 contact_push;

    // What the engine is given. The force is for each unit of mass.
    Vec2 velocity;
    Vec2 force;
};

}  // namespace shapekit
