#include <limits>

#include "playground.h"
#include "support/catch.h"

namespace shapekit::test {
namespace {

World on_level_ground() { return *World::create({.terrain = {.points = {{-50, 0}, {50, 0}}}}); }

std::string fault_in(const Result<void>& result) { return result ? "" : result.error().message; }

}  // namespace

TEST_CASE("impulses and forces obey Newton, in either view and with or without an object",
          "[mutators]") {
    const std::uint64_t seed = GENERATE(range(0U, 12U));
    Playground draw(seed);
    World world = seed % 2 == 0 ? weightless()
                                : *World::create({.view = View::map, .terrain = {.friction = 0}});
    const BodyId id = *world.add(
        {.shape = draw.shape(), .pose = draw.pose(), .object = seed % 4 < 2 ? puppet() : nullptr});
    run(world, 80);
    REQUIRE(world.state(id).asleep);
    REQUIRE(world.set_mass(id, 4));
    const MassProperties region = measure(world.shape(id));
    CHECK_THAT(world.inertia(id), WithinRel(4 * region.inertia / region.area, 1e-5));

    const Vec2 impulse = draw.push();
    const Vec2 force = 30 * draw.push();
    const Vec2 arm = 0.1 * draw.push();
    REQUIRE(world.apply_impulse(id, impulse, world.center_of_mass(id) + arm));
    CHECK(length(world.state(id).velocity - impulse / 4) < 1e-6);
    REQUIRE(world.apply_force(id, force, world.center_of_mass(id) - arm));
    REQUIRE(world.apply_force(id, force));
    REQUIRE(world.apply_torque(id, 6));
    run(world, 3);
    CHECK(length(world.state(id).velocity - (impulse + 2 * force / 60) / 4) < 1e-4);
    const double moment = cross(arm, impulse) + (6 - cross(arm, force)) / 60;
    CHECK_THAT(world.state(id).angular_velocity, WithinAbs(moment / world.inertia(id), 1e-3));
}

TEST_CASE("a game object sees what is done to its body, and keeps what it has asked",
          "[mutators]") {
    World world = weightless();
    const auto object = puppet();
    const BodyId id = *world.add({.shape = disc(1), .mass = 2, .object = object});
    object->mass_object().apply_impulse({0, 2});
    REQUIRE(world.set_velocity(id, {3, 0}, 1));
    REQUIRE(world.set_pose(id, {{5, 5}, 1}));
    REQUIRE(world.set_filter(id, {4, 4}));
    CHECK(object->state().pose == Pose{{5, 5}, 1});
    CHECK(object->filter() == world.filter(id));
    run(world, 1);
    CHECK(world.state(id).velocity == Vec2{3, 1});
    CHECK(world.state(id).angular_velocity == 1);
}

TEST_CASE("a sleeper falls when its support is moved, filtered out or made smaller", "[mutators]") {
    const BodyType type = GENERATE(BodyType::fixed, BodyType::kinematic, BodyType::dynamic);
    const int change = GENERATE(0, 1, 2);
    CAPTURE(type, change);
    World world = on_level_ground();
    const BodyId base = *world.add({.shape = block(4, 2), .type = type, .pose = {{0, 1}}});
    const BodyId top = *world.add({.shape = block(0.5, 0.5), .pose = {{1.5, 2.25}}});
    run(world, 90);
    REQUIRE(world.state(top).asleep);
    if (change == 0) REQUIRE(world.set_pose(base, {{10, 1}}));
    if (change == 1) REQUIRE(world.set_filter(base, {2, 2}));
    if (change == 2) REQUIRE(world.set_shape(base, block(1, 2)));
    run(world, 90);
    CHECK_THAT(world.state(top).pose.position.y, WithinAbs(0.25, 0.01));
    CHECK(length(world.state(base).pose.position - Vec2{change == 0 ? 10.0 : 0.0, 1}) < 0.01);
}

TEST_CASE("a new shape keeps the body's mass, surface, touches and joints", "[mutators]") {
    World world = on_level_ground();
    const BodyId crate = *world.add(
        {.name = "crate", .shape = block(1, 1), .pose = {{0, 0.5}}, .mass = 8, .friction = 0});
    const BodyId bob = *world.add({.shape = disc(0.2), .pose = {{9, 5}}});
    const JointId pin = *world.add_joint({.b = bob, .anchor_a = {9, 6}, .anchor_b = {9, 6}});
    run(world, 10);
    REQUIRE(world.set_velocity(crate, {1, 0}));
    REQUIRE(world.set_shape(crate, compound({box(1, 1, {-0.5, 0}), box(1, 1, {0.5, 0})})));
    REQUIRE(world.set_shape(bob, compound({circle(0.2, {1, 0})})));
    CHECK(story(world, run(world, 10)).empty());
    REQUIRE(world.set_shape(crate, block(3, 1)));
    CHECK(story(world, run(world, 10)).empty());
    CHECK(world.mass(crate) == 8);
    CHECK_THAT(world.inertia(crate), WithinRel(8 * 10 / 12.0, 1e-5));
    CHECK_THAT(world.state(crate).velocity.x, WithinAbs(1, 1e-4));
    CHECK(length(world.joint_state(pin).anchor_b - Vec2{9, 6}) < 1e-3);
    REQUIRE(world.set_pose(crate, {{0, 9}}));
    CHECK(story(world, run(world, 2)) == "-terrain/crate");
}

TEST_CASE("a body that is made much lighter or heavier stays at rest", "[mutators]") {
    World world = on_level_ground();
    const BodyId crate = *world.add({.shape = block(1, 1), .pose = {{0, 0.5}}});
    for (const double mass : {1000.0, 0.01, 1.0}) {
        run(world, 20);
        REQUIRE(world.set_mass(crate, mass));
        for (int i = 0; i < 10; ++i) {
            CHECK(run(world, 1).empty());
            CHECK_THAT(world.state(crate).pose.position.y, WithinAbs(0.5, 0.005));
        }
    }
}

TEST_CASE("on a map, a body that is put elsewhere keeps its height above the ground",
          "[mutators]") {
    World world =
        *World::create({.view = View::map, .terrain = {.height_map = {{0, 0, 3, 3}, 4, {}, 10}}});
    const BodyId post = *world.add({.shape = disc(1), .type = BodyType::fixed, .pose = {{2, 0}}});
    const BodyId crate = *world.add({.shape = block(1, 1), .pose = {{6, 0}}});
    run(world, 60);
    REQUIRE(world.set_pose(post, {{22, 0}}));
    REQUIRE(world.set_pose(crate, {{26, 0}}));
    run(world, 5);
    CHECK(world.state(post).elevation == 3);
    CHECK(world.state(crate).elevation == 3);
    CHECK(world.state(crate).standing);
    REQUIRE(world.set_pose(crate, {{22, 0}}, 5));
    CHECK_FALSE(world.state(crate).standing);
    run(world, 90);
    CHECK_THAT(world.state(crate).elevation, WithinAbs(4, 1e-6));
    CHECK(world.state(crate).pose.position == Vec2{22, 0});
}

TEST_CASE("a change that cannot be made says why, and changes nothing", "[mutators]") {
    World world = weightless();
    const BodyId ball = *world.add({.name = "ball", .shape = disc(1)});
    const BodyId wall = *world.add({.name = "wall", .shape = disc(1), .type = BodyType::fixed});
    const BodyId lift = *world.add({.name = "lift",
                                    .shape = disc(1),
                                    .type = BodyType::kinematic,
                                    .path = BodyPath{{{}, {1, 0}}}});
    *world.add_joint({.a = wall, .b = ball});
    const std::uint64_t hash = world.state_hash();
    const double huge = std::numeric_limits<double>::infinity();
    CHECK(fault_in(world.apply_impulse(ball, {huge, 0})) ==
          "body 'ball': impulse is inf; it must be finite");
    CHECK(fault_in(world.apply_torque(ball, huge)) ==
          "body 'ball': torque is inf; it must be finite");
    CHECK(fault_in(world.set_mass(ball, 0)) == "body 'ball': mass is 0; it must be above 0");
    CHECK(fault_in(world.set_mass(ball, 1e60)) ==
          "body 'ball': mass is 1e+60; it must be from 1e-30 to 1e+30");
    CHECK(fault_in(world.set_mass(wall, 1)) == "body 'wall': only a dynamic body has a mass");
    CHECK(fault_in(world.set_shape(ball, {})) == "body 'ball': its shape has no pieces");
    CHECK(fault_in(world.set_pose(ball, {}, 1)) == "body 'ball': elevation is for the map view");
    CHECK(fault_in(world.set_pose(lift, {})) == "body 'lift': its path decides its pose");
    CHECK_FALSE(world.set_pose(wall, {{1, 1}}));
    CHECK_FALSE(world.set_velocity(wall, {1, 0}));
    CHECK_FALSE(world.set_velocity(lift, {1, 0}));
    CHECK(world.apply_impulse(wall, {1, 0}));
    CHECK(world.apply_impulse(terrain_id, {1 + world.mass(terrain_id), 0}));
    CHECK_THROWS_AS(world.apply_force(3, {}), std::out_of_range);
    CHECK(world.state_hash() == hash);
}

TEST_CASE("whatever a ray or an event names can be pushed and weighed, and the terrain hooked",
          "[mutators]") {
    World world = on_level_ground();
    const BodyId hero = *world.add({.shape = disc(1), .pose = {{0, 3}}, .gravity_scale = -1});
    for (const BodyId id : {terrain_id, *world.add_emitter({})}) {
        CHECK((world.apply_impulse(id, {1, 0}) && world.apply_force(id, {1, 0}) &&
               world.apply_torque(id, 1)));
        CHECK(world.mass(id) + world.inertia(id) == 0);
    }
    CHECK_THROWS_AS(world.mass(first_emitter_id + 1), std::out_of_range);
    CHECK(world.center_of_mass(terrain_id).y < 0);
    CHECK(fault_in(world.set_pose(terrain_id, {})) == "the terrain cannot be changed");
    *world.add_joint({.type = JointType::distance, .a = terrain_id, .b = hero, .anchor_b = {0, 3}});
    run(world, 30);
    CHECK_THAT(world.state(hero).pose.position.y, WithinAbs(3, 0.01));
}

TEST_CASE("a change wakes a body, and one that is put elsewhere no longer stands", "[mutators]") {
    World world = on_level_ground();
    const auto object = GENERATE(false, true) ? puppet() : nullptr;
    const BodyId crate = *world.add({.shape = block(1, 1), .pose = {{0, 0.5}}, .object = object});
    run(world, 90);
    REQUIRE(world.state(crate).asleep);
    REQUIRE(world.set_velocity(crate, {}));
    CHECK_FALSE(world.state(crate).asleep);
    REQUIRE(world.set_shape(crate, block(2, 1)));
    CHECK(world.state(crate).standing);
    REQUIRE(world.set_pose(crate, {{0, 9}}));
    CHECK_FALSE(world.state(crate).standing);
    run(world, 120);
    CHECK(world.state(crate).standing);
}

TEST_CASE("a turn that is asked for is made from where the body is put", "[mutators]") {
    World world = weightless();
    const auto object = puppet();
    const BodyId id = *world.add({.shape = disc(1), .object = object});
    object->turn(0, 0.25);
    REQUIRE(world.set_pose(id, {{}, 1}));
    run(world, 1);
    CHECK_THAT(world.state(id).pose.angle, WithinAbs(1.25, 1e-9));
    CHECK_THAT(world.orientation(id).yaw(), WithinAbs(1.25, 1e-9));
}

TEST_CASE("particles reach a body that has been put far away", "[mutators]") {
    World world = weightless();
    const BodyType type = GENERATE(BodyType::fixed, BodyType::kinematic);
    const BodyId target = *world.add({.name = "target", .shape = disc(1), .type = type});
    const BodyId gun = *world.add_emitter({.name = "gun", .position = {-3, 0}, .speed = 60});
    for (const int shot : {0, 1}) {
        REQUIRE(world.set_pose(target, {{50.0 * shot, 0}}));
        world.fire(gun);
        CHECK(story(world, run(world, 60)).starts_with("+target/gun#" + std::to_string(shot)));
    }
}

}  // namespace shapekit::test
