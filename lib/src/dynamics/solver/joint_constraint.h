// One joint a lane: its equations, which joints/joint.h derives, at each substep's positions.
// Included once an instruction set.

#if defined(SHAPEKIT_DYNAMICS_JOINT_CONSTRAINT_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SHAPEKIT_DYNAMICS_JOINT_CONSTRAINT_H
#undef SHAPEKIT_DYNAMICS_JOINT_CONSTRAINT_H
#else
#define SHAPEKIT_DYNAMICS_JOINT_CONSTRAINT_H
#endif

#include <numbers>

#include "base/gather.h"
#include "dynamics/joints/joint.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {

/// The velocity or displacement of one body a lane, or the impulse on it.
struct WideTwist {
    Wide2 linear;
    Wide angle;

    static HWY_INLINE WideTwist zero() { return {{0.0f, 0.0f}, 0.0f}; }

    static HWY_INLINE WideTwist read(const Twist* twists, const auto& at) {
        const auto twist = gather(twists, at);
        return {xy(twist), twist.angle};
    }

    /// Adding 0 makes +0 of -0, so that passes which change nothing leave no trace.
    HWY_INLINE void write(Twist* twists, ByteOffsets at) const {
        scatter({linear.x + 0.0f, linear.y + 0.0f, angle + 0.0f, 0.0f}, twists, at);
    }

    HWY_INLINE Wide2 at(Wide2 arm) const { return linear + angle * perpendicular(arm); }
};

HWY_INLINE WideTwist operator+(const WideTwist& a, const WideTwist& b) {
    return {a.linear + b.linear, a.angle + b.angle};
}
HWY_INLINE WideTwist operator-(const WideTwist& a, const WideTwist& b) {
    return {a.linear - b.linear, a.angle - b.angle};
}
HWY_INLINE WideTwist operator*(Wide k, const WideTwist& a) { return {k * a.linear, k * a.angle}; }

/// A body of a block while that block is solved.
struct MovingBody {
    Wide2 moved;  ///< Since the step began...
    Wide turned;
    Wide2 turn;  ///< ...and the cosine and sine of that.
    Wide inverse_mass;
    Wide inverse_inertia;  ///< With geometric stiffness.
    WideTwist previous;    ///< Its velocity in the last substep.
    WideTwist unjoined;    ///< Its velocity without this block's impulses.
    WideTwist velocity;
    WideTwist impulse;
    Wide stiffness;  ///< Geometric: the substep squared, times force times arm over its joints.

    HWY_INLINE void set_pose(const WideTwist& delta) {
        moved = delta.linear;
        turned = delta.angle;
        turn = cos_sin(delta.angle);
    }

    /// What `impulse` adds to its velocity.
    HWY_INLINE WideTwist gain() const {
        return {inverse_mass * impulse.linear, inverse_inertia * impulse.angle};
    }
};

/// One row of J.
struct Jacobian {
    Wide2 direction;
    std::array<Wide, 2> arms;  ///< Of a and of b.
    Wide position;             ///< C.
    Wide drift;  ///< h C'' / 2: the speed that it will seem to have, as its bodies turn.
};

/// A row of the system that is solved for the change x in the impulses:
///
///   (J M^-1 J' + softness) x = residual
struct WideEquation : Jacobian {
    Wide leeway;    ///< The bias that it may take in place of drift.
    Wide response;  ///< J M^-1 J'.
    Wide impulse;   ///< Over the substep.
    Wide softness;  ///< 0 for an equation whose impulse is not to change.
    Wide residual;  ///< Solving replaces it with x.

    HWY_INLINE Wide speed(const WideTwist& a, const WideTwist& b) const {
        return dot(direction, b.linear - a.linear) + (b.angle * arms[1] - a.angle * arms[0]);
    }

    HWY_INLINE void set_response(const MovingBody& a, const MovingBody& b, Coordinate coordinate) {
        response = coordinate == Coordinate::angle ? a.inverse_inertia + b.inverse_inertia
                                                   : (a.inverse_mass + b.inverse_mass) +
                                                         (a.inverse_inertia * arms[0] * arms[0] +
                                                          b.inverse_inertia * arms[1] * arms[1]);
    }

    /// Adds J' p to the impulses on the bodies.
    HWY_INLINE void push(Wide p, WideTwist& a, WideTwist& b) const {
        a = a - p * WideTwist{direction, arms[0]};
        b = b + p * WideTwist{direction, arms[1]};
    }
};

/// The share of a joint's error that a substep undoes.
inline constexpr float joint_bias = 0.3f;

/// In radians a substep. A faster turn gives no drift, which would only add to it.
inline constexpr float most_drifting_turn = 0.12f;

/// What a joint keeps through a step. Vectors are along the world's axes, as the step began.
struct JointConstraint {
    Wide2 centers;  ///< From a's centre of mass to b's.
    Wide2 arm_a;
    Wide2 arm_b;
    Wide2 axis;
    Wide angle;
    Wide softness;
    Wide lever;
    Wide length;
    Wide reach_a;  ///< How far from each centre its force acts.
    Wide reach_b;
    WideTwist total;  ///< Of the step's impulses on b.

