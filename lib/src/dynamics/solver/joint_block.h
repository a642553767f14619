// Solves a row of like blocks of joints, one block a lane. Included once an instruction set.
//
// Each substep finds the impulses p of all of a block's equations at once, such that
//
//   J v + softness p = -drift - joint_bias C / h,   with v = (v without them) + M^-1 J' p
//
// It solves for the change from the last substep's p, so that rounding does not build up. Where a
// drive turns out to be on another piece of its law, it solves again.
//
// A force F at the arm r stiffens a body's turning by F r, which a substep cannot follow once
// h^2 F r is near its inertia. That geometric stiffness then takes the inertia's place, after
// Maxime Tournier and others' "Stable Constrained Dynamics" (2015). Under lighter loads nothing is
// added.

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
    Offsets at;  ///< In `SolverBodies`.
    Wide inverse_mass;
    Wide inverse_inertia;
    WideTwist applied;  ///< What the block added to its velocity, which warm starting repeats.
};

/// A row's part of the arrays that last through a step, in the orders of its plan.
struct BlockRow {
    const Elimination* plan;
    BlockBody* bodies;
    JointConstraint* joints;
    Wide* impulses;  ///< By equation.
    JointDrive* drives;
};

/// One thread's scratch, and the passes that use it.
class BlockSolver {
public:
    /// Takes a row up at the bodies' present positions, with its last impulses. `velocities` is
    /// what it is to change.
    HWY_INLINE void load(const BlockRow& row, const SolverBodies& from, const Twist* velocities,
                         const Tuning& tuning) {
        row_ = row;
        plan_ = row.plan;
        tuning_ = &tuning;
        make_room();
        for (std::uint32_t i = 0; i < plan_->topology.bodies; ++i) {
            MovingBody& body = bodies_[i];
            const BlockBody& kept = row.bodies[i];
            const WideTwist delta = WideTwist::read(from.delta_position, kept.at);
            body.moved = delta.linear;
            body.turned = delta.angle;
            body.turn = cos_sin(delta.angle);
            body.inverse_mass = kept.inverse_mass;
            body.inverse_inertia = kept.inverse_inertia;
            body.previous = WideTwist::read(from.free_velocity, kept.at);
            body.velocity = WideTwist::read(velocities, kept.at);
        }
        for (std::size_t i = 0; i < plan_->topology.joints.size(); ++i) {
            const Topology::Edge& edge = plan_->topology.joints[i];
            row.joints[i].linearize(edge.roles, bodies_[edge.a], bodies_[edge.b], tuning.substep,
                                    &equations_[plan_->first_equation[i]]);
        }
        for (std::size_t i = 0; i < plan_->equations.size(); ++i)
            equations_[i].impulse = row.impulses[i];
        stiffen(1);
        set_responses();
    }

    /// M^-1 J' p of each dynamic body, for the impulses as they stand.
    HWY_INLINE void sum_impulses() { sum<&WideEquation::impulse>(); }
    HWY_INLINE WideTwist gain_of(std::uint32_t body) const {
        const MovingBody& b = bodies_[body];
        return {b.inverse_mass * b.impulse.linear, b.inverse_inertia * b.impulse.angle};
    }

    HWY_INLINE WideTwist& velocity_of(std::uint32_t body) { return bodies_[body].velocity; }

    HWY_INLINE void solve_substep() {
        for (std::uint32_t i = 0; i < dynamic_bodies(); ++i)
            bodies_[i].unjoined = bodies_[i].velocity - row_.bodies[i].applied;
        set_velocities(everywhere());
        for_each_drive([&](const auto& about, WideEquation& e, DriveLaw& law)
                           HWY_ATTR { set_law(about, e, law); });
        solve<Goal::substep>();
        for (std::uint32_t i = 0; i < dynamic_bodies(); ++i)
            row_.bodies[i].applied = bodies_[i].velocity - bodies_[i].unjoined;
        for_each_drive([&](const auto& about, WideEquation& e, DriveLaw& law) HWY_ATTR {
            JointDrive& drive = row_.drives[about.drive];
            drive.spring_impulse = law.push - law.resistance * speed_of(about, e);
            drive.recovering =
                select(law.is_at_limit() & is_outside(drive, e), 1.0f, drive.recovering);
        });
        for (std::size_t i = 0; i < plan_->equations.size(); ++i) {
            row_.impulses[i] = equations_[i].impulse + 0.0f;
            add_to_total(i, equations_[i].impulse);
        }
    }

