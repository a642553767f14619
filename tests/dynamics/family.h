#pragma once

#include <cstdlib>
#include <numeric>

#include "dynamics/rig.h"

namespace shapekit::test {

/// The first `count` seeds, or SHAPEKIT_DRAWS times as many, for a wider search.
inline auto seeds(unsigned count) {
    const char* factor = std::getenv("SHAPEKIT_DRAWS");  // NOLINT(concurrency-mt-unsafe)
    const auto times = factor == nullptr ? 1U : static_cast<unsigned>(std::stoul(factor));
    return Catch::Generators::range(1U, count * times + 1);
}

/// A body in metres, whatever the units of the world.
struct Part {
    std::vector<Piece> pieces;
    Vec2 at;
    double angle = 0;
    BodyType type = BodyType::dynamic;
    Vec2 velocity;
    double spin = 0;
    std::optional<double> mass;
    double friction = 0.6;
    double restitution = 0;
    double angular_damping = 0;
    bool fixed_rotation = false;
};

struct Conditions : Dice {
    explicit Conditions(unsigned given) : Dice(given), seed(given) {}

    int whole(int least, int most) {
        return static_cast<int>(std::floor(between(least, most + 1)));
    }

    /// Evenly in the logarithm.
    double spread(double low, double high) { return low * std::pow(high / low, between(0, 1)); }

    unsigned seed;
    double rate = std::array{30.0, 60.0, 60.0, 120.0}.at(whole(0, 3));
    double meter = std::array{1.0, 1.0, 32.0, 100.0}.at(whole(0, 3));
};

/// One draw of a family: a world with 10 m/s^2 of gravity, in units and at a rate of its own.
// NOLINTNEXTLINE(misc-multiple-inheritance): the conditions must be drawn before the rig is made.
struct Draw : Conditions, Rig {
    explicit Draw(unsigned given, bool sleep = false, std::optional<double> fixed_rate = {})
        : Conditions(given),
          Rig({.gravity = {0, -10 * meter},
               .rate = rate = fixed_rate.value_or(rate),
               .units_per_meter = meter,
               .sleep = sleep,
               .isa = best_isa()}) {}

    /// With these threads and this instruction set.
    Draw(unsigned given, const EngineSettings& running)
        : Conditions(given),
          Rig({.gravity = {0, -10 * meter},
               .rate = rate,
               .units_per_meter = meter,
               .threads = running.threads,
               .isa = running.isa,
               .paced = running.paced}) {}

    BodyIndex add(Part part) {
        for (Piece& piece : part.pieces) {
            for (Vec2& vertex : piece.vertices) vertex = meter * vertex;
            piece.center = meter * piece.center;
            piece.radius *= meter;
        }
        return Rig::add({.shape = compound(part.pieces),
                         .type = part.type,
                         .pose = {meter * part.at, part.angle},
                         .velocity = meter * part.velocity,
                         .angular_velocity = part.spin,
                         .mass = part.mass,
                         .friction = part.friction,
                         .restitution = part.restitution,
                         .angular_damping = part.angular_damping,
                         .fixed_rotation = part.fixed_rotation});
    }

    /// Adds them in a random order, and gives their bodies in the order of `parts`.
    std::vector<BodyIndex> add_shuffled(const std::vector<Part>& parts) {
        std::vector<std::size_t> order(parts.size());
        std::iota(order.begin(), order.end(), 0);
        for (std::size_t i = 1; i < order.size(); ++i)
            std::swap(order[i], order[random() % (i + 1)]);
        std::vector<BodyIndex> bodies(parts.size());
        for (const std::size_t i : order) bodies[i] = add(parts[i]);
        return bodies;
    }

    /// Its top is at y = 0.
    void floor() { add({.pieces = {box(200, 2)}, .at = {0, -1}, .type = BodyType::fixed}); }

    void run_for(double seconds) { run(static_cast<int>(std::lround(seconds * rate))); }

    Vec2 where(BodyIndex body) const { return at(body) / meter; }
    Vec2 speed_of(BodyIndex body) const { return velocity(body) / meter; }

    /// Kinetic and potential.
    double energy_per_mass(BodyIndex body) const {
        const double turning = std::pow(state(body).angular_velocity / meter, 2) *
                               inverse_mass(body) / inverse_inertia(body);
        return (dot(speed_of(body), speed_of(body)) + turning) / 2 + 10 * where(body).y;
    }

    /// Runs for `seconds`, and gives the body's greatest y since its fall was first checked.
    double highest_after_landing(BodyIndex body, double seconds) {
        double highest = -std::numeric_limits<double>::infinity();
        for (bool landed = false; steps < seconds * rate;) {
            const double before = speed_of(body).y;
            run();
            landed |= speed_of(body).y > before;
            if (landed) highest = std::max(highest, where(body).y);
        }
        return highest;
    }
};

}  // namespace shapekit::test
