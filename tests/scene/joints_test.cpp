#include <fmt/core.h>
#include <shapekit/draw.h>
#include <shapekit/query_input.h>
#include <shapekit/run.h>

#include <random>

#include "cli/batching.h"
#include "cli/simulating.h"

// Joints as a scene gives them and as reports and pictures show them. How they move is tested with
// the engine.

namespace shapekit::test {
namespace {

/// Lines 1 to 5. The links overlap each other.
const std::string parts = R"(shapes: {ball: {text: circle 0.5 0 0}}
bodies:
  - {name: hook, shape: ball, type: static, position: [0, 5]}
  - {name: lamp, shape: ball, position: [0, 3], mass: 2}
  - {name: link, shape: ball, position: [4, 0], repeat: {count: 2, offset: [0.9, 0]}}
)";

/// The lamp weighs 20, and the crate lands on the floor in step 60.
const std::string hanging = basic_shapes + R"(steps: 70
bodies:
  - {name: floor, shape: floor, type: static}
  - {name: lamp, shape: ball, position: [0, 9], mass: 2}
  - {name: fan, shape: crate, position: [-3, 9]}
  - {name: crate, shape: crate, position: [3, 5.4]}
joints:
  - {name: cord, type: distance, b: lamp, anchor_a: [0, 11], anchor_b: [0, 9], break_force: 21}
  - {name: hub, type: revolute, b: fan, anchor: [-3, 9], motor: {speed: 2, max_torque: 1000}}
)";

Result<Scene> scene_of(const std::string& text, const std::vector<Override>& overrides = {}) {
    return SceneFile::parse(text, "a.yaml")->build(overrides);
}

/// Each finding's rule and the first word at its caret.
std::string faults_in(const std::string& text) {
    const Result<Findings> findings = validate_scene(text, "a.yaml");
    std::string out;
    for (const Finding& finding : *findings) {
        const std::string rest = finding.excerpt.substr(finding.caret);
        out += fmt::format("{}{}{} {}", out.empty() ? "" : ", ",
                           finding.severity == Severity::warning ? "warning " : "",
                           name(finding.rule), rest.substr(0, rest.find_first_of(",:]} ")));
    }
    return out;
}

Words setting(const std::string& change, Words more = {}) {
    more.insert(more.end(), {"--set", change});
    return more;
}

TEST_CASE("every key of a joint arrives, and the rest have their defaults", "[joints]") {
    const Scene scene = *scene_of(parts + R"(joints:
  - {type: weld, b: lamp, anchor: [1, 2]}
  - {name: 7, type: Distance, a: link#1, b: hook, anchor_a: [1, 2], anchor_b: {y: 3}, length: 4,
     limits: [0, 5], motor: {speed: 6, max_force: 7}, spring: {hertz: 8}, break_force: 9,
     collide: yes}
  - {type: wheel, a: hook, b: lamp, anchor: [0, 3], axis: [0, 2], motor: {max_torque: 10},
     spring: {hertz: 11, damping_ratio: 12, target: -13}, break_torque: 14}
  - {name: "weld#0", type: revolute, b: lamp, anchor: [0, 0]})");
    REQUIRE(scene.joint_count() == 4);
    CHECK(scene.findings().empty());
    CHECK(scene.joint(0) == JointSettings{"weld#1", JointType::weld, {}, 1, {1, 2}, {1, 2}});
    CHECK(scene.joint(1) == JointSettings{.name = "7",
                                          .type = JointType::distance,
                                          .a = 3,
                                          .b = 0,
                                          .anchor_a = {1, 2},
                                          .anchor_b = {0, 3},
                                          .length = 4,
                                          .limits = JointLimits{0, 5},
                                          .motor = JointMotor{6, 7},
                                          .spring = JointSpring{8},
                                          .break_force = 9,
                                          .collide = true});
    CHECK(scene.joint(2) == JointSettings{.name = "wheel#0",
                                          .type = JointType::wheel,
                                          .a = 0,
                                          .b = 1,
                                          .anchor_a = {0, 3},
                                          .anchor_b = {0, 3},
                                          .axis = {0, 2},
                                          .motor = JointMotor{0, 10},
                                          .spring = JointSpring{11, 12, -13},
                                          .break_torque = 14});
    CHECK_THROWS_AS(scene.joint(4), std::out_of_range);
    CHECK(scene.start()->joint(2) == scene.joint(2));
}

