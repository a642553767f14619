#pragma once

#include <vector>

#include "dynamics/context.h"

namespace shapekit {

/// Constraints of one kind are solved together.
enum class ConstraintKind : std::uint8_t { contact, turning_contact };
inline constexpr std::uint32_t constraint_kinds = 2;

inline constexpr std::uint32_t no_constraint = 0xffff'ffff;

/// A contact, as islands, the schedule and sleep see it.
struct Constraint {
    Slot a;
    Slot b;
    std::uint32_t index;  ///< In `Context::pairs`.
    std::uint32_t color : 30;
    std::uint32_t kind : 2;
    std::uint32_t island;
    std::uint32_t next;  ///< Of the same island, in no order that affects a result.
};

/// The same for an assembly of joints, which is one constraint on all its bodies.
struct Linkage {
    const Assembly* assembly;
    std::uint32_t island;
    std::uint32_t next;
};

/// Dynamic bodies that constraints join, or one kinematic body. What an island does in a step
/// depends on nothing outside it but the static and kinematic bodies that it touches.
struct Island {
    Slot root;  ///< Its lowest.
    std::uint32_t body_count = 0;
    std::uint32_t constraint_count = 0;
    std::uint32_t first_constraint = no_constraint;
    std::uint32_t colors = 0;  ///< One more than its highest.
    std::uint32_t first_linkage = no_constraint;
};

/// The islands of the awake bodies.
class Islands {
public:
    void find(const Context& context);

    /// Calls `visit` with the place in `constraints` of each of the island's.
    void for_each_constraint(const Island& island, const auto& visit) const {
        for (auto i = island.first_constraint; i != no_constraint; i = constraints[i].next)
            visit(i);
    }

    void for_each_assembly(const Island& island, const auto& visit) const {
        for (auto i = island.first_linkage; i != no_constraint; i = linkages[i].next)
            visit(*linkages[i].assembly);
    }

    std::vector<Constraint> constraints;
    std::vector<Linkage> linkages;       ///< In the order of their lowest slots.
    std::vector<Island> all;             ///< In the order of their roots.
    std::vector<std::uint32_t> of_slot;  ///< For awake bodies.

private:
    void list_constraints(const Context& context);
    void join_assemblies(const Context& context);
    void join_bodies(const Bodies& bodies);
    Slot root_of(Slot slot);

    std::vector<Slot> parent_;  ///< By slot; never higher than it.
    std::vector<PairIndex> solved_;
};

}  // namespace shapekit
