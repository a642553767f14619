#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <sstream>

#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/lines.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

const std::string shapes = R"(shapes:
  floor: {text: box 10 1 0 -0.5 1 1 0}
  crate: {text: box 1 1 0 0 1 1 0}
  ball: {text: circle 0.5 0 0}
)";

const std::string drop = shapes + R"(steps: 120
bodies:
  - {name: ground, shape: floor, type: static}
  - {name: ball, shape: ball, position: [0, 5.5]}
  - {name: crate, shape: crate, position: [3, 0.5], velocity: [0, 0]}
)";

Outcome simulate(const std::string& scene, Words words = {}, RunOptions options = {}) {
    words.insert(words.begin(), {"simulate", "-"});
    options.input = scene;
    return run_tool(std::move(words), options);
}

Json parsed(const Outcome& outcome) {
    CAPTURE(outcome.err);
    REQUIRE(outcome.code == 0);
    CHECK(outcome.err.empty());
    return Json::parse(outcome.out);
}

Json report(const std::string& scene, Words words = {}) {
    words.insert(words.end(), {"--format", "json"});
    return parsed(simulate(scene, words));
}

Json sample_report(const std::string& name, Words words = {}) {
    words.insert(words.begin(),
                 {"simulate", source_path("samples/scenes/" + name), "--format", "json"});
    return parsed(run_tool(words));
}

/// Such as "1 begin floor box, 30 end floor box".
std::string story(const Json& report) {
    std::string text;
    for (const Json& event : report["events"]) {
        text += fmt::format("{}{} {} {} {}", text.empty() ? "" : ", ", event["step"].get<int>(),
                            event["event"].get<std::string>(), event["a"].get<std::string>(),
                            event["b"].get<std::string>());
    }
    return text;
}

Json body_of(const Json& report, const std::string& name) {
    for (const Json& body : report["bodies"]) {
        if (body["name"] == name) return body;
    }
    throw std::out_of_range(name);
}

double number(const Json& value) { return value.get<double>(); }

