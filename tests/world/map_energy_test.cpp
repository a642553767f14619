#include <array>
#include <random>

#include "geometry/vector.h"
#include "support/catch.h"
#include "support/worlds.h"

// Seeded families of ground, units and rates. Lengths in the tests are in metres.

namespace shapekit::test {
namespace {

enum class Relief : std::uint8_t { hills, rough, valley, pit, cliffs };
constexpr std::array reliefs{Relief::hills, Relief::rough, Relief::valley, Relief::pit,
                             Relief::cliffs};

constexpr int half_cells = 8;
constexpr unsigned draws = 8;

/// A world whose ground, around the origin, is drawn from a seed.
class Landscape {
public:
    Landscape(Relief relief, unsigned seed)
        : random_(seed * 8 + static_cast<unsigned>(relief)),
          meter_(std::array{1.0, 0.01, 64.0}[random_() % 3]),
          rate_(std::array{15, 30, 60, 144}[random_() % 4]),
          cell_(draw(0.5, 2)),
          world(*World::create({.rate = static_cast<double>(rate_),
                                .units_per_meter = meter_,
                                .view = View::map,
                                .terrain = {.height_map = heights(relief), .friction = 1}})) {}

    double draw(double low, double high) {
        return low + (high - low) * static_cast<double>(random_()) / 0x1p32;
    }

    /// A disc or a crate of unit mass. `friction` is that with the ground.
    BodySettings body(double friction, double restitution) {
        const double size = draw(0.2, 0.4) * meter_;
        return {.shape = random_() % 2 == 0 ? disc(size) : block(1.4 * size, 1.4 * size),
                .pose = {cell_ * meter_ * Vec2{draw(-4, 4), draw(-4, 4)}},
                .mass = 1,
                .friction = friction * friction,
                .restitution = restitution,
                .height = 500 * meter_};
    }

    /// It may be thrown, and may be dropped.
    BodyId launch(double friction, double restitution) {
        BodySettings settings = body(friction, restitution);
        if (random_() % 2 == 0) settings.velocity = meter_ * Vec2{draw(-6, 6), draw(-6, 6)};
        if (random_() % 2 == 0) settings.elevation = draw(0, 9) * meter_;
        return *world.add(settings);
    }

    /// Sets out bodies that do not overlap.
    void crowd(int count, double friction, double restitution) {
        for (int i = 0; i < count; ++i) {
            BodySettings settings = body(friction, restitution);
            const int row = i / 3;
            settings.pose.position = meter_ * Vec2{i % 3 - draw(0.9, 1), row - draw(0.9, 1)};
            settings.fixed_rotation = true;
            REQUIRE(world.add(settings));
        }
    }

    /// Adds four walls, this far from the origin.
    void fence(double reach) {
        for (const Vec2 side : {Vec2{1, 0}, Vec2{-1, 0}, Vec2{0, 1}, Vec2{0, -1}}) {
            const Vec2 size = meter_ * (side.x == 0 ? Vec2{99, 1} : Vec2{1, 99});
            REQUIRE(world.add({.shape = block(size.x, size.y),
                               .type = BodyType::fixed,
                               .pose = {(reach + 0.5) * meter_ * side},
                               .height = 500 * meter_}));
        }
    }

    /// In joules, of all the dynamic bodies. No ground is below 0.
    double energy() const {
        double sum = 0;
        for (BodyId id = 0; id < world.body_count(); ++id) {
            if (world.type(id) != BodyType::dynamic) continue;
            const BodyState state = world.state(id);
            sum += (dot(state.velocity, state.velocity) + state.climb * state.climb) / 2 +
                   10 * meter_ * state.elevation;
        }
        return sum / (meter_ * meter_);
    }

    /// The most that the energy rises above any earlier value in so many seconds.
    double gain_in(int seconds) {
        double least = energy();
        double gain = 0;
        for (int i = 0; i < seconds * rate_; ++i) {
            run(world, 1);
            least = std::min(least, energy());
            gain = std::max(gain, energy() - least);
        }
        return gain;
    }

