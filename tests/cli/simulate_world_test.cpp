#include "cli/simulating.h"
#include "support/folder.h"

namespace shapekit::test {
namespace {

// The simulate cases of tests/cases/faults.json, by their ids.

TEST_CASE("end-event-on-removal", "[simulate]") {
    const std::string effect = GENERATE("remove: true", "collides_with: []");
    const Json result = report(basic_shapes + fmt::format(R"(steps: 60
bodies:
  - {{name: floor, shape: floor, type: static}}
  - {{name: box, shape: crate, position: [0, 0.5], actions: [{{at: 0.4833, {}}}]}})",
                                                          effect));
    CHECK(story(result) == "1 begin floor box, 30 end floor box");
    CHECK(body_of(result, "box").contains("removed") == (effect == "remove: true"));
}

TEST_CASE("compound-enters-sensor-once", "[simulate]") {
    const Json result = report(R"(steps: 200
gravity: [0, 0]
shapes: {gate: {text: box 2 4 0 0 1 1 0}, pair: {text: circle 0.5 -0.4 0 circle 0.5 0.4 0}}
bodies:
  - {shape: gate, type: static, sensor: true}
  - {shape: pair, position: [-5.025, 0], velocity: [3, 0]})");
    REQUIRE(result["events"].size() == 2);
    CHECK_THAT(number(result["events"][0]["step"]), WithinAbs(63.5, 0.5));
    CHECK_THAT(number(result["events"][1]["step"]), WithinAbs(139.5, 0.5));
    CHECK(result["events"][0]["sensor"] == true);
    CHECK(result["bodies"][1]["velocity"] == Json{3, 0});
}

TEST_CASE("sleep-keeps-sensor-contact", "[simulate]") {
    const Json result = report(basic_shapes + R"(  zone: {text: box 4 2 0 1.1 1 1 0}
bodies:
  - {name: floor, shape: floor, type: static}
  - {name: zone, shape: zone, type: static, sensor: true}
  - {name: box, shape: crate, position: [0, 0.5]})");
    CHECK(story(result) == "1 begin floor box, 1 begin zone box");
    CHECK(body_of(result, "box")["asleep"] == true);
}

TEST_CASE("slide-over-tile-seams", "[simulate]") {
    const Json result = report(basic_shapes + R"(  small: {text: box 0.8 0.8 0 0.4 1 1 0}
steps: 180
bodies:
  - {shape: crate, type: static, friction: 0, position: [0, -0.5], repeat: {count: 20, offset: [1, 0]}}
  - {name: box, shape: small, friction: 0, velocity: [5, 0]})",
                               {"--events", "persist"});
    const Json box = body_of(result, "box");
    CHECK_THAT(number(box["position"][0]), WithinAbs(15, 0.05));
    CHECK_THAT(number(box["position"][1]), WithinAbs(0, 0.02));
    CHECK_THAT(number(box["velocity"][0]), WithinAbs(5, 0.01));
    CHECK_THAT(number(box["angle"]), WithinAbs(0, 0.01));
    const auto snags = [](const Json& event) {
        return number(event["impulse"]) > 0 && std::abs(number(event["normal"][0])) > 0.01;
    };
    CHECK(std::count_if(result["events"].begin(), result["events"].end(), snags) == 0);
}

TEST_CASE("bullet-thin-wall", "[simulate]") {
    const int steps = GENERATE(2, 3, 10);
    const Json result = report(fmt::format(R"(steps: {}
gravity: [0, 0]
shapes: {{wall: {{text: box 0.1 10 0 0 1 1 0}}, shot: {{text: circle 0.1 0 0}}}}
bodies: [{{shape: wall, type: static}}, {{shape: shot, position: [-7.5, 0], velocity: [300, 0]}}])",
                                           steps));
    if (steps > 2) CHECK(result["summary"]["begin"] == 1);
    CHECK_THAT(number(result["bodies"][1]["position"][0]), WithinAbs(-0.15, 0.02));
}

