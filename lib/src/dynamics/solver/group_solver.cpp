// Many soft, warm-started substeps of one pass each, after Erin Catto's "Solver2D" and Macklin and
// others' "Small Steps in Physics Simulation". Each substep integrates velocities, solves the
// constraints with bias, solves impacts and integrates positions; one pass at the end relaxes.

#include "dynamics/solver/group_solver.h"

#include <atomic>
#include <utility>

#include "base/bits.h"
#include "dynamics/narrow_phase/manifolds.h"
#include "dynamics/solver/impact_solver.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/solver/group_solver.cpp"
#define SHAPEKIT_SIXTEEN_LANES
#include "base/dispatch.h"

#include <hwy/foreach_target.h>

#include "dynamics/solver/contact_passes.h"
#include "dynamics/solver/integrate.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {
namespace {

class LaneSolver final : public GroupSolver {
public:
    LaneSolver(Context& context, StepPlan& plan)
        : context_(context), plan_(plan), schedule_(plan.schedule), tuning_(context.tuning) {}

    void solve(const Schedule::Group& group) override {
        start(group);
        if (for_each_color<&LaneSolver::prepare_rows>())
            for_each_color<&LaneSolver::allow_overlaps>();
        find_turning_rows();
        for_each_part<&LaneSolver::integrate_bodies<false, true>>();
        for (int left = tuning_.substeps; left-- > 0;) {
            if (!turning_rows_.empty()) collide_turning_rows();
            if (for_each_color<&LaneSolver::solve_with_bias>()) solve_impacts();
            // The next substep's velocities are integrated in the same pass as these positions.
            if (left > 0) for_each_part<&LaneSolver::integrate_bodies<true, true>>();
        }
        for_each_part<&LaneSolver::integrate_bodies<true, false>>();
        if (for_each_color<&LaneSolver::relax_rows>()) {
            for (int pass = 0; pass < rebound_passes; ++pass)
                for_each_color<&LaneSolver::cancel_rebounds>();
        }
        restore_first_hits();
        for_each_part<&LaneSolver::store_bodies>();
    }

private:
    /// Fewer constraints than this do not repay handing work to another thread.
    static constexpr std::uint32_t least_shared = 256;

    static constexpr int rebound_passes = 4;

    /// Some rows of one part, numbered from the group's first.
    struct RowRun {
        Range rows;
        std::uint32_t part;
    };

    template <void (LaneSolver::*Pass)(Range)>
    void for_each_part() {
        context_.workers.run(group_->parts, [&](std::size_t part) { (this->*Pass)(parts_[part]); });
    }

    /// Takes all the rows in order. Tells whether the pass said yes for any.
    template <bool (LaneSolver::*Pass)(RowRun)>
    bool for_each_color() {
        if (group_->parts == 1) return (this->*Pass)({{0, group_->rows.size()}, 0});
        return share_colors([this](RowRun run) { return (this->*Pass)(run); });
    }

    bool share_colors(FunctionRef<bool(RowRun)> pass) {
        std::atomic<bool> found = false;
        for (std::uint32_t turn = 0; turn < group_->colors; ++turn) {
            const auto run = [&](std::size_t index) {
                const auto part = static_cast<std::uint32_t>(index);
                const Range rows = schedule_.rows_of(*group_, part, turn);
                if (rows.size() > 0 &&
                    pass({{rows.first - group_->rows.first, rows.last - group_->rows.first}, part}))
                    found.store(true, std::memory_order_relaxed);
            };
            std::size_t rows = 0;
            for (std::uint32_t part = 0; part < group_->parts; ++part)
                rows += schedule_.rows_of(*group_, part, turn).size();
            if (rows * width >= least_shared) {
                context_.workers.run(group_->parts, run);
            } else {
                for (std::uint32_t part = 0; part < group_->parts; ++part) run(part);
            }
        }
        return found;
    }

    std::uint32_t first_lane(std::uint32_t row) const { return group_->first_lane + row * width; }
    const PairIndex* pairs_of(std::uint32_t row) const {
        return &schedule_.lane_index[first_lane(row)];
    }
    const Schedule::Row& about(std::uint32_t row) const {
        return schedule_.rows[group_->rows.first + row];
    }

    void start(const Schedule::Group& group) {
        group_ = &group;
        if (tuning_.refinement != static_cast<float>(group.refinement))
            tuning_ = context_.tuning.refined(group.refinement);
        if (rows_.size() < group.rows.size()) {
            rows_.clear();  // Spares copying them.
            rows_.resize(group.rows.size() + group.rows.size() / 8);
        }
        parts_.resize(group.parts);
        for (std::uint32_t part = 0; part < group.parts; ++part)
            parts_[part] = Schedule::bodies_of(group, part);
        bodies_.resize(group);
        for_each_part<&LaneSolver::load_bodies>();
        std::uint32_t number = group.first_body + group.body_count;
        for (const Slot slot : group.kinematics) bodies_.load(context_.bodies, slot, number++, {});
    }

