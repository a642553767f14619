#include "world/map/falling.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

// In the air, climb' = climb - g dt and elevation' = elevation + (climb + climb') dt / 2, which is
// exact. A body that ends up below its floor is put on it, and takes impulses along the floor's
// normal n and against the slip s. With u its velocity relative to the floor,
//
//   P = (-u . n + e v) / (1/m + 1/m_floor)       F = -s / (1/m + 1/m_floor),  |F| <= mu P
//
// where e is the restitution and v the speed of approach when it reached the floor, rather than at
// the end of the step. In P, a floor that is itself standing has 1/m_floor = 0.
//
// A body with a `Course` has met the ground already, and only other bodies are left to meet.

namespace shapekit {
namespace {

constexpr double touching_gap = 1e-6;  ///< In metres.

/// By the time that it has been idle this long, a parked body's contacts have sprung back.
constexpr double relaxed_seconds = 0.75;

/// One body's move up or down in a step.
class VerticalStep {
public:
    VerticalStep(Space& space, BodyIndex body, MapBody& map_body)
        : space_(space),
          body_(body),
          map_body_(map_body),
          vertical_(space.vertical[body]),
          state_(space.engine.state(body)),
          gravity_(-space.env.gravity.z * space.bodies[body].gravity_scale) {}

    void run(std::span<const StackedPair> stacked_pairs, ContactLog& log);

private:
    struct Landing {
        double speed = 0;
        double impulse = 0;
    };

    bool follow_course(std::span<const StackedPair> stacked_pairs);
    void move_freely();
    bool stop_at_rise();
    void keep_parked();
    double find_floor(std::span<const StackedPair> stacked_pairs, double ground);
    void meet_ceiling(const StackedPair& stacked, double floor, ContactLog& log);
    void clamp_to_headroom();
    double gained_since_landing() const;
    Landing land(const MapVec3& normal);
    void add_velocity(BodyIndex body, const MapVec3& gain);
    MapVec3 floor_normal() const;
    double snap_distance() const;
    void log_course(ContactLog& log);
    void log_supports(std::span<const StackedPair> stacked_pairs, double ground, Landing landing,
                      ContactLog& log) const;

