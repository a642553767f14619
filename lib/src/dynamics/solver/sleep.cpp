#include "dynamics/solver/sleep.h"

#include <algorithm>
#include <utility>

namespace shapekit {
namespace {

/// Islands are found only this often, and only while some body is slow.
constexpr std::uint64_t steps_between_searches = 8;

constexpr std::uint8_t moving = 1;     ///< A body is not slow, or touches a moving kinematic one.
constexpr std::uint8_t supported = 2;  ///< A body rests on something that does not move.
constexpr std::uint8_t coasting = 4;   ///< A body moves, however slowly, and is not damped.

bool is_still(const Twist& velocity) {
    return velocity.x == 0 && velocity.y == 0 && velocity.angle == 0;
}

bool coasts(const Context& context, Slot slot) {
    const Twist& velocity = context.bodies.velocity[slot];
    const Twist& damping = context.bodies.damping[slot];
    const float rounding = 1e-6f * context.tuning.meter;
    return (damping.x == 1 && std::abs(velocity.x) + std::abs(velocity.y) > rounding) ||
           (damping.angle == 1 &&
            std::abs(velocity.angle) * context.bodies.extents[slot].max_extent > rounding);
}

/// What floats freely keeps its momentum, however small.
bool may_sleep(std::uint8_t traits) {
    return (traits & moving) == 0 && ((traits & supported) != 0 || (traits & coasting) == 0);
}

}  // namespace

void Sleep::wake(Slot slot) {
    Bodies& bodies = context_.bodies;
    bodies.extents[slot].sleep_steps = 0;
    if (bodies.is_awake(slot) || bodies.info[bodies.owner[slot]].removed) return;
    woken_ = true;
    Slot member = slot;
    do {
        bodies.set_awake(member, true);
        member = next_[member];
    } while (member != slot);
}

void Sleep::wake(const Link& link) {
    for (const Slot slot : {link.slot_a, link.slot_b}) {
        if (context_.bodies.is_dynamic(slot) && !context_.bodies.is_awake(slot)) wake(slot);
    }
}

bool Sleep::restore_pairs() {
    const bool any = woken_;
    const Bodies& bodies = context_.bodies;
    Pairs& sleeping_pairs = context_.sleeping_pairs;
    // A kinematic body that wakes disturbs the islands on it, whose pairs need another round.
    while (std::exchange(woken_, false)) {
        for (PairIndex pair = sleeping_pairs.size(); pair-- > 0;) {
            const Link link = sleeping_pairs.links[pair];
            if (!bodies.is_awake(link.slot_a) && !bodies.is_awake(link.slot_b)) continue;
            if (sleeping_pairs.states[pair].solved) wake(link);
            sleeping_pairs.move_to(context_.pairs, pair);
        }
    }
    return any;
}

bool Sleep::update(std::uint64_t step) {
    if (!context_.settings.sleep) return false;
    const Bodies& bodies = context_.bodies;
    for (auto* by_slot : {&next_, &parent_}) by_slot->resize(bodies.owner.size());
    traits_.resize(bodies.owner.size());

    bool any = sleep_kinematics();
    if (step % steps_between_searches == 0) any |= sleep_islands();
    Pairs& pairs = context_.pairs;
    for (PairIndex pair = pairs.size(); any && pair-- > 0;) {
        const Link& link = pairs.links[pair];
        if (!bodies.is_awake(link.slot_a) && !bodies.is_awake(link.slot_b))
            pairs.move_to(context_.sleeping_pairs, pair);
    }
    return any;
}

bool Sleep::sleep_kinematics() {
    bool any = false;
    for (const Slot slot : kinematics) {
        if (!context_.bodies.is_awake(slot) || !is_still(context_.bodies.velocity[slot])) continue;
        fall_asleep(slot, slot);
        any = true;
    }
    return any;
}

bool Sleep::sleep_islands() {
    const Bodies& bodies = context_.bodies;
    const auto is_slow = [&](Slot slot) {
        return bodies.extents[slot].sleep_steps >= context_.tuning.sleep_steps;
    };
    if (std::ranges::none_of(bodies.awake_slots, is_slow)) return false;
    for (const Slot slot : bodies.awake_slots) {
        parent_[slot] = slot;
        traits_[slot] = (is_slow(slot) ? 0 : moving) | (coasts(context_, slot) ? coasting : 0);
    }
    find_islands();
    bool any = false;
    for (const Slot slot : bodies.awake_slots) {
        if (!bodies.is_dynamic(slot) || !may_sleep(traits_[root_of(slot)])) continue;
        fall_asleep(slot, root_of(slot));
        any = true;
    }
    return any;
}

/// An island's root is its lowest slot.
void Sleep::find_islands() {
    const Bodies& bodies = context_.bodies;
    const Pairs& pairs = context_.pairs;
    for (PairIndex pair = 0; pair < pairs.size(); ++pair) {
        if (!pairs.states[pair].solved) continue;
        Slot a = pairs.links[pair].slot_a;
        Slot b = pairs.links[pair].slot_b;
        if (!bodies.is_dynamic(b)) std::swap(a, b);
        if (!bodies.is_dynamic(a)) {
            const bool pressed = pairs.manifolds[pair].impulses.total > 0;
            if (bodies.is_awake(a)) traits_[root_of(b)] |= moving;
            if (pressed) traits_[root_of(b)] |= supported;
            continue;
        }
        const auto [root, other] = std::minmax({root_of(a), root_of(b)});
        parent_[other] = root;
        traits_[root] |= traits_[other];
    }
}

Slot Sleep::root_of(Slot slot) {
    while (parent_[slot] != slot) slot = parent_[slot] = parent_[parent_[slot]];
    return slot;
}

/// The root falls asleep first.
void Sleep::fall_asleep(Slot slot, Slot root) {
    next_[slot] = slot == root ? slot : std::exchange(next_[root], slot);
    Bodies& bodies = context_.bodies;
    bodies.set_awake(slot, false);
    const Twist& velocity = bodies.velocity[slot];
    Twist& free_velocity = bodies.free_velocity[slot];
    free_velocity = {free_velocity.x - velocity.x, free_velocity.y - velocity.y,
                     free_velocity.angle - velocity.angle};
    bodies.velocity[slot] = {};
}

}  // namespace shapekit
