#pragma once

#include <deque>
#include <mutex>

#include "collide/box_tree.h"
#include "reach/stage.h"
#include "reach/stretch.h"

namespace shapekit::reach {

/// The positions at which the player's convex hull overlaps one static piece: an obstacle in
/// configuration space (Lozano-Perez, 1983).
struct Blocker {
    enum class Effect : std::uint8_t {
        solid,
        ledge,  ///< One-way, from above.
        gate,   ///< One-way, from another `side`.
        hazard,
        target,
    };

    const Piece* piece = nullptr;
    Pose pose;
    Effect effect = Effect::solid;
    Bounds bounds;
    double margin = 0;  ///< By which it counts as larger.
    Vec2 side;
    double belt = 0;  ///< Its surface's velocity along x.
    std::size_t target = 0;
};

/// A point of a blocker's outline.
struct OutlinePoint {
    Vec2 at;
    Vec2 normal;
};

/// The level as the planner sees it, in the stage's frame. A blocker gets its outline when that is
/// first asked for, so a far part of the level costs only its boxes. Any thread may read it.
class FreeSpace {
public:
    explicit FreeSpace(const Stage& stage);

    const Blocker& operator[](std::uint32_t blocker) const { return blockers_[blocker]; }

    /// Replaces `found` with the blockers whose boxes meet this one.
    void near(Stretch xs, Stretch ys, std::vector<std::uint32_t>& found) const;

    /// Counter-clockwise.
    std::span<const Vec2> outline(std::uint32_t blocker) const;

    /// The range of x that it takes up between two heights.
    Stretch extent(std::uint32_t blocker, Stretch ys) const;

    /// Its top at `x`, or its underside.
    std::optional<OutlinePoint> surface(std::uint32_t blocker, double x, bool top) const;

    /// The speed of the belt that a player at this point stands on; unset if it is over nothing.
    std::optional<double> belt_under(Vec2 at) const;

    Bounds player;      ///< Of its hull, about its origin.
    double width = 0;   ///< Of that.
    double slop = 0;    ///< Planned ways keep this far from walls.
    Stretch limits;     ///< Of the x that is searched.
    double bottom = 0;  ///< A player below this has fallen out of the level.
    std::vector<std::vector<std::uint32_t>> zones;  ///< The blockers of each target.

private:
    struct LazyOutline {
        std::once_flag made;
        std::vector<Vec2> points;
    };

    std::vector<Vec2> corners_of(const Piece& piece, const Pose& pose) const;
    void add(const BodySettings& body, const Piece& piece, const BodyRole* role);

    const Stage& stage_;
    std::vector<Vec2> hull_;
    std::vector<Blocker> blockers_;
    mutable std::deque<LazyOutline> outlines_;
    BoxTree tree_;
};

}  // namespace shapekit::reach
