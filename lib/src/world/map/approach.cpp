#include "world/map/approach.h"

#include <shapekit/query.h>

#include <optional>

namespace shapekit {
namespace {

constexpr int most_advances = 8;

/// In metres: footprints that are this near have met.
constexpr double meeting_gap = 0.001;

/// How the footprints would lie after `seconds` at their present velocities.
Collision footprints_after(const Stage& stage, BodyIndex a, BodyIndex b, double seconds) {
    const auto pose = [&](BodyIndex body) {
        const RigidState state = stage.engine.state(body);
        return Pose{state.pose.position + seconds * state.velocity, state.pose.angle};
    };
    return collide(stage.traits(a).shape, pose(a), stage.traits(b).shape, pose(b));
}

/// When in the step footprints that are now apart first meet, by conservative advancement.
std::optional<double> meeting_time(const Stage& stage, BodyIndex a, BodyIndex b) {
    const Vec2 velocity = stage.engine.state(a).velocity - stage.engine.state(b).velocity;
    if (velocity == Vec2{}) return std::nullopt;
    double seconds = 0;
    for (int i = 0; i < most_advances; ++i) {
        const Collision gap = footprints_after(stage, a, b, seconds);
        if (gap.distance <= meeting_gap * stage.meter)
            return i > 0 ? std::optional(seconds) : std::nullopt;
        const double closing = dot(velocity, gap.normal);
        if (closing * (stage.step_seconds - seconds) < gap.distance) return std::nullopt;
        seconds += gap.distance / closing;
    }
    return seconds;
}

}  // namespace

bool meet_side_on(const Stage& stage, BodyIndex a, BodyIndex b) {
    const bool a_above = stage.levels[a].elevation > stage.levels[b].elevation;
    const Level& upper = stage.levels[a_above ? a : b];
    const Level& lower = stage.levels[a_above ? b : a];
    const double sinking = lower.climb - upper.climb;
    const double gap = upper.elevation - lower.top();
    if (sinking <= 0 || sinking * stage.step_seconds <= gap) return false;
    const std::optional<double> seconds = meeting_time(stage, a, b);
    if (!seconds) return false;
    const double sunk = sinking * *seconds - gap;
    if (sunk > 0) return sunk < upper.height + lower.height;
    // It comes down on top, but only footprints that overlap as the step ends can land.
    return footprints_after(stage, a, b, stage.step_seconds).contacts.empty();
}

}  // namespace shapekit
