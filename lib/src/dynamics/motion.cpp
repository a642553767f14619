#include "dynamics/motion.h"

#include <atomic>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/motion.cpp"
#include "base/dispatch.h"

#include <hwy/foreach_target.h>

#include "base/gather.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {
namespace {

void predict_slots(Bodies& bodies, std::span<const Slot> slots, const Tuning& tuning) {
    const Wide step = tuning.step;
    const Wide half_substeps = 0.5f * static_cast<float>(tuning.substeps);
    for (std::size_t i = 0; i < slots.size(); i += width) {
        const Indices at = indices_from(slots, i);
        const Wide4 v = gather(bodies.velocity.data(), at.data());
        const Wide4 unforced = gather(bodies.unforced.data(), at.data());
        const Wide4 kick = gather(bodies.kick.data(), at.data());
        // Contacts that held a body against gravity in the last substep will likely hold it still.
        const Wide4 sweep{step * (v.x + only(equal(v.x, unforced.x), half_substeps * kick.x)),
                          step * (v.y + only(equal(v.y, unforced.y), half_substeps * kick.y)),
                          step * (v.z + only(equal(v.z, unforced.z), half_substeps * kick.z)),
                          0.0f};
        scatter(sweep, bodies.sweep.data(), at.data());
        for (const Slot slot : at) bodies.entry[slot] = bodies.velocity[slot];
    }
}

/// Adds to the number `high + low` without losing what a float would round away (Knuth's two-sum).
HWY_INLINE void accumulate(Wide& high, Wide& low, Wide term) {
    const Wide sum = high + term;
    const Wide taken = sum - high;
    const Wide rest = low + ((high - (sum - taken)) + (term - taken));
    high = sum + rest;
    low = rest - (high - sum);
}

HWY_INLINE Wide4 turned(Wide4 turn, Wide by, Wide& turns) {
    accumulate(turn.z, turn.w, by);
    const Wide whole = nearest(turn.z * 0.159154943f);
    turn.w += whole * 1.74845553e-7f;  // What the float below exceeds a full turn by.
    accumulate(turn.z, turn.w, whole * -6.28318548f);
    turns += whole;
    const Wide2 rotation = cos_sin(turn.z);
    return {rotation.x, rotation.y, turn.z, turn.w};
}

bool advance_slots(Bodies& bodies, std::span<const Slot> slots, const Tuning& tuning) {
    bool finite = true;
    for (std::size_t i = 0; i < slots.size(); i += width) {
        const Indices at = indices_from(slots, i);
        const Wide4 shift = gather(bodies.shift.data(), at.data());
        Wide4 place = gather(bodies.place.data(), at.data());
        accumulate(place.x, place.z, shift.x);
        accumulate(place.y, place.w, shift.y);
        scatter(place, bodies.place.data(), at.data());

        Wide4 gauge = gather(bodies.gauge.data(), at.data());
        const Wide4 turn = turned(gather(bodies.turn.data(), at.data()), shift.z, gauge.x);
        scatter(turn, bodies.turn.data(), at.data());

        const Wide4 v = gather(bodies.velocity.data(), at.data());
        const Wide speed = abs(v.x) + abs(v.y) + abs(v.z) * gauge.z;
        const Wide travel = abs(shift.x) + abs(shift.y) + abs(shift.z) * gauge.z;
        const Mask calm = (speed < tuning.calm_speed) & (travel < tuning.calm_speed * tuning.step);
        gauge.y = only(calm, min(gauge.y + 1.0f, tuning.calm_steps));
        scatter(gauge, bodies.gauge.data(), at.data());

        const Wide nothing = 0.0f * (speed + place.x + place.y + turn.x + turn.z);
        finite &= !any(~equal(nothing, 0.0f));
    }
    return finite;
}

}  // namespace
}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shapekit {
namespace {

constexpr std::size_t bodies_a_task = 768;

}  // namespace

void predict(Context& context) {
    const std::span slots(context.bodies.awake_slots);
    const auto kernel = SHAPEKIT_FOR_ISA(context.settings.isa, predict_slots);
    context.workers.split(slots.size(), bodies_a_task, [&](std::size_t first, std::size_t last) {
        kernel(context.bodies, slots.subspan(first, last - first), context.tuning);
    });
}

bool advance(Context& context) {
    const std::span slots(context.bodies.awake_slots);
    const auto kernel = SHAPEKIT_FOR_ISA(context.settings.isa, advance_slots);
    std::atomic<bool> finite = true;
    context.workers.split(slots.size(), bodies_a_task, [&](std::size_t first, std::size_t last) {
        if (!kernel(context.bodies, slots.subspan(first, last - first), context.tuning))
            finite = false;
    });
    return finite;
}

}  // namespace shapekit
#endif
