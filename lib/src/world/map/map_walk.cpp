#include "world/map/map_walk.h"

#include <algorithm>
#include <cmath>

#include "geometry/elementary.h"
#include "world/surroundings.h"

namespace shapekit {
namespace {

/// In metres: how far a walker's footprint is put over a step, so that the step bears it.
constexpr double foothold = 0.006;

/// Whether ground with this normal is too steep to walk on: without a `max_slope`, if it is over 60
/// degrees and more than friction holds.
bool is_cliff(const Space& space, BodyIndex body, const Gait& gait, const MapVec3& normal) {
    if (gait.max_slope)
        return portable::atan2(length(normal.xy), normal.z) > *gait.max_slope + slope_tolerance;
    const double friction = friction_between(space, body, {space.env.ground.friction()});
    return length(normal.xy) > std::max(cliff_slope, friction) * normal.z;
}

/// What is left of a walker's velocity if the coming step would take it up a cliff.
Vec2 along_cliff(const Space& space, BodyIndex body, const Gait& gait, Vec2 velocity) {
    const MapVec3 ahead =
        space.env.ground.normal(space.engine.state(body).center + space.env.dt * velocity);
    if (!is_cliff(space, body, gait, ahead) || dot(velocity, ahead.xy) >= 0) return velocity;
    return Footing::along(ahead.xy / length(ahead.xy), velocity);
}

/// Lifts a walker onto the highest step that its coming move meets, if it has room there. False if
/// it meets none.
bool step_up(Space& space, BodyIndex body, double step_limit, Vec2 velocity, Vec2 ground) {
    const Vec2 move = space.env.dt * velocity;
    if (step_limit == 0 || move == Vec2{}) return false;
    VerticalState& own = space.vertical[body];
    Surroundings near(space, body, length(move), ground, space.env.dt);
    const double tolerance = near.skin() / 2;
    const auto is_below = [&](const PlacedPiece& piece) {
        return space.vertical[piece.body].top() <= own.elevation + tolerance;
    };
    const auto is_step = [&](const PlacedPiece& piece) {
        return !is_below(piece) &&
               space.vertical[piece.body].top() <= own.elevation + step_limit + tolerance;
    };
    Surroundings steps = near;
    steps.keep_if(is_step);
    const auto hit = steps.cast({}, move / length(move), length(move));
    if (!hit) return false;

    const double top = space.vertical[hit->piece->body].top();
    near.keep_if([&](const PlacedPiece& piece) {
        const double underside = space.vertical[piece.body].elevation;
        return underside >= own.top() - tolerance && underside < top + own.height - tolerance;
    });
    if (near.overlaps({}) || near.overlaps(move)) return false;

    const double overlap = (length(move) - hit->distance) * -dot(hit->normal, move) / length(move);
    const double nudge = std::max(foothold * space.env.meter - overlap, 0.0);
    const Pose pose = space.engine.state(body).pose;
    space.engine.set_pose(body, {pose.position - nudge * hit->normal, pose.angle});
    own.elevation = top;
    space.engine.review_pairs();
    return true;
}

}  // namespace

void walk_on_map(Space& space, BodyIndex body, MapBody& map_body, const Gait& gait, Vec2 wanted,
                 Vec2 last_ground, MassObject& mass, WalkLimiter& limiter) {
    space.disturb(body);
    const Vec2 center = space.engine.state(body).center;
    VerticalState& vertical = space.vertical[body];
    const Vec2 ground =
        vertical.standing ? velocity_under(space, map_body, center).xy : last_ground;
    const bool steps_up =
        vertical.standing && step_up(space, body, gait.step_height, wanted, ground);
    map_body.step_down = gait.step_height;
    if (!vertical.standing || map_body.support || steps_up) {
        map_body.walking = true;
        limiter.limit_velocity(space, body, wanted + ground, std::nullopt, mass);
        return;
    }
    const MapVec3 normal = space.env.ground.normal(center);
    if (is_cliff(space, body, gait, normal)) return;
    map_body.walking = true;
    const auto rise = [&](Vec2 move) { return -dot(normal.xy, move) / normal.z; };
    // The speed is along the ground, so a steep hill takes longer to cross.
    const Vec2 facing = Rotation::of(space.orientation(body).yaw())({1, 0});
    wanted = along_cliff(space, body, gait, wanted / length(MapVec3{facing, rise(facing)}));
    limiter.limit_velocity(space, body, wanted, std::nullopt, mass);
    if (mass.climb == vertical.climb) mass.climb = vertical.climb = rise(mass.velocity);
}

}  // namespace shapekit
