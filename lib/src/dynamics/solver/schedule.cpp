#include "dynamics/solver/schedule.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "dynamics/solver/group_solver.h"

namespace shapekit {
namespace {

/// Bodies and constraints enough to fill the rows of each colour, and few enough to stay in cache.
constexpr std::uint32_t least_group = 1200;

/// A part with less work than this would spend its time waiting for the others.
constexpr std::uint32_t least_part = 1024;

/// The constraints that it takes to fill rows of sixteen, or of eight, in most colours.
constexpr std::size_t least_for_sixteen = 200;
constexpr std::size_t least_for_eight = 12;

/// The same for blocks of joints, which have few colours.
constexpr std::size_t least_blocks_for_sixteen = 12;
constexpr std::size_t least_blocks_for_eight = 5;

std::uint32_t size_of(const auto& items) { return static_cast<std::uint32_t>(items.size()); }

std::uint32_t work_of(const Schedule::Group& group) {
    return group.body_count + group.constraint_count + group.joint_count;
}

/// A few long chains are much work, and yet leave most lanes empty.
bool is_full(const Schedule::Group& group) {
    const bool fills_lanes = group.block_count == 0 || group.block_count >= 16;
    return work_of(group) >= (fills_lanes ? 1 : 8) * least_group;
}

Isa isa_of(const Schedule::Group& group, Isa best) {
    // Empty lanes beside one long chain would only crowd it out of the cache.
    if (group.block_count == 1 && group.joint_count > 64 + 8 * group.constraint_count)
        return Isa::scalar;
    const auto fitting = [&](std::size_t count, std::size_t for_eight, std::size_t for_sixteen) {
        return count < for_eight ? std::min(best, Isa::sse4) : isa_for(best, count, for_sixteen);
    };
    return std::max(fitting(group.constraint_count, least_for_eight, least_for_sixteen),
                    fitting(group.block_count, least_blocks_for_eight, least_blocks_for_sixteen));
}

std::uint32_t buckets_a_part(const Schedule::Group& group) {
    return group.colors * constraint_kinds;
}

/// Even colours go first, so that constraints with one dynamic body have the last word.
std::uint32_t turn_of(const Schedule::Group& group, std::uint32_t color) {
    return color / 2 + color % 2 * ((group.colors + 1) / 2);
}

}  // namespace

std::uint32_t Schedule::Group::numbers() const {
    return (first_body + body_count + size_of(kinematics) + block - 1) / block * block;
}

Range Schedule::bodies_of(const Group& group, std::uint32_t part) {
    const std::uint64_t blocks = (group.numbers() - group.first_body) / block;
    const auto start = [&](std::uint32_t i) {
        return group.first_body + static_cast<std::uint32_t>(blocks * i / group.parts) * block;
    };
    return {start(part), start(part + 1)};
}

Range Schedule::rows_of(const Group& group, std::uint32_t part, std::uint32_t turn) const {
    const Bucket* first =
        &buckets_[group.first_bucket + part * buckets_a_part(group) + turn * constraint_kinds];
    return {first->first_row, first[constraint_kinds].first_row};
}

void Schedule::build(const Context& context, const Islands& islands,
                     std::span<const Effort> efforts, std::uint32_t threads) {
    gather_islands(islands, efforts);
    cut_parts(context.settings.isa, threads);
    number_bodies(context.bodies, islands);
    count_buckets(islands);
    lay_out_rows();
    fill_lanes(islands);
    lay_out_joint_rows(islands);
}

void Schedule::gather_islands(const Islands& islands, std::span<const Effort> efforts) {
    constexpr std::uint32_t none = 0xffff'ffff;
    std::array<std::uint32_t, std::bit_width(unsigned{EffortChooser::most_refinement})> open{};
    open.fill(none);
    groups.clear();
    group_of_.resize(islands.all.size());
    for (std::size_t i = 0; i < islands.all.size(); ++i) {
        std::uint32_t& index = open[std::countr_zero(efforts[i].refinement)];
        if (index == none || is_full(groups[index])) {
            index = size_of(groups);
            groups.push_back({.refinement = efforts[i].refinement});
        }
        group_of_[i] = index;
        Group& group = groups[index];
        group.body_count += islands.all[i].body_count;
        group.constraint_count += islands.all[i].constraint_count;
        group.colors = std::max(group.colors, islands.all[i].colors);
        islands.for_each_assembly(islands.all[i], [&](const Assembly& assembly) {
            group.joint_count += size_of(assembly.joints);
            group.block_count += size_of(assembly.blocks);
        });
    }
}

void Schedule::cut_parts(Isa isa, std::uint32_t threads) {
    std::uint64_t all_work = 0;
    for (const Group& group : groups) all_work += std::uint64_t{work_of(group)} * group.refinement;
    std::uint32_t bucket = 0;
    for (Group& group : groups) {
        const bool large =
            std::uint64_t{work_of(group)} * group.refinement > all_work / threads * 5 / 4;
        group.parts = large ? std::clamp(work_of(group) / least_part, 1U, threads) : 1;
        group.isa = isa_of(group, isa);
        group.lanes = solver_lanes(group.isa);
        group.first_body = block * (1 + group.parts);
        group.first_bucket = bucket;
        bucket += group.parts * buckets_a_part(group) + 1;
    }
    buckets_.assign(bucket, {});
}

void Schedule::number_bodies(const Bodies& bodies, const Islands& islands) {
    for (const Slot slot : slots) number_[slot] = 0;
    number_.resize(bodies.owner.size());
    slots.resize(bodies.awake_slots.size());
    std::uint32_t first = 0;
    for (Group& group : groups) {
        group.first_slot = first;
        first += std::exchange(group.body_count, 0);
    }
    for (const Slot slot : bodies.awake_slots) {
        Group& group = groups[group_of_[islands.of_slot[slot]]];
        slots[group.first_slot + group.body_count] = slot;
        number_[slot] = bodies.is_dynamic(slot) ? group.first_body + group.body_count : kinematic;
        ++group.body_count;
    }
}

/// Leaves each constraint's bucket in `lane_of`.
void Schedule::count_buckets(const Islands& islands) {
    lane_of.resize(islands.constraints.size());
    for (std::size_t i = 0; i < lane_of.size(); ++i) {
        const Constraint& c = islands.constraints[i];
        const Group& group = groups[group_of_[c.island]];
        std::uint32_t bucket =
            group.first_bucket + turn_of(group, c.color) * constraint_kinds + c.kind;
        if (group.parts > 1) {
            // Bodies that were added together tend to lie together.
            const bool by_b = number_[c.b] != 0 && number_[c.b] != kinematic;
            const std::uint64_t rank = number_[by_b ? c.b : c.a] - group.first_body;
            bucket += static_cast<std::uint32_t>(rank * group.parts / group.body_count) *
                      buckets_a_part(group);
        }
        ++buckets_[lane_of[i] = bucket].count;
    }
}

void Schedule::lay_out_rows() {
    rows.clear();
    std::uint32_t lane = 0;
    for (Group& group : groups) {
        group.rows.first = size_of(rows);
        group.first_lane = lane;
        for (std::uint32_t i = 0; i <= group.parts * buckets_a_part(group); ++i) {
            Bucket& bucket = buckets_[group.first_bucket + i];
            bucket.first_row = size_of(rows);
            bucket.next_lane = lane;
            for (std::uint32_t done = 0; done < bucket.count; done += group.lanes) {
                rows.push_back(
                    {static_cast<std::uint8_t>(std::min(group.lanes, bucket.count - done)),
                     static_cast<ConstraintKind>(i % constraint_kinds),
                     done + group.lanes < bucket.count});
                lane += group.lanes;
            }
        }
        group.rows.last = size_of(rows);
    }
    for (auto* lanes : {&lane_index, &lane_a, &lane_b}) lanes->resize(lane);
}

/// Each group moves its own copy of a kinematic body, with its own substeps.
std::uint32_t Schedule::number_kinematic(Group& group, Slot slot) {
    const std::uint32_t next = group.first_body + group.body_count + size_of(group.kinematics);
    const auto [place, added] = copies_.try_emplace({group.first_slot, slot}, next);
    if (added) group.kinematics.push_back(slot);
    return place->second;
}

void Schedule::fill_lanes(const Islands& islands) {
    copies_.clear();
    for (std::size_t i = 0; i < lane_of.size(); ++i) {
        const Constraint& c = islands.constraints[i];
        const auto place_of = [&](Slot slot) {
            const std::uint32_t number = number_[slot] != kinematic
                                             ? number_[slot]
                                             : number_kinematic(groups[group_of_[c.island]], slot);
            return number * static_cast<std::uint32_t>(sizeof(Twist));
        };
        const std::uint32_t lane = lane_of[i] = buckets_[lane_of[i]].next_lane++;
        lane_index[lane] = c.index;
        lane_a[lane] = place_of(c.a);
        lane_b[lane] = place_of(c.b);
    }
    for (const Group& group : groups) {
        for (std::uint32_t row = 0; row < group.rows.size(); ++row) {
            const std::uint32_t first = group.first_lane + row * group.lanes;
            const std::uint32_t filled = rows[group.rows.first + row].filled;
            for (std::uint32_t lane = first + filled; lane < first + group.lanes; ++lane) {
                for (auto* lanes : {&lane_index, &lane_a, &lane_b})
                    (*lanes)[lane] = (*lanes)[first + filled - 1];
            }
        }
    }
}

void Schedule::lay_out_joint_rows(const Islands& islands) {
    joint_rows.clear();
    lane_joint.clear();
    lane_slot.clear();
    lane_body.clear();
    if (islands.linkages.empty()) return;
    std::vector<std::uint32_t> ends(groups.size());
    std::uint32_t count = 0;
    for (std::size_t i = 0; i < groups.size(); ++i)
        ends[i] = std::exchange(count, count + groups[i].block_count);
    blocks_.resize(count);
    for (const Linkage& linkage : islands.linkages) {
        const std::uint32_t group = group_of_[linkage.island];
        for (const JointBlock& one : linkage.assembly->blocks) blocks_[ends[group]++] = &one;
        for (const Slot slot : linkage.assembly->kinematics) {
            if (number_[slot] == kinematic) number_kinematic(groups[group], slot);
        }
    }
    for (std::size_t i = 0; i < groups.size(); ++i) {
        const std::uint32_t first = ends[i] - groups[i].block_count;
        const auto own = std::span(blocks_).subspan(first, groups[i].block_count);
        if (!std::ranges::is_sorted(own, {}, &JointBlock::order))
            std::ranges::stable_sort(own, {}, &JointBlock::order);
        groups[i].joint_rows.first = size_of(joint_rows);
        for (std::size_t from = 0, to = 0; from < own.size(); from = to) {
            const std::size_t full = std::min(own.size(), from + groups[i].lanes);
            while (to < full && own[to]->order() == own[from]->order()) ++to;
            add_joint_row(groups[i], own.subspan(from, to - from));
        }
        groups[i].joint_rows.last = size_of(joint_rows);
    }
}

void Schedule::add_joint_row(const Group& group, std::span<const JointBlock* const> like) {
    const JointBlock& first = *like.front();
    const JointRow row{first.plan.get(), first.color, size_of(lane_joint), size_of(lane_slot)};
    joint_rows.push_back(row);
    lane_joint.resize(row.first_joint + first.joints.size() * group.lanes);
    lane_slot.resize(row.first_body + first.slots.size() * group.lanes);
    lane_body.resize(lane_slot.size());
    for (std::size_t lane = 0; lane < group.lanes; ++lane) {
        const JointBlock& own = *like[std::min(lane, like.size() - 1)];
        for (std::size_t i = 0; i < own.joints.size(); ++i)
            lane_joint[row.first_joint + i * group.lanes + lane] = own.joints[i];
        for (std::size_t i = 0; i < own.slots.size(); ++i) {
            const std::size_t at = row.first_body + i * group.lanes + lane;
            lane_slot[at] = own.slots[i];
            lane_body[at] = offset_of(group, own.slots[i]);
        }
    }
}

}  // namespace shapekit
