#include "dynamics/solver/impact_solver.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace shapekit {
namespace {

constexpr int most_impacts = 32;  ///< In a substep.

/// Rings of neighbours join an impact until it has this many contacts. Substeps take the rest.
constexpr std::size_t most_contacts = 128;

/// After eight sweeps, a phase of an impact ends once it has solved this many equations.
constexpr double most_work = 30'000;

/// Most impacts are solved within this many sweeps, to which momentum would only add cost.
constexpr std::size_t plain_sweeps = 5;

/// Sweeps end once they change no speed by more than this share of the impact's.
constexpr double precision = 5e-5;

double product(const std::array<double, 3>& a, const std::array<double, 3>& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// A circle's second point is its first again.
std::span<const ImpactContact::Point> points_of(const ImpactContact& contact) {
    const auto& [first, second] = contact.points;
    return std::span(contact.points)
        .first(first.arm_a == second.arm_a && first.arm_b == second.arm_b ? 1 : 2);
}

}  // namespace

void ImpactSolver::solve(std::span<ImpactContact> contacts, std::span<ImpactJoint> joints,
                         const SolverBodies& bodies, const Tuning& tuning) {
    bodies_ = &bodies;
    tuning_ = &tuning;
    change_.resize(bodies.mass.size());
    if (contacts.size() > most_contacts) contacts = near_impacts(contacts);
    std::ranges::sort(contacts, {}, &ImpactContact::key);
    double now = 0;
    for (int impact = 0; impact < most_impacts; ++impact) {
        std::optional<double> first;
        for (const ImpactContact& contact : contacts) {
            for (const ImpactContact::Point& point : points_of(contact)) {
                const std::optional<double> time = strike_time(contact, point);
                if (time && (!first || *time < *first)) first = time;
            }
        }
        if (!first) return;
        now = std::max(now, *first);
        equations_.clear();
        for (ImpactContact& contact : contacts) add_equations(contact, now);
        if (equations_.empty()) return;
        for (ImpactJoint& joint : joints) add_equation(joint);
        converge();
        expand();
        commit(now);
    }
}

/// Moves the contacts that strike to the front, then their neighbours, ring by ring.
std::span<ImpactContact> ImpactSolver::near_impacts(std::span<ImpactContact> contacts) {
    reached_.resize(change_.size());
    std::span<ImpactContact> rest = std::ranges::partition(contacts, [&](const ImpactContact& c) {
        return strike_time(c, c.points[0]) || strike_time(c, c.points[1]);
    });
    for (std::size_t done = 0; done < contacts.size() - rest.size();) {
        const std::size_t count = contacts.size() - rest.size();
        if (count >= most_contacts) break;
        for (; done < count; ++done) {
            for (const std::uint32_t body : {contacts[done].a, contacts[done].b})
                reached_[body] = bodies_->mass[body].inverse_mass > 0 ? 1 : 0;
        }
        rest = std::ranges::partition(
            rest, [&](const ImpactContact& c) { return reached_[c.a] + reached_[c.b] > 0; });
    }
    for (const ImpactContact& c : contacts) reached_[c.a] = reached_[c.b] = 0;
    return contacts.first(contacts.size() - rest.size());
}

ImpactSolver::Flight ImpactSolver::flight_of(const ImpactContact& contact, Vec2 axis, double arm_a,
                                             double arm_b, double start_gap) const {
    const auto along = [&](const Twist& a, const Twist& b) {
        return dot(axis, b.at({}) - a.at({})) + b.angle * arm_b - a.angle * arm_a;
    };
    const SolverBodies& bodies = *bodies_;
    const double gain = along(bodies.free_gain(contact.a), bodies.free_gain(contact.b));
    return {start_gap + along(bodies.delta_position[contact.a], bodies.delta_position[contact.b]),
            along(bodies.velocity[contact.a], bodies.velocity[contact.b]) - gain,
            gain * tuning_->substep_rate};
}

/// Under a heavy load, one pass leaves light bodies with speeds that the next takes back. The free
/// velocities are without them.
bool ImpactSolver::really_closes(const ImpactContact& contact,
                                 const ImpactContact::Point& point) const {
    const Twist& a = bodies_->free_velocity[contact.a];
    const Twist& b = bodies_->free_velocity[contact.b];
    return dot(contact.normal, a.at({}) - b.at({})) + a.angle * point.arm_a -
               b.angle * point.arm_b >
           0.999 * tuning_->restitution_threshold;
}

/// In seconds from the start of the substep.
std::optional<double> ImpactSolver::strike_time(const ImpactContact& contact,
                                                const ImpactContact::Point& point) const {
    const Flight flight =
        flight_of(contact, contact.normal, point.arm_a, point.arm_b, point.start_gap);
    const double approach = -flight.speed_at(tuning_->substep);
    const double near = 2 * Tuning::touch_slops * contact.slop;
    // A little more eager than the test in lanes, which leaves the point to this solver.
    if (approach < 0.999 * tuning_->restitution_threshold ||
        flight.gap - near > 1.002 * approach * tuning_->substep)
        return std::nullopt;
    if (point.loaded && !really_closes(contact, point)) return std::nullopt;
    const double open = std::max(flight.gap, 0.0);
    const double final_speed =
        std::sqrt(std::max(flight.speed * flight.speed - 2 * flight.acceleration * open, 0.0));
    return 2 * open / std::max(final_speed - flight.speed, approach / 2);
}

void ImpactSolver::add_equation(auto& source, Vec2 axis, double arm_a, double arm_b, double speed) {
    const auto response = [&](std::uint32_t body, const Triple& row) {
        const SolverMassOf<float>& mass = bodies_->mass[body];
        return Triple{mass.inverse_mass * row[0], mass.inverse_mass * row[1],
                      mass.inverse_inertia * row[2]};
    };
    const Triple a{-axis.x, -axis.y, -arm_a};
    const Triple b{axis.x, axis.y, arm_b};
    const Triple response_a = response(source.a, a);
    const Triple response_b = response(source.b, b);
    const double both = product(a, response_a) + product(b, response_b);
    equations_.push_back({&source.impulse, source.a, source.b, a, b, response_a, response_b, both,
                          both > 0 ? 1 / both : 0, speed});
}

void ImpactSolver::add_equation(ImpactJoint& joint) {
    const auto& [axis, arm_a, arm_b, position] = joint.equation;
    add_equation(joint, axis, arm_a, arm_b, 0);
    equations_.back().of_joint = true;
    equations_.back().least = joint.least;
    equations_.back().most = joint.most;
}

/// For those of its points that take part in an impact at `time`.
void ImpactSolver::add_equations(ImpactContact& contact, double time) {
    std::uint32_t points = 0;
    for (const ImpactContact::Point& point : points_of(contact)) {
        const Flight flight =
            flight_of(contact, contact.normal, point.arm_a, point.arm_b, point.start_gap);
        const double speed = flight.speed_at(time);
        const double near = 0.2 * contact.slop + std::abs(speed) * tuning_->substep / 100;
        const bool strikes = -speed > tuning_->restitution_threshold / 2 &&
                             (!point.loaded || really_closes(contact, point));
        const bool waits = contact.restitution > 0 && !strikes && !point.loaded;
        if (flight.gap_at(time) > near || waits) continue;
        add_equation(contact, contact.normal, point.arm_a, point.arm_b, speed);
        equations_.back().restitution = strikes ? contact.restitution : 0;
        ++points;
    }
    if (points == 0 || contact.friction == 0) return;
    const Vec2 tangent = perpendicular(contact.normal);
    const Flight slide =
        flight_of(contact, tangent, contact.friction_arm_a, contact.friction_arm_b, 0);
    add_equation(contact, tangent, contact.friction_arm_a, contact.friction_arm_b,
                 slide.speed_at(time) + contact.surface_speed);
    equations_.back().points = points;
    equations_.back().friction = contact.friction;
}

double ImpactSolver::speed_of(const Equation& e) const {
    return e.start_speed + product(e.a, change_[e.body_a]) + product(e.b, change_[e.body_b]);
}

void ImpactSolver::apply(Equation& e, double impulse) {
    e.impulse += impulse;
    const auto add = [&](Triple& to, const Triple& by) {
        to = {to[0] + impulse * by[0], to[1] + impulse * by[1], to[2] + impulse * by[2]};
    };
    add(change_[e.body_a], e.response_a);
    add(change_[e.body_b], e.response_b);
}

std::size_t ImpactSolver::most_sweeps() const {
    double least = std::numeric_limits<double>::infinity();
    double most = 0;
    for (const Equation& e : equations_) {
        for (const std::uint32_t body : {e.body_a, e.body_b}) {
            const double inverse_mass = bodies_->mass[body].inverse_mass;
            if (inverse_mass > 0) least = std::min(least, inverse_mass);
            most = std::max(most, inverse_mass);
        }
    }
    const auto count = static_cast<double>(equations_.size());
    // Bending crosses a row of joints far more slowly than a push crosses a row of contacts.
    const double spread = equations_.back().of_joint ? count : std::sqrt(count);
    return static_cast<std::size_t>(std::min(spread * (8 * std::sqrt(most / least) + most / least),
                                             std::max(most_work / count, 8.0)));
}

/// Projected Gauss-Seidel takes as many sweeps as the ratio of masses. With momentum it takes about
/// the root of that: the nonsmooth nonlinear conjugate gradient method of Morten Silcowitz-Hansen,
/// Sarah Niebe and Kenny Erleben (2010).
void ImpactSolver::converge() {
    const double speed =
        std::abs(std::ranges::min(equations_, {}, &Equation::start_speed).start_speed);
    // An error at one point makes no lopsided bounce of what should be a straight one.
    const bool one_point = std::ranges::count(equations_, 0U, &Equation::points) == 1;
    const double tolerance = std::max((one_point ? 20 : 1) * precision * speed *
                                          std::max(1.0, static_cast<double>(equations_.size()) / 8),
                                      0.025 * tuning_->sleep_speed);
    const std::size_t sweeps = most_sweeps();
    double last_norm = 0;
    for (std::size_t sweep = 1;; ++sweep) {
        double norm = 0;
        double worst = 0;
        for (Equation& e : equations_) {
            double limit = 0;
            for (const Equation& point : std::span(&e - e.points, e.points))
                limit += std::max(point.impulse, 0.0) * e.friction;
            const double wanted = e.impulse - e.mass * speed_of(e);
            e.change = (e.points > 0 ? std::clamp(wanted, -limit, limit)
                                     : std::min(std::max(wanted, e.least), e.most)) -
                       e.impulse;
            apply(e, e.change);
            norm += e.change * e.change * e.response;
            worst = std::max(worst, std::abs(e.change) * e.response);
        }
        if (!(worst > tolerance) || sweep >= sweeps) return;
        if (sweep < plain_sweeps) continue;
        const double momentum = norm <= last_norm ? norm / last_norm : 0;
        for (Equation& e : equations_) {
            apply(e, momentum * e.direction);
            e.direction = momentum * e.direction + e.change;
        }
        last_norm = norm;
    }
}

void ImpactSolver::expand() {
    const double most = std::ranges::max(equations_, {}, &Equation::restitution).restitution;
    if (most == 0) return;
    // Supports start from what they would bear if all bounced alike.
    for (Equation& e : equations_) {
        if (e.points > 0) continue;
        if (!e.of_joint) e.least = (1 + e.restitution) * e.impulse;
        apply(e, (e.restitution > 0 ? e.restitution : most) * e.impulse);
    }
    converge();
}

/// The impulses act for the whole substep, so the bodies are set back by what they gain before
/// `time`.
void ImpactSolver::commit(double time) {
    // A share s of the impulses changes the energy by s work + s^2 square / 2. It may not grow.
    double work = 0;
    double square = 0;
    for (const Equation& e : equations_) {
        work += e.impulse * e.start_speed;
        square += e.impulse * (speed_of(e) - e.start_speed);
    }
    const double share = square > 0 ? std::clamp(-2 * work / square, 0.0, 1.0) : 1;
    for (const Equation& e : equations_) {
        if (e.points == 0) *e.total += share * e.impulse;
        for (const std::uint32_t body : {e.body_a, e.body_b}) {
            const auto [x, y, angle] = std::exchange(change_[body], {});
            if (bodies_->mass[body].inverse_mass == 0) continue;
            const Vec2 linear{share * x, share * y};
            bodies_->velocity[body].add(linear, share * angle);
            bodies_->free_velocity[body].add(linear, share * angle);
            bodies_->delta_position[body].add(-time * linear, -time * share * angle);
        }
    }
}

}  // namespace shapekit
