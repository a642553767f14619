// The stored forms that release 0.2 added. As in compat_test.cpp, its folder is never edited.

#include <shapekit/asset.h>
#include <shapekit/batch.h>
#include <shapekit/run.h>
#include <shapekit/scene.h>
#include <shapekit/settings.h>
#include <shapekit/text.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/lines.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

std::string in_0_2(const std::string& name) {
    return source_path("tests/compat/0.2/" + name).string();
}

Outcome run_in_0_2(const Lines& words) { return run_tool(words, {.folder = in_0_2("")}); }

/// The stored scene's bodies, by name.
std::map<std::string, BodySettings> bodies_of_0_2() {
    const Scene scene = *load_scene(in_0_2("level.scene.yaml"));
    std::map<std::string, BodySettings> bodies;
    for (BodyId id = 0; id < scene.body_count(); ++id) bodies[scene.body(id).name] = scene.body(id);
    return bodies;
}

bool is_at(Vec2 a, Vec2 b) { return std::hypot(a.x - b.x, a.y - b.y) < 1e-9; }

bool covers(const BodySettings& body, Vec2 least, Vec2 greatest) {
    const Bounds box = body.shape.bounds(body.pose);
    return is_at(box.min, least) && is_at(box.max, greatest);
}

bool all_met(const SceneRun& run, std::size_t count) {
    const std::vector<ExpectationResult> results = run.expectations();
    return results.size() == count && std::ranges::all_of(results, &ExpectationResult::met);
}

}  // namespace

TEST_CASE("the assets of release 0.2 open whole", "[compat]") {
    const AssetBody belt{
        .name = "belt",
        .shapes = {Box{{4, 0.5}}, Box{{1, 0.5}, {{3, 0}}}, Circle{1.5}},
        .pose = {{3, -0.1}},
        .type = BodyType::fixed,
        .material = {.friction = 0.4, .one_way = Vec2{0, -1}, .surface_velocity = Vec2{2.5, 0}},
        .shape_materials = {
            {.one_way = Vec2{}}, {2, 0.1, 0.5, false, Vec2{1, 0}, Vec2{0, -0.001}}, {}}};
    const Asset expected{{belt, {.name = "bälle", .shapes = {Circle{0.5}}}}, YAxis::down, 12, 2};
    const std::string name = GENERATE("pack.shapeb", "pack.shape.json", "pack.shape.yaml");
    CHECK(read_asset(file_bytes(in_0_2(name)), name)->asset == expected);
}

TEST_CASE("the settings of release 0.2 open whole", "[compat]") {
    const Settings settings = *load_settings(in_0_2("settings.yaml"));
    CHECK(settings.check.gap == 4);
    CHECK(settings.check.lip == 2);
    CHECK(std::filesystem::equivalent(settings.baseline, in_0_2("baseline.json")));
    CHECK(settings.check.severities.at(Rule::detached_shape) == Severity::error);
    CHECK(settings.check.severities.at(Rule::far_from_origin) == Severity::off);
    CHECK(settings.check.severities.at(Rule::starts_outside_limits) == Severity::error);
    CHECK(settings.check.severities.at(Rule::unsupported) == Severity::off);

    const std::vector<Include>& include = *settings.check.include;
    REQUIRE(include.size() == 5);
    CHECK(include[0].files == Lines{"*.tscn"});
    CHECK(include[1].scale == 0.5);
    CHECK(include[1].importing.layers == Lines{"walls"});
    CHECK(include[1].importing.thickness == 8);
    CHECK(include[1].importing.tolerance == 4);
    CHECK(include[2].files == Lines{"props/*.tmx", "props/*.tmj"});
    CHECK(include[2].importing.classes == Lines{"prop", "rock"});
    CHECK(include[2].importing.properties == Lines{"heavy=true"});
    CHECK(include[2].importing.solid);
    CHECK(include[3].importing.level == "Depths");
    CHECK(include[3].importing.values == Lines{"rock", "2"});
    CHECK(include[4].importing.grid == Vec2{32, 16});
    CHECK(include[4].importing.origin == "bottom");
}

