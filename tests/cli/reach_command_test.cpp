#include <algorithm>

#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/lines.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

/// Searches the sample; later flags take the place of earlier ones.
Outcome reach_cave(const Lines& more, const std::string& folder = {}) {
    Lines words{"reach",    source_path("samples/reach/cave.scene.yaml"),
                "--player", "hero",
                "--speed",  "6",
                "--jump",   "11",
                "--avoid",  "spike"};
    words.insert(words.end(), more.begin(), more.end());
    return run_tool(words, {.folder = folder});
}

constexpr std::string_view godot_course = R"([gd_scene format=3]
[sub_resource type="RectangleShape2D" id="1"]
size = Vector2(200, 20)
[sub_resource type="CapsuleShape2D" id="2"]
[node name="Level" type="Node2D"]
[node name="Floor" type="StaticBody2D" parent="."]
[node name="A" type="CollisionShape2D" parent="Floor"]
shape = SubResource("1")
[node name="B" type="CollisionShape2D" parent="Floor"]
position = Vector2(300, -40)
shape = SubResource("1")
[node name="Player" type="CharacterBody2D" parent="."]
position = Vector2(0, -40)
[node name="A" type="CollisionShape2D" parent="Player"]
shape = SubResource("2")
[node name="Crate" type="RigidBody2D" parent="."]
position = Vector2(50, -30)
[node name="A" type="CollisionShape2D" parent="Crate"]
shape = SubResource("2")
[node name="Flag" type="Area2D" parent="."]
position = Vector2(380, -70)
[node name="A" type="CollisionShape2D" parent="Flag"]
shape = SubResource("2")
)";

}  // namespace

TEST_CASE("reach fails for a missed target, and for a fall if asked to", "[reach]") {
    const Outcome all = reach_cave({});
    CHECK(all.code == 1);
    CHECK(contains(all.out, "missed   gem   no way found; nearest "));
    CHECK(contains(all.out, ": 2 of 3 targets reached, 1 fall.\n"));
    CHECK(all.err.empty());
    CHECK(reach_cave({"--to", "flag"}).code == 0);
    CHECK(reach_cave({"--to", "flag", "--expect", "no-falls"}).code == 1);
}

TEST_CASE("reach gives the same bytes on any threads", "[reach]") {
    const TempFolder folder;
    const auto all_of = [&](const std::string& threads) {
        const Outcome outcome = reach_cave(
            {"--format", "json", "-o", "a.svg", "--replay", "a.scene.yaml", "--threads", threads},
            folder.path());
        return outcome.out + folder.read("a.svg") + folder.read("a.scene.yaml");
    };
    const std::string one = all_of("1");
    CHECK(one == all_of("3"));
    for (const char* part :
         {R"({"name": "flag", "reached": true, "time": )", R"("nearest": {"distance": )",
          R"({"from": [12.)", ">ground reached<", ">no way found<", ">falls out of the level<",
          R"({never_touch: ["hero", "spike"]})"})
        CHECK(contains(one, part));
    CHECK(run_tool({"simulate", folder.path("a.scene.yaml")}).code == 0);
}

TEST_CASE("reach takes a level, and its replay runs from another folder", "[reach]") {
    const TempFolder folder;
    folder.write("game/level.tscn", godot_course);
    folder.write("out/keep", "");
    const std::string axis = GENERATE("up", "down");
    const Outcome found =
        run_tool({"reach", "game/level.tscn", "--player", "Player", "--speed", "200", "--jump",
                  "400", "--y-axis", axis, "--set", "bodies.Player.step_height=2", "--replay",
                  "out/way.scene.yaml"},
                 {.folder = folder.path()});
    CAPTURE(found.out, found.err);
    REQUIRE(found.code == 0);
    CHECK(contains(found.err, "1 moving body is left out: 'Crate'."));
    CHECK(contains(found.err, "'Player' is given `type: dynamic`"));
    CHECK(contains(folder.read("out/way.scene.yaml"), "../game/level.tscn"));
    CHECK(contains(folder.read("out/way.scene.yaml"), "step_height: 2"));
    const Outcome played =
        run_tool({"simulate", folder.path("out/way.scene.yaml"), "--y-axis", axis});
    CHECK(played.code == 0);
    CHECK(contains(played.out, "Flag"));
}

TEST_CASE("reach names what is wrong with its options", "[reach]") {
    const auto [flags, message] = GENERATE(table<Lines, std::string>({
        {{"--player", "herp"}, "did you mean 'hero'?"},
        {{"--player", "ledge"}, "it has copies"},
        {{"--player", "flag"}, "no solid shape"},
        {{"--to", "flog"}, "did you mean 'flag'?"},
        {{"--to", "spike"}, "only what --avoid does"},
        {{"--to", "gem", "--set", "bodies.gem.type=kinematic"}, "only moving bodies"},
        {{"--speed", "0"}, "--speed"},
        {{"--speed", "1e-5"}, "ten million steps"},
        {{"--jump", "-1"}, "--jump"},
        {{"--jump", "1e6"}, "level's units"},
        {{"--set", "gravity=[0, 0]"}, "no weight"},
        {{"--expect", "falls"}, "no-falls"},
        {{"-o", "ways.gif"}, ".png"},
        {{"--replay", source_path("samples/reach/cave.scene.yaml")}, "would replace"},
    }));
    const Outcome outcome = reach_cave(flags);
    CAPTURE(flags, outcome.err);
    CHECK(outcome.code == 2);
    CHECK(contains(outcome.err, message));
}

TEST_CASE("reach warns of an --avoid that matches nothing, and refuses the map view", "[reach]") {
    CHECK(
        contains(reach_cave({"--avoid", "spoke"}).err, "warning: --avoid 'spoke' matches no body"));
    const Outcome map = run_tool({"reach", source_path("samples/scenes/hills.scene.yaml"),
                                  "--player", "hero", "--speed", "1", "--jump", "1"});
    CHECK(map.code == 2);
    CHECK(contains(map.err, "side view"));
}

}  // namespace shapekit::test
