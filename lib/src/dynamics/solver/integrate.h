// What a substep does to bodies, constraints apart. Included once an instruction set.

#if defined(SHAPEKIT_DYNAMICS_INTEGRATE_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_INTEGRATE_H
#undef SHAPEKIT_DYNAMICS_INTEGRATE_H
#else
#define SHAPEKIT_DYNAMICS_INTEGRATE_H
#endif

#include "base/gather.h"
#include "dynamics/solver/solver_bodies.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

/// Integrating positions: d += h v. Where no constraint acts, v is the mean velocity over the
/// substep, so flight is exact.
///
/// Integrating velocities: free = damping v + gain, and then v = free + (v - last free). The last
/// term is the warm start: the sum of the impulses that constraints applied in the last substep.
///
/// Every component is treated alike, so the twists are taken as plain lists of floats.
template <bool Positions, bool Velocities>
HWY_INLINE void integrate(const SolverBodies& bodies, Range numbers, float seconds) {
    float* const velocities = floats_of(*bodies.velocity);
    float* const free_velocities = floats_of(*bodies.free_velocity);
    float* const deltas = floats_of(*bodies.delta_position);
    const float* const dampings = floats_of(*bodies.damping);
    const float* const gains = floats_of(*bodies.velocity_gain);
    for (std::uint32_t i = 4 * numbers.first; i < 4 * numbers.last; i += width) {
        const Wide velocity = load(velocities + i);
        const Wide free = load(free_velocities + i);
        const Wide gain = load(gains + i);
        if constexpr (Positions) {
            const Wide mean = velocity - only(equal(velocity, free), 0.5f * gain);
            store(load(deltas + i) + seconds * mean, deltas + i);
        }
        if constexpr (Velocities) {
            const Wide next = velocity * load(dampings + i) + gain;
            store(next, free_velocities + i);
            store(next + (velocity - free), velocities + i);
        }
    }
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
