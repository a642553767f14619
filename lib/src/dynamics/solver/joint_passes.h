// Solves a row of like blocks of joints, one block a lane. Included once an instruction set.
//
// Each substep finds the impulses p of all of a block's equations at once, such that
//
//   J v + softness p = -drift - joint_bias C / h,   with v = (v without them) + M^-1 J' p
//
// It solves for the change from the last substep's p, so that rounding does not build up. Where a
// drive turns out to be on another piece of its law, it solves again.
//
// The bias gives the bodies speed, so it is kept small. A larger error is undone after the last
// substep by Newton's method, J dx = -C, which moves them and gives them none.

#if defined(SHAPEKIT_DYNAMICS_JOINT_PASSES_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_JOINT_PASSES_H
#undef SHAPEKIT_DYNAMICS_JOINT_PASSES_H
#else
#define SHAPEKIT_DYNAMICS_JOINT_PASSES_H
#endif

#include "dynamics/solver/geometric_stiffness.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

class BlockSolver : public LinearBlock {
public:
    HWY_INLINE void load(const BlockRow& kept, const SolverBodies& from, const Twist* velocities,
                         const Tuning& group_tuning) {
        LinearBlock::load(kept, from, velocities, group_tuning);
        stiffness_.scale = 1;
        stiffened_ = stiffness_.raise_inertias(*this, 1);
        set_responses();
    }

    /// Sets what its last impulses add to each body.
    HWY_INLINE void find_warm_start() {
        for (std::size_t i = 0; i < plan->equations.size(); ++i)
            row.equations[i].start = equations[i].position;
        sum_impulses();
        for (std::uint32_t i = 0; i < dynamic_bodies(); ++i)
            row.bodies[i].applied = bodies[i].gain();
    }

    HWY_INLINE void solve_substep() {
        for (std::uint32_t i = 0; i < dynamic_bodies(); ++i)
            bodies[i].unjoined = bodies[i].velocity - row.bodies[i].applied;
        stiffness_.set_velocities(*this, everywhere());
        for_each_drive([&](const auto& about, WideEquation& e, DriveLaw& law)
                           HWY_ATTR { set_law(about, e, law); });
        drop_drift(stiffened_ | GeometricStiffness::is_tense(*this));
        solve<Goal::substep>(everywhere());
        for (std::uint32_t i = 0; i < dynamic_bodies(); ++i)
            row.bodies[i].applied = bodies[i].velocity - bodies[i].unjoined;
        for_each_drive([&](const auto& about, WideEquation& e, DriveLaw& law) HWY_ATTR {
            row.drives[about.drive].spring_impulse = law.push - law.resistance * speed_of(about, e);
        });
        for (std::size_t i = 0; i < plan->equations.size(); ++i) {
            row.equations[i].impulse = equations[i].impulse + 0.0f;
            add_to_total(i, equations[i].impulse);
        }
    }

    /// The lanes with an error that neither their load nor the step's start accounts for.
    HWY_INLINE Mask find_errors() const {
        Mask found = ~everywhere();
        for (std::size_t i = 0; i < plan->equations.size(); ++i) {
            const Elimination::Equation& about = plan->equations[i];
            if (about.role == Role::swinging) continue;
            const auto [lower, upper] = range_of(i);
            const Wide excess = max(lower - equations[i].position, equations[i].position - upper);
            found =
                found | (excess > (about.role == Role::locked ? 2.0f : 1.0f) * negligible_levers *
                                      row.joints[about.joint].lever * unit_of(about));
        }
        return found;
    }

    /// One of Newton's steps in these lanes.
    HWY_INLINE void undo_errors(Mask lanes, const SolverBodies& to) {
        stiffness_.scale = 4;  // Or links that are nearly in line would overshoot.
        for (std::uint32_t i = 0; i < plan->topology.bodies; ++i) {
            bodies[i].velocity = bodies[i].unjoined = bodies[i].previous = WideTwist::zero();
            bodies[i].inverse_inertia = row.bodies[i].inverse_inertia;
        }
        for (std::size_t i = 0; i < plan->equations.size(); ++i) aim_at_range(i);
        set_responses();
        solve<Goal::position>(lanes);
        for (std::uint32_t i = 0; i < dynamic_bodies(); ++i) {
            const MovingBody& body = bodies[i];
            (WideTwist{body.moved, body.turned} + tuning->substep * body.velocity)
                .write(to.delta_position, row.bodies[i].at);
        }
        stop_against_correction(to.velocity);
    }

    /// Leaves velocities that the joints allow at the final positions, without bias.
    HWY_INLINE void relax() {
        drop_drift(everywhere());
        for_each_drive([&](const auto& about, WideEquation& e, DriveLaw& law) HWY_ATTR {
            law.set_idle(unit_of(about));
            if (about.role == Role::swinging) {
                law.push = e.impulse;
                return;
            }
            law.set_motor(row.drives[about.drive], *tuning);
            law.set_relaxed(row.drives[about.drive], e, row.joints[about.joint].lever);
        });
        solve<Goal::rest>(everywhere());
        for (std::size_t i = 0; i < plan->equations.size(); ++i) {
            add_to_total(i, equations[i].impulse - row.equations[i].impulse);
            row.equations[i].response = equations[i].response;
        }
    }

