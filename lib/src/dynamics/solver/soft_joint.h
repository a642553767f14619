// Solves a row of lone joints whose bodies other joints share, as in a net. Included once an
// instruction set.
//
// Like a contact, each takes one pass a substep, an equation at a time:
//
//   change of p = -(J v + joint_bias C / h + softness p) / (J M^-1 J' + softness)
//
// It is too soft to need drift or geometric stiffness, and all of it stays in registers.

#if defined(SHAPEKIT_DYNAMICS_SOFT_JOINT_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_SOFT_JOINT_H
#undef SHAPEKIT_DYNAMICS_SOFT_JOINT_H
#else
#define SHAPEKIT_DYNAMICS_SOFT_JOINT_H
#endif

#include "dynamics/solver/joint_block.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

class SoftJoint {
public:
    HWY_INLINE SoftJoint(const BlockRow& row, const SolverBodies& bodies, const Tuning& tuning)
        : row_(row),
          edge_(row.plan->topology.joints.front()),
          tuning_(tuning),
          velocities_(bodies.velocity) {
        load(a_, row.bodies[edge_.a], bodies);
        load(b_, row.bodies[edge_.b], bodies);
    }

    /// Sets what its last impulses add to each body.
    HWY_INLINE void find_warm_start() {
        for_each_equation([&](WideEquation& e, const Elimination::Equation&, BlockEquation&)
                              HWY_ATTR { e.push(e.impulse, a_.impulse, b_.impulse); });
        keep_applied();
    }

    HWY_INLINE void solve_substep() {
        a_.unjoined = a_.velocity - row_.bodies[edge_.a].applied;
        b_.unjoined = b_.velocity - row_.bodies[edge_.b].applied;
        for_each_equation(
            [&](WideEquation& e, const Elimination::Equation& about, BlockEquation& kept) HWY_ATTR {
                const Wide softness = e.response * joint().softness;
                const Wide change = about.role == Role::locked
                                        ? held_change(e, softness, bias_of(e, about))
                                        : driven_change(e, softness, about);
                kept.impulse = e.impulse + change + 0.0f;
                apply(e, change);
                e.push(kept.impulse, a_.impulse, b_.impulse);
                joint().add_to_total(about.coordinate, e, kept.impulse);
            });
        keep_applied();
        a_.velocity = a_.unjoined + a_.gain();
        b_.velocity = b_.unjoined + b_.gain();
        write();
    }

    /// Takes away the speed that the bias gave.
    HWY_INLINE void relax() {
        for_each_equation(
            [&](WideEquation& e, const Elimination::Equation& about, BlockEquation& kept) HWY_ATTR {
                kept.response = e.response;
                const Wide change = about.role == Role::locked ? -speed_of(e) / e.response
                                                               : relaxed_change(e, about);
                apply(e, change);
                joint().add_to_total(about.coordinate, e, change);
            });
        write();
    }

private:
    static HWY_INLINE void load(MovingBody& body, const BlockBody& kept, const SolverBodies& from) {
        body.set_pose(WideTwist::read(from.delta_position, kept.at));
        body.inverse_mass = kept.inverse_mass;
        body.inverse_inertia = kept.inverse_inertia;
        body.velocity = body.previous = WideTwist::read(from.velocity, kept.at);
        body.impulse = WideTwist::zero();
    }

    JointConstraint& joint() const { return *row_.joints; }

    /// Of those that can bear a load. One whose bodies cannot move along it is left out.
    HWY_INLINE void for_each_equation(const auto& visit) {
        std::size_t next = 0;
        joint().linearize(edge_.roles, a_, b_, 0,
                          [&](const Jacobian& row, Coordinate coordinate) HWY_ATTR {
                              const std::size_t i = next++;
                              WideEquation e{row};
                              e.set_response(a_, b_, coordinate);
                              e.response = select(e.response > 0.0f, e.response, unlimited);
                              e.impulse = row_.equations[i].impulse;
                              e.leeway = 0.0f;
                              if (row_.plan->equations[i].role != Role::swinging)
                                  visit(e, row_.plan->equations[i], row_.equations[i]);
                          });
    }