bool has(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

TEST_CASE("the JSON report describes a landing", "[simulate]") {
    const Json result = report(drop);
    CHECK(result["steps"] == 120);
    CHECK(result["summary"] == Json{{"begin", 2}, {"end", 0}});
    CHECK(result["state_hash"].get<std::string>().size() == 16);
    CHECK(!result.contains("timing"));
    const Json& landing = result["events"][1];
    CHECK(landing["a"] == "ground");
    CHECK(landing["b"] == "ball");
    CHECK(landing["pair"] == "prop/terrain");
    CHECK(landing["sensor"] == false);
    CHECK_THAT(number(landing["step"]), WithinAbs(60, 1));
    CHECK(number(landing["time"]) == number(landing["step"]) / 60);
    CHECK_THAT(number(landing["normal"][1]), WithinAbs(1, 1e-6));
    CHECK_THAT(number(landing["speed"]), WithinRel(10, 0.02));
    CHECK_THAT(number(landing["impulse"]), WithinRel(7.85, 0.05));
    CHECK(result["hardest_hits"][0]["impulse"] == landing["impulse"]);
    CHECK(result["bodies"].size() == 3);
    CHECK_THAT(number(body_of(result, "ball")["position"][1]), WithinAbs(0.5, 0.01));
    CHECK(body_of(result, "crate")["asleep"] == true);
}

TEST_CASE("every format tells the same run", "[simulate]") {
    Json result = report(drop);
    const Json events = result["events"];

    const Words jsonl = lines_in(simulate(drop, {"--format", "jsonl"}).out);
    REQUIRE(jsonl.size() == 3);
    CHECK(Json::parse(jsonl[1]) == events[1]);
    result.erase("events");
    result["event"] = "summary";
    CHECK(Json::parse(jsonl[2]) == result);

    const Words csv = lines_in(simulate(drop, {"--format", "csv"}).out);
    REQUIRE(csv.size() == 3);
    CHECK(csv[0] ==
          "step,time,event,a,b,pair,point_x,point_y,normal_x,normal_y,depth,speed,impulse,sensor");
    CHECK(has(csv[2], ",begin,ground,ball,prop/terrain,"));
    CHECK(csv[2].ends_with(fmt::format(",{},false", number(events[1]["impulse"]))));

    const std::string text = simulate(drop).out;
    const Words table = lines_in(text);
    CHECK(table[0].size() == table[1].size());
    CHECK(table[0].size() == table[2].size());
    CHECK(has(text, "2 begin, 0 end"));
    CHECK(has(text, "Hardest hits     ground and ball"));
    CHECK(has(text, "At rest          ball, crate"));
    CHECK(has(text, result["state_hash"].get<std::string>()));
}

TEST_CASE("flags choose what is printed and change no result", "[simulate]") {
    const Json all = report(drop);
    const Json none = report(drop, {"--events", "none", "--timing"});
    CHECK(none["events"].empty());
    CHECK(none["summary"] == all["summary"]);
    CHECK(none["state_hash"] == all["state_hash"]);
    CHECK(number(none["timing"]["step_seconds"]) > 0);
    CHECK(number(none["timing"]["load_seconds"]) > 0);
    CHECK(report(drop, {"--events", "end"})["events"].empty());
    CHECK(report(drop, {"--only", "b*"})["events"] == Json::array({all["events"][1]}));
    CHECK(report(drop, {"--only", "ball", "--only", "crate"}) == all);
    CHECK(report(drop, {"--events", "persist"})["state_hash"] == all["state_hash"]);
    CHECK(story(report(drop, {"--events", "persist", "--steps", "2"})) ==
          "1 begin ground crate, 2 persist ground crate");
    CHECK(story(report(drop, {"--events", "persist,end", "--steps", "2"})) ==
          "2 persist ground crate");
    CHECK(has(simulate(drop, {"--only", "bal"}).err, "did you mean 'ball'?"));
    const Json thrown = report(drop, {"--steps", "0", "--set", "bodies.ball.velocity.x=3"});
    CHECK(body_of(thrown, "ball")["velocity"] == Json{3, 0});
}

TEST_CASE("the exit code says whose fault it is", "[simulate]") {
    CHECK(run_tool({"simulate", "none.yaml"}).code == 2);
    CHECK(simulate(drop, {"--events", "begn"}).code == 2);
    CHECK(simulate(drop, {"--set", "seed"}).code == 2);
    CHECK(simulate(drop, {"--set", "bodies.nobody.mass=1"}).code == 2);
    const Outcome faulty = simulate(drop + "gravty: [0, 1]\n", {"--format", "json"});
    CHECK(faulty.code == 1);
    CHECK(faulty.out.empty());
    CHECK(has(faulty.err, "<stdin>:10:1: error: unknown key 'gravty' [unknown-key]"));
    CHECK(has(faulty.err, "did you mean 'gravity'?"));
    CHECK(simulate("circle 1 0 0").code == 1);
    CHECK(simulate("").code == 1);
}

TEST_CASE("names stay text in every format", "[simulate]") {
    const std::string scene = shapes + R"x(steps: 1
bodies: [{name: "=cmd(\"a\",1)", shape: ball}, {name: "\e[31m\n\\", shape: ball}])x";
    const Json event = report(scene)["events"][0];
    CHECK(event["a"] == "=cmd(\"a\",1)");
    CHECK(event["b"] == "\x1b[31m\n\\");
    CHECK(has(simulate(scene, {"--format", "csv"}).out, R"x(,"'=cmd(""a"",1)",")x"));
    CHECK(!has(simulate(scene).out, "\x1b"));
}

TEST_CASE("a state that is not finite is never printed", "[simulate]") {
    const std::string scene = shapes + R"(
bodies: [{name: rocket, shape: ball, actions: [{at: 1, until: 9, torque: 1e308}]}])";
    const std::string format = GENERATE("text", "json", "jsonl", "csv");
    const Outcome outcome = simulate(scene, {"--format", format});
    CAPTURE(format, outcome.out, outcome.err);
    CHECK(outcome.code == 1);
    CHECK(has(outcome.err, "rocket"));
    CHECK(has(outcome.err, "step 61"));
    CHECK(!has(outcome.out, "hash"));
    if (format.starts_with("json")) CHECK(Json::parse(outcome.out).contains("error"));
}

TEST_CASE("a mixed pile gives one report on any threads and instruction set", "[simulate]") {
    std::string scene = R"(steps: 90
shapes:
  bin: {text: box 64 2 0 -1 1 1 0  box 2 60 -31 30 1 1 0  box 2 60 31 30 1 1 0}
  ball: {text: circle 0.45 0 0}
  wedge: {text: poly 3 0 0 1 1 0  -0.5 -0.3  0.5 -0.3  0 0.5}
  mallet: {text: circle 0.25 0.25 0  box 0.5 0.2 -0.25 0 1 1 0}
bodies:
  - {shape: bin, type: static}
)";
    const Words kinds{"ball", "wedge", "mallet"};
    for (std::size_t row = 0; row < 24; ++row) {
        scene += fmt::format(
            "  - {{shape: {}, position: [-28.{}, {}], angle: {}, velocity: [0, -8],"
            " repeat: {{count: 50, offset: [1.15, 0]}}}}\n",
            kinds[row % 3], row % 7, 1 + 1.2 * static_cast<double>(row), row);
    }
    const Outcome plain = simulate(scene, {"--format", "jsonl", "--threads", "1"},
                                   {.environment = {"SHAPEKIT_SIMD=scalar"}});
    REQUIRE(lines_in(plain.out).size() > 2000);
    for (const auto& [threads, simd] : {std::pair{"2", "sse4"}, {"5", "avx2"}, {"1", "avx2"}}) {
        CAPTURE(threads, simd);
        const Outcome other = simulate(scene, {"--format", "jsonl", "--threads", threads},
                                       {.environment = {std::string{"SHAPEKIT_SIMD="} + simd}});
        CHECK((other.out == plain.out));
    }
}

