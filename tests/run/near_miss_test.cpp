#include <fmt/core.h>
#include <shapekit/query.h>
#include <shapekit/run.h>

#include <array>
#include <random>

#include "support/catch.h"

namespace shapekit::test {

TEST_CASE("a missed touch tells the first step at which the bodies were nearest", "[run]") {
    std::mt19937 dice(GENERATE(range(0U, 12U)));
    const auto any = [&](double most) {
        return most * (static_cast<double>(dice() % 2001) / 1000 - 1);
    };
    std::string comb;
    for (int i = -20; i < 20; ++i) comb += fmt::format("box 0.1 1 {} {} 1 1 0 ", 0.2 * i, any(2));
    const char* first = std::array{"ball", "plank", "comb"}.at(dice() % 3);
    const char* second = dice() % 2 == 0 ? "plank" : "comb";
    const std::string text = fmt::format(R"(steps: 300
shapes:
  ball: {{text: circle 0.3 0.2 0}}
  plank: {{text: box 6 0.4 1 0.5 1 1 0.3}}
  comb: {{text: {}}}
bodies:
  - {{name: a, shape: {}, type: kinematic, position: [-9, 1.5], velocity: [4, 0], angular_velocity: 2}}
  - {{name: b, shape: {}, type: kinematic, position: [0, 19]}}
expect: [{{touch: [a, b]}}]
)",
                                         comb, first, second);
    const std::vector<Override> changes{{"bodies.a.velocity.y", fmt::format("{}", any(1))},
                                        {"bodies.b.angular_velocity", fmt::format("{}", any(3))}};
    const Scene scene = *SceneFile::parse(text, "a.scene.yaml")->build(changes);
    Result<SceneRun> run = SceneRun::start(scene);
    std::pair<double, std::uint64_t> nearest{1e9, 0};
    REQUIRE(run->advance_to(scene.steps(), [&](const SceneRun& now) {
        const World& world = now.world();
        const double distance = collide(scene.body(0).shape, world.state(0).pose,
                                        scene.body(1).shape, world.state(1).pose)
                                    .distance;
        nearest = std::min(nearest, {distance, world.step_count()});
        return true;
    }));
    CHECK(run->expectations().at(0).amount == nearest.first);
    CHECK(run->expectations().at(0).step == nearest.second);
}

TEST_CASE("expectations judge every one of many static copies that they name", "[run]") {
    const Scene scene = *SceneFile::parse(R"(steps: 30
shapes: {ball: {text: circle 0.4 0 0}, tile: {text: box 1 1 0 0 1 1 0}}
bodies:
  - {name: tile, shape: tile, type: static, repeat: {count: 600, offset: [1, 0]}}
  - {name: ball, shape: ball, position: [500, 1]}
expect:
  - {touch: [ball, tile]}
  - {inside: "*", region: [400, 0, 550, 2]}
  - {at_rest: "*"}
  - {inside: tile, region: [0, -1, 550, 1]}
  - {touch: [ball, "tile#590"]}
)",
                                          "a.scene.yaml")
                             ->build();
    Result<SceneRun> run = SceneRun::start(scene);
    REQUIRE(run->advance_to(scene.steps()));
    const std::vector<ExpectationResult> results = run->expectations();
    for (std::size_t i = 0; i < 3; ++i) CHECK(results.at(i).met);
    CHECK(results.at(3).bodies == std::vector<std::string>{"tile#551"});
    CHECK(results.at(4).bodies == std::vector<std::string>{"ball", "tile#590"});
}

}  // namespace shapekit::test
