// What holds in any scene, tried on seeded random ones and on unreasonable ones.

#include <map>

#include "dynamics/rig.h"

namespace shapekit::test {
namespace {

struct Totals {
    Vec2 momentum;
    double bustle = 0;  ///< The sum of the momenta's sizes.
    double energy = 0;
};

Totals totals_of(const Rig& rig) {
    Totals totals;
    for (BodyIndex body = 0; body < rig.body_count(); ++body) {
        const RigidState state = rig.state(body);
        const Vec2 momentum = state.velocity / rig.inverse_mass(body);
        totals.momentum += momentum;
        totals.bustle += length(momentum);
        totals.energy += dot(momentum, state.velocity) / 2 +
                         std::pow(state.angular_velocity, 2) / rig.inverse_inertia(body) / 2;
    }
    return totals;
}

/// Bodies that fly at each other in empty space.
void add_cloud(Rig& rig, Dice& dice, double restitution) {
    const std::vector<Compound> shapes = assorted_shapes();
    for (int i = 0; i < 36; ++i) {
        const int row = i / 6;
        const Vec2 spot = 1.6 * Vec2{i % 6 - 2.5, row - 2.5};
        rig.add({.shape = dice.pick(shapes),
                 .pose = {spot, dice.between(-3, 3)},
                 .velocity = dice.within(4) - spot,
                 .angular_velocity = dice.between(-5, 5),
                 .density = dice.between(0.5, 5),
                 .friction = dice.between(0, 1),
                 .restitution = restitution});
    }
}

std::uint64_t hash_of_run(Rig& rig, int steps) {
    rig.run(steps);
    std::uint64_t digest = rig.hash(0, rig.body_count());
    for (const Rig::Logged& e : rig.log) {
        const std::array numbers{1.0 * e.a,  1.0 * e.b, 1.0 * e.step, e.point.x,
                                 e.normal.y, e.depth,   e.speed,      e.impulse};
        digest = hash_bytes(std::as_bytes(std::span(numbers)), digest);
    }
    return digest;
}

/// One pile large enough to be shared between threads, small ones, a sensor and a fast stirrer.
std::uint64_t hash_of_yard(int threads, Isa isa) {
    Rig rig({.gravity = {0, -10},
             .threads = threads,
             .isa = std::min(isa, best_isa()),
             .paced = false});
    rig.pile(150, 12, 1);
    for (unsigned i = 1; i <= 3; ++i) rig.pile(20, 9, i, {200.0 * i, 0});
    rig.add({.shape = slab(30, 2), .type = BodyType::fixed, .pose = {{0, 3}}, .sensor = true});
    rig.add({.shape = slab(4, 0.2),
             .type = BodyType::kinematic,
             .pose = {{40, 2.5}},
             .angular_velocity = 30});
    return hash_of_run(rig, 90);
}

/// A thin cage, static unless `seed` is a multiple of 3, and sixteen bodies that fly about in it.
void fill_cage(Rig& rig, unsigned seed) {
    Dice dice(seed);
    const double speed = std::pow(10, dice.between(1, 2.7));
    const BodyType type = seed % 3 == 0 ? BodyType::kinematic : BodyType::fixed;
    rig.add({compound({box(8.1, 0.1, {0, 4}), box(8.1, 0.1, {0, -4}), box(0.1, 8.1, {4, 0}),
                       box(0.1, 8.1, {-4, 0})}),
             type,
             {},
             dice.within(3),
             dice.between(-1, 1)});
    std::vector<Compound> shapes = assorted_shapes();
    shapes.insert(shapes.end(), {ball(0.04), slab(1, 0.04), regular_polygon(3, 0.08)});
    for (int i = 0; i < 16; ++i) {
        const int row = i / 4;
        rig.add({.shape = dice.pick(shapes),
                 .pose = {1.6 * Vec2{i % 4 - 1.5, row - 1.5}, dice.between(-3, 3)},
                 .velocity = dice.within(speed),
                 .angular_velocity = dice.between(-50, 50),
                 .density = dice.between(0.5, 20),
                 .restitution = seed % 2 == 0 ? 0 : dice.between(0, 1)});
    }
}

double fastest(const Rig& rig) {
    double most = 0;
    for (BodyIndex body = 0; body < rig.body_count(); ++body)
        most = std::max(most, length(rig.velocity(body)));
    return most;
}

}  // namespace

TEST_CASE("with no outside force, momentum is kept and energy never grows", "[properties]") {
    const unsigned seed = GENERATE(range(1U, 21U));
    const double restitution = GENERATE(0.0, 0.5, 1.0);
    CAPTURE(seed, restitution);
    Dice dice(seed);
    Rig rig(no_gravity, true);
    add_cloud(rig, dice, restitution);
    const Totals start = totals_of(rig);
    double least = start.energy;
    double most = start.energy;
    double growth = 0;
    for (int step = 0; step < 150; ++step) {
        rig.run();
        const double energy = totals_of(rig).energy;
        growth = std::max(growth, energy - least);
        least = std::min(least, energy);
        most = std::max(most, energy);
    }
    CHECK(rig.log.size() > 20);
    CHECK(length(totals_of(rig).momentum - start.momentum) < 1e-5 * start.bustle);
    CHECK(most < (1 + 1e-5) * start.energy);
    // Bodies wedged together may give back a little of what they took as they come free.
    CHECK(growth < 1e-3 * start.energy);
}

TEST_CASE("a ball of restitution 1 keeps its height over ten bounces", "[properties]") {
    Dice dice(GENERATE(range(1U, 11U)));
    const double height = dice.between(0.2, 20);
    Rig rig({0, -10}, true);
    rig.floor();
    rig.add({.shape = ball(0.5), .pose = {{0, 0.5 + height}}, .restitution = 1});
    rig.run(static_cast<int>(std::lround(20 * std::sqrt(height / 5) * 60)));
    CHECK(rig.log.size() == 20);
    CHECK_THAT(rig.at(1).y - 0.5, WithinRel(height, 0.003));
}

TEST_CASE("begins and ends alternate for every pair, in order", "[properties]") {
    Rig rig({0, -10}, true);
    rig.pile(10, 15, GENERATE(1U, 2U, 3U));
    rig.add({.shape = slab(6, 2), .type = BodyType::fixed, .pose = {{0, 4}}, .sensor = true});
    for (BodyIndex body = 5; body < 100; body += 9) {
        rig.run(40);
        rig.remove(body);
        rig.refilter(body + 1);
    }
    rig.run(300);
    std::map<std::pair<BodyIndex, BodyIndex>, bool> touching;
    int wrong = 0;
    std::tuple<int, BodyIndex, BodyIndex> previous;
    for (const Rig::Logged& event : rig.log) {
        const bool begins = event.phase == ContactPhase::begin;
        const std::tuple place{event.step, event.a, event.b};
        if (std::exchange(touching[{event.a, event.b}], begins) == begins || event.a >= event.b ||
            place <= previous)
            ++wrong;
        previous = place;
    }
    CHECK(wrong == 0);
    std::erase_if(touching, [](const auto& entry) { return !entry.second; });
    CHECK(touching.size() == rig.touching().size());
    CHECK(touching.size() > 100);
}

TEST_CASE("a pile is the same, bit for bit, when others are added far away", "[properties]") {
    const unsigned seed = GENERATE(1U, 2U, 3U);
    Rig alone({0, -10}, true);
    alone.pile(8, 10, seed);
    alone.run(500);

    Rig among({0, -10}, true);
    among.pile(20, 12, seed + 10, {-500, 30});
    const auto first = static_cast<BodyIndex>(among.body_count());
    among.pile(8, 10, seed);
    among.pile(5, 5, seed + 20, {9e4, 0}, 30);
    among.add({.shape = ball(0.1), .pose = {{300, 0}}, .velocity = {900, 0}});
    among.run(500);
    CHECK(among.hash(first, alone.body_count()) == alone.hash(0, alone.body_count()));
}

TEST_CASE("a scene in pixels behaves as it does in metres", "[properties]") {
    const unsigned seed = GENERATE(1U, 2U);
    Rig meters({0, -10}, true);
    Rig pixels({.gravity = {0, -640}, .units_per_meter = 64, .isa = best_isa()});
    meters.pile(8, 8, seed);
    pixels.pile(8, 8, seed, {}, 64);
    meters.run(400);
    pixels.run(400);
    CHECK(meters.log.size() == pixels.log.size());
    for (BodyIndex body = 0; body < meters.body_count(); ++body)
        CHECK(length(pixels.at(body) / 64 - meters.at(body)) < 1e-6);
}

TEST_CASE("threads and instruction sets do not change the result", "[properties]") {
    static const std::uint64_t simplest = hash_of_yard(1, Isa::scalar);
    const auto [threads, isa] = GENERATE(
        table<int, Isa>({{1, Isa::avx2}, {2, Isa::avx2}, {5, Isa::sse4}, {3, Isa::avx512}}));
    CHECK(hash_of_yard(threads, isa) == simplest);
}

TEST_CASE("nothing escapes a thin cage, however it flies, spins and is struck", "[properties]") {
    const unsigned seed = GENERATE(range(1U, 201U));
    CAPTURE(seed);
    Rig rig;
    fill_cage(rig, seed);
    rig.run(120);
    const RigidState cage = rig.state(0);
    for (BodyIndex body = 1; body <= 16; ++body) {
        const Vec2 at = Rotation::of(-cage.pose.angle)(rig.state(body).center - cage.center);
        CAPTURE(body, 1 / rig.inverse_mass(body));
        CHECK(std::max(std::abs(at.x), std::abs(at.y)) < 4);
    }
}

TEST_CASE("light and heavy bodies that crash about in a cage never gain energy", "[properties]") {
    const unsigned seed = 3 * GENERATE(range(250U, 300U)) + GENERATE(1U, 2U);
    CAPTURE(seed);
    Rig rig;
    fill_cage(rig, seed);
    const auto energy = [&] {
        double sum = 0;
        for (BodyIndex body = 1; body <= 16; ++body) {
            const RigidState state = rig.state(body);
            const double height = state.center.y - rig.at(0).y + 4;
            sum +=
                (dot(state.velocity, state.velocity) / 2 + 10 * height) / rig.inverse_mass(body) +
                std::pow(state.angular_velocity, 2) / rig.inverse_inertia(body) / 2;
        }
        return sum;
    };
    const double start = energy();
    double most = 0;
    for (int step = 0; step < 120; ++step) {
        rig.run();
        most = std::max(most, energy());
    }
    CHECK(most < 1.001 * start);
}

TEST_CASE("a thousand bodies at one point come apart gently", "[properties]") {
    Rig rig(no_gravity);
    const std::vector<Compound> shapes = assorted_shapes();
    for (std::size_t i = 0; i < 1000; ++i) rig.add({shapes[i % 3]});
    for (int step = 0; step < 20; ++step) REQUIRE_FALSE(rig.step());
    CHECK(fastest(rig) < 3);
    CHECK(rig.touching().size() < 100'000);
}

TEST_CASE("a mass ratio of a million ends at rest above the floor", "[properties]") {
    const double density = GENERATE(1e6, 1e-6);
    Rig rig;
    rig.floor();
    rig.add({.shape = GENERATE(slab(1, 1), ball(0.5)), .pose = {{0.1, 0.5}}});
    rig.add({.shape = slab(1, 1), .pose = {{0, 3}}, .density = density});
    double most = 0;
    for (int step = 0; step < 600; ++step) {
        rig.run();
        most = std::max(most, fastest(rig));
    }
    CHECK(most < 30);
    CHECK(rig.at(1).y > 0.4);
    CHECK(rig.at(2).y > 0.4);
}

TEST_CASE("a body that a kinematic one squeezes is not shot out", "[properties]") {
    Rig rig;
    rig.floor();
    rig.add(
        {.shape = GENERATE(slab(1, 1), ball(0.5), regular_polygon(5, 0.5)), .pose = {{0, 0.5}}});
    rig.add({slab(4, 1), BodyType::kinematic, {{0, 2}}, {0, -1}});
    double most = 0;
    for (int step = 0; step < 300; ++step) {
        rig.run();
        most = std::max(most, fastest(rig));
    }
    CHECK(most < 30);
    CHECK_THAT(rig.at(2).y, WithinAbs(-3, 1e-4));
}

TEST_CASE("a state that is no longer finite names its body", "[properties]") {
    Rig rig(no_gravity);
    rig.add({ball(1)});
    rig.add({.shape = ball(1), .pose = {{5, 0}}});
    rig.run();
    rig.apply_force(1, {1e300, 0}, 0);
    CHECK(rig.step() == 1U);
}

}  // namespace shapekit::test
