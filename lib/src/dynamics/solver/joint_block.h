// A row of like blocks of joints, one block a lane, as a pass works on it. Included once an
// instruction set.

#if defined(SHAPEKIT_DYNAMICS_JOINT_BLOCK_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_JOINT_BLOCK_H
#undef SHAPEKIT_DYNAMICS_JOINT_BLOCK_H
#else
#define SHAPEKIT_DYNAMICS_JOINT_BLOCK_H
#endif

#include "dynamics/solver/joint_drive.h"
#include "dynamics/solver/joint_system.h"
#include "dynamics/solver/solver_bodies.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

/// What a body of a block keeps through a step.
struct BlockBody {
    ByteOffsets at;  ///< In `SolverBodies`.
    Wide inverse_mass;
    Wide inverse_inertia;
    WideTwist applied;  ///< What the block added to its velocity, which warm starting repeats.
};

/// What an equation keeps through a step.
struct BlockEquation {
    Wide impulse;   ///< Of the last substep.
    Wide response;  ///< J M^-1 J' as the step ended.
    Wide start;     ///< C as the step began. A soft joint has no use for it.
};

/// A row's part of the arrays that last through a step, in the orders of its plan.
struct BlockRow {
    const Elimination* plan;
    BlockBody* bodies;
    JointConstraint* joints;
    BlockEquation* equations;
    JointDrive* drives;
};

HWY_INLINE Mask everywhere() { return equal(0.0f, 0.0f); }

/// One thread's scratch: a row's bodies and equations at one instant.
struct LinearBlock {
    /// Takes a row up at the bodies' present positions, with its last impulses. `velocities` is
    /// what it is to change.
    HWY_INLINE void load(const BlockRow& kept, const SolverBodies& from, const Twist* velocities,
                         const Tuning& group_tuning) {
        row = kept;
        plan = kept.plan;
        tuning = &group_tuning;
        make_room();
        for (std::uint32_t i = 0; i < plan->topology.bodies; ++i) {
            MovingBody& body = bodies[i];
            body.set_pose(WideTwist::read(from.delta_position, row.bodies[i].at));
            body.inverse_mass = row.bodies[i].inverse_mass;
            body.inverse_inertia = row.bodies[i].inverse_inertia;
            body.previous = WideTwist::read(from.free_velocity, row.bodies[i].at);
            body.velocity = WideTwist::read(velocities, row.bodies[i].at);
        }
        for (std::size_t i = 0; i < plan->topology.joints.size(); ++i) {
            const Topology::Edge& edge = plan->topology.joints[i];
            WideEquation* next = &equations[plan->first_equation[i]];
            row.joints[i].linearize(edge.roles, bodies[edge.a], bodies[edge.b], tuning->substep,
                                    [&](const Jacobian& one, Coordinate)
                                        HWY_ATTR { static_cast<Jacobian&>(*next++) = one; });
        }
        for (std::size_t i = 0; i < plan->equations.size(); ++i) {
            equations[i].impulse = row.equations[i].impulse;
            equations[i].leeway = 2.0f * abs(equations[i].drift);
        }
    }

    HWY_INLINE void write(Twist* velocities) const {
        for (std::uint32_t i = 0; i < dynamic_bodies(); ++i)
            bodies[i].velocity.write(velocities, row.bodies[i].at);
    }

    std::uint32_t dynamic_bodies() const { return plan->topology.dynamic_bodies; }

    /// Of the equations that are not locked.
    HWY_INLINE void for_each_drive(const auto& visit) {
        for (std::size_t i = 0; i < plan->drives.size(); ++i)
            visit(plan->equations[plan->drives[i]], equations[plan->drives[i]], laws[i]);
    }

    HWY_INLINE Wide speed_of(const Elimination::Equation& about, const WideEquation& e) const {
        return e.speed(bodies[about.a].velocity, bodies[about.b].velocity) + e.drift;
    }

    HWY_INLINE Wide unit_of(const Elimination::Equation& about) const {
        return row.joints[about.joint].unit_of(about.coordinate);
    }

    HWY_INLINE void drop_drift(Mask lanes) {
        if (!any(lanes)) return;
        for (std::size_t i = 0; i < plan->equations.size(); ++i)
            equations[i].drift = only(~lanes, equations[i].drift);
    }

    HWY_INLINE void set_responses() {
        for (std::size_t i = 0; i < plan->equations.size(); ++i) {
            const Elimination::Equation& about = plan->equations[i];
            equations[i].set_response(bodies[about.a], bodies[about.b], about.coordinate);
        }
    }

    /// Sets each body's impulse to J' p, with that member of the equations for p.
    template <Wide WideEquation::* Impulse = &WideEquation::impulse>
    HWY_INLINE void sum_impulses() {
        for (std::uint32_t i = 0; i < plan->topology.bodies; ++i)
            bodies[i].impulse = WideTwist::zero();
        for (std::size_t i = 0; i < plan->equations.size(); ++i) {
            const Elimination::Equation& about = plan->equations[i];
            equations[i].push(equations[i].*Impulse, bodies[about.a].impulse,
                              bodies[about.b].impulse);
        }
    }

    BlockRow row{};
    const Elimination* plan = nullptr;
    const Tuning* tuning = nullptr;
    std::vector<MovingBody> bodies;
    std::vector<WideEquation> equations;
    std::vector<DriveLaw> laws;

private:
    HWY_INLINE void make_room() {
        const auto fit = [](auto& items, std::size_t count) {
            if (items.size() < count) items.resize(count);
        };
        fit(bodies, plan->topology.bodies);
        fit(equations, plan->equations.size());
        fit(laws, plan->drives.size());
    }
};

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