TEST_CASE("each fault of a joint is found once, in its place", "[joints]") {
    const std::string hinge = "type: revolute, anchor: [0, 3], ";
    const std::string rod = "type: distance, b: lamp, anchor_a: [0, 5], anchor_b: [0, 3], ";
    const std::string slider = "type: prismatic, b: lamp, anchor: [0, 3], ";
    const std::vector<std::pair<std::string, std::string>> cases{
        {hinge + "a: lamp, b: hook", ""},
        {hinge + "b: lmap", "unknown-name lmap"},
        {hinge + "a: world, b: lamp", "unknown-name world"},
        {hinge + "b: link", "unknown-name link"},
        {hinge + "b: link#2", "unknown-name link#2"},
        {hinge + "a: lamp", "bad-value {type"},
        {hinge + "a: lamp, b: 'lamp'", "bad-value 'lamp'"},
        {hinge + "b: hook", "bad-value hook"},
        {hinge + "b: lamp, limits: [1, -1]", "bad-value [1"},
        {hinge + "b: lamp, limits: [0.1, 1]", "warning starts-outside-limits [0.1"},
        {hinge + "b: lamp, limits: [0, 90]", "warning degrees 90"},
        {hinge + "b: lamp, limits: [1, 90]",
         "warning starts-outside-limits [1, warning degrees 90"},
        {hinge + "b: lamp, axis: [1, 0]", "bad-value [1"},
        {hinge + "b: lamp, length: 2", "bad-value 2"},
        {hinge + "b: lamp, motor: {max_force: 3}", "bad-value 3"},
        {hinge + "b: lamp, motor: {speed: 3}", "bad-value {speed"},
        {hinge + "b: lamp, spring: {hertz: 0}", "bad-value 0"},
        {hinge + "b: lamp, spring: {herz: 1}", "unknown-key herz"},
        {hinge + "b: lamp, break_force: -1", "bad-value -1"},
        {hinge + "b: lamp, break_torque: 4", "warning bad-value 4"},
        {hinge + "b: lamp, anchor_b: [7, 0]", "bad-value [7"},
        {"type: hinge, b: lamp, anchor: [0, 3], limits: [0, 1]", "bad-value hinge"},
        {"type: weld, b: lamp", "bad-value {type"},
        {"type: weld, b: lamp, anchor_a: [0, 3]", "bad-value {type"},
        {"type: weld, b: lamp, anchor: [0, 3], motor: {max_torque: 1}", "bad-value {max_torque"},
        {"type: weld, b: lamp, anchor: [0, 3], limits: [-1, 1]", "bad-value [-1"},
        {"type: distance, b: lamp, anchor: [0, 3]", "bad-value {type"},
        {"type: distance, b: lamp, anchor_a: [1, 4], anchor_b: [0, 3], limits: [0, 1.414]", ""},
        {rod + "limits: [0, 1.9]", "warning starts-outside-limits [0"},
        {rod + "limits: [-1, 3]", "bad-value -1"},
        {rod + "limits: [0, 3], length: 1", "warning bad-value 1"},
        {rod + "motor: {max_torque: 3}", "bad-value 3"},
        {slider + "axis: [0, 0]", "bad-value [0"},
        {slider + "limits: [0, 90]", "bad-value {type"},
        {slider + "axis: [0, 1], limits: [-90, -1]", "warning starts-outside-limits [-90"}};
    for (const auto& [keys, expected] : cases) {
        const std::string text = fmt::format("{}joints: [{{{}}}]", parts, keys);
        CAPTURE(keys);
        CHECK(faults_in(text) == expected);
        const Result<Scene> scene = scene_of(text);
        CHECK((scene && scene->start()) == (expected.empty() || expected.starts_with("warning")));
    }
    const std::string twice = "{name: knee, type: weld, b: lamp, anchor: [0, 0]}";
    CHECK(faults_in(fmt::format("{0}joints: [{1}, {1}]", parts, twice)) == "duplicate-key knee");
    CHECK(faults_in(parts + "  - {shape: ball, type: static, position: [9, 9], actions: "
                            "[{turn: {yaw: 90}, torque: 2}]}\n") ==
          "warning degrees 90, warning bad-value 2");
}

