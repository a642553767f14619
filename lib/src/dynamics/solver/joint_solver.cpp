// Joined bodies follow symplectic Euler: each substep changes a velocity and then moves at it. So
// their weight goes with the warm start, and `integrate` does not take them to be in free flight.
//
// That leaves velocities half a substep behind positions, which shows as energy that comes and
// goes. An assembly that nothing presses on therefore takes half a substep's impulses off as a step
// begins and puts them on as it ends, which makes the method leapfrog.

#include "dynamics/solver/joint_solver.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/solver/joint_solver.cpp"
#define SHAPEKIT_SIXTEEN_LANES
#include "base/dispatch.h"

#include <hwy/foreach_target.h>

#include "dynamics/solver/joint_block.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {
namespace {

class LaneJointSolver final : public JointSolver {
public:
    LaneJointSolver(Context& context, const StepPlan& plan, const SolverBodies& bodies,
                    const Tuning& tuning)
        : context_(context), plan_(plan), bodies_(bodies), tuning_(tuning) {}

    void prepare(const Schedule::Group& group) override {
        group_ = &group;
        solvers_.resize(std::max<std::size_t>(solvers_.size(), group.parts));
        lay_out();
        for_each_row<&LaneJointSolver::prepare_row>();
    }

    void correct_positions() override { for_each_row<&LaneJointSolver::correct_row>(); }
    void solve_substep() override { for_each_row<&LaneJointSolver::solve_row>(); }
    void relax() override { for_each_row<&LaneJointSolver::relax_row>(); }

private:
    /// Fewer joints than this do not repay handing work to another thread.
    static constexpr std::size_t least_shared = 128;

    using Blocks = std::array<const JointBlock*, width>;

    template <void (LaneJointSolver::*Pass)(std::size_t, BlockSolver&)>
    void for_each_row() {
        const auto rows = group_->joint_rows.of(plan_.schedule.joint_rows);
        for (std::size_t first = 0, last = 0; first < rows.size(); first = last) {
            std::size_t joints = 0;
            for (; last < rows.size() && rows[last].color == rows[first].color; ++last)
                joints += rows_[last].plan->topology.joints.size() * width;
            const std::size_t parts = joints >= least_shared ? group_->parts : 1;
            context_.workers.run(parts, [&](std::size_t part) {
                const std::size_t count = last - first;
                for (auto i = count * part / parts; i < count * (part + 1) / parts; ++i)
                    (this->*Pass)(first + i, solvers_[part]);
            });
        }
    }

    /// The lanes beyond a row's last block repeat it.
    Blocks blocks_of(std::size_t row) const {
        const Range range = plan_.schedule.joint_rows[group_->joint_rows.first + row].blocks;
        Blocks blocks;
        for (std::uint32_t lane = 0; lane < width; ++lane)
            blocks[lane] = plan_.schedule.blocks[std::min(range.first + lane, range.last - 1)];
        return blocks;
    }

    static Indices lanes_of(const Blocks& blocks, std::vector<std::uint32_t> JointBlock::* list,
                            std::size_t place) {
        Indices at;
        for (std::uint32_t lane = 0; lane < width; ++lane) at[lane] = (blocks[lane]->*list)[place];
        return at;
    }

    void lay_out() {
        rows_.clear();
        for (const Schedule::JointRow& row : group_->joint_rows.of(plan_.schedule.joint_rows))
            rows_.push_back({plan_.schedule.blocks[row.blocks.first]->plan.get()});
        const auto share_out = [&](auto& items, auto BlockRow::* part, const auto& count_of) {
            std::size_t count = 0;
            for (const BlockRow& row : rows_) count += count_of(*row.plan);
            if (items.size() < count) items.resize(count);
            auto* next = items.data();
            for (BlockRow& row : rows_) row.*part = std::exchange(next, next + count_of(*row.plan));
        };
        using Plan = const Elimination&;
        share_out(block_bodies_, &BlockRow::bodies, [](Plan p) { return p.topology.bodies; });
        share_out(joints_, &BlockRow::joints, [](Plan p) { return p.topology.joints.size(); });
        share_out(impulses_, &BlockRow::impulses, [](Plan p) { return p.equations.size(); });
        share_out(drives_, &BlockRow::drives, [](Plan p) { return p.drives.size(); });
    }

