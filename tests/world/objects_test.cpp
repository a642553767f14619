#include <algorithm>
#include <numbers>

#include "geometry/vector.h"
#include "support/catch.h"
#include "support/command.h"
#include "support/paths.h"
#include "support/worlds.h"

namespace shapekit::test {
namespace {

using std::numbers::pi;

template <class T>
std::string message_of(const Result<T>& result) {
    return result ? "" : result.error().message;
}

/// A disc of radius 1/2 that bounces fully: a particle, or a body of any other kind.
struct Disc {
    Disc(World& world, Kind kind, const std::string& name, double x, double speed, double mass) {
        if (kind == Kind::particle) {
            id = *world.add_emitter({.name = name,
                                     .position = {x, 0},
                                     .speed = speed,
                                     .radius = 0.5,
                                     .mass = mass,
                                     .object = object});
            world.fire(id);
            return;
        }
        id = *world.add({.name = name,
                         .shape = disc(0.5),
                         .type = kind == Kind::terrain ? BodyType::fixed : BodyType::dynamic,
                         .pose = {{x, 0}},
                         .velocity = {speed, 0},
                         .mass = mass,
                         .restitution = 1,
                         .kind = kind == Kind::player ? std::optional(kind) : std::nullopt,
                         .object = object});
    }

    double speed(const World& world) const {
        if (!is_emitter(id)) return object->mass_object().velocity.x;
        const std::vector<Particle> all = world.particles();
        return std::ranges::find(all, id, &Particle::emitter)->velocity.x;
    }

