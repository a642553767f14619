// Restitution, at the moment of impact within a substep. Included once an instruction set.

#if defined(SHAPEKIT_DYNAMICS_BOUNCE_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_BOUNCE_H
#undef SHAPEKIT_DYNAMICS_BOUNCE_H
#else
#define SHAPEKIT_DYNAMICS_BOUNCE_H
#endif

#include "dynamics/contact_row.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

inline constexpr float never = -1e15f;

/// When, and how fast, a point strikes within the coming substep.
struct Impact {
    Mask strikes;
    Wide speed;
    Wide seconds;
};

/// For a point that closes `gap` at `speed`, and gains `gain` of speed over the substep.
HWY_INLINE Impact impact_of(Wide gap, Wide speed, Wide gain, Wide slop, const Tuning& tuning) {
    const Wide open = max(gap, 0.0f);
    const Wide final_speed = sqrt(max(speed * speed + 2 * tuning.substep_rate * gain * open, 0.0f));
    // A little eager, so that rounding never lets the solver stop the point first.
    const Mask strikes = (speed > 0.0f) & (final_speed > tuning.bounce_speed) &
                         ((open - 2 * Tuning::touch_slops * slop) * tuning.substep_rate <=
                          1.001f * (speed + max(gain, 0.0f)));
    return {strikes, final_speed, only(strikes, 2.0f * open / (speed + final_speed))};
}

/// The kick of each body that no contact is holding against it.
HWY_INLINE Motions free_kicks(const Motions& kick, const Motions& v, const Motions& unforced) {
    return {
        {only(equal(v.a.x, unforced.a.x), kick.a.x), only(equal(v.a.y, unforced.a.y), kick.a.y)},
        0.0f,
        {only(equal(v.b.x, unforced.b.x), kick.b.x), only(equal(v.b.y, unforced.b.y), kick.b.y)},
        0.0f};
}

/// The bounces of one row in the coming substep.
///
/// Points that strike together, such as a box's corners on two tiles, are solved together; one that
/// this sets striking waits for the next round. That adds no energy, and is not warm-started. It
/// all happens at the start of the substep, and the bodies are set back by what they would wrongly
/// gain before the true moment, so that they end the substep where they should.
struct alignas(32) Bounce {
    Both
        target;  ///< The speed of parting that each point needs; far below 0 if it does not strike.
    Both seconds;
    Both impulse;
    std::uint32_t lanes;

    /// Finds the points that strike, and tells whether any does.
    HWY_INLINE bool aim(const ContactRow& row, const Bodies& bodies, const Tuning& tuning) {
        lanes = 0;
        if (!row.bouncy) return false;
        const Wide restitution = max(gather(bodies.material.data(), row.slot_a).w,
                                     gather(bodies.material.data(), row.slot_b).w);
        const Motions velocity = row.read(bodies.velocity.data());
        const Motions kicks =
            free_kicks(row.read(bodies.kick.data()), velocity, row.read(bodies.unforced.data()));
        const Wide gain = -row.parting(kicks).first;
        const Both speed = row.parting(velocity);
        const Both gap = row.gaps_after(bodies.shift.data());
        const Impact first = impact_of(gap.first, -speed.first, gain, row.slop, tuning);
        const Impact second = impact_of(gap.second, -speed.second, gain, row.slop, tuning);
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
    HWY_INLINE bool strike(const ContactRow& row, Bodies& bodies) {
        if (lanes == 0) return false;
        Motions velocity = row.read(bodies.velocity.data());
        const Both speed = row.parting(velocity);
        const Both wanted =
            row.balance({speed.first - target.first, speed.second - target.second}, impulse);
        const Mask worth =
            abs(wanted.first) + abs(wanted.second) > 1e-4f * (impulse.first + impulse.second);
        const Both change{only(worth, wanted.first), only(worth, wanted.second)};
        impulse = {impulse.first + change.first, impulse.second + change.second};
        Motions unforced = row.read(bodies.unforced.data());
        row.apply_normal(velocity, change);
        row.apply_normal(unforced, change);
        row.write(velocity, bodies.velocity.data(), lanes & bits(worth));
        row.write(unforced, bodies.unforced.data(), lanes & bits(worth));
        return (lanes & bits(worth)) != 0;
    }

    /// Adds friction, and sets the bodies back.
    HWY_INLINE void finish(ContactRow& row, Bodies& bodies) const {
        if (lanes == 0) return;
        Motions velocity = row.read(bodies.velocity.data());
        Motions unforced = row.read(bodies.unforced.data());
        Motions shift = row.read(bodies.shift.data());
        const Wide limit = row.friction * (impulse.first + impulse.second);
        const Wide friction = clamp(-row.sliding(velocity) * row.friction_mass, -limit, limit);
        row.apply_friction(velocity, friction);
        row.apply_friction(unforced, friction);
        row.apply_normal(shift, {-seconds.first * impulse.first, -seconds.second * impulse.second});
        row.apply_friction(shift, -max(seconds.first, seconds.second) * friction);
        row.write(velocity, bodies.velocity.data(), lanes);
        row.write(unforced, bodies.unforced.data(), lanes);
        row.write(shift, bodies.shift.data(), lanes);
        row.bounced += impulse.first + impulse.second;
    }
};

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
