#include <algorithm>
#include <numbers>
#include <random>
#include <set>

#include "geometry/vector.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace shapekit::test {
namespace {

using std::numbers::pi;

BodyId fire(World& world, const EmitterSettings& emitter) {
    const BodyId id = *world.add_emitter(emitter);
    world.fire(id);
    return id;
}

BodySettings wall(std::string name, Compound shape, Vec2 position = {}) {
    return {.name = std::move(name),
            .shape = std::move(shape),
            .type = BodyType::fixed,
            .pose = {position}};
}

TEST_CASE("a particle flies a parabola for its lifetime", "[particles]") {
    World world = *World::create();
    fire(world, {.angle = pi / 2, .speed = 8, .lifetime = 1.5, .gravity_scale = 0.5});
    run(world, 60);
    CHECK_THAT(world.particles().at(0).position.y, WithinAbs(5.5, 1e-9));
    CHECK_THAT(world.particles().at(0).velocity.y, WithinAbs(3, 1e-9));
    run(world, 29);
    CHECK(world.particle_count() == 1);
    run(world, 1);
    CHECK(world.particle_count() == 0);
}

TEST_CASE("emitters give what they are asked for", "[particles]") {
    World world = weightless();
    const BodyId stream = *world.add_emitter({.name = "stream", .speed = 1, .per_second = 100});
    const BodyId fan =
        fire(world, {.position = {0, 5}, .angle = 1, .spread = 0.5, .speed = 2, .count = 200});
    world.fire(fan);
    run(world, 30);
    CHECK(world.emitted_count() == 450);
    CHECK(world.name(stream, 49) == "stream#49");

    std::set<double> angles;
    for (const Particle& particle : world.particles()) {
        if (particle.emitter != fan) continue;
        angles.insert(std::atan2(particle.velocity.y, particle.velocity.x));
        REQUIRE_THAT(length(particle.position - Vec2{0, 5}), WithinAbs(1, 1e-9));
    }
    CHECK(angles.size() == 400);
    CHECK_THAT(*angles.begin(), WithinAbs(0.755, 0.005));
    CHECK_THAT(*angles.rbegin(), WithinAbs(1.245, 0.005));
}

TEST_CASE("leaving the grid removes a particle, and nothing beyond it is hit", "[particles]") {
    World world = weightless({Bounds{{-1, -1}, {4, 1}}, 0.5});
    REQUIRE(world.add(wall("beyond", block(1, 1), {5, 0})));
    fire(world, {.speed = 180});
    CHECK(run(world, 1).empty());
    CHECK(world.particle_count() == 1);
    CHECK(run(world, 1).empty());
    CHECK(world.particle_count() == 0);
}

TEST_CASE("a fitted grid holds a lob until it comes down", "[particles]") {
    const double angle = GENERATE(pi / 4, pi / 2, 2.0);
    World world = *World::create();
    fire(world, {.angle = angle, .speed = 30});
    run(world, static_cast<int>(360 * std::sin(angle)));
    REQUIRE(world.particle_count() == 1);
    CHECK_THAT(world.particles()[0].position.x, WithinAbs(90 * std::sin(2 * angle), 0.5));
    run(world, 60);
    CHECK(world.particle_count() == 0);
}

TEST_CASE("a fitted grid follows a gun that walks out of it", "[particles]") {
    World world = weightless();
    const BodyId car = *world.add({.shape = disc(1), .velocity = {60, 0}});
    const BodyId gun = fire(world, {.from = car});
    run(world, 120);
    world.fire(gun);
    CHECK(run(world, 1).empty());
    REQUIRE(world.particle_count() == 2);
    CHECK_THAT(world.particles()[1].position.x, WithinAbs(120, 1e-3));
}

TEST_CASE("at 500 m/s particles meet a thin prop, which gains what they lose", "[particles]") {
    const Reaction reaction = GENERATE(Reaction::bounce, Reaction::stick, Reaction::vanish);
    const Vec2 origin = GENERATE(Vec2{}, Vec2{1e5, -1e5});
    World world = weightless({Bounds{origin - Vec2{99, 99}, origin + Vec2{99, 99}}});
    const BodyId plank =
        *world.add({.shape = block(0.1, 4), .pose = {origin + Vec2{12, 0}}, .mass = 50});
    fire(world,
         {.position = origin, .spread = 0.3, .speed = 500, .count = 20, .reaction = reaction});
    const auto momentum = [&] {
        Vec2 total = 50 * world.state(plank).velocity;
        for (const Particle& particle : world.particles()) total += 0.01 * particle.velocity;
        return total;
    };
    CHECK(run(world, 1).empty());
    const Vec2 before = momentum();
    const std::vector<Event> events = run(world, 1);
    CHECK(std::ranges::count(events, plank, &Event::a) == 20);
    CHECK_THAT(length(momentum() - before), WithinAbs(0, 0.01));
    CHECK(world.state(plank).velocity.x > 1.9);

    run(world, 3);
    CHECK(world.particle_count() == (reaction == Reaction::vanish ? 0 : 20));
    for (const Particle& particle : world.particles()) {
        CHECK(particle.position.x < world.state(plank).pose.position.x);
        CHECK(particle.stuck == (reaction == Reaction::stick));
    }
}

TEST_CASE("at 500 m/s particles meet each other", "[particles]") {
    const auto [left, speeds] = GENERATE(std::pair(Reaction::bounce, std::vector{-1000.0, 0.0}),
                                         std::pair(Reaction::stick, std::vector{-250.0, -250.0}),
                                         std::pair(Reaction::vanish, std::vector{-1000.0 / 3}));
    World world = weightless({Bounds{{-99, -9}, {99, 9}}});
    fire(world, {.name = "a", .position = {-11, 0}, .speed = 500, .mass = 1, .reaction = left});
    fire(world, {.name = "b", .position = {11, 0}, .angle = pi, .speed = 500, .mass = 3});
    const std::vector<Event> events = run(world, 3);
    REQUIRE(story(world, events) == "+a#0/b#0 -a#0/b#0");
    CHECK_THAT(events[0].speed, WithinRel(1000, 1e-9));
    CHECK_THAT(length(events[0].point), WithinAbs(0, 1e-9));
    REQUIRE(world.particle_count() == speeds.size());
    for (std::size_t i = 0; i < speeds.size(); ++i)
        CHECK_THAT(world.particles()[i].velocity.x, WithinAbs(speeds[i], 1e-6));
}

TEST_CASE("fast particles stay in a thin box, even a turning one, and keep apart", "[particles]") {
    const double spin = GENERATE(0.0, 3.0);
    World world = weightless();
    const BodyId drum =
        *world.add({.shape = compound({box(4.1, 0.1, {0, 2}), box(4.1, 0.1, {0, -2}),
                                       box(0.1, 4.1, {2, 0}), box(0.1, 4.1, {-2, 0})}),
                    .type = BodyType::kinematic,
                    .angular_velocity = spin});
    fire(world, {.region = Bounds{{-1.8, -1.8}, {1.8, 1.8}}, .speed = 500, .count = 60});
    run(world, 40);
    const std::vector<Particle> particles = world.particles();
    REQUIRE(particles.size() == 60);
    double energy = 0;
    for (const Particle& particle : particles) {
        const Vec2 inside = Rotation::of(-world.state(drum).pose.angle)(particle.position);
        CHECK(std::max(std::abs(inside.x), std::abs(inside.y)) < 1.9001);
        energy += dot(particle.velocity, particle.velocity);
        CHECK(std::ranges::count_if(particles, [&](const Particle& other) {
                  return length(other.position - particle.position) < 0.0999;
              }) == 1);
    }
    if (spin == 0) CHECK_THAT(energy, WithinRel(60.0 * 500 * 500, 1e-9));
}

TEST_CASE("a fast body sweeps up a particle at rest", "[particles]") {
    World world = weightless({Bounds{{-99, -9}, {99, 9}}});
    REQUIRE(world.add({.name = "bat",
                       .shape = block(0.1, 2),
                       .type = BodyType::kinematic,
                       .pose = {{-3, 0}},
                       .velocity = {300, 0}}));
    fire(world, {.name = "ball", .restitution = 0.5});
    CHECK(story(world, run(world, 3)) == "+bat/ball#0 -bat/ball#0");
    CHECK_THAT(world.particles().at(0).velocity.x, WithinRel(450, 1e-6));
}

TEST_CASE("a bouncing particle comes to rest without flicker, and crosses seams", "[particles]") {
    World world =
        *World::create({.terrain = {.points = {{-1, 0}, {9, 0}, {10, 0}, {11, 0}, {30, 0}}}});
    fire(world, {.name = "drop", .position = {0, 2.05}, .speed = 2, .restitution = 0.5});
    CHECK(story(world, run(world, 57)) == "+terrain/drop#0 -terrain/drop#0");
    CHECK_THAT(world.particles().at(0).position.y, WithinAbs(0.55, 0.015));
    CHECK(run(world, 120).back().type == EventType::begin);
    CHECK(run(world, 300).empty());
    CHECK_THAT(world.particles().at(0).position.y, WithinAbs(0.05, 1e-6));
    CHECK_THAT(world.particles().at(0).velocity.x, WithinAbs(2, 1e-6));
}

TEST_CASE("a stuck particle rides on its body, and touches it until it expires", "[particles]") {
    World world = weightless();
    REQUIRE(world.add({.name = "wheel",
                       .shape = disc(1),
                       .type = BodyType::kinematic,
                       .angular_velocity = pi / 2}));
    fire(world, {.name = "dart",
                 .position = {-1.05, 0},
                 .speed = 9,
                 .lifetime = 2,
                 .reaction = Reaction::stick});
    CHECK(story(world, run(world, 60)) == "+wheel/dart#0");
    CHECK_THAT(length(world.particles().at(0).position - Vec2{0, -1.05}), WithinAbs(0, 1e-4));
    CHECK(run(world, 60).empty());
    CHECK(story(world, run(world, 1)) == "-wheel/dart#0");
}

TEST_CASE("particles pass through sensors and what their filters exclude", "[particles]") {
    World world = weightless();
    BodySettings zone = wall("zone", compound({box(1, 1), box(1, 1, {1, 0})}), {2, 0});
    zone.sensor = true;
    BodySettings glass = wall("glass", block(1, 1), {5, 0});
    glass.filter.belongs_to = group_mask(2);
    REQUIRE(world.add(zone));
    REQUIRE(world.add(glass));
    REQUIRE(world.add(wall("end", block(1, 1), {9, 0})));
    fire(world, {.name = "ghost", .position = {7, 0}, .filter = {.collides_with = 0}});
    fire(world, {.name = "ray", .speed = 6, .reaction = Reaction::vanish});
    const std::vector<Event> events = run(world, 100);
    CHECK(story(world, events) == "+zone/ray#0 -zone/ray#0 +end/ray#0 -end/ray#0");
    CHECK(events.at(0).sensor);
}

TEST_CASE("particles from one point ignore each other until they have been apart", "[particles]") {
    World world = weightless();
    REQUIRE(world.add(wall("wall", block(1, 1), {2.5, 0})));
    fire(world, {.name = "fast", .speed = 6});
    fire(world, {.name = "slow", .speed = 1});
    CHECK(story(world, run(world, 35)) ==
          "+wall/fast#0 -wall/fast#0 +fast#0/slow#0 -fast#0/slow#0");

    fire(world, {.position = {0, 5}, .spread = 1, .speed = 3, .count = 100'000});
    CHECK(run(world, 5).empty());
}

TEST_CASE("a level shot hits a wall that a raised one clears", "[particles]") {
    const auto [pitch, expected] =
        GENERATE(std::pair(0.0, "+wall/gun#0"), std::pair(0.3, "+terrain/gun#0"));
    World world = *World::create({.view = View::map, .grid = {Bounds{{-99, -99}, {99, 99}}}});
    const auto aim = puppet();
    const BodyId hero =
        *world.add({.shape = disc(0.4), .kind = Kind::player, .height = 2, .object = aim});
    BodySettings across = wall("wall", block(9, 0.1), {0, 8});
    across.height = 2;
    REQUIRE(world.add(across));
    const BodyId gun = *world.add_emitter(
        {.name = "gun", .from = hero, .speed = 30, .reaction = Reaction::vanish});
    run(world, 1);
    aim->turn(pitch, pi / 2);
    aim->fire(gun);
    const std::vector<Event> events = run(world, 130);
    REQUIRE(events.size() == 2);
    CHECK(story(world, {events[0]}) == expected);
    if (pitch == 0)
        CHECK_THAT(events[0].elevation, WithinAbs(1 - 5 * std::pow(7.9 / 30, 2), 0.001));
    if (pitch > 0) CHECK_THAT(events[0].point.y, WithinAbs(53.72, 0.02));
}

TEST_CASE("on the map particles meet hills, tops and each other by height", "[particles]") {
    World world =
        *World::create({.view = View::map, .terrain = {.height_map = {{0, 4, 0}, 3, {5, 0}, 0.1}}});
    REQUIRE(world.add(wall("table", block(2, 2), {0, 9})));
    const auto level_shot = [&](std::string name, Vec2 from, double elevation, double angle) {
        fire(world, {.name = std::move(name),
                     .position = from,
                     .elevation = elevation,
                     .angle = angle,
                     .speed = 500,
                     .reaction = Reaction::vanish,
                     .gravity_scale = 0});
    };
    level_shot("low", {0, 0}, 3.9, 0);
    level_shot("high", {0, 1}, 4.1, 0);
    level_shot("north", {-3, -2}, 1, pi / 2);
    level_shot("south", {-3, 2}, 1.11, -pi / 2);
    fire(world, {.name = "rain", .position = {0.9, 9}, .elevation = 3, .restitution = 0});
    CHECK(story(world, run(world, 90)) == "+terrain/low#0 -terrain/low#0 +table/rain#0");
    CHECK_THAT(world.particles().at(0).elevation, WithinAbs(1.05, 1e-9));
}

TEST_CASE("a particle slides round a hollow and stays on the ground", "[particles]") {
    World world = *World::create(
        {.view = View::map, .terrain = {.height_map = {{4, 1, 0, 1, 4}, 5, {-4, 0}, 2}}});
    fire(world, {.position = {-3.5, 0}, .restitution = 0});
    run(world, 105);
    CHECK(world.particles().at(0).position.x > 1);
    run(world, 3000);
    CHECK_THAT(world.particles().at(0).elevation, WithinAbs(0.05, 0.01));
}

TEST_CASE("a heap of particles neither leaks nor builds up speed", "[particles]") {
    World world = *World::create({.terrain = {.points = {{-1, 9}, {0, 0}, {1, 9}}}});
    fire(world, {.region = Bounds{{-0.3, 4}, {0.3, 8}}, .count = 60, .restitution = 0});
    run(world, 300);
    CHECK(world.particle_count() == 60);
    for (const Particle& particle : world.particles()) {
        REQUIRE(particle.position.y > 9 * std::abs(particle.position.x));
        REQUIRE(length(particle.velocity) < 1);
    }
}

/// Seeded numbers for a family of scenes.
struct ParticleDraw {
    std::mt19937 random;

    double operator()(double low, double high) {
        return low + (high - low) * static_cast<double>(random()) / 0x1p32;
    }
};

/// Of unit masses.
double energy_of(const World& world, bool map_view, double gravity) {
    double energy = 0;
    for (const Particle& p : world.particles())
        energy += (dot(p.velocity, p.velocity) + p.climb * p.climb) / 2 +
                  gravity * (map_view ? p.elevation : p.position.y);
    return energy;
}

TEST_CASE("particles gather in a hollow, gain no energy, and fall silent", "[particles]") {
    const unsigned seed = GENERATE(range(0U, 24U));
    ParticleDraw draw{std::mt19937(seed)};
    const bool map_view = seed % 3 == 2;
    const double meter = seed % 4 == 3 ? 32 : 1;
    const double rate = seed % 5 == 4 ? 30 : 60;
    const double width = meter * std::exp(draw(-1, 1.5));
    const double floor = seed % 3 == 1 ? meter * draw(0.1, 1) : 0;
    const double rim = 3 * meter;
    WorldSettings settings{.rate = rate, .units_per_meter = meter};
    if (map_view) {
        settings.view = View::map;
        settings.terrain.height_map = {
            {rim, rim, rim, rim, 0, rim, rim, rim, rim}, 3, {-width, meter - width}, width};
    } else {
        settings.terrain.points = {
            {-width - floor, rim}, {-floor, 0}, {floor, 0}, {width + floor, rim}};
    }
    World world = *World::create(settings);
    const auto count = static_cast<std::size_t>(std::exp(draw(0.7, 4.5)));
    const double restitution = seed % 2 == 0 ? 0 : draw(0.1, 0.8);
    CAPTURE(seed, count, restitution, width, floor);
    fire(world, {.position = {0, meter},
                 .elevation = map_view ? std::optional(meter) : std::nullopt,
                 .spread = 6,
                 .speed = meter * draw(0.5, 3),
                 .count = count,
                 .radius = meter * draw(0.01, 0.08),
                 .restitution = restitution});
    run(world, 1);
    const double start = energy_of(world, map_view, 10 * meter);
    double least = start;
    for (int second = 0; second < 25; ++second) {
        run(world, static_cast<int>(rate));
        const double energy = energy_of(world, map_view, 10 * meter);
        REQUIRE(energy < least + 0.002 * start);
        least = std::min(least, energy);
    }
    CHECK(run(world, 120).empty());
    REQUIRE(world.particle_count() == count);
    for (const Particle& p : world.particles()) {
        const double ground = (std::abs(p.position.x) - floor) * rim / width;
        REQUIRE((map_view ? p.elevation : p.position.y) > std::max(ground, 0.0));
    }
}

TEST_CASE("every particle of a crowd hits what is in its way", "[particles]") {
    const double mass = GENERATE(1e3, 1e9);
    World world = weightless({Bounds{{-99, -9}, {99, 9}}});
    fire(world, {.speed = 200, .count = 200});
    const BodyId shield = fire(world, {.position = {5, 0}, .radius = 1, .mass = mass});
    CHECK(std::ranges::count(run(world, 2), shield, &Event::b) == 200);
    for (const Particle& p : world.particles())
        REQUIRE((p.velocity.x < 0) == (p.emitter != shield));
}

/// Tiles in a row, two deep, whose tops are at 0: as one fixed body, as many, or as one that moves.
void lay_tiles(World& world, unsigned kind, double size, Vec2 velocity = {}) {
    std::vector<Piece> tiles;
    for (int i = -20; i < 20; ++i) {
        for (const double row : {-0.5, -1.5})
            tiles.push_back(box(size, size, size * Vec2{i + 0.5, row}));
    }
    if (kind == 0) {
        for (const Piece& tile : tiles) REQUIRE(world.add(wall("", compound({tile}))));
        return;
    }
    REQUIRE(world.add({.shape = compound(tiles),
                       .type = kind == 1 ? BodyType::fixed : BodyType::kinematic,
                       .velocity = kind == 1 ? Vec2{} : velocity}));
}

TEST_CASE("a particle feels only the outer surface of tiles, even from within", "[particles]") {
    const unsigned seed = GENERATE(range(0U, 96U));
    ParticleDraw draw{std::mt19937(seed)};
    const double size = draw(0.5, 2);
    const double radius = draw(0.01, 0.2);
    WorldSettings settings;
    for (int i = -20; seed % 4 == 3 && i <= 20; ++i)
        settings.terrain.points.push_back({i * size, 0});
    World world = *World::create(settings);
    if (seed % 4 != 3) lay_tiles(world, seed % 4, size, {draw(-1, 1), 0});

    const std::array heights{draw(radius, 1),       radius, radius * draw(0.5, 1),
                             radius * draw(0, 0.5), 0.0,    -draw(0, 0.9 * size)};
    const Vec2 start{seed / 24 % 2 == 0 ? 0 : radius * draw(-1, 1), heights[seed / 4 % 6]};
    const double speed = seed < 24 ? 0 : draw(0.1, 8) * (draw(0, 1) < 0.5 ? -1 : 1);
    CAPTURE(seed, start.x, start.y, speed, radius);
    fire(world, {.position = start,
                 .angle = speed < 0 ? pi : 0,
                 .speed = std::abs(speed),
                 .radius = radius,
                 .restitution = 0});
    for (const Event& event : run(world, 60)) REQUIRE_THAT(event.normal.y, WithinAbs(1, 1e-6));
    const Particle particle = world.particles().at(0);
    CHECK_THAT(particle.velocity.x, WithinAbs(speed, 1e-5));
    CHECK_THAT(particle.position.x, WithinAbs(start.x + speed, 1e-5));
    CHECK_THAT(particle.position.y, WithinAbs(0.75 * radius, 0.2501 * radius));
}

TEST_CASE("on the map a particle slides over flush tops, even from within", "[particles]") {
    const double elevation = GENERATE(1.2, 1.05, 1.04, 1.01, 0.7);
    World world = *World::create({.view = View::map});
    lay_tiles(world, GENERATE(0U, 1U), 1);
    fire(world, {.position = {0, -1}, .elevation = elevation, .speed = 5, .restitution = 0});
    run(world, 60);
    const Particle particle = world.particles().at(0);
    CHECK_THAT(length(particle.position - Vec2{5, -1}), WithinAbs(0, 1e-6));
    CHECK_THAT(particle.elevation, WithinAbs(1.045, 0.0051));
}

TEST_CASE("a crushed particle leaves at the side, and not through the floor", "[particles]") {
    World world = *World::create();
    REQUIRE(world.add(wall("floor", block(20, 0.01), {0, -0.005})));
    REQUIRE(world.add({.shape = block(2, 1),
                       .type = BodyType::kinematic,
                       .pose = {{0, 1}},
                       .velocity = {0, -GENERATE(0.5, 1.0, 7.0)}}));
    fire(world, {.position = {0.6, 0.05}, .restitution = 0});
    run(world, 120);
    CHECK(world.particles().at(0).position.x > 1);
    CHECK(world.particles().at(0).position.y > 0);
}

TEST_CASE("the grid shows what is in each cell", "[particles]") {
    World world = *World::create({.gravity = Vec2{},
                                  .terrain = {.points = {{0, 0}, {3, 0}, {6, 2}}},
                                  .grid = {Bounds{{0, -1}, {6, 4}}, 1}});
    REQUIRE(world.add({.shape = block(2, 1), .pose = {{1, 3.5}}}));
    REQUIRE(world.add({.shape = disc(0.6), .pose = {{1.5, 1.5}}, .kind = Kind::player}));
    fire(world, {.position = {5.5, 3.5}});
    run(world, 1);
    const Occupancy grid = *world.occupancy();
    std::string picture;
    for (const std::uint8_t cell : grid.cells) picture += ".*o3#567="[cell];
    CHECK(picture ==
          "##...*"
          ".o...."
          "ooo.=="
          ".o.==="
          "======");
    CHECK(grid.has(5, 0, Kind::particle));
    CHECK_FALSE(grid.has(5, 0, Kind::prop));
}

TEST_CASE("ten million particles are the limit", "[particles]") {
    World world = weightless();
    CHECK_FALSE(world.add_emitter({.count = 10'000'001}));
    REQUIRE(world.add_emitter({.name = "flood", .per_second = 1e300}));
    const Result<void> stepped = world.step();
    REQUIRE_FALSE(stepped);
    CHECK(stepped.error().message.starts_with("emitter 'flood' would pass the limit of 10000000"));
    CHECK_FALSE(world.step());
}

TEST_CASE("threads, instruction set and cell do not change a game", "[particles][determinism]") {
    const View view = GENERATE(View::side, View::map);
    const auto play = [&](int threads, Simd simd, double cell) {
        WorldSettings settings{.threads = threads,
                               .simd = simd,
                               .view = view,
                               .grid = {Bounds{{-30, -30}, {30, 30}}, cell},
                               .seed = 7};
        if (view == View::map) settings.terrain.height_map = {{0, 3, 9, 1}, 2, {-20, -20}, 40};
        World world = *World::create(settings);
        for (int i = 0; i < 30; ++i)
            REQUIRE(
                world.add({.shape = block(1, 2), .pose = {{i - 15.0, 0.5 * (i % 7)}, 0.1 * i}}));
        fire(world, {.region = Bounds{{-20, -20}, {20, 20}},
                     .speed = 3,
                     .count = 17'000,
                     .restitution = 0.8});
        REQUIRE(world.add_emitter(
            {.spread = 6, .speed = 400, .per_second = 300, .reaction = Reaction::stick}));
        const std::size_t events = run(world, 8).size();
        return std::pair(world.state_hash(), events);
    };
    const auto simplest = play(1, Simd::scalar, 100);
    CHECK(simplest.second > 10'000);
    CHECK(play(2, Simd::sse4, 1) == simplest);
    CHECK(play(5, Simd::avx2, 0.05) == simplest);
}

}  // namespace
}  // namespace shapekit::test
