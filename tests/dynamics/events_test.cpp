// Events, sleep, and changes between steps.

#include "dynamics/rig.h"

namespace shapekit::test {
namespace {

/// Such as "+1 -30": the steps in which a pair began and ended.
std::string story(const Rig& rig, BodyIndex a, BodyIndex b) {
    std::string text;
    for (const Rig::Logged& event : rig.logged(a, b)) {
        if (event.phase == ContactPhase::persist) continue;
        text += (event.phase == ContactPhase::begin ? " +" : " -") + std::to_string(event.step);
    }
    return text.empty() ? text : text.substr(1);
}

BodyIndex add_crate(Rig& rig, Vec2 at) { return rig.add({.shape = slab(1, 1), .pose = {at}}); }

}  // namespace

TEST_CASE("a landing tells where, how fast and how hard", "[events]") {
    const double height = GENERATE(range(4.9, 5.1, 0.013));
    Rig rig;
    rig.floor();
    rig.add({.shape = ball(0.5), .pose = {{3, 0.5 + height}}});
    rig.run(200);
    REQUIRE(rig.log.size() == 1);
    const Rig::Logged& hit = rig.log[0];
    const double seconds = std::sqrt(height / 5);
    CHECK_THAT(hit.step - 0.5, WithinAbs(seconds * 60, 0.501));
    CHECK(length(hit.point - Vec2{3, 0}) < 0.005);
    CHECK(hit.normal == Vec2{0, 1});
    CHECK_THAT(hit.speed, WithinRel(10 * seconds, 0.005));
    CHECK_THAT(hit.impulse, WithinRel(std::numbers::pi / 4 * 10 * hit.step / 60, 1e-4));
    CHECK(hit.depth < 0.001);
}

TEST_CASE("a hit at the very end of a step is reported whole", "[events]") {
    const double restitution = GENERATE(0.0, 0.5);
    Rig rig(no_gravity);
    rig.add({slab(1, 10), BodyType::fixed});
    rig.add({.shape = GENERATE(ball(0.5), slab(1, 1)),
             .pose = {{-3, 0}},
             .velocity = {30, 0},
             .mass = 1,
             .restitution = restitution});
    rig.run(10);
    REQUIRE_FALSE(rig.log.empty());
    CHECK(rig.log[0].step == 4);
    CHECK(length(rig.log[0].point - Vec2{-0.5, 0}) < 0.005);
    CHECK_THAT(rig.log[0].impulse, WithinRel(30 * (1 + restitution), 1e-3));
}

TEST_CASE("the deepest overlap counts one that a scene starts with", "[events]") {
    Rig rig;
    rig.floor();
    add_crate(rig, {0, 0.4});
    rig.run();
    CHECK_THAT(rig.deepest().value_or(ContactEvent{}).depth, WithinAbs(0.1, 1e-6));
}

TEST_CASE("removing or filtering out a body ends its touch", "[events]") {
    const int when = GENERATE(30, 200);  // Awake, and asleep.
    Rig rig({0, -10}, true);
    bool filtered = false;
    rig.set_pair_rule(
        [&](BodyIndex, BodyIndex) { return filtered ? PairMode::ignore : PairMode::solid; });
    rig.floor();
    add_crate(rig, {0, 0.5});
    rig.run(when - 1);
    const BodyIndex changed = GENERATE(0U, 1U);
    filtered = GENERATE(false, true);
    if (filtered) {
        rig.refilter(changed);
    } else {
        rig.remove(changed);
    }
    rig.run(30);
    CHECK(story(rig, 0, 1) == "+1 -" + std::to_string(when));
    CHECK((rig.at(1).y < 0) == (filtered || changed == 0));
}

TEST_CASE("a change of filter that changes nothing gives no event", "[events]") {
    Rig rig({0, -10}, true);
    rig.floor();
    add_crate(rig, {0, 0.5});
    rig.run(100);
    rig.refilter(GENERATE(0U, 1U));
    rig.run(100);
    CHECK(story(rig, 0, 1) == "+1");
}

TEST_CASE("a compound crosses a sensor once, unhindered", "[events]") {
    Rig rig(no_gravity);
    rig.add({.shape = slab(2, 4), .type = BodyType::fixed, .sensor = true});
    rig.add({.shape = compound({circle(0.5, {-0.4, 0}), circle(0.5, {0.4, 0})}),
             .pose = {{-5.025, 0}},
             .velocity = {3, 0}});
    rig.run(200);
    CHECK(story(rig, 0, 1) == "+63 -139");
    CHECK(rig.velocity(1) == Vec2{3, 0});
}

TEST_CASE("a thin sensor sees a shot, unless a wall stops it first", "[events]") {
    const bool walled = GENERATE(false, true);
    Rig rig(no_gravity);
    rig.add({.shape = slab(0.1, 4), .type = BodyType::fixed, .sensor = true});
    rig.add(
        {.shape = GENERATE(ball(0.1), slab(0.1, 0.1)), .pose = {{-7.5, 0}}, .velocity = {300, 0}});
    if (walled) rig.add({slab(0.1, 4), BodyType::fixed, {{-1, 0}}});
    rig.run(10);
    CHECK(story(rig, 0, 1) == (walled ? "" : "+2 -3"));
}

TEST_CASE("sleep ends nothing", "[events]") {
    Rig rig({0, -10}, true);
    rig.floor();
    rig.add({.shape = slab(4, 2), .type = BodyType::fixed, .pose = {{0, 1.1}}, .sensor = true});
    add_crate(rig, {0, 0.5});
    rig.run(600);
    CHECK(rig.state(2).asleep);
    CHECK(story(rig, 0, 2) == "+1");
    CHECK(story(rig, 1, 2) == "+1");
    CHECK(rig.log.size() == 2);
}

TEST_CASE("resting contacts do not flicker", "[events]") {
    Rig rig;
    rig.floor();
    rig.pyramid(20);
    rig.run(600);
    CHECK(rig.log.size() == 20 + 3 * 190);
    CHECK(rig.log.back().step == 1);
}

TEST_CASE("kinematic bodies give events with everything, and are not pushed", "[events]") {
    Rig rig(no_gravity, true);
    rig.add({slab(1, 1), BodyType::kinematic, {{-2.01, 0}}, {6, 0}});
    rig.add({slab(1, 1), BodyType::fixed});
    rig.add({slab(1, 1), BodyType::fixed, {{0, 0.5}}});
    rig.add({slab(1, 1), BodyType::kinematic, {{3, 0}}});
    add_crate(rig, {6, 0});
    rig.run(120);
    CHECK(story(rig, 0, 1) == "+11 -31");
    CHECK(story(rig, 0, 3) == "+41 -61");
    CHECK(story(rig, 0, 4) == "+71");
    CHECK(story(rig, 1, 2).empty());
    CHECK(rig.velocity(0) == Vec2{6, 0});
}

TEST_CASE("pairs that stay in touch persist every step, asleep too", "[events]") {
    Rig rig({.gravity = {0, -10}, .persist_events = true});
    rig.floor();
    rig.add({.shape = compound({box(1, 1, {-1, 0}), box(1, 1, {1, 0})}), .pose = {{0, 0.5}}});
    rig.run(100);
    REQUIRE(rig.log.size() == 100);
    CHECK(story(rig, 0, 1) == "+1");
    CHECK_THAT(rig.log.back().impulse, WithinRel(2 * 10 / 60.0, 0.01));
}

TEST_CASE("a pile sleeps whole and wakes whole", "[events]") {
    Rig rig({0, -10}, true);
    rig.floor();
    const BodyIndex top = rig.pyramid(6);
    const BodyIndex bystander = add_crate(rig, {20, 0.5});
    rig.run(120);
    REQUIRE(rig.state(1).asleep);
    const Vec2 before = rig.at(top);

    rig.add({.shape = ball(0.2), .pose = {{0, 7}}});
    rig.run(30);
    CHECK_FALSE(rig.state(1).asleep);
    CHECK(rig.state(bystander).asleep);
    CHECK(length(rig.at(top) - before) < 0.002);
}

TEST_CASE("a platform that starts to move carries its sleeping load", "[events]") {
    Rig rig({0, -10}, true);
    rig.add({slab(10, 1), BodyType::kinematic, {{0, -0.5}}});
    add_crate(rig, {0, 0.5});
    rig.run(120);
    REQUIRE(rig.state(1).asleep);
    rig.set_velocity(0, {0.005, 0}, 0);
    rig.run(600);
    CHECK_THAT(rig.at(1).x, WithinAbs(0.05, 0.001));
}

TEST_CASE("a slow body in empty space sleeps only if it is damped", "[events]") {
    Rig rig(no_gravity, true);
    rig.add({.shape = ball(1), .velocity = {0.001, 0}});
    rig.add({.shape = ball(1), .pose = {{0, 5}}, .velocity = {1, 0}, .damping = 1});
    rig.run(600);
    CHECK_THAT(rig.at(0).x, WithinRel(0.01, 1e-4));
    CHECK(rig.state(1).asleep);
}

TEST_CASE("bodies that are added or moved later meet what is there", "[events]") {
    Rig rig(no_gravity, true);
    add_crate(rig, {});
    add_crate(rig, {10, 0});
    rig.run(60);
    rig.add({.shape = ball(1), .type = BodyType::fixed, .sensor = true});
    rig.run(10);
    rig.set_pose(0, {{11, 0}});
    rig.run(10);
    CHECK(story(rig, 0, 2) == "+61 -71");
    CHECK(story(rig, 0, 1) == "+71");
}

}  // namespace shapekit::test
