// Surfaces on their way through assets and scenes.

#include <shapekit/scene.h>

#include <cstring>
#include <numbers>

#include "base/hash.h"
#include "cli/simulating.h"
#include "geometry/vector.h"
#include "support/folder.h"

namespace shapekit::test {
namespace {

const std::string lift = R"(y_axis: down
bodies:
  - name: lift
    surface_velocity: [2, 1]
    shapes:
      - {type: box, size: [4, 1], one_way: true, friction: 0}
      - {type: circle, radius: 1, one_way: false, density: 3, sensor: true}
)";

Asset asset_of(std::string_view content, const LoadOptions& options = {}) {
    return read_asset(content, "test.shape", options)->asset;
}

Scene built_scene(const std::string& text, const std::string& name = "a.yaml") {
    return *SceneFile::parse(text, name)->build({});
}

}  // namespace

TEST_CASE("version 2 assets keep one-way sides and conveyors, and version 1 counts them") {
    const std::string format = GENERATE("json", "yaml", "shapeb");
    Asset asset = asset_of(lift);
    CHECK(asset.version == 2);
    CHECK(asset.bodies[0].shape_materials[0].one_way == Vec2{0, -1});
    const Written whole = *write_asset(asset, format);
    CHECK(whole.left_out.empty());
    CHECK(asset_of(whole.content) == asset);

    asset.version = 1;
    const Written old = *write_asset(asset, format);
    CHECK(old.left_out == LeftOut{{"conveyor", 2}, {"one-way side", 1}});
    CHECK(asset_of(old.content).version == 1);
    CHECK(asset_of(old.content).bodies[0].shape_materials[0] == Material{.friction = 0});
    asset.version = 3;
    CHECK(!write_asset(asset, format));
}

TEST_CASE("the new keys of .shapeb are where the manual says") {
    Asset asset{
        {{.name = "a",
          .shapes = {Circle{1}},
          .material = {.friction = 0.5, .one_way = Vec2{0, 1}, .surface_velocity = Vec2{2, 3}}}}};
    asset.version = 2;
    std::string file = write_asset(asset, "shapeb")->content;
    CHECK(file[8] == 2);
    constexpr std::size_t material = 40 + 8 + 8 + 24;
    CHECK(file[material] == 2 + 32 + 64);
    std::array<double, 5> numbers{};
    std::memcpy(numbers.data(), &file[material + 8], sizeof numbers);
    CHECK(numbers == std::array<double, 5>{0.5, 0, 1, 2, 3});

    file[8] = 1;
    const std::uint64_t sum = hash_bytes(std::as_bytes(std::span(file).first(file.size() - 8)));
    std::memcpy(&file[file.size() - 8], &sum, 8);
    CHECK(rules_of(findings_in(file)) == "corrupt");
}

TEST_CASE("the new keys are scaled, mirrored, turned and checked") {
    const AssetBody body = asset_of(lift, {.check = {.y_axis = YAxis::up}, .scale = 2}).bodies[0];
    CHECK(body.material.surface_velocity == Vec2{4, -2});
    CHECK(body.shape_materials[0].one_way == Vec2{0, 1});

    const Asset two{
        {{"wall", {Box{{2, 1}}}, {{}, std::numbers::pi / 2}, {}, {.one_way = Vec2{0, 1}}},
         {"floor", {Box{{2, 1}}}}}};
    const AssetBody merged = merge_bodies(two, "both")->asset.bodies.at(0);
    REQUIRE(merged.shape_materials.size() == 2);
    CHECK(length(merged.shape_materials[0].one_way.value_or(Vec2{}) - Vec2{-1, 0}) < 1e-12);
    CHECK(merged.shape_materials[1] == Material{});

    CHECK(places_of(findings_in("version: 1\n" + lift)) == "5:23:bad-value");
    for (const std::string_view value : {"[0, 0]", "1", "up", "[1]", ""})
        CHECK(rules_of(findings_in(fmt::format(
                  "bodies:\n- name: a\n  one_way: {}\n  shapes: [{{type: circle, radius: 1}}]",
                  value))) == "bad-value");
}

