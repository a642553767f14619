#include "dynamics/solver/joint_effort.h"

#include <algorithm>
#include <cmath>

namespace shapekit {
namespace {

/// In an island of this many bodies, bounces are solved together with the joints.
constexpr std::uint32_t most_bouncing = 32;

/// A heap with more contacts than this costs too much to refine for the sake of a few links.
constexpr std::uint32_t most_examined = 1024;

/// A load of more than this many times the island's weight comes of joints that work against each
/// other, and would only grow if they were made stiffer.
constexpr float most_weights = 8;

/// The greatest weight, as a force, of all the island's assemblies and what touches them.
float weight_of(const Context& context, const Islands& islands, const Island& island) {
    const Bodies& bodies = context.bodies;
    const auto weight = [&](Slot slot) {
        const Twist& gain = bodies.velocity_gain[slot];
        return bodies.is_dynamic(slot)
                   ? (std::abs(gain.x) + std::abs(gain.y)) / bodies.material[slot].inverse_mass
                   : 0;
    };
    float heaviest = 0;
    islands.for_each_constraint(island, [&](std::uint32_t i) {
        const Constraint& c = islands.constraints[i];
        heaviest = std::max({heaviest, weight(c.a), weight(c.b)});
    });
    float total = heaviest;
    islands.for_each_assembly(island, [&](const Assembly& assembly) {
        for (const Slot slot : assembly.slots) total += weight(slot);
    });
    return total * context.tuning.substep_rate;
}

/// Like a contact's, a joint's sag goes with the square of the substep. Along a chain it adds up. A
/// net has many paths for its load, and many joints to pay for.
float sag_need(const Context& context, const Assembly& assembly, float most_load) {
    float total = 0;
    float worst = 0;
    for (const JointIndex joint : assembly.joints) {
        const JointLoadOf<float>& load = context.joints.all[joint].load;
        const float force =
            std::abs(load.x) + std::abs(load.y) + std::abs(load.torque) / assembly.span;
        const float sag = force > most_load ? load.sag * most_load / force : load.sag;
        total += sag;
        worst = std::max(worst, sag);
    }
    const float slop = context.tuning.slop_for(assembly.span);
    if (assembly.blocks.size() == 1) return std::sqrt(total / (0.25f * slop));
    return std::sqrt(worst / (0.25f * context.tuning.slop_for(assembly.thickness * 2))) /
           (1 + static_cast<float>(assembly.joints.size()) / 900);
}

/// How many times more mass is behind a contact than its own two bodies have. A bridge may not give
/// at all, and a load that it let in a link's thickness would be lost: hence the margin.
float mass_ratio(const Bodies& bodies, const Constraint& c, const Assembly* a, const Assembly* b) {
    constexpr float margin = 9;
    float own = 0;
    float loose = 0;
    float held = 0;
    for (const auto& [slot, whole] : {std::pair(c.a, a), std::pair(c.b, b)}) {
        own += bodies.material[slot].inverse_mass;
        const float behind =
            whole == nullptr ? bodies.material[slot].inverse_mass : 1 / whole->mass;
        loose += behind;
        held += whole != nullptr && whole->anchored ? 0 : behind;
    }
    return held > 0 && held < loose ? margin * own / held : own / loose;
}

/// Such a contact gives like a spring whose period is sqrt(mass / link's mass) substeps, so it
/// sinks by that many substeps' travel. That must stay well within the link's thickness.
float impact_need(const Context& context, const Islands& islands, const Island& island) {
    const Bodies& bodies = context.bodies;
    float most = 0;
    islands.for_each_constraint(island, [&](std::uint32_t i) {
        const Constraint& c = islands.constraints[i];
        const Assembly* a = context.joints.assembly_of(c.a);
        const Assembly* b = context.joints.assembly_of(c.b);
        if (a == b) return;
        const float ratio = mass_ratio(bodies, c, a, b);
        const Twist& va = bodies.velocity[c.a];
        const Twist& vb = bodies.velocity[c.b];
        const NormalOf<float>& normal = context.pairs.manifolds[c.index].normal;
        const float closing = (va.x - vb.x) * normal.x + (va.y - vb.y) * normal.y;
        if (closing <= 0) return;
        const float thickness =
            std::min(bodies.extents[c.a].min_extent, bodies.extents[c.b].min_extent);
        most = std::max(most, closing * closing * (ratio - 1) / (thickness * thickness));
    });
    return std::sqrt(most) * context.tuning.substep /
           (1 + static_cast<float>(island.constraint_count) / 64);
}

/// A link that turns far in a substep leaves the arc that its joints expect of it.
float turning_need(const Context& context, const Assembly& assembly) {
    float fastest = 0;
    for (const Slot slot : assembly.swinging)
        fastest = std::max(fastest, std::abs(context.bodies.velocity[slot].angle));
    constexpr float most_turn = 0.1f;
    return fastest * context.tuning.substep / most_turn;
}

bool is_unloaded(const Context& context, const Islands& islands, const Island& island) {
    for (auto i = island.first_constraint; i != no_constraint; i = islands.constraints[i].next) {
        if (context.pairs.manifolds[islands.constraints[i].index].impulses.total > 0) return false;
    }
    return true;
}

}  // namespace

float joint_effort(const Context& context, const Islands& islands, const Island& island, bool weigh,
                   Effort& effort, float& load_need) {
    effort.island_impacts |= island.body_count <= most_bouncing;
    effort.leapfrog = is_unloaded(context, islands, island);
    load_need *= std::max(0.0f, 1 - context.tuning.step);
    const bool crowded = island.constraint_count > most_examined;
    float need = crowded ? 0 : impact_need(context, islands, island);
    const float most_load = weigh ? most_weights * weight_of(context, islands, island) : 0;
    islands.for_each_assembly(island, [&](const Assembly& assembly) {
        effort.leapfrog &= assembly.blocks.size() == 1;
        if (!crowded) need = std::max(need, turning_need(context, assembly));
        if (weigh) load_need = std::max(load_need, sag_need(context, assembly, most_load));
    });
    return std::max(need, load_need);
}

}  // namespace shapekit
