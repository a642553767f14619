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

/// When, and how fast, a point strikes within the coming substep.
struct Impact {
    Mask strikes;
    Wide speed;
    Wide seconds;
};

/// For a point that closes `gap` at `speed`, and gains `gain` of speed over the substep.
HWY_INLINE Impact impact_of(Wide gap, Wide speed, Wide gain, const Tuning& tuning) {
    const Wide open = max(gap, 0.0f);
    const Wide final_speed = sqrt(max(speed * speed + 2 * tuning.substep_rate * gain * open, 0.0f));
    // A little eager, so that rounding never lets the solver stop the point first.
    const Mask strikes = (speed > 0.0f) & (final_speed > tuning.bounce_speed) &
                         (open * tuning.substep_rate <= 1.001f * (speed + max(gain, 0.0f)));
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

/// Bounces the pairs that strike in the coming substep, and tells whether any did.
///
/// Each bounce is one impulse between two bodies, which can add no energy and is not warm-started.
/// It is applied at the start of the substep, and the bodies are set back by what they would
/// wrongly gain before the true moment, so that they end the substep where they should.
inline bool bounce(ContactRow& row, Bodies& bodies, const Tuning& tuning) {
    const Wide restitution = max(gather(bodies.material.data(), row.slot_a).w,
                                 gather(bodies.material.data(), row.slot_b).w);
    Motions velocity = row.read(bodies.velocity.data());
    Motions unforced = row.read(bodies.unforced.data());
    const Wide gain =
        -row.parting(free_kicks(row.read(bodies.kick.data()), velocity, unforced)).first;
    const Both speed = row.parting(velocity);
    const Both gap = row.gaps_after(bodies.shift.data());
    const Impact first = impact_of(gap.first, -speed.first, gain, tuning);
    const Impact second = impact_of(gap.second, -speed.second, gain, tuning);
    const Mask struck = (first.strikes | second.strikes) & (restitution > 0.0f);
    if (!any(struck)) return false;

    const Wide factor = -1.0f - restitution;
    const Both alone{only(first.strikes, -factor * first.speed * row.mass.first),
                     only(second.strikes, -factor * second.speed * row.mass.second)};
    const Both joint = row.balance({factor * first.speed, factor * second.speed}, {0.0f, 0.0f});
    const Mask both = first.strikes & second.strikes;
    const Both impulse{select(both, joint.first, alone.first),
                       select(both, joint.second, alone.second)};
    row.apply_normal(velocity, impulse);
    row.apply_normal(unforced, impulse);

    const Wide limit = row.friction * (impulse.first + impulse.second);
    const Wide friction = clamp(-row.sliding(velocity) * row.friction_mass, -limit, limit);
    row.apply_friction(velocity, friction);
    row.apply_friction(unforced, friction);

    Motions shift = row.read(bodies.shift.data());
    row.apply_normal(shift, {-first.seconds * impulse.first, -second.seconds * impulse.second});
    row.apply_friction(shift, -max(first.seconds, second.seconds) * friction);

    row.write(velocity, bodies.velocity.data(), bits(struck));
    row.write(unforced, bodies.unforced.data(), bits(struck));
    row.write(shift, bodies.shift.data(), bits(struck));
    row.total += only(struck, impulse.first + impulse.second);
    return true;
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
