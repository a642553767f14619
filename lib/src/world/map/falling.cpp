#include "world/map/falling.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace shapekit {
namespace {

// In metres and seconds.
constexpr double touching_gap = 1e-6;
constexpr double least_bounce_speed = 1;
constexpr double step_height = 0.02;  ///< A body rides over a lower rise without hitting it.

constexpr double gentle_crease_cosine = 0.94;  ///< Of 20 degrees.

/// One body's move up or down in a step.
class Fall {
public:
    Fall(Stage& stage, BodyIndex body, Footing& footing)
        : stage_(stage),
          body_(body),
          footing_(footing),
          level_(stage.levels[body]),
          state_(stage.engine.state(body)),
          gravity_(-stage.gravity.up * stage.traits(body).gravity_scale) {}

    void take(std::span<const Stacking> stackings, ContactLog& log);

private:
    struct Blow {
        double speed = 0;
        double impulse = 0;
    };

    void move_freely();
    bool stop_at_rise();
    double find_floor(std::span<const Stacking> stackings, double ground);
    void meet_ceiling(const Stacking& stacking, double floor, ContactLog& log);
    void stop_under_riders();
    void round_crease(double lift);
    double gained_since_landing() const;
    Blow land(const Raised& normal);
    void speed_up(BodyIndex body, const Raised& gain);
    Raised floor_normal() const;