    Space& space_;
    BodyIndex body_;
    MapBody& map_body_;
    VerticalState& vertical_;
    RigidState state_;
    double gravity_;
};

/// False if it has none, or if a body has come between it and where it would hit the ground.
bool VerticalStep::follow_course(std::span<const StackedPair> stacked_pairs) {
    if (!map_body_.course) return false;
    const Course& course = *map_body_.course;
    const auto is_in_the_way = [&](const StackedPair& stacked) {
        return stacked.other_is_below &&
               space_.vertical[stacked.other].top() > course.path.hit->point.z;
    };
    if (course.path.hit && !vertical_.standing &&
        std::ranges::any_of(stacked_pairs, is_in_the_way)) {
        add_velocity(body_, {map_body_.start_velocity.xy - course.velocity});
        state_ = space_.engine.state(body_);
        return false;
    }
    const PointMass end = course.outcome(state_, space_.env);
    if (end.position.xy != state_.center)
        space_.engine.set_pose(
            body_, {state_.pose.position + end.position.xy - state_.center, state_.pose.angle});
    if (length(end.velocity.xy - state_.velocity) > negligible_speed * space_.env.meter)
        space_.engine.set_velocity(body_, end.velocity.xy, state_.angular_velocity);
    state_ = space_.engine.state(body_);
    vertical_ = {end.position.z, vertical_.height, end.velocity.z, end.standing};
    return true;
}

void VerticalStep::move_freely() {
    if (!vertical_.standing) vertical_.climb -= gravity_ * space_.env.dt;
    vertical_.elevation += (map_body_.start_velocity.z + vertical_.climb) / 2 * space_.env.dt;
}

/// The engine knows nothing of hills, so a body that ran into one is taken back to where it did.
bool VerticalStep::stop_at_rise() {
    const MapVec3 move = MapVec3{state_.center, vertical_.elevation} - map_body_.start;
    if (space_.env.ground.is_flat() || move.xy == Vec2{}) return false;
    const std::optional<double> fraction =
        space_.env.ground.sweep(map_body_.start + step_height * space_.env.meter * unit_z, move);
    if (!fraction) return false;
    const Vec2 back = (*fraction - 1) * move.xy;
    space_.engine.set_pose(body_, {state_.pose.position + back, state_.pose.angle});
    state_ = space_.engine.state(body_);
    vertical_.elevation = space_.env.ground.height(state_.center);
    return true;
}

/// A parked body no longer leans on its neighbours, whose contacts then spring back. That must not
/// push it uphill.
void VerticalStep::keep_parked() {
    const Vec2 back = map_body_.start.xy - state_.center;
    const double rise = space_.env.ground.height(state_.center) - map_body_.start.z;
    if (rise <= free_lift * space_.env.meter || map_body_.walking) return;
    space_.engine.set_pose(body_, {state_.pose.position + back, state_.pose.angle});
    state_ = space_.engine.state(body_);
}

/// The height of the highest thing below, which becomes its support.
double VerticalStep::find_floor(std::span<const StackedPair> stacked_pairs, double ground) {
    double floor = ground;
    for (const StackedPair& stacked : stacked_pairs) {
        assert(stacked.body == body_);
        if (!stacked.other_is_below || space_.vertical[stacked.other].top() <= floor) continue;
        floor = space_.vertical[stacked.other].top();
        map_body_.support = stacked.other;
        map_body_.support_shape = stacked.other_shape;
    }
    return floor;
}

void VerticalStep::clamp_to_headroom() {
    if (vertical_.top() <= map_body_.max_top) return;
    vertical_.elevation = map_body_.max_top - vertical_.height;
    vertical_.climb = std::min(vertical_.climb, 0.0);
}

void VerticalStep::meet_ceiling(const StackedPair& stacked, double floor, ContactLog& log) {
    const VerticalState& above = space_.vertical[stacked.other];
    const double top = std::max(vertical_.elevation, floor) + vertical_.height;
    if (top < above.elevation - touching_gap * space_.env.meter) return;
    const double speed = std::max(0.0, vertical_.climb - above.climb);
    const Surface ceiling = space_.bodies[stacked.other].surface(stacked.other_shape);
    const double restitution = restitution_at(
        speed / space_.env.meter, std::max(space_.bodies[body_].restitution, ceiling.restitution),
        friction_between(space_, body_, ceiling));
    vertical_.elevation = above.elevation - vertical_.height;
    vertical_.climb -= (1 + restitution) * speed;
    log.add({{space_.bodies.participant(body_), space_.bodies.participant(stacked.other)},
             {stacked.point, above.elevation},
             unit_z,
             0,
             speed,
             (1 + restitution) * speed / space_.engine.inverse_mass(body_),
             false,
             stacked.shape,
             stacked.other_shape});
}

void VerticalStep::add_velocity(BodyIndex body, const MapVec3& gain) {
    const RigidState state = space_.engine.state(body);
    if (gain.xy != Vec2{})
        space_.engine.set_velocity(body, state.velocity + gain.xy, state.angular_velocity);
    space_.vertical[body].climb += gain.z;
}

/// How much of its downward speed it gained below the floor, where v^2 = v_start^2 + 2 g drop.
double VerticalStep::gained_since_landing() const {
    const double drop = std::max(0.0, map_body_.start.z - vertical_.elevation);
    const double squared =
        map_body_.start_velocity.z * map_body_.start_velocity.z + 2 * gravity_ * drop;
    return vertical_.standing || squared < 0 ? 0
                                             : std::max(0.0, -vertical_.climb - std::sqrt(squared));
}

VerticalStep::Landing VerticalStep::land(const MapVec3& normal) {
    const std::optional<BodyIndex> support = map_body_.support;
    const MapVec3 relative = MapVec3{state_.velocity, vertical_.climb} -
                             velocity_under(space_, map_body_, state_.center);
    const double closing = std::max(0.0, -dot(relative, normal));
    const double speed = std::max(0.0, closing - gained_since_landing() * normal.z);
    const Surface floor = surface_under(space_, map_body_);
    double restitution = std::max(space_.bodies[body_].restitution, floor.restitution);
    restitution = speed > negligible_speed * space_.env.meter
                      ? restitution_at(speed / space_.env.meter, restitution,
                                       friction_between(space_, body_, floor))
                      : 0;

    const double own = space_.engine.inverse_mass(body_);
    const double other = support ? space_.engine.inverse_mass(*support) : 0;
    const double other_lift = support && !space_.vertical[*support].standing ? other : 0;
    const double impulse = (closing + restitution * speed) / (own + other_lift);
    const MapVec3 slip = relative - dot(relative, normal) * normal;
    const double grip = map_body_.walking ? 0 : friction_between(space_, body_, floor);
    const MapVec3 total =
        impulse * normal + clamp_length(-1 / (own + other) * slip, grip * impulse);
    add_velocity(body_, own * total);
    if (support && other > 0) add_velocity(*support, {-other * total.xy, -other_lift * total.z});
    vertical_.standing = restitution == 0;
    return {speed, impulse};
}

MapVec3 VerticalStep::floor_normal() const {
    return map_body_.support ? unit_z : space_.env.ground.normal(state_.center);
}

void VerticalStep::log_course(ContactLog& log) {
    const std::optional<GroundHit> hit =
        map_body_.course ? map_body_.course->path.hit : std::nullopt;
    WorldContact contact{.pair = {Participant::of(terrain_id), space_.bodies.participant(body_)},
                         .sensor = space_.bodies[body_].sensor};
    if (hit) {
        contact.point = hit->point;
        contact.normal = hit->normal;
        contact.speed = hit->speed;
        contact.impulse = hit->impulse / space_.engine.inverse_mass(body_);
    } else {
        contact.point = {state_.center, vertical_.elevation};
        contact.normal = floor_normal();
    }
    contact.impulse += map_body_.normal_impulse;
    if (hit || vertical_.standing) log.add(contact);
}

/// How far below it the floor may be, and still hold it.
double VerticalStep::snap_distance() const {
    if (!vertical_.standing) return 0;
    const bool keeps_to_floor = map_body_.walking || map_body_.parked;
    return liftoff_speed * space_.env.meter * space_.env.dt +
           (keeps_to_floor ? length(state_.center - map_body_.start.xy) : 0) +
           (map_body_.walking ? map_body_.step_down : 0);
}

void VerticalStep::run(std::span<const StackedPair> stacked_pairs, ContactLog& log) {
    const bool on_course = follow_course(stacked_pairs);
    if (!on_course) move_freely();
    if (map_body_.parked && map_body_.idle_seconds < relaxed_seconds) keep_parked();
    const bool stopped = !on_course && stop_at_rise();
    const double ground = space_.env.ground.height(state_.center);
    const std::optional<BodyIndex> last_support = std::exchange(map_body_.support, std::nullopt);
    const double floor = find_floor(stacked_pairs, ground);
    clamp_to_headroom();
    for (const StackedPair& stacked : stacked_pairs)
        if (!stacked.other_is_below) meet_ceiling(stacked, floor, log);

    if (on_course && (!map_body_.support || (!vertical_.standing && vertical_.elevation > floor))) {
        map_body_.support.reset();
        vertical_.elevation = vertical_.standing ? ground : std::max(vertical_.elevation, ground);
        log_course(log);
        return;
    }

    if (vertical_.elevation > floor + snap_distance()) {
        vertical_.standing = false;
        map_body_.support.reset();
        return;
    }

    vertical_.elevation = floor;
    Landing landing{0, map_body_.normal_impulse};
    if (!vertical_.standing || stopped || map_body_.support != last_support)
        landing = land(floor_normal());
    if (vertical_.standing && map_body_.support)
        vertical_.climb = space_.vertical[*map_body_.support].climb;
    log_supports(stacked_pairs, ground, landing, log);
}

void VerticalStep::log_supports(std::span<const StackedPair> stacked_pairs, double ground,
                                Landing landing, ContactLog& log) const {
    const double floor = vertical_.elevation;
    const double reached = floor - touching_gap * space_.env.meter;
    WorldContact contact{.speed = landing.speed, .sensor = space_.bodies[body_].sensor};
    if (ground >= reached) {
        contact.pair = {Participant::of(terrain_id), space_.bodies.participant(body_)};
        contact.point = {state_.center, floor};
        contact.normal = space_.env.ground.normal(state_.center);
        contact.impulse = map_body_.support ? 0 : landing.impulse;
        log.add(contact);
    }
    for (const StackedPair& stacked : stacked_pairs) {
        if (!stacked.other_is_below || space_.vertical[stacked.other].top() < reached) continue;
        contact.pair = {space_.bodies.participant(stacked.other), space_.bodies.participant(body_)};
        contact.point = {stacked.point, floor};
        contact.normal = unit_z;
        contact.impulse = stacked.other == map_body_.support ? landing.impulse : 0;
        contact.shape_a = stacked.other_shape;
        contact.shape_b = stacked.shape;
        log.add(contact);
    }
}

}  // namespace

void step_vertically(Space& space, BodyIndex body, MapBody& map_body,
                     std::span<const StackedPair> stacked_pairs, ContactLog& log) {
    VerticalStep(space, body, map_body).run(stacked_pairs, log);
}

}  // namespace shapekit
