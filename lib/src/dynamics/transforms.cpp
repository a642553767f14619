#include "dynamics/transforms.h"

#include <atomic>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/transforms.cpp"
#define SHAPEKIT_SIXTEEN_LANES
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
        const auto v = gather(bodies.velocity.data(), at.data());
        const auto held = gather(bodies.constraint_gain.data(), at.data());
        const auto gain = gather(bodies.velocity_gain.data(), at.data());
        // Contacts that held a body against gravity in the last substep will likely hold it still.
        const TwistOf<Wide> delta{
            step * (v.x + only(equal(held.x, 0.0f), half_substeps * gain.x)),
            step * (v.y + only(equal(held.y, 0.0f), half_substeps * gain.y)),
            step * (v.angle + only(equal(held.angle, 0.0f), half_substeps * gain.angle)), 0.0f};
        scatter(delta, bodies.predicted_delta.data(), at.data());
        for (const Slot slot : at) bodies.start_velocity[slot] = bodies.velocity[slot];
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

HWY_INLINE RotationOf<Wide> turned(RotationOf<Wide> rotation, Wide by, Wide& turns) {
    accumulate(rotation.angle, rotation.angle_low, by);
    const Wide whole = nearest(rotation.angle * 0.159154943f);
    rotation.angle_low += whole * 1.74845553e-7f;  // What the float below exceeds a full turn by.
    accumulate(rotation.angle, rotation.angle_low, whole * -6.28318548f);
    turns += whole;
    const Wide2 axis = cos_sin(rotation.angle);
    return {axis.x, axis.y, rotation.angle, rotation.angle_low};
}

/// At least the speed, or the displacement, of the body's fastest point.
HWY_INLINE Wide greatest(const TwistOf<Wide>& twist, Wide max_extent) {
    return abs(twist.x) + abs(twist.y) + abs(twist.angle) * max_extent;
}

bool advance_slots(Bodies& bodies, std::span<const Slot> slots, const Tuning& tuning) {
    bool finite = true;
    for (std::size_t i = 0; i < slots.size(); i += width) {
        const Indices at = indices_from(slots, i);
        const auto delta = gather(bodies.delta_position.data(), at.data());
        auto position = gather(bodies.position.data(), at.data());
        accumulate(position.x, position.x_low, delta.x);
        accumulate(position.y, position.y_low, delta.y);
        scatter(position, bodies.position.data(), at.data());

        auto extents = gather(bodies.extents.data(), at.data());
        const auto rotation =
            turned(gather(bodies.rotation.data(), at.data()), delta.angle, extents.turns);
        scatter(rotation, bodies.rotation.data(), at.data());

        const Wide speed = greatest(gather(bodies.velocity.data(), at.data()), extents.max_extent);
        const Mask slow = (speed < tuning.sleep_speed) &
                          (greatest(delta, extents.max_extent) < tuning.sleep_speed * tuning.step);
        extents.sleep_steps = only(slow, min(extents.sleep_steps + 1.0f, tuning.sleep_steps));
        scatter(extents, bodies.extents.data(), at.data());

        const Wide nothing =
            0.0f * (speed + position.x + position.y + rotation.cos + rotation.angle);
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
    const auto kernel =
        SHAPEKIT_FOR_ISA(isa_for(context.settings.isa, slots.size()), predict_slots);
    context.workers.split(slots.size(), bodies_a_task, [&](std::size_t first, std::size_t last) {
        kernel(context.bodies, slots.subspan(first, last - first), context.tuning);
    });
}

bool advance(Context& context) {
    const std::span slots(context.bodies.awake_slots);
    const auto kernel =
        SHAPEKIT_FOR_ISA(isa_for(context.settings.isa, slots.size()), advance_slots);
    std::atomic<bool> finite = true;
    context.workers.split(slots.size(), bodies_a_task, [&](std::size_t first, std::size_t last) {
        if (!kernel(context.bodies, slots.subspan(first, last - first), context.tuning))
            finite = false;
    });
    return finite;
}

}  // namespace shapekit
#endif