    Stage& stage_;
    BodyIndex body_;
    Footing& footing_;
    Level& level_;
    RigidState state_;
    double gravity_;
};

void Fall::move_freely() {
    if (!level_.standing) level_.climb -= gravity_ * stage_.step_seconds;
    level_.elevation += (footing_.start_climb + level_.climb) / 2 * stage_.step_seconds;
}

/// The engine knows nothing of hills, so a body that ran into one is taken back to where it did.
bool Fall::stop_at_rise() {
    const Raised move = Raised{state_.center, level_.elevation} - footing_.start;
    if (stage_.ground.is_flat() || move.flat == Vec2{}) return false;
    const std::optional<double> fraction =
        stage_.ground.sweep(footing_.start + step_height * stage_.meter * upwards, move);
    if (!fraction) return false;
    const Vec2 back = (*fraction - 1) * move.flat;
    stage_.engine.set_pose(body_, {state_.pose.position + back, state_.pose.angle});
    state_ = stage_.engine.state(body_);
    level_.elevation = stage_.ground.height(state_.center);
    return true;
}

/// The height of the highest thing below, which becomes its support.
double Fall::find_floor(std::span<const Stacking> stackings, double ground) {
    double floor = ground;
    for (const Stacking& stacking : stackings) {
        if (!stacking.other_is_below || stage_.levels[stacking.other].top() <= floor) continue;
        floor = stage_.levels[stacking.other].top();
        footing_.support = stacking.other;
    }
    return floor;
}

void Fall::stop_under_riders() {
    if (level_.top() <= footing_.highest_top) return;
    level_.elevation = footing_.highest_top - level_.height;
    level_.climb = std::min(level_.climb, 0.0);
}

/// A height map's gentle creases stand for a smooth curve, which takes no energy. So this gives the
/// body what it is about to lose in turning, less the work of the `lift` that put it on the ground.
void Fall::round_crease(double lift) {
    if (stage_.ground.is_flat() || footing_.support || footing_.walking) return;
    const Raised before = stage_.ground.normal(footing_.start.flat);
    const Raised normal = stage_.ground.normal(state_.center);
    if (normal == before || dot(normal, before) < gentle_crease_cosine) return;
    const Raised velocity{state_.velocity, level_.climb};
    const double parting = dot(velocity, normal);
    const double left = length(velocity - parting * normal);
    // The turn is spread over the next step, which lifts it a little more.
    lift -= parting * stage_.step_seconds / 2 * (1 / normal.up - normal.up);
    const double already_lost = dot(velocity, before);
    const double due = dot(velocity, velocity) - already_lost * already_lost - 2 * gravity_ * lift;
    const double hop = hop_speed * stage_.meter;
    if (parting > hop || left < hop || due <= 0) return;
    speed_up(body_, (std::sqrt(due) / left - 1) * velocity);
}

void Fall::meet_ceiling(const Stacking& stacking, double floor, ContactLog& log) {
    const Level& above = stage_.levels[stacking.other];
    const double top = std::max(level_.elevation, floor) + level_.height;
    if (top < above.elevation - touching_gap * stage_.meter) return;
    const double speed = std::max(0.0, level_.climb - above.climb);
    const double restitution =
        speed > least_bounce_speed * stage_.meter
            ? std::max(stage_.traits(body_).restitution, stage_.traits(stacking.other).restitution)
            : 0;
    level_.elevation = above.elevation - level_.height;
    level_.climb -= (1 + restitution) * speed;
    log.add({{stage_.party(body_), stage_.party(stacking.other)},
             {stacking.point, above.elevation},
             upwards,
             0,
             speed,
             (1 + restitution) * speed / stage_.engine.inverse_mass(body_)});
}

void Fall::speed_up(BodyIndex body, const Raised& gain) {
    const RigidState state = stage_.engine.state(body);
    if (gain.flat != Vec2{})
        stage_.engine.set_velocity(body, state.velocity + gain.flat, state.angular_velocity);
    stage_.levels[body].climb += gain.up;
}

/// How much of its downward speed it would only have gained after meeting the floor.
double Fall::gained_since_landing() const {
    const double drop = std::max(0.0, footing_.start.up - level_.elevation);
    const double squared = footing_.start_climb * footing_.start_climb + 2 * gravity_ * drop;
    return level_.standing || squared < 0 ? 0 : std::max(0.0, -level_.climb - std::sqrt(squared));
}

Fall::Blow Fall::land(const Raised& normal) {
    const std::optional<BodyIndex> support = footing_.support;
    const Raised relative =
        Raised{state_.velocity, level_.climb} - velocity_under(stage_, support, state_.center);
    const double closing = std::max(0.0, -dot(relative, normal));
    const double speed = std::max(0.0, closing - gained_since_landing() * normal.up);
    double restitution = stage_.traits(body_).restitution;
    if (support) restitution = std::max(restitution, stage_.traits(*support).restitution);
    if (speed <= least_bounce_speed * stage_.meter) restitution = 0;

    const double own = stage_.engine.inverse_mass(body_);
    const double other = support ? stage_.engine.inverse_mass(*support) : 0;
    const double other_lift = support && !stage_.levels[*support].standing ? other : 0;
    const double impulse = (closing + restitution * speed) / (own + other_lift);
    const Raised slip = relative - dot(relative, normal) * normal;
    const double grip = footing_.walking ? 0 : friction_between(stage_, body_, support);
    const Raised total = impulse * normal + at_most(-1 / (own + other) * slip, grip * impulse);
    speed_up(body_, own * total);
    if (support && other > 0) speed_up(*support, {-other * total.flat, -other_lift * total.up});
    level_.standing = restitution == 0;
    return {speed, impulse};
}

Raised Fall::floor_normal() const {
    return footing_.support ? upwards : stage_.ground.normal(state_.center);
}

void Fall::take(std::span<const Stacking> stackings, ContactLog& log) {
    move_freely();
    const bool stopped = stop_at_rise();
    const double ground = stage_.ground.height(state_.center);
    const std::optional<BodyIndex> last_support = std::exchange(footing_.support, std::nullopt);
    const double floor = find_floor(stackings, ground);
    stop_under_riders();
    for (const Stacking& stacking : stackings)
        if (!stacking.other_is_below) meet_ceiling(stacking, floor, log);

    double cling = level_.standing ? hop_speed * stage_.meter * stage_.step_seconds : 0;
    if (level_.standing && footing_.walking) cling += length(state_.center - footing_.start.flat);
    if (level_.elevation > floor + cling) {
        level_.standing = false;
        footing_.support.reset();
        return;
    }

    const double lift = floor - level_.elevation;
    level_.elevation = floor;
    Blow blow{0, footing_.pressure};
    if (!level_.standing || stopped || footing_.support != last_support) {
        blow = land(floor_normal());
    } else {
        round_crease(lift);
    }
    if (level_.standing && footing_.support) level_.climb = stage_.levels[*footing_.support].climb;

    const auto log_floor = [&](std::optional<BodyIndex> below, Vec2 point, const Raised& normal) {
        log.add({{below ? stage_.party(*below) : Party::of(terrain_id), stage_.party(body_)},
                 {point, floor},
                 normal,
                 0,
                 blow.speed,
                 below == footing_.support ? blow.impulse : 0,
                 stage_.traits(body_).sensor});
    };
    const double reached = floor - touching_gap * stage_.meter;
    if (ground >= reached)
        log_floor(std::nullopt, state_.center, stage_.ground.normal(state_.center));
    for (const Stacking& stacking : stackings) {
        if (stacking.other_is_below && stage_.levels[stacking.other].top() >= reached)
            log_floor(stacking.other, stacking.point, upwards);
    }
}

}  // namespace

void fall(Stage& stage, BodyIndex body, Footing& footing, std::span<const Stacking> stackings,
          ContactLog& log) {
    Fall(stage, body, footing).take(stackings, log);
}

}  // namespace shapekit
