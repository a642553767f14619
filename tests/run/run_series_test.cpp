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

/// Its hash and its events.
std::string story_of(SceneRun& run, std::uint64_t steps) {
    std::string story;
    REQUIRE(run.advance_to(steps, [&](const SceneRun& now) {
        for (const Event& event : now.events())
            story += fmt::format("{} {} {}, ", event.a, event.b, event.impulse);
        return true;
    }));
    return story + std::to_string(run.world().state_hash());
}

void check_as_alone(RunSeries& series, const SceneFile& file, const Override& change) {
    CAPTURE(change.key, change.value);
    const Scene scene = *file.build(std::span(&change, 1));
    Result<SceneRun> alone = SceneRun::start(scene);
    CHECK(story_of(**series.start(scene), scene.steps()) == story_of(*alone, scene.steps()));
}

}  // namespace

TEST_CASE("runs that share a level are those that start by themselves", "[run]") {
    const unsigned seed = GENERATE(range(0U, 9U));
    CAPTURE(seed);
    std::mt19937 dice(seed);
    const bool is_map = seed % 3 == 0;
    const SceneFile file = shuffled_yard(dice, is_map);
    RunSeries series({});
    for (const Override& change : std::vector<Override>{{"bodies.ball.velocity.x", "9"},
                                                        {"gravity", is_map ? "3" : "[1, -30]"},
                                                        {"bodies.crate.mass", "40"},
                                                        {"rate", "45"},
                                                        {"seed", "5"},
                                                        {"bodies.coin.actions.0.at", "0.1"},
                                                        {"bodies.hero.position.x", "-2.5"}})
        check_as_alone(series, file, change);
    CHECK(series.levels_built() == 1);

    for (const Override& change : std::vector<Override>{{"bodies.wall.position.x", "3.6"},
                                                        {"bodies.tile.friction", "0"},
                                                        {"bodies.tile.friction", "0"},
                                                        {"bodies.tile.friction", "0"},
                                                        {"bodies.tile.repeat.count", "7"},
                                                        {"bodies.ball.shape", "ell"},
                                                        {"bodies.hero.type", "kinematic"},
                                                        {"units_per_meter", "2"}})
        check_as_alone(series, file, change);
}

}  // namespace shapekit::test
