#include <shapekit/query.h>

#include <set>

#include "playground.h"
#include "scene/actions.h"
#include "support/catch.h"

// Changes to a running world, from between its steps and from its game objects.

namespace shapekit::test {
namespace {

struct Caller : GameObject {
    void update(const Tick& /*tick*/) override {
        if (before) before(*this);
    }
    void on_hit(const Hit& hit) override {
        if (after) after(hit);
    }

    std::function<void(GameObject&)> before;
    std::function<void(const Hit&)> after;
};

using BodyPairs = std::set<std::pair<BodyId, BodyId>>;

double distance_between(const World& world, BodyId a, BodyId b) {
    const BodyState one = world.state(a);
    const Pose other = world.state(b).pose;
    if (one.removed || length(one.pose.position - other.position) > 3) return 1;
    return collide(world.shape(a), one.pose, world.shape(b), other).distance;
}

/// Follows the events, and checks that each contact begins and ends in turn.
class Ledger {
public:
    void step(World& world) {
        for (const Event& e : run(world, 1)) {
            if (is_emitter(e.b)) continue;
            BodyPairs& open = e.sensor ? sensing : touching;
            if (e.type == EventType::begin ? !open.emplace(e.a, e.b).second
                                           : open.erase({e.a, e.b}) == 0)
                FAIL("out of turn: " << e.a << " and " << e.b << " at " << world.step_count());
        }
    }