TEST_CASE("same-subgroup-never-collides", "[simulate]") {
    const auto [first, second, begins] = GENERATE(table<int, std::string, int>({
        {0, "table: t, group_id: 1, sub_group: 0", 0},
        {0, "table: t, group_id: 1, sub_group: 1", 0},
        {1, "table: t, group_id: 1, sub_group: 0", 0},
        {0, "table: t, group_id: 1, sub_group: 2", 1},
        {0, "table: t, group_id: 2, sub_group: 0", 1},
        {0, "table: t, group_id: 2, sub_group: 1", 1},
        {0, "table: u, group_id: 1, sub_group: 2", 0},
    }));
    CAPTURE(first, second);
    const Json result = report(basic_shapes + fmt::format(R"(steps: 1
filters: {{t: &t {{sub_groups: 3, disabled: [[0, 1]]}}, u: *t}}
bodies:
  - {{shape: ball, filter: {{table: t, group_id: 1, sub_group: {}}}}}
  - {{shape: ball, position: [0.75, 0], filter: {{{}}}}})",
                                                          first, second));
    CHECK(result["summary"]["begin"] == begins);
}

TEST_CASE("actions move a body as their numbers say", "[simulate]") {
    const auto [actions, x, y, spin] = GENERATE(table<std::string, double, double, double>({
        {"{at: 0, until: 0.5, force: [8, 0]}", 2, 0, 0},
        {"{at: 0.25, force: [120, 0]}, {at: 0.25, force: [0, 240]}", 1, 2, 0},
        {"{until: 0.5, acceleration: [0, 4]}", 0, 2, 0},
        {"{at: 0.5, impulse: [2, 4]}", 1, 2, 0},
        {"{at: 0.5, impulse: [2, 0]}, {at: 0.1, velocity: [3, 3]}", 4, 3, 0},
        {"{until: 1, torque: 1}", 0, 0, 3},
        {"{turn: {yaw: 1.5707963}}, {at: 0.5, until: 1, walk: 2}", 0, 2, 0},
        {"{at: 1, impulse: [1, 1]}", 0, 0, 0},
    }));
    CAPTURE(actions);
    const Json body = report(
        basic_shapes +
        fmt::format(
            "gravity: [0, 0]\nduration: 1\nbodies: [{{shape: crate, mass: 2, actions: [{}]}}]",
            actions))["bodies"][0];
    CHECK_THAT(number(body["velocity"][0]), WithinAbs(x, 1e-3));
    CHECK_THAT(number(body["velocity"][1]), WithinAbs(y, 1e-3));
    CHECK_THAT(number(body["angular_velocity"]), WithinAbs(spin, 1e-3));
}

TEST_CASE("an action on a hit answers the names that it matches, in its time", "[simulate]") {
    const auto [when, is_removed] =
        GENERATE(table<std::string, bool>({{"on_hit: gr*", true},
                                           {"on_hit: crate", false},
                                           {"on_hit: ground, at: 1.5", false},
                                           {"on_hit: ground, until: 0.5", false}}));
    CAPTURE(when);
    const Json result =
        report(drop, {"--set", "bodies.ball.actions=[{remove: true, " + when + "}]"});
    CHECK(body_of(result, "ball").contains("removed") == is_removed);
}

TEST_CASE("emitters fire at the start, when told or in a stream", "[simulate]") {
    const auto [emitter, actions, count] = GENERATE(table<std::string, std::string, int>({
        {"count: 5", "", 5},
        {"count: 5", "{at: 0.2, fire: e}, {at: 0.4, fire: e}", 10},
        {"count: 5", "{at: 2, fire: e}", 0},
        {"per_second: 30", "", 30},
        {"per_second: 30, count: 5", "", 35},
    }));
    CAPTURE(emitter, actions);
    const Json result = report(basic_shapes + fmt::format(R"(duration: 1
gravity: [0, 0]
bodies: [{{shape: ball, position: [0, 5], actions: [{}]}}]
emitters: [{{name: e, speed: 5, {}}}])",
                                                          actions, emitter));
    CHECK(result["particles"] == Json{{"emitted", count}, {"alive", count}});
    CHECK(result["bodies"].size() == 1);
}

