#include "dynamics/solver/islands.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace shapekit {

void Islands::find(const Context& context) {
    const Bodies& bodies = context.bodies;
    list_constraints(context);
    join_assemblies(context);
    join_bodies(bodies);

    all.clear();
    of_slot.resize(bodies.owner.size());
    for (const Slot slot : bodies.awake_slots) {
        if (parent_[slot] == slot) {
            of_slot[slot] = static_cast<std::uint32_t>(all.size());
            all.push_back({slot});
        }
        ++all[of_slot[slot] = of_slot[parent_[slot]]].body_count;
    }
    for (std::uint32_t i = 0; i < constraints.size(); ++i) {
        Constraint& constraint = constraints[i];
        constraint.island = of_slot[constraint.island];
        Island& island = all[constraint.island];
        constraint.next = std::exchange(island.first_constraint, i);
        island.colors = std::max<std::uint32_t>(island.colors, constraint.color + 1);
        ++island.constraint_count;
    }
    for (std::uint32_t i = 0; i < linkages.size(); ++i) {
        linkages[i].island = of_slot[linkages[i].assembly->slots.front()];
        linkages[i].next = std::exchange(all[linkages[i].island].first_linkage, i);
    }
}

void Islands::list_constraints(const Context& context) {
    const Pairs& pairs = context.pairs;
    // Whether a pair is solved is too irregular for a branch.
    solved_.resize(pairs.size());
    std::size_t count = 0;
    for (PairIndex pair = 0; pair < pairs.size(); ++pair) {
        solved_[count] = pair;
        count += static_cast<std::size_t>(pairs.states[pair].solved);
    }
    constraints.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
        const PairIndex pair = solved_[i];
        const PairState& state = pairs.states[pair];
        const auto kind = state.turning ? ConstraintKind::turning_contact : ConstraintKind::contact;
        constraints[i] = {pairs.links[pair].slot_a, pairs.links[pair].slot_b, pair, state.color,
                          static_cast<std::uint32_t>(kind)};
    }
}

/// Starts each body off in a set with its assembly, or alone.
void Islands::join_assemblies(const Context& context) {
    parent_.resize(context.bodies.owner.size());
    linkages.clear();
    for (const Slot slot : context.bodies.awake_slots) {
        const Assembly* assembly = context.joints.assembly_of(slot);
        parent_[slot] = assembly != nullptr ? assembly->slots.front() : slot;
        if (assembly != nullptr && parent_[slot] == slot) linkages.push_back({assembly});
    }
}

/// Leaves one of each constraint's dynamic bodies in its `island`.
void Islands::join_bodies(const Bodies& bodies) {
    for (Constraint& constraint : constraints) {
        const Slot a = bodies.is_dynamic(constraint.a) ? constraint.a : constraint.b;
        const Slot b = bodies.is_dynamic(constraint.b) ? constraint.b : constraint.a;
        assert(bodies.is_awake(a) && bodies.is_awake(b));
        constraint.island = a;
        if (parent_[a] == parent_[b]) continue;
        const auto [root, other] = std::minmax({root_of(a), root_of(b)});
        parent_[other] = parent_[a] = parent_[b] = root;
    }
}

Slot Islands::root_of(Slot slot) {
    while (parent_[slot] != slot) slot = parent_[slot] = parent_[parent_[slot]];
    return slot;
}

}  // namespace shapekit
