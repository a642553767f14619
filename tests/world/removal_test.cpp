#include "dynamics/joints/joints.h"
#include "playground.h"
#include "support/catch.h"

namespace shapekit::test {

TEST_CASE("an object that only the world owns outlasts its body", "[removal]") {
    World world = Playground::world(0);
    auto object = puppet();
    const std::weak_ptr<GameObject> watched = object;
    const BodyId id = *world.add({.shape = disc(1), .object = std::move(object)});
    world.remove(id);
    run(world, 3);
    REQUIRE(!watched.expired());
    CHECK(watched.lock()->state().removed);
}

TEST_CASE("a removed body keeps only its name and last state", "[removal]") {
    World world = Playground::world(GENERATE(0U, 1U, 2U));
    Playground draw(7);
    const std::size_t alive = world.alive_count();
    std::vector<std::pair<BodyId, BodyState>> gone;
    const auto table = std::make_shared<GroupFilterTable>(*GroupFilterTable::create(2));
    const auto stays =
        puppet([](Puppet& self, const Tick&) { self.mass_object().velocity = {1, 0}; });
    const auto pooled = puppet();
    for (int i = 0; i < 40; ++i) {
        BodySettings body = draw.body();
        body.filter.table = table;
        body.object = pooled;
        const BodyId id = *world.add(body);
        if (i == 2)
            *world.add({.shape = disc(1),
                        .type = BodyType::kinematic,
                        .pose = {{0, 99}},
                        .object = stays});
        run(world, 2);
        world.remove(id);
        gone.emplace_back(id, world.state(id));
        run(world, 1);
    }
    CHECK(world.alive_count() == alive + 1);
    CHECK(table.use_count() == 2);  // The object's own filter is the other.
    CHECK(pooled.use_count() == 1);
    CHECK_THAT(stays->state().pose.position.x, WithinAbs(38 * 3 / 60.0, 1e-4));
    for (const auto& [id, last] : gone) {
        const BodyState now = world.state(id);
        CHECK((now.removed && now.pose == last.pose && now.velocity == last.velocity &&
               now.elevation == last.elevation));
        CHECK(
            (world.name(id) == "body" && world.shape(id).pieces().empty() && world.mass(id) == 0));
    }
}

TEST_CASE("new bodies take the places of those that are gone", "[removal]") {
    const EngineSettings settings;
    Bodies bodies;
    for (int i = 0; i < 100; ++i) {
        const BodyType type = i % 2 == 0 ? BodyType::fixed : BodyType::dynamic;
        const BodyIndex body =
            bodies.add({.shape = block(1, 1 + i), .type = type, .friction = 1.0 * i}, settings,
                       Tuning(settings));
        bodies.remove(body);
        bodies.retire(body);
    }
    CHECK(bodies.owner.size() == 2);
    CHECK(bodies.pieces.size() == 2);
    CHECK(bodies.hulls.corners.size() == Hull::most_corners + 1);
}

TEST_CASE("so do those that had joints, and the joints' anchors", "[removal]") {
    const EngineSettings settings;
    Bodies bodies;
    Joints joints;
    for (JointIndex i = 0; i < 100; ++i) {
        const Vec2 at{1.0 * i, 0};
        const BodyIndex body =
            bodies.add({.shape = disc(1), .pose = {at}}, settings, Tuning(settings));
        joints.remove(joints.add({.b = body, .anchor_a = at, .anchor_b = at}, bodies), bodies);
        bodies.remove(body);
        joints.assemble(bodies);
        bodies.retire(body);
        joints.release_anchors(i, bodies);
    }
    CHECK(bodies.owner.size() == 2);
    CHECK(joints.whole_count() == 0);
    for (JointIndex i = 0; i < 100; ++i) CHECK(joints.state(i, bodies).anchor_b.x == i);
}

TEST_CASE("the hash still tells where a body was removed", "[removal]") {
    const auto hash_with_one_at = [](double x) {
        World world = weightless();
        world.remove(*world.add({.shape = disc(1), .pose = {{x, 0}}}));
        run(world, 2);
        return world.state_hash();
    };
    CHECK(hash_with_one_at(1) == hash_with_one_at(1));
    CHECK(hash_with_one_at(1) != hash_with_one_at(2));
}

}  // namespace shapekit::test
