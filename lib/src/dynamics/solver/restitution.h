// Finds the points that strike in a substep, and bounces those that the impact solver does not
// take. Included once an instruction set.
//
// For a point that closes at the speed u as it strikes, the constraint is J v >= e u, with the
// contact's Jacobian and effective mass, and e its restitution. The impulse is not warm-started.

#if defined(SHAPEKIT_DYNAMICS_RESTITUTION_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_RESTITUTION_H
#undef SHAPEKIT_DYNAMICS_RESTITUTION_H
#else
#define SHAPEKIT_DYNAMICS_RESTITUTION_H
#endif

#include "dynamics/solver/contact_constraint.h"
#include "dynamics/solver/solver_bodies.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

/// Whether a point that parts at `speed` reaches the other piece in this substep, faster than the
/// impulse that it holds accounts for.
HWY_INLINE Mask strikes(const ContactConstraint& c, Wide gap, Wide speed, Wide held, Wide mass,
                        const Tuning& tuning) {
    // A little eager, so that rounding never lets the contact stop the point first.
    return ((speed + c.strike_speed) * mass < -held) &
           ((gap - 2 * Tuning::touch_slops * c.slop) * tuning.substep_rate <= -1.001f * speed);
}

/// How much of the approach at the end of this substep is what gravity and forces added in it.
HWY_INLINE Wide approach_gained(const ContactConstraint& c, const PairMotion& v,
                                const PairMotion& free, const SolverBodies& bodies) {
    const PairMotion gain = c.read(bodies.velocity_gain);
    const Wide2 a{only(equal(v.a.x, free.a.x), gain.a.x), only(equal(v.a.y, free.a.y), gain.a.y)};
    const Wide2 b{only(equal(v.b.x, free.b.x), gain.b.x), only(equal(v.b.y, free.b.y), gain.b.y)};
    return dot(c.normal, a - b);
}

/// How fast, and how long into the substep, a point strikes.
struct PointImpact {
    Wide speed;
    Wide seconds;

    HWY_INLINE PointImpact(Wide gap, Wide end_speed, Wide gain, const Tuning& tuning) {
        const Wide open = max(gap, 0.0f);
        const Wide start = -end_speed - gain;
        speed = sqrt(max(start * start + 2 * tuning.substep_rate * gain * open, 0.0f));
        seconds = 2.0f * open / max(start + speed, tuning.restitution_threshold);
    }
};

/// Bounces the points `first` and `second`, as if the pair touched nothing else. The impulse acts
/// for the whole substep, so the bodies are set back by what they gain before the true moment.
HWY_INLINE void bounce(ContactConstraint& c, Mask first, Mask second, PerPoint gap,
                       const SolverBodies& bodies, const Tuning& tuning) {
    PairMotion velocity = c.read(bodies.velocity);
    PairMotion free = c.read(bodies.free_velocity);
    const Wide gain = approach_gained(c, velocity, free, bodies);
    const PerPoint speed = c.along_normal(free);
    const PointImpact one(gap.first, speed.first, gain, tuning);
    const PointImpact two(gap.second, speed.second, gain, tuning);
    const Wide change = -1.0f - c.restitution;
    const PerPoint p = c.solve_block(
        {select(first, change * one.speed, never), select(second, change * two.speed, never)},
        {0.0f, 0.0f});
    c.apply_normal(free, p);
    const Wide limit = c.friction * (p.first + p.second);
    const Wide friction = clamp(-c.along_tangent(free) * c.friction_mass, -limit, limit);
    c.apply_friction(free, friction);
    c.write(free, bodies.free_velocity);

    c.apply_normal(velocity, p);
    c.apply_friction(velocity, friction);
    c.write(velocity, bodies.velocity);

    const PerPoint seconds{only(first, one.seconds), only(second, two.seconds)};
    PairMotion delta = c.read(bodies.delta_position);
    c.apply_normal(delta, {-seconds.first * p.first, -seconds.second * p.second});
    c.apply_friction(delta, -max(seconds.first, seconds.second) * friction);
    c.write(delta, bodies.delta_position);
    c.impact_total += p.first + p.second;
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