    HWY_INLINE Wide speed_of(const WideEquation& e) const {
        return e.speed(a_.velocity, b_.velocity);
    }

    HWY_INLINE Wide bias_of(const WideEquation& e, const Elimination::Equation& about) const {
        return joint().correcting_speed(e.position, e, joint().unit_of(about.coordinate), tuning_);
    }

    HWY_INLINE Wide held_change(const WideEquation& e, Wide softness, Wide speed) const {
        return (speed - speed_of(e) - softness * e.impulse) / (e.response + softness);
    }

    HWY_INLINE DriveLaw motor_law(const Elimination::Equation& about) const {
        DriveLaw law;
        law.set_idle(joint().unit_of(about.coordinate));
        law.set_motor(row_.drives[about.drive], tuning_);
        return law;
    }

    /// Only a limit gives way.
    HWY_INLINE Wide change_by(DriveLaw& law, const WideEquation& e, Wide softness) const {
        const Wide speed = speed_of(e);
        law.choose(e, speed, 0.0f, true);
        return select(law.is_held(), held_change(e, only(law.is_at_limit(), softness), law.value),
                      (law.push + law.value - e.impulse - law.resistance * speed) /
                          (1.0f + law.resistance * e.response));
    }

    HWY_INLINE Wide driven_change(const WideEquation& e, Wide softness,
                                  const Elimination::Equation& about) const {
        JointDrive& drive = row_.drives[about.drive];
        DriveLaw law = motor_law(about);
        law.set_limits(drive, e, everywhere(), joint(), tuning_);
        // One pass is not stable for a spring nearly as stiff as a lock, so that is taken for one.
        const SpringOf<Wide>& spring = drive.spring;
        const Mask locks = spring.stiffness * softness >
                           0.5f * joint_bias * tuning_.substep_rate * tuning_.substep_rate;
        const Wide bias =
            clamp(joint().correcting_speed(e.position - spring.target, e, law.unit, tuning_),
                  law.slowest, law.fastest);
        law.slowest = select(locks, bias, law.slowest);
        law.fastest = select(locks, bias, law.fastest);
        law.set_spring({only(~locks, spring.stiffness), only(~locks, spring.damping), spring.target,
                        spring.frequency},
                       e.position, e.speed(a_.previous, b_.previous), tuning_.substep);
        const Wide change = change_by(law, e, softness);
        drive.spring_impulse =
            select(locks, e.impulse + change,
                   law.push - law.resistance * (speed_of(e) + e.response * change));
        return change;
    }

    HWY_INLINE Wide relaxed_change(const WideEquation& e,
                                   const Elimination::Equation& about) const {
        DriveLaw law = motor_law(about);
        law.set_relaxed(row_.drives[about.drive], e, joint().lever);
        return change_by(law, e, 0.0f);
    }

    HWY_INLINE void apply(const WideEquation& e, Wide impulse) {
        a_.velocity = a_.velocity - WideTwist{(impulse * a_.inverse_mass) * e.direction,
                                              impulse * a_.inverse_inertia * e.arms[0]};
        b_.velocity = b_.velocity + WideTwist{(impulse * b_.inverse_mass) * e.direction,
                                              impulse * b_.inverse_inertia * e.arms[1]};
    }

    HWY_INLINE void keep_applied() const {
        row_.bodies[edge_.a].applied = a_.gain();
        row_.bodies[edge_.b].applied = b_.gain();
    }

    HWY_INLINE void write() const {
        const std::uint32_t dynamic = row_.plan->topology.dynamic_bodies;
        if (edge_.a < dynamic) a_.velocity.write(velocities_, row_.bodies[edge_.a].at);
        if (edge_.b < dynamic) b_.velocity.write(velocities_, row_.bodies[edge_.b].at);
    }

    const BlockRow& row_;
    const Topology::Edge& edge_;
    const Tuning& tuning_;
    Twist* velocities_;
    MovingBody a_;
    MovingBody b_;
};

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