TEST_CASE("whatever joint a scene takes, its world takes too", "[joints]") {
    const Words types{"revolute", "distance", "prismatic", "wheel", "weld"};
    const Words keys{"axis: [@, @]",    "length: @",
                     "limits: [@, @]",  "motor: {speed: @, max_force: @}",
                     "break_force: @",  "motor: {speed: @, max_torque: @}",
                     "break_torque: @", "spring: {hertz: @, damping_ratio: @, target: @}"};
    const Words numbers{"0", "1", "1", "2", "2", "-1", "1e-300", "1e-20", "1e9", "1e300"};
    std::mt19937 random(13);
    int taken = 0;
    for (int i = 0; i < 1500; ++i) {
        std::string joint = "b: lamp, anchor_a: [0, @], anchor_b: [0, @], type: " + types[i % 5];
        for (const std::string& key : keys) joint += random() % 5 == 0 ? ", " + key : "";
        for (auto at = joint.find('@'); at != std::string::npos; at = joint.find('@'))
            joint.replace(at, 1, numbers[random() % numbers.size()]);
        const Result<Scene> scene = scene_of(fmt::format("{}joints: [{{{}}}]", parts, joint));
        if (!scene) continue;
        ++taken;
        const Result<World> world = scene->start();
        CAPTURE(joint);
        CHECK((world ? "" : world.error().message).empty());
    }
    CHECK(taken > 150);
}

TEST_CASE("joined bodies may start inside each other, unless they collide", "[joints]") {
    const auto joined = [](const std::string& keys) {
        return parts + "  - {name: shade, shape: ball, position: [0, 3.1]}\n" +
               fmt::format("joints: [{{type: weld, anchor: [0, 3], {}}}]", keys);
    };
    const auto pairs = [&](const std::string& keys) {
        const SceneColliders bodies =
            *colliders_of(*scene_of("terrain: {points: [[0, -9], [1, -9]]}\n" + joined(keys)));
        return colliding_pairs(bodies.colliders, bodies.options).pairs.size();
    };
    CHECK(faults_in(joined("a: shade, b: lamp")).empty());
    CHECK(faults_in(joined("a: shdae, b: lamp")) == "unknown-name shdae");
    for (const char* keys : {"a: shade, b: lamp, collide: true", "a: hook, b: lamp"}) {
        CHECK(faults_in(joined(keys)) == "warning starts-overlapping {name");
        CHECK(pairs(keys) == 2);
    }
    CHECK(pairs("a: shade, b: lamp") == 1);

    // Two bodies of 2,300 pieces in one place are over five million pairs.
    const std::string heap = fmt::format(
        "shapes: {{heap: {{text: {}}}}}\nbodies: [{{shape: heap, repeat: {{count: 2}}}}]\n",
        repeated("circle 1 0 0 ", 2300));
    CHECK(!scene_of(heap));
    CHECK(scene_of(heap + "joints: [{type: weld, a: heap#0, b: heap#1, anchor: [0, 0]}]"));
}

TEST_CASE("a joint's values can be set and swept", "[joints]") {
    const Scene scene = *scene_of(hanging, {{"joints.hub.motor.speed", "3"},
                                            {"joints.cord.anchor_a.y", "12"},
                                            {"joints.1.anchor_a", "[1, 1]"},
                                            {"joints.h*.anchor_b", "[2, 2]"}});
    CHECK(scene.joint(1).motor == JointMotor{3, 1000});
    CHECK(scene.joint(0).anchor_a == Vec2{0, 12});
    CHECK(scene.joint(1).anchor_b == Vec2{2, 2});
    const std::string unnamed = parts + "joints: [{type: weld, b: lamp, anchor: [0, 0]}]";
    CHECK(scene_of(unnamed, {{"joints.weld.break_force", "5"}})->joint(0).break_force == 5);
    CHECK(contains(scene_of(hanging, {{"joints.hob.collide", "true"}}).error().message, "'hub'"));
    CHECK(
        contains(scene_of(parts, {{"joints.hub.collide", "true"}}).error().message, "no 'joints'"));

    const BatchFolder here;
    here.write("b.scene.yaml", hanging);
    const Outcome swept = here.batch("b.scene.yaml --set joints.cord.break_force=19,21 --out out");
    CHECK(column(swept, "/summary/break") == Json{1, 0});
    CHECK(here.report().out == swept.out);
    CHECK(!rows_of(here.batch("a.scene.yaml")).at(0)["summary"].contains("break"));
}

TEST_CASE("the report says what each joint bears", "[joints]") {
    const Json whole = report(hanging);
    REQUIRE(whole["joints"].size() == 2);
    const Json& cord = whole["joints"][0];
    CHECK(cord["name"] == "cord");
    CHECK_THAT(number(cord["force"][1]), WithinAbs(20, 0.2));
    CHECK_THAT(number(cord["torque"]), WithinAbs(0, 0.01));
    CHECK_THAT(number(cord["error"]), WithinAbs(0, 0.005));
    CHECK(cord["broken"] == false);
    CHECK_THAT(number(whole["joints"][1]["position"]), WithinAbs(2 * 70 / 60.0, 0.02));
    CHECK(whole["summary"]["break"] == 0);
    CHECK(contains(simulate(hanging).out, "2 of 2 whole\nGreatest force   cord at the end: 20"));
    CHECK(!report(drop).contains("joints"));
    CHECK(!report(drop)["summary"].contains("break"));
}