TEST_CASE("a particle's name is escaped whole", "[simulate]") {
    const std::string scene = basic_shapes + R"(steps: 30
gravity: [0, 0]
bodies: [{name: wall, shape: crate, type: static, position: [2, 0]}]
emitters: [{name: 'a,"b', speed: 10, reaction: vanish}])";
    const Json event = report(scene, {"--only", "a*"})["events"][0];
    CHECK(event["b"] == "a,\"b#0");
    CHECK(event["pair"] == "particle/terrain");
    CHECK(
        contains(simulate(scene, {"--format", "csv"}).out, R"(,wall,"a,""b#0",particle/terrain,)"));
}

TEST_CASE("the side-view samples do what they say", "[simulate]") {
    const Json crates = sample_report("crates.scene.yaml", {"--only", "ball"});
    CHECK(contains(story(crates), "begin crate#2 ball"));
    CHECK(contains(story(crates), "begin goal ball"));

    const Json level = sample_report("platformer.scene.yaml");
    for (const char* coin : {"coin#0", "coin#1", "coin#2"})
        CHECK(body_of(level, coin).contains("removed"));
    CHECK(!body_of(level, "hero").contains("removed"));
    CHECK(contains(story(level), "begin hero flag"));
    const Json clumsy = sample_report(
        "platformer.scene.yaml", {"--set", "bodies.hero.actions.1.jump=0", "--set", "expect=[]"});
    CHECK(body_of(clumsy, "hero").contains("removed"));
}

TEST_CASE("the factory sample needs its lift, ice, conveyor, ledges and step", "[simulate]") {
    const Json level = sample_report("factory.scene.yaml");
    CHECK(body_of(level, "hero")["standing"] == true);
    for (const char* change :
         {"lift.path.wait=1", "ice.friction=1", "conveyor.surface_velocity.x=0",
          "ledge.one_way=false", "hero.step_height=0.1", "hero.max_slope=0.3"}) {
        CAPTURE(change);
        CHECK(run_tool({"simulate", source_path("samples/scenes/factory.scene.yaml"), "--set",
                        fmt::format("bodies.{}", change)})
                  .code == 1);
    }
}

const std::string hero_shapes =
    basic_shapes + R"(  hero: {text: circle 0.4 0 0.4  box 0.8 1 0 0.9 1 1 0  circle 0.4 0 1.4}
)";

TEST_CASE("a hero who walks on a moving platform adds its speed to the platform's", "[simulate]") {
    const Json hero = body_of(report(hero_shapes + R"(duration: 2
bodies:
  - {shape: floor, type: kinematic, velocity: [3, 0], friction: 1}
  - {name: hero, shape: hero, kind: player, fixed_rotation: true, friction: 1, velocity: [3, 0],
     actions: [{until: 2, walk: 2}]})"),
                              "hero");
    CHECK_THAT(number(hero["velocity"][0]), WithinAbs(5, 1e-5));
    CHECK_THAT(number(hero["position"][0]), WithinAbs(10, 1e-4));
    CHECK(hero["standing"] == true);
}

TEST_CASE("a flipper strikes the ball, by turns or by its angular velocity", "[simulate]") {
    const std::string actions =
        GENERATE("{at: 0.2, until: 0.3, turn: {yaw: 0.1}}",
                 "{at: 0.2, angular_velocity: 6}, {at: 0.3, angular_velocity: 0}");
    const Json result = report(fmt::format(R"(duration: 0.35
shapes: {{bat: {{text: box 2 0.2 1 0 1 1 0}}, ball: {{text: circle 0.15 0 0}}}}
bodies:
  - {{name: flipper, shape: bat, type: kinematic, actions: [{}]}}
  - {{name: ball, shape: ball, position: [1.6, 0.25]}})",
                                           actions));
    CHECK_THAT(number(body_of(result, "flipper")["angle"]), WithinAbs(0.6, 1e-6));
    CHECK(number(body_of(result, "ball")["velocity"][1]) > 2);
    CHECK(result["deepest_overlap"].value("depth", 0.0) < 0.005);
}

