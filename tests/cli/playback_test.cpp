#include <map>

#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/paths.h"
#include "support/skip.h"

namespace shapekit::test {
namespace {

/// By the names of the checks in playback_controls.js.
const std::map<std::string, std::string> page_scenes{{"names", R"(
shapes: {floor: {text: "box 20 1 0 -0.5 1 1 0"}, ball: {text: "circle 0.5 0 0"}}
bodies:
  - {name: floor, shape: floor, type: static}
  - {name: b20, shape: ball, position: [-6, 1]}
  - {name: b200, shape: ball, position: [-4, 1]}
  - {name: b201, shape: ball, position: [-2, 1]}
  - {name: copy, shape: ball, position: [0, 1], repeat: {count: 2, offset: [2, 0]}}
  - {name: copy cat, shape: ball, position: [4, 1]}
)"},
                                                     {"stack", R"(
shapes: {floor: {text: "box 40 1 0 -0.5 1 1 0"}, crate: {text: "box 1 1 0 0.5 1 1 0"}}
bodies:
  - {name: floor, shape: floor, type: static}
  - {shape: crate, position: [-3.3, 0], repeat: {count: [7, 7], offset: [1.1, 1]}}
  - {name: far, shape: crate, type: kinematic, position: [-15, 2], repeat: {count: 2, offset: [30, 0]}}
)"},
                                                     {"unmet", R"(
gravity: [0, 0]
shapes: {box: {text: "box 1 1 0 0 1 1 0"}, zone: {text: "box 12 1 0 0 1 1 0"}}
bodies:
  - {name: zone, shape: zone, type: static, sensor: true, position: [3, 1.5]}
  - name: long_long_long_long_long_long_long_long_long_long_long_end
    shape: box
    velocity: [0, 4]
    repeat: {count: 3, offset: [3, 0]}
    actions: [{at: 0.8, remove: true}]
emitters: [{name: spark, position: [0, -2], speed: 0.1, count: 3}]
expect: [{inside: "long*#2", region: [-1, -2, 7, 2]}]
)"}};

}  // namespace

TEST_CASE("a page keeps the number of a name that it has to cut", "[playback]") {
    const std::string name(300, 'n');
    const Outcome outcome = run_tool({"render", "-", "--to", "html", "-o", "-"}, {.input = R"(
steps: 1
shapes: {ball: {text: "circle 0.5 0 0"}}
bodies: [{shape: ball, repeat: {count: 2000, offset: [2, 0]}, name: )" + name + "}]"});
    REQUIRE(outcome.code == 0);
    CHECK(contains(outcome.out, "nn…#1999\""));
}

TEST_CASE("the page's controls work by mouse, keys and touch", "[playback][may-skip]") {
    const auto modules = node_modules("playwright-core");
    if (!modules) return;
    const TempFolder folder;
    std::vector<std::string> words{"node", source_path("tests/cli/playback_controls.js")};
    const auto add_page = [&](const std::string& name, const std::string& scene) {
        words.push_back(folder.path(name + ".html"));
        const Outcome drawn = run_tool({"render", scene, "--steps", "60", "-o", words.back()});
        INFO(drawn.err);
        REQUIRE(drawn.code == 0);
    };
    for (const auto& [name, scene] : page_scenes) {
        folder.write(name + ".scene.yaml", scene);
        add_page(name, folder.path(name + ".scene.yaml"));
    }
    add_page("map", source_path("samples/scenes/hills.scene.yaml"));
    const Outcome outcome = run_program(words, {.environment = {"NODE_PATH=" + modules->string()}});
    if (outcome.code == 77 || outcome.code == 127) {
        skip_without("Node.js and Chromium");
        return;
    }
    CAPTURE(outcome.out, outcome.err);
    CHECK(outcome.code == 0);
}

}  // namespace shapekit::test
