#include "geometry/vector.h"
#include "level_scenes.h"
#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/lines.h"

// A scene's `levels`, and a level in place of a scene.

namespace shapekit::test {

TEST_CASE("a level that is scaled or mirrored moves in the same way", "[levels]") {
    const TempFolder folder;
    folder.write("yard.json", yard);
    const YAxis axis = GENERATE(YAxis::up, YAxis::down);
    const World plain = world_after(*scene_from(yard, "yard.json"), 100);
    const World changed = world_after(*SceneFile::parse("levels: [{file: yard.json, scale: 32}]",
                                                        folder.path("a.yaml"), {.y_axis = axis})
                                           ->build(),
                                      100);
    const double hand = axis == YAxis::up ? 1 : -1;
    for (BodyId id = 0; id < plain.body_count(); ++id) {
        const Pose pose = changed.state(id).pose;
        CHECK(length(Vec2{pose.position.x, hand * pose.position.y} / 32 -
                     plain.state(id).pose.position) < 1e-3);
        CHECK_THAT(hand * pose.angle, WithinAbs(plain.state(id).pose.angle, 1e-3));
    }
    CHECK(plain.state(1).pose.angle < 0);
}

TEST_CASE("a scene changes a level's bodies, and adds its own at named points", "[levels]") {
    const TempFolder folder;
    folder.write("yard.json", yard);
    const std::string text = R"(
levels: [yard.json]
rate: 60
points: {spawn: [-5, 2]}
shapes: {ball: {text: circle 0.5 0 0}}
bodies:
  - {name: toy, mass: 100, velocity: {x: 7}}
  - {name: ghost, shape: ball, position: spawn}
)";
    const Scene scene = *scene_from(text, folder.path("a.yaml"), {{"bodies.bob.position.x", "12"}});
    CHECK(scene.settings().rate == 60);
    CHECK(scene.settings().gravity == Vec2{0, -20});
    const BodySettings toy = body_named(scene, "toy");
    CHECK(toy.velocity == Vec2{7, 2});
    CHECK(toy.friction == 0.2);
    CHECK_THAT(toy.inertia.value_or(0), WithinRel(16, 1e-12));
    CHECK(scene.joint(0).anchor_b == Vec2{12, 5});
    CHECK(can_collide(toy.filter, body_named(scene, "ghost").filter));
    CHECK(length(world_after(scene, 90).state(3).pose.position - Vec2{-5, 0.5}) < 0.01);
    CHECK(scene.files().size() == 1);
}

TEST_CASE("what is wrong with a scene's levels is said once, with its cause", "[levels]") {
    const auto [text, said] = GENERATE(table<std::string, std::string>({
        {"levels: [gone.json]\nbodies: [{name: toy, position: spawn}]", "gone.json"},
        {"levels: [a.json]\nbodies: [{name: tot}]",
         "no level has a body named 'tot'; did you mean 'toy'"},
        {"levels: [a.json]\nbodies: [{name: toy}, {name: toy}]", "already changed"},
        {"levels: [a.json]\nbodies: [{name: toy, repeat: {count: 2}}]", "cannot be repeated"},
        {"levels: [a.json]\nbodies: [{name: toy, position: spawn}]", "no point named 'spawn'"},
        {"levels: [a.json]\nbodies: [{name: bob, type: static}]", "a joint of 'bob' is left out"},
        {"levels: [{file: a.json, values: [1]}]", "'values' has no effect on this rube file"},
        {"levels: [{file: a.json, grid: 0x2}]", "a width and a height"},
        {"levels: [{file: a.json, origin: centre}]", "center, bottom, pivot"},
        {"levels: [{fil: a.json}]", "did you mean 'file'"},
    }));
    const TempFolder folder;
    folder.write("a.json", yard.substr(0, yard.rfind(",\n")) + "]}");
    const Findings findings = *validate_scene(text, folder.path("a.scene.yaml"));
    CAPTURE(text, messages_of(findings));
    CHECK(findings.size() == 1);
    CHECK(contains(messages_of(findings), said));
}

TEST_CASE("simulate, batch and render take a level, with the options that select", "[levels]") {
    const TempFolder folder;
    folder.write("a.json", R"({"gravity": {"x": 0, "y": -10}, "body": [
        {"name": "zone", "fixture": [{"sensor": true, "circle": {"center": 0, "radius": 2}}]},
        {"name": "ball", "type": 2, "fixture": [{"circle": {"center": 0, "radius": 1}}]}]})");
    const auto tool = [&](const Lines& words) {
        return run_tool(words, {.folder = folder.path()});
    };
    CHECK(contains(tool({"simulate", "a.json", "--steps", "2"}).out, "zone"));
    CHECK(!contains(tool({"simulate", "a.json", "--steps", "2", "--solid"}).out, "zone"));
    const Outcome batch = tool({"batch", "a.json", "--solid", "--set", "bodies.ball.mass=1,2"});
    CHECK((batch.code == 0 && contains(batch.out + batch.err, "2 runs")));
    CHECK(contains(tool({"render", "a.json", "--step", "9", "-o", "-"}).out, "step 9"));
    CHECK(contains(tool({"info", "a.json", "--grid", "8x8"}).err, "'grid' has no effect"));
    CHECK(tool({"info", "a.json", "--grid", "8"}).code == 2);
}

}  // namespace shapekit::test
