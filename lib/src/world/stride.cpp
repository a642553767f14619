#include "world/stride.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace shapekit {
namespace {

/// A surface is a wall or a ceiling if less of its normal than this points up.
constexpr double wall_cosine = 0.1;

/// Of the steepest slope that a push of twice the walker's weight could climb without friction.
constexpr double pushable_cosine = 0.447;

/// A floor whose normal leans less than this is level.
constexpr double level_sine = 1e-3;

/// In slops: a pair this near touches, and a shorter move is not worth waking a body for.
constexpr double hair_slops = 0.02;

/// In metres a second: nor is a smaller change of velocity.
constexpr double least_change = 1e-5;

/// The friction of a walker's feet on a dynamic floor.
constexpr double least_tread = 10;

Footing footing_on(const Surroundings& near, const Surroundings::Hit& hit, Vec2 up) {
    return {hit.piece->body, hit.point + hit.distance * up, hit.normal,
            Footing::along(hit.normal, hit.piece->surface_velocity), near.slop()};
}

/// Where the side of an obstacle, which starts with `piece`, gives way to a floor. A convex piece
/// does so at its furthest point along `limit`, the normal of the steepest floor; but another piece
/// may carry on from there, if it `is_ahead`.
Vec2 brink_of(const Surroundings& near, const PlacedPiece& piece, Vec2 limit,
              const auto& is_ahead) {
    const Vec2 brink = furthest_point(piece, limit);
    for (const PlacedPiece& next : near.pieces()) {
        const Vec2 further = furthest_point(next, limit);
        if (next.one_way == Vec2{} && dot(further - brink, limit) > near.skin() &&
            is_ahead(further) &&
            exact::gap_to_point(convex_of(next), brink).distance - next.radius < near.skin())
            return brink_of(near, next, limit, is_ahead);
    }
    return brink;
}

}  // namespace

std::optional<Footing> probe_footing(const Space& space, BodyIndex body, const Stance& stance) {
    const Surroundings near(space, body, 0);
    const auto below = near.cast({}, -stance.up, 2 * near.slop());
    if (!below || !stance.is_floor(below->normal)) return std::nullopt;
    return footing_on(near, *below, stance.up);
}

Stride::Stride(Space& space, BodyIndex body, const Gait& gait, const Stance& stance, Vec2 velocity)
    : space_(space), body_(body), gait_(gait), stance_(stance), velocity_(velocity) {}

void Stride::move_by(Vec2 shift) {
    const Pose pose = space_.engine.state(body_).pose;
    space_.engine.set_pose(body_, {pose.position + shift, pose.angle});
}

void Stride::set_velocity(Vec2 velocity) {
    const RigidState state = space_.engine.state(body_);
    if (length(velocity - state.velocity) > least_change * space_.env.meter)
        space_.engine.set_velocity(body_, velocity, state.angular_velocity);
}

/// The velocity over the ground that has this level speed.
Vec2 Stride::along(const Footing& footing, double speed) const {
    return speed * (way_ + stance_.rise(footing.normal, way_) * stance_.up);
}

void Stride::begin(const std::optional<Footing>& footing, Vec2 last_ground, MassObject& mass,
                   WalkLimiter& limiter) {
    const Vec2 level = Footing::along(stance_.up, velocity_ + (footing ? footing->belt : Vec2{}));
    speed_ = length(level);
    way_ = speed_ > 0 ? level / speed_ : perpendicular(stance_.up);
    frame_ = last_ground;
    if (footing) {
        footing_ = *footing;
        frame_ = velocity_of_ground(space_, body_, footing_);
        const double run = speed_ * space_.env.dt;
        const double reach = run * (1 + 2 * stance_.steepest()) + gait_.step_height;
        plan_ = look_ahead(Surroundings(space_, body_, reach, frame_, space_.env.dt));
    }
    if (plan_ == Plan::fly) {
        fly(mass, limiter);
    } else {
        keep_to_ground(mass, limiter);
    }
    planned_ = mass.velocity;
    const RigidState state = space_.engine.state(body_);
    goal_ = state.center + space_.env.dt * planned_;
    const Vec2 present = state.velocity;
    if (length(mass.velocity - present) <= least_change * space_.env.meter) mass.velocity = present;
    space_.engine.set_grip(body_, grip_rule());
}

bool Stride::is_ramp(const Hit& hit) const {
    return stance_.is_floor(hit.normal) && (gait_.step_height == 0 || hit.is_on_face());
}

