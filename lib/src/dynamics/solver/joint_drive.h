// A driven coordinate of one joint a lane. Included once an instruction set.
//
// Its spring, motor and limits share one Jacobian, so they are one law for the impulse P over a
// substep of length h, given the speed u at its end:
//
//   spring   P = push - resistance u
//   motor    adds +most if u is below its speed, -most if above, and what it takes if at it
//   limits   add what it takes to keep u from `slowest` to `fastest`
//
// The law falls as u rises, in pieces. On each, either u is held or P is linear in u.
//
// The spring's force is taken at (C last + 2 C + C next) / 4, as in Newmark's method, which is
// stable and loses no energy. One too stiff for the substep shades into implicit Euler.

#if defined(SHAPEKIT_DYNAMICS_JOINT_DRIVE_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_JOINT_DRIVE_H
#undef SHAPEKIT_DYNAMICS_JOINT_DRIVE_H
#else
#define SHAPEKIT_DYNAMICS_JOINT_DRIVE_H
#endif

#include "dynamics/solver/joint_constraint.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

/// What a drive keeps through a step.
struct JointDrive {
    LimitsAndMotorOf<Wide> settings;
    SpringOf<Wide> spring;
    Wide spring_impulse;  ///< Of the last substep.
};

struct DriveLaw {
    Wide push;
    Wide resistance;
    Wide motor_speed;
    Wide most;
    Wide slowest;
    Wide fastest;
    Wide unit;  ///< Of the coordinate, in one unit of length.

    // The piece that is in force.
    Wide held;   ///< 1 if the speed is held, else 0.
    Wide value;  ///< That speed, or else the motor's impulse.

    HWY_INLINE void set_idle(Wide coordinate_unit) {
        push = resistance = motor_speed = most = 0.0f;
        slowest = -unlimited;
        fastest = unlimited;
        unit = coordinate_unit;
    }

    HWY_INLINE void set_motor(const JointDrive& drive, const Tuning& tuning) {
        motor_speed = drive.settings.speed;
        most = tuning.substep * drive.settings.max_force;
    }

    HWY_INLINE void set_spring(const SpringOf<Wide>& spring, Wide position, Wide last_speed,
                               float h) {
        const Wide phase = min(h * spring.frequency, 100.0f);
        const Wide fourth = (phase * phase) * (phase * phase);
        const Wide implicit = fourth / (1.0f + fourth);
        const Wide k = h * spring.stiffness;
        push = k * (spring.target - position + (0.25f * h) * (1.0f - implicit) * last_speed);
        resistance = h * (spring.damping + k * (0.25f + 0.75f * implicit));
    }

    /// A gap may close and no more. A limit that is passed has a bias only in the `biased` lanes.
    HWY_INLINE void set_limits(const JointDrive& drive, const WideEquation& e, Mask biased,
                               const JointConstraint& joint, const Tuning& tuning) {
        constexpr float closing_rate = 8;  // A rope that is jerked gives way each time.
        const auto least_opening = [&](Wide gap) HWY_ATTR {
            return select(gap > 0.0f, -tuning.substep_rate * gap,
                          only(biased, joint.correcting_speed(gap, e, unit, tuning, closing_rate)));
        };
        slowest = least_opening(e.position - drive.settings.lower);
        fastest = -least_opening(drive.settings.upper - e.position);
    }

    /// After the last substep: no bias, and a limit that is not reached is not there.
    HWY_INLINE void set_relaxed(const JointDrive& drive, const WideEquation& e, Wide lever) {
        const Wide near = negligible_levers * lever * unit;
        push = drive.spring_impulse;
        slowest = select(e.position - drive.settings.lower < near, 0.0f, slowest);
        fastest = select(drive.settings.upper - e.position < near, 0.0f, fastest);
    }

    HWY_INLINE Mask is_held() const { return held > 0.0f; }
    HWY_INLINE Mask is_at_limit() const {
        return is_held() & (equal(value, slowest) | equal(value, fastest));
    }

    /// Takes the piece that the equation would end on if it were alone, in the lanes where that
    /// would change its `speed` by over `tolerance`, or in all. Returns the lanes that changed.
    HWY_INLINE Mask choose(const WideEquation& e, Wide speed, Wide tolerance, bool first) {
        const Wide yield = 1.0f / (1.0f + e.response * resistance);
        const Wide unpowered = (speed + e.response * (push - e.impulse)) * yield;
        const Wide reach = e.response * most * yield;
        const Wide powered = clamp(motor_speed, unpowered - reach, unpowered + reach);
        Wide next = clamp(powered, slowest, fastest);
        Mask holds = ~equal(next, powered) | (equal(powered, motor_speed) & (most > 0.0f));
        const Wide force = select(powered < motor_speed, most, -most);
        if (first) {
            held = only(holds, 1.0f);
            value = select(holds, next, force);
            return holds;
        }
        // Among other bodies it yields less than alone. Leaping from end to end could go on for
        // ever.
        const Mask leaps = ~holds & ~is_held() & ~equal(force, value);
        const Mask differs =
            (holds & ~is_held()) | (~holds & is_held()) | leaps | (holds & ~equal(next, value));
        // A weak motor that is wrong for one substep does little, and several can take turns at it.
        const Mask limited = is_at_limit() | ~equal(next, powered);
        const Wide spared = only(~limited, min(2.5f * reach, 80.0f * tolerance * unit));
        const Mask changed = differs & (abs(next - speed) > tolerance * unit + spared);
        next = select(leaps, clamp(motor_speed, slowest, fastest), next);
        holds = holds | leaps;
        held = select(changed, only(holds, 1.0f), held);
        value = select(changed, select(holds, next, force), value);
        return changed;
    }
};

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
