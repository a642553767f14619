// Prepares contact constraints from manifolds, and stores their results back. Included once an
// instruction set.

#if defined(SHAPEKIT_DYNAMICS_CONTACT_SETUP_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_CONTACT_SETUP_H
#undef SHAPEKIT_DYNAMICS_CONTACT_SETUP_H
#else
#define SHAPEKIT_DYNAMICS_CONTACT_SETUP_H
#endif

#include <hwy/cache_control.h>

#include "dynamics/solver/position_correction.h"
#include "dynamics/solver/solver_bodies.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

/// An entry of J M^-1 J', for two rows of J along one direction with these lever arms.
HWY_INLINE Wide response(const ContactConstraint& c, Wide a, Wide b, Wide other_a, Wide other_b) {
    return (c.inverse_mass_a + c.inverse_mass_b) +
           (c.inverse_inertia_a * a * other_a + c.inverse_inertia_b * b * other_b);
}

/// One row of the schedule.
struct RowLanes {
    const PairIndex* pairs;
    const std::uint32_t* a;
    const std::uint32_t* b;
    std::uint32_t filled;   ///< A bit for each lane.
    std::uint32_t nowhere;  ///< An offset that may be written and is never read.
};

HWY_INLINE void set_offsets(Offsets& read, Offsets& write, const std::uint32_t* offsets,
                            Mask dynamic, std::uint32_t nowhere) {
    const hn::RebindToUnsigned<Tag> tag;
    const auto given = hn::LoadU(tag, offsets);
    hn::StoreU(given, tag, read.bytes.data());
    hn::StoreU(hn::IfThenElse(hn::RebindMask(tag, dynamic.raw), given, hn::Set(tag, nowhere)), tag,
               write.bytes.data());
}

HWY_INLINE void set_bodies(ContactConstraint& c, const RowLanes& row, const SolverBodies& bodies,
                           const PairMaterialOf<Wide>& material, const Tuning& tuning) {
    const auto a = gather(bodies.mass.data(), ByteOffsets{row.a});
    const auto b = gather(bodies.mass.data(), ByteOffsets{row.b});
    set_offsets(c.body_a, c.write_a, row.a, a.inverse_mass > 0.0f, row.nowhere);
    set_offsets(c.body_b, c.write_b, row.b, b.inverse_mass > 0.0f, row.nowhere);
    c.inverse_mass_a = a.inverse_mass;
    c.inverse_inertia_a = a.inverse_inertia;
    c.inverse_mass_b = b.inverse_mass;
    c.inverse_inertia_b = b.inverse_inertia;
    c.dynamic_a = bits(a.inverse_mass > 0.0f) & row.filled;
    c.dynamic_b = bits(b.inverse_mass > 0.0f) & row.filled;
    c.mass_scale = select(min(a.inverse_mass, b.inverse_mass) > 0.0f, tuning.mass_scale,
                          tuning.static_mass_scale);
    c.island_impacts = max(a.island_impacts, b.island_impacts);
    c.friction = material.friction;
    c.restitution = material.restitution;
    const Wide share = select(material.restitution > 0.0f, 1.0f, max(a.unevenness, b.unevenness));
    c.may_strike = bits(share > 0.0f);
    c.strike_speed = select(share > 0.0f, tuning.restitution_threshold / share, never);
}

HWY_INLINE void set_effective_masses(ContactConstraint& c) {
    const auto [a1, a2] = c.arm_a;
    const auto [b1, b2] = c.arm_b;
    c.mass = {1.0f / response(c, a1, b1, a1, b1), 1.0f / response(c, a2, b2, a2, b2)};
    c.coupling = response(c, a1, b1, a2, b2);
    c.friction_mass =
        1.0f / response(c, c.friction_arm_a, c.friction_arm_b, c.friction_arm_a, c.friction_arm_b);
    // Points too near each other to tell apart get no guess, and are solved in turn.
    const Wide carried = c.coupling * c.mass.second;
    const Wide independence = 1.0f - c.coupling * c.mass.first * carried;
    c.inverse_row.first = only(independence > 1e-4f, c.mass.first / independence);
    c.inverse_row.second = -carried * c.inverse_row.first;
}

/// Applies `sign` times the impulses that the constraint holds.
HWY_INLINE void apply_held(const ContactConstraint& c, float sign, Twist* velocities) {
    PairMotion m = c.read(velocities);
    c.apply_normal(m, {sign * c.impulse.first, sign * c.impulse.second});
    c.apply_friction(m, sign * c.friction_impulse);
    c.write(m, velocities);
}

/// Takes up the points of the manifolds, and `share` of their impulses. Returns the overlap that is
/// allowed.
HWY_INLINE Wide set_points(ContactConstraint& c, const Manifold* manifolds, const PairIndex* at,
                           float share) {
    const auto normal = gather(manifolds, at, &Manifold::normal);
    c.normal = xy(normal);
    c.slop = normal.slop;
    const auto arms = gather(manifolds, at, &Manifold::arms);
    c.arm_a = {arms.a1, arms.a2};
    c.arm_b = {arms.b1, arms.b2};
    const auto gaps = gather(manifolds, at, &Manifold::gaps);
    c.friction_arm_a = gaps.friction_arm_a;
    c.friction_arm_b = gaps.friction_arm_b;
    c.start_gap = {gaps.first, gaps.second};
    const auto impulses = gather(manifolds, at, &Manifold::impulses);
    c.impulse = {share * impulses.first, share * impulses.second};
    c.friction_impulse = share * impulses.friction;
    c.last_total = impulses.total;
    set_effective_masses(c);
    return normal.allowed_overlap;
}

