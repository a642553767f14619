#include <shapekit/convert.h>

#include <fmt/core.h>

#include "level_scenes.h"
#include "support/catch.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/paths.h"

// Other tools' masses, filters, joints and gravity, as they are run and as they are converted.

namespace shapekit::test {
namespace {

std::string rube_vector(Vec2 v) { return fmt::format(R"({{"x": {}, "y": {}}})", v.x, v.y); }

std::string random_rube_body(LevelDice& dice, int index) {
    std::string fixtures;
    for (std::uint32_t i = 0, count = 1 + dice.below(3); i < count; ++i) {
        fixtures += fmt::format(
            R"({}{{"density": {}, "friction": {}, "sensor": {}, "filter-maskBits": {}, )"
            R"("filter-categoryBits": {}, "filter-groupIndex": {}, {}}})",
            i == 0 ? "" : ", ", dice.below(3), dice.below(3) / 2.0, dice.below(5) == 0,
            3 + index % 5, 1 + index % 3, index % 4 - 2,
            dice.below(2) == 0
                ? fmt::format(R"("circle": {{"center": {}, "radius": 0.3}})",
                              rube_vector({dice.between(-0.3, 0.3), 0.1 * i}))
                : fmt::format(R"("polygon": {{"vertices": {{"x": [0, {}, 0], "y": [0, 0, 0.4]}}}})",
                              dice.between(0.2, 0.6)));
    }
    return fmt::format(
        R"({{"name": "b", "type": 2, "position": {}, "angle": {}, "linearVelocity": {}, )"
        R"("angularVelocity": {}, "linearDamping": {}, "fixedRotation": {}, {}"fixture": [{}]}})",
        rube_vector({1.5 * index, 2}), dice.between(-1, 1), rube_vector({dice.between(-2, 2), 0}),
        dice.between(-2, 2), dice.below(2), dice.below(4) == 0,
        dice.below(2) == 0 ? R"("massData-mass": 2, "massData-I": 0.3, )" : "", fixtures);
}

/// A chain for a floor, and a row of bodies that are joined in pairs by every type of joint.
std::string random_rube(LevelDice& dice) {
    std::string bodies = R"({"name": "floor", "fixture": [{"friction": 0.4, "chain": )"
                         R"({"vertices": {"x": [-9, 4, 30], "y": [1, 0, 1]}}}]})";
    std::string joints;
    int index = 0;
    for (const char* type : {"revolute", "prismatic", "wheel", "weld", "distance", "rope"}) {
        for (int i = 0; i < 2; ++i) bodies += ", " + random_rube_body(dice, ++index);
        joints += fmt::format(
            R"({}{{"type": "{}", "name": "j", "bodyA": {}, "bodyB": {}, "anchorA": {}, )"
            R"("localAxisA": {}, "enableLimit": {}, "lowerLimit": -3, "upperLimit": 3, )"
            R"("enableMotor": {}, "motorSpeed": 1, "maxMotorTorque": 3, "maxMotorForce": 3, )"
            R"("frequency": {}, "springFrequency": 4, "length": 1.4, "maxLength": 2}})",
            joints.empty() ? "" : ", ", type, index - 1, index, rube_vector({0.4, 0}),
            rube_vector({1, dice.between(-1, 1)}), dice.below(2) == 0, dice.below(2) == 0,
            3 * dice.below(2));
    }
    return fmt::format(R"({{"gravity": {}, "stepsPerSecond": 50, "body": [{}], "joint": [{}]}})",
                       rube_vector({1, -7}), bodies, joints);
}

}  // namespace

TEST_CASE("ballast collides with nothing, and its body keeps its mass", "[levels]") {
    const Scene scene = *scene_from(R"({"gravity": {"x": 0, "y": -10}, "body": [
        {"fixture": [{"edge": {"vertex1": {"x": -9}, "vertex2": {"x": 9}}}]},
        {"type": 2, "position": {"y": 2}, "massData-mass": 9, "massData-center": {"y": -1},
         "massData-I": 10, "fixture": [{"circle": {"radius": 1}},
            {"filter-maskBits": 0, "circle": {"center": {"y": -1}, "radius": 0.5}}]}]})",
                                    "a.json");
    CHECK(messages_of(scene.findings()).empty());
    CHECK(scene.body(1).mass == 9);
    CHECK_THAT(world_after(scene, 90).state(1).pose.position.y, WithinAbs(1, 0.01));
}

