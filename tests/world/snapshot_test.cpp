#include <shapekit/scene.h>

#include <array>
#include <thread>

#include "base/hash.h"
#include "playground.h"
#include "scene/actions.h"
#include "support/catch.h"
#include "support/command.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

/// Of all that a step shows.
std::uint64_t outcome_of_step(World& world) {
    if (!world.step()) return 0;
    std::vector<double> numbers;
    for (const Event& e : world.events())
        numbers.insert(numbers.end(), {static_cast<double>(e.type), 1.0 * e.a, 1.0 * e.b,
                                       static_cast<double>(e.particle_b), e.point.x, e.point.y,
                                       e.normal.x, e.depth, e.speed, e.impulse});
    for (const JointBreak& broken : world.breaks())
        numbers.insert(numbers.end(), {1.0 * broken.joint, broken.force.x});
    for (JointId id = 0; id < world.joint_count(); ++id)
        numbers.insert(numbers.end(),
                       {world.joint_state(id).force.y, world.joint_state(id).anchor_b.x});
    for (BodyId id = 0; id < world.body_count(); ++id) {
        const BodyState state = world.state(id);
        numbers.push_back((state.asleep ? 1 : 0) + (state.standing ? 2 : 0));
    }
    return hash_bytes(std::as_bytes(std::span(numbers)), world.state_hash());
}

using Meddler = std::function<void(World&)>;

/// Compares a run that is never saved with its stretches from snapshots, restored in any order into
/// the world that they are of, one with another past, a fresh one and an empty one.
void check_snapshots(const std::function<World()>& start, std::size_t steps,
                     const Meddler& meddle) {
    constexpr std::size_t stretch = 25;
    World plain = start();
    World saved = start();
    std::vector<std::uint64_t> expected;
    std::vector<Snapshot> snapshots;
    for (std::size_t i = 0; i < steps + stretch; ++i) {
        meddle(plain);
        meddle(saved);
        snapshots.push_back(saved.snapshot());
        expected.push_back(outcome_of_step(plain));
        REQUIRE(expected.back() != 0);
        if (outcome_of_step(saved) != expected.back()) FAIL("saving changed step " << i);
    }
    Playground draw(steps);
    for (std::size_t round = 0; round < 12; ++round) {
        World other = round % 4 == 2 ? start() : *World::create({.rate = 25, .threads = 2});
        if (round % 4 == 3) {
            *other.add({.shape = disc(1)});
            run(other, 1);
        }
        World& world = *std::array{&saved, &plain, &other, &other}[round % 4];
        const std::size_t first = round == 0 ? 0 : draw.below(steps);
        REQUIRE(world.restore(snapshots[first]));
        REQUIRE(world.step_count() == snapshots[first].step_count());
        for (std::size_t i = first; i < first + stretch; ++i) {
            if (outcome_of_step(world) != expected[i])
                FAIL("round " << round << " from " << first << " differs at " << i);
            meddle(world);
        }
        world.remove(draw.below(world.body_count()));  // A future that must leave no trace.
        *world.add(draw.body());
        run(world, 2);
    }
}

}  // namespace

TEST_CASE("a restored world goes on as it did, whatever is done to it", "[snapshot]") {
    const std::uint64_t seed = GENERATE(range(0U, 9U));
    CAPTURE(seed);
    check_snapshots([&] { return Playground::world(seed); }, 200,
                    [&](World& world) {
                        Playground draw(1000 * seed + world.step_count());
                        const bool rests = world.step_count() > 60 &&
                                           world.step_count() < 170;  // Some fall asleep.
                        while (!rests && draw.one_in(2)) draw.meddle(world);
                    });
}

TEST_CASE("a restored scene carries out its actions as it did", "[snapshot]") {
    const std::string name =
        GENERATE("bridge", "crates", "factory", "hills", "pinball", "platformer", "ragdoll");
    CAPTURE(name);
    const Scene scene = *load_scene(source_path("samples/scenes/" + name + ".scene.yaml"));
    check_snapshots([&] { return *scene.start(); }, 240, [](World&) {});
}

TEST_CASE("a restored script walks, jumps and answers hits as it did", "[snapshot]") {
    const std::uint64_t seed = GENERATE(range(0U, 3U));
    CAPTURE(seed);
    const auto script = std::make_shared<const Script>(std::vector<Action>{
        {.first_step = 5, .last_step = 90, .walk = 2},
        {.first_step = 40, .last_step = 120, .if_standing = true, .jump = 4},
        {.first_step = 60, .last_step = 60, .turn = Action::Turn{0, 3}, .fire = first_emitter_id},
        {.on_hit = "body", .force = Vec2{30, 0}},
        {.first_step = 100, .on_hit = "*", .remove = true}});
    const auto start = [&] {
        World world = Playground::world(seed);
        for (int i = 0; i < 5; ++i)
            *world.add({.shape = disc(0.4),
                        .pose = {{4.0 * i - 8, 0}},
                        .fixed_rotation = true,
                        .kind = Kind::player,
                        .object = Script::make_object(script, "hero", nullptr),
                        .step_height = 0.3});
        return world;
    };
    check_snapshots(start, 150, [](World&) {});
}

