// Takes islands' contacts out of their lanes for the impact solver. Included once an instruction
// set.

#if defined(SHAPEKIT_DYNAMICS_IMPACT_ROWS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_IMPACT_ROWS_H
#undef SHAPEKIT_DYNAMICS_IMPACT_ROWS_H
#else
#define SHAPEKIT_DYNAMICS_IMPACT_ROWS_H
#endif

#include "base/bits.h"
#include "dynamics/solver/group_rows.h"
#include "dynamics/solver/impact_joints.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

class ImpactRows {
public:
    /// For each island with a lane that is `striking`.
    HWY_NOINLINE void solve(GroupRows& work) {
        find_struck_islands(work);
        for (const std::uint32_t island : struck_) {
            contacts_.clear();
            work.plan.islands.for_each_constraint(
                work.plan.islands.all[island], [&](std::uint32_t i) {
                    contacts_.push_back(contact_in(work, work.plan.schedule.lane_of[i]));
                });
            const std::span<ImpactJoint> joints = joints_.list(work.context, work.plan, *work.group,
                                                               island, work.bodies, work.tuning);
            impact_solver_.solve(contacts_, joints, work.bodies, work.tuning);
            for (const ImpactContact& contact : contacts_) {
                const std::uint32_t row = contact.lane / width;
                const std::uint32_t lane = contact.lane % width;
                // The lanes that repeat a row's last must stay equal to it.
                const std::uint32_t lanes =
                    lane + 1 == work.about(row).filled ? all_lanes << lane : 1U << lane;
                work.rows[row].impact_total +=
                    only(mask_of(lanes & all_lanes), static_cast<float>(contact.impulse));
            }
        }
    }

    /// Once the joints have stored their own.
    void add_joint_loads(GroupRows& work) { joints_.add_loads(work.context); }

private:
    static ImpactContact contact_in(const GroupRows& work, std::uint32_t lane) {
        const ContactConstraint& c = work.rows[(lane - work.group->first_lane) / width];
        const std::uint32_t i = (lane - work.group->first_lane) % width;
        const bool loaded =
            lane_of(c.impulse.first, i) + lane_of(c.impulse.second, i) + lane_of(c.last_total, i) >
            0;
        return {work.context.pairs.links[work.plan.schedule.lane_index[lane]].key(),
                lane - work.group->first_lane,
                static_cast<std::uint32_t>(c.body_a.bytes[i] / sizeof(Twist)),
                static_cast<std::uint32_t>(c.body_b.bytes[i] / sizeof(Twist)),
                {lane_of(c.normal.x, i), lane_of(c.normal.y, i)},
                {{{lane_of(c.arm_a.first, i), lane_of(c.arm_b.first, i),
                   lane_of(c.start_gap.first, i), loaded},
                  {lane_of(c.arm_a.second, i), lane_of(c.arm_b.second, i),
                   lane_of(c.start_gap.second, i), loaded}}},
                lane_of(c.friction_arm_a, i),
                lane_of(c.friction_arm_b, i),
                lane_of(c.friction, i),
                lane_of(c.restitution, i),
                lane_of(c.slop, i),
                c.conveys ? lane_of(cross(c.normal, c.surface_velocity), i) : 0};
    }

    void find_struck_islands(GroupRows& work) {
        struck_.clear();
        for (std::uint32_t row = 0; row < work.group->rows.size(); ++row) {
            ContactConstraint& c = work.rows[row];
            for (const auto lane :
                 SetBits{std::exchange(c.striking, 0) & (c.dynamic_a | c.dynamic_b)}) {
                const Link& link = work.context.pairs.links[work.pairs_of(row)[lane]];
                const bool by_a = (c.dynamic_a >> lane & 1) != 0;
                struck_.push_back(work.plan.islands.of_slot[by_a ? link.slot_a : link.slot_b]);
            }
        }
        std::ranges::sort(struck_);
        struck_.erase(std::ranges::unique(struck_).begin(), struck_.end());
    }

    ImpactSolver impact_solver_;
    ImpactJoints joints_;
    std::vector<std::uint32_t> struck_;
    std::vector<ImpactContact> contacts_;
};

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
