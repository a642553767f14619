#include <shapekit/asset.h>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdio>

#include "formats/mending.h"
#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/paths.h"
#include "support/skip.h"

namespace shapekit::test {
namespace {

/// Bodies apart from each other and without symmetry, with every kind of shape and placement.
Asset level_asset(YAxis axis = YAxis::up) {
    const Polygon wedge{{{0, 0}, {40, 0}, {0, 20}}};
    const Polygon mirrored{wedge.vertices, {{-10, 5}, {-1, 2}, 0.25}};
    Asset asset{{
        {"ramp", {wedge, mirrored}, {{100, 50}, 0.5}, BodyType::dynamic, {2, 0.25, 0.5}},
        {"gate",
         {Box{{30, 10}, {{5, 0}, {2, -1}, 0.3}}, Box{{4, 6}, {{0, 60}}}},
         {{-200, 30}, -1},
         BodyType::fixed,
         {},
         {{}, {.sensor = true}}},
        {"coin", {Circle{30, {3, 4}}}, {{0, 300}, 2}, {}, {.sensor = true}},
        {"ramp 2", {wedge, mirrored}, {{400, -80}}, BodyType::kinematic},
    }};
    if (axis == YAxis::down) transform(asset, 1, true);
    return asset;
}

Asset awkwardly_named() {
    Asset asset;
    for (const char* name : {"a/b", "a.b", "A_b", "a_b_2", R"(*/ "??/\)", "<g>&", "x\n- y: #z",
                             "1e3", "null", "generator_info", "count", "\xC3\xA9t\xC3\xA9"}) {
        const auto size = static_cast<double>(asset.bodies.size() + 1);
        asset.bodies.push_back({name, {Box{{size, 2}}}, {{0, 5 * size}}});
    }
    return asset;
}

/// Of all the bodies at their poses.
MassProperties whole_mass(const Asset& asset) {
    const std::string one = write_asset(merge_bodies(asset, "all")->asset, "shapeb")->content;
    return measure(load_content(one, "all.shapeb")->bodies.at(0).compound);
}

/// Builds a fixture of each shape, and prints each body's name, mass and centre.
constexpr std::string_view box2d_user = R"(
#include <box2d/box2d.h>
#include <cstdio>
#include "level.h"
int main() {
    b2World world({0, -10});
    for (int i = 0; i < SHAPEKIT_BODY_COUNT; ++i) {
        const ShapekitBody& from = SHAPEKIT_BODIES[i];
        b2BodyDef settings;
        settings.type = b2_dynamicBody;
        settings.position = {from.position.x, from.position.y};
        settings.angle = from.angle;
        b2Body* body = world.CreateBody(&settings);
        for (const ShapekitShape* s = from.shapes; s != from.shapes + from.shape_count; ++s) {
            b2CircleShape circle;
            circle.m_p = {s->center.x, s->center.y};
            circle.m_radius = s->radius;
            b2Vec2 points[b2_maxPolygonVertices];
            for (int k = 0; k < s->point_count; ++k) points[k] = {s->points[k].x, s->points[k].y};
            if (s->point_count && b2Cross(points[1] - points[0], points[2] - points[1]) <= 0) return 1;
            b2PolygonShape polygon;
            if (s->point_count) polygon.Set(points, s->point_count);
            body->CreateFixture(s->point_count ? (b2Shape*)&polygon : &circle, s->density);
        }
        std::printf("%s %.0f %.0f %.0f\n", from.name, body->GetMass(), body->GetWorldCenter().x,
                    body->GetWorldCenter().y);
    }
})";

}  // namespace

TEST_CASE("what is written for other programs comes back in the same place", "[export]") {
    const char* format = GENERATE("godot", "svg", "wkt", "matter", "unity");
    const YAxis axis = GENERATE(YAxis::up, YAxis::down);
    const Asset asset = GENERATE(false, true) ? awkwardly_named() : level_asset(axis);
    CAPTURE(format, axis, asset.bodies.size());
    const CheckedAsset back = *read_asset(write_asset(asset, format)->content, "copy",
                                          {.check = {.y_axis = asset.y_axis}});
    const MassProperties before = whole_mass(asset);
    const MassProperties after = whole_mass(back.asset);
    CHECK_THAT(after.area, WithinRel(before.area, 1e-9));
    CHECK_THAT(after.centroid.x, WithinAbs(before.centroid.x, 1e-6));
    CHECK_THAT(after.centroid.y, WithinAbs(before.centroid.y, 1e-6));
    CHECK_THAT(after.inertia, WithinRel(before.inertia, 1e-6));
}