TEST_CASE("a jump in mid-air gets one warning, and a grounded one does not happen", "[simulate]") {
    const auto [jump, code, warnings] = GENERATE(table<std::string, int, bool>({
        {"at: 0.4", 0, false},
        {"at: 0.6", 0, true},
        {"at: 0.6, until: 0.65", 0, true},
        {"at: 0.6, if: airborne", 0, false},
        {"at: 0.6, until: 0.9, if: grounded", 1, false},
        {"at: 0.4, until: 3, if: grounded", 0, false},
    }));
    CAPTURE(jump);
    const Outcome outcome = simulate(hero_shapes + fmt::format(R"(duration: 4
gravity: [0, -30]
bodies:
  - {{name: near, shape: floor, type: static, position: [-3, 0]}}
  - {{name: far, shape: floor, type: static, position: [11.5, 0]}}
  - {{name: hero, shape: hero, kind: player, fixed_rotation: true,
      actions: [{{until: 2, walk: 5}}, {{{}, jump: 14}}]}}
expect: [{{ends_inside: hero, region: [7, -0.01, 14, 0.01]}}, {{at_rest: hero, by: 3.1}}])",
                                                               jump));
    CHECK(outcome.code == code);
    CHECK(contains(outcome.err, "'hero' jumped in mid-air at step 37 (0.6 s)") == warnings);
    CHECK(outcome.err.find("mid-air") == outcome.err.rfind("mid-air"));
    CHECK(contains(outcome.err, "'hero' ended at (") == (code == 1));
}

TEST_CASE("a batch says which of its runs jumped in mid-air", "[simulate]") {
    const TempFolder folder;
    const std::string path = folder.write("a.scene.yaml", hero_shapes + R"(duration: 1
bodies:
  - {shape: floor, type: static}
  - {name: hero, shape: hero, position: [0, 1], actions: [{at: 0, jump: 5}]})");
    const Outcome outcome =
        run_tool({"batch", path, "--set", "bodies.hero.actions.0.at=0.1,0.9", "--format", "jsonl"});
    CHECK(outcome.code == 0);
    const std::size_t second = outcome.out.find('\n');
    CHECK(contains(outcome.out.substr(0, second), "warning: 'hero' jumped in mid-air at step 7"));
    CHECK(contains(outcome.out.substr(second), "passed"));
    CHECK(!contains(outcome.out.substr(second), "message"));
}

TEST_CASE("a grounded jump waits for the ground, from the first step on", "[simulate]") {
    const auto [height, speed] = GENERATE(table<double, double>({{0, -1}, {0.45, 2}, {5, -6}}));
    const Json hero = report(hero_shapes + fmt::format(R"(duration: 0.6
bodies:
  - {{shape: hero, position: [0, {}], actions: [{{until: 0.5, jump: 5, if: grounded}}]}}
  - {{shape: floor, type: static}})",
                                                       height))["bodies"][0];
    CHECK_THAT(number(hero["velocity"][1]), WithinAbs(speed, height == 0.45 ? 0.17 : 1e-4));
    CHECK(hero["standing"] == false);
}

TEST_CASE("a velocity may be an angle and a speed", "[simulate]") {
    const Json result = report(basic_shapes + R"(gravity: [0, 0]
steps: 2
bodies:
  - {name: shot, shape: ball, velocity: {angle: 0.1, speed: 20}}
  - {name: late, shape: ball, position: [0, 9], actions: [{velocity: {angle: -0.7, speed: 20}}]})",
                               {"--set", "bodies.shot.velocity.angle=0.7"});
    for (const auto& [name, angle] : {std::pair("shot", 0.7), {"late", -0.7}}) {
        CHECK_THAT(number(body_of(result, name)["velocity"][0]),
                   WithinRel(20 * std::cos(angle), 1e-6));
        CHECK_THAT(number(body_of(result, name)["velocity"][1]),
                   WithinRel(20 * std::sin(angle), 1e-6));
    }
}

