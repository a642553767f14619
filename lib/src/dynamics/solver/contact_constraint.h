// The contact constraint, for one pair of pieces a lane. Included once an instruction set.
//
// With the normal n from a to b, and r from a body's centre of mass to a contact point:
//
//   gap              C = C0 + J d >= 0, where d is how the bodies have moved since the step began
//   Jacobian         J = [-n, -(ra x n), n, rb x n], held for the step, unless the pair is turning
//   effective mass   m = 1 / (J M^-1 J') = 1 / (1/ma + 1/mb + (ra x n)^2 / Ia + (rb x n)^2 / Ib)
//   impulse          p = max(0, p - m (J v + bias)), which changes v by M^-1 J' times its change
//   bias             C / h while apart, so that the gap may close and no more (a speculative
//                    contact); `bias_rate` C while overlapping, with p then scaled by `mass_scale`
//
// A pair's two points are solved together. They share one friction constraint, whose Jacobian has
// the tangent in place of n and whose impulse is kept within friction times (p1 + p2). On a
// conveyor its J v has the surfaces' own velocity along the tangent added.

#if defined(SHAPEKIT_DYNAMICS_CONTACT_CONSTRAINT_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_CONTACT_CONSTRAINT_H
#undef SHAPEKIT_DYNAMICS_CONTACT_CONSTRAINT_H
#else
#define SHAPEKIT_DYNAMICS_CONTACT_CONSTRAINT_H
#endif

#include "base/gather.h"
#include "dynamics/pairs.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

/// The velocities, or the displacements, of both bodies.
struct PairMotion {
    Wide2 a;
    Wide turn_a;
    Wide2 b;
    Wide turn_b;
};

/// A value for each of the two contact points.
struct PerPoint {
    Wide first;
    Wide second;
};

/// The values where `mask` is true, and elsewhere 0.
HWY_INLINE PerPoint only(Mask mask, PerPoint values) {
    return {only(mask, values.first), only(mask, values.second)};
}

/// A speed or a gap that is never reached.
inline constexpr float never = 1e15f;

struct alignas(64) ContactConstraint {
    Offsets body_a;  ///< In `SolverBodies`.
    Offsets body_b;
    Offsets write_a;  ///< The same, but nowhere for a body that is not dynamic.
    Offsets write_b;
    Wide2 normal;
    Wide inverse_mass_a;
    Wide inverse_inertia_a;
    Wide inverse_mass_b;
    Wide inverse_inertia_b;
    PerPoint arm_a;  ///< ra x n.
    PerPoint arm_b;
    Wide friction_arm_a;  ///< ra x t.
    Wide friction_arm_b;
    PerPoint mass;         ///< Effective: 1 / K11 and 1 / K22, where K = J M^-1 J'.
    Wide coupling;         ///< K12.
    PerPoint inverse_row;  ///< The first row of K's inverse.
    Wide friction_mass;
    Wide friction;
    Wide mass_scale;
    PerPoint start_gap;  ///< C0, with allowed overlap left out.
    PerPoint impulse;    ///< Of the current substep.
    Wide friction_impulse;
    PerPoint total;  ///< Of the step's impulses so far, impacts apart.
    Wide friction_total;
    std::uint32_t dynamic_a;  ///< The filled lanes whose body a is dynamic.
    std::uint32_t dynamic_b;
    std::uint32_t may_strike;  ///< Whether any lane has a finite `strike_speed`.
    std::uint32_t striking;    ///< The lanes that the impact solver is to take in this substep.
    std::uint32_t rebounding;  ///< The lanes whose impulse leapt in this step.
    bool has_allowed_overlap;
    bool has_twin;      ///< Whether the next row is of the same part and colour.
    bool conveys;       ///< Whether `surface_velocity` is set, as it is while a conveyor runs.
    Wide strike_speed;  ///< A faster approach is solved as an impact.
    Wide slop;
    Wide restitution;
    Wide island_impacts;
    PerPoint allowed_overlap;  ///< What was left out of `start_gap`.
    Wide impact_total;         ///< The step's impulses of impacts, which are not warm-started.
    Wide last_total;           ///< Of the step before.
    Wide2 surface_velocity;    ///< Of b's surface against a's.

    HWY_INLINE PairMotion read(const Twist* twists) const {
        const auto a = gather(twists, body_a);
        const auto b = gather(twists, body_b);
        return {xy(a), a.angle, xy(b), b.angle};
    }

    HWY_INLINE void write(const PairMotion& m, Twist* twists) const {
        if (dynamic_a != 0) scatter({m.a.x, m.a.y, m.turn_a, 0.0f}, twists, write_a);
        if (dynamic_b != 0) scatter({m.b.x, m.b.y, m.turn_b, 0.0f}, twists, write_b);
    }