    /// Takes out of what was loaded as velocities all that the locked coordinates do not allow.
    HWY_INLINE void project() {
        drop_drift(everywhere());
        for_each_drive([&](const auto& about, WideEquation& e, DriveLaw& law) HWY_ATTR {
            law.set_idle(unit_of(about));
            law.push = e.impulse;
        });
        solve<Goal::rest>(everywhere());
    }

private:
    enum class Goal : std::uint8_t { substep, position, rest };

    /// A rope of many beads comes taut one joint a pass.
    static constexpr int most_passes = 24;

    /// Against a pivot of 0, for an equation that is held without softness.
    static constexpr float least_softness = 1e-5f;

    /// Where a coordinate may be at the end of the step. An error that it began with, as one that
    /// starts outside its limits does, is undone at no more than `max_bias_speed`.
    HWY_INLINE std::pair<Wide, Wide> range_of(std::size_t equation) const {
        const Elimination::Equation& about = plan->equations[equation];
        Wide lower = -2.0f * row.joints[about.joint].sag(equations[equation].response,
                                                         row.equations[equation].impulse, *tuning);
        Wide upper = -lower;
        if (about.role == Role::driven) {
            lower += row.drives[about.drive].settings.lower;
            upper += row.drives[about.drive].settings.upper;
        }
        const Wide most = tuning->max_bias_speed * tuning->step * unit_of(about);
        const Wide start = row.equations[equation].start;
        return {min(lower, start + most), max(upper, start - most)};
    }

    HWY_INLINE void aim_at_range(std::size_t equation) {
        const Elimination::Equation& about = plan->equations[equation];
        WideEquation& e = equations[equation];
        e.impulse = e.drift = 0.0f;
        if (about.role != Role::locked) laws[about.drive].set_idle(unit_of(about));
        if (about.role == Role::swinging) return;
        const auto [lower, upper] = range_of(equation);
        if (about.role == Role::locked) {
            e.drift = tuning->substep_rate * (e.position - clamp(e.position, lower, upper));
            return;
        }
        laws[about.drive].set_motor(row.drives[about.drive], *tuning);
        laws[about.drive].motor_speed = 0.0f;
        laws[about.drive].slowest = tuning->substep_rate * (lower - e.position);
        laws[about.drive].fastest = tuning->substep_rate * (upper - e.position);
    }

    /// A load that a chain has just pulled back must not keep the speed that took it too far. It
    /// takes the share of the correction's impulses that leaves the least kinetic energy.
    HWY_INLINE void stop_against_correction(Twist* velocities) {
        const auto power = [](const WideTwist& impulse, const WideTwist& velocity) HWY_ATTR {
            return dot(impulse.linear, velocity.linear) + impulse.angle * velocity.angle;
        };
        sum_impulses();
        Wide work = 0.0f;
        Wide square = 1e-30f;
        for (std::uint32_t i = 0; i < plan->topology.bodies; ++i) {
            bodies[i].velocity = WideTwist::read(velocities, row.bodies[i].at);
            // A raised inertia takes up most of the torque, which then does no work.
            WideTwist felt = bodies[i].impulse;
            const Wide own = row.bodies[i].inverse_inertia;
            felt.angle =
                select(own > 0.0f, felt.angle * bodies[i].inverse_inertia / own, felt.angle);
            work += power(felt, bodies[i].velocity);
            square += power(felt, bodies[i].gain());
        }
        const Wide share = clamp(-work / square, 0.0f, 1.0f);
        for (std::uint32_t i = 0; i < dynamic_bodies(); ++i)
            bodies[i].velocity = bodies[i].velocity + share * bodies[i].gain();
        write(velocities);
        for (std::size_t i = 0; i < plan->equations.size(); ++i)
            add_to_total(i, share * equations[i].impulse);
    }

    HWY_INLINE void add_to_total(std::size_t equation, Wide impulse) {
        const Elimination::Equation& about = plan->equations[equation];
        row.joints[about.joint].add_to_total(about.coordinate, equations[equation], impulse);
    }

    HWY_INLINE void set_law(const Elimination::Equation& about, const WideEquation& e,
                            DriveLaw& law) {
        law.set_idle(unit_of(about));
        if (about.role == Role::swinging) {
            stiffened_ = stiffened_ | stiffness_.resist_swing(*this, e, law, 1);
            return;
        }
        const JointDrive& drive = row.drives[about.drive];
        law.set_motor(drive, *tuning);
        // Nothing but a load would stop the speed that a bias gives.
        const Wide past = max(drive.settings.lower - e.position, e.position - drive.settings.upper);
        const Mask biased =
            ~equal(e.impulse, 0.0f) &
            (past < 2 * negligible_levers * row.joints[about.joint].lever * law.unit);
        law.set_limits(drive, e, biased, row.joints[about.joint], *tuning);
        law.set_spring(drive.spring, e.position,
                       e.speed(bodies[about.a].previous, bodies[about.b].previous),
                       tuning->substep);
    }