TEST_CASE("a movement that cannot be is named", "[simulate]") {
    const std::string path = "path: {points: [[0, 0], [1, 0]], speed: 1}";
    const auto [keys, code, words] = GENERATE_COPY(table<std::string, int, std::string>({
        {path, 1, "only a kinematic body can follow a path"},
        {"type: kinematic, path: {points: [0, 4], speed: 1}", 1, "two or more points"},
        {"type: kinematic, path: {points: [[0, 0], [1, 0]]}", 1, "speed"},
        {"type: kinematic, actions: [{walk: 1}], " + path, 0, "a body that follows a path"},
        {"type: static, step_height: 1", 0, "a body that never stands"},
        {"max_slope: 45", 1, "45 degrees is 0.7854"},
        {"velocity: {x: 1, speed: 2}", 1, "given in two ways"},
        {"actions: [{jump: 1, if: grouned}]", 1, "grounded"},
        {"gravity_scale: 0, actions: [{jump: 1, if: grounded}]", 0, "this body never stands"},
    }));
    const Outcome outcome =
        simulate(basic_shapes + fmt::format("bodies: [{{shape: ball, {}}}]", keys));
    CAPTURE(keys, outcome.err);
    CHECK(outcome.code == code);
    CHECK(contains(outcome.err, words));
}

TEST_CASE("a grid texture replaces no input", "[simulate]") {
    const std::string input = GENERATE("a.scene.yaml", "ball.shape", "shapekit.yaml");
    const TempFolder folder;
    folder.write("a.scene.yaml", "shapes: {ball: ball.shape}\nbodies: [{shape: ball}]\n");
    folder.write("ball.shape", "circle 0.5 0 0\n");
    folder.write("shapekit.yaml", "y_axis: up\n");
    std::filesystem::create_hard_link(folder.path(input), folder.path("grid.png"));
    const std::string before = folder.read(input);
    const Outcome outcome = run_tool({"simulate", "a.scene.yaml", "--grid-texture", "grid.png"},
                                     {.folder = folder.path()});
    CHECK(outcome.code == 2);
    CHECK(contains(outcome.err, "grid.png would replace the input"));
    CHECK(folder.read(input) == before);
}

TEST_CASE("the top-down sample does what it says", "[simulate]") {
    const TempFolder folder;
    const Json level =
        sample_report("hills.scene.yaml", {"--grid-texture", folder.path("grid.png")});
    const std::string events = story(level);
    CAPTURE(events);
    for (const char* event :
         {"begin terrain red", "begin red crate", "begin barrel gun#0", "begin blue medkit",
          "begin blue platform", "begin wall darts#0", "begin terrain hail#0"}) {
        CAPTURE(event);
        CHECK(contains(events, event));
    }
    CHECK(!contains(events, "wall gun#"));
    CHECK(!contains(events, "cart_front cart_back"));
    CHECK(body_of(level, "medkit").contains("removed"));
    CHECK(number(body_of(level, "barrel")["position"][0]) > 11.1);
    CHECK(number(body_of(level, "boulder")["position"][1]) < 16);
    const Json blue = body_of(level, "blue");
    CHECK_THAT(number(blue["elevation"]), WithinAbs(0.5, 0.01));
    CHECK_THAT(number(blue["angle"]), WithinAbs(-1.57, 0.01));
    CHECK_THAT(number(blue["orientation"][2]), WithinAbs(-0.707, 0.01));
    CHECK_THAT(number(body_of(level, "red")["pitch"]), WithinAbs(0.02, 1e-6));
    // The header's width and height: 32 m in cells of 0.25.
    CHECK(folder.read("grid.png").substr(16, 8) == std::string("\0\0\0\x80\0\0\0\x80", 8));
    CHECK(sample_report("hills.scene.yaml", {"--threads", "1"}) == level);
}

}  // namespace
}  // namespace shapekit::test