/// A round foot meets a low lip at a gentle angle, so a lip is judged by its height alone.
bool Stride::can_climb(const Surroundings& near, const Hit& hit) const {
    if (is_ramp(hit)) return true;
    if (gait_.step_height == 0 || dot(hit.normal, stance_.up) < -wall_cosine) return false;
    const Vec2 limit = stance_.floor_cosine * (stance_.up - stance_.steepest() * way_);
    const auto is_ahead = [&](Vec2 point) { return dot(point - footing_.arm, way_) > 0; };
    Vec2 brink = brink_of(near, *hit.piece, limit, is_ahead);
    // The far corner of a floor is a crest, which counts as it is.
    if (stance_.is_floor(hit.normal) && dot(hit.point - brink, way_) > near.skin())
        brink = hit.point;
    const double height =
        dot(brink - footing_.arm, footing_.normal) / dot(stance_.up, footing_.normal);
    return height <= gait_.step_height + near.skin() / 2;
}

/// Whether the walker would be carried up it by its speed, against what its gait says. A wall
/// stops it anyway, and a lighter body is pushed.
bool Stride::must_halt_at(const Hit& hit) const {
    const double lift = dot(hit.normal, stance_.up);
    const bool is_limited = gait_.max_slope || (gait_.step_height > 0 && !hit.is_on_face());
    const double give = space_.engine.inverse_mass(hit.piece->body);
    return is_limited && lift > level_sine && dot(hit.normal, way_) < 0 &&
           (give == 0 || (give <= space_.engine.inverse_mass(body_) && lift > pushable_cosine));
}

/// Whether a round foot is rolling off a corner beyond which there is no ground to step down to.
bool Stride::is_ledge(const Surroundings& near, const Hit& below) const {
    if (dot(below.normal, way_) < level_sine) return false;
    if (below.is_on_face()) return !stance_.is_floor(below.normal);
    const double slop = near.slop();
    const auto beyond = near.cast_ray(below.point + slop * (way_ + stance_.up), -stance_.up,
                                      gait_.step_height + slop * (1.1 + stance_.steepest()));
    return !beyond || !stance_.is_floor(beyond->normal);
}

/// Casts the walker up, then `run` ahead, then down. Nothing if there is no room for that.
std::optional<Stride::Vault> Stride::find_vault(const Surroundings& near, double run) const {
    const Vec2 up = stance_.up;
    const Vec2 move = along(footing_, run);
    const Vec2 way = move / length(move);
    double high = gait_.step_height + near.slop() + 2 * run * stance_.steepest();
    if (const auto ceiling = near.cast({}, up, high)) high = ceiling->distance;
    if (high <= 0) return std::nullopt;
    const auto wall = near.cast(high * up, way, length(move));
    const double reach = wall ? std::clamp(wall->distance, 0.0, length(move)) : length(move);
    std::optional<Hit> top = near.cast(high * up + reach * way, -up, high);
    if (top && top->distance >= high) top.reset();
    double low = top ? high - top->distance : 0;

    // The way there may lead over something higher: a crest, or a lip at the end of a ramp.
    const auto bar = [&](double lift) { return near.cast(lift * up, way, reach - near.skin()); };
    std::optional<Hit> highest = reach > near.skin() ? bar(low) : std::nullopt;
    if (!highest) return top ? std::optional(Vault{low, *top}) : std::nullopt;
    if (top && !can_climb(near, *top)) return Vault{low, *top};
    const double most = high;
    while (high - low > near.skin() / 4) {
        const double middle = (low + high) / 2;
        const std::optional<Hit> hit = bar(middle);
        (hit ? low : high) = middle;
        if (hit) highest = hit;
    }
    return Vault{std::min(high + near.skin(), most), *highest};
}

Stride::Plan Stride::look_ahead(const Surroundings& near) {
    if (speed_ == 0) return Plan::follow;
    if (dot(footing_.normal, way_) >= level_sine) {
        const auto below = near.cast({}, -stance_.up, 2 * near.slop());
        if (below && is_ledge(near, *below)) return Plan::fly;
    }
    const double run = speed_ * space_.env.dt;
    const Vec2 move = along(footing_, run);
    const auto hit = near.cast({}, move / length(move), length(move));
    is_clear_ = !hit;
    if (!hit) return Plan::follow;

    const double free_run = std::max(hit->distance, 0.0) / length(move) * run;
    const bool is_wall = dot(hit->normal, stance_.up) < wall_cosine;
    bool halts = !is_ramp(*hit) && must_halt_at(*hit);
    if (can_climb(near, *hit)) {
        // However slow it is, enough of the foot must get over a lip for that to bear it.
        const double nudge = is_wall ? std::max(free_run + 3 * near.skin() - run, 0.0) : 0;
        const auto vault = find_vault(near, run + nudge);
        if (vault && can_climb(near, vault->top)) {
            move_by(vault->lift * stance_.up + along(footing_, nudge));
            return Plan::climb;
        }
        halts = halts || (vault && must_halt_at(vault->top));
    }
    if (!halts) return is_wall ? Plan::follow : Plan::fly;
    // It goes a hair too far, so that the two touch.
    const double hair = hair_slops * near.slop();
    speed_ = free_run > hair ? std::min(free_run + hair, run) / space_.env.dt : 0;
    return Plan::halt;
}