    /// Calls `visit(slot, number)` for the group's own bodies among `numbers`.
    HWY_INLINE void for_each_body(Range numbers, const auto& visit) const {
        const Slot* slots = &schedule_.slots[group_->first_slot];
        const std::uint32_t first = group_->first_body;
        const std::uint32_t last = std::min(numbers.last, first + group_->body_count);
        for (std::uint32_t number = numbers.first; number < last; ++number)
            visit(slots[number - first], number);
    }

    void load_bodies(Range numbers) {
        for_each_body(numbers, [&](Slot slot, std::uint32_t number) {
            bodies_.load(context_.bodies, slot, number,
                         plan_.efforts.of_island[plan_.islands.of_slot[slot]]);
        });
    }

    void store_bodies(Range numbers) {
        for_each_body(numbers, [&](Slot slot, std::uint32_t number) {
            bodies_.store(context_.bodies, slot, number);
        });
    }

    template <bool Positions, bool Velocities>
    void integrate_bodies(Range numbers) {
        integrate<Positions, Velocities>(bodies_, numbers, tuning_.substep);
    }

    /// Tells whether any overlap is allowed.
    HWY_NOINLINE bool prepare_rows(RowRun run) {
        const std::uint32_t nowhere = Schedule::block * (1 + run.part) * sizeof(Twist);
        bool allowed = false;
        for (std::uint32_t row = run.rows.first; row < run.rows.last; ++row) {
            const RowLanes lanes{pairs_of(row), &schedule_.lane_a[first_lane(row)],
                                 &schedule_.lane_b[first_lane(row)], lanes_for(about(row).filled),
                                 nowhere};
            if (row + 1 < run.rows.last) prefetch_pairs(pairs_of(row + 1), context_.pairs);
            rows_[row].has_twin = about(row).has_twin;
            prepare(rows_[row], lanes, context_.pairs, bodies_, tuning_);
            allowed |= rows_[row].has_allowed_overlap;
        }
        return allowed;
    }

    HWY_NOINLINE bool allow_overlaps(RowRun run) {
        for (std::uint32_t row = run.rows.first; row < run.rows.last; ++row)
            allow_overlap(rows_[row], bodies_.delta_position);
        return false;
    }

    bool solve_with_bias(RowRun run) {
        return solve_rows(std::span(rows_).subspan(run.rows.first, run.rows.size()), bodies_,
                          tuning_);
    }

    /// Tells whether any rebound needs cancelling.
    HWY_NOINLINE bool relax_rows(RowRun run) {
        bool rebounds = false;
        for (std::uint32_t row = run.rows.first; row < run.rows.last; ++row) {
            if (row + 1 < run.rows.last) prefetch_pairs(pairs_of(row + 1), context_.pairs);
            const bool turning = about(row).kind == ConstraintKind::turning_contact;
            plan_.outcomes[group_->rows.first + row] =
                relax(rows_[row], pairs_of(row), turning, context_.pairs, bodies_, tuning_);
            rebounds |= rows_[row].rebounding != 0;
        }
        return rebounds;
    }

    HWY_NOINLINE bool cancel_rebounds(RowRun run) {
        for (std::uint32_t row = run.rows.first; row < run.rows.last; ++row) {
            if (rows_[row].rebounding != 0)
                cancel_rebound(rows_[row], pairs_of(row), context_.pairs, bodies_, tuning_);
        }
        return false;
    }

    // Impacts.

    ImpactContact contact_in(std::uint32_t lane) const {
        const ContactConstraint& c = rows_[(lane - group_->first_lane) / width];
        const std::uint32_t i = (lane - group_->first_lane) % width;
        const bool loaded = lane_of(c.impulse.first, i) + lane_of(c.impulse.second, i) > 0;
        return {context_.pairs.links[schedule_.lane_index[lane]].key(),
                lane - group_->first_lane,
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
                lane_of(c.slop, i)};
    }

    void find_struck_islands() {
        struck_.clear();
        for (std::uint32_t row = 0; row < group_->rows.size(); ++row) {
            ContactConstraint& c = rows_[row];
            for (const auto lane :
                 SetBits{std::exchange(c.striking, 0) & (c.dynamic_a | c.dynamic_b)}) {
                const Link& link = context_.pairs.links[pairs_of(row)[lane]];
                const bool by_a = (c.dynamic_a >> lane & 1) != 0;
                struck_.push_back(plan_.islands.of_slot[by_a ? link.slot_a : link.slot_b]);
            }
        }
        std::ranges::sort(struck_);
        struck_.erase(std::ranges::unique(struck_).begin(), struck_.end());
    }

    HWY_NOINLINE void solve_impacts() {
        find_struck_islands();
        for (const std::uint32_t island : struck_) {
            contacts_.clear();
            plan_.islands.for_each_constraint(plan_.islands.all[island], [&](std::uint32_t i) {
                contacts_.push_back(contact_in(schedule_.lane_of[i]));
            });
            impact_solver_.solve(contacts_, bodies_, tuning_);
            for (const ImpactContact& contact : contacts_) {
                const std::uint32_t row = contact.lane / width;
                const std::uint32_t lane = contact.lane % width;
                // The lanes that repeat a row's last must stay equal to it.
                const std::uint32_t lanes =
                    lane + 1 == about(row).filled ? all_lanes << lane : 1U << lane;
                rows_[row].impact_total +=
                    only(mask_of(lanes & all_lanes), static_cast<float>(contact.impulse));
            }
        }
    }

