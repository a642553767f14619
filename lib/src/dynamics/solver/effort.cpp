#include "dynamics/solver/effort.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace shapekit {
namespace {

constexpr float tolerated_sag = 0.15f;  ///< In slops.

/// In a larger island, junctions are not counted: half its bodies are taken to be.
constexpr std::uint32_t most_counted = 256;

/// Impacts are few enough to solve each with all its neighbours in an island of this many bodies...
constexpr std::uint32_t few_bodies = 8;

/// ...and in any other in which just this many are in motion.
constexpr std::uint32_t most_moving = 2;

/// Substeps alone absorb an impact between like masses. The more they differ, the more of it they
/// give back, and from this ratio on even a slow one needs the impact solver.
constexpr float uneven_ratio = 32;

/// A refinement is kept until well past its need, since each change makes the island settle anew.
std::uint8_t refinement_for(float need, std::uint8_t last) {
    if (need <= static_cast<float>(last) && need > 0.3f * static_cast<float>(last)) return last;
    std::uint8_t factor = 1;
    while (factor < EffortChooser::most_refinement && static_cast<float>(factor) < need)
        factor *= 2;
    return factor;
}

}  // namespace

bool EffortChooser::choose(Context& context, const Islands& islands) {
    measure(context, islands);
    weights_.clear();
    last_refinement_.resize(context.bodies.owner.size(), 1);
    of_island.resize(islands.all.size());
    bool changed = false;
    for (std::size_t i = 0; i < islands.all.size(); ++i) {
        const Island& island = islands.all[i];
        const Content& content = contents_[i];
        std::uint8_t& last = last_refinement_[island.root];
        Effort effort = impacts_for(island, content);
        const float coming = effort.unevenness == 1 && island.body_count <= most_counted
                                 ? coming_sag(context, islands, island, content)
                                 : 0;
        if (std::max(content.sag, coming) > tolerated_sag || last > 1) {
            const float paths = 1 + static_cast<float>(junctions_in(context, islands, island)) / 8;
            const float need = std::sqrt(std::max(content.sag, coming) / tolerated_sag) / paths;
            if (need > 1) mark_jams(context, islands, i);
            effort.refinement = refinement_for(need, last);
        }
        changed |= std::exchange(of_island[i], effort).refinement != effort.refinement;
        last = effort.refinement;
    }
    return changed;
}

void EffortChooser::measure(const Context& context, const Islands& islands) {
    const Bodies& bodies = context.bodies;
    contents_.assign(islands.all.size(), {});
    for (const Constraint& constraint : islands.constraints) {
        const float sag = context.pairs.materials[constraint.index].sag;
        if (sag > contents_[constraint.island].sag) contents_[constraint.island].sag = sag;
    }
    const float slow = 2 * context.tuning.sleep_speed;
    for (const Slot slot : bodies.awake_slots) {
        Content& content = contents_[islands.of_slot[slot]];
        if (content.moving > few_bodies) continue;
        const float inverse_mass = bodies.material[slot].inverse_mass;
        const Twist& velocity = bodies.velocity[slot];
        content.least_inverse_mass = std::min(content.least_inverse_mass, inverse_mass);
        content.most_inverse_mass = std::max(content.most_inverse_mass, inverse_mass);
        content.moving += std::abs(velocity.x) + std::abs(velocity.y) > slow ? 1 : 0;
    }
}

Effort EffortChooser::impacts_for(const Island& island, const Content& content) {
    if (island.body_count > few_bodies && content.moving > most_moving) return {};
    if (content.most_inverse_mass <= 2 * content.least_inverse_mass) return {.joint_impacts = true};
    const float ratio = content.most_inverse_mass / content.least_inverse_mass;
    return {.joint_impacts = true, .unevenness = std::min(ratio / uneven_ratio, 1.0f)};
}

/// A load far above the whole island's weight comes of bodies that do not fit, and would only grow
/// if they were made stiffer.
void EffortChooser::mark_jams(Context& context, const Islands& islands, std::size_t island) {
    const Bodies& bodies = context.bodies;
    if (weights_.empty()) {
        weights_.resize(islands.all.size());
        for (const Slot slot : bodies.awake_slots) {
            const Twist& gain = bodies.velocity_gain[slot];
            if (bodies.is_dynamic(slot))
                weights_[islands.of_slot[slot]] +=
                    (std::abs(gain.x) + std::abs(gain.y)) / bodies.material[slot].inverse_mass;
        }
    }
    islands.for_each_constraint(islands.all[island], [&](std::uint32_t i) {
        const PairIndex pair = islands.constraints[i].index;
        const ImpulsesOf<float>& impulses = context.pairs.manifolds[pair].impulses;
        if (impulses.first + impulses.second > 4 * weights_[island])
            context.pairs.materials[pair].sag = jammed;
    });
}

/// What to expect if the lightest body is about to bear a heavy one, which would sink far in the
/// steps that it takes to measure its load.
float EffortChooser::coming_sag(const Context& context, const Islands& islands,
                                const Island& island, const Content& content) {
    const Bodies& bodies = context.bodies;
    bool supported = false;
    float most = 0;
    islands.for_each_constraint(island, [&](std::uint32_t i) {
        const Constraint& c = islands.constraints[i];
        const float a = bodies.material[c.a].inverse_mass;
        const float b = bodies.material[c.b].inverse_mass;
        const Manifold& manifold = context.pairs.manifolds[c.index];
        supported |= a == 0 || b == 0;
        if (a == 0 || b == 0 || std::max(a, b) < uneven_ratio / 4 * std::min(a, b)) return;
        const Twist& gain = bodies.velocity_gain[a < b ? c.a : c.b];
        const float along = gain.x * manifold.normal.x + gain.y * manifold.normal.y;
        most = std::max(most, (a < b ? along / a : -along / b) / manifold.normal.slop);
    });
    const Tuning& tuning = context.tuning;
    const float speed = supported ? most * content.most_inverse_mass : 0;
    const float sag = speed * (1 - tuning.mass_scale) / (tuning.mass_scale * tuning.bias_rate);
    return sag > 1 ? sag : 0;
}

bool EffortChooser::Partners::add(Slot other) {
    if (first == none) first = other;
    if (first == many || other == first) return false;
    if (second == none) second = other;
    if (other == second) return false;
    first = many;
    return true;
}

std::uint32_t EffortChooser::junctions_in(const Context& context, const Islands& islands,
                                          const Island& island) {
    if (island.body_count > most_counted) return island.body_count / 2;
    const Bodies& bodies = context.bodies;
    partners_.resize(bodies.owner.size());
    std::uint32_t junctions = 0;
    islands.for_each_constraint(island, [&](std::uint32_t i) {
        const Constraint& c = islands.constraints[i];
        partners_[c.a] = partners_[c.b] = {};
    });
    islands.for_each_constraint(island, [&](std::uint32_t i) {
        const Constraint& c = islands.constraints[i];
        if (context.pairs.materials[c.index].sag < tolerated_sag / 50 && bodies.is_dynamic(c.a) &&
            bodies.is_dynamic(c.b))
            return;
        for (const auto& [own, other] : {std::pair(c.a, c.b), std::pair(c.b, c.a)}) {
            const Slot partner = bodies.is_dynamic(other) ? other : Partners::ground;
            if (bodies.is_dynamic(own) && partners_[own].add(partner)) ++junctions;
        }
    });
    return junctions;
}

}  // namespace shapekit