    BodyPairs touching;
    BodyPairs sensing;
};

/// Walkers that change the world as they are updated and hit.
void add_meddlers(World& world, Playground& draw, const bool& is_on) {
    for (int i = 0; i < 6; ++i) {
        const auto object = std::make_shared<Caller>();
        object->before = [&](GameObject& self) {
            self.walk(1);
            if (is_on && draw.one_in(6)) draw.meddle(world);
        };
        object->after = [&](const Hit& hit) {
            (void)world.apply_impulse(hit.other, hit.normal, hit.point);
            if (is_on) draw.meddle(world);
        };
        *world.add({.shape = disc(0.4), .pose = draw.pose(), .object = object, .step_height = 0.2});
    }
}

}  // namespace

TEST_CASE("contacts begin and end in turn, whoever changes the world", "[meddling]") {
    const std::uint64_t seed = GENERATE(range(0U, 18U));
    CAPTURE(seed);
    World world = Playground::world(seed);
    Playground draw(seed + 50);
    bool is_on = true;
    add_meddlers(world, draw, is_on);
    Ledger ledger;
    for (int i = 0; i < 200; ++i) {
        while (draw.one_in(3)) draw.meddle(world);
        ledger.step(world);
    }
    is_on = false;
    CHECK(!ledger.touching.empty());
    for (BodyId id = 0; id < world.body_count(); ++id) world.remove(id);
    ledger.step(world);
    CHECK((ledger.touching.empty() && ledger.sensing.empty()));
}

TEST_CASE("sensors find just the fixed bodies that are there now", "[meddling]") {
    Playground draw(GENERATE(range(0U, 4U)));
    World world = weightless();
    for (int i = 0; i < 230; ++i)
        *world.add({.shape = draw.shape(),
                    .type = i < 200 ? BodyType::fixed : BodyType::dynamic,
                    .pose = {{draw.within(-12, 12), draw.within(-2, 8)}},
                    .sensor = i >= 200});
    Ledger ledger;
    for (int round = 0; round < 60; ++round) {
        const BodyId id = draw.below(200);
        REQUIRE(world.set_pose(id, {{draw.within(-12, 12), draw.within(-2, 8)}, 1}));
        REQUIRE(world.set_pose(200 + draw.below(30), {world.state(id).pose.position}));
        if (draw.one_in(4)) world.remove(draw.below(200));
        ledger.step(world);
        for (BodyId a = 0; a < 200; ++a) {
            for (BodyId b = 200; b < 230; ++b) {
                const double gap = distance_between(world, a, b);
                if (ledger.sensing.contains({a, b}) ? gap > 0.02 : gap == 0)
                    FAIL(a << " and " << b << " are " << gap << " apart in round " << round);
            }
        }
    }
    CHECK(ledger.sensing.size() > 30);
}

TEST_CASE("on a map, a fixed sensor that is changed keeps its sleepers until it leaves them",
          "[meddling]") {
    World world = *World::create({.view = View::map});
    const BodyId zone =
        *world.add({.name = "zone", .shape = disc(2), .type = BodyType::fixed, .sensor = true});
    *world.add({.name = "crate",
                .shape = block(1, 1),
                .type = GENERATE(BodyType::kinematic, BodyType::dynamic)});
    run(world, 90);
    REQUIRE(world.set_filter(zone, {}));
    CHECK(story(world, run(world, 90)).empty());
    REQUIRE(world.set_pose(zone, {{0.5, 0}}));
    CHECK(story(world, run(world, 90)).empty());
    REQUIRE(world.set_pose(zone, {}, 5));
    CHECK(story(world, run(world, 90)) == "-zone/crate");
    REQUIRE(world.set_pose(zone, {}, 0));
    CHECK(story(world, run(world, 90)) == "+zone/crate");
}

TEST_CASE("when a level is indexed changes no result", "[meddling]") {
    const std::uint64_t seed = GENERATE(range(0U, 9U));
    const auto play = [&](bool prepares) {
        World world = Playground::world(seed);
        Playground draw(seed);
        const bool is_on = true;
        add_meddlers(world, draw, is_on);
        for (int i = 0; i < 150; ++i) {
            if (draw.one_in(3)) (void)world.set_pose(draw.below(60), draw.pose());
            if (prepares) world.prepare();
            run(world, 1);
        }
        return world.state_hash();
    };
    CHECK(play(true) == play(false));
}

TEST_CASE("a push from on_hit holds for a body with a scene's actions", "[meddling]") {
    const auto script =
        std::make_shared<const Script>(std::vector<Action>{{.on_hit = "*", .impulse = Vec2{1, 0}}});
    World world = weightless();
    const auto fan = std::make_shared<Caller>();
    fan->after = [&](const Hit& hit) { REQUIRE(world.apply_impulse(hit.other, {0, 2})); };
    const bool fan_first = GENERATE(false, true);
    for (const bool is_fan : {fan_first, !fan_first})
        *world.add({.name = "body",
                    .shape = disc(1),
                    .mass = 1,
                    .sensor = is_fan,
                    .object = is_fan ? fan : Script::make_object(script, "ball", nullptr)});
    run(world, 2);
    CHECK(world.state(fan_first ? 1 : 0).velocity == Vec2{1, 2});
}

TEST_CASE("a game object cannot step, and one that throws leaves the world whole", "[meddling]") {
    World world = weightless();
    std::array<int, 3> updates{};
    std::array<std::shared_ptr<Caller>, 3> objects;
    for (std::size_t i = 0; i < objects.size(); ++i) {
        objects.at(i) = std::make_shared<Caller>();
        objects.at(i)->before = [&, i](GameObject& /*self*/) {
            CHECK_FALSE(world.step());
            if (++updates.at(i) == 1 && i == 1) throw std::runtime_error("in update");
        };
        *world.add({.shape = disc(1), .sensor = true, .object = objects.at(i)});
    }
    objects[0]->after = [](const Hit& /*hit*/) { throw std::runtime_error("in on_hit"); };
    const BodyId gone = *world.add({.shape = disc(1), .pose = {{9, 0}}});
    world.remove(gone);
    CHECK_THROWS_AS(world.step(), std::runtime_error);
    CHECK_THROWS_AS(world.step(), std::runtime_error);
    run(world, 2);
    CHECK(world.step_count() == 3);
    CHECK(updates == std::array{3, 4, 3});
    CHECK(world.shape(gone).pieces().empty());
}

}  // namespace shapekit::test