    /// Returns the lanes in which the last solution rested on a wrong guess.
    template <Goal Wanted>
    HWY_INLINE Mask revise() {
        constexpr float slack = 2;
        Mask raised = ~everywhere();
        if (Wanted != Goal::rest) {
            raised = stiffness_.raise_inertias(*this, slack);
            if (any(raised)) set_responses();
        }
        Mask changed = raised;
        const Mask by_bodies = raised;
        const Wide tolerance = 0.05f * tuning->sleep_speed;
        for_each_drive([&](const auto& about, WideEquation& e, DriveLaw& law) HWY_ATTR {
            if (about.role == Role::driven) {
                changed = changed | law.choose(e, speed_of(about, e), tolerance, false);
            } else if (Wanted != Goal::rest) {
                raised = raised | stiffness_.resist_swing(*this, e, law, slack);
            }
        });
        if (any(by_bodies)) stiffness_.set_velocities(*this, by_bodies);
        if (Wanted == Goal::substep) drop_drift(raised);
        return changed | raised;
    }

    /// Gives each drive that is not held the impulse of its law at the present speed.
    HWY_INLINE void apply_laws(Mask lanes) {
        for_each_drive([&](const auto& about, WideEquation& e, DriveLaw& law) HWY_ATTR {
            const Wide change = only(lanes & ~law.is_held() & equal(law.resistance, 0.0f),
                                     law.push + law.value - e.impulse);
            if (!any(~equal(change, 0.0f))) return;
            MovingBody& a = bodies[about.a];
            MovingBody& b = bodies[about.b];
            a.impulse = b.impulse = WideTwist::zero();
            e.push(change, a.impulse, b.impulse);
            a.velocity = a.velocity + a.gain();
            b.velocity = b.velocity + b.gain();
            e.impulse += change;
        });
    }

    template <Goal Wanted>
    HWY_INLINE void set_residual(const Elimination::Equation& about, WideEquation& e) const {
        const JointConstraint& joint = row.joints[about.joint];
        const Wide speed = speed_of(about, e);
        const Wide least = e.response * min(joint.softness, least_softness);
        e.softness = Wanted == Goal::rest ? least : e.response * joint.softness;
        const Wide slip = Wanted == Goal::rest ? 0.0f : e.softness * e.impulse;
        if (about.role == Role::locked) {
            e.residual = -speed - slip;
            if (Wanted == Goal::substep)
                e.residual += joint.correcting_speed(e.position, e, unit_of(about), *tuning);
            return;
        }
        // A motor that slipped under its load would never arrive.
        const DriveLaw& law = laws[about.drive];
        const Wide yield = only(law.resistance > 0.0f, 1.0f / law.resistance);
        e.residual = select(law.is_held(), law.value - only(law.is_at_limit(), slip),
                            yield * (law.push + law.value - e.impulse)) -
                     speed;
        e.softness = select(law.is_held(), e.softness, only(yield > 0.0f, max(yield, least)));
    }

    template <Goal Wanted>
    HWY_INLINE void solve(Mask lanes) {
        for_each_drive([&](const auto& about, WideEquation& e, DriveLaw& law)
                           HWY_ATTR { law.choose(e, speed_of(about, e), 0.0f, true); });
        const Mask wanted = lanes;
        for (int pass = 1;; ++pass) {
            apply_laws(lanes);
            for (std::size_t i = 0; i < plan->equations.size(); ++i)
                set_residual<Wanted>(plan->equations[i], equations[i]);
            solve_system(lanes);
            if (pass == most_passes) return;
            lanes = wanted & revise<Wanted>();
            if (!any(lanes)) return;
        }
    }

    HWY_NOINLINE void solve_system(Mask lanes) {
        if (plan->topology.method == Topology::Method::precise) {
            precise_system_.solve(*plan, bodies.data(), equations.data());
        } else {
            system_.solve(*plan, bodies.data(), equations.data());
        }
        for (std::size_t i = 0; i < plan->equations.size(); ++i) {
            equations[i].residual = only(lanes, equations[i].residual);
            equations[i].impulse += equations[i].residual;
        }
        sum_impulses<&WideEquation::residual>();
        for (std::uint32_t i = 0; i < dynamic_bodies(); ++i)
            bodies[i].velocity = bodies[i].velocity + bodies[i].gain();
    }

    JointSystem<Wide> system_;
    JointSystem<Precise> precise_system_;
    GeometricStiffness stiffness_;
    Mask stiffened_;  ///< The lanes in which the last impulses called for geometric stiffness.
};

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