    /// Whether all bodies fall asleep in so many seconds, and then give no events.
    bool settles_in(int seconds) {
        const auto all_sleep = [&] {
            for (BodyId id = 0; id < world.body_count(); ++id)
                if (world.type(id) == BodyType::dynamic && !world.state(id).asleep) return false;
            return true;
        };
        for (int i = 0; i < seconds && !all_sleep(); ++i) run(world, rate_);
        return all_sleep() && run(world, rate_).empty() && all_sleep();
    }

    double reach() const { return 5 * cell_; }

private:
    HeightMap heights(Relief relief) {
        const Vec2 slope{draw(0.2, 1.1), draw(0.2, 1.1)};
        HeightMap map{
            {}, 2 * half_cells + 1, -half_cells * cell_ * meter_ * Vec2{1, 1}, cell_ * meter_};
        for (int y = -half_cells; y <= half_cells; ++y) {
            for (int x = -half_cells; x <= half_cells; ++x) {
                const std::array by_relief{1 + std::sin(slope.x * x) * std::cos(slope.y * y),
                                           draw(0, 1.2),
                                           slope.x * std::abs(x) + slope.y / 8 * std::abs(y),
                                           slope.x * std::abs(x) + slope.y * std::abs(y),
                                           draw(0, 0.2) + (draw(0, 1) < 0.3 ? draw(2, 20) : 0)};
                map.heights.push_back(by_relief[static_cast<std::size_t>(relief)] * map.cell);
            }
        }
        return map;
    }

