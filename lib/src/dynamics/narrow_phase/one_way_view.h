#pragma once

#include "collide/ledges.h"
#include "dynamics/narrow_phase/escape.h"

namespace shapekit {

/// A time near the start of the step: when each body has made `share` of its displacement.
struct StepTime {
    const Twist* moves = nullptr;  ///< By slot. Null for the start itself.
    double share = 0;
};

/// Other pieces as a one-way piece sees them: from its centre, and along its own axes.
class OneWayView {
public:
    OneWayView(const Bodies& bodies, PieceIndex platform)
        : bodies_(bodies),
          platform_(platform),
          hull_(bodies, platform, {}, {}),
          side_(bodies.surface(platform).one_way) {}

    Vec2 center_of(PieceIndex piece, StepTime time = {}) const;
    PlacedHull place(PieceIndex piece, StepTime time = {}) const;

    /// A direction of the world, along its axes.
    Vec2 direction(Vec2 in_world) const {
        return pose_of(platform_, {}).rotation.inverse()(in_world);
    }

    /// Whether `test` holds for any ledge that `piece` could land on.
    bool any_ledge(PieceIndex piece, const auto& test) const {
        return exact::any_ledge(hull_.convex(), side_, center_of(piece), test);
    }

    /// Whether the piece is over, in or under it by more than a graze.
    bool is_in_line(PieceIndex piece, double slop, StepTime time = {}) const;

    /// Whether the piece's lowest point is below the line of every ledge, by more than `slop`.
    bool is_lower(PieceIndex piece, double slop, StepTime time = {}) const;

    /// Whether more than `slop` of the piece is in it or straight under it.
    bool is_under(PieceIndex piece, double slop, StepTime time = {}) const;

    /// The same for the piece's centre alone.
    bool is_center_under(PieceIndex piece) const;

    /// Whether the piece starts above the ledge's line and ends more than `slop` below it, and is
    /// in line as it crosses. Both times are of the same moves.
    bool lands_on(const exact::Ledge& ledge, PieceIndex piece, double slop, StepTime start,
                  StepTime end) const;

private:
    struct PiecePose {
        Vec2 center;
        Rotation rotation;
    };

    PiecePose pose_of(PieceIndex piece, StepTime time) const;

    const Bodies& bodies_;
    PieceIndex platform_;
    PlacedHull hull_;
    Vec2 side_;
};

}  // namespace shapekit