/// Whether its feet grip the ground through the step. A dynamic floor must then speed up or slow
/// down its rider too, so a swing keeps its time and a pebble does not carry a hero off.
bool Stride::treads() const {
    return plan_ == Plan::follow && (is_clear_ || speed_ == 0) &&
           space_.engine.inverse_mass(footing_.ground) > 0 &&
           space_.engine.inverse_inertia(body_) == 0 && space_.engine.joints_of(body_).empty();
}

void Stride::keep_to_ground(MassObject& mass, WalkLimiter& limiter) {
    const Vec2 up = stance_.up;
    double speed = speed_;
    if (plan_ == Plan::follow) {
        const Vec2 wanted = Footing::along(up, frame_) + speed * way_ + dot(mass.velocity, up) * up;
        limiter.limit_velocity(space_, body_, wanted, stance_, mass);
        if (mass.velocity != wanted) speed = dot(mass.velocity - frame_, way_);
    }
    mass.velocity = frame_ + along(footing_, speed);
    if (treads() && speed == speed_) {
        const double friction = std::max(least_tread, 2 * stance_.steepest());
        tread_ = {footing_.ground, footing_.normal, along(footing_, speed), friction};
        return;
    }
    // Its feet hold it against the part of its weight that pulls it downhill.
    Vec2 hold = Footing::along(footing_.normal, stance_.gravity * up);
    if (plan_ == Plan::climb) {
        // It is in the air until it arrives, and may sink only enough to touch down.
        const double dt = space_.env.dt;
        hold = std::max(stance_.gravity - 2 * hair_slops * footing_.slop / (dt * dt), 0.0) * up;
    }
    if (length(hold) * space_.env.dt > least_change * space_.env.meter) mass.acceleration += hold;
    roll(cross(footing_.normal, mass.velocity - frame_ - footing_.belt), mass);
}

/// A ball that is free to turn rolls at this speed along the ground, though it has no friction.
void Stride::roll(double speed, MassObject& mass) const {
    const std::span<const Piece> pieces = space_.bodies[body_].shape.pieces();
    if (space_.engine.inverse_inertia(body_) > 0 && pieces.size() == 1 && pieces[0].is_circle())
        mass.angular_velocity = speed / pieces[0].radius;
}

void Stride::fly(MassObject& mass, WalkLimiter& limiter) {
    const Vec2 up = stance_.up;
    const Vec2 wanted = Footing::along(up, frame_) + speed_ * way_ + dot(mass.velocity, up) * up;
    const Vec2 before = std::exchange(mass.velocity, wanted);
    if (speed_ > 0 && slide_along_wall(mass)) return;
    if (gait_.max_slope && speed_ > 0) brake_for_slope(before, mass);
    if (plan_ == Plan::fly) limiter.limit_velocity(space_, body_, wanted, stance_, mass);
}

/// Keeps a walker that has met an upright wall in touch with it, but without pressing: pressed into
/// a wall of tiles, a flat foot could find the top of one.
bool Stride::slide_along_wall(MassObject& mass) {
    const Surroundings near(space_, body_, 0);
    const double hair = hair_slops * near.slop();
    const auto wall = near.cast({}, way_, near.skin());
    if (!wall || wall->distance > hair || std::abs(dot(wall->normal, stance_.up)) > level_sine ||
        space_.engine.type(wall->piece->body) == BodyType::dynamic)
        return false;
    const Vec2 velocity = velocity_of_ground(space_, body_, {wall->piece->body, wall->point});
    if (wall->distance < hair / 4) move_by((wall->distance - hair / 2) * way_);
    mass.velocity += std::min(dot(velocity - mass.velocity, way_), 0.0) * way_;
    return true;
}

/// Lets the walker go no faster than keeps it off a slope that is too steep. If it is sliding down
/// one, it slides on.
void Stride::brake_for_slope(Vec2 before, MassObject& mass) {
    const double dt = space_.env.dt;
    const Vec2 up = stance_.up;
    const Vec2 move = dt * (mass.velocity - frame_ - stance_.gravity * dt / 2 * up);
    const Surroundings near(space_, body_, 2 * length(move), frame_, dt);
    const auto hit = near.cast({}, move / length(move), 2 * length(move));
    if (!hit || stance_.is_floor(hit->normal) || dot(hit->normal, up) < wall_cosine ||
        !must_halt_at(*hit))
        return;
    const double excess = (1 - hit->distance / length(move)) * -dot(move, hit->normal);
    const double fitting = speed_ - excess / -dot(hit->normal, way_) / dt;
    const double sliding = std::min(dot(before - frame_, way_), 0.0);
    mass.velocity += (std::min(std::max(fitting, sliding), speed_) - speed_) * way_;
    plan_ = Plan::brake;
}