    std::mt19937 random_;
    double meter_;
    int rate_;
    double cell_;

public:
    World world;
};

/// Runs `check` on each of the family's landscapes.
void for_each_landscape(std::span<const Relief> kinds, const auto& check) {
    for (const Relief relief : kinds) {
        for (unsigned seed = 0; seed < draws; ++seed) {
            CAPTURE(relief, seed);
            Landscape land(relief, seed);
            check(land);
        }
    }
}

TEST_CASE("a body never gains energy from the ground", "[map]") {
    const double friction = GENERATE(0.0, 0.1);
    const double restitution = GENERATE(0.0, 0.7);
    CAPTURE(friction, restitution);
    for_each_landscape(reliefs, [&](Landscape& land) {
        land.launch(friction, restitution);
        const double start = land.energy();
        CHECK(land.gain_in(6) < 1e-4 * start);
    });
}

TEST_CASE("a frictionless, elastic body keeps its energy on any ground", "[map]") {
    const bool fenced = GENERATE(false, true);
    CAPTURE(fenced);
    for_each_landscape(reliefs, [&](Landscape& land) {
        if (fenced) land.fence(land.reach());
        BodySettings ball = land.body(0, 1);
        ball.fixed_rotation = true;
        ball.velocity = 0.5 * perpendicular(ball.pose.position);
        if (land.draw(0, 1) < 0.5) ball.elevation = length(ball.pose.position);
        REQUIRE(land.world.add(ball));
        const double start = land.energy();
        CHECK(land.gain_in(10) < 1e-3 * start);
        CHECK_THAT(land.energy(), WithinRel(start, 1e-3));
    });
}

TEST_CASE("a frictionless body keeps its energy as it slides across sharp creases", "[map]") {
    for_each_landscape(std::array{Relief::valley, Relief::pit}, [](Landscape& land) {
        REQUIRE(land.world.add(land.body(0, 0)));
        const double start = land.energy();
        land.gain_in(20);
        CHECK_THAT(land.energy(), WithinRel(start, 1e-3));
    });
}

TEST_CASE("a body with friction comes to rest on any ground, and sleeps", "[map]") {
    const bool fenced = GENERATE(false, true);
    CAPTURE(fenced);
    for_each_landscape(reliefs, [&](Landscape& land) {
        land.fence(fenced ? land.reach() : 16);
        land.launch(land.draw(0.1, 0.6), land.draw(0, 0.7));
        CHECK(land.settles_in(60));
    });
}

TEST_CASE("bodies that slide into one hollow lose energy, and all sleep", "[map]") {
    for_each_landscape(reliefs, [](Landscape& land) {
        land.fence(2);
        land.crowd(9, land.draw(0.1, 0.4), land.draw(0, 0.4));
        const double start = land.energy();
        CHECK(land.gain_in(3) < 1e-3 * start);
        CHECK(land.settles_in(40));
        CHECK(land.energy() < start * (1 + 1e-6));
    });
}

TEST_CASE("frictionless, elastic bodies keep their energy as they collide on hills", "[map]") {
    for_each_landscape(std::array{Relief::hills, Relief::rough}, [](Landscape& land) {
        land.fence(3);
        land.crowd(4, 0, 1);
        const double start = land.energy();
        land.gain_in(20);
        CHECK_THAT(land.energy(), WithinRel(start, 0.01));
    });
}

TEST_CASE("a crate comes to rest in the crease of a valley", "[map]") {
    World world = *World::create({.view = View::map, .terrain = {.height_map = {{1, 0, 1}, 3}}});
    const BodyId crate =
        *world.add({.name = "crate", .shape = block(0.5, 0.5), .pose = {{0.4, 0.5}}});
    CHECK(story(world, run(world, 150)) == "+terrain/crate");
    CHECK(world.state(crate).asleep);
    CHECK_THAT(world.state(crate).pose.position.x, WithinAbs(1, 1e-6));
}

TEST_CASE("a body slides along a groove as down a slope", "[map]") {
    World world = *World::create(
        {.view = View::map,
         .terrain = {.height_map = {{70, 30, 90, 40, 0, 60}, 3, {-40, -40}, 40}, .friction = 0}});
    const BodyId puck = *world.add({.shape = disc(0.5), .pose = {{0, -1}}});
    run(world, 120);
    // g sin cos t^2 / 2, on a slope of 3 in 4.
    CHECK_THAT(world.state(puck).pose.position.y, WithinRel(-1 - 9.6, 1e-5));
    CHECK_THAT(world.state(puck).pose.position.x, WithinAbs(0, 1e-9));
}

TEST_CASE("a body sleeps against a wall on a slope, and slides on when that goes", "[map]") {
    const double friction = GENERATE(0.0, 0.2);
    const double slope = GENERATE(0.3, 1.5);
    const double restitution = GENERATE(0.0, 0.5);
    CAPTURE(friction, slope, restitution);
    World world = *World::create(
        {.view = View::map,
         .terrain = {.height_map = {{40 * slope, 0}, 2, {-20, 0}, 40}, .friction = friction}});
    const BodyId wall =
        *world.add({.shape = block(1, 9), .type = BodyType::fixed, .pose = {{2, 0}}, .height = 9});
    const BodyId crate =
        *world.add({.shape = block(1, 1), .friction = friction, .restitution = restitution});
    run(world, 600);
    CHECK(world.state(crate).asleep);
    CHECK_THAT(world.state(crate).pose.position.x, WithinAbs(1, 0.005));
    CHECK(run(world, 60).empty());
    world.remove(wall);
    run(world, 60);
    CHECK(world.state(crate).pose.position.x > 1.4);
}

TEST_CASE("a sled and its rider gain no energy in a valley, and sleep", "[map]") {
    const double mass = GENERATE(0.2, 1.0, 10.0);
    const double slope = GENERATE(0.15, 0.4);
    CAPTURE(mass, slope);
    World world = *World::create(
        {.view = View::map,
         .terrain = {.height_map = {{9 * slope, 0, 9 * slope}, 3, {-9, 0}, 9}, .friction = 0.01}});
    const BodyId sled = *world.add({.shape = block(4, 4), .pose = {{-2, 0}}, .mass = 1});
    const BodyId rider = *world.add(
        {.shape = disc(0.3), .pose = {{-2, 0}}, .mass = mass, .elevation = 2 * slope + 1});
    const auto energy = [&](BodyId body) {
        const BodyState state = world.state(body);
        return (dot(state.velocity, state.velocity) + state.climb * state.climb) / 2 +
               10 * state.elevation;
    };
    const double start = energy(sled) + mass * energy(rider);
    double most = 0;
    for (int i = 0; i < 1500; ++i) {
        run(world, 1);
        most = std::max(most, energy(sled) + mass * energy(rider));
    }
    CHECK(most <= start * 1.0001);
    CHECK(world.state(sled).asleep);
    CHECK(world.state(rider).asleep);
    CHECK_THAT(world.state(rider).elevation, WithinAbs(1, 0.001));
}

}  // namespace
}  // namespace shapekit::test