    /// Leaves velocities that the joints allow at the final positions, without bias.
    HWY_INLINE void relax() {
        for_each_drive([&](const auto& about, WideEquation& e, DriveLaw& law) HWY_ATTR {
            start_law(about, law);
            if (about.role == Role::swinging) {
                law.push = e.impulse;
                return;
            }
            law.set_motor(row_.drives[about.drive], *tuning_);
            law.set_relaxed(row_.drives[about.drive], e, row_.joints[about.joint].lever);
        });
        solve<Goal::rest>();
        for (std::size_t i = 0; i < plan_->equations.size(); ++i)
            add_to_total(i, equations_[i].impulse - row_.impulses[i]);
    }

    /// Takes out of what was loaded as velocities all that the locked coordinates do not allow.
    HWY_INLINE void project() {
        for_each_drive([&](const auto& about, WideEquation& e, DriveLaw& law) HWY_ATTR {
            start_law(about, law);
            law.push = e.impulse;
        });
        solve<Goal::rest>();
    }

    HWY_INLINE void write(Twist* velocities) const {
        for (std::uint32_t i = 0; i < dynamic_bodies(); ++i)
            bodies_[i].velocity.write(velocities, row_.bodies[i].at);
    }

    /// The error that an equation's softness leaves under its impulse.
    HWY_INLINE Wide sag_of(std::size_t equation) const {
        const WideEquation& e = equations_[equation];
        return (tuning_->substep / joint_bias) * abs(row_.impulses[equation]) * e.response *
               row_.joints[plan_->equations[equation].joint].softness;
    }

private:
    enum class Goal : std::uint8_t { substep, rest };

    /// A rope of many beads comes taut one joint a pass.
    static constexpr int most_passes = 24;

    /// Against a pivot of 0, for an equation that is held without softness.
    static constexpr float least_softness = 1e-5f;

    static HWY_INLINE Mask everywhere() { return equal(0.0f, 0.0f); }
    static HWY_INLINE Mask is_outside(const JointDrive& drive, const WideEquation& e) {
        return (e.position < drive.settings.lower) | (e.position > drive.settings.upper);
    }

    std::uint32_t dynamic_bodies() const { return plan_->topology.dynamic_bodies; }

    HWY_INLINE void make_room() {
        const auto fit = [](auto& items, std::size_t count) {
            if (items.size() < count) items.resize(count);
        };
        fit(bodies_, plan_->topology.bodies);
        fit(equations_, plan_->equations.size());
        fit(laws_, plan_->drives.size());
        fit(entries_, plan_->entry_rows.size());
    }

    HWY_INLINE void for_each_drive(const auto& visit) {
        for (std::size_t i = 0; i < plan_->drives.size(); ++i)
            visit(plan_->equations[plan_->drives[i]], equations_[plan_->drives[i]], laws_[i]);
    }

    HWY_INLINE Wide speed_of(const Elimination::Equation& about, const WideEquation& e) const {
        return e.speed(bodies_[about.a].velocity, bodies_[about.b].velocity);
    }

    HWY_INLINE void add_to_total(std::size_t equation, Wide impulse) {
        WideTwist& total = row_.joints[plan_->equations[equation].joint].total;
        if (plan_->equations[equation].coordinate == Coordinate::angle) {
            total.angle += impulse;
        } else {
            total.linear = total.linear + impulse * equations_[equation].direction;
        }
    }