TEST_CASE("convert writes version 2 for a version 2 input, or when asked") {
    const auto converted = [](const std::string& input, Words words) {
        words.insert(words.begin(), {"convert", "-", "--to", "yaml", "-o", "-"});
        return run_tool(words, {.input = input});
    };
    CHECK(converted(lift, {}).out.starts_with("version: 2"));
    CHECK(converted("circle 1 0 0", {}).out.starts_with("version: 1"));
    CHECK(converted("circle 1 0 0", {"--asset-version", "2"}).out.starts_with("version: 2"));
    const Outcome old = converted(lift, {"--asset-version", "1"});
    CHECK(!contains(old.out, "one_way"));
    CHECK(contains(old.err, "1 one-way side; give --asset-version 2"));
    CHECK(converted(lift, {"--asset-version", "3"}).code == 2);
}

TEST_CASE("a key on a scene's body holds for all its shapes") {
    const TempFolder folder;
    folder.write("lift.shape.yaml", lift);
    const std::string shape = GENERATE("lift.shape.yaml", "{file: lift.shape.yaml, merge: true}");
    const Scene scene = built_scene("shapes: {lift: " + shape + R"(}
gravity: [5, 0]
bodies:
  - {shape: lift}
  - {shape: lift, friction: 1, sensor: false, density: 2, one_way: true, angle: 1.5707963267948966,
     surface_velocity: [7, 0], center_of_mass: [1, 2], inertia: 3}
)",
                                    folder.path("a.yaml"));
    const BodySettings own = scene.body(0);
    REQUIRE(own.shape_materials.size() == 2);
    CHECK(own.shape_materials[0].friction == 0);
    CHECK(own.shape_materials[1].sensor == true);
    const BodySettings body = scene.body(1);
    CHECK(body.shape_materials == std::vector<Material>(2));
    CHECK(length(body.one_way - Vec2{0, 1}) < 1e-12);
    CHECK(body.surface_velocity == Vec2{7, 0});
    CHECK(body.center_of_mass == Vec2{1, 2});
    CHECK(body.inertia == 3);
}

TEST_CASE("a capsule is upright and centred, and its height includes its caps") {
    const double height = GENERATE(0.8, 0.81, 1.8);
    const auto text = [](double given) {
        return fmt::format(
            "shapes: {{a: {{capsule: {{radius: 0.4, height: {}}}, scale: 2}}}}\nbodies: [{{shape: "
            "a}}]",
            given);
    };
    const Compound shape = built_scene(text(height)).body(0).shape;
    CHECK(length(shape.bounds().max - Vec2{0.8, height}) < 1e-12);
    CHECK(length(shape.bounds().min + Vec2{0.8, height}) < 1e-12);
    CHECK_THAT(measure(shape).area,
               WithinRel(4 * (0.16 * std::numbers::pi + 0.8 * (height - 0.8)), 1e-4));
    CHECK(rules_of(*validate_scene(text(0.7), "a.yaml")) == "bad-value");
}

TEST_CASE("a ball falls through a lamp's light, and reports name the shape") {
    const TempFolder folder;
    folder.write("lamp.shape.yaml", R"(bodies:
  - name: lamp
    shapes:
      - {type: box, size: [0.1, 2], center: [0, 1]}
      - {type: circle, radius: 1.5, center: [0, 2], sensor: true}
)");
    const std::string text = R"(steps: 90
shapes: {lamp: lamp.shape.yaml, ball: {text: circle 0.1 0 0}}
bodies:
  - {name: lamp, shape: lamp, type: static}
  - {name: ball, shape: ball, position: [0.8, 3]}
)";
    folder.write("a.scene.yaml", text);
    CHECK(validate_scene(text, folder.path("a.scene.yaml"))->empty());
    const Json json =
        parsed(run_tool({"simulate", folder.path("a.scene.yaml"), "--format", "json"}));
    CHECK(number(body_of(json, "ball")["position"][0]) == 0.8);
    CHECK(json["events"][0]["sensor"] == true);
    CHECK(json["events"][0]["shape_a"] == 1);
    CHECK(json["events"][0]["shape_b"] == 0);
    CHECK(run_tool({"simulate", folder.path("a.scene.yaml"), "--format", "csv"})
              .out.ends_with(",true,1,0\n"));
}

}  // namespace shapekit::test
