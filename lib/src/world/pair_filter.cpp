#include "world/pair_filter.h"

#include <shapekit/query.h>

#include <algorithm>
#include <optional>

namespace shapekit {
namespace {

constexpr int most_advances = 8;

/// In metres: a body that is this little lower than the top of another is still above it.
constexpr double stacking_slack = 0.001;

/// In metres: footprints that are this near have met.
constexpr double meeting_gap = 0.001;

/// How the footprints would lie after `seconds` at their present velocities.
Collision footprints_after(const Space& space, BodyIndex a, BodyIndex b, double seconds) {
    const auto pose = [&](BodyIndex body) {
        const RigidState state = space.engine.state(body);
        return Pose{state.pose.position + seconds * state.velocity, state.pose.angle};
    };
    return collide(space.bodies[a].shape, pose(a), space.bodies[b].shape, pose(b));
}

/// When in the step footprints that are now apart first meet, by conservative advancement.
std::optional<double> meeting_time(const Space& space, BodyIndex a, BodyIndex b) {
    const Vec2 velocity = space.engine.state(a).velocity - space.engine.state(b).velocity;
    if (velocity == Vec2{}) return std::nullopt;
    double seconds = 0;
    for (int i = 0; i < most_advances; ++i) {
        const Collision gap = footprints_after(space, a, b, seconds);
        if (gap.distance <= meeting_gap * space.env.meter)
            return i > 0 ? std::optional(seconds) : std::nullopt;
        const double closing = dot(velocity, gap.normal);
        if (closing * (space.env.dt - seconds) < gap.distance) return std::nullopt;
        seconds += gap.distance / closing;
    }
    return seconds;
}

/// Whether two bodies, one of which is above the other as a step begins, must meet at their sides
/// in that step: their heights come to overlap, and not so that one could land on the other.
bool meet_side_on(const Space& space, BodyIndex a, BodyIndex b) {
    const bool a_above = space.vertical[a].elevation > space.vertical[b].elevation;
    const VerticalState& upper = space.vertical[a_above ? a : b];
    const VerticalState& lower = space.vertical[a_above ? b : a];
    const double sinking = lower.climb - upper.climb;
    const double gap = upper.elevation - lower.top();
    if (sinking <= 0 || sinking * space.env.dt <= gap) return false;
    const std::optional<double> seconds = meeting_time(space, a, b);
    if (!seconds) return false;
    const double sunk = sinking * *seconds - gap;
    if (sunk > 0) return sunk < upper.height + lower.height;
    // It comes down on top, but only footprints that overlap as the step ends can land.
    return footprints_after(space, a, b, space.env.dt).contacts.empty();
}

}  // namespace

PairMode pair_mode(const Space& space, BodyIndex a, BodyIndex b) {
    if (!can_collide(space.bodies.filter(a), space.bodies.filter(b))) return PairMode::ignore;
    const bool passes =
        space.env.map_view && are_stacked(space, a, b) && !meet_side_on(space, a, b);
    return passes ? PairMode::sensor : PairMode::solid;
}

double height_overlap(const Space& space, BodyIndex a, BodyIndex b) {
    return std::min(space.vertical[a].top(), space.vertical[b].top()) -
           std::max(space.vertical[a].elevation, space.vertical[b].elevation);
}

bool are_stacked(const Space& space, BodyIndex a, BodyIndex b) {
    const double thinner = std::min(space.vertical[a].height, space.vertical[b].height);
    return height_overlap(space, a, b) < std::min(stacking_slack * space.env.meter, thinner / 2);
}

}  // namespace shapekit
