#pragma once

#include "collide/convex.h"
#include "dynamics/broad_phase/broad_phase.h"

namespace shapekit {

/// Tells whether a piece belongs to some solid of many pieces.
using Solid = FunctionRef<bool(PieceIndex)>;

/// An engine's piece as the scalar kernel takes it, from `origin`.
class PlacedHull {
public:
    PlacedHull(const Bodies& bodies, PieceIndex piece, Vec2 origin);

    /// With its centre and its axes as given.
    PlacedHull(const Bodies& bodies, PieceIndex piece, Vec2 center, Rotation rotation);

    exact::Convex convex() const {
        return {std::span(vertices_).first(count_), radius_, 0, bounds_};
    }

private:
    std::array<Vec2, Hull::most_corners> vertices_;
    std::size_t count_ = 0;
    double radius_;
    Bounds bounds_ = no_bounds;
};

/// Whether `point` is in the solid, or within `margin` of it.
bool is_inside(const Bodies& bodies, const BroadPhase& broad_phase, Vec2 point, double margin,
               Solid solid);

struct Escape {
    Vec2 direction;
    double distance = 0;
};

/// The shortest of the straight moves along `directions` after which `body` overlaps the solid by
/// no more than `margin`. Of equal ones it is the first.
Escape find_escape(const Bodies& bodies, const BroadPhase& broad_phase, BodyIndex body,
                   std::span<const Vec2> directions, double margin, Solid solid);

}  // namespace shapekit