    HWY_INLINE void prepare(const Joint* joints, const JointIndex* at, const Bodies& bodies,
                            const Slot* a, const Slot* b, bool is_distance) {
        const auto from = gather(bodies.position.data(), a);
        const auto to = gather(bodies.position.data(), b);
        centers = {(to.x - from.x) + (to.x_low - from.x_low),
                   (to.y - from.y) + (to.y_low - from.y_low)};
        const auto turn_a = gather(bodies.rotation.data(), a);
        const auto turn_b = gather(bodies.rotation.data(), b);
        const auto anchors = gather(joints, at, &Joint::anchors);
        const auto frame = gather(joints, at, &Joint::frame);
        arm_a = rotate({turn_a.cos, turn_a.sin}, {anchors.a_x, anchors.a_y});
        arm_b = rotate({turn_b.cos, turn_b.sin}, {anchors.b_x, anchors.b_y});
        axis = rotate({turn_a.cos, turn_a.sin}, {frame.axis_x, frame.axis_y});
        const Wide turns = gather(bodies.extents.data(), b).turns -
                           gather(bodies.extents.data(), a).turns - frame.turns;
        angle = (turn_b.angle - turn_a.angle + 2 * std::numbers::pi_v<float> * turns) -
                frame.angle + (turn_b.angle_low - turn_a.angle_low);
        const auto scale = gather(joints, at, &Joint::scale);
        softness = scale.softness;
        lever = scale.lever;
        length = scale.length;
        const Wide2 acting = is_distance ? arm_a : centers + arm_b;
        reach_a = sqrt(dot(acting, acting));
        reach_b = sqrt(dot(arm_b, arm_b));
        total = WideTwist::zero();
    }

    /// The speed at which a substep undoes `error`, of which `unit` is one unit of length. It is
    /// enough to bear the load and to follow the bodies' turning, and beyond that closes at only
    /// `closing_rate` times the error: or a bridge whose substeps had just been refined would be
    /// catapulted by its sag. A stiff joint also has a fixed bound, which bounds its force.
    HWY_INLINE Wide correcting_speed(Wide error, const WideEquation& e, Wide unit,
                                     const Tuning& tuning, float closing_rate = 2) const {
        const Wide needed =
            softness * e.response * abs(e.impulse) + e.leeway + closing_rate * abs(error);
        const Wide most =
            select(softness > joint_bias, needed, min(needed, 0.1f * tuning.max_bias_speed * unit));
        return clamp(-joint_bias * tuning.substep_rate * error, -most, most);
    }

    HWY_INLINE void add_to_total(Coordinate coordinate, const WideEquation& e, Wide impulse) {
        if (coordinate == Coordinate::angle) {
            total.angle += impulse;
        } else {
            total.linear = total.linear + impulse * e.direction;
        }
    }

    /// Of a coordinate, in one unit of length.
    HWY_INLINE Wide unit_of(Coordinate coordinate) const {
        return coordinate == Coordinate::angle ? 1.0f / lever : 1.0f;
    }

    /// The error that an equation's softness leaves under a substep's impulse.
    HWY_INLINE Wide sag(Wide response, Wide impulse, const Tuning& tuning) const {
        return (tuning.substep / joint_bias) * abs(impulse) * response * softness;
    }

    /// Calls `visit(equation, coordinate)` with the geometry of each coordinate that is not free.
    HWY_INLINE void linearize(const std::array<Role, 3>& roles, const MovingBody& a,
                              const MovingBody& b, float substep, const auto& visit) const {
        const Wide2 ra = rotate(a.turn, arm_a);
        const Wide2 rb = rotate(b.turn, arm_b);
        const Wide2 d = (centers + (b.moved - a.moved)) + (rb - ra);
        const Wide2 rate = b.previous.at(rb) - a.previous.at(ra);
        const auto if_slow = [&](Wide spin) HWY_ATTR {
            return only(abs(spin) * substep < most_drifting_turn, spin);
        };
        const Wide spin = if_slow(a.previous.angle);
        const Wide spin_b = if_slow(b.previous.angle);
        const Wide2 inward = (spin * spin) * ra - (spin_b * spin_b) * rb;
        const auto along = [&](Wide2 n, Wide2 acting, Wide position, Wide curvature) HWY_ATTR {
            return Jacobian{
                n, {cross(acting, n), cross(rb, n)}, position, 0.5f * substep * curvature};
        };
        Wide2 n = rotate(a.turn, axis);
        if (roles[1] == Role::swinging) {
            const Wide distance = sqrt(dot(d, d));
            const Wide radius = max(distance, 1e-3f * lever);
            n = select(distance > 1e-6f * lever, (1.0f / distance) * d, n);
            const Wide swing = if_slow(cross(n, rate) / radius);
            visit(along(n, ra, distance - length, dot(n, inward) + swing * swing * radius),
                  Coordinate::along);
            // It has no position, but a radius.
            visit(along(perpendicular(n), ra, radius, 0.0f), Coordinate::across);
            return;
        }
        const Wide2 second = inward - (2.0f * spin) * perpendicular(rate) - (spin * spin) * d;
        if (roles[0] != Role::free)
            visit(along(n, ra + d, dot(n, d), dot(n, second)), Coordinate::along);
        visit(along(perpendicular(n), ra + d, cross(n, d), cross(n, second)), Coordinate::across);
        if (roles[2] != Role::free)
            visit(Jacobian{{0.0f, 0.0f}, {1.0f, 1.0f}, angle + (b.turned - a.turned), 0.0f},
                  Coordinate::angle);
    }
};

}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