TEST_CASE("a written scene runs as it is, whichever way y points", "[export]") {
    Asset asset = level_asset(GENERATE(YAxis::up, YAxis::down));
    const TempFolder folder;
    const Written written = *write_asset(asset, "scene");
    const std::string path = folder.write("level.scene.yaml", written.content);
    CHECK(written.left_out.empty());
    CHECK(contains(written.content, "{name: ramp, shape: ramp, type: dynamic, position: [100, "));
    CHECK(contains(written.content, "density: 2, friction: 0.25, restitution: 0.5}"));
    CHECK(contains(written.content, "{name: \"ramp 2\", shape: ramp, type: kinematic"));
    CHECK(contains(written.content, "{name: gate, shape: gate, type: static"));
    CHECK(run_tool({"validate", "--strict", path}).code == 0);

    const Outcome run = run_tool({"simulate", path, "--steps", "60", "--format", "json"});
    CHECK(run.err.empty());
    const double fall = nlohmann::json::parse(run.out).at("bodies").at(0).at("velocity").at(1);
    CHECK_THAT(fall, WithinAbs(asset.y_axis == YAxis::up ? -10 : 10, 1e-3));
}

TEST_CASE("a scene's text is held to its own vertex limit", "[export]") {
    const Polygon nine{{{0, 0}, {4, 0}, {7, 1}, {9, 3}, {10, 6}, {9, 9}, {6, 10}, {2, 8}, {0, 4}}};
    const TempFolder folder;
    const std::string path = folder.write(
        "a.scene.yaml", write_asset({{{"rock", {nine}}}, YAxis::up, 9}, "scene")->content);
    CHECK(run_tool({"validate", "--strict", path}).code == 0);
}