HWY_INLINE void prefetch_pairs(const PairIndex* at, const Pairs& pairs) {
    for (std::uint32_t i = 0; i < width; ++i) {
        hwy::Prefetch(&pairs.manifolds[at[i]]);
        hwy::Prefetch(&pairs.materials[at[i]]);
    }
}

HWY_INLINE void prepare(ContactConstraint& c, const RowLanes& row, const Pairs& pairs,
                        const SolverBodies& bodies, const Tuning& tuning) {
    const auto material = gather(pairs.materials.data(), row.pairs);
    set_bodies(c, row, bodies, material, tuning);
    Wide allowed = set_points(c, pairs.manifolds.data(), row.pairs, 1 / tuning.refinement);
    if (tuning.refinement > 1) {
        // Stiffening must not raise the force, so it allows the overlap that it would undo.
        const Wide before = min(material.refinement / tuning.refinement, 1.0f);
        const Wide depth = max(-min(c.start_gap.first, c.start_gap.second) - allowed, 0.0f);
        allowed += only(before > 0.0f, depth * (1.0f - before * before));
    }
    c.conveys = !pairs.surface_velocities.empty();
    if (c.conveys) c.surface_velocity = xy(gather(pairs.surface_velocities.data(), row.pairs));
    c.striking = 0;
    c.total = {0.0f, 0.0f};
    c.friction_total = c.impact_total = 0.0f;

    c.allowed_overlap = {clamp(-c.start_gap.first, 0.0f, allowed),
                         clamp(-c.start_gap.second, 0.0f, allowed)};
    c.has_allowed_overlap = any(allowed > 0.0f);
    if (c.has_allowed_overlap || c.dynamic_a != c.dynamic_b)
        correct_positions(c, allowed, bodies.delta_position, tuning);
    // The warm start: integrating velocities then applies the stored impulses in the first substep,
    // just as later ones apply their predecessor's.
    apply_held(c, -1, bodies.free_velocity);
}

/// The overlap, in slops, at which soft contacts of the usual substep hold the impulses `p`. In
/// balance p = scale (p - m bias_rate C), and so -C = K p (1 - scale) / (scale bias_rate).
HWY_INLINE Wide sag_under(const ContactConstraint& c, PerPoint p, const Tuning& tuning) {
    const Wide speed = max(p.first / c.mass.first + c.coupling * p.second,
                           p.second / c.mass.second + c.coupling * p.first);
    return speed * (1.0f - c.mass_scale) * (tuning.refinement / tuning.bias_rate) /
           (c.mass_scale * c.slop);
}

HWY_INLINE void store_results(const ContactConstraint& c, Pairs& pairs, const PairIndex* at,
                              PerPoint gap, const Tuning& tuning) {
    Manifold* manifolds = pairs.manifolds.data();
    scatter({c.friction_arm_a, c.friction_arm_b, gap.first, gap.second}, manifolds, at,
            &Manifold::gaps);
    // Warm-starting with an impact's impulse would apply it twice and part the bodies. So the
    // stored impulse is limited by the steady load: this step's total, and the last step's.
    const Wide load =
        clamp(c.total.first + c.total.second, 0.0f, Tuning::load_growth * c.last_total);
    const Wide held = c.impulse.first + c.impulse.second;
    const Wide most = Tuning::max_warm_start / static_cast<float>(tuning.substeps) * load;
    // They are stored as for the usual substep, since the next step's may differ.
    const Wide kept = tuning.refinement * select(held > most, most / held, 1.0f);
    const PerPoint stored{kept * c.impulse.first, kept * c.impulse.second};
    scatter({stored.first, stored.second, kept * c.friction_impulse, c.step_impulse()}, manifolds,
            at, &Manifold::impulses);
    auto material = gather(pairs.materials.data(), at);
    // A load counts once it has lasted two steps.
    const Wide lasting = select(c.last_total < load, c.last_total / load, 1.0f);
    const Wide sag = max(lasting * sag_under(c, stored, tuning),
                         only(material.sag > 1e-6f, 0.9f * material.sag));
    material.sag = select(equal(material.sag, jammed) & (load > 0.0f), jammed, sag);
    material.refinement = tuning.refinement;
    scatter(material, pairs.materials.data(), at);

    // Overlap that an impact left under no load is allowed too.
    const Wide depth = -min(gap.first, gap.second);
    const Wide dent = only(equal(load, 0.0f) & (depth > c.slop), depth);
    const Wide allowed = max(max(c.allowed_overlap.first, c.allowed_overlap.second), dent);
    if (c.has_allowed_overlap || any(allowed > 0.0f)) {
        // The allowance decays, so that a jammed pair comes to bear its load.
        const Wide left = min(allowed - tuning.allowance_decay_slops * c.slop, depth);
        scatter({c.normal.x, c.normal.y, c.slop, only(left > 0.1f * c.slop, left)}, manifolds, at,
                &Manifold::normal);
    }
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
