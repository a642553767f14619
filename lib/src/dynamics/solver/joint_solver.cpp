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

#include "dynamics/solver/joint_passes.h"
#include "dynamics/solver/soft_joint.h"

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

    static constexpr int most_corrections = 4;  ///< Newton's steps, in each step.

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

    /// A row's lanes in the schedule.
    struct RowLanes {
        const JointIndex* joint(std::size_t i) const { return joints + i * width; }
        const Slot* slot(std::size_t i) const { return slots + i * width; }

        const JointIndex* joints;
        const Slot* slots;
        const std::uint32_t* offsets;
    };

    RowLanes lanes_of(std::size_t row) const {
        const Schedule& schedule = plan_.schedule;
        const Schedule::JointRow& own = schedule.joint_rows[group_->joint_rows.first + row];
        return {&schedule.lane_joint[own.first_joint], &schedule.lane_slot[own.first_body],
                &schedule.lane_body[own.first_body]};
    }

    static bool is_soft(const BlockRow& row) {
        return row.plan->topology.method == Topology::Method::soft;
    }

    void lay_out() {
        rows_.clear();
        for (const Schedule::JointRow& row : group_->joint_rows.of(plan_.schedule.joint_rows))
            rows_.push_back({row.plan});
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
        share_out(equations_, &BlockRow::equations, [](Plan p) { return p.equations.size(); });
        share_out(drives_, &BlockRow::drives, [](Plan p) { return p.drives.size(); });
    }

    /// Half in the lanes that leapfrog, and elsewhere 0.
    HWY_INLINE Wide half_where_leaping(const RowLanes& lanes) const {
        std::uint32_t leaping = 0;
        for (std::uint32_t lane = 0; lane < width; ++lane) {
            const Effort& effort =
                plan_.efforts.of_island[plan_.islands.of_slot[lanes.slots[lane]]];
            leaping |= static_cast<std::uint32_t>(effort.leapfrog) << lane;
        }
        return only(mask_of(leaping), 0.5f);
    }

    HWY_INLINE void load_bodies(const BlockRow& row, const RowLanes& lanes) const {
        for (std::uint32_t i = 0; i < row.plan->topology.bodies; ++i) {
            BlockBody& body = row.bodies[i];
            body.at = {lanes.offsets + std::size_t{i} * width};
            const auto mass = gather(bodies_.mass.data(), body.at);
            body.inverse_mass = mass.inverse_mass;
            body.inverse_inertia = mass.inverse_inertia;
        }
    }

    HWY_INLINE void load_joint(const BlockRow& row, const RowLanes& lanes,
                               std::size_t joint) const {
        const Joint* all = context_.joints.all.data();
        const Topology::Edge& edge = row.plan->topology.joints[joint];
        const JointIndex* at = lanes.joint(joint);
        row.joints[joint].prepare(all, at, context_.bodies, lanes.slot(edge.a), lanes.slot(edge.b),
                                  edge.roles[1] == Role::swinging);
        const auto last = gather(all, at, &Joint::impulses);
        const PerCoordinate<Wide> impulses{{last.along, last.across, last.angle}};
        const std::vector<Elimination::Equation>& equations = row.plan->equations;
        for (std::size_t i = row.plan->first_equation[joint];
             i < equations.size() && equations[i].joint == joint; ++i) {
            row.equations[i].impulse = (1 / tuning_.refinement) * impulses[equations[i].coordinate];
            if (equations[i].role == Role::locked) continue;
            const bool turns = equations[i].coordinate == Coordinate::angle;
            row.drives[equations[i].drive] = {
                gather(all, at, turns ? &Joint::angle_drive : &Joint::along_drive),
                gather(all, at, turns ? &Joint::angle_spring : &Joint::along_spring), 0.0f};
        }
    }

    HWY_NOINLINE void prepare_row(std::size_t index, BlockSolver& solver) {
        const BlockRow& row = rows_[index];
        const RowLanes lanes = lanes_of(index);
        load_bodies(row, lanes);
        for (std::size_t joint = 0; joint < row.plan->topology.joints.size(); ++joint)
            load_joint(row, lanes, joint);
        if (is_soft(row)) {
            SoftJoint(row, bodies_, tuning_).find_warm_start();
            warm_start(row, 0.0f);
            return;
        }
        solver.load(row, bodies_, bodies_.velocity, tuning_);
        solver.find_warm_start();
        warm_start(row, half_where_leaping(lanes));
    }

    HWY_INLINE void warm_start(const BlockRow& row, Wide half) const {
        for (const BlockBody& body : std::span(row.bodies, row.plan->topology.dynamic_bodies)) {
            const WideTwist gain = body.applied + WideTwist::read(bodies_.velocity_gain, body.at);
            WideTwist::zero().write(bodies_.velocity_gain, body.at);
            const WideTwist free = WideTwist::read(bodies_.free_velocity, body.at);
            (free - (1.0f + half) * gain).write(bodies_.free_velocity, body.at);
            if (any(half > 0.0f))
                (WideTwist::read(bodies_.velocity, body.at) - half * gain)
                    .write(bodies_.velocity, body.at);
        }
    }

    HWY_NOINLINE void correct_row(std::size_t index, BlockSolver& solver) {
        solver.load(rows_[index], bodies_, bodies_.delta_position, tuning_);
        solver.project();
        solver.write(bodies_.delta_position);
    }

    void solve_row(std::size_t index, BlockSolver& solver) {
        if (is_soft(rows_[index])) {
            solve_soft(rows_[index]);
        } else {
            solve_block(rows_[index], solver);
        }
    }

    HWY_NOINLINE HWY_FLATTEN void solve_soft(const BlockRow& row) const {
        SoftJoint(row, bodies_, tuning_).solve_substep();
    }

    HWY_NOINLINE void solve_block(const BlockRow& row, BlockSolver& solver) const {
        solver.load(row, bodies_, bodies_.velocity, tuning_);
        solver.solve_substep();
        solver.write(bodies_.velocity);
    }

    /// Of a row that is loaded, which it loads again if it moves anything.
    HWY_NOINLINE void undo_errors(const BlockRow& row, BlockSolver& solver) const {
        for (int left = most_corrections; left > 0; --left) {
            const Mask lanes = solver.find_errors();
            if (HWY_LIKELY(!any(lanes))) return;
            solver.undo_errors(lanes, bodies_);
            solver.load(row, bodies_, bodies_.velocity, tuning_);
        }
    }

    HWY_NOINLINE void relax_row(std::size_t index, BlockSolver& solver) {
        const BlockRow& row = rows_[index];
        const RowLanes lanes = lanes_of(index);
        if (is_soft(row)) {
            SoftJoint(row, bodies_, tuning_).relax();
        } else {
            relax_block(row, lanes, solver);
        }
        for (std::size_t joint = 0; joint < row.plan->topology.joints.size(); ++joint)
            store_joint(row, lanes.joint(joint), joint);
    }

    HWY_INLINE void relax_block(const BlockRow& row, const RowLanes& lanes,
                                BlockSolver& solver) const {
        solver.load(row, bodies_, bodies_.velocity, tuning_);
        undo_errors(row, solver);
        const Wide half = half_where_leaping(lanes);
        if (any(half > 0.0f)) {
            solver.sum_impulses();
            for (std::uint32_t i = 0; i < row.plan->topology.dynamic_bodies; ++i) {
                const WideTwist weight =
                    WideTwist::read(context_.bodies.velocity_gain.data(), lanes.slot(i));
                solver.bodies[i].velocity =
                    solver.bodies[i].velocity +
                    half * ((1 / tuning_.refinement) * weight + solver.bodies[i].gain());
            }
        }
        solver.relax();
        solver.write(bodies_.velocity);
    }

    HWY_INLINE void store_joint(const BlockRow& row, const JointIndex* at,
                                std::size_t joint) const {
        Joint* all = context_.joints.all.data();
        PerCoordinate<Wide> impulses{{0.0f, 0.0f, 0.0f}};
        Wide sag = 0.0f;
        const std::vector<Elimination::Equation>& equations = row.plan->equations;
        for (std::size_t i = row.plan->first_equation[joint];
             i < equations.size() && equations[i].joint == joint; ++i) {
            impulses[equations[i].coordinate] = tuning_.refinement * row.equations[i].impulse;
            const bool turns = equations[i].coordinate == Coordinate::angle;
            if (equations[i].role != Role::locked && equations[i].coordinate != Coordinate::along)
                continue;
            sag += row.joints[joint].sag(row.equations[i].response, row.equations[i].impulse,
                                         tuning_) *
                   (turns ? gather(all, at, &Joint::scale).span : 1.0f);
        }
        scatter({impulses.values[0], impulses.values[1], impulses.values[2], 0.0f}, all, at,
                &Joint::impulses);
        const WideTwist load = (1 / tuning_.step) * row.joints[joint].total;
        scatter({load.linear.x + 0.0f, load.linear.y + 0.0f, load.angle + 0.0f,
                 (tuning_.refinement * tuning_.refinement) * sag},
                all, at, &Joint::load);
    }

    Context& context_;
    const StepPlan& plan_;
    const SolverBodies& bodies_;
    const Tuning& tuning_;
    const Schedule::Group* group_ = nullptr;
    std::vector<BlockRow> rows_;
    std::vector<BlockBody> block_bodies_;
    std::vector<JointConstraint> joints_;
    std::vector<BlockEquation> equations_;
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