TEST_CASE("the baseline of release 0.2 accepts each of its findings", "[compat]") {
    const Outcome run = run_in_0_2({"validate", "flawed.scene.yaml", "flawed.tscn", "map.tmx",
                                    "--config", "settings.yaml", "--strict", "--format", "json"});
    CAPTURE(run.out, run.err);
    CHECK(run.code == 0);
    CHECK(contains(run.out, R"("accepted": 6,)"));
}

TEST_CASE("the scene of release 0.2 takes what it names from other tools' files", "[compat]") {
    const auto bodies = bodies_of_0_2();
    CHECK(bodies.size() == 30);
    CHECK(covers(bodies.at("near"), {0, -8}, {6, -7}));
    CHECK(covers(bodies.at("rail"), {0, -1.125}, {2, -0.875}));
    CHECK(covers(bodies.at("Cells"), {1, -1}, {3, 0}));
    CHECK(covers(bodies.at("frames_0"), {-2, 0}, {2, 1}));
    CHECK(covers(bodies.at("frame"), {-16, 184}, {16, 216}));
    CHECK(covers(bodies.at("pool"), {16, 284}, {48, 300}));
    CHECK(covers(bodies.at("props"), {32, 576}, {176, 608}));
    CHECK(bodies.at("anvil").type == BodyType::dynamic);
    CHECK(bodies.at("anvil").mass == 50);
    CHECK(bodies.at("dropped").pose.position == Vec2{7.5, -6});
    CHECK(bodies.at("belt").pose.position == Vec2{30, 0});
}

TEST_CASE("the scene of release 0.2 has its surfaces, walkers and paths", "[compat]") {
    const auto bodies = bodies_of_0_2();
    CHECK(bodies.at("hammer").shape_materials ==
          std::vector<Material>{{8, 0.25, 0.5},
                                {.one_way = Vec2{0, 1}, .surface_velocity = Vec2{2, 0}},
                                {.sensor = true}});
    CHECK(bodies.at("belt").surface_velocity == Vec2{1, 0});
    CHECK(bodies.at("ledge").one_way == Vec2{0, 1});
    CHECK(bodies.at("parcel").center_of_mass == Vec2{0, 0.25});
    CHECK(bodies.at("parcel").inertia == 2);
    CHECK(covers(bodies.at("hero"), {37.75, 0.25}, {38.25, 1.75}));
    CHECK(bodies.at("hero").step_height == 0.25);
    CHECK(bodies.at("hero").max_slope == 0.75);
    CHECK(is_at(bodies.at("shot").velocity, 2 * Vec2{std::cos(0.5), std::sin(0.5)}));

    const auto path_of = [&](const char* name) {
        return bodies.at(name).path.value_or(BodyPath{});
    };
    CHECK(path_of("lift").points == std::vector<Vec2>{{0, 0}, {0, 4}});
    CHECK(path_of("lift").speed == 4);
    CHECK(path_of("lift").wait == 1.5);
    CHECK(path_of("lift").loop == PathLoop::bounce);
    CHECK(path_of("patrol").loop == PathLoop::repeat);
    CHECK(path_of("gate").points.size() == 2);
    CHECK(path_of("gate").loop == PathLoop::none);
}

