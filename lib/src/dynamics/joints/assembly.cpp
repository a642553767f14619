#include "dynamics/joints/assembly.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace shapekit {
namespace {

using Method = Topology::Method;

// A joint's softness. The least is what single precision needs of a pivot. On top of that the whole
// assembly's weight may stretch it by a fixed length, which bounds the force between joints that
// are redundant or cannot all hold. Blocks that are solved in turn are stable only with
// more than the share of their error that a substep undoes.
constexpr float least_softness = 4e-6f;
constexpr float softness_under_own_mass = 1e-3f;
constexpr float shared_softness = 0.35f;

// A tree has no redundant joint. So where single precision would show, it takes double instead.
constexpr float precise_softness = 1e-12f;
constexpr float most_single_condition = 200;

void make_distinct(std::vector<Slot>& slots) {
    std::ranges::sort(slots);
    slots.erase(std::ranges::unique(slots).begin(), slots.end());
}

/// Its plan is null if the joints are too dense.
JointBlock block_of(std::vector<JointIndex> joints, Method method, std::span<const Joint> all,
                    const Bodies& bodies, Eliminations& eliminations) {
    JointBlock block{.joints = std::move(joints)};
    std::unordered_map<Slot, std::uint32_t> numbers;
    const auto number_bodies = [&](bool dynamic) {
        for (const JointIndex joint : block.joints) {
            for (const Slot slot : {all[joint].a, all[joint].b}) {
                const auto next = static_cast<std::uint32_t>(numbers.size());
                if (bodies.is_dynamic(slot) == dynamic && numbers.emplace(slot, next).second)
                    block.slots.push_back(slot);
            }
        }
        return static_cast<std::uint32_t>(numbers.size());
    };
    Topology topology{
        .dynamic_bodies = number_bodies(true), .bodies = number_bodies(false), .method = method};
    for (const JointIndex joint : block.joints)
        topology.joints.push_back(
            {numbers[all[joint].a], numbers[all[joint].b], all[joint].roles.values});
    block.plan = eliminations.of(topology);
    return block;
}

}  // namespace

std::shared_ptr<const Elimination> Eliminations::of(const Topology& topology) {
    if (known_.size() >= sweep_at_) {
        std::erase_if(known_, [](const auto& entry) { return entry.second.expired(); });
        sweep_at_ = 2 * known_.size() + 16;
    }
    std::weak_ptr<const Elimination>& known = known_[topology];
    if (auto plan = known.lock()) return plan;
    std::optional<Elimination> made = Elimination::of(topology);
    auto plan = made ? std::make_shared<const Elimination>(*std::move(made)) : nullptr;
    known = plan;
    return plan;
}

Assembly::Assembly(std::vector<JointIndex> members, std::span<Joint> all, const Bodies& bodies,
                   Eliminations& eliminations)
    : joints(std::move(members)) {
    measure(all, bodies);
    const bool precise = needs_precision(all, bodies);
    blocks.push_back(
        block_of(joints, precise ? Method::precise : Method::direct, all, bodies, eliminations));
    const float softness = precise && blocks.front().plan
                               ? precise_softness
                               : least_softness + softness_under_own_mass * least_mass / mass;
    for (const JointIndex joint : joints) {
        all[joint].scale.softness = softness;
        all[joint].scale.span = span;
    }
    if (!blocks.front().plan) split(all, bodies, eliminations);
}

/// Whether it is a tree, and ill-conditioned: by its masses, or as a beam of n welds is by n^3.
bool Assembly::needs_precision(std::span<const Joint> all, const Bodies& bodies) const {
    const auto cannot_turn = [&](Slot slot) { return bodies.material[slot].inverse_inertia == 0; };
    const auto welds = static_cast<float>(std::ranges::count_if(joints, [&](JointIndex joint) {
        return all[joint].roles[Coordinate::angle] == Role::locked;
    }));
    const std::size_t groundings = joints.size() + 1 - slots.size();
    const auto unturning = static_cast<std::size_t>(std::ranges::count_if(slots, cannot_turn));
    return groundings + (groundings > 0 && !anchored ? 1 : 0) + unturning <= 1 &&
           mass / least_mass * (1 + welds * welds * welds) > most_single_condition;
}

