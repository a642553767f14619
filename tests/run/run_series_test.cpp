#include "run/run_series.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "support/catch.h"

namespace shapekit::test {
namespace {

/// Moving and static bodies in any order, with actions, filters, a path, a joint and particles.
SceneFile shuffled_yard(std::mt19937& dice, bool is_map) {
    std::vector<std::string> bodies{
        // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): long rows take two lines.
        "{name: tile, shape: box, type: static, position: [-6, -1], belongs_to: [1, 2], repeat: "
        "{count: 14, offset: [1, 0]}}",
        "{name: wall, shape: ell, type: static, position: [4, 0.5], restitution: 0.5}",
        "{name: coin, shape: ball, type: static, sensor: true, position: [1, 0.5], actions: [{at: "
        "0.3, remove: true}]}",
        "{name: ball, shape: ball, position: [-1, 1], velocity: [6, 0], collides_with: [1]}",
        "{name: crate, shape: box, position: [2.5, 0], repeat: {count: 2, offset: [0, 1]}}",
        "{name: hero, shape: ell, kind: player, position: [-4, 0.1], actions: [{at: 0, until: 1, "
        "walk: 2}]}",
        "{name: lift, shape: box, type: kinematic, position: [2, 4], path: {points: [[0, 0], [0, "
        "-2]], speed: 2}}"};
    for (std::size_t i = bodies.size(); i > 1; --i) std::swap(bodies[i - 1], bodies[dice() % i]);
    std::string text = fmt::format("steps: 40\n{}\n",
                                   is_map ? "view: map" : "terrain: {points: [[-9, 3], [-6, -1]]}");
    text +=
        "shapes: {ball: {text: circle 0.4 0 0}, box: {text: box 1 1 0 0 1 1 0},\n"
        "  ell: {text: box 1 1 0 0 1 1 0 box 0.5 1 0 1 1 1 0}}\n"
        "joints: [{type: distance, b: 'crate#1', anchor_a: [2.5, 3], anchor_b: [2.5, 1]}]\n"
        "emitters: [{name: gun, position: [0, 3], count: 5, speed: 8, spread: 3}]\nbodies:\n";
    for (const std::string& body : bodies) text += "  - " + body + "\n";
    return *SceneFile::parse(text, "yard.scene.yaml");
}

/// Runs the scene under each of the changes, all in one call.
void check_as_alone(RunSeries& series, const SceneFile& file, std::span<const Override> changes) {
    std::vector<Scene> scenes;
    for (const Override& change : changes) scenes.push_back(*file.build({&change, 1}));
    std::size_t taken = 0;
    series.run(scenes, [&](std::size_t place, const Result<RunOutcome>& outcome) {
        CAPTURE(changes[place].key, changes[place].value);
        Result<SceneRun> alone = SceneRun::start(scenes[place]);
        REQUIRE(alone->advance_to(scenes[place].steps()));
        CHECK(outcome->state_hash == alone->world().state_hash());
        CHECK(outcome->begins == alone->tally().begins);
        CHECK(outcome->ends == alone->tally().ends);
        ++taken;
    });
    CHECK(taken == scenes.size());
}

const std::atomic<bool> never_stop = false;

}  // namespace

TEST_CASE("runs that share a level are those that start by themselves", "[run]") {
    const unsigned seed = GENERATE(range(0U, 9U));
    CAPTURE(seed);
    std::mt19937 dice(seed);
    const bool is_map = seed % 3 == 0;
    const SceneFile file = shuffled_yard(dice, is_map);
    RunSeries series(Simd::best, {}, never_stop);
    const std::vector<Override> in_one_level{{"bodies.ball.velocity.x", "9"},
                                             {"gravity", is_map ? "3" : "[1, -30]"},
                                             {"bodies.crate.mass", "40"},
                                             {"rate", "45"},
                                             {"seed", "5"},
                                             {"bodies.coin.actions.0.at", "0.1"},
                                             {"bodies.hero.position.x", "-2.5"}};
    check_as_alone(series, file, in_one_level);
    CHECK(series.levels_built() == 1);

    const std::vector<Override> in_others{
        {"bodies.wall.position.x", "3.6"}, {"bodies.tile.friction", "0"},
        {"bodies.tile.friction", "0"},     {"bodies.tile.friction", "0"},
        {"bodies.tile.repeat.count", "7"}, {"bodies.ball.shape", "ell"},
        {"bodies.hero.type", "kinematic"}, {"units_per_meter", "2"}};
    check_as_alone(series, file, in_others);
}

TEST_CASE("small runs share a world if they have the same laws, over a level of any size",
          "[run]") {
    const SceneFile file = *SceneFile::parse(R"(steps: 40
shapes: {ball: {text: circle 0.4 0 0}, tile: {text: box 1 1 0 0 1 1 0}}
bodies:
  - {shape: ball, position: [1, 2], velocity: [3, 0]}
  - {shape: tile, type: static, repeat: {count: 2000, offset: [1, 0]}}
)",
                                             "floor.scene.yaml");
    RunSeries series(Simd::best, {}, never_stop);
    std::vector<Override> changes{
        {"bodies.ball.velocity.x", "9"}, {"steps", "25"}, {"bodies.ball.restitution", "1"}};
    check_as_alone(series, file, changes);
    check_as_alone(series, file, std::span(changes).first(1));
    CHECK(series.worlds_started() == 2);
    CHECK(series.levels_built() == 1);

    changes.insert(changes.begin() + 1, {{"rate", "30"}, {"bodies.tile.friction", "0"}});
    check_as_alone(series, file, changes);
    CHECK(series.worlds_started() == 2 + 3);
}

}  // namespace shapekit::test
