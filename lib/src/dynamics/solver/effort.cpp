#include "dynamics/solver/effort.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "dynamics/solver/joint_effort.h"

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

/// In slops: how far a straight substep and the next can leave the arc of a turning contact. Like
/// the sag under a load, it goes with the square of the substep.
float turning_sag(const Context& context, const Constraint& c) {
    const PairScaleOf<float>& scale = context.pairs.caches[c.index].scale;
    const float a = context.bodies.velocity[c.a].angle * context.tuning.substep;
    const float b = context.bodies.velocity[c.b].angle * context.tuning.substep;
    return std::min((a * a * scale.turn_radius_a + b * b * scale.turn_radius_b) / scale.slop, 2.0f);
}

/// What an island's motors push with in a substep, which is a load as its weight is.
float motor_impulse(const Context& context, const Islands& islands, const Island& island) {
    const float substep = context.tuning.substep;
    float total = 0;
    islands.for_each_assembly(island, [&](const Assembly& assembly) {
        for (const JointIndex index : assembly.joints) {
            const Joint& joint = context.joints.all[index];
            total +=
                std::min(std::abs(joint.impulses.along), substep * joint.along_drive.max_force) +
                std::min(std::abs(joint.impulses.angle), substep * joint.angle_drive.max_force) /
                    joint.scale.lever;
        }
    });
    return total;
}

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
    of_island.resize(islands.all.size());
    bool changed = false;
    for (std::size_t i = 0; i < islands.all.size(); ++i) {
        const Island& island = islands.all[i];
        Effort effort = impacts_for(island, contents_[i]);
        std::uint8_t& last = context.bodies.last_effort[island.root].refinement;
        // One that has not needed more is seldom about to, unless it is small and its masses
        // differ.
        const bool large = island.body_count > most_counted;
        const bool jointed = island.first_linkage != no_constraint;
        const bool due = last > 1 || (!large && effort.unevenness > 0.25f) ||
                         context.step % (large ? 8 : 4) == 0;
        float need = 0;
        if (island.constraint_count > 0 && due) {
            const float coming = effort.unevenness == 1 && !large
                                     ? coming_sag(context, islands, island, contents_[i])
                                     : 0;
            need = need_of(context, islands, i, coming);
        }
        if (jointed)
            need = std::max(need, joint_effort(context, islands, island, due, effort,
                                               context.bodies.last_effort[island.root].load_need));
        if (need > 0 || last > 1) effort.refinement = refinement_for(need, last);
        changed |= std::exchange(of_island[i], effort).refinement != effort.refinement;
        last = effort.refinement;
    }
    return changed;
}

/// How many times the usual substeps, if the sag is at least `coming`.
float EffortChooser::need_of(Context& context, const Islands& islands, std::size_t index,
                             float coming) {
    const Island& island = islands.all[index];
    float sag = coming;
    float least = 0;
    islands.for_each_constraint(island, [&](std::uint32_t i) {
        const Constraint& c = islands.constraints[i];
        const float own = context.pairs.materials[c.index].sag;
        if (static_cast<ConstraintKind>(c.kind) == ConstraintKind::turning_contact)
            sag = std::max(sag, turning_sag(context, c));
        sag = std::max(sag, own);
        least = std::min(least, own);
    });
    // A few bodies make no tall column.
    const float leniency = std::clamp(9 / static_cast<float>(island.body_count), 1.0f, 4.0f);
    float need = std::sqrt(sag / (leniency * tolerated_sag));
    if (need > 1 || context.bodies.last_effort[island.root].refinement > 1) {
        // Joints have to be paid for too, at about four to a junction's contacts.
        std::size_t paid_for = junctions_in(context, islands, island);
        islands.for_each_assembly(island,
                                  [&](const Assembly& one) { paid_for += one.joints.size() / 4; });
        need /= 1 + static_cast<float>(paid_for) / 8;
    }
    if (need > 1 || least == jammed) mark_jams(context, islands, index);
    return need;
}

void EffortChooser::measure(const Context& context, const Islands& islands) {
    const Bodies& bodies = context.bodies;
    contents_.assign(islands.all.size(), {});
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
    if (island.body_count > few_bodies && (content.moving == 0 || content.moving > most_moving))
        return {};
    if (content.most_inverse_mass <= 2 * content.least_inverse_mass)
        return {.island_impacts = true};
    const float ratio = content.most_inverse_mass / content.least_inverse_mass;
    return {.island_impacts = true, .unevenness = std::min(ratio / uneven_ratio, 1.0f)};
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
    const float weight = weights_[island] + motor_impulse(context, islands, islands.all[island]);
    islands.for_each_constraint(islands.all[island], [&](std::uint32_t i) {
        const PairIndex pair = islands.constraints[i].index;
        const Manifold& manifold = context.pairs.manifolds[pair];
        const float load = manifold.impulses.first + manifold.impulses.second;
        const bool fits =
            std::min(manifold.gaps.first, manifold.gaps.second) > -manifold.normal.slop;
        float& sag = context.pairs.materials[pair].sag;
        if (load > 4 * weight) sag = jammed;
        if (sag == jammed && fits && load < 1.2f * weight) sag = 0;
    });
}

/// What to expect if the lightest body is about to bear a heavy one, which would sink far in the
/// steps that it takes to measure its load.
float EffortChooser::coming_sag(const Context& context, const Islands& islands,
                                const Island& island, const Content& content) {
    const Bodies& bodies = context.bodies;
    bool supported = false;
    islands.for_each_assembly(island, [&](const Assembly& one) { supported |= one.anchored; });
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
