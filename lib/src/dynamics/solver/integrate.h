// What a substep does to bodies, contacts apart. Included once an instruction set.

#if defined(SHAPEKIT_DYNAMICS_INTEGRATE_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_INTEGRATE_H
#undef SHAPEKIT_DYNAMICS_INTEGRATE_H
#else
#define SHAPEKIT_DYNAMICS_INTEGRATE_H
#endif

#include "base/gather.h"
#include "dynamics/bodies.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

enum class BodyPass : std::uint8_t { reset, velocities, positions, both };

/// A body's twist fills one short vector, so bodies need no transposing.
using TwistTag = hn::CappedTag<float, 4>;

HWY_INLINE auto get(const Twist& twist, std::size_t lane) {
    return hn::LoadU(TwistTag{}, floats_of(twist) + lane);
}

HWY_INLINE void put(hn::Vec<TwistTag> value, Twist& twist, std::size_t lane) {
    hn::StoreU(value, TwistTag{}, floats_of(twist) + lane);
}

/// Integrating positions: d += h v. Where no contact acts, v is the mean velocity over the substep,
/// so flight is exact.
///
/// Integrating velocities: free = damping v + gain, and then v = free + (v - last free). The last
/// term is the warm start: the sum of the impulses that contacts applied in the last substep.
template <bool Positions, bool Velocities>
HWY_INLINE void integrate(Bodies& bodies, std::span<const Slot> slots, float seconds) {
    Twist* const velocities = bodies.velocity.data();
    Twist* const free_velocities = bodies.free_velocity.data();
    Twist* const deltas = bodies.delta_position.data();
    const Twist* const dampings = bodies.damping.data();
    const Twist* const gains = bodies.velocity_gain.data();
    const auto half = hn::Set(TwistTag{}, 0.5f);
    const auto time = hn::Set(TwistTag{}, seconds);
    for (const Slot slot : slots) {
        for (std::size_t lane = 0; lane < 4; lane += hn::MaxLanes(TwistTag{})) {
            const auto velocity = get(velocities[slot], lane);
            const auto free_velocity = get(free_velocities[slot], lane);
            const auto gain = get(gains[slot], lane);
            if constexpr (Positions) {
                const auto mean =
                    velocity - hn::IfThenElseZero(velocity == free_velocity, half * gain);
                put(get(deltas[slot], lane) + time * mean, deltas[slot], lane);
            }
            if constexpr (Velocities) {
                const auto next = velocity * get(dampings[slot], lane) + gain;
                put(next, free_velocities[slot], lane);
                put(next + (velocity - free_velocity), velocities[slot], lane);
            }
        }
    }
}

inline void run_body_pass(Bodies& bodies, std::span<const Slot> slots, BodyPass pass,
                          float seconds) {
    switch (pass) {
        case BodyPass::reset:
            for (const Slot slot : slots) {
                bodies.free_velocity[slot] = bodies.velocity[slot];
                bodies.delta_position[slot] = {};
            }
            break;
        case BodyPass::velocities:
            integrate<false, true>(bodies, slots, seconds);
            break;
        case BodyPass::positions:
            integrate<true, false>(bodies, slots, seconds);
            break;
        case BodyPass::both:
            integrate<true, true>(bodies, slots, seconds);
            break;
    }
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
