#pragma once

#include <shapekit/game_object.h>

#include <map>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include "world/map/map_view.h"
#include "world/stride.h"

namespace shapekit {

struct WalkingLinks {
    Space& space_;
    MapView& map_;
};

/// Knows what bodies stand on, and walks them over it, in either view. It follows from step to step
/// only those that may walk; any other is looked at when somebody asks.
class Walking : Kept<WalkingLinks> {
public:
    Walking(Space& space, MapView& map) : Kept({space, map}) {}

    /// Call for each body that the space has added.
    void add(BodyIndex body, const BodySettings& settings);

    /// Keeps track of what the body stands on, from before its first step.
    void track(BodyIndex body);

    /// Call for a body that has been put somewhere else. It stands on nothing until the next step.
    void place(BodyIndex body);

    /// Call for one that has been given another shape. The next step finds its footing again.
    void reshape(BodyIndex body);

    void retire(BodyIndex body);

    /// Side view. Before its first step, only a tracked body stands, once that step has begun.
    bool is_standing(BodyIndex body) const;

    /// The same at no cost, but false for a body that is not tracked.
    bool is_tracked_standing(BodyIndex body) const;

    /// Call before the game objects are updated. Gives the new bodies that turn out to stand.
    std::vector<BodyIndex> begin_step();

    /// Takes the players and walkers that stand on a lift down with it, or stops them rising with
    /// it, now that its velocity has changed by `change`.
    void keep_on_lift(BodyIndex lift, Vec2 change);

    /// Side view: the body no longer stands if this velocity, or this acceleration, lifts it.
    void let_go(BodyIndex body, const MassObject& mass);

    /// Sets the velocity in `mass` to `speed` the way the body faces, relative to what it stands on
    /// or last stood on.
    void walk(BodyIndex body, double speed, MassObject& mass);

    /// Call when the bodies have moved.
    void end_step();

private:
    struct Walker {
        Gait gait;
        bool is_tracked = false;
        bool has_walked = false;
        std::optional<Footing> footing;  ///< Side view.
        Vec2 ground_velocity;            ///< Of what it stands on or last stood on, belt included.
    };

    std::optional<Stance> stance_of(BodyIndex body) const;
    void set_footing(BodyIndex body, Walker& walker, const std::optional<Footing>& footing);
    void observe(BodyIndex body, Walker& walker);

    WalkLimiter limiter_;
    std::unordered_map<BodyIndex, Walker> walkers_;  ///< Those that are tracked or have a gait.
    Cache<std::map<BodyIndex, Stride>> strides_;     ///< Of the step being taken.
    std::set<BodyIndex> placed_;  ///< Since the bodies last moved; their touches are out of date.
    std::vector<BodyIndex> new_;  ///< Tracked, and yet to be stepped.
};

}  // namespace shapekit
