#pragma once

#include <shapekit/world.h>

#include <optional>
#include <vector>

#include "collide/first_touch.h"
#include "world/space.h"

namespace shapekit {

/// Answers the questions of shapekit/query.h about all of a space's bodies at once. The engine
/// finds the pieces that are near, and each is then tested in double precision. It holds only
/// memory.
class Searches {
public:
    /// A shape at a pose, or without pieces the point at that position.
    struct Probe {
        std::span<const Piece> pieces;
        Pose pose;
    };

    std::optional<BodyHit> cast(const Space& space, const Probe& probe, Vec2 move,
                                const QueryFilter& filter);
    std::vector<BodyId> overlapping(const Space& space, const Probe& probe,
                                    const QueryFilter& filter);
    std::vector<BodyId> overlapping(const Space& space, const Bounds& box,
                                    const QueryFilter& filter);

private:
    /// In the world. The touch's own pair is not kept.
    struct Meeting {
        BodyIndex body;
        exact::FirstTouch touch;
        std::size_t shape;
    };

    std::span<const exact::Convex> place_probe(const Probe& probe, Vec2 frame);
    std::optional<Meeting> meet(const Space& space, const Probe& probe, Vec2 move, BodyIndex body,
                                std::span<const Piece> pieces);
    Meeting meet_as_one_solid(const Space& space, const Probe& probe, Vec2 move,
                              const QueryFilter& filter, const Meeting& first);
    std::vector<BodyId> collect(const Space& space, const Bounds& bounds, const QueryFilter& filter,
                                FunctionRef<bool(const Piece&, const Pose&)> touches);

    exact::PlacedPieces probe_;
    exact::PlacedPieces placed_;
    Vec2 point_;
    exact::Convex point_piece_;
    std::vector<BodyIndex> found_;
};

}  // namespace shapekit
