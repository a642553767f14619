// The stiffness that tension gives a chain. Included once an instruction set.
//
// A force F at the arm r stiffens a body's turning by F r, which a substep cannot follow once
// h^2 F r is near its inertia. That geometric stiffness is then integrated implicitly, after Maxime
// Tournier and others' "Stable Constrained Dynamics" (2015): it takes the inertia's place, and
// damps the body's turning against that of the block as a whole, which keeps a swing and angular
// momentum. Under lighter loads nothing is added.

#if defined(SHAPEKIT_DYNAMICS_GEOMETRIC_STIFFNESS_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_GEOMETRIC_STIFFNESS_H
#undef SHAPEKIT_DYNAMICS_GEOMETRIC_STIFFNESS_H
#else
#define SHAPEKIT_DYNAMICS_GEOMETRIC_STIFFNESS_H
#endif

#include "dynamics/solver/joint_block.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

class GeometricStiffness {
public:
    /// Raises the inertias that are under 1 / `slack` of their geometric stiffness, and returns the
    /// lanes where there were any.
    HWY_INLINE Mask raise_inertias(LinearBlock& block, float slack) {
        measure(block);
        Mask raised = ~everywhere();
        for (std::uint32_t i = 0; i < block.dynamic_bodies(); ++i)
            raised = raised | (block.bodies[i].stiffness * block.bodies[i].inverse_inertia > slack);
        if (block.plan->has_swings || any(raised)) find_common_spin(block);
        if (HWY_LIKELY(!any(raised))) return raised;
        for (std::uint32_t i = 0; i < block.dynamic_bodies(); ++i) {
            MovingBody& body = block.bodies[i];
            body.inverse_inertia = select(raised & (body.stiffness * body.inverse_inertia > 1.0f),
                                          1.0f / body.stiffness, body.inverse_inertia);
        }
        return raised;
    }

    /// The same for a distance joint, whose h^2 F / length acts on the speed across it. `across`
    /// follows the equation along it.
    HWY_INLINE Mask resist_swing(const LinearBlock& block, const WideEquation& across,
                                 DriveLaw& law, float slack) const {
        const WideEquation& along = *(&across - 1);
        const Wide needed = scale * block.tuning->substep * abs(along.impulse) / across.position;
        const Wide mass = 1.0f / across.response;
        const Mask raised = needed > slack * (mass + law.resistance);
        law.resistance = select(raised, needed - mass, law.resistance);
        law.push = select(raised, law.resistance * common_spin_ * across.position, law.push);
        return raised;
    }

    /// The lanes in which, when last measured, tension would change a body's spin too much within a
    /// substep for the last one to predict its drift.
    static HWY_INLINE Mask is_tense(const LinearBlock& block) {
        Wide most = 0.0f;
        for (std::uint32_t i = 0; i < block.dynamic_bodies(); ++i)
            most = max(most, block.bodies[i].stiffness * block.row.bodies[i].inverse_inertia);
        return most > 0.03f;
    }

    /// From the impulses. A raised inertia resists all other torques too.
    HWY_INLINE void set_velocities(LinearBlock& block, Mask lanes) const {
        block.sum_impulses();
        for (std::uint32_t i = 0; i < block.dynamic_bodies(); ++i) {
            MovingBody& body = block.bodies[i];
            WideTwist next = body.unjoined;
            const Mask raised = body.inverse_inertia < block.row.bodies[i].inverse_inertia;
            if (any(raised)) {
                const Wide share = body.inverse_inertia / block.row.bodies[i].inverse_inertia;
                next.angle =
                    select(raised, common_spin_ + share * (next.angle - common_spin_), next.angle);
            }
            next = next + body.gain();
            body.velocity = {select(lanes, next.linear, body.velocity.linear),
                             select(lanes, next.angle, body.velocity.angle)};
        }
    }

    float scale = 1;  ///< How many times the true stiffness is taken.

private:
    /// In radians a substep. A stiffened body that kept a faster spin would do work with it.
    static constexpr float most_common_turn = 0.03f;

    HWY_INLINE void measure(LinearBlock& block) const {
        for (std::uint32_t i = 0; i < block.plan->topology.bodies; ++i)
            block.bodies[i].stiffness = 0.0f;
        for (std::size_t i = 0; i < block.plan->equations.size(); ++i) {
            const Elimination::Equation& about = block.plan->equations[i];
            if (about.coordinate == Coordinate::angle) continue;
            const Wide pull = scale * block.tuning->substep * abs(block.equations[i].impulse);
            block.bodies[about.a].stiffness += pull * block.row.joints[about.joint].reach_a;
            block.bodies[about.b].stiffness += pull * block.row.joints[about.joint].reach_b;
        }
    }

    /// The mean of the last substep's angular velocities, weighted by the stiffness that is added.
    HWY_INLINE void find_common_spin(const LinearBlock& block) {
        Wide weight = 1e-30f;
        Wide sum = 0.0f;
        for (std::uint32_t i = 0; i < block.dynamic_bodies(); ++i) {
            const Wide inverse = block.row.bodies[i].inverse_inertia;
            const Wide added =
                only(inverse > 0.0f, max(block.bodies[i].stiffness - 1.0f / inverse, 0.0f));
            weight += added;
            sum += added * block.bodies[i].previous.angle;
        }
        for (const std::uint32_t i : block.plan->drives) {
            const Elimination::Equation& about = block.plan->equations[i];
            if (about.role != Role::swinging) continue;
            const WideEquation& across = block.equations[i];
            const MovingBody& a = block.bodies[about.a];
            const MovingBody& b = block.bodies[about.b];
            const Wide pull = block.tuning->substep * abs(block.equations[i - 1].impulse);
            const Wide added =
                max(pull - across.position / (a.inverse_mass + b.inverse_mass), 0.0f);
            weight += added * across.position;
            sum += added * across.speed(a.previous, b.previous);
        }
        const Wide most = most_common_turn * block.tuning->substep_rate;
        common_spin_ = clamp(sum / weight, -most, most);
    }

    Wide common_spin_;
};

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
