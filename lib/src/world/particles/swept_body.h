#pragma once

#include <optional>

#include "world/particles/free_particle.h"
#include "world/space.h"

namespace shapekit {

/// Where a particle meets a body or the ground.
struct SweepHit {
    double time = 0;     ///< From 0 to 1 over the step.
    MapVec3 normal;      ///< Towards the particle.
    double depth = 0;    ///< Above 0 only if they overlap from the start.
    double closing = 0;  ///< How fast their paths converge along the normal.
};

/// A particle's path from the time `now` to the end of a step.
struct Trajectory {
    MapVec3 origin;  ///< Where it is, or would have been, at time 0.
    MapVec3 move;    ///< Over a whole step.
    double now = 0;
    double radius = 0;
    double seconds = 0;  ///< In a step.

    MapVec3 at(double time) const { return origin + time * move; }

    /// Whether a touch is an impact, rather than a slide along the surface or rounding after a hit.
    bool runs_into(const SweepHit& hit) const { return hit.closing * seconds > 1e-6 * radius; }
};

/// A body as particles see it during a step: moving steadily from its old pose to its new one.
class SweptBody {
public:
    /// At rest, where the body is now.
    SweptBody(const Space& space, BodyIndex body);

    /// Takes where the body is now as the end of the step.
    void record_end(const Space& space);

    BodyIndex body() const { return body_; }
    Vec2 center(double time) const { return center_ + time * delta_position_; }
    Rotation rotation(double time) const;

    /// The body at rest, where it is at `time`.
    SweptBody held_at(double time) const;

    /// A point of the world in the body's own coordinates, with z from its underside.
    MapVec3 to_local(const MapVec3& point, double time) const;

    /// All that one of its pieces covers during the step.
    Bounds swept_bounds(const Piece& piece) const;

    /// The particle's first touch of one of its pieces, whether or not it is a hit.
    std::optional<SweepHit> sweep(const Piece& piece, const Trajectory& path) const;

    /// How far a particle at `point` is above the ledges of a piece that is solid from `side`.
    double height_over(const Piece& piece, Vec2 side, Vec2 point, double radius, double time) const;

    /// Whether a touch of such a piece is from that side. In the map view its top and its underside
    /// are solid too.
    bool is_from_side(const Piece& piece, Vec2 side, const Trajectory& path,
                      const SweepHit& hit) const;

    /// From a point of the world to the piece's footprint; negative inside.
    double distance_to(const Piece& piece, Vec2 point, double time) const;

private:
    Vec2 to_local_xy(Vec2 point, double time) const;
    std::optional<SweepHit> sweep_footprint(const Piece& piece, const Trajectory& path, double from,
                                            double to) const;

    BodyIndex body_;
    Vec2 center_;
    Vec2 local_center_;  ///< In the body's coordinates.
    Vec2 delta_position_;
    double angle_ = 0;
    double delta_angle_ = 0;
    Rotation rotation_;  ///< At time 0.
    double elevation_ = 0;
    double delta_elevation_ = 0;
    double height_ = 0;  ///< 0 in the side view.
};

/// The particle's first hit on the ground, which its lowest point makes.
std::optional<SweepHit> sweep_ground(const Ground& ground, const Trajectory& path);

/// How far a particle may sink into a one-way piece and still be held, in its radii.
inline constexpr double ledge_tolerance = 0.2;

/// How far a path in a turning body's coordinates may be from the truth, in particle radii.
inline constexpr double turning_error = 0.05;

}  // namespace shapekit