TEST_CASE("names stay text, and stay apart", "[export]") {
    const Asset asset = awkwardly_named();
    const TempFolder folder;
    const std::string path = folder.write("a.scene.yaml", write_asset(asset, "scene")->content);
    const auto run =
        nlohmann::json::parse(run_tool({"simulate", path, "--steps", "1", "--format", "json"}).out);
    for (std::size_t i = 0; i < asset.bodies.size(); ++i)
        CHECK(run.at("bodies").at(i).at("name").get<std::string>() == asset.bodies[i].name);
    CHECK(nlohmann::json::parse(write_asset(asset, "matter")->content).size() ==
          asset.bodies.size() + 1);
    const Asset unity = read_asset(write_asset(asset, "unity")->content, "a.prefab")->asset;
    CHECK(std::ranges::equal(unity.bodies, asset.bodies, {}, &AssetBody::name, &AssetBody::name));
    CHECK(contains(write_asset(asset, "love")->content, R"(name = "x\010- y: #z")"));
    CHECK(contains(write_asset(asset, "box2d")->content, R"({"*/ \042\077\077/\134", )"));
    const std::string godot = write_asset(asset, "godot")->content;
    for (const char* name : {"a_b", "a_b_2", "A_b", "a_b_2_2", "*_ _??__"})
        CHECK(contains(godot, fmt::format("[node name=\"{}\" type=\"StaticBody2D\"", name)));
    CHECK(contains(write_asset(asset, "svg")->content, "<title>&lt;g&gt;&amp;</title>"));
}

TEST_CASE("a name that YAML would take for a number or a flag is quoted", "[export]") {
    const char* name = GENERATE("null", "true", "No", "007", "1e3", "0x1F");
    Asset asset = level_asset();
    asset.bodies[0].name = name;
    CHECK(contains(write_asset(asset, "unity")->content, fmt::format("m_Name: \"{}\"", name)));
}

TEST_CASE("what a format cannot hold is counted", "[export]") {
    Asset asset = level_asset();
    CHECK(write_asset(asset, "c")->left_out.empty());
    CHECK(write_asset(asset, "godot")->left_out == LeftOut{{"friction rule", 1}});
    CHECK(write_asset(asset, "matter")->left_out ==
          LeftOut{{"kinematic body type", 1}, {"pose", 4}});
    CHECK(write_asset(asset, "svg")->left_out ==
          LeftOut{{"body type", 3}, {"material", 1}, {"sensor flag", 2}});
    CHECK(write_asset(asset, "wkt")->left_out.at("body name") == 4);
    asset.bodies[1].type = BodyType::dynamic;
    asset.bodies[0].shape_materials = {{}, {.friction = 1}};
    CHECK(write_asset(asset, "scene")->left_out.empty());
    CHECK(write_asset(asset, "godot")->left_out.at("shape material") == 1);
}

TEST_CASE("WKT is the united region, with its holes", "[export]") {
    const Asset frame =
        read_asset("box 3 1 0 1 1 1 0 box 3 1 0 -1 1 1 0 box 1 3 1 0 1 1 0 box 1 3 -1 0 1 1 0",
                   "frame.shape")
            ->asset;
    const std::string text = write_asset(frame, "wkt")->content;
    CHECK(text.starts_with("POLYGON (("));
    CHECK(std::ranges::count(text, '(') == 3);
}

TEST_CASE("headers compile together as C and as C++, without a warning", "[export]") {
    const TempFolder folder;
    folder.write("level.h", write_asset(level_asset(), "c")->content);
    folder.write("names.h", write_asset(awkwardly_named(), "c")->content);
    folder.write("ball.h", write_asset({{{"ball", {Circle{1e-7, {1e9, 0}}}}}}, "c")->content);
    folder.write("none.h", write_asset({}, "c")->content);
    folder.write("user.c", R"(#include "none.h"
        #include "ball.h"
        #include "level.h"
        #include "level.h"
        #include "names.h"
        #include <stdio.h>
        int main(void) {
            int i;
            for (i = 0; i < SHAPEKIT_BODY_COUNT; ++i) puts(SHAPEKIT_BODIES[i].name);
            return !SHAPEKIT_BODY_GATE->shapes[1].is_sensor;
        })");
    std::string names;
    for (const AssetBody& body : awkwardly_named().bodies) names += body.name + "\n";
    const bool is_c = GENERATE(true, false);
    const Outcome built =
        run_program({"cc", "-x", is_c ? "c" : "c++", is_c ? "-std=c89" : "-std=c++11", "-Wall",
                     "-Wextra", "-pedantic", "-Wconversion", "-Werror", "user.c", "-o", "user"},
                    {.folder = folder.path()});
    REQUIRE(built.err.empty());
    const Outcome run = run_program({folder.path("user")});
    CHECK(run.code == 0);
    CHECK(run.out == names);
}

TEST_CASE("a header goes into Box2D", "[export][may-skip]") {
    if (!std::filesystem::exists(tool_path().parent_path() / "box2d2_hull")) {
        skip_without("Box2D 2");
        return;
    }
    const TempFolder folder;
    const Asset asset = level_asset(YAxis::down);
    folder.write("level.h", write_asset(asset, "c")->content);
    folder.write("user.cpp", box2d_user);
    REQUIRE(run_program({"c++", "user.cpp", "-lbox2d", "-o", "user"}, {.folder = folder.path()})
                .err.empty());
    std::string expected;
    for (const AssetBody& body : asset.bodies) {
        const MassProperties mass = whole_mass({{body}, asset.y_axis});
        expected += fmt::format("{} {:.0f} {:.0f} {:.0f}\n", body.name,
                                mass.area * body.material.density.value_or(1), mass.centroid.x,
                                mass.centroid.y);
    }
    CHECK(run_program({folder.path("user")}).out == expected);
}

TEST_CASE("Matter's parts all have their densities", "[export]") {
    const AssetBody hammer{.name = "hammer",
                           .shapes = {Box{{100, 20}, {{50, 0}}}, Box{{20, 20}, {{110, 0}}}},
                           .shape_materials = {{}, {.density = 2}}};
    const auto fixtures =
        nlohmann::json::parse(write_asset({{hammer}}, "matter")->content)["hammer"]["fixtures"];
    CHECK(fixtures.at(0).at("density") == 1);
    CHECK(fixtures.at(1).at("density") == 2);
}

}  // namespace shapekit::test