    /// Half in the lanes that leapfrog, and elsewhere 0.
    HWY_INLINE Wide half_where_leaping(const Blocks& blocks) const {
        std::uint32_t lanes = 0;
        for (std::uint32_t lane = 0; lane < width; ++lane) {
            const Effort& effort =
                plan_.efforts.of_island[plan_.islands.of_slot[blocks[lane]->slots[0]]];
            lanes |= static_cast<std::uint32_t>(effort.leapfrog) << lane;
        }
        return only(mask_of(lanes), 0.5f);
    }

    HWY_INLINE void load_bodies(const BlockRow& row, const Blocks& blocks) const {
        for (std::uint32_t i = 0; i < row.plan->topology.bodies; ++i) {
            BlockBody& body = row.bodies[i];
            for (std::uint32_t lane = 0; lane < width; ++lane)
                body.at.bytes[lane] = plan_.schedule.offset_of(*group_, blocks[lane]->slots[i]);
            const auto mass = gather(bodies_.mass.data(), body.at);
            body.inverse_mass = mass.inverse_mass;
            body.inverse_inertia = mass.inverse_inertia;
        }
    }

    HWY_INLINE void load_joint(const BlockRow& row, const Blocks& blocks, std::size_t joint) const {
        const Joint* all = context_.joints.all.data();
        const Topology::Edge& edge = row.plan->topology.joints[joint];
        const Indices at = lanes_of(blocks, &JointBlock::joints, joint);
        row.joints[joint].prepare(
            all, at.data(), context_.bodies, lanes_of(blocks, &JointBlock::slots, edge.a).data(),
            lanes_of(blocks, &JointBlock::slots, edge.b).data(), edge.roles[1] == Role::swinging);
        const auto last = gather(all, at.data(), &Joint::impulses);
        const PerCoordinate<Wide> impulses{{last.along, last.across, last.angle}};
        const std::vector<Elimination::Equation>& equations = row.plan->equations;
        for (std::size_t i = row.plan->first_equation[joint];
             i < equations.size() && equations[i].joint == joint; ++i) {
            row.impulses[i] = (1 / tuning_.refinement) * impulses[equations[i].coordinate];
            if (equations[i].role == Role::locked) continue;
            const bool turns = equations[i].coordinate == Coordinate::angle;
            row.drives[equations[i].drive] = {
                gather(all, at.data(), turns ? &Joint::angle_drive : &Joint::along_drive),
                gather(all, at.data(), turns ? &Joint::angle_spring : &Joint::along_spring), 0.0f,
                last.recovering};
        }
    }

    HWY_NOINLINE void prepare_row(std::size_t index, BlockSolver& solver) {
        const BlockRow& row = rows_[index];
        const Blocks blocks = blocks_of(index);
        load_bodies(row, blocks);
        for (std::size_t joint = 0; joint < row.plan->topology.joints.size(); ++joint)
            load_joint(row, blocks, joint);
        solver.load(row, bodies_, bodies_.velocity, tuning_);
        solver.sum_impulses();
        const Wide half = half_where_leaping(blocks);
        for (std::uint32_t i = 0; i < row.plan->topology.dynamic_bodies; ++i) {
            BlockBody& body = row.bodies[i];
            body.applied = solver.gain_of(i);
            const WideTwist gain = body.applied + WideTwist::read(bodies_.velocity_gain, body.at);
            WideTwist::zero().write(bodies_.velocity_gain, body.at);
            const WideTwist free = WideTwist::read(bodies_.free_velocity, body.at);
            (free - (1.0f + half) * gain).write(bodies_.free_velocity, body.at);
            solver.velocity_of(i) = solver.velocity_of(i) - half * gain;
        }
        solver.write(bodies_.velocity);
    }

