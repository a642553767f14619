#pragma once

#include <array>
#include <span>
#include <vector>

#include "dynamics/solver/solver_bodies.h"

namespace shapekit {

/// One pair's contact, out of its lane.
struct ImpactContact {
    struct Point {
        float arm_a;
        float arm_b;
        float start_gap;
        bool loaded;
    };

    std::uint64_t key;  ///< Orders contacts in a way that owes nothing to the schedule.
    std::uint32_t lane;
    std::uint32_t a;  ///< In `SolverBodies`.
    std::uint32_t b;
    Vec2 normal;
    std::array<Point, 2> points;
    float friction_arm_a;
    float friction_arm_b;
    float friction;
    float restitution;
    float slop;
    float surface_speed;  ///< Of a conveyor, along the tangent.
    double impulse = 0;   ///< What the impacts applied along the normal.
};

/// One equation of a joint. An impact changes its speed only if that takes an impulse beyond these.
struct ImpactJoint {
    JointIndex joint;
    std::uint32_t a;  ///< In `SolverBodies`.
    std::uint32_t b;
    JointEquation equation;
    double least;
    double most;
    double impulse = 0;  ///< What the impacts applied.
};

/// Solves the impacts of one island in one substep, each at its moment and to convergence.
///
/// All that touches at that moment takes part, so a crate on the ground is as hard as the ground,
/// whatever its mass. The exception is an unloaded contact that would itself bounce: it has its own
/// impact next, as along Newton's cradle.
///
/// An impact follows Poisson's law. Compression finds impulses P >= 0 that leave J v >= 0, with
/// friction. Expansion then solves again with P raised to at least (1 + e) P.
class ImpactSolver {
public:
    /// Call between solving a substep's velocities and integrating its positions. It may reorder
    /// `contacts`.
    void solve(std::span<ImpactContact> contacts, std::span<ImpactJoint> joints,
               const SolverBodies& bodies, const Tuning& tuning);

private:
    using Triple = std::array<double, 3>;  ///< x, y and angle.

    /// One row of the Jacobian: a point's normal, or the friction of the points just before it, or
    /// a joint's.
    struct Equation {
        double* total;  ///< To which its impulse is added.
        std::uint32_t body_a;
        std::uint32_t body_b;
        Triple a;
        Triple b;
        Triple response_a;  ///< M^-1 J'.
        Triple response_b;
        double response;       ///< J M^-1 J'.
        double mass;           ///< Its inverse.
        double start_speed;    ///< J v as the impact begins.
        double restitution;    ///< 0 unless it strikes.
        std::uint32_t points;  ///< For friction, how many; otherwise 0.
        double friction = 0;
        bool of_joint = false;
        double least = 0;
        double most = std::numeric_limits<double>::infinity();
        double impulse = 0;
        double change = 0;     ///< In the last sweep.
        double direction = 0;  ///< In which the impulse has been going.
    };

    /// How a point moves over the substep: gap(t) = gap + speed t + acceleration t^2 / 2.
    struct Flight {
        double gap;
        double speed;
        double acceleration;

        double gap_at(double t) const { return gap + t * (speed + t * acceleration / 2); }
        double speed_at(double t) const { return speed + t * acceleration; }
    };

    std::span<ImpactContact> near_impacts(std::span<ImpactContact> contacts);
    Flight flight_of(const ImpactContact& contact, Vec2 axis, double arm_a, double arm_b,
                     double start_gap) const;
    bool really_closes(const ImpactContact& contact, const ImpactContact::Point& point) const;
    std::optional<double> strike_time(const ImpactContact& contact,
                                      const ImpactContact::Point& point) const;
    void add_equation(auto& source, Vec2 axis, double arm_a, double arm_b, double speed);
    void add_equation(ImpactJoint& joint);
    void add_equations(ImpactContact& contact, double time);
    double speed_of(const Equation& equation) const;
    void apply(Equation& equation, double impulse);
    std::size_t most_sweeps() const;
    void converge();
    void expand();
    void commit(double time);

    const SolverBodies* bodies_ = nullptr;
    const Tuning* tuning_ = nullptr;
    std::vector<Equation> equations_;
    std::vector<Triple> change_;          ///< Of each body's velocity; 0 between impacts.
    std::vector<std::uint32_t> reached_;  ///< By body, for `near_impacts`; 0 between calls.
};

}  // namespace shapekit
