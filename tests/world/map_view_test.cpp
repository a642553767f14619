#include <numbers>

#include "geometry/vector.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace shapekit::test {
namespace {

World flat_map(double friction = 0.6) {
    return *World::create({.view = View::map, .terrain = {.friction = friction}});
}

/// Ground whose height depends on x alone, with the first height at x = `left`.
World profile(std::vector<double> heights, double left, double cell, double friction) {
    const std::size_t columns = heights.size();
    return *World::create({.view = View::map,
                           .terrain = {.height_map = {std::move(heights), columns, {left, 0}, cell},
                                       .friction = friction}});
}

double x_of(const World& world, BodyId body) { return world.state(body).pose.position.x; }

TEST_CASE("a puck stops after v^2 / (2 mu g), and sleeps", "[map]") {
    const double speed = GENERATE(1.0, 5.0, 20.0);
    const double friction = GENERATE(0.2, 0.9);
    const double meter = GENERATE(1.0, 64.0);
    World world = *World::create(
        {.units_per_meter = meter, .view = View::map, .terrain = {.friction = 4 * friction}});
    const Vec2 way{0.6, -0.8};
    const BodyId puck = *world.add({.name = "puck",
                                    .shape = disc(0.3 * meter),
                                    .velocity = speed * meter * way,
                                    .friction = friction / 4});
    CHECK(story(world, run(world, 700)) == "+terrain/puck");
    const BodyState state = world.state(puck);
    CHECK_THAT(dot(state.pose.position, way) / meter,
               WithinRel(speed * speed / (20 * friction), 0.01));
    CHECK_THAT(cross(state.pose.position, way) / meter, WithinAbs(0, 0.001));
    CHECK(state.asleep);
}

TEST_CASE("a sleeping puck that is pushed or hit feels friction again", "[map]") {
    World world = flat_map();
    const auto puck = puppet();
    REQUIRE(world.add({.name = "puck", .shape = disc(0.5), .mass = 1, .object = puck}));
    run(world, 60);
    REQUIRE(puck->state().asleep);
    const bool pushed = GENERATE(true, false);
    if (pushed) puck->mass_object().force = {366, 0};
    if (!pushed)
        REQUIRE(world.add({.shape = disc(0.5),
                           .pose = {{-1.001, 0}},
                           .velocity = {6.1, 0},
                           .mass = 1,
                           .restitution = 1}));

    run(world, 150);
    // Friction answers a hit from the next step on, which adds up to a step's travel.
    CHECK_THAT(puck->state().pose.position.x,
               pushed ? WithinAbs(3.05, 0.005) : WithinAbs(6.1 * 6.1 / 12, 6.1 / 60));
    CHECK(puck->state().asleep);
}

TEST_CASE("friction stops a spinning disc when it should", "[map]") {
    World world = flat_map();
    const BodyId top = *world.add({.shape = disc(1), .angular_velocity = 8});
    run(world, 120);
    // It slows at 4 mu g / (3 r) = 8 radians a second squared.
    CHECK_THAT(world.state(top).pose.angle, WithinRel(4, 0.01));
    CHECK(world.state(top).asleep);
}

TEST_CASE("a prop holds below its friction angle and slides above it", "[map]") {
    const double friction = GENERATE(0.1, 0.5, 1.0);
    const double excess = GENERATE(-0.1, -0.005, 0.005, 0.2);
    const double angle = std::atan(friction) + excess;
    World world = profile({200 * std::tan(angle), 0}, -100, 200, friction);
    const BodyId prop = *world.add({.name = "prop", .shape = block(1, 1), .friction = friction});
    CHECK(story(world, run(world, 180)) == "+terrain/prop");
    if (excess < 0) {
        CHECK(x_of(world, prop) == 0);
        CHECK(world.state(prop).asleep);
    } else {
        const double along = 10 * (std::sin(angle) - friction * std::cos(angle)) * 9 / 2;
        CHECK_THAT(x_of(world, prop), WithinRel(along * std::cos(angle), 0.005));
    }
    CHECK_THAT(world.state(prop).elevation,
               WithinAbs((100 - x_of(world, prop)) * std::tan(angle), 1e-9));
}

TEST_CASE("the first row of heights is at the greatest y, and edges go on", "[map]") {
    World world = *World::create(
        {.view = View::map, .terrain = {.height_map = {{4, 8, 0, 2}, 2, {10, 20}, 2}}});
    const auto height_at = [&](Vec2 point) {
        // The shape is off its origin: it is the centroid that counts.
        const BodySettings post{.shape = compound({circle(0.125, {5, 0})}),
                                .type = BodyType::kinematic,
                                .pose = {point - Vec2{5, 0}}};
        return world.state(*world.add(post)).elevation;
    };
    CHECK_THAT(height_at({10, 20}), WithinAbs(0, 1e-12));
    CHECK_THAT(height_at({12, 22}), WithinAbs(8, 1e-12));
    CHECK_THAT(height_at({11, 21}), WithinAbs(3.5, 1e-12));
    CHECK_THAT(height_at({-50, 90}), WithinAbs(4, 1e-12));
    CHECK_THAT(height_at({11, -90}), WithinAbs(1, 1e-12));
}

TEST_CASE("a body falls, lands once, and bounces by its restitution", "[map]") {
    World world = flat_map();
    const BodyId ball = *world.add(
        {.name = "ball", .shape = disc(1), .mass = 2, .restitution = 0.5, .elevation = 5.2});
    CHECK(run(world, 60).empty());
    CHECK_THAT(world.state(ball).elevation, WithinAbs(0.2, 1e-9));
    CHECK_FALSE(world.state(ball).asleep);

    const std::vector<Event> events = run(world, 2);
    REQUIRE(story(world, events) == "+terrain/ball");
    CHECK_THAT(events[0].speed, WithinRel(std::sqrt(104.0), 1e-6));
    CHECK_THAT(events[0].impulse, WithinAbs(3 * std::sqrt(104.0), 20.0 / 60));
    CHECK(events[0].normal_up == 1);
    run(world, 31);
    CHECK_THAT(world.state(ball).elevation, WithinRel(1.3, 0.001));
    run(world, 200);
    CHECK(world.state(ball).standing);
    CHECK(world.state(ball).asleep);
}

TEST_CASE("bodies collide only where their heights overlap", "[map]") {
    const auto [elevation, hits] =
        GENERATE(std::pair(0.0, true), std::pair(2.9, true), std::pair(3.1, false));
    const double speed = GENERATE(3.0, 300.0);
    World world = flat_map(0);
    REQUIRE(world.add({.name = "wall",
                       .shape = block(0.2, 9),
                       .type = BodyType::fixed,
                       .elevation = 0.5,
                       .height = 2.5}));
    const BodyId drone = *world.add({.name = "drone",
                                     .shape = disc(0.3),
                                     .pose = {{-2, 0}},
                                     .velocity = {speed, 0},
                                     .gravity_scale = 0,
                                     .elevation = elevation});
    CHECK((story(world, run(world, 90)).find("+wall/drone") != std::string::npos) == hits);
    CHECK((x_of(world, drone) < 0) == hits);
    CHECK(world.state(drone).elevation == elevation);
}

TEST_CASE("a body lands on a prop, stands on it, and falls when it goes", "[map]") {
    World world = flat_map();
    const BodyId crate = *world.add({.name = "crate", .shape = block(2, 2), .height = 1.5});
    const BodyId cat =
        *world.add({.name = "cat", .shape = disc(0.3), .pose = {{0.5, 0}}, .elevation = 40});
    CHECK(story(world, run(world, 300)) == "+terrain/crate +crate/cat");
    CHECK(world.state(cat).elevation == 1.5);
    CHECK(world.state(cat).pose.position == Vec2{0.5, 0});
    CHECK(world.state(cat).asleep);

    world.remove(crate);
    CHECK(story(world, run(world, 60)) == "-terrain/crate -crate/cat +terrain/cat");
    CHECK(world.state(cat).elevation == 0);
}

TEST_CASE("the contacts of a sleeping stack last, and end when it is knocked apart", "[map]") {
    const bool persist = GENERATE(false, true);
    World world = *World::create({.persist_events = persist, .view = View::map});
    REQUIRE(world.add({.name = "zone",
                       .shape = block(2, 2),
                       .type = BodyType::fixed,
                       .sensor = true,
                       .height = 0.5}));
    REQUIRE(world.add({.name = "base", .shape = block(1, 1), .mass = 1, .friction = 0}));
    const BodyId top =
        *world.add({.name = "top", .shape = disc(0.2), .elevation = 1, .height = 0.1});
    REQUIRE(world.add(
        {.name = "far", .shape = disc(1), .pose = {{0, 9}}, .velocity = {1, 0}, .friction = 0}));
    run(world, 100);
    REQUIRE(world.state(top).asleep);
    const std::vector<Event> quiet = run(world, 1);
    CHECK(quiet.size() == (persist ? 4 : 0));
    CHECK(story(world, quiet).empty());

    REQUIRE(world.add({.name = "ram",
                       .shape = disc(0.2),
                       .pose = {{-3, 0}},
                       .velocity = {9, 0},
                       .mass = 100,
                       .friction = 0,
                       .restitution = 1,
                       .height = 0.1}));
    const std::string told = story(world, run(world, 120));
    for (const char* change : {"-zone/base", "-base/top", "+terrain/top"})
        CHECK(told.find(change) != std::string::npos);
    CHECK(told.find("terrain/base") == std::string::npos);
    CHECK(world.state(top).elevation == 0);
}

TEST_CASE("a player jumps onto a crate, walks across it and drops off", "[map]") {
    World world = flat_map();
    REQUIRE(world.add(
        {.name = "crate", .shape = block(3, 3), .type = BodyType::fixed, .pose = {{3, 0}}}));
    const BodyId hero = *world.add({.name = "hero",
                                    .shape = disc(0.3),
                                    .fixed_rotation = true,
                                    .object = puppet([](Puppet& self, const Tick& tick) {
                                        self.walk(2);
                                        if (tick.step == 60) self.jump(5);
                                    })});
    CHECK(story(world, run(world, 59)) == "+terrain/hero +crate/hero");
    CHECK_THAT(x_of(world, hero), WithinAbs(1.2, 0.01));
    CHECK(story(world, run(world, 70)) == "-terrain/hero -crate/hero +crate/hero");
    CHECK(world.state(hero).elevation == 1);
    CHECK(story(world, run(world, 120)) == "-crate/hero +terrain/hero");
    CHECK(x_of(world, hero) > 5);
}

TEST_CASE("a jump ends at a ceiling", "[map]") {
    World world = flat_map();
    REQUIRE(world.add({.name = "bridge",
                       .shape = block(3, 3),
                       .type = BodyType::fixed,
                       .elevation = 1.5,
                       .height = 0.05}));
    const auto hero = puppet();
    REQUIRE(world.add({.name = "hero", .shape = disc(0.3), .object = hero}));
    hero->jump(100);
    CHECK(story(world, run(world, 1)) == "+bridge/hero");
    CHECK(hero->state().elevation == 0.5);
    CHECK(story(world, run(world, 60)) == "-bridge/hero +terrain/hero");
}

TEST_CASE("friction carries a rider, and its weight slows what it rides", "[map]") {
    const double rider_mass = GENERATE(1.0, 20.0);
    World world = flat_map(0.1);
    const double total = 1 + rider_mass;
    // Twice the ground's friction, so the stack gains 1 m/s each second.
    const auto engine =
        puppet([&](Puppet& self, const Tick&) { self.mass_object().force = {2 * total, 0}; });
    const BodyId sled =
        *world.add({.shape = block(2, 2), .mass = 1, .friction = 0.1, .object = engine});
    const BodyId rider =
        *world.add({.shape = disc(0.3), .mass = rider_mass, .friction = 10, .elevation = 1});
    run(world, 60);
    const double lag = x_of(world, sled) - x_of(world, rider);
    run(world, 60);
    CHECK_THAT(world.state(sled).velocity.x, WithinRel(2, 0.02));
    CHECK_THAT(x_of(world, sled) - x_of(world, rider), WithinAbs(lag, 0.001));
    CHECK_THAT(lag, WithinAbs(0, 0.01));
    CHECK_THAT(engine->mass_object().friction_force.x, WithinRel(-total, 0.001));
}

TEST_CASE("a moving platform carries and lifts what stands on it", "[map]") {
    World world = flat_map();
    const auto lift = puppet();
    REQUIRE(world.add({.name = "lift",
                       .shape = block(4, 4),
                       .type = BodyType::kinematic,
                       .elevation = 1,
                       .object = lift}));
    const BodyId crate = *world.add({.name = "crate", .shape = block(1, 1), .elevation = 2});
    CHECK(story(world, run(world, 100)) == "+lift/crate");
    lift->mass_object().velocity = {1, 0};
    lift->mass_object().climb = 0.4;
    CHECK(run(world, 120).empty());
    CHECK_THAT(world.state(crate).elevation, WithinAbs(2.8, 1e-9));
    CHECK_THAT(x_of(world, crate), WithinAbs(2 - 1.0 / 12, 0.005));
}

TEST_CASE("a crate does not creep under a push that friction can hold", "[map]") {
    const double force = GENERATE(30.0, 55.0, 80.0);
    World world = flat_map();
    const auto ram = puppet([&](Puppet& self, const Tick& tick) {
        if (tick.step <= 240) self.mass_object().force = {force, 0};
    });
    REQUIRE(world.add({.shape = block(1, 1), .pose = {{-1, 0}}, .mass = 1, .object = ram}));
    const BodyId crate = *world.add({.shape = block(1, 1), .mass = 9});
    run(world, 120);
    const double halfway = x_of(world, crate);
    run(world, 120);
    // Friction can hold 60 N of the two together.
    const double acceleration = std::max(0.0, force - 60) / 10;
    CHECK_THAT(x_of(world, crate) - halfway,
               WithinAbs(6 * acceleration, 0.001 + 0.15 * acceleration));
    run(world, 300);
    CAPTURE(force);
    CHECK(world.state(crate).asleep);
}

TEST_CASE("a puck climbs a smooth hill as high as its energy allows", "[map]") {
    std::vector<double> bowl;
    for (int i = -100; i <= 100; ++i) bowl.push_back(0.0005 * i * i);
    World world = profile(bowl, -10, 0.1, 0);
    const BodyId puck = *world.add({.name = "puck", .shape = disc(0.2), .velocity = {6, 0}});
    std::vector<Event> events;
    double highest = 0;
    for (int i = 0; i < 150; ++i) {
        for (const Event& event : run(world, 1)) events.push_back(event);
        highest = std::max(highest, world.state(puck).elevation);
    }
    CHECK_THAT(highest, WithinRel(1.8, 0.02));
    CHECK(story(world, events) == "+terrain/puck");
}

TEST_CASE("a ridge stops a fast body, and does not throw it up", "[map]") {
    const double speed = GENERATE(2.0, 20.0, 200.0);
    World world = profile({0, 50, 0}, 1, 0.1, 0.6);
    const BodyId puck = *world.add({.shape = disc(0.2), .velocity = {speed, 0}, .friction = 0});
    for (int i = 0; i < 90; ++i) {
        run(world, 1);
        REQUIRE(x_of(world, puck) < 1.1);
        REQUIRE(world.state(puck).elevation < 0.1);
    }
}

TEST_CASE("a body flies off the end of a ramp", "[map]") {
    World world = profile({0, 1, 1}, 1, 4, 0);
    REQUIRE(world.add({.name = "car", .shape = disc(0.2), .velocity = {12, 0}}));
    CHECK(story(world, run(world, 120)) == "+terrain/car -terrain/car +terrain/car");
}

TEST_CASE("a walker keeps its pace and its footing over hills", "[map]") {
    World world = profile({0, 3, 0}, 0, 4, 0.1);
    const BodyId hero =
        *world.add({.name = "hero",
                    .shape = disc(0.3),
                    .object = puppet([](Puppet& self, const Tick&) { self.walk(5); })});
    CHECK(story(world, run(world, 180)) == "+terrain/hero");
    CHECK_THAT(x_of(world, hero), WithinAbs(13, 0.1));
}

TEST_CASE("a sensor notices only what passes at its height", "[map]") {
    World world = flat_map();
    REQUIRE(world.add({.name = "beam",
                       .shape = block(4, 4),
                       .type = BodyType::fixed,
                       .sensor = true,
                       .elevation = 5,
                       .height = 0.01}));
    REQUIRE(world.add({.name = "mouse", .shape = disc(0.1), .pose = {{1, 1}}}));
    REQUIRE(world.add({.name = "coin", .shape = disc(0.1), .elevation = 50, .height = 0.01}));
    const std::vector<Event> events = run(world, 240);
    REQUIRE(story(world, events) == "+terrain/mouse +beam/coin -beam/coin +terrain/coin");
    CHECK(events[1].sensor);
}

TEST_CASE("a body that dives or soars at a block does not pass through it", "[map]") {
    const double way = GENERATE(-1.0, 1.0);
    const auto [x, hits] =
        GENERATE(std::pair(4.2, true), std::pair(4.6, true), std::pair(4.9, true),
                 std::pair(3.5, false), std::pair(5.6, false));
    CAPTURE(way, x);
    World world = flat_map();
    REQUIRE(world.add({.shape = block(0.1, 4),
                       .type = BodyType::fixed,
                       .pose = {{x, 0}},
                       .elevation = 10,
                       .height = 0.5}));
    const auto dart = puppet();
    REQUIRE(world.add({.shape = disc(0.1),
                       .velocity = {60, 0},
                       .gravity_scale = 0,
                       .elevation = 10.15 - 4.6 * way,
                       .height = 0.2,
                       .object = dart}));
    dart->jump(60 * way);
    run(world, 7);
    CHECK(dart->hits.empty() != hits);
    CHECK((dart->state().pose.position.x < x) == hits);
}

TEST_CASE("a static body reaches from the lowest ground under it to above the highest", "[map]") {
    World world =
        *World::create({.view = View::map,
                        .terrain = {.height_map = {{0, 0, 0, 1, 4, 2, 0, 0, 0}, 3, {-10, -10}, 10},
                                    .friction = 9}});
    const BodyId wall = *world.add({.shape = block(18, 2), .type = BodyType::fixed});
    CHECK_THAT(world.state(wall).elevation, WithinAbs(0.9 * 1.3, 1e-9));
    const BodyId cat = *world.add({.shape = disc(0.2), .pose = {{-5, 0}}, .elevation = 6});
    const BodyId hero =
        *world.add({.shape = disc(0.2),
                    .pose = {{-8, -2}, std::numbers::pi / 2},
                    .fixed_rotation = true,
                    .object = puppet([](Puppet& self, const Tick&) { self.walk(2); })});
    run(world, 120);
    CHECK_THAT(world.state(cat).elevation, WithinAbs(5, 1e-9));
    CHECK_THAT(world.state(hero).pose.position.y, WithinAbs(-1.2, 0.01));
}

TEST_CASE("a stack's jump ends when its top meets a ceiling", "[map]") {
    const double speed = GENERATE(8.0, 100.0);
    const int riders = GENERATE(1, 3);
    World world = flat_map();
    const auto roof = puppet();
    REQUIRE(world.add({.shape = block(4, 4),
                       .type = BodyType::fixed,
                       .elevation = riders + 1.2,
                       .object = roof}));
    const auto hero = puppet();
    BodyId top = *world.add({.shape = block(1, 1), .object = hero});
    for (int i = 1; i <= riders; ++i) top = *world.add({.shape = block(1, 1), .elevation = i});
    run(world, 2);
    hero->jump(speed);
    for (int i = 0; i < 60; ++i) {
        run(world, 1);
        REQUIRE(world.state(top).elevation < riders + 0.2 + 1e-9);
    }
    REQUIRE_FALSE(roof->hits.empty());
    for (const Hit& hit : roof->hits) CHECK(hit.other == top);
    CHECK(world.state(top).elevation == riders);
}

TEST_CASE("a walker goes along the foot of a cliff, and slides down from its face", "[map]") {
    const double start = GENERATE(-2.0, 0.5);
    World world = profile({0, 10}, 0, 1, 0.6);
    const BodyId hero =
        *world.add({.shape = disc(0.5),
                    .pose = {{start, 0}, std::numbers::pi / 6},
                    .object = puppet([](Puppet& self, const Tick&) { self.walk(3); })});
    run(world, 300);
    CHECK(world.state(hero).elevation < 0.01);
    CHECK_THAT(x_of(world, hero), WithinAbs(0, 0.05));
    CHECK_THAT(world.state(hero).velocity.y, WithinRel(1.5, 0.001));
}

TEST_CASE("a puck without friction keeps its energy in a coarse bowl", "[map]") {
    std::vector<double> bowl;
    for (int i = -10; i <= 10; ++i) bowl.push_back(0.05 * i * i);
    World world = profile(bowl, -10, 1, 0);
    const BodyId puck = *world.add({.shape = disc(0.5), .pose = {{-8, 0}}});
    run(world, 1500);
    double highest = 0;
    for (int i = 0; i < 300; ++i) {
        run(world, 1);
        highest = std::max(highest, world.state(puck).elevation);
    }
    CHECK_THAT(highest, WithinRel(3.2, 0.02));
}

}  // namespace
}  // namespace shapekit::test
