#include <shapekit/run.h>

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
