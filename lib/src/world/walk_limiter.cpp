#include "world/walk_limiter.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>
#include <utility>

#include "world/pair_filter.h"

namespace shapekit {
namespace {

/// How many times its own weight a walker pushes with.
constexpr double strength = 2;

/// In metres a second squared: the g of those weights wherever gravity is weaker.
constexpr double least_gravity = 10;

/// A contact is a floor or a ceiling if more of its normal than this is along gravity.
constexpr double floor_cosine = 0.7;

/// How long a contact still limits a walker after it has ended.
constexpr double memory_seconds = 0.5;

/// The most speed that a walker can gain in one direction in a step.
struct SpeedLimit {
    Vec2 direction;
    double gain;
};

Vec2 clamp_to(Vec2 gain, std::span<const SpeedLimit> limits) {
    for (const SpeedLimit& limit : limits)
        gain = gain - std::max(0.0, dot(gain, limit.direction) - limit.gain) * limit.direction;
    // In a corner, sliding along one side leads into the other.
    for (const SpeedLimit& limit : limits) {
        const double along = dot(gain, limit.direction);
        if (along > limit.gain) gain = limit.gain / along * gain;
    }
    return gain;
}

/// Something that keeps a walker from going in a direction.
struct Resistance {
    Vec2 direction;
    double inverse_mass;
};

/// Against the force that the joint put on the body in the last step, if it put any.
std::optional<Resistance> resistance_of(const Space& space, JointIndex joint, BodyIndex body) {
    const JointSettings& settings = space.joints[joint];
    const Vec2 force = space.joints.state(joint).force;
    if (length(force) == 0) return std::nullopt;
    const bool is_b = space.bodies.index_of(settings.b) == body;
    const std::optional<BodyId> other = is_b ? settings.a : settings.b;
    return Resistance{(is_b ? -force : force) / length(force),
                      other ? space.engine.inverse_mass(space.bodies.index_of(*other)) : 0};
}

bool may_rebound(const Space& space, BodyIndex body, BodyIndex other) {
    return space.engine.type(other) == BodyType::dynamic || space.bodies[body].restitution > 0 ||
           space.bodies[other].restitution > 0;
}

}  // namespace

void WalkLimiter::end_step(const Space& space) {
    last_held_ = std::exchange(held_, {});
    for (auto& [body, blockers] : last_held_)
        for (WalkContact& blocker : blockers) blocker.age += space.env.dt;
}

std::vector<WalkLimiter::WalkContact> WalkLimiter::blockers_of(const Space& space, BodyIndex body) {
    std::vector<WalkContact> touched;
    space.engine.find_touch(body, [&](const Touch& touch) {
        touched.push_back({touch.other, -touch.normal});
        return false;
    });
    std::ranges::sort(touched, {}, [](const WalkContact& contact) {
        return std::tuple(contact.other, contact.normal.x, contact.normal.y);
    });
    std::vector<WalkContact> blockers = touched;
    for (const WalkContact& blocker : last_held_[body]) {
        if (may_rebound(space, body, blocker.other) &&
            std::ranges::find(touched, blocker.other, &WalkContact::other) == touched.end())
            blockers.push_back(blocker);
    }
    std::erase_if(blockers, [&](const WalkContact& blocker) {
        return blocker.age > memory_seconds || space.engine.state(blocker.other).removed ||
               (space.env.map_view && are_stacked(space, body, blocker.other));
    });
    return blockers;
}

void WalkLimiter::limit_velocity(const Space& space, BodyIndex body, Vec2 wanted,
                                 const std::optional<Stance>& stance, MassObject& mass) {
    mass.velocity = wanted;
    const Vec2 gain = wanted - space.engine.state(body).velocity;
    const double gain_per_weight =
        std::max(length(space.env.gravity), least_gravity * space.env.meter) * space.env.dt;
    if (length(gain) <= strength * gain_per_weight) return;

    std::vector<WalkContact> blockers = blockers_of(space, body);
    std::vector<SpeedLimit> limits;
    const auto limit = [&](const Resistance& each) {
        const Vec2 up = stance ? stance->up : Vec2{};
        const double upright = dot(each.direction, up);
        if (std::abs(upright) > floor_cosine || (stance && stance->is_floor(-each.direction)))
            return;
        const Vec2 level = each.direction - upright * up;
        const double other = each.inverse_mass;
        const double load = other > 0 ? space.engine.inverse_mass(body) / other : 0;
        limits.push_back({level / length(level), (strength + load) * gain_per_weight});
    };
    for (const WalkContact& blocker : blockers)
        limit({blocker.normal, space.engine.inverse_mass(blocker.other)});
    for (const JointIndex joint : space.engine.joints_of(body))
        if (const auto pull = resistance_of(space, joint, body)) limit(*pull);
    const Vec2 allowed = clamp_to(gain, limits);
    const Vec2 denied = gain - allowed;
    if (dot(denied, denied) == 0) return;
    held_[body] = std::move(blockers);
    // The push is a force over the step: as an impulse it would make the walker bounce off.
    const Vec2 pressing = dot(allowed, denied) / dot(denied, denied) * denied;
    mass.velocity = wanted - denied - pressing;
    mass.acceleration += pressing / space.env.dt;
}

}  // namespace shapekit