    // Turning contacts.

    void find_turning_rows() {
        turning_rows_.clear();
        for (auto& pairs : turning_pairs_) pairs.clear();
        for (std::uint32_t row = 0; row < group_->rows.size(); ++row) {
            if (about(row).kind != ConstraintKind::turning_contact) continue;
            turning_rows_.push_back({row, 0});
            for (std::uint32_t lane = 0; lane < about(row).filled; ++lane) {
                const PairIndex pair = pairs_of(row)[lane];
                const PairState& state = context_.pairs.states[pair];
                turning_pairs_[static_cast<std::size_t>(state.kind)].push_back(
                    {pair, rows_[row].body_a.bytes[lane], rows_[row].body_b.bytes[lane]});
                if (!state.touching) turning_rows_.back().unmet |= 1U << lane;
            }
        }
    }

    /// Finds their points again where the bodies now are, and moves the warm start over to them.
    HWY_NOINLINE void collide_turning_rows() {
        Manifold* manifolds = context_.pairs.manifolds.data();
        for (auto& [row, unmet] : turning_rows_) {
            const ContactConstraint& c = rows_[row];
            const std::uint32_t met = unmet & bits(c.step_impulse() > 0.0f);
            for (const auto lane : SetBits{met})
                first_hits_.emplace_back(pairs_of(row)[lane], manifolds[pairs_of(row)[lane]]);
            unmet &= ~met;
            scatter({c.impulse.first, c.impulse.second, c.friction_impulse, c.last_total},
                    manifolds, pairs_of(row), &Manifold::impulses);
        }
        for (std::size_t kind = 0; kind < pair_kinds; ++kind) {
            if (turning_pairs_[kind].empty()) continue;
            collide_turning(context_, static_cast<PairKind>(kind), turning_pairs_[kind],
                            {bodies_.delta_position, bodies_.velocity, tuning_.substep});
        }
        for_each_color<&LaneSolver::reload_turning_rows>();
    }

    HWY_NOINLINE bool reload_turning_rows(RowRun run) {
        const Manifold* manifolds = context_.pairs.manifolds.data();
        for (std::uint32_t row = run.rows.first; row < run.rows.last; ++row) {
            if (about(row).kind != ConstraintKind::turning_contact) continue;
            ContactConstraint& c = rows_[row];
            const Wide last_total = c.last_total;
            apply_held(c, -1, bodies_.velocity);
            set_points(c, manifolds, pairs_of(row), 1);
            apply_held(c, 1, bodies_.velocity);
            c.last_total = last_total;
            c.start_gap = {c.start_gap.first + c.allowed_overlap.first,
                           c.start_gap.second + c.allowed_overlap.second};
        }
        return false;
    }

    /// An event tells of a pair's first hit, and not of where it had turned to by the end.
    void restore_first_hits() {
        for (const auto& [pair, hit] : first_hits_) {
            Manifold& manifold = context_.pairs.manifolds[pair];
            manifold.normal.x = hit.normal.x;
            manifold.normal.y = hit.normal.y;
            manifold.arms = hit.arms;
            manifold.gaps.friction_arm_a = hit.gaps.friction_arm_a;
            manifold.gaps.friction_arm_b = hit.gaps.friction_arm_b;
        }
        first_hits_.clear();
    }

    struct TurningRow {
        std::uint32_t row;
        std::uint32_t unmet;  ///< The lanes that have not touched yet.
    };

    Context& context_;
    StepPlan& plan_;
    const Schedule& schedule_;
    const Schedule::Group* group_ = nullptr;
    Tuning tuning_;
    SolverBodies bodies_;
    std::vector<Range> parts_;
    std::vector<ContactConstraint> rows_;

    ImpactSolver impact_solver_;
    std::vector<std::uint32_t> struck_;
    std::vector<ImpactContact> contacts_;

    std::vector<TurningRow> turning_rows_;
    std::array<std::vector<TurningPair>, pair_kinds> turning_pairs_;
    std::vector<std::pair<PairIndex, Manifold>> first_hits_;
};

std::unique_ptr<GroupSolver> create_solver(Context& context, StepPlan& plan) {
    return std::make_unique<LaneSolver>(context, plan);
}

std::uint32_t lane_count() { return width; }

}  // namespace
}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shapekit {

std::unique_ptr<GroupSolver> GroupSolver::create(Isa isa, Context& context, StepPlan& plan) {
    return SHAPEKIT_FOR_ISA(isa, create_solver)(context, plan);
}

std::uint32_t solver_lanes(Isa isa) { return SHAPEKIT_FOR_ISA(isa, lane_count)(); }

}  // namespace shapekit
#endif