void Assembly::measure(std::span<const Joint> all, const Bodies& bodies) {
    for (const JointIndex index : joints) {
        const Joint& joint = all[index];
        if (std::min(joint.break_force, joint.break_torque) <= unlimited)
            breakable.push_back(index);
        for (const Slot slot : {joint.a, joint.b}) {
            if (bodies.is_dynamic(slot)) {
                slots.push_back(slot);
                if (joint.swings(slot)) swinging.push_back(slot);
                continue;
            }
            anchored = true;
            if (bodies.info[bodies.owner[slot]].type == BodyType::kinematic &&
                bodies.info[bodies.owner[slot]].slot == slot)
                kinematics.push_back(slot);
        }
    }
    make_distinct(slots);
    make_distinct(swinging);
    make_distinct(kinematics);
    least_mass = thickness = std::numeric_limits<float>::max();
    Bounds bounds = no_bounds;
    float extent = 0;
    for (const Slot slot : slots) {
        mass += 1 / bodies.material[slot].inverse_mass;
        least_mass = std::min(least_mass, 1 / bodies.material[slot].inverse_mass);
        thickness = std::min(thickness, bodies.extents[slot].min_extent);
        extent = std::max(extent, bodies.extents[slot].max_extent);
        bounds = merged(bounds, bodies.position[slot].value());
    }
    span = static_cast<float>(length(bounds.max - bounds.min)) + 2 * extent;
}

std::size_t Assembly::rank_of(Slot slot) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(slots, slot) - slots.begin());
}

/// Into the chains that run between bodies of three or more joints.
void Assembly::split(std::span<Joint> all, const Bodies& bodies, Eliminations& eliminations) {
    const auto for_each_end = [&](JointIndex joint, const auto& visit) {
        if (bodies.is_dynamic(all[joint].a)) visit(rank_of(all[joint].a));
        if (bodies.is_dynamic(all[joint].b)) visit(rank_of(all[joint].b));
    };
    std::vector<std::vector<JointIndex>> at_body(slots.size());
    for (const JointIndex joint : joints)
        for_each_end(joint, [&](std::size_t body) { at_body[body].push_back(joint); });

    blocks.clear();
    std::vector<bool> taken(all.size());
    for (const JointIndex first : joints) {
        if (taken[first]) continue;
        taken[first] = true;
        std::vector<JointIndex> chain{first};
        for (std::size_t i = 0; i < chain.size(); ++i) {
            for_each_end(chain[i], [&](std::size_t body) {
                if (at_body[body].size() > 2) {
                    all[chain[i]].scale.softness = shared_softness;
                    return;
                }
                for (const JointIndex next : at_body[body]) {
                    if (!taken[next]) chain.push_back(next);
                    taken[next] = true;
                }
            });
        }
        const Method method = chain.size() == 1 ? Method::soft : Method::direct;
        blocks.push_back(block_of(std::move(chain), method, all, bodies, eliminations));
    }
    color_blocks();
}

/// Greedily; a body that has used 64 colours takes its next ones in turn.
void Assembly::color_blocks() {
    std::vector<std::uint64_t> used(slots.size());
    std::vector<std::uint32_t> unused_from(slots.size());
    for (JointBlock& block : blocks) {
        const auto dynamic = std::span(block.slots).first(block.plan->topology.dynamic_bodies);
        std::uint64_t busy = 0;
        std::uint32_t beyond = 0;
        for (const Slot slot : dynamic) {
            busy |= used[rank_of(slot)];
            beyond = std::max(beyond, unused_from[rank_of(slot)]);
        }
        const auto free = static_cast<std::uint32_t>(std::countr_one(busy));
        block.color = free < 64 ? free : beyond;
        for (const Slot slot : dynamic) {
            if (free < 64) used[rank_of(slot)] |= std::uint64_t{1} << free;
            unused_from[rank_of(slot)] = std::max(unused_from[rank_of(slot)], block.color + 1);
        }
    }
    std::ranges::stable_sort(blocks, {}, &JointBlock::order);
}

}  // namespace shapekit
