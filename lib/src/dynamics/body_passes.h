// What a substep does to bodies, contacts apart. Included once an instruction set.

#if defined(SHAPEKIT_DYNAMICS_BODY_PASSES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_BODY_PASSES_H
#undef SHAPEKIT_DYNAMICS_BODY_PASSES_H
#else
#define SHAPEKIT_DYNAMICS_BODY_PASSES_H
#endif

#include "base/gather.h"
#include "dynamics/bodies.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

enum class BodyPass : std::uint8_t { reset, kick, drift, drift_and_kick };

/// A body's twist fills one short vector, so bodies need no transposing.
using TwistTag = hn::CappedTag<float, 4>;

HWY_INLINE auto get(const Twist& twist, std::size_t lane) {
    return hn::LoadU(TwistTag{}, floats_of(twist) + lane);
}

HWY_INLINE void put(hn::Vec<TwistTag> value, Twist& twist, std::size_t lane) {
    hn::StoreU(value, TwistTag{}, floats_of(twist) + lane);
}

/// Drifting moves bodies. Where no contact acts, the mean velocity is known, so flight is exact.
///
/// Kicking adds gravity and forces, and warm-starts. The impulses that contacts hold are just those
/// that they applied in the last substep, so their sum on a body is known without visiting them.
template <bool Drift, bool Kick>
HWY_INLINE void integrate(Bodies& bodies, std::span<const Slot> slots, float seconds) {
    Twist* const velocities = bodies.velocity.data();
    Twist* const unforceds = bodies.unforced.data();
    Twist* const shifts = bodies.shift.data();
    const Twist* const decays = bodies.decay.data();
    const Twist* const kicks = bodies.kick.data();
    const auto half = hn::Set(TwistTag{}, 0.5f);
    const auto time = hn::Set(TwistTag{}, seconds);
    for (const Slot slot : slots) {
        for (std::size_t lane = 0; lane < 4; lane += hn::MaxLanes(TwistTag{})) {
            const auto velocity = get(velocities[slot], lane);
            const auto unforced = get(unforceds[slot], lane);
            const auto kick = get(kicks[slot], lane);
            if constexpr (Drift) {
                const auto mean = velocity - hn::IfThenElseZero(velocity == unforced, half * kick);
                put(get(shifts[slot], lane) + time * mean, shifts[slot], lane);
            }
            if constexpr (Kick) {
                const auto next = velocity * get(decays[slot], lane) + kick;
                put(next, unforceds[slot], lane);
                put(next + (velocity - unforced), velocities[slot], lane);
            }
        }
    }
}

inline void run_body_pass(Bodies& bodies, std::span<const Slot> slots, BodyPass pass,
                          float seconds) {
    switch (pass) {
        case BodyPass::reset:
            for (const Slot slot : slots) {
                bodies.unforced[slot] = bodies.velocity[slot];
                bodies.shift[slot] = {};
            }
            break;
        case BodyPass::kick:
            integrate<false, true>(bodies, slots, seconds);
            break;
        case BodyPass::drift:
            integrate<true, false>(bodies, slots, seconds);
            break;
        case BodyPass::drift_and_kick:
            integrate<true, true>(bodies, slots, seconds);
            break;
    }
}

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
