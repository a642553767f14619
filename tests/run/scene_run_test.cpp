#include <shapekit/run.h>

#include <cmath>

#include "support/catch.h"

namespace shapekit::test {
namespace {

/// A ball that lands at step 27 or so, and a crate that stands on the floor.
Scene drop_scene(std::span<const Override> changes = {}) {
    const Result<SceneFile> file = SceneFile::parse(R"(steps: 120
shapes:
  ball: {text: circle 0.5 0 0}
  crate: {text: box 1 1 0 0 1 1 0}
  floor: {text: box 20 1 0 0 1 1 0}
bodies:
  - {name: floor, shape: floor, type: static, position: [0, -0.5]}
  - {name: ball, shape: ball, position: [0, 1.5]}
  - {name: crate, shape: crate, position: [5, 0.5]}
expect:
  - {touch: [ball, floor]}
)",
                                                    "drop.scene.yaml");
    return *file->build(changes);
}

}  // namespace

TEST_CASE("a run stops where its observer says, and carries on to a world's state", "[run]") {
    const Scene scene = drop_scene();
    Result<SceneRun> run = SceneRun::start(scene);
    CHECK(run->advance_to(120, [](const SceneRun& now) { return now.world().step_count() < 5; }));
    CHECK(run->world().step_count() == 5);
    CHECK(complaint_line(run->expectations().at(0)).starts_with("drop.scene.yaml:11:5: error: "));

    CHECK(run->advance_to(120));
    CHECK(to_json(run->expectations().at(0), 60) ==
          R"({"expect": "touch", "line": 11, "met": true})");
    CHECK(run->tally().begins == 2);
    CHECK(run->world().name(run->tally().hardest.at(0).event.b) == "ball");
    CHECK(is_at_rest(run->world().state(1), 1));

    Result<World> world = scene.start();
    while (world->step_count() < 120) REQUIRE(world->step());
    CHECK(run->world().state_hash() == world->state_hash());
}

TEST_CASE("actions and expectations take up a body that has long been asleep", "[run]") {
    const std::string view = GENERATE("gravity: [0, 0]", "view: map\nterrain: {friction: 0}");
    const Result<SceneFile> file = SceneFile::parse(view + R"(
shapes: {ball: {text: circle 0.5 0 0}}
bodies:
  - {name: late, shape: ball, mass: 1, position: [0, 10], actions: [
      {at: 2, impulse: [1, 0]}, {at: 3, velocity: [0, 0]}, {at: 5, until: 5.5, force: [2, 0]}]}
  - {name: ghost, shape: ball, type: kinematic, position: [-4, 0], velocity: [1, 0], sensor: true}
  - {name: hit, shape: ball, mass: 1, actions: [
      {on_hit: ghost, until: 1, remove: true}, {on_hit: ghost, at: 1, force: [0, -60]}]}
  - {name: post, shape: ball, type: static, position: [5, 10]}
expect:
  - {at_rest: late, by: 1.9}
  - {at_rest: late, by: 2.5}
  - {at_rest: "l*", by: 4.9}
  - {inside: "[hl]*", region: [-1, -9, 0.51, 11]}
  - {touch: [post, late]}
  - {never_touch: [hit, "*st"]}
)",
                                                    "late.scene.yaml");
    Result<SceneRun> run = SceneRun::start(*file->build());
    REQUIRE(run->advance_to(360));
    CHECK(std::abs(run->world().state(0).velocity.x - 1) < 1e-4);
    CHECK(std::abs(run->world().state(2).velocity.y + 1) < 1e-4);
    const std::vector<ExpectationResult> results = run->expectations();
    CHECK(results.at(0).met);
    CHECK(results.at(1).step == 150);
    CHECK(results.at(2).met);
    CHECK(results.at(3).step == 151);
    CHECK(std::abs(results.at(3).amount - 1.24) < 0.02);
    CHECK(results.at(4).step == 360);
    CHECK(std::abs(results.at(4).amount - 2.25) < 0.02);
    CHECK(results.at(5).bodies == std::vector<std::string>{"hit", "ghost"});
}

TEST_CASE("a selection narrows the events, and not the tally", "[run]") {
    const std::vector<std::string> names =
        GENERATE(std::vector<std::string>{}, std::vector<std::string>{"b*"});
    Result<SceneRun> run = SceneRun::start(drop_scene(), {.persist_events = true});
    CHECK(run->select({.names = {"bal"}}) ==
          std::vector<std::string>{"'bal' matches no name in the scene; did you mean 'ball'?"});
    CHECK(run->select({.persist = false, .names = names}).empty());
    std::string seen;
    CHECK(run->advance_to(120, [&](const SceneRun& now) {
        for (const Event& event : now.events()) seen += now.world().name(event.b) + ' ';
        return true;
    }));
    CHECK(seen == (names.empty() ? "crate ball " : "ball "));
    CHECK(run->tally().begins == 2);
    CHECK(run->tally().persists > 0);
}

}  // namespace shapekit::test
