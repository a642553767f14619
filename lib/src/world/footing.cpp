#include "world/footing.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "geometry/elementary.h"

namespace shapekit {
namespace {

/// In radians: the steepest floor of a body without a `max_slope`.
constexpr double usual_max_slope = 0.8;

/// In slops: a body that stays this near its ground still stands, as it still touches.
constexpr double standing_slops = 2;

Footing footing_at(const Touch& touch) {
    return {touch.other, touch.arm, touch.normal,
            Footing::along(touch.normal, touch.surface_velocity), touch.slop};
}

bool stays(const Space& space, BodyIndex body, const Stance& stance, const Touch& touch) {
    const Vec2 own = velocity_at(space.engine.state(body), touch.arm);
    const double parting =
        dot(own - velocity_of_ground(space, body, footing_at(touch)), touch.normal);
    return !stance.clears(parting, standing_slops * touch.slop - touch.gap);
}

/// A slope that presses on the body from the left and one from the right make a level floor.
std::optional<Footing> find_wedge(const Space& space, BodyIndex body, const Stance& stance) {
    constexpr double least_lift = 0.1;
    std::array<bool, 2> sides{};
    std::optional<Footing> footing;
    space.engine.find_touch(body, [&](const Touch& touch) {
        const double lift = dot(touch.normal, stance.up);
        if (touch.impulse <= 0 || lift < -least_lift || !stays(space, body, stance, touch))
            return false;
        sides.at(cross(stance.up, touch.normal) > 0 ? 0 : 1) = true;
        // The arm only makes the choice independent of the order of the engine's pairs.
        if (lift > least_lift &&
            (!footing || std::tie(touch.other, touch.arm.x, touch.arm.y) <
                             std::tie(footing->ground, footing->arm.x, footing->arm.y)))
            footing = Footing{touch.other, touch.arm, stance.up, {}, touch.slop};
        return false;
    });
    return sides[0] && sides[1] ? footing : std::nullopt;
}

}  // namespace

std::optional<Stance> Stance::of(const Space& space, BodyIndex body, const Gait& gait) {
    const Vec2 gravity = space.bodies[body].gravity_scale * space.env.gravity.xy;
    if (gravity == Vec2{} || space.engine.type(body) != BodyType::dynamic) return std::nullopt;
    constexpr double least_cosine = 0.02;  // A wall is never a floor.
    const double cosine = portable::cos(gait.max_slope.value_or(usual_max_slope) + slope_tolerance);
    return Stance{gravity / -length(gravity), length(gravity),
                  std::clamp(cosine, least_cosine, 1 - 1e-6)};
}

double Stance::steepest() const {
    return std::sqrt(1 - floor_cosine * floor_cosine) / floor_cosine;
}

Vec2 velocity_of_ground(const Space& space, BodyIndex body, const Footing& footing) {
    if (space.engine.type(footing.ground) == BodyType::fixed) return {};
    const RigidState ground = space.engine.state(footing.ground);
    return velocity_at(ground, space.engine.state(body).center + footing.arm - ground.center);
}

bool is_leaving(const Space& space, BodyIndex body, const Stance& stance, const Footing& footing,
                Vec2 velocity) {
    const double parting = dot(velocity - velocity_of_ground(space, body, footing), footing.normal);
    return stance.clears(parting, standing_slops * footing.slop);
}

std::optional<Footing> find_footing(const Space& space, BodyIndex body, const Stance& stance) {
    // The later keys only make the choice independent of the order of the engine's pairs.
    const auto rank = [&](const Touch& touch) {
        return std::tuple(touch.impulse > 0, std::round(1e3 * dot(touch.normal, stance.up)),
                          touch.impulse, touch.other, touch.arm.x, touch.arm.y);
    };
    std::optional<Touch> best;
    space.engine.find_touch(body, [&](const Touch& touch) {
        if (stance.is_floor(touch.normal) && (!best || rank(touch) > rank(*best)) &&
            stays(space, body, stance, touch))
            best = touch;
        return false;
    });
    return best ? footing_at(*best) : find_wedge(space, body, stance);
}

bool has_footing(const Space& space, BodyIndex body, const Stance& stance) {
    const auto bears = [&](const Touch& touch) {
        return stance.is_floor(touch.normal) && stays(space, body, stance, touch);
    };
    return space.engine.find_touch(body, bears) || find_wedge(space, body, stance);
}

}  // namespace shapekit
