#include "dynamics/solver/sleep.h"

#include <algorithm>
#include <utility>

namespace shapekit {
namespace {

/// Islands are examined only this often, and only while some body is slow.
constexpr std::uint64_t steps_between_searches = 8;

/// Bodies that are jammed in each other may shake for ever. So a pile also sleeps once none of it
/// has left the same few centimetres for some seconds.
constexpr double confined_meters = 0.05;
constexpr double confined_seconds = 4;

// What an island may have.
constexpr std::uint8_t moving = 1;     ///< A body that is not slow.
constexpr std::uint8_t supported = 2;  ///< A body that rests on something that does not move.
constexpr std::uint8_t coasting = 4;   ///< A body that moves, however slowly, and is not damped.
constexpr std::uint8_t roaming = 8;    ///< A body that is not confined.
constexpr std::uint8_t driven = 16;    ///< A motor that runs, or a kinematic body that moves.
constexpr std::uint8_t hung = 32;      ///< A joint to something that does not move.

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

std::uint8_t traits_of(const Context& context, const Assembly& assembly) {
    const auto runs = [&](JointIndex joint) {
        return context.joints.all[joint].is_running(context.tuning);
    };
    const auto moves = [&](Slot slot) { return context.bodies.is_awake(slot); };
    if (std::ranges::any_of(assembly.kinematics, moves) ||
        std::ranges::any_of(assembly.joints, runs))
        return driven;
    return assembly.anchored ? hung : 0;
}

/// What floats freely keeps its momentum, however small.
bool may_sleep(const Island& island, std::uint8_t traits) {
    const auto has = [&](std::uint8_t trait) { return (traits & trait) != 0; };
    if (has(driven)) return false;
    if (has(moving)) return !has(roaming) && has(supported) && island.body_count > 1;
    return has(supported | hung) || !has(coasting);
}

}  // namespace

void Sleep::wake(Slot slot) {
    Bodies& bodies = context_.bodies;
    bodies.extents[slot].sleep_steps = 0;
    bodies.rest[slot].since = 0;
    if (bodies.is_awake(slot) || bodies.info[bodies.owner[slot]].removed) return;
    woken_ = true;
    Slot member = slot;
    do {
        bodies.set_awake(member, true);
        bodies.rest[member].since = 0;
        member = bodies.rest[member].next;
    } while (member != slot);
    if (bodies.is_dynamic(slot)) return;
    for (const JointIndex joint : context_.joints.of_body(bodies.owner[slot]))
        wake(context_.joints.all[joint]);
}

void Sleep::wake(const Joint& joint) {
    for (const Slot slot : {joint.a, joint.b}) {
        if (context_.bodies.is_dynamic(slot)) wake(slot);
    }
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

bool Sleep::update(const Islands& islands) {
    if (!context_.settings.sleep) return false;
    const Bodies& bodies = context_.bodies;
    bool any = sleep_kinematics();
    if (context_.step % steps_between_searches == 0) any |= sleep_islands(islands);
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

bool Sleep::sleep_islands(const Islands& islands) {
    const Bodies& bodies = context_.bodies;
    traits_.assign(islands.all.size(), 0);
    for (const Slot slot : bodies.awake_slots) {
        const bool slow = bodies.extents[slot].sleep_steps >= context_.tuning.sleep_steps;
        traits_[islands.of_slot[slot]] |= (slow ? 0 : moving) | (is_confined(slot) ? 0 : roaming) |
                                          (coasts(context_, slot) ? coasting : 0);
    }
    for (const Constraint& c : islands.constraints) {
        if (bodies.is_dynamic(c.a) && bodies.is_dynamic(c.b)) continue;
        if (bodies.is_awake(bodies.is_dynamic(c.a) ? c.b : c.a)) traits_[c.island] |= driven;
        if (context_.pairs.manifolds[c.index].impulses.total > 0) traits_[c.island] |= supported;
    }
    for (const Linkage& linkage : islands.linkages) {
        std::uint8_t& traits = traits_[linkage.island];
        if ((traits & moving) == 0 || (traits & roaming) == 0)
            traits |= traits_of(context_, *linkage.assembly);
    }
    bool any = false;
    for (const Slot slot : bodies.awake_slots) {
        const std::uint32_t island = islands.of_slot[slot];
        if (!bodies.is_dynamic(slot) || !may_sleep(islands.all[island], traits_[island])) continue;
        fall_asleep(slot, islands.all[island].root);
        any = true;
    }
    return any;
}

/// Moves the body's place of rest to it, if it has strayed.
bool Sleep::is_confined(Slot slot) {
    Bodies& bodies = context_.bodies;
    const Vec2 center = bodies.position[slot].value();
    const Vec2 axis{bodies.rotation[slot].cos, bodies.rotation[slot].sin};
    Rest& rest = bodies.rest[slot];
    const double strayed =
        length(center - rest.center) + length(axis - rest.axis) * bodies.extents[slot].max_extent;
    if (rest.since == 0 || strayed > confined_meters * context_.tuning.meter)
        rest = {center, axis, context_.step, rest.next};
    return static_cast<double>(context_.step - rest.since) >
           confined_seconds * context_.settings.rate;
}

/// The root falls asleep first.
void Sleep::fall_asleep(Slot slot, Slot root) {
    Bodies& bodies = context_.bodies;
    bodies.rest[slot].next = slot == root ? slot : std::exchange(bodies.rest[root].next, slot);
    bodies.set_awake(slot, false);
    bodies.velocity[slot] = {};
}

}  // namespace shapekit
