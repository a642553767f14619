#pragma once

#include <optional>

#include "world/particles/mote.h"
#include "world/stage.h"

namespace shapekit {

/// Where a particle meets a body or the ground.
struct Strike {
    double time = 0;     ///< From 0 to 1 over the step.
    Raised normal;       ///< Towards the particle.
    double depth = 0;    ///< Above 0 only if they overlap from the start.
    double closing = 0;  ///< How fast their paths converge along the normal.
};

/// A particle's path from the time `now` to the end of a step.
struct Trajectory {
    Raised origin;  ///< Where it is, or would have been, at time 0.
    Raised move;    ///< Over a whole step.
    double now = 0;
    double radius = 0;
    double seconds = 0;  ///< In a step.

    Raised at(double time) const { return origin + time * move; }

    /// Whether a strike is a hit, rather than a slide along the surface or rounding after a hit.
    bool runs_into(const Strike& strike) const { return strike.closing * seconds > 1e-6 * radius; }
};

/// A body as particles see it during a step: moving steadily from its old pose to its new one.
class Obstacle {
public:
    /// At rest, where the body is now.
    Obstacle(const Stage& stage, BodyIndex body);

    /// Takes where the body is now as the end of the step.
    void arrive(const Stage& stage);

    BodyIndex body() const { return body_; }
    Vec2 center(double time) const { return center_ + time * shift_; }

    /// A point of the world in the body's own coordinates, with `up` from its underside.
    Raised to_local(const Raised& point, double time) const;

    /// All that one of its pieces covers during the step.
    Bounds swept_bounds(const Piece& piece) const;

    /// The particle's first touch of one of its pieces, whether or not it is a hit.
    std::optional<Strike> sweep(const Piece& piece, const Trajectory& path) const;

private:
    Rotation rotation(double time) const;
    Vec2 to_own_plane(Vec2 point, double time) const;
    std::optional<Strike> sweep_footprint(const Piece& piece, const Trajectory& path, double from,
                                          double to) const;

    BodyIndex body_;
    Vec2 center_;
    Vec2 own_center_;  ///< In the body's coordinates.
    Vec2 shift_;
    double angle_ = 0;
    double turn_ = 0;
    Rotation rotation_;  ///< At time 0.
    double elevation_ = 0;
    double rise_ = 0;
    double height_ = 0;  ///< 0 in the side view.
};

/// The particle's first hit on the ground, which its lowest point makes.
std::optional<Strike> sweep_ground(const Ground& ground, const Trajectory& path);

/// How far a path in a turning body's coordinates may be from the truth, in particle radii.
inline constexpr double turning_error = 0.05;

}  // namespace shapekit