/// Only two kinds of contact keep their friction: with what the walker carries and, if it has no
/// `max_slope`, with a steep slope that it could otherwise push its way up.
GripRule Stride::grip_rule() const {
    const bool grips_slopes = !gait_.max_slope && plan_ != Plan::climb && plan_ != Plan::halt;
    const auto rubs = [&engine = space_.engine, stance = stance_, grips_slopes](BodyIndex other,
                                                                                Vec2 normal) {
        const double lift = dot(normal, stance.up);
        if (lift < -pushable_cosine) return engine.type(other) == BodyType::dynamic;
        return grips_slopes && lift > pushable_cosine && !stance.is_floor(normal);
    };
    return {rubs, tread_};
}

/// The ground below, if it is no further down than a change of slope or a step explains.
std::optional<Stride::Hit> Stride::find_ground(const Surroundings& near) const {
    const double run = speed_ * space_.env.dt;
    const double climbed = std::max(stance_.rise(footing_.normal, way_), 0.0);
    const double leeway = gait_.step_height + 2 * near.slop() + run * climbed;
    const auto below = near.cast({}, -stance_.up, leeway + run * stance_.steepest());
    if (!below || is_ledge(near, *below)) return std::nullopt;
    if (!stance_.is_floor(below->normal)) {
        const bool steps_down = dot(below->normal, way_) > 0 && gait_.step_height > 0;
        return steps_down || plan_ == Plan::climb ? below : std::nullopt;
    }
    const double fall = std::max(-stance_.rise(below->normal, way_), 0.0);
    return below->distance <= leeway + run * fall ? below : std::nullopt;
}

/// At the crest of a ramp, or at a lip that is thinner than the skin, the engine can stop a flat
/// foot at a side that the cast has cleared. This takes the walker the rest of the way.
void Stride::pass_seam() {
    const auto is_seam = [&](const Touch& touch) {
        return touch.impulse > 0 && dot(touch.normal, way_) < 0 &&
               !stance_.is_floor(touch.normal) && space_.engine.inverse_mass(touch.other) == 0;
    };
    if (!is_clear_ || !space_.engine.find_touch(body_, is_seam)) return;
    const Vec2 rest = goal_ - space_.engine.state(body_).center;
    const Surroundings near(space_, body_, length(rest));
    const Vec2 shift = rest + near.skin() * stance_.up;
    if (near.overlaps(shift)) return;
    move_by(shift);
    set_velocity(planned_);
}

std::optional<Footing> Stride::finish() {
    if (plan_ == Plan::follow) pass_seam();
    const RigidState state = space_.engine.state(body_);
    const Vec2 up = stance_.up;
    if (plan_ == Plan::fly || state.removed) return std::nullopt;
    const double boost = dot(state.velocity - planned_, up);
    if (plan_ == Plan::brake) {
        const double most =
            std::max(dot(planned_ - frame_, up) - stance_.gravity * space_.env.dt, 0.0);
        set_velocity(state.velocity - std::max(dot(state.velocity - frame_, up) - most, 0.0) * up);
        return std::nullopt;
    }
    if (plan_ == Plan::halt) {
        set_velocity(velocity_of_ground(space_, body_, footing_));
        return has_footing(space_, body_, stance_) ? std::optional(footing_) : std::nullopt;
    }

    const double run = speed_ * space_.env.dt;
    const Surroundings near(space_, body_, gait_.step_height + 2 * run * stance_.steepest());
    const std::optional<Hit> below = find_ground(near);
    const bool is_struck = plan_ == Plan::follow && stance_.clears(boost, 2 * near.slop());
    if (is_struck && (!below || below->distance > near.skin())) return std::nullopt;
    if (!below) {
        // It leaves the end of a ramp level, unless it has been stopped short of that.
        const double climb = std::min(dot(planned_ - frame_, up), dot(state.velocity - frame_, up));
        if (climb > 0) set_velocity(state.velocity - climb * up);
        return std::nullopt;
    }

    Footing footing = footing_on(near, *below, up);
    if (below->distance > hair_slops * near.slop() && !state.asleep) move_by(-below->distance * up);
    const bool mounts_corner = dot(below->normal, way_) < 0 && !below->is_on_face();
    if (mounts_corner || !stance_.is_floor(footing.normal)) footing.normal = up;
    const Vec2 ground = velocity_of_ground(space_, body_, footing);
    const double speed = dot((plan_ == Plan::climb ? planned_ : state.velocity) - ground, way_);
    set_velocity(ground + along(footing, speed));
    return footing;
}

}  // namespace shapekit
