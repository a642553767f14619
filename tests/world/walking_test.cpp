#include <numbers>
#include <utility>

#include "world/yard.h"

namespace shapekit::test {
namespace {

using std::numbers::pi;

TEST_CASE("a walker crosses tiles at its exact speed, and stands throughout", "[walking]") {
    for_each_yard([](Yard& yard) {
        std::vector<Vec2> line;
        for (int i = -3; i < 20; ++i) line.push_back({0.4 * i, 0});
        yard.add_ground(line);
        yard.add_hero();
        const std::vector<Sample> samples = yard.walk(4);
        CHECK(airborne(samples) == 0);
        CHECK(highest(samples) < 1e-3);
        CHECK_THAT(samples.back().velocity.x, WithinRel(yard.speed, 1e-4));
        CHECK_THAT(samples.back().at.x, WithinRel(yard.speed * yard.seconds(), 1e-4));
    });
}

TEST_CASE("a walker keeps to ramps that it can climb, up and down", "[walking]") {
    const bool is_limited = GENERATE(false, true);
    CAPTURE(is_limited);
    for_each_yard([&](Yard& yard) {
        const double limit = is_limited ? yard.draw(0.1, 1.2) : 0.79;
        const double top = std::tan(limit - 0.005);
        yard.add_ground({{-2, 0}, {1, 0}, {2, top}, {3.5, top}, {4.5, 0}, {9, 0}});
        yard.add_hero({.max_slope = is_limited ? std::optional(limit) : std::nullopt});
        const std::vector<Sample> samples = yard.walk(6);
        CHECK(airborne(samples) == 0);
        CHECK_THAT(highest(samples), WithinAbs(top, 1e-3));
        CHECK_THAT(samples.back().at.x, WithinAbs(yard.speed * yard.seconds(), 0.01));
        CHECK_THAT(samples.back().at.y, WithinAbs(0, 1e-3));
        CHECK(yard.begins <= 5);
    });
}

TEST_CASE("a slope just over max_slope stops a walker, even one that jumps at it", "[walking]") {
    for_each_yard([](Yard& yard) {
        const double limit = yard.draw(0.1, 1.2);
        const double rise = std::tan(limit + 0.005);
        yard.add_ground({{-9, 0}, {1, 0}, {21, 20 * rise}});
        yard.add_hero({.max_slope = limit});
        const std::vector<Sample> samples = yard.walk(2);
        CHECK(airborne(samples) == 0);
        CHECK(highest(samples) < 0.005);
        const double reach = yard.foot == Foot::box ? 0.4 : 0.4 * std::tan((limit + 0.005) / 2);
        CHECK_THAT(samples.back().at.x, WithinAbs(1 - reach, 0.02));

        const std::uint64_t next = yard.world.step_count() + 1;
        yard.script = [&](Puppet& self, const Tick& tick) {
            self.walk(yard.speed * yard.meter());
            if (tick.step == next) self.jump(std::sqrt(2 * yard.gravity * 0.2) * yard.meter());
        };
        const std::vector<Sample> leap = yard.watch(3);
        CHECK(highest(leap) < 0.21);
        CHECK(leap.back().at.y < 0.005);
        CHECK(leap.back().standing);
    });
}

TEST_CASE("a walker climbs stairs just under its step_height, and comes down them", "[walking]") {
    for_each_yard([](Yard& yard) {
        const double limit = yard.draw(0.05, 0.5);
        const double h = limit - 0.003;
        yard.add_ground({{-2, 0},
                         {1, 0},
                         {1, h},
                         {1.6, h},
                         {1.6, 2 * h},
                         {3, 2 * h},
                         {3, h},
                         {4, h},
                         {4, 0},
                         {9, 0}});
        yard.add_hero({.step_height = limit});
        CAPTURE(limit);
        const std::vector<Sample> samples = yard.walk(5);
        CHECK(airborne(samples) == 0);
        CHECK_THAT(highest(samples), WithinAbs(2 * h, 1e-3));
        CHECK_THAT(samples.back().at.x, WithinAbs(yard.speed * yard.seconds(), 0.01));
        CHECK_THAT(samples.back().at.y, WithinAbs(0, 1e-3));
    });
}

TEST_CASE("the least of lips do not catch a walker that has a step_height", "[walking]") {
    for_each_yard([](Yard& yard) {
        std::vector<Vec2> line{{-2, 0}};
        for (int i = 0; i < 12; ++i) {
            line.push_back({0.5 + 0.25 * i, line.back().y});
            line.push_back(line.back() + Vec2{0, 2e-5 * std::pow(1.7, i)});
        }
        line.push_back({9, line.back().y});
        yard.add_ground(line);
        yard.add_hero({.step_height = 0.1});
        const std::vector<Sample> samples = yard.walk(4);
        CHECK(airborne(samples) == 0);
        CHECK_THAT(samples.back().at.x, WithinAbs(yard.speed * yard.seconds(), 0.01));
    });
}

TEST_CASE("a lip just over step_height stops a walker, however it is built", "[walking]") {
    const int layers = GENERATE(1, 4);
    for_each_yard([&](Yard& yard) {
        const double limit = yard.draw(0.05, 0.5);
        const double layer = (limit + 0.003) / layers;
        yard.add_ground({{-2, 0}, {9, 0}});
        for (int i = 0; i < layers; ++i)
            yard.add({yard.slab({1, i * layer}, {9, (i + 1) * layer})});
        yard.add_hero({.step_height = limit});
        CAPTURE(limit, layers);
        const std::vector<Sample> samples = yard.walk(3);
        CHECK(airborne(samples) == 0);
        CHECK(highest(samples) < 0.005);
        CHECK(samples.back().at.x < 1);
        CHECK(yard.begins > 1);
    });
}

TEST_CASE("a walker does not step up where it has no headroom", "[walking]") {
    for_each_yard([](Yard& yard) {
        yard.add_ground({{-2, 0}, {1, 0}, {1, 0.2}, {9, 0.2}});
        const double roof = (yard.foot == Foot::ball ? 0.8 : 1.8) + 0.1;
        yard.add({yard.slab({-2, roof}, {9, 3})});
        yard.add_hero({.step_height = 0.3});
        CHECK(yard.walk(3).back().at.x < 1);
    });
}

TEST_CASE("a walker leaves a ledge level, and falls as a thrown thing does", "[walking]") {
    for_each_yard([](Yard& yard) {
        yard.speed += 4;  // Any slower, a round foot rolls over the corner.
        yard.add_ground({{-2, 0}, {1, 0}});
        yard.add_hero({.step_height = 0.2});
        const Sample last = yard.walk(4).back();
        const double flight = (last.at.x - (yard.foot == Foot::box ? 1.4 : 1)) / yard.speed;
        CHECK(!last.standing);
        CHECK_THAT(last.velocity.x, WithinRel(yard.speed, 1e-4));
        CHECK_THAT(last.velocity.y,
                   WithinAbs(-yard.gravity * flight, 1.1 * yard.gravity / yard.rate));
    });
}

TEST_CASE("a wall does not slow a walker's jump or its fall", "[walking]") {
    for_each_yard([](Yard& yard) {
        yard.add_ground({{-2, 0}, {9, 0}});
        for (int i = 0; i < 12; ++i) yard.add({yard.slab({0.5, 0.5 * i}, {1, 0.5 * (i + 1)})});
        yard.add_hero({.step_height = 0.2});
        yard.walk(0.5);
        const double launch = std::sqrt(2 * yard.gravity * 2);
        const std::uint64_t next = yard.world.step_count() + 1;
        yard.script = [&](Puppet& self, const Tick& tick) {
            self.walk(yard.speed * yard.meter());
            if (tick.step == next) self.jump(launch * yard.meter());
        };
        const double flight = 2 * launch / yard.gravity;
        const std::vector<Sample> samples = yard.watch(flight + 0.2);
        CHECK_THAT(highest(samples), WithinAbs(2, 0.015));
        CHECK_THAT(static_cast<double>(airborne(samples)), WithinAbs(flight * yard.rate, 1.5));
    });
}

TEST_CASE("walking is relative to the floor, and in the air to the last one", "[walking]") {
    enum class Floor : std::uint8_t { kinematic, dynamic, conveyor };
    const Floor floor = GENERATE(Floor::kinematic, Floor::dynamic, Floor::conveyor);
    CAPTURE(floor);
    for_each_yard([&](Yard& yard) {
        const double drift = yard.draw(-4, 4);
        BodySettings deck{.type = BodyType::kinematic, .velocity = {drift, 0}, .friction = 1};
        if (floor == Floor::dynamic) {
            yard.add({yard.slab({-50, -2}, {50, -1})}, {.type = BodyType::fixed, .friction = 0});
            deck.type = BodyType::dynamic;
            deck.mass = 20;
        } else if (floor == Floor::conveyor) {
            deck = {.type = BodyType::fixed, .surface_velocity = yard.in_body({drift, 0})};
        }
        yard.add({yard.slab({-25, -1}, {25, 0})}, deck);
        yard.add_hero();
        yard.script = [&](Puppet& self, const Tick& tick) {
            self.walk(yard.speed * yard.meter());
            if (std::cmp_equal(tick.step, yard.rate / 2)) self.jump(4 * yard.meter());
        };
        const std::vector<Sample> samples = yard.watch(1.6);
        CHECK(airborne(samples) > 0);
        CHECK(samples.back().standing);
        CHECK_THAT(samples.back().velocity.x, WithinAbs(drift + yard.speed, 2e-3));
        CHECK_THAT(samples.back().at.x, WithinAbs((drift + yard.speed) * yard.seconds(), 5e-3));
    });
}

TEST_CASE("a walker keeps its place on a turning wheel by walking against it", "[walking]") {
    for_each_yard([](Yard& yard) {
        yard.add({circle(5 * yard.meter())}, {.type = BodyType::kinematic,
                                              .pose = {{0, -5}},
                                              .angular_velocity = yard.to_world(yard.speed / 5)});
        yard.add_hero();
        const std::vector<Sample> samples = yard.watch(1.5);
        CHECK(airborne(samples) == 0);
        CHECK_THAT(samples.back().at.x, WithinAbs(0, 0.01));
    });
}

TEST_CASE("a player stands on a lift throughout, walking, idle or asleep", "[walking]") {
    const bool walks = GENERATE(false, true);
    CAPTURE(walks);
    for_each_yard([&](Yard& yard) {
        const BodyPath path{{{}, yard.to_world({0, -2})},
                            yard.draw(2, 6) * yard.meter(),
                            yard.draw(0.5, 1),
                            PathLoop::bounce};
        const BodyId lift =
            yard.add({yard.slab({-2, -1}, {40, 0})}, {.type = BodyType::kinematic, .path = path});
        yard.add_hero();
        if (!walks) yard.script = [](Puppet&, const Tick&) {};
        double furthest = 0;
        long lost = 0;
        while (yard.seconds() < 4) {
            lost += airborne(yard.watch(1.0 / yard.rate));
            furthest =
                std::max(furthest, std::abs(yard.sample(yard.hero).at.y - yard.sample(lift).at.y));
        }
        CHECK(lost == 0);
        CHECK(furthest < 0.005);
    });
}

TEST_CASE("a walker passes through one-way ledges, and then stands on them", "[walking]") {
    for_each_yard([](Yard& yard) {
        yard.add_ground({{-2, 0}, {30, 0}});
        for (int i = 1; i < 20; ++i)
            yard.add({yard.slab({1.0 * i, 0.1}, {i + 1.0, 0.3})},
                     {.type = BodyType::fixed, .one_way = yard.in_body({0, 1})});
        yard.add_hero({.step_height = 0.4, .max_slope = 0.7});
        const std::vector<Sample> inside = yard.walk(2);
        CHECK(highest(inside) < 1e-3);
        const std::uint64_t next = yard.world.step_count() + 1;
        yard.script = [&](Puppet& self, const Tick& tick) {
            self.walk(yard.speed * yard.meter());
            if (tick.step == next) self.jump(std::sqrt(yard.gravity) * yard.meter());
        };
        yard.watch(0.7);
        const std::vector<Sample> above = yard.watch(0.7);
        CHECK(airborne(above) == 0);
        CHECK_THAT(above.back().at.y, WithinAbs(0.3, 1e-3));
        CHECK_THAT(above.back().at.x, WithinRel(yard.speed * yard.seconds(), 1e-3));
    });
}

TEST_CASE("any body stands on a floor or in a wedge, but not on a steep slope", "[walking]") {
    World world = *World::create(
        {.terrain = {.points = {{-9, 0}, {0, 0}, {1, -2}, {2, 0}, {3, 0}, {9, 7}}, .friction = 9}});
    const BodyId under = *world.add({.shape = block(1, 1), .pose = {{-5, 0.5}}});
    const BodyId upper = *world.add({.shape = block(1, 1), .pose = {{-5, 2}}});
    const BodyId wedged = *world.add({.shape = disc(0.5), .pose = {{1, 0}}});
    const BodyId clinging =
        *world.add({.shape = disc(0.1), .pose = {{6, 3.7}}, .fixed_rotation = true});
    const BodyId climber = *world.add(
        {.shape = disc(0.1), .pose = {{7.5, 5.45}}, .fixed_rotation = true, .max_slope = 0.9});
    run(world, 2);
    CHECK(world.state(under).standing);
    CHECK(!world.state(upper).standing);
    run(world, 200);
    for (const BodyId body : {under, upper, wedged, clinging, climber}) {
        CAPTURE(body);
        CHECK(world.state(body).asleep);
        CHECK(world.state(body).standing == (body != clinging));
    }
    world.remove(under);
    run(world, 2);
    CHECK(!world.state(upper).standing);
    CHECK(world.state(wedged).standing);
}

TEST_CASE("a path stays on its points for thousands of laps", "[walking]") {
    const PathLoop loop = GENERATE(PathLoop::none, PathLoop::bounce, PathLoop::repeat);
    const View view = GENERATE(View::side, View::map);
    CAPTURE(loop, view);
    const Vec2 home{1234.567, -89.1};
    const std::vector<Vec2> points{{0.1, 0.2}, {0.4, 0.2}, {0.4, 0.6}};
    World world = *World::create({.rate = 10, .view = view});
    const BodyId deck = *world.add({.shape = compound({box(1, 1, {3, 1})}),
                                    .type = BodyType::kinematic,
                                    .pose = {home, 0.3},
                                    .path = BodyPath{points, 10, 0.1, loop}});
    // In hundredths of a second: when it arrives at which point. The last wait ends the lap.
    using Stops = std::vector<std::pair<int, std::size_t>>;
    const Stops stops = loop == PathLoop::bounce ? Stops{{3, 1}, {17, 2}, {31, 1}, {44, 0}}
                                                 : Stops{{3, 1}, {17, 2}, {32, 0}};
    const int lap = stops.back().first + 10;
    double worst = length(world.state(deck).pose.position - (home + points[0]));
    for (int time = 10; time < 2000 * lap; time += 10) {
        run(world, 1);
        for (const auto& [arrives, point] : stops) {
            const bool is_over = loop == PathLoop::none && time >= 17;
            if (!is_over && (time % lap < arrives || time % lap > arrives + 10)) continue;
            const Vec2 expected = home + points[is_over ? 2 : point];
            worst = std::max(worst, length(world.state(deck).pose.position - expected));
        }
    }
    CHECK(worst < 1e-9);
    CHECK(world.state(deck).asleep == (loop == PathLoop::none));
}

TEST_CASE("a body on a path strikes and carries at the path's speed", "[walking]") {
    for_each_yard([](Yard& yard) {
        const BodyPath path{{{}, yard.to_world({50, 0})}, yard.speed * yard.meter()};
        yard.add({yard.slab({-9, -1}, {9, 0}), yard.slab({9, -1}, {10, 9})},
                 {.type = BodyType::kinematic, .friction = 1, .path = path});
        const BodyId crate = yard.add({yard.slab({0, 0}, {1, 0.2})}, {.friction = 1});
        yard.hero = yard.add({circle(0.3 * yard.meter())},
                             {.pose = {{10.5, 5}}, .restitution = 1, .gravity_scale = 0});
        yard.watch(1.5);
        CHECK_THAT(yard.sample(crate).velocity.x, WithinRel(yard.speed, 1e-3));
        CHECK(yard.sample(yard.hero).velocity.x >= 0.999 * yard.speed);
    });
}

TEST_CASE("a kinematic body that is turned strikes as one that spins", "[walking]") {
    for_each_yard([](Yard& yard) {
        const double spin = yard.draw(2, 12);
        const double arm = yard.draw(0.4, 0.9);
        const auto bat = puppet([&](Puppet& self, const Tick& tick) {
            if (tick.step > 2 && tick.step <= 5) self.turn(0, yard.to_world(spin / yard.rate));
        });
        const BodyId id = yard.add({yard.slab({-1, -0.1}, {1, 0.1})},
                                   {.type = BodyType::kinematic, .object = bat});
        const double start = yard.world.state(id).pose.angle;
        yard.hero = yard.add({circle(0.15 * yard.meter())}, {.pose = {{arm, 0.25}}, .friction = 0});
        const auto spinner = puppet([&](Puppet& self, const Tick& tick) {
            if (tick.step == 3) self.mass_object().angular_velocity = yard.to_world(spin);
        });
        yard.add({yard.slab({-1, -0.1}, {1, 0.1})},
                 {.type = BodyType::kinematic, .pose = {{9, 0}}, .object = spinner});
        const BodyId twin =
            yard.add({circle(0.15 * yard.meter())}, {.pose = {{9 + arm, 0.25}}, .friction = 0});
        yard.watch(3.0 / yard.rate);
        const Vec2 struck = yard.sample(yard.hero).velocity;
        CHECK_THAT(bat->state().angular_velocity, WithinRel(yard.to_world(spin), 1e-6));
        CHECK(length(struck) > 0.99 * spin * arm);
        CHECK(length(struck - yard.sample(twin).velocity) < 1e-3 * spin);
        CHECK(yard.world.deepest_overlap().value_or(Overlap{}).depth < 0.005 * yard.meter());
        yard.watch(0.2);
        const double end = start + yard.to_world(3 * spin / yard.rate);
        CHECK(bat->state().angular_velocity == 0);
        CHECK_THAT(bat->state().pose.angle, WithinAbs(end, 1e-12));
        CHECK_THAT(std::remainder(bat->orientation().yaw() - end, 2 * pi), WithinAbs(0, 1e-9));
    });
}

TEST_CASE("in the map view a walker heeds its step_height and max_slope", "[walking]") {
    const bool is_over = GENERATE(false, true);
    const double speed = GENERATE(0.2, 5.0);
    const double yaw = GENERATE(0.0, 0.9);
    CAPTURE(is_over, speed, yaw);
    const auto walk = [&](World& world, BodySettings body) {
        body.shape = yaw == 0 ? block(0.8, 0.8) : disc(0.4);
        body.pose.angle = yaw;
        body.fixed_rotation = true;
        body.object = puppet([=](Puppet& self, const Tick&) { self.walk(speed); });
        const BodyId hero = *world.add(body);
        run(world, static_cast<int>(60 * 2 / speed));
        return world.state(hero);
    };
    World flat = *World::create({.view = View::map});
    REQUIRE(flat.add(
        {.shape = block(9, 19), .type = BodyType::fixed, .pose = {{5, 0}}, .height = 0.2}));
    const BodyState stepper = walk(flat, {.step_height = is_over ? 0.197 : 0.203});
    CHECK(stepper.standing);
    CHECK(stepper.elevation == (is_over ? 0 : 0.2));
    CHECK_THAT(stepper.pose.position.x, WithinAbs(is_over ? 0.1 : 2 * std::cos(yaw), 0.01));

    World hill =
        *World::create({.view = View::map,
                        .terrain = {.height_map = {{0, 0, 9 * std::tan(0.5)}, 3, {-8.5, 0}, 9}}});
    const BodyState climber = walk(hill, {.max_slope = is_over ? 0.495 : 0.505});
    CHECK((climber.elevation < 0.001) == is_over);
}

TEST_CASE("in the map view a walker that jumps keeps the velocity of its deck", "[walking]") {
    World world = *World::create({.view = View::map});
    REQUIRE(world.add(
        {.shape = block(30, 30), .type = BodyType::kinematic, .path = BodyPath{{{}, {0, 50}}, 3}}));
    const auto hero = puppet([](Puppet& self, const Tick& tick) {
        if (tick.step == 60) self.jump(5);
        if (tick.step > 65) self.walk(2);
    });
    REQUIRE(world.add({.shape = disc(0.4), .elevation = 1, .object = hero}));
    run(world, 80);
    CHECK(!hero->state().standing);
    CHECK_THAT(length(hero->state().velocity - Vec2{2, 3}), WithinAbs(0, 1e-5));
}

}  // namespace
}  // namespace shapekit::test
