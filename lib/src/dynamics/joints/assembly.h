#pragma once

#include <map>
#include <memory>

#include "dynamics/joints/elimination.h"

namespace shapekit {

/// Joints that are solved together, exactly.
struct JointBlock {
    std::shared_ptr<const Elimination> plan;
    std::vector<JointIndex> joints;  ///< In the order of the plan's topology.
    std::vector<Slot> slots;         ///< Likewise.
    std::uint32_t color = 0;         ///< Blocks of one colour share no dynamic body.

    /// Sorts blocks by colour, and like ones together.
    auto order() const { return std::pair(color, reinterpret_cast<std::uintptr_t>(plan.get())); }
};

/// Keeps one `Elimination` for each topology in use.
class Eliminations {
public:
    /// Null if the topology is too dense.
    std::shared_ptr<const Elimination> of(const Topology& topology);

private:
    std::map<Topology, std::weak_ptr<const Elimination>> known_;
    std::size_t sweep_at_ = 16;
};

/// Dynamic bodies that joints connect. It is one block, unless it is as dense as a net: then it is
/// cut at each body with three or more joints, and its blocks are solved in turn, as contacts are.
struct Assembly {
    /// Of `members`, which are connected and in rising order. It sets their softness and span.
    Assembly(std::vector<JointIndex> members, std::span<Joint> all, const Bodies& bodies,
             Eliminations& eliminations);

    std::vector<JointIndex> joints;
    std::vector<Slot> slots;  ///< Its dynamic bodies, in rising order.
    std::vector<Slot>
        swinging;  ///< Of those, all but the ones that turn about their joints, as wheels do.
    std::vector<Slot> kinematics;    ///< Those that it is joined to.
    std::vector<JointBlock> blocks;  ///< By colour, and like ones together.
    std::vector<JointIndex> breakable;
    bool anchored = false;  ///< Whether it is joined to anything that is not dynamic.
    float mass = 0;
    float least_mass = 0;
    float thickness = 0;  ///< The least inner radius of its pieces.
    float span = 0;       ///< The diagonal of the box around it, as it was put together.

private:
    void measure(std::span<const Joint> all, const Bodies& bodies);
    bool needs_precision(std::span<const Joint> all, const Bodies& bodies) const;
    void split(std::span<Joint> all, const Bodies& bodies, Eliminations& eliminations);
    void color_blocks();
    std::size_t rank_of(Slot slot) const;  ///< In `slots`.
};

}  // namespace shapekit