    /// Raises the inertias that are under 1 / `slack` of their geometric stiffness, and returns the
    /// lanes where there were any.
    HWY_INLINE Mask stiffen(float slack) {
        for (std::uint32_t i = 0; i < plan_->topology.bodies; ++i) bodies_[i].stiffness = 0.0f;
        for (std::size_t i = 0; i < plan_->equations.size(); ++i) {
            const Elimination::Equation& about = plan_->equations[i];
            if (about.coordinate == Coordinate::angle) continue;
            const Wide pull = tuning_->substep * abs(equations_[i].impulse);
            bodies_[about.a].stiffness += pull * row_.joints[about.joint].reach_a;
            bodies_[about.b].stiffness += pull * row_.joints[about.joint].reach_b;
        }
        Mask raised = ~everywhere();
        for (std::uint32_t i = 0; i < dynamic_bodies(); ++i)
            raised = raised | (bodies_[i].stiffness * bodies_[i].inverse_inertia > slack);
        if (HWY_LIKELY(!any(raised))) return raised;
        for (std::uint32_t i = 0; i < dynamic_bodies(); ++i) {
            MovingBody& body = bodies_[i];
            body.inverse_inertia = select(raised & (body.stiffness * body.inverse_inertia > 1.0f),
                                          1.0f / body.stiffness, body.inverse_inertia);
        }
        return raised;
    }

    HWY_INLINE void set_responses() {
        for (std::size_t i = 0; i < plan_->equations.size(); ++i) {
            const Elimination::Equation& about = plan_->equations[i];
            equations_[i].set_response(bodies_[about.a], bodies_[about.b], about.coordinate);
        }
    }

    template <Wide WideEquation::* Impulse>
    HWY_INLINE void sum() {
        for (std::uint32_t i = 0; i < plan_->topology.bodies; ++i)
            bodies_[i].impulse = WideTwist::zero();
        for (std::size_t i = 0; i < plan_->equations.size(); ++i) {
            const Elimination::Equation& about = plan_->equations[i];
            equations_[i].push(equations_[i].*Impulse, bodies_[about.a].impulse,
                               bodies_[about.b].impulse);
        }
    }

    /// From the impulses. A raised inertia resists all other torques too.
    HWY_INLINE void set_velocities(Mask lanes) {
        sum_impulses();
        for (std::uint32_t i = 0; i < dynamic_bodies(); ++i) {
            MovingBody& body = bodies_[i];
            WideTwist next = body.unjoined;
            const Mask raised = body.inverse_inertia < row_.bodies[i].inverse_inertia;
            if (any(raised)) {
                const Wide share = body.inverse_inertia / row_.bodies[i].inverse_inertia;
                next.angle =
                    select(raised, body.previous.angle + share * (next.angle - body.previous.angle),
                           next.angle);
            }
            next = next + gain_of(i);
            body.velocity = {select(lanes, next.linear, body.velocity.linear),
                             select(lanes, next.angle, body.velocity.angle)};
        }
    }

    HWY_INLINE void start_law(const Elimination::Equation& about, DriveLaw& law) const {
        law.set_idle();
        if (about.coordinate == Coordinate::angle) law.unit = 1.0f / row_.joints[about.joint].lever;
    }

    HWY_INLINE void set_law(const Elimination::Equation& about, const WideEquation& e,
                            DriveLaw& law) {
        start_law(about, law);
        if (about.role == Role::swinging) {
            stiffen_swing(about, e, law, 1);
            return;
        }
        JointDrive& drive = row_.drives[about.drive];
        law.set_motor(drive, *tuning_);
        law.set_limits(drive, e, row_.joints[about.joint].lever, *tuning_);
        law.set_spring(drive.spring, e.position,
                       e.speed(bodies_[about.a].previous, bodies_[about.b].previous),
                       tuning_->substep);
    }

    /// The geometric stiffness of a distance joint, h^2 F / length, resists changes of the speed
    /// across it. As in `stiffen`, only what the masses do not already give is added.
    HWY_INLINE Mask stiffen_swing(const Elimination::Equation& about, const WideEquation& e,
                                  DriveLaw& law, float slack) const {
        const WideEquation& along = *(&e - 1);
        const Wide needed = tuning_->substep * abs(along.impulse) * e.position;
        const Wide mass = 1.0f / e.response;
        const Mask raised = needed > slack * (mass + law.resistance);
        law.resistance = select(raised, needed - mass, law.resistance);
        law.push = law.resistance * e.speed(bodies_[about.a].previous, bodies_[about.b].previous);
        return raised;
    }