    /// J m: how fast, or how far, the bodies part at each point.
    HWY_INLINE PerPoint along_normal(const PairMotion& m) const {
        const Wide straight = dot(normal, m.b - m.a);
        return {straight + (m.turn_b * arm_b.first - m.turn_a * arm_a.first),
                straight + (m.turn_b * arm_b.second - m.turn_a * arm_a.second)};
    }

    /// How fast the surfaces slip, at the velocities `m`.
    HWY_INLINE Wide along_tangent(const PairMotion& m) const {
        const Wide slip =
            cross(normal, m.b - m.a) + (m.turn_b * friction_arm_b - m.turn_a * friction_arm_a);
        return HWY_UNLIKELY(conveys) ? slip + cross(normal, surface_velocity) : slip;
    }

    HWY_INLINE PerPoint gaps_after(const Twist* deltas) const {
        const PerPoint moved = along_normal(read(deltas));
        return {start_gap.first + moved.first, start_gap.second + moved.second};
    }

    HWY_INLINE void apply(PairMotion& m, Wide2 linear, Wide torque_a, Wide torque_b) const {
        m.a = m.a - inverse_mass_a * linear;
        m.b = m.b + inverse_mass_b * linear;
        m.turn_a -= inverse_inertia_a * torque_a;
        m.turn_b += inverse_inertia_b * torque_b;
    }

    HWY_INLINE void apply_normal(PairMotion& m, PerPoint p) const {
        apply(m, (p.first + p.second) * normal, p.first * arm_a.first + p.second * arm_a.second,
              p.first * arm_b.first + p.second * arm_b.second);
    }

    HWY_INLINE void apply_friction(PairMotion& m, Wide p) const {
        apply(m, p * perpendicular(normal), p * friction_arm_a, p * friction_arm_b);
    }

    /// The impulses to add to `held` so that neither point's `error` (J v + bias) stays negative
    /// and neither total pulls. Guessing the first as if both pushed, then solving each against the
    /// other, gives the exact answer in every case, without a branch.
    HWY_INLINE PerPoint solve_block(PerPoint error, PerPoint held) const {
        const Wide guess =
            min(inverse_row.first * error.first + inverse_row.second * error.second, held.first);
        const Wide second = min((error.second - coupling * guess) * mass.second, held.second);
        const Wide first = min((error.first - coupling * second) * mass.first, held.first);
        return {-first, -second};
    }

    HWY_INLINE void solve_friction(PairMotion& m) {
        const Wide limit = friction * (impulse.first + impulse.second);
        const Wide next = clamp(friction_impulse - along_tangent(m) * friction_mass, -limit, limit);
        apply_friction(m, next - friction_impulse);
        friction_impulse = next;
    }

    /// Each substep: closes gaps no further than to touching, and pushes overlaps apart.
    HWY_INLINE void solve_with_bias(PairMotion& m, PerPoint gap, PerPoint speed,
                                    const Tuning& tuning) {
        const PerPoint change = solve_block(
            {speed.first + bias(gap.first, tuning), speed.second + bias(gap.second, tuning)},
            impulse);
        const PerPoint next{(impulse.first + change.first) * scale_at(gap.first),
                            (impulse.second + change.second) * scale_at(gap.second)};
        apply_normal(m, {next.first - impulse.first, next.second - impulse.second});
        impulse = next;
        total = {total.first + next.first, total.second + next.second};
    }

    /// After the last: takes back the speed that the bias gave, so that it adds no energy.
    HWY_INLINE void relax(PairMotion& m, PerPoint gap, const Tuning& tuning) {
        const PerPoint speed = along_normal(m);
        const PerPoint change =
            solve_block({speed.first + relaxed_bias(gap.first, impulse.first, tuning),
                         speed.second + relaxed_bias(gap.second, impulse.second, tuning)},
                        impulse);
        apply_normal(m, change);
        impulse = {impulse.first + change.first, impulse.second + change.second};
        total = {total.first + change.first, total.second + change.second};
    }

    /// How fast a point may close; negative where it must open.
    static HWY_INLINE Wide bias(Wide gap, const Tuning& tuning) {
        return max(max(gap * tuning.substep_rate, gap * tuning.bias_rate), -tuning.max_bias_speed);
    }

    /// The same when relaxing. A point that has not arrived keeps its speed for the moment it does.
    HWY_INLINE Wide relaxed_bias(Wide gap, Wide held, const Tuning& tuning) const {
        return max(gap - Tuning::touch_slops * slop, 0.0f) *
               select(held > 0.0f, tuning.substep_rate, 1e8f * tuning.substep_rate);
    }

    HWY_INLINE Wide scale_at(Wide gap) const { return select(gap > 0.0f, 1.0f, mass_scale); }

    /// The whole step's impulse along the normal.
    HWY_INLINE Wide step_impulse() const {
        return max(total.first + total.second, 0.0f) + impact_total;
    }
};

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
