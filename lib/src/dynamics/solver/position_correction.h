// Position correction for overlap that no force made, as when bodies start inside each other.
// Included once an instruction set.
//
// A soft contact would turn that overlap into speed. Instead it is allowed: left out of the gap
// that the velocity solver sees. Each step solves J d >= share * overlap for the displacement d,
// with the contact's own Jacobian and effective mass, and changes no velocity.

#if defined(SHAPEKIT_DYNAMICS_POSITION_CORRECTION_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_POSITION_CORRECTION_H
#undef SHAPEKIT_DYNAMICS_POSITION_CORRECTION_H
#else
#define SHAPEKIT_DYNAMICS_POSITION_CORRECTION_H
#endif

#include "dynamics/solver/contact_constraint.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

HWY_INLINE void correct_positions(const ContactConstraint& c, Wide allowed, Twist* deltas,
                                  const Tuning& tuning) {
    const Wide share =
        min(tuning.correction_share, tuning.correction_slops * c.slop / max(allowed, c.slop));
    PairMotion m = c.read(deltas);
    const PerPoint opened = c.along_normal(m);
    const PerPoint error{
        opened.first - share * c.allowed_overlap.first + max(c.start_gap.first, 0.0f),
        opened.second - share * c.allowed_overlap.second + max(c.start_gap.second, 0.0f)};
    // Pairs with one dynamic body come last, and undo what the others have pushed into the ground.
    const Mask corrected = (allowed > 0.0f) | equal(min(c.inverse_mass_a, c.inverse_mass_b), 0.0f);
    c.apply_normal(m, only(corrected, c.solve_block(error, {0.0f, 0.0f})));
    c.write(m, deltas);
}

/// Once every contact is corrected: allows what is left, and the overlap that correcting made.
HWY_INLINE void allow_overlap(ContactConstraint& c, const Twist* deltas) {
    const PerPoint opened = c.along_normal(c.read(deltas));
    PerPoint& allowed = c.allowed_overlap;
    allowed = {max(allowed.first - opened.first - max(c.start_gap.first, 0.0f), 0.0f),
               max(allowed.second - opened.second - max(c.start_gap.second, 0.0f), 0.0f)};
    c.start_gap = {c.start_gap.first + allowed.first, c.start_gap.second + allowed.second};
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