    std::shared_ptr<Puppet> object = puppet();
    BodyId id = 0;
};

TEST_CASE("each pair of kinds gives an event, tells both and pushes both", "[objects]") {
    const Kind first = GENERATE(Kind::particle, Kind::player, Kind::prop);
    const Kind second = GENERATE(Kind::particle, Kind::player, Kind::prop, Kind::terrain);
    CAPTURE(first, second);
    World world = weightless();
    const Disc mover(world, first, "mover", -2.05, 4, 1);
    const Disc target(world, second, "target", 0, 0, 3);
    const double impulse = second == Kind::terrain ? 8 : 6;

    const std::vector<Event> events = run(world, 30);
    REQUIRE(events.size() == 2);
    CHECK(events[0].type == EventType::begin);
    CHECK(events[1].type == EventType::end);
    CHECK(std::minmax(events[0].a, events[0].b) == std::minmax(mover.id, target.id));
    CHECK_THAT(events[0].impulse, WithinRel(impulse, 1e-3));
    CHECK_THAT(mover.speed(world), WithinRel(4 - impulse, 1e-3));
    CHECK_THAT(target.speed(world), WithinAbs(second == Kind::terrain ? 0 : 2, 1e-3));

    for (const auto& [self, other, way] :
         {std::tuple(&mover, &target, 1), std::tuple(&target, &mover, -1)}) {
        REQUIRE(self->object->hits.size() == 1);
        const Hit& hit = self->object->hits[0];
        CHECK(hit.other == other->id);
        CHECK(hit.name == world.name(other->id, 0));
        CHECK(hit.kind == (way == 1 ? second : first));
        CHECK(self->object->kind() == (way == 1 ? first : second));
        CHECK_THAT(hit.normal.x, WithinAbs(way, 1e-6));
        CHECK_THAT(hit.point.x, WithinAbs(-0.5, 0.01));
        CHECK_THAT(hit.speed, WithinRel(4, 1e-3));
        CHECK(hit.impulse == events[0].impulse);
    }
}

TEST_CASE("the terrain of either view tells its object and bears what lands", "[objects]") {
    const View view = GENERATE(View::side, View::map);
    const Kind kind = GENERATE(Kind::particle, Kind::player, Kind::prop);
    const bool side = view == View::side;
    const auto ground = puppet();
    const auto faller = puppet();
    WorldSettings settings{.persist_events = true, .view = view, .terrain = {.object = ground}};
    if (side) settings.terrain.points = {{9, 0}, {-9, 0}};
    World world = *World::create(settings);
    if (kind == Kind::particle) {
        world.fire(*world.add_emitter({.position = {0, 5.5},
                                       .elevation = side ? std::nullopt : std::optional(5.5),
                                       .radius = 0.5,
                                       .mass = 3,
                                       .restitution = 0,
                                       .object = faller}));
    } else {
        CHECK(*world.add({.shape = disc(0.5),
                          .pose = {{0, 5.5}},
                          .mass = 3,
                          .kind = kind,
                          .elevation = side ? std::nullopt : std::optional(5.0),
                          .object = faller}) == 0);
    }
    const Event resting = run(world, 75).back();
    CHECK(resting.type == EventType::persist);
    CHECK(resting.a == terrain_id);
    CHECK_THAT(resting.impulse, WithinRel(30.0 / 60, 0.02));
    REQUIRE(ground->hits.size() == 1);
    REQUIRE(faller->hits.size() == 1);
    CHECK(ground->hits[0].kind == kind);
    CHECK(faller->hits[0].name == "terrain");
    CHECK_THAT(faller->hits[0].speed, WithinRel(10, 0.02));
    CHECK_THAT(side ? faller->hits[0].normal.y : faller->hits[0].normal_up, WithinAbs(-1, 1e-6));
}

TEST_CASE("a box slides over the joints of side-view terrain", "[objects]") {
    const double slope = GENERATE(0.0, -0.3);
    WorldSettings settings;
    for (int i = -2; i < 90; ++i) settings.terrain.points.push_back({0.7 * i, 0.7 * i * slope});
    World world = *World::create(settings);
    const double angle = std::atan(slope);
    const Rotation tilt = Rotation::of(angle);
    const BodyId sled = *world.add({.name = "sled",
                                    .shape = block(0.8, 0.8),
                                    .pose = {tilt({0, 0.4}), angle},
                                    .velocity = tilt({5, 0}),
                                    .friction = 0});
    CHECK(story(world, run(world, 180)) == "+terrain/sled");
    CHECK_THAT(length(world.state(sled).velocity), WithinRel(5 - 30 * std::sin(angle), 0.002));
    CHECK_THAT(world.state(sled).pose.angle, WithinAbs(angle, 0.01));
}

TEST_CASE("force, acceleration and torque last one step, and impulses act at once", "[objects]") {
    World world = GENERATE(true, false)
                      ? weightless()
                      : *World::create({.view = View::map, .terrain = {.friction = 0}});
    const auto rocket = puppet([](Puppet& self, const Tick& tick) {
        MassObject& mass = self.mass_object();
        if (tick.step == 1) mass.apply_impulse({-4, 0});
        if (tick.time >= 1) return;
        mass.force = {12, 0};
        mass.acceleration = {0, 2};
        mass.torque = 6;
    });
    REQUIRE(world.add({.shape = disc(1), .mass = 4, .object = rocket}));
    CHECK(rocket->mass_object().mass == 4);
    run(world, 120);
    CHECK_THAT(length(rocket->state().velocity - Vec2{2, 2}), WithinAbs(0, 1e-4));
    CHECK_THAT(length(rocket->state().pose.position - Vec2{2.5, 3}), WithinAbs(0, 0.005));
    CHECK_THAT(rocket->state().angular_velocity, WithinRel(3, 1e-4));
}

TEST_CASE("a turn moves the body about its centre, and walking follows it", "[objects]") {
    World world = *World::create({.view = View::map});
    const auto hero = puppet();
    const BodyId id = *world.add({.shape = compound({circle(0.5, {1, 0})}),
                                  .kind = Kind::player,
                                  .pitch_limit = 1,
                                  .object = hero});
    hero->turn(0.7, 2 * pi);
    hero->turn(0.7, pi / 2);
    run(world, 1);
    CHECK_THAT(world.state(id).pose.angle, WithinAbs(2.5 * pi, 1e-6));
    CHECK_THAT(world.orientation(id).pitch(), WithinAbs(1, 1e-12));
    CHECK_THAT(length(world.state(id).pose.position - Vec2{1, -1}), WithinAbs(0, 1e-6));

    hero->script = [](Puppet& self, const Tick&) { self.walk(2); };
    run(world, 60);
    CHECK_THAT(length(world.state(id).pose.position - Vec2{1, 1}), WithinAbs(0, 1e-4));

    hero->script = {};
    hero->mass_object().angular_velocity = 9;
    run(world, 5);
    CHECK_THAT(std::remainder(world.orientation(id).yaw() - world.state(id).pose.angle, 2 * pi),
               WithinAbs(0, 1e-6));
    CHECK_THAT(hero->orientation().pitch(), WithinAbs(1, 1e-12));
}

TEST_CASE("in the side view a walker still falls, and jumps against gravity", "[objects]") {
    World world = *World::create();
    const auto hero = puppet([](Puppet& self, const Tick& tick) {
        self.walk(-3);
        if (tick.step == 1) self.jump(10);
    });
    REQUIRE(world.add({.shape = disc(1), .mass = 2, .object = hero}));
    run(world, 60);
    CHECK_THAT(length(hero->state().pose.position - Vec2{-3, 5}), WithinAbs(0, 0.005));
    CHECK(hero->mass_object().gravity_force == Vec2{0, -20});
}

TEST_CASE("a player seen from the side keeps its way as it rolls, and turns upright", "[objects]") {
    World world = *World::create({.terrain = {.points = {{-99, 0}, {99, 0}}}});
    const auto hero = puppet([](Puppet& self, const Tick&) { self.walk(2); });
    REQUIRE(
        world.add({.shape = disc(0.5), .pose = {{0, 0.5}}, .kind = Kind::player, .object = hero}));
    run(world, 180);
    const Pose rolled = hero->state().pose;
    CHECK(rolled.angle < -pi);
    CHECK_THAT(rolled.position.x, WithinRel(6, 0.01));

    hero->turn(0.5, pi);
    hero->fire(*world.add_emitter({.from = 0, .speed = 1, .gravity_scale = 0}));
    run(world, 1);
    CHECK_THAT(hero->state().pose.angle, WithinAbs(rolled.angle, 0.1));
    CHECK(hero->state().pose.position.x < rolled.position.x);
    CHECK_THAT(length(world.particles().at(0).velocity - Vec2{-std::cos(0.5), std::sin(0.5)}),
               WithinAbs(0, 1e-9));
}

std::shared_ptr<Puppet> walker(double speed) {
    return puppet([speed](Puppet& self, const Tick&) { self.walk(speed); });
}

TEST_CASE("a heavy walker pushes a crate to a wall, and does not sink into it", "[objects]") {
    const View view = GENERATE(View::side, View::map);
    const double wall_x = GENERATE(2.5, 8.5);
    CAPTURE(view, wall_x);
    WorldSettings settings{.view = view};
    if (view == View::side) settings.terrain.points = {{-99, 0}, {99, 0}};
    World world = *World::create(settings);
    const BodyId wall =
        *world.add({.shape = block(1, 9), .type = BodyType::fixed, .pose = {{wall_x, 0}}});
    const BodyId crate = *world.add({.shape = block(1, 1), .pose = {{1.5, 0.5}}});
    const auto hero = walker(5);
    REQUIRE(world.add({.shape = block(1, 1),
                       .pose = {{0.5, 0.5}},
                       .mass = 80,
                       .fixed_rotation = true,
                       .object = hero}));
    run(world, 60);
    if (wall_x > 8) CHECK_THAT(world.state(crate).velocity.x, WithinRel(5, 0.03));
    run(world, 180);
    CHECK_THAT(hero->state().pose.position.x, WithinAbs(wall_x - 2, 0.025));
    CHECK_THAT(hero->state().velocity.x, WithinAbs(0, 0.05));

    world.remove(wall);
    run(world, 30);
    CHECK_THAT(hero->state().velocity.x, WithinRel(5, 0.03));
}

TEST_CASE("a walker slides along a wall, and leaves it at full speed", "[objects]") {
    World world = *World::create({.view = View::map});
    REQUIRE(world.add({.shape = block(1, 99), .type = BodyType::fixed, .pose = {{1.5, 0}}}));
    const auto hero = walker(4);
    REQUIRE(world.add(
        {.shape = disc(0.5), .pose = {{}, pi / 6}, .fixed_rotation = true, .object = hero}));
    run(world, 60);
    CHECK_THAT(hero->state().pose.position.x, WithinAbs(0.5, 0.002));
    // Friction takes 0.6 of the two weights that it presses with.
    CHECK_THAT(hero->state().velocity.y, WithinAbs(2 - 0.6 * 20 / 60, 0.02));
    hero->turn(0, 5 * pi / 6);
    run(world, 1);
    CHECK_THAT(hero->state().velocity.x, WithinRel(-4, 1e-3));
}

TEST_CASE("removal and a new filter each end a contact, even in sleep", "[objects]") {
    const bool removes = GENERATE(true, false);
    World world = *World::create();
    const auto box = puppet();
    REQUIRE(world.add(
        {.name = "floor", .shape = block(10, 1), .type = BodyType::fixed, .pose = {{0, -0.5}}}));
    REQUIRE(world.add({.name = "box", .shape = block(1, 1), .pose = {{0, 0.5}}, .object = box}));
    CHECK(story(world, run(world, 100)) == "+floor/box");
    REQUIRE(box->state().asleep);
    if (removes) {
        box->remove();
    } else {
        box->set_filter({.collides_with = 0});
    }
    CHECK(story(world, run(world, 1)) == "-floor/box");
    CHECK(run(world, 60).empty());
    CHECK(box->state().removed == removes);
    CHECK((box->state().pose.position.y < -4) != removes);
}

TEST_CASE("what an object does when hit holds as that step ends", "[objects]") {
    struct Mine : GameObject {
        void update(const Tick& /*tick*/) override { ++updates; }
        void on_hit(const Hit& /*hit*/) override {
            fire(shrapnel);
            remove();
        }
        BodyId shrapnel = 0;
        int updates = 0;
    };
    World world = weightless();
    const auto mine = std::make_shared<Mine>();
    const BodyId id =
        *world.add({.shape = disc(1), .type = BodyType::fixed, .sensor = true, .object = mine});
    REQUIRE(world.add({.shape = disc(1)}));
    mine->shrapnel = *world.add_emitter({.position = {0, 5}, .count = 7});
    run(world, 1);
    CHECK(world.state(id).removed);
    run(world, 5);
    CHECK(world.particle_count() == 7);
    CHECK(mine->updates == 1);
}

TEST_CASE("the sample program's guard paces and shoots", "[objects]") {
    const Outcome sample = run_program({tool_path().replace_filename("sample_guard")});
    CHECK(sample.code == 0);
    CHECK(sample.out ==
          "1.0 s: the guard walks into the well\n"
          "3.0 s: the guard walks into the barrel\n"
          "the barrel is burst by bullet#0\n"
          "the guard ends at x = -6\n");
}

TEST_CASE("a world honours group filter tables", "[objects]") {
    GroupFilterTable rules = *GroupFilterTable::create(3);
    REQUIRE(rules.disable(0, 1));
    const auto table = std::make_shared<GroupFilterTable>(rules);
    const auto meet = [&](const Filter& second) {
        World world = weightless();
        REQUIRE(world.add({.shape = disc(1), .filter = {.table = table, .group_id = 1}}));
        REQUIRE(world.add({.shape = disc(1), .pose = {{1.5, 0}}, .filter = second}));
        world.fire(*world.add_emitter({.position = {-1.1, 0}, .speed = 9, .filter = second}));
        return run(world, 1).size();
    };
    CHECK(meet({.table = table, .group_id = 1, .sub_group = 0}) == 0);
    CHECK(meet({.table = table, .group_id = 1, .sub_group = 1}) == 0);
    CHECK(meet({.table = table, .group_id = 1, .sub_group = 2}) == 2);
    CHECK(meet({.table = table, .group_id = 2, .sub_group = 0}) == 2);
    CHECK(
        meet({.table = std::make_shared<GroupFilterTable>(rules), .group_id = 1, .sub_group = 2}) ==
        0);
    CHECK(message_of(
              weightless().add(
                  {.name = "arm", .shape = disc(1), .filter = {.table = table, .sub_group = 3}}))
              .starts_with("body 'arm': sub-group 3 is out of range"));
}

TEST_CASE("settings that cannot work are refused by name", "[objects]") {
    const auto refused = [](const WorldSettings& settings, std::string_view words) {
        return message_of(World::create(settings)).find(words) != std::string::npos;
    };
    CHECK(refused({.rate = 0}, "rate is 0; it must be above 0"));
    CHECK(refused({.gravity = Vec2{}, .view = View::map}, "map_gravity"));
    CHECK(refused({.terrain = {.points = {{0, 0}, {2, 0}, {1, 1}}}},
                  "double back from x = 2 to x = 1"));
    CHECK(refused({.terrain = {.points = {{0, 0}, {0, 1}}}}, "two values of x"));
    CHECK(refused({.terrain = {.height_map = {{1}, 1}}}, "for the map view"));
    CHECK(refused({.view = View::map, .terrain = {.height_map = {{1, 2, 3}, 2}}},
                  "rows of 2 columns"));
    CHECK(refused({.view = View::map, .terrain = {.height_map = {{std::nan("")}, 1}}},
                  "height is nan"));
    CHECK(refused({.grid = {Bounds{{}, {1e6, 1e6}}, 1}}, "over the limit of 67108864"));

    World world = weightless();
    const auto object = puppet();
    CHECK(message_of(world.add({.name = "a"})) == "body 'a': its shape has no pieces");
    CHECK(message_of(world.add({.name = "a", .shape = disc(1), .restitution = 2})) ==
          "body 'a': restitution is 2; it must be from 0 to 1");
    CHECK(message_of(world.add_emitter({.name = "e", .from = 0})) ==
          "emitter 'e': from is not the id of a body");
    REQUIRE(world.add({.name = "a", .shape = disc(1), .object = object}));
    CHECK(message_of(world.add({.shape = disc(1), .object = object}))
              .ends_with("already belongs to something else"));
    CHECK_THROWS_AS(world.state(1), std::out_of_range);
    CHECK_THROWS_AS(world.fire(0), std::out_of_range);

    object->walk(std::nan(""));
    CHECK(message_of(world.step()) ==
          "at step 1, the object of 'a' asks for a speed or a force that is not finite");
}

}  // namespace
}  // namespace shapekit::test