TEST_CASE("threads restore one snapshot, which outlives its world", "[snapshot]") {
    Snapshot snapshot;
    const auto play = [](World& world) {
        Playground draw(5);
        for (int i = 0; i < 20 && world.step(); ++i) draw.meddle(world);
        return world.state_hash();
    };
    std::uint64_t expected = 0;
    {
        World world = Playground::world(3);
        run(world, 10);
        snapshot = world.snapshot();
        expected = play(world);
    }
    std::array<std::uint64_t, 3> hashes{};
    std::vector<std::thread> threads;
    threads.reserve(hashes.size());
    for (std::uint64_t& hash : hashes)
        threads.emplace_back([&] {
            World world = *World::create();
            for (int i = 0; i < 3 && world.restore(snapshot); ++i) hash = play(world);
        });
    for (std::thread& thread : threads) thread.join();
    CHECK(hashes == std::array{expected, expected, expected});
}

TEST_CASE("snapshots share a level, though bodies come and go", "[snapshot]") {
    const auto table = std::make_shared<GroupFilterTable>(*GroupFilterTable::create(2));
    World world = *World::create();
    for (int i = 0; i < 500; ++i)
        *world.add({.shape = block(1, 1),
                    .type = BodyType::fixed,
                    .pose = {{1.0 * i, 0}},
                    .filter = {.table = table}});
    world.prepare();
    std::vector<Snapshot> snapshots{world.snapshot()};
    const long copies = table.use_count();
    for (BodyId tile = 0; tile < 10; ++tile) {
        *world.add({.shape = disc(0.4), .pose = {{20.0 + tile, 1}}});
        world.remove(tile);
        run(world, 1);
        snapshots.push_back(world.snapshot());
    }
    REQUIRE(world.restore(snapshots[0]));
    CHECK(table.use_count() == copies);
    CHECK(world.bodies_at({0, 0}) == std::vector<BodyId>{0});
}

TEST_CASE("a game object keeps its own state, and gets back the world's", "[snapshot]") {
    const auto start = [](const std::shared_ptr<Puppet>& object) {
        World world = *World::create({.terrain = {.points = {{-50, 0}, {50, 0}}}});
        *world.add(
            {.shape = block(1, 1), .pose = {{0, 0.7}}, .fixed_rotation = true, .object = object});
        return world;
    };
    const auto walks = [](Puppet& self, const Tick&) { self.walk(2); };
    const auto own = puppet(walks);
    World world = start(own);
    own->mass_object().force = {0, -90};
    const Snapshot snapshot = world.snapshot();
    run(world, 30);
    const std::uint64_t hash = world.state_hash();
    world.remove(0);
    run(world, 1);

    REQUIRE(world.restore(snapshot));
    CHECK(own->hits.size() == 1);
    CHECK(own->state().pose.position == Vec2{0, 0.7});
    CHECK(own->mass_object().force == Vec2{0, -90});
    CHECK_FALSE(world.add({.shape = disc(1), .object = own}));
    run(world, 30);
    CHECK(world.state_hash() == hash);
    CHECK(own->hits.size() == 2);

    const auto stand_in = puppet(walks);
    World fresh = start(stand_in);
    for (int i = 0; i < 2; ++i) {
        REQUIRE(fresh.restore(snapshot));
        run(fresh, 30);
        CHECK(fresh.state_hash() == hash);
        fresh.remove(0);
        run(fresh, 1);
    }
    CHECK(stand_in->hits.size() == 2);
    CHECK(own->hits.size() == 2);

    World without = start(nullptr);
    run(without, 3);
    const Result<void> refused = without.restore(snapshot);
    REQUIRE_FALSE(refused);
    CHECK(refused.error().message.starts_with("in the snapshot, body 0 has a game object"));
    CHECK(without.step_count() == 3);
}

TEST_CASE("a restore revives a world that has failed, but not from within a step", "[snapshot]") {
    World world = weightless();
    CHECK(world.restore({}).error().message == "the snapshot is empty");
    Snapshot snapshot;
    const auto object = puppet([&](Puppet& self, const Tick&) {
        CHECK_THROWS_AS(world.snapshot(), std::logic_error);
        CHECK_FALSE(world.restore(snapshot));
        self.walk(std::numeric_limits<double>::infinity());
    });
    *world.add({.shape = disc(1), .object = object});
    snapshot = world.snapshot();
    REQUIRE_FALSE(world.step());
    object->script = {};
    REQUIRE(world.restore(snapshot));
    CHECK(world.step());
}

TEST_CASE("the sample game loop shoots, and takes a mistake back", "[snapshot]") {
    const Outcome sample = run_program({tool_path().replace_filename("sample_game_loop")});
    CHECK(sample.code == 0);
    CHECK(sample.out ==
          "under the mouse: crate 2\n"
          "the shot hits crate 2 at x = 3.5\n"
          "a second later, the stack is 2 high\n"
          "rolled back to step 30, it is 3 high\n"
          "the same shot gives the same world\n");
}

}  // namespace shapekit::test
