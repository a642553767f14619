// Keeps the Jacobians of turning contacts up to date, substep by substep. Included once an
// instruction set.

#if defined(SHAPEKIT_DYNAMICS_TURNING_ROWS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_TURNING_ROWS_H
#undef SHAPEKIT_DYNAMICS_TURNING_ROWS_H
#else
#define SHAPEKIT_DYNAMICS_TURNING_ROWS_H
#endif

#include "base/bits.h"
#include "dynamics/narrow_phase/manifolds.h"
#include "dynamics/solver/contact_setup.h"
#include "dynamics/solver/group_rows.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

class TurningRows {
public:
    bool empty() const { return rows_.empty(); }

    /// Once the rows are prepared.
    void find(const GroupRows& work) {
        rows_.clear();
        for (auto& pairs : pairs_) pairs.clear();
        for (std::uint32_t row = 0; row < work.group->rows.size(); ++row) {
            if (work.about(row).kind != ConstraintKind::turning_contact) continue;
            rows_.push_back({row, 0});
            for (std::uint32_t lane = 0; lane < work.about(row).filled; ++lane) {
                const PairIndex pair = work.pairs_of(row)[lane];
                const PairState& state = work.context.pairs.states[pair];
                pairs_[static_cast<std::size_t>(state.kind)].push_back(
                    {pair, work.rows[row].body_a.bytes[lane], work.rows[row].body_b.bytes[lane]});
                if (!state.touching) rows_.back().unmet |= 1U << lane;
            }
        }
    }

    /// Finds their points again where the bodies now are.
    HWY_NOINLINE void collide(GroupRows& work) {
        Manifold* manifolds = work.context.pairs.manifolds.data();
        for (auto& [row, unmet] : rows_) {
            const ContactConstraint& c = work.rows[row];
            const std::uint32_t met = unmet & bits(c.step_impulse() > 0.0f);
            for (const auto lane : SetBits{met})
                first_hits_.emplace_back(work.pairs_of(row)[lane],
                                         manifolds[work.pairs_of(row)[lane]]);
            unmet &= ~met;
            scatter({c.impulse.first, c.impulse.second, c.friction_impulse, c.last_total},
                    manifolds, work.pairs_of(row), &Manifold::impulses);
        }
        for (std::size_t kind = 0; kind < pair_kinds; ++kind) {
            if (pairs_[kind].empty()) continue;
            collide_turning(
                work.context, static_cast<PairKind>(kind), pairs_[kind],
                {work.bodies.delta_position, work.bodies.velocity, work.tuning.substep});
        }
    }

    /// Takes those points up, and moves the warm start over to them.
    static HWY_NOINLINE void reload(GroupRows& work, Range rows) {
        const Manifold* manifolds = work.context.pairs.manifolds.data();
        for (std::uint32_t row = rows.first; row < rows.last; ++row) {
            if (work.about(row).kind != ConstraintKind::turning_contact) continue;
            ContactConstraint& c = work.rows[row];
            const Wide last_total = c.last_total;
            apply_held(c, -1, work.bodies.velocity);
            set_points(c, manifolds, work.pairs_of(row), 1);
            apply_held(c, 1, work.bodies.velocity);
            c.last_total = last_total;
            c.start_gap = {c.start_gap.first + c.allowed_overlap.first,
                           c.start_gap.second + c.allowed_overlap.second};
        }
    }

    /// An event tells of a pair's first hit, and not of where it had turned to by the end.
    void restore_first_hits(GroupRows& work) {
        for (const auto& [pair, hit] : first_hits_) {
            Manifold& manifold = work.context.pairs.manifolds[pair];
            manifold.normal.x = hit.normal.x;
            manifold.normal.y = hit.normal.y;
            manifold.arms = hit.arms;
            manifold.gaps.friction_arm_a = hit.gaps.friction_arm_a;
            manifold.gaps.friction_arm_b = hit.gaps.friction_arm_b;
        }
        first_hits_.clear();
    }

private:
    struct TurningRow {
        std::uint32_t row;
        std::uint32_t unmet;  ///< The lanes that have not touched yet.
    };

    std::vector<TurningRow> rows_;
    std::array<std::vector<TurningPair>, pair_kinds> pairs_;
    std::vector<std::pair<PairIndex, Manifold>> first_hits_;
};

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