// The simulate cases of tests/cases/faults.json, by their ids.

TEST_CASE("end-event-on-removal", "[simulate]") {
    const std::string effect = GENERATE("remove: true", "collides_with: []");
    const Json result = report(shapes + fmt::format(R"(steps: 60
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
    const Json result = report(shapes + R"(  zone: {text: box 4 2 0 1.1 1 1 0}
bodies:
  - {name: floor, shape: floor, type: static}
  - {name: zone, shape: zone, type: static, sensor: true}
  - {name: box, shape: crate, position: [0, 0.5]})");
    CHECK(story(result) == "1 begin floor box, 1 begin zone box");
    CHECK(body_of(result, "box")["asleep"] == true);
}

TEST_CASE("slide-over-tile-seams", "[simulate]") {
    const Json result = report(shapes + R"(  small: {text: box 0.8 0.8 0 0.4 1 1 0}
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
    const Json result = report(shapes + fmt::format(R"(steps: 1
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
        shapes +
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
    const Json result = report(shapes + fmt::format(R"(duration: 1
gravity: [0, 0]
bodies: [{{shape: ball, position: [0, 5], actions: [{}]}}]
emitters: [{{name: e, speed: 5, {}}}])",
                                                    actions, emitter));
    CHECK(result["particles"] == Json{{"emitted", count}, {"alive", count}});
    CHECK(result["bodies"].size() == 1);
}

TEST_CASE("a particle's name is escaped whole", "[simulate]") {
    const std::string scene = shapes + R"(steps: 30
gravity: [0, 0]
bodies: [{name: wall, shape: crate, type: static, position: [2, 0]}]
emitters: [{name: 'a,"b', speed: 10, reaction: vanish}])";
    const Json event = report(scene, {"--only", "a*"})["events"][0];
    CHECK(event["b"] == "a,\"b#0");
    CHECK(event["pair"] == "particle/terrain");
    CHECK(has(simulate(scene, {"--format", "csv"}).out, R"(,wall,"a,""b#0",particle/terrain,)"));
}

TEST_CASE("expectations that are met leave the exit code at 0", "[simulate]") {
    const Json result = report(drop + R"(expect:
  - {touch: [b*, ground], by: 1.1}
  - {never_touch: [ball, crate]}
  - {at_rest: crate, by: 0.5}
  - {at_rest: "*"}
  - {inside: "*", region: [-1, 0.1, 4, 6]}
  - {max_depth: 0.05})");
    REQUIRE(result["expectations"].size() == 6);
    CHECK(result["expectations"][5] == Json{{"expect", "max_depth"}, {"line", 16}, {"met", true}});
}

TEST_CASE("an expectation that is not met says who, when and by how much", "[simulate]") {
    const auto [expectation, bodies, step, amount] =
        GENERATE(table<std::string, Words, double, double>({
            {"touch: [ball, ground], by: 0.5", {"ball", "ground"}, 60, 0.5},
            {"touch: [crate, ball]", {"crate", "ball"}, 60, 2},
            {"never_touch: [ground, b*]", {"ground", "ball"}, 60, 10},
            {"at_rest: '*', by: 0.5", {"ball"}, 30, 5},
            {"inside: ball, region: [-1, 4.25, 1, 6]", {"ball"}, 30, 3.75},
        }));
    CAPTURE(expectation);
    const Outcome outcome = simulate(drop + "expect: [{" + expectation + "}]",
                                     {"--format", "json", "--events", "none"});
    CHECK(outcome.code == 1);
    const Json result = Json::parse(outcome.out)["expectations"][0];
    CHECK(result["met"] == false);
    CHECK(result["bodies"] == Json(bodies));
    // Two bodies that rest side by side may be nearest at any step from then on.
    if (bodies[0] != "crate") CHECK_THAT(number(result["step"]), WithinAbs(step, 1));
    CHECK_THAT(number(result["amount"]), WithinRel(amount, 0.04));
    CHECK(has(outcome.err, "<stdin>:10:10: error: " + result["message"].get<std::string>()));
}

TEST_CASE("an expectation does not pass by luck, or for want of bodies", "[simulate]") {
    const auto [rest, message] = GENERATE(table<std::string, std::string>({
        {"bodies: [{name: a, shape: s, velocity: [0, 10]}]\nexpect: [{at_rest: a, by: 1}]",
         "still moving or turning at step 59"},
        {"bodies: [{name: a, shape: s, type: static}]\nexpect: [{inside: '*', region: [5, 5, 6, "
         "6]}]",
         "matches no body that can move"},
        {"bodies: [{name: a, shape: s, type: static}, {name: b, shape: s, type: static}]\n"
         "expect: [{touch: [a, b]}]",
         "are both static or filtered apart"},
        {"view: map\ngravity: 0\nbodies: [{name: a, shape: s}, {name: b, shape: s, elevation: 9}]\n"
         "expect: [{touch: [a, b]}]",
         "they were 8 apart"},
    }));
    const Outcome outcome = simulate("shapes: {s: {text: circle 1 0 0}}\n" + rest, {});
    CAPTURE(outcome.err);
    CHECK(outcome.code == 1);
    CHECK(has(outcome.err, message));
}

TEST_CASE("an overlap beyond max_depth fails a run", "[simulate]") {
    const Outcome outcome =
        simulate(drop + "expect: [{max_depth: 0.1}]", {"--set", "bodies.crate.position.y=0.2"});
    CHECK(outcome.code == 1);
    CHECK(has(outcome.out, "0 of 1 met"));
    CHECK(has(outcome.err, "'ground' and 'crate' overlapped by 0."));
}

TEST_CASE("the side-view samples do what they say", "[simulate]") {
    const Json crates = sample_report("crates.scene.yaml", {"--only", "ball"});
    CHECK(has(story(crates), "begin crate#2 ball"));
    CHECK(has(story(crates), "begin goal ball"));

    const Json level = sample_report("platformer.scene.yaml");
    for (const char* coin : {"coin#0", "coin#1", "coin#2"})
        CHECK(body_of(level, coin).contains("removed"));
    CHECK(!body_of(level, "hero").contains("removed"));
    CHECK(has(story(level), "begin hero flag"));
    const Json clumsy = sample_report(
        "platformer.scene.yaml", {"--set", "bodies.hero.actions.1.jump=0", "--set", "expect=[]"});
    CHECK(body_of(clumsy, "hero").contains("removed"));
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
        CHECK(has(events, event));
    }
    CHECK(!has(events, "wall gun#"));
    CHECK(!has(events, "cart_front cart_back"));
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

std::string alias_bomb() {
    std::string text = "x-0: &n0 {shape: ball}\n";
    for (int i = 1; i < 40; ++i)
        text += fmt::format("x-{0}: &n{0} [*n{1}, *n{1}, *n{1}]\n", i, i - 1);
    return text + "bodies: *n39";
}

std::string merge_bomb() {
    std::string text = "x-0: &n0 {shape: ball}\n";
    for (int i = 1; i < 40; ++i)
        text += fmt::format("x-{0}: &n{0} {{<<: [*n{1}, *n{1}, *n{1}]}}\n", i, i - 1);
    return text;
}

TEST_CASE("each limit of a scene is refused by name, in little memory and time",
          "[simulate][limits]") {
    const TempFolder folder;
    // A header that claims 8193 by 8192 pixels, and the start of their data.
    folder.write("big.png", std::string("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x20\x01\0\0\x20\0\x08\0"
                                        "\0\0\0\xb8\x03\xfe\xbb\0\0\0\0IDAT",
                                        41));
    const std::vector<std::pair<std::string, std::string>> cases{
        {std::string(64 << 20, '#'), "64 MiB"},
        {"bodies: " + repeated("[", 4'000'000), "128"},
        {"bodies:\n" + repeated("- ", 1'000'000), "128"},
        {"bodies: &a [*a]", "never ends"},
        {alias_bomb(), "aliases unpack"},
        {merge_bomb(), "aliases unpack"},
        {"bodies: [{shape: ball, repeat: {count: [2000, 1001]}}]", "2 million bodies"},
        {"bodies: [{shape: ball, repeat: {count: [4294967296, 1e30]}}]", "2 million bodies"},
        {"bodies: [&a {shape: ball, repeat: {count: 1000000}}, *a, {shape: ball}]",
         "2 million bodies"},
        {"  three: {text: circle 1 0 0 circle 1 2 0 circle 1 4 0}\nbodies: [{shape: three, repeat: "
         "{count: 2000000}}]",
         "5 million shapes"},
        {"bodies: [{shape: ball, position: [0, -1.1e9]}]", "1e9"},
        {"emitters: [{name: a, count: 10000001}]", "10 million particles"},
        {"emitters: [{name: a, count: 6e6}, {name: b, count: 6e6}]", "10 million particles"},
        {"emitters: [{name: a, per_second: 1e12}]", "10 million particles"},
        {"grid: {size: [8193, 8192], cell: 1}", "2^26 cells"},
        {"view: map\nterrain: {image: big.png}", "2^26 pixels"},
        {"filters: {t: {sub_groups: 4e9}}", "65536 sub-groups"},
    };
    for (const auto& [text, limit] : cases) {
        const std::string path = folder.write("a.scene.yaml", shapes + text);
        for (const char* command : {"simulate", "validate"}) {
            const Outcome outcome =
                run_tool({command, path}, {.memory_mib = 200, .cpu_seconds = 2});
            const std::string said = outcome.out + outcome.err;
            CAPTURE(command, text.substr(0, 80), said);
            CHECK(outcome.code == 1);
            CHECK(has(said, limit));
            CHECK(has(said, "[limit]"));
        }
    }
}

TEST_CASE("a long report takes no more memory than a short one", "[simulate][limits]") {
    const std::string scene = shapes + R"(  long: {text: box 2100 1 1000 -1 1 1 0}
bodies: [{shape: long, type: static}, {shape: crate, repeat: {count: 1000, offset: [2, 0]}}])";
    // Over 100 MB of text, which must not gather in a process that has 64.
    const Outcome outcome = run_program(
        {"sh", "-c", R"("$0" simulate - --threads 1 --events persist --format json | wc -l)",
         tool_path()},
        {.input = scene, .memory_mib = 64});
    CHECK(outcome.err.empty());
    CHECK(std::stoi(outcome.out) > 600'000);
}

TEST_CASE("a closed pipe does not hide an expectation that is not met", "[simulate]") {
    const Outcome outcome = run_program(
        {"sh", "-c", R"(("$0" simulate - --steps 2000 --events persist; echo $? >&2) | true)",
         tool_path()},
        {.input = drop + "expect: [{never_touch: [ball, ground]}]"});
    CHECK(outcome.err.ends_with("\n1\n"));
}

TEST_CASE("a closed pipe ends a run quietly", "[simulate]") {
    const Outcome outcome = run_program(
        {"sh", "-c", R"("$0" simulate - --steps 1000000000 --events persist | head -n 1)",
         tool_path()},
        {.input = drop, .cpu_seconds = 5});
    CHECK(outcome.err.empty());
    CHECK(has(outcome.out, "impulse"));
}

}  // namespace
}  // namespace shapekit::test