TEST_CASE("the scene of release 0.2 has its joints, and meets its expectations", "[compat]") {
    const Scene scene = *load_scene(in_0_2("level.scene.yaml"));
    CHECK(scene.findings().empty());
    REQUIRE(scene.joint_count() == 6);
    const auto is = [&](JointId id, JointType type, const char* b, Vec2 anchor_a, Vec2 anchor_b) {
        const JointSettings& joint = scene.joint(id);
        return joint.type == type && scene.body(joint.b).name == b && joint.anchor_a == anchor_a &&
               joint.anchor_b == anchor_b;
    };
    CHECK(is(0, JointType::revolute, "sail", {80, 0}, {80, 0}));
    CHECK(scene.joint(0).motor == JointMotor{2, 50});
    CHECK(is(1, JointType::distance, "lamp", {85, 2}, {85, 0}));
    CHECK(scene.joint(1).limits == JointLimits{0, 2});
    CHECK(is(2, JointType::prismatic, "piston", {90, 0}, {90, 0}));
    CHECK(scene.joint(2).axis == Vec2{0, 1});
    CHECK(scene.joint(2).motor == JointMotor{1, 400});
    CHECK(is(3, JointType::wheel, "tyre", {95, 0}, {95, 0}));
    CHECK(scene.joint(3).spring == JointSpring{4, 0.75, 0.125});
    CHECK(is(4, JointType::distance, "sign", {95, 0}, {97, 0}));
    CHECK(scene.joint(4).a == scene.joint(3).b);
    CHECK(scene.joint(4).length == 2);
    CHECK(scene.joint(4).collide);
    CHECK(is(5, JointType::weld, "shelf", {100, 0}, {100, 0}));
    CHECK(scene.joint(5).break_force == 500);
    CHECK(scene.joint(5).break_torque == 300);

    SceneRun run = *SceneRun::start(scene);
    REQUIRE(run.advance_to(scene.steps()));
    CHECK(all_met(run, 8));
    std::map<std::string, double> spins;
    for (BodyId id = 0; id < scene.body_count(); ++id)
        spins[run.world().name(id)] = run.world().state(id).angular_velocity;
    CHECK_THAT(spins.at("flipper"), WithinAbs(2, 0.01));
    CHECK_THAT(spins.at("sail"), WithinAbs(-3, 0.01));
}

TEST_CASE("the way that release 0.2 found still leads to the exit", "[compat]") {
    const Scene scene = *load_scene(in_0_2("way.scene.yaml"));
    SceneRun run = *SceneRun::start(scene);
    REQUIRE(run.advance_to(scene.steps() + 5));  // Another release may arrive a little later.
    CHECK(all_met(run, 2));
}

TEST_CASE("the cases of release 0.2 give the same runs", "[compat]") {
    SceneBatch batch =
        *SceneBatch::read({in_0_2("level.scene.yaml")}, {.jobs = 1, .cases = in_0_2("cases.csv")});
    REQUIRE(batch.plan().sweep.size() == 2);
    CHECK(batch.plan().sweep[0].key == "bodies.shot.velocity");
    CHECK(batch.plan().sweep[1].key == "bodies.lamp.actions.0.at");
    std::vector<Lines> values;
    REQUIRE(batch.run([&](std::span<const BatchRow> rows) {
        for (const BatchRow& row : rows) values.push_back(row.values);
        return true;
    }));
    CHECK(values == std::vector<Lines>{{"[3, 0]", "0.5"}, {"", "9"}});
}

TEST_CASE("the template of release 0.2 lists all of the scene that it wrote", "[compat]") {
    const TempFolder folder;
    REQUIRE(run_in_0_2({"convert", "rig.scene.yaml", "--template", "list.txt.mustache", "-o",
                        folder.path("list.txt")})
                .code == 0);
    const Lines now = words_between(folder.read("list.txt"), "file", "}");
    const Lines then = words_between(file_bytes(in_0_2("list.txt")), "file", "}");
    REQUIRE(now.size() == then.size());
    for (std::size_t i = 0; i < now.size(); ++i) {
        CAPTURE(i, now[i], then[i]);
        const double difference =
            parse_number(now[i]).value_or(NAN) - parse_number(then[i]).value_or(NAN);
        CHECK((now[i] == then[i] || std::abs(difference) < 1e-3));
    }
}

}  // namespace shapekit::test