    HWY_NOINLINE void correct_row(std::size_t index, BlockSolver& solver) {
        solver.load(rows_[index], bodies_, bodies_.delta_position, tuning_);
        solver.project();
        solver.write(bodies_.delta_position);
    }

    HWY_NOINLINE void solve_row(std::size_t index, BlockSolver& solver) {
        solver.load(rows_[index], bodies_, bodies_.velocity, tuning_);
        solver.solve_substep();
        solver.write(bodies_.velocity);
    }

    HWY_NOINLINE void relax_row(std::size_t index, BlockSolver& solver) {
        const BlockRow& row = rows_[index];
        const Blocks blocks = blocks_of(index);
        solver.load(row, bodies_, bodies_.velocity, tuning_);
        const Wide half = half_where_leaping(blocks);
        if (any(half > 0.0f)) {
            solver.sum_impulses();
            for (std::uint32_t i = 0; i < row.plan->topology.dynamic_bodies; ++i) {
                const WideTwist weight =
                    WideTwist::read(context_.bodies.velocity_gain.data(),
                                    lanes_of(blocks, &JointBlock::slots, i).data());
                solver.velocity_of(i) =
                    solver.velocity_of(i) +
                    half * ((1 / tuning_.refinement) * weight + solver.gain_of(i));
            }
        }
        solver.relax();
        solver.write(bodies_.velocity);
        for (std::size_t joint = 0; joint < row.plan->topology.joints.size(); ++joint)
            store_joint(row, lanes_of(blocks, &JointBlock::joints, joint), joint, solver);
    }

    HWY_INLINE void store_joint(const BlockRow& row, const Indices& at, std::size_t joint,
                                const BlockSolver& solver) const {
        Joint* all = context_.joints.all.data();
        PerCoordinate<Wide> impulses{{0.0f, 0.0f, 0.0f}};
        Wide recovering = 0.0f;
        Wide sag = 0.0f;
        const std::vector<Elimination::Equation>& equations = row.plan->equations;
        for (std::size_t i = row.plan->first_equation[joint];
             i < equations.size() && equations[i].joint == joint; ++i) {
            impulses[equations[i].coordinate] = tuning_.refinement * row.impulses[i];
            if (equations[i].role == Role::driven)
                recovering = max(recovering, row.drives[equations[i].drive].recovering);
            const bool turns = equations[i].coordinate == Coordinate::angle;
            if (turns && equations[i].role != Role::locked) continue;
            sag += solver.sag_of(i) * (turns ? gather(all, at.data(), &Joint::scale).span : 1.0f);
        }
        scatter({impulses.values[0], impulses.values[1], impulses.values[2], recovering}, all,
                at.data(), &Joint::impulses);
        const WideTwist load = (1 / tuning_.step) * row.joints[joint].total;
        scatter({load.linear.x + 0.0f, load.linear.y + 0.0f, load.angle + 0.0f,
                 (tuning_.refinement * tuning_.refinement) * sag},
                all, at.data(), &Joint::load);
    }

    Context& context_;
    const StepPlan& plan_;
    const SolverBodies& bodies_;
    const Tuning& tuning_;
    const Schedule::Group* group_ = nullptr;
    std::vector<BlockRow> rows_;
    std::vector<BlockBody> block_bodies_;
    std::vector<JointConstraint> joints_;
    std::vector<Wide> impulses_;
    std::vector<JointDrive> drives_;
    std::vector<BlockSolver> solvers_;  ///< By part.
};

std::unique_ptr<JointSolver> create_joint_solver(Context& context, const StepPlan& plan,
                                                 const SolverBodies& bodies, const Tuning& tuning) {
    return std::make_unique<LaneJointSolver>(context, plan, bodies, tuning);
}

}  // namespace
}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shapekit {

std::unique_ptr<JointSolver> JointSolver::create(Isa isa, Context& context, const StepPlan& plan,
                                                 const SolverBodies& bodies, const Tuning& tuning) {
    return SHAPEKIT_FOR_ISA(isa, create_joint_solver)(context, plan, bodies, tuning);
}

}  // namespace shapekit
#endif