TEST_CASE("a R.U.B.E. export runs with its world, masses, filters and joints", "[levels]") {
    const Scene scene = *scene_from(yard, "yard.json");
    CHECK(messages_of(scene.findings()) == "not carried over: 1 joint of the type 'pulley'; \n");
    CHECK(scene.settings().gravity == Vec2{0, -20});
    CHECK(scene.settings().rate == 120);
    const BodySettings toy = body_named(scene, "toy");
    CHECK(toy.mass == 50);
    CHECK(toy.center_of_mass == Vec2{0, -0.8});
    CHECK_THAT(toy.inertia.value_or(0), WithinRel(40 - 50 * 0.64, 1e-12));
    CHECK(!can_collide(toy.filter, body_named(scene, "floor").filter));
    // Box2D counts the hook's angle against the bob's, which starts at -0.25.
    const JointSettings& swing = scene.joint(0);
    CHECK(!swing.a);
    CHECK(swing.limits == JointLimits{-0.75, 0.75});
    CHECK(swing.motor == JointMotor{-2, 3});

    const std::string lost = messages_of(load_content(yard, "yard.json")->findings);
    for (const char* what :
         {"1 mass", "1 centre of mass", "1 velocity", "1 collision filter", "2 joints", "1 line"})
        CHECK(contains(lost, what));
}

TEST_CASE("PhysicsEditor's body settings and filters are carried, or counted", "[levels]") {
    const auto body = [](std::string_view name, std::string_view own, int category, int mask) {
        return fmt::format(
            "<body name='{}'><is_dynamic/>{}<fixture><density>2</density><filter_category_bits>{}"
            "</filter_category_bits><filter_mask_bits>{}</filter_mask_bits>"
            "<polygon>0, 0, 9, 0, 9, 9</polygon></fixture></body>",
            name, own, category, mask);
    };
    const std::string hero =
        body("hero", "<fixed_rotation/><linear_damping>2</linear_damping>", 1, 255);
    const Scene scene =
        *scene_from("<bodydef>" + hero + body("ghost", "", 256, 65535) + "</bodydef>", "a.xml");
    CHECK(scene.body(0).fixed_rotation);
    CHECK(scene.body(0).damping == 2);
    CHECK(!can_collide(scene.body(0).filter, scene.body(1).filter));
    const std::string lost =
        messages_of(load_content("<bodydef>" + hero + "</bodydef>", "a.xml")->findings);
    for (const char* what : {"1 fixed rotation", "1 damping value", "1 collision filter"})
        CHECK(contains(lost, what));
}

TEST_CASE("a level's scene runs as the level does, and so does one that names it", "[levels]") {
    LevelDice dice{std::mt19937(GENERATE(range(0U, 6U)))};
    const TempFolder folder;
    const std::string rube = random_rube(dice);
    const std::string path = folder.write("a.json", rube);
    Projects projects;
    const Conversion conversion =
        plan_conversion({&path, 1}, projects, {.output = folder.path("a.scene.yaml")});
    const Scene converted = *scene_from(conversion.files.at(0).content, "a.scene.yaml");
    CHECK(messages_of(converted.findings()).empty());
    CHECK(converted.joint_count() == 6);
    const std::uint64_t hash = world_after(*scene_from(rube, path), 30).state_hash();
    CHECK(world_after(converted, 30).state_hash() == hash);
    CHECK(world_after(*scene_from("levels: [a.json]", folder.path("b.yaml")), 30).state_hash() ==
          hash);
}

TEST_CASE("a merged level keeps its gravity, units and rate, and says where they are from",
          "[levels]") {
    const TempFolder folder;
    folder.write("project.godot",
                 "[physics]\n2d/default_gravity=500\ncommon/physics_ticks_per_second=50\n");
    folder.write("a.json", yard);
    folder.write("a.tscn", R"scene([gd_scene format=3]
[sub_resource type="CircleShape2D" id="1"]
[node name="Rock" type="StaticBody2D"]
[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("1")
)scene");
    const std::string path = folder.path(GENERATE("a.json", "a.tscn"));
    const double scale = GENERATE(1.0, 0.25);
    const auto converted = [&](bool merge) {
        Projects projects;
        const Conversion conversion = plan_conversion({&path, 1}, projects,
                                                      {.output = folder.path("a.scene.yaml"),
                                                       .load = {.scale = scale},
                                                       .merge = merge,
                                                       .depfile = folder.path("a.d")});
        CHECK(contains(conversion.files.at(1).content, "project.godot") == path.ends_with("tscn"));
        const WorldSettings settings =
            scene_from(conversion.files.at(0).content, "a.scene.yaml")->settings();
        return std::tuple(settings.gravity, settings.units_per_meter, settings.rate);
    };
    CHECK(converted(true) == converted(false));
    CHECK(std::get<2>(converted(true)) == (path.ends_with("tscn") ? 50 : 120));
}

TEST_CASE("other people's R.U.B.E. machines run with every joint holding", "[levels][may-skip]") {
    const auto real = real_files();
    if (!real) return;
    for (const auto& [name, joints] : {std::pair{"bike", 26U}, {"walker", 28U}, {"rube", 21U}}) {
        CAPTURE(name);
        World world = *load_scene(*real / "rube" / fmt::format("{}.json", name))->start();
        run(world, 600);
        REQUIRE(world.joint_count() == joints);
        for (JointId id = 0; id < joints; ++id) CHECK(world.joint_state(id).error < 0.01);
    }
}

}  // namespace shapekit::test
