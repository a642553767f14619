// Restitution, at the moment of impact within a substep. Included once an instruction set.
//
// For a point that closes at the speed u as it strikes, the constraint is J v >= e u, with the
// contact's Jacobian and effective mass, and e the greater restitution of the two bodies.

#if defined(SHAPEKIT_DYNAMICS_RESTITUTION_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_RESTITUTION_H
#undef SHAPEKIT_DYNAMICS_RESTITUTION_H
#else
#define SHAPEKIT_DYNAMICS_RESTITUTION_H
#endif

#include "dynamics/solver/contact_constraint.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

inline constexpr float never = -1e15f;

/// When, and how fast, a point strikes within the coming substep.
struct PointImpact {
    Mask strikes;
    Wide speed;
    Wide seconds;
};

/// For a point that closes `gap` at `speed`, and gains `gain` of speed over the substep.
HWY_INLINE PointImpact impact_of(Wide gap, Wide speed, Wide gain, Wide slop, const Tuning& tuning) {
    const Wide open = max(gap, 0.0f);
    const Wide final_speed = sqrt(max(speed * speed + 2 * tuning.substep_rate * gain * open, 0.0f));
    // A little eager, so that rounding never lets the solver stop the point first.
    const Mask strikes = (speed > 0.0f) & (final_speed > tuning.restitution_threshold) &
                         ((open - 2 * Tuning::touch_slops * slop) * tuning.substep_rate <=
                          1.001f * (speed + max(gain, 0.0f)));
    return {strikes, final_speed, only(strikes, 2.0f * open / (speed + final_speed))};
}

/// The velocity gain of each body that no contact is holding against it.
HWY_INLINE PairMotion free_gains(const PairMotion& gain, const PairMotion& v,
                                 const PairMotion& free_velocity) {
    return {{only(equal(v.a.x, free_velocity.a.x), gain.a.x),
             only(equal(v.a.y, free_velocity.a.y), gain.a.y)},
            0.0f,
            {only(equal(v.b.x, free_velocity.b.x), gain.b.x),
             only(equal(v.b.y, free_velocity.b.y), gain.b.y)},
            0.0f};
}

/// The bounces of one row in the coming substep.
///
/// Points that strike together, such as a box's corners on two tiles, are solved together; one that
/// this sets striking waits for the next round. That adds no energy, and is not warm-started. It
/// all happens at the start of the substep, and the bodies are set back by what they would wrongly
/// gain before the true moment, so that they end the substep where they should.
struct alignas(32) Restitution {
    PerPoint
        target;  ///< The speed of parting that each point needs; far below 0 if it does not strike.
    PerPoint seconds;
    PerPoint impulse;
    std::uint32_t lanes;

    /// Finds the points that strike, and tells whether any does.
    HWY_INLINE bool find_impacts(const ContactConstraint& row, const Bodies& bodies,
                                 const Tuning& tuning) {
        lanes = 0;
        if (!row.has_restitution) return false;
        const Wide restitution = max(gather(bodies.material.data(), row.slot_a).restitution,
                                     gather(bodies.material.data(), row.slot_b).restitution);
        const PairMotion velocity = row.read(bodies.velocity.data());
        const PairMotion gains = free_gains(row.read(bodies.velocity_gain.data()), velocity,
                                            row.read(bodies.free_velocity.data()));
        const Wide gain = -row.along_normal(gains).first;
        const PerPoint speed = row.along_normal(velocity);
        const PerPoint gap = row.gaps_after(bodies.delta_position.data());
        const PointImpact first = impact_of(gap.first, -speed.first, gain, row.slop, tuning);
        const PointImpact second = impact_of(gap.second, -speed.second, gain, row.slop, tuning);
        const Mask bouncy = restitution > 0.0f;
        target = {
            select(first.strikes & bouncy, speed.first + (1.0f + restitution) * first.speed, never),
            select(second.strikes & bouncy, speed.second + (1.0f + restitution) * second.speed,
                   never)};
        seconds = {first.seconds, second.seconds};
        impulse = {0.0f, 0.0f};
        lanes = bits((first.strikes | second.strikes) & bouncy) & (row.dynamic_a | row.dynamic_b);
        return lanes != 0;
    }

    /// One pass towards the targets. Tells whether it changed anything worth another.
    HWY_INLINE bool solve(const ContactConstraint& row, Bodies& bodies) {
        if (lanes == 0) return false;
        PairMotion velocity = row.read(bodies.velocity.data());
        const PerPoint speed = row.along_normal(velocity);
        const PerPoint wanted =
            row.solve_block({speed.first - target.first, speed.second - target.second}, impulse);
        const Mask worth =
            abs(wanted.first) + abs(wanted.second) > 1e-4f * (impulse.first + impulse.second);
        const PerPoint change{only(worth, wanted.first), only(worth, wanted.second)};
        impulse = {impulse.first + change.first, impulse.second + change.second};
        PairMotion free_velocity = row.read(bodies.free_velocity.data());
        row.apply_normal(velocity, change);
        row.apply_normal(free_velocity, change);
        row.write(velocity, bodies.velocity.data(), lanes & bits(worth));
        row.write(free_velocity, bodies.free_velocity.data(), lanes & bits(worth));
        return (lanes & bits(worth)) != 0;
    }

    /// Adds friction, and sets the bodies back.
    HWY_INLINE void finish(ContactConstraint& row, Bodies& bodies) const {
        if (lanes == 0) return;
        PairMotion velocity = row.read(bodies.velocity.data());
        PairMotion free_velocity = row.read(bodies.free_velocity.data());
        PairMotion delta = row.read(bodies.delta_position.data());
        const Wide limit = row.friction * (impulse.first + impulse.second);
        const Wide friction =
            clamp(-row.along_tangent(velocity) * row.friction_mass, -limit, limit);
        row.apply_friction(velocity, friction);
        row.apply_friction(free_velocity, friction);
        row.apply_normal(delta, {-seconds.first * impulse.first, -seconds.second * impulse.second});
        row.apply_friction(delta, -max(seconds.first, seconds.second) * friction);
        row.write(velocity, bodies.velocity.data(), lanes);
        row.write(free_velocity, bodies.free_velocity.data(), lanes);
        row.write(delta, bodies.delta_position.data(), lanes);
        row.restitution_total += impulse.first + impulse.second;
    }
};

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
