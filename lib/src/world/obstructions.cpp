#include "world/obstructions.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace shapekit {
namespace {

/// How many times its own weight a walker presses with. The weight of a loose body is added, so
/// that it can push one that is heavier than itself.
constexpr double strength = 2;

/// In metres a second squared: what weights are reckoned by where gravity is weaker.
constexpr double least_gravity = 10;

/// A contact is a floor or a ceiling if more of its normal than this is along gravity.
constexpr double floor_cosine = 0.7;

/// How long a walker stays wary of what it no longer touches.
constexpr double wary_seconds = 0.5;

/// The most speed that a walker can gain in one direction in a step.
struct Limit {
    Vec2 way;
    double gain;
};

Vec2 within(Vec2 gain, std::span<const Limit> limits) {
    for (const Limit& limit : limits)
        gain = gain - std::max(0.0, dot(gain, limit.way) - limit.gain) * limit.way;
    // In a corner, sliding along one side leads into the other.
    for (const Limit& limit : limits) {
        const double along = dot(gain, limit.way);
        if (along > limit.gain) gain = limit.gain / along * gain;
    }
    return gain;
}

}  // namespace

std::span<const Obstructions::Side> Obstructions::sides_of(const Stage& stage, BodyIndex body) {
    if (!sides_) {
        std::vector<Side> sides;
        for (const ContactEvent& touch : stage.engine.touching()) {
            if (!touch.solid) continue;
            sides.push_back({touch.a, touch.b, touch.normal});
            sides.push_back({touch.b, touch.a, -touch.normal});
        }
        std::ranges::sort(sides, {}, [](const Side& s) { return std::pair(s.body, s.other); });
        sides_ = std::move(sides);
    }
    return std::ranges::equal_range(*sides_, body, {}, &Side::body);
}

void Obstructions::end_step(const Stage& stage) {
    sides_.reset();
    last_held_ = std::exchange(held_, {});
    for (auto& [body, sides] : last_held_)
        for (Side& side : sides) side.age += stage.step_seconds;
}

std::vector<Obstructions::Side> Obstructions::in_the_way(const Stage& stage, BodyIndex body) {
    const std::span<const Side> touched = sides_of(stage, body);
    std::vector<Side> sides(touched.begin(), touched.end());
    for (const Side& side : last_held_[body]) {
        if (std::ranges::find(touched, side.other, &Side::other) == touched.end())
            sides.push_back(side);
    }
    std::erase_if(sides, [&](const Side& side) {
        return side.age > wary_seconds || stage.engine.state(side.other).removed ||
               (stage.map_view && stage.stacked(body, side.other));
    });
    return sides;
}

void Obstructions::steer(const Stage& stage, BodyIndex body, Vec2 wanted, std::optional<Vec2> up,
                         MassObject& mass) {
    mass.velocity = wanted;
    const Vec2 gain = wanted - stage.engine.state(body).velocity;
    const double gain_per_weight =
        std::max(length(stage.gravity), least_gravity * stage.meter) * stage.step_seconds;
    if (length(gain) <= strength * gain_per_weight) return;

    std::vector<Side> sides = in_the_way(stage, body);
    std::vector<Limit> limits;
    for (const Side& side : sides) {
        const double upright = up ? dot(side.normal, *up) : 0;
        if (std::abs(upright) > floor_cosine) continue;
        const Vec2 level = side.normal - upright * up.value_or(Vec2{});
        const double other = stage.engine.inverse_mass(side.other);
        const double load = other > 0 ? stage.engine.inverse_mass(body) / other : 0;
        limits.push_back({level / length(level), (strength + load) * gain_per_weight});
    }
    const Vec2 allowed = within(gain, limits);
    const Vec2 denied = gain - allowed;
    if (dot(denied, denied) == 0) return;
    held_[body] = std::move(sides);
    // It presses with a steady force, since a blow in each step would leave it recoiling.
    const Vec2 pressing = dot(allowed, denied) / dot(denied, denied) * denied;
    mass.velocity = wanted - denied - pressing;
    mass.acceleration += pressing / stage.step_seconds;
}

}  // namespace shapekit
