#include "world/map/traction.h"

#include <algorithm>
#include <cmath>

namespace shapekit {
namespace {

constexpr int passes_for_stacks = 16;

/// In metres, or radians, a second: a smaller change is not worth keeping a body awake for.
constexpr double negligible = 1e-7;

/// The mean distance of a footprint from its centre, over its radius of gyration. It is exact for
/// a disc and within 1% for a square.
constexpr double mean_radius = 0.9428;

bool has_grip(const Stage& stage, BodyIndex body, const Footing& footing) {
    return stage.levels[body].standing && !footing.walking;
}

/// The change that friction makes to a body's angular velocity, which would otherwise be `spin`.
double spin_friction(const Stage& stage, BodyIndex body, const Footing& footing, double spin) {
    if (!stage.levels[body].standing) return 0;
    const double below =
        footing.support ? stage.engine.state(*footing.support).angular_velocity : 0;
    const double most =
        friction_between(stage, body, footing.support) * footing.pressure * mean_radius *
        std::sqrt(stage.engine.inverse_inertia(body) * stage.engine.inverse_mass(body));
    return std::clamp(below - spin, -most, most);
}

}  // namespace

void Traction::apply(Stage& stage, std::span<const BodyIndex> bodies, std::span<Footing> footings) {
    motions_.resize(footings.size());
    for (const BodyIndex body : bodies) {
        const RigidState state = stage.engine.state(body);
        const double inverse_mass = stage.engine.inverse_mass(body);
        const Vec2 gain =
            footings[body].shove + stage.step_seconds * inverse_mass * footings[body].force;
        motions_[body] = {state,
                          {state.velocity + gain, stage.levels[body].climb},
                          upwards,
                          inverse_mass,
                          -stage.gravity.up * stage.traits(body).gravity_scale / inverse_mass};
    }

    bool stacked = false;
    for (std::size_t i = bodies.size(); i-- > 0;) {
        Footing& footing = footings[bodies[i]];
        press(stage, bodies[i], footing);
        if (!has_grip(stage, bodies[i], footing)) footing.friction = {};
        stacked = stacked || (footing.support && motions_[*footing.support].inverse_mass > 0);
    }

    // Starting from the last step's friction lets a heavy body settle on a light one.
    for (const BodyIndex body : bodies) exchange(body, footings[body], footings[body].friction);
    for (int pass = stacked ? passes_for_stacks : 1; pass > 0; --pass) {
        for (const BodyIndex body : bodies)
            if (has_grip(stage, body, footings[body])) rub(stage, body, footings[body]);
    }
    for (const BodyIndex body : bodies) drive(stage, body, footings[body]);
}

/// Lets the body's weight, and its riders', bear on its support.
void Traction::press(Stage& stage, BodyIndex body, Footing& footing) {
    Motion& motion = motions_[body];
    Level& level = stage.levels[body];
    if (!footing.support) motion.normal = stage.ground.normal(motion.state.center);
    const bool lifts_off =
        !footing.support && !footing.walking &&
        dot({motion.state.velocity, level.climb}, motion.normal) > hop_speed * stage.meter;
    if (lifts_off || motion.weight < 0) level.standing = false;
    footing.pull = {};
    footing.pressure = 0;
    if (!level.standing) {
        footing.support.reset();
    } else if (footing.support) {
        footing.pressure = motion.weight * stage.step_seconds;
        motions_[*footing.support].weight += motion.weight;
    } else {
        footing.pull = motion.weight * motion.normal.up * motion.normal.flat;
        // Feet hold a walker on a slope, so only the part of its weight across the slope counts.
        const Raised down = footing.walking ? motion.normal.up * motion.normal : upwards;
        motion.velocity -= motion.weight * motion.inverse_mass * stage.step_seconds * down;
        const double sinking = -dot(motion.velocity, motion.normal);
        motion.velocity += sinking * motion.normal;
        footing.pressure = std::max(sinking, 0.0) / motion.inverse_mass;
    }
}

void Traction::exchange(BodyIndex body, const Footing& footing, const Raised& impulse) {
    motions_[body].velocity += motions_[body].inverse_mass * impulse;
    if (!footing.support) return;
    Motion& below = motions_[*footing.support];
    below.velocity -= below.inverse_mass * impulse;
}

/// Coulomb's law: friction stops the slip if it can, and otherwise opposes it with all it has.
void Traction::rub(const Stage& stage, BodyIndex body, Footing& footing) {
    const Motion& motion = motions_[body];
    Raised slip = motion.velocity - velocity_under(stage, footing.support, motion.state.center);
    double inverse_mass = motion.inverse_mass;
    if (footing.support && motions_[*footing.support].inverse_mass > 0) {
        const Motion& below = motions_[*footing.support];
        slip.flat -= below.velocity.flat - below.state.velocity;
        inverse_mass += below.inverse_mass;
    }
    Raised needed = footing.friction - 1 / inverse_mass * slip;
    needed -= dot(needed, motion.normal) * motion.normal;
    const Raised friction =
        at_most(needed, friction_between(stage, body, footing.support) * footing.pressure);
    exchange(body, footing, friction - footing.friction);
    footing.friction = friction;
}

void Traction::drive(Stage& stage, BodyIndex body, Footing& footing) const {
    const Motion& motion = motions_[body];
    const double seconds = stage.step_seconds;
    const double inverse_inertia = stage.engine.inverse_inertia(body);
    const Vec2 gain = motion.velocity.flat - footing.shove - motion.state.velocity;
    double spin_gain = seconds * inverse_inertia * footing.torque;
    spin_gain += spin_friction(stage, body, footing,
                               motion.state.angular_velocity + footing.twist + spin_gain);

    footing.free_velocity = motion.state.velocity + gain;
    footing.free_spin = motion.state.angular_velocity + spin_gain;
    Level& level = stage.levels[body];
    if (level.standing && !footing.support)
        level.climb =
            std::abs(motion.velocity.up) > negligible * stage.meter ? motion.velocity.up : 0;
    if (length(gain) <= negligible * stage.meter && std::abs(spin_gain) <= negligible) return;
    stage.engine.apply_force(body, gain / (seconds * motion.inverse_mass),
                             inverse_inertia > 0 ? spin_gain / (seconds * inverse_inertia) : 0);
}

}  // namespace shapekit