TEST_CASE("a break is an event in every format, after the others of its step", "[joints]") {
    const std::string cut = "bodies.crate.actions=[{at: 0.9833, break: hub}]";
    const Json events = report(hanging, setting(cut))["events"];
    REQUIRE(events.size() == 2);
    REQUIRE(events[0]["step"] == 60);
    const Json& snap = events[1];
    CHECK(snap["step"] == 60);
    CHECK((snap["event"] == "break" && snap["joint"] == "hub" && snap["b"] == "fan"));
    CHECK(snap.at("a").is_null());
    CHECK_THAT(number(snap["force"][1]), WithinAbs(10, 0.1));

    const auto lines = [&](const Words& words) {
        return lines_in(simulate(hanging, setting(cut, words)).out);
    };
    CHECK(Json::parse(lines({"--format", "jsonl"}).at(1)) == snap);
    CHECK(contains(lines({}).at(2), "break  (world)  fan "));
    CHECK(contains(simulate(hanging, setting(cut)).out, "0 end, 1 break\n"));
    const Lines table = lines({"--format", "csv"});
    CHECK(table.at(0).ends_with(",joint,force_x,force_y,torque"));
    CHECK((contains(table.at(2), ",break,,fan,") && contains(table.at(2), ",hub,")));
    for (const std::string& row : table)
        CHECK(std::ranges::count(row, ',') == std::ranges::count(table[0], ','));

    const std::vector<std::pair<Words, Json>> selections{
        {{"--events", "break"}, Json::array({snap})},
        {{"--only", "hub"}, Json::array({snap})},
        {{"--only", "fan"}, Json::array({snap})},
        {{"--events", "begin,end"}, Json::array({events[0]})},
        {{"--only", "crate"}, Json::array({events[0]})},
        {{"--events", "none"}, Json::array()}};
    for (const auto& [words, expected] : selections) {
        const Json selected = report(hanging, setting(cut, words));
        CAPTURE(words);
        CHECK(selected["events"] == expected);
        CHECK(selected["summary"]["break"] == 1);
        CHECK(selected["joints"][1]["broken"] == true);
    }
}

TEST_CASE("actions drive and break joints", "[joints]") {
    const auto after = [](const std::string& body, const std::string& actions) {
        return report(hanging, setting(fmt::format("bodies.{}.actions=[{}]", body, actions)));
    };
    const auto spin = [](const Json& run) {
        return number(body_of(run, "fan")["angular_velocity"]);
    };
    CHECK_THAT(spin(after("fan", "{at: 0.5, motor: hub, speed: -2}")), WithinAbs(-2, 0.01));
    CHECK_THAT(spin(after("floor", "{on_hit: crate, motor: hub, speed: 5}")), WithinAbs(5, 0.01));
    const Json cut = after("lamp", "{at: 0.5, break: cord}, {at: 0.6, break: cord}");
    CHECK_THAT(number(body_of(cut, "lamp")["velocity"][1]), WithinAbs(-10 * 40 / 60.0, 0.01));
    for (const Json& run : {cut, after("lamp", "{at: 0.5, remove: true}")}) {
        CHECK(run["summary"]["break"] == 1);
        CHECK((run["events"][0]["joint"] == "cord" && run["events"][0]["step"] == 31));
    }

    const std::vector<std::pair<std::string, std::string>> slips{
        {"motor: hob, speed: 1", "unknown-name hob"},
        {"motor: cord, speed: 1", "bad-value cord"},
        {"motor: hub", "bad-value {motor"},
        {"speed: 1", "bad-value {speed"},
        {"until: 2, motor: hub, speed: 1", "warning bad-value 2"},
        {"break: lamp", "unknown-name lamp"}};
    for (const auto& [keys, expected] : slips) {
        std::string text = hanging;
        text.insert(text.find("type: static"), fmt::format("actions: [{{{}}}], ", keys));
        CHECK(faults_in(text) == expected);
    }
}