    /// Returns the lanes in which the last solution rested on a wrong guess.
    template <Goal Wanted>
    HWY_INLINE Mask revise() {
        Mask changed = ~everywhere();
        const Wide tolerance = 0.05f * tuning_->sleep_speed;
        for_each_drive([&](const auto& about, WideEquation& e, DriveLaw& law) HWY_ATTR {
            if (about.role == Role::driven) {
                changed = changed | law.choose(e, speed_of(about, e), tolerance, false);
            } else if (Wanted == Goal::substep) {
                changed = changed | stiffen_swing(about, e, law, 2);
            }
        });
        if (Wanted != Goal::substep) return changed;
        const Mask raised = stiffen(2);
        if (any(raised)) {
            set_responses();
            set_velocities(raised);
        }
        return changed | raised;
    }

    /// Gives each drive that is not held the impulse of its law at the present speed.
    HWY_INLINE void apply_laws(Mask lanes) {
        for_each_drive([&](const auto& about, WideEquation& e, DriveLaw& law) HWY_ATTR {
            const Wide change = only(lanes & ~law.is_held() & equal(law.resistance, 0.0f),
                                     law.push + law.value - e.impulse);
            if (!any(~equal(change, 0.0f))) return;
            MovingBody& a = bodies_[about.a];
            MovingBody& b = bodies_[about.b];
            a.impulse = b.impulse = WideTwist::zero();
            e.push(change, a.impulse, b.impulse);
            a.velocity = a.velocity + gain_of(about.a);
            b.velocity = b.velocity + gain_of(about.b);
            e.impulse += change;
        });
    }

    template <Goal Wanted>
    HWY_INLINE void set_residual(const Elimination::Equation& about, WideEquation& e) const {
        const JointConstraint& joint = row_.joints[about.joint];
        const Wide speed = speed_of(about, e);
        e.softness = e.response * (Wanted == Goal::substep ? joint.softness
                                                           : min(joint.softness, least_softness));
        const Wide slip = Wanted == Goal::substep ? e.softness * e.impulse : 0.0f;
        if (about.role == Role::locked) {
            e.residual = -speed;
            if (Wanted == Goal::substep) {
                Wide most = tuning_->max_bias_speed;
                if (about.coordinate == Coordinate::angle) most = most / joint.lever;
                e.residual += correcting_speed(e.position, most, *tuning_) - e.drift - slip;
            }
        } else {
            // A motor that slipped under its load would never arrive.
            const DriveLaw& law = laws_[about.drive];
            const Wide yield = only(law.resistance > 0.0f, 1.0f / law.resistance);
            e.residual = select(law.is_held(), law.value - only(law.is_at_limit(), slip),
                                yield * (law.push + law.value - e.impulse)) -
                         speed;
            e.softness = select(law.is_held(), e.softness,
                                only(yield > 0.0f, max(yield, least_softness * e.response)));
        }
        e.pivot = e.response + e.softness;
    }

    template <Goal Wanted>
    HWY_INLINE void solve() {
        for_each_drive([&](const auto& about, WideEquation& e, DriveLaw& law)
                           HWY_ATTR { law.choose(e, speed_of(about, e), 0.0f, true); });
        Mask lanes = everywhere();
        for (int pass = 1;; ++pass) {
            apply_laws(lanes);
            for (std::size_t i = 0; i < plan_->equations.size(); ++i)
                set_residual<Wanted>(plan_->equations[i], equations_[i]);
            set_entries(*plan_, bodies_.data(), equations_.data(), entries_.data());
            eliminate(*plan_, equations_.data(), entries_.data());
            for (std::size_t i = 0; i < plan_->equations.size(); ++i) {
                equations_[i].residual = only(lanes, equations_[i].residual);
                equations_[i].impulse += equations_[i].residual;
            }
            sum<&WideEquation::residual>();
            for (std::uint32_t i = 0; i < dynamic_bodies(); ++i)
                bodies_[i].velocity = bodies_[i].velocity + gain_of(i);
            if (pass == most_passes) return;
            lanes = revise<Wanted>();
            if (!any(lanes)) return;
        }
    }

    BlockRow row_{};
    const Elimination* plan_ = nullptr;
    const Tuning* tuning_ = nullptr;
    std::vector<MovingBody> bodies_;
    std::vector<WideEquation> equations_;
    std::vector<DriveLaw> laws_;
    std::vector<Wide> entries_;
};

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
