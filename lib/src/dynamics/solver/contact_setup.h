// Prepares contact constraints from manifolds, and stores their results back. Included once an
// instruction set.

#if defined(SHAPEKIT_DYNAMICS_CONTACT_SETUP_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_CONTACT_SETUP_H
#undef SHAPEKIT_DYNAMICS_CONTACT_SETUP_H
#else
#define SHAPEKIT_DYNAMICS_CONTACT_SETUP_H
#endif

#include "dynamics/solver/position_correction.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

/// An entry of J M^-1 J', for two rows of J along one direction with these lever arms.
HWY_INLINE Wide response(const ContactConstraint& c, Wide a, Wide b, Wide other_a, Wide other_b) {
    return (c.inverse_mass_a + c.inverse_mass_b) +
           (c.inverse_inertia_a * a * other_a + c.inverse_inertia_b * b * other_b);
}

HWY_INLINE void set_materials(ContactConstraint& c, const MassAndMaterial* materials,
                              std::uint32_t lanes, const Tuning& tuning) {
    const auto a = gather(materials, c.slot_a);
    const auto b = gather(materials, c.slot_b);
    c.inverse_mass_a = a.inverse_mass;
    c.inverse_inertia_a = a.inverse_inertia;
    c.inverse_mass_b = b.inverse_mass;
    c.inverse_inertia_b = b.inverse_inertia;
    c.friction = a.sqrt_friction * b.sqrt_friction;
    c.dynamic_a = bits(a.inverse_mass > 0.0f) & lanes;
    c.dynamic_b = bits(b.inverse_mass > 0.0f) & lanes;
    c.mass_scale = select(min(a.inverse_mass, b.inverse_mass) > 0.0f, tuning.mass_scale,
                          tuning.static_mass_scale);
    c.has_restitution = any(max(a.restitution, b.restitution) > 0.0f);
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

/// Subtracts the stored impulses from the free velocities, so that integrating velocities applies
/// them in the first substep just as later ones apply their predecessor's.
HWY_INLINE void warm_start(const ContactConstraint& c, Twist* free_velocities) {
    PairMotion m = c.read(free_velocities);
    c.apply_normal(m, {-c.impulse.first, -c.impulse.second});
    c.apply_friction(m, -c.friction_impulse);
    c.write(m, free_velocities);
}

/// Takes up the manifolds of `pairs[at]`, of which only `lanes` count.
HWY_INLINE void prepare(ContactConstraint& c, const Pairs& pairs, const PairIndex* at,
                        std::uint32_t lanes, Bodies& bodies, const Tuning& tuning) {
    for (std::size_t i = 0; i < width; ++i) {
        c.slot_a.bytes[i] = pairs.links[at[i]].slot_a * sizeof(Twist);
        c.slot_b.bytes[i] = pairs.links[at[i]].slot_b * sizeof(Twist);
    }
    const Manifold* manifolds = pairs.manifolds.data();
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
    c.impulse = {impulses.first, impulses.second};
    c.friction_impulse = impulses.friction;
    c.last_total = impulses.total;
    c.total = {0.0f, 0.0f};
    c.friction_total = c.restitution_total = 0.0f;
    set_materials(c, bodies.material.data(), lanes, tuning);
    set_effective_masses(c);

    const Wide allowed = normal.allowed_overlap;
    c.allowed_overlap = {clamp(-gaps.first, 0.0f, allowed), clamp(-gaps.second, 0.0f, allowed)};
    c.has_allowed_overlap = any(allowed > 0.0f);
    if (c.has_allowed_overlap || c.dynamic_a != c.dynamic_b)
        correct_positions(c, allowed, bodies.delta_position.data(), tuning);
    warm_start(c, bodies.free_velocity.data());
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
    const Wide kept = select(held > most, most / held, 1.0f);
    scatter({kept * c.impulse.first, kept * c.impulse.second, kept * c.friction_impulse,
             c.step_impulse()},
            manifolds, at, &Manifold::impulses);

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