TEST_CASE("a game object drives and breaks joints, and is refused what cannot be", "[joints]") {
    const auto outcome = [](const auto& ask) {
        World world = *scene_of(hanging)->start();
        BodySettings lever = scene_of(hanging)->body(0);
        lever.object = std::make_shared<GameObject>();
        REQUIRE(world.add(lever));
        ask(*lever.object);
        const Result<void> stepped = world.step();
        if (!stepped) return stepped.error().message;
        return fmt::format("{} {}", world.breaks().size(), world.joint(1).motor.has_value());
    };
    CHECK(outcome([](GameObject& it) { it.remove_joint(0); }) == "1 true");
    CHECK(outcome([](GameObject& it) { it.set_motor(1, {}); }) == "0 false");
    CHECK(contains(outcome([](GameObject& it) { it.remove_joint(2); }), "not a joint's id"));
    CHECK(contains(outcome([](GameObject& it) { it.set_motor(2, {}); }), "not a joint's id"));
    CHECK(contains(outcome([](GameObject& it) { it.set_motor(1, JointMotor{1, -1}); }), "'hub'"));
}

TEST_CASE("a scene can expect a joint to break, or never to", "[joints]") {
    const auto verdict = [](const std::string& expectation) {
        const Scene scene = *scene_of(hanging + "expect: [" + expectation + "]",
                                      {{"bodies.lamp.actions", "[{at: 0.5, force: [0, -30]}]"}});
        SceneRun run = *SceneRun::start(scene);
        REQUIRE(run.advance_to(scene.steps()));
        return run.expectations().at(0).message;
    };
    for (const char* met : {"{never_break: hub}", "{break: '*'}", "{break: cord, by: 0.52}"})
        CHECK(verdict(met).empty());
    CHECK(verdict("{never_break: c*}").starts_with("'cord' broke at step 31 (0.5167 s), under a "));
    CHECK(verdict("{break: cord, by: 0.25}") ==
          "'cord' broke at step 31 (0.5167 s), 0.2667 s late");
    CHECK(verdict("{break: hub}") == "'hub' had not broken by step 70 (1.167 s)");

    CHECK(faults_in(hanging + "expect: [{break: lamp}]") == "unknown-name lamp");
    CHECK(faults_in(hanging + "expect: [{never_break: la*}]") == "unknown-name la*");
    CHECK(faults_in(hanging + "expect: [{touch: [lamp, cord]}]") == "unknown-name cord");
    CHECK(faults_in(hanging + "expect: [{never_break: hub, by: 1}]") == "bad-value 1");
    CHECK(faults_in(drop + "expect: [{never_break: '*'}]") == "unknown-name '*'");
}

TEST_CASE("pictures and the playback page show joints, broken ones too", "[joints]") {
    const Scene scene = *scene_of(hanging, {{"bodies.lamp.actions", "[{at: 0.5, break: cord}]"}});
    const std::string before = draw_scene(scene, {.step = 30})->content;
    const std::string after = draw_scene(scene, {.step = 31})->content;
    for (const char* part : {"2 joints", "<title>cord<", ">revolute<", ">joined to the world<"})
        CHECK((contains(before, part) && contains(after, part)));
    CHECK((contains(before, ">distance<") && !contains(before, ">broken<")));
    CHECK((!contains(after, ">distance<") && contains(after, ">broken<")));

    const auto page_data = [&](const DrawOptions& options) {
        const std::string page = draw_playback(scene, options)->content;
        const std::size_t start = page.find(R"({"rate":)");
        return Json::parse(page.substr(start, page.find("</script>", start) - start));
    };
    const Json data = page_data({});
    const auto two = std::lround(2 / number(data["quantum"]));
    CHECK(data["joints"].at(0) == Json{1, 0, 31, nullptr, 1, 0, two * 11 / 2, 0, 0});
    CHECK((data["breaks"].size() == 1 && data["breaks"][0][0] == 31));
    const Json others = page_data({.only = {"crate"}});
    CHECK((others["breaks"].empty() && others["joints"] == data["joints"]));
}

TEST_CASE("the samples with joints meet their expectations, and their joints hold", "[joints]") {
    for (const std::string name : {"ragdoll", "bridge", "pinball"}) {
        const Json run = sample_report(name + ".scene.yaml", {"--events", "none"});
        CAPTURE(name);
        CHECK(run["expectations"].size() >= 3);
        for (const Json& joint : run["joints"]) CHECK(number(joint["error"]) < 0.005);
    }
    const Json heavy =
        sample_report("bridge.scene.yaml",
                      setting("bodies.hull.mass=3000", setting("expect=[{break: distance}]")));
    CHECK(number(body_of(heavy, "hull")["position"][1]) < -4);
}

}  // namespace
}  // namespace shapekit::test
