#include <fmt/core.h>
#include <shapekit/asset.h>

#include <numbers>

#include "formats/tscn.h"
#include "support/catch.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/imports.h"

namespace shapekit::test {
namespace {

std::string tscn_with_shape(std::string_view type, std::string_view properties, int format = 3) {
    const std::string_view id = format == 2 ? " 1 " : "\"a_1\"";
    return tscn(
        tscn_node("Shape", "CollisionShape2D", ".", fmt::format("shape = SubResource({})", id)),
        fmt::format("[sub_resource type=\"{}\" id={}]\n{}", type, id, properties), format);
}

/// A project with a crate, whose root is at 1, 1 and has an arm that is a body too.
struct CrateProject {
    CrateProject() {
        folder.write("project.godot", "");
        folder.write("crate.tscn",
                     "[gd_scene format=3 uid=\"uid://crate\"]\n"
                     "[node name=\"Crate\" type=\"RigidBody2D\"]\nposition = Vector2(1, 1)\n" +
                         tscn_slab(".") + tscn_body("Arm", "Area2D", "position = Vector2(0, 10)"));
    }

    std::string layout(std::string_view scene, const ImportOptions& options = {}) const {
        return layout_of(scene, options, folder.write("main.tscn", scene));
    }
    std::string faults(std::string_view scene, const ImportOptions& options = {}) const {
        return faults_of(scene, options, folder.write("main.tscn", scene));
    }

    TempFolder folder;
};

/// A cell of Godot 4, as its three numbers in a `TileMap`.
std::string packed_cell(int x, int y, int alternative = 0, int source = 0) {
    return fmt::format("{}, {}, {}", y * 0x10000 + (x & 0xffff), source, alternative * 0x10000);
}

/// Tile 0:0/0 reaches from the centre of its cell to 4, 2.
std::string tscn_tile_set(std::string_view settings = {}, std::string_view tiles = {}) {
    return fmt::format(R"([sub_resource type="TileSetAtlasSource" id="atlas"]
0:0/0 = 0
0:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(0, 0, 4, 0, 4, 2, 0, 2)
{}
[sub_resource type="TileSet" id="set"]
physics_layer_0/collision_layer = 1
sources/0 = SubResource("atlas")
{}
)",
                       tiles, settings);
}

std::string tscn_map(std::string_view cells, std::string_view properties = {}) {
    return tscn_node("Map", "TileMap", ".",
                     fmt::format("tile_set = SubResource(\"set\")\nformat = 2\n"
                                 "layer_0/tile_data = PackedInt32Array({})\n{}",
                                 cells, properties));
}

}  // namespace

TEST_CASE("Godot's shapes have the sizes and defaults of their version") {
    constexpr double pi = std::numbers::pi;
    const auto [type, properties, format, area] =
        GENERATE_COPY(table<std::string, std::string, int, double>({
            {"CircleShape2D", "", 3, 100 * pi},
            {"CircleShape2D", "radius = 2.0", 4, 4 * pi},
            {"RectangleShape2D", "", 2, 400},
            {"RectangleShape2D", "", 3, 400},
            {"RectangleShape2D", "extents = Vector2( 2, 3 )", 2, 24},
            {"RectangleShape2D", "size = Vector2(2, 3)", 3, 6},
            {"CapsuleShape2D", "", 2, 400 + 100 * pi},
            {"CapsuleShape2D", "", 3, 200 + 100 * pi},
            {"CapsuleShape2D", "radius = 2.0\nheight = 10.0", 2, 40 + 4 * pi},
            {"CapsuleShape2D", "radius = 2.0\nheight = 10.0", 3, 24 + 4 * pi},
            {"CapsuleShape2D", "radius = 20.0", 3, 400 * pi},
            {"ConvexPolygonShape2D", "points = PoolVector2Array( 0, 0, 0, 4, 3e0, 0 )", 2, 6},
        }));
    CAPTURE(type, properties, format);
    const Loaded loaded = load_import(tscn_with_shape(type, properties, format));
    CHECK_THAT(measure(loaded.bodies.at(0).compound).area, WithinRel(area, 0.005));
}

TEST_CASE("Godot's lines are left out unless they are given a thickness") {
    const std::string scene = GENERATE(
        tscn_with_shape("SegmentShape2D", ""),
        tscn_with_shape("ConcavePolygonShape2D", "segments = PackedVector2Array(0, 0, 0, 9)"),
        tscn(tscn_slab(".", "build_mode = 1")));
    CHECK(faults_of(scene).starts_with("empty"));
    CHECK(load_import(scene, {.thickness = 0.5}).bodies.size() == 1);
}

TEST_CASE("Godot's transforms multiply through the ancestors") {
    const std::string quarter = "rotation = 1.5707963267948966\n";
    const std::string moved = "position = Vector2(10, 20)\n";
    const auto [type, outer, inner, bounds] =
        GENERATE_COPY(table<std::string, std::string, std::string, std::string>({
            {"Sprite2D", moved + quarter, "position = Vector2(1, 0)", "8 21 10 25"},
            {"Node2D", "scale = Vector2(2, 3)", quarter, "-4 0 0 12"},
            {"Node2D", "scale = Vector2(-1, 1)", quarter + moved, "-10 20 -8 24"},
            {"Node2D", "skew = 0.7853981633974483", "scale = Vector2(1, 1.4142135623730951)",
             "-2 0 4 2"},
            {"Node2D", "transform = Transform2D(0, 2, -2, 0, 5, 6)", "", "1 6 5 14"},
            {"Node2D", moved, "top_level = true", "0 0 4 2"},
            {"Control", "offset_left = 3.0\npivot_offset = Vector2(1, 1)\nscale = Vector2(2, 2)",
             "", "2 -1 10 3"},
        }));
    CHECK(layout_of(tscn(tscn_node("A", type, ".", outer) +
                         tscn_node("B", "StaticBody2D", "A", inner) + tscn_slab("A/B"))) ==
          "B: " + bounds);
}

TEST_CASE("a plain Godot node does not pass its parent's transform on") {
    CHECK(layout_of(tscn(
              "position = Vector2(9, 9)\n" + tscn_node("A", "Node", ".") +
              tscn_node("B", "Area2D", "A") + tscn_slab("A/B", "position = Vector2(1, 0)") +
              tscn_node("B", "Area2D", ".") + tscn_slab("B"))) == "A/B: 1 0 5 2; B: 9 9 13 11");
}

TEST_CASE("Godot's bodies keep their types and materials") {
    const auto [type, properties, expected] = GENERATE(table<std::string, std::string, BodyType>({
        {"StaticBody2D", "", BodyType::fixed},
        {"Area2D", "", BodyType::fixed},
        {"RigidBody2D", "", BodyType::dynamic},
        {"RigidBody2D", "freeze = true", BodyType::fixed},
        {"RigidBody2D", "freeze = true\nfreeze_mode = 1", BodyType::kinematic},
        {"RigidBody2D", "mode = 3", BodyType::kinematic},
        {"CharacterBody2D", "", BodyType::kinematic},
        {"KinematicBody2D", "", BodyType::kinematic},
    }));
    const LoadedBody body =
        load_import(
            tscn(tscn_node("A", type, ".",
                           "physics_material_override = SubResource(\"m\")\n" + properties) +
                     tscn_slab("A"),
                 "[sub_resource type=\"PhysicsMaterial\" id=\"m\"]\nbounce = 0.5"))
            .bodies.at(0);
    CHECK(body.type == expected);
    CHECK(body.material.friction == 1);
    CHECK(body.material.restitution == 0.5);
    CHECK(body.material.sensor.value_or(false) == (type == "Area2D"));
}

TEST_CASE("Godot's text may hold any value") {
    const std::string scene = "; A comment\r\n" + tscn(R"tscn(
script/source = "say(\"]\")
[node name=\"Fake\"] ; \\"
"odd = key" = {
"a": [1, -inf, Color(1, 1, 1, 1)], ; polygon = 3
&"b": Array[ExtResource("1")]([null]), 2: Dictionary[String, int]({}),
"c": Object(InputEventKey,"device":-1,"path":^"a:b")
}
0:0/0 = PackedByteArray("AAA=")
[node name="T\u00fcr \"1\"" type="Area2D" parent="." groups=[
"doors",
]]
)tscn" + tscn_slab(R"(Tür \"1\")"));
    CHECK(layout_of(scene) == "Tür \"1\": 0 0 4 2");
}

TEST_CASE("Godot's shape files are found from the project's root") {
    const TempFolder folder;
    const std::string box = "[gd_resource type=\"RectangleShape2D\" format=3]\n[resource]\n";
    folder.write("shapes/box.tres", box + "size = Vector2(2, 4)");
    folder.write("levels/shapes/box.tres", box);
    const auto scene = [](std::string_view path) {
        return tscn(tscn_node("S", "CollisionShape2D", ".", "shape = ExtResource(\"1\")"),
                    fmt::format(R"([ext_resource type="Shape2D" path="{}" id="1"])", path));
    };
    const std::string name = folder.path("levels/one.tscn");
    CHECK(layout_of(scene("res://shapes/box.tres"), {}, name) == "Root: -10 -10 10 10");
    folder.write("project.godot", "");
    CHECK(layout_of(scene("res://shapes/box.tres"), {}, name) == "Root: -1 -2 1 2");
    CHECK(layout_of(scene("shapes/box.tres"), {}, name) == "Root: -10 -10 10 10");
    CHECK(layout_of(box, {}, "box.tres") == "box: -10 -10 10 10");
    CHECK(faults_of(scene("res://gone.tres"), {}, name).starts_with("missing-file"));
    CHECK(contains(faults_of(scene("res://box.res"), {}, name), "binary resource"));
}

TEST_CASE("what is not read of a Godot scene is named") {
    const std::string instance = "[node name=\"I\" parent=\".\" instance=ExtResource(\"1\")]\n";
    const auto [nodes, words] = GENERATE_COPY(table<std::string, std::string>({
        {instance, "the scene 'enemy.tscn' cannot be read"},
        {instance + tscn_slab("I/Arm"), "'Arm' may be out of place"},
        {instance + "[node name=\"S\" parent=\"I\"]\nshape = null", "1 changed shape"},
        {tscn_map("0, 0, 0", "tile_set = null"), "1 tile map without a tile set"},
        {"[node name=\"L\" parent=\".\" instance_placeholder=\"res://a.tscn\"]", "1 placeholder"},
        {tscn_body("A", "RigidBody2D", "constant_force = Vector2(0, 1)"), "`constant_force`"},
        {tscn_body("A", "RigidBody2D", "mass = 3.0"), "1 mass"},
        {tscn_body("A", "RigidBody2D", "collision_mask = 3"), "1 collision filter"},
        {tscn_body("A", "RigidBody2D", "collision_mask = 0.5"), "needs a whole number"},
        {tscn_body("A", "StaticBody2D", "constant_angular_velocity = 1"), "`constant_angular"},
        {tscn_body("A", "Area2D", "gravity_space_override = 3"), "`gravity_space_override`"},
        {tscn_node("C", "CollisionShape", ".", "transform = Transform( 1, 0, 0 )"), "1 3D"},
        {tscn_node("Pin", "PinJoint2D", "."), "1 joint"},
        {tscn_slab(".", "disabled = true"), "1 disabled collision node"},
        {tscn_slab("Nowhere"), "'Nowhere', which is not a node"},
        {tscn_node("S", "CollisionShape2D", ".", "shape = SubResource(\"x\")"), "not a resource"},
        {"position = Vector2(1)", "needs 2 numbers"},
        {"rotation = nan", "needs a finite number"},
        {"a = [1, 2", "'[' is never closed"},
        {"a = \"b", "string is never closed"},
        {"a = (1 2)", "expected ',' or ')'"},
        {"<<<<<<< HEAD\n", "expected 'name = value'"},
        {"a = " + std::string(200, '['), "limit"},
    }));
    const std::string faults =
        faults_of(tscn(tscn_slab(".") + nodes, R"([ext_resource path="res://enemy.tscn" id="1"])"));
    CAPTURE(faults);
    CHECK(contains(faults, words));
}

TEST_CASE("Godot's instances are changed one by one") {
    const CrateProject project;
    project.folder.write("heavy.tscn",
                         "[gd_scene format=3]\n" + tscn_link("crate") +
                             "[node name=\"Heavy\" instance=ExtResource(\"crate\")]\n" +
                             tscn_node("Arm", "", ".", "position = Vector2(0, 20)"));
    const std::string plain = tscn_instance("A", "crate", "position = Vector2(100, 0)");
    const std::string first = "A: 100 0 104 2; A/Arm: 100 10 104 12; ";
    const auto [nodes, layout] = GENERATE_COPY(table<std::string, std::string>({
        {tscn_instance("B", "crate"), first + "B: 1 1 5 3; B/Arm: 1 11 5 13"},
        {tscn_instance("B", "heavy"), first + "B: 1 1 5 3; B/Arm: 1 21 5 23"},
        {tscn_instance("B", "heavy") + tscn_node("Slab", "", "B/Arm", "scale = Vector2(2, 2)"),
         first + "B: 1 1 5 3; B/Arm: 1 21 9 25"},
        {tscn_instance("B", "crate") + tscn_node("Slab", "", "B", "disabled = true"),
         first + "B/Arm: 1 11 5 13"},
        {tscn_instance("B", "crate", "", "A/Arm"),
         first + "B: 101 11 105 13; A/Arm/B/Arm: 101 21 105 23"},
        // The scene's own bodies come first, and are named as if there were no others.
        {tscn_body("Arm", "StaticBody2D"), "Arm: 0 0 4 2; A: 100 0 104 2; A/Arm: 100 10 104 12"},
    }));
    CHECK(project.layout(tscn(plain + nodes, tscn_link("crate") + tscn_link("heavy"))) == layout);
}

TEST_CASE("a shape that is added to a Godot instance has its place and its class") {
    const CrateProject project;
    project.folder.write("hazard.tscn",
                         "[gd_scene format=3]\n[node name=\"Hazard\" type=\"Area2D\"]\n"
                         "position = Vector2(7, 3)");
    const Loaded loaded = load_import(
        tscn(tscn_node("Room", "Node2D", ".", "position = Vector2(100, 50)") +
                 tscn_instance("Spikes", "hazard", "", "Room") + tscn_slab("Room/Spikes"),
             tscn_link("hazard")),
        {}, project.folder.path("main.tscn"));
    REQUIRE(loaded.bodies.size() == 1);
    CHECK(loaded.bodies[0].pose.position == Vec2{107, 53});
    CHECK(loaded.bodies[0].material.sensor == true);
    CHECK(loaded.findings.empty());
}

TEST_CASE("Godot's uids find a file that has moved") {
    const CrateProject project;
    project.folder.write("other.tscn", "[gd_scene format=3 uid=\"uid://other\"]");
    const char* link =
        GENERATE(R"(uid="uid://crate" path="res://old/crate.tscn")",
                 R"(uid="uid://crate" path="res://other.tscn")",
                 R"(uid="uid://stale" path="res://crate.tscn")", R"(path="uid://crate")");
    CHECK(project.layout(
              tscn(tscn_instance("A", "1"), fmt::format("[ext_resource {} id=\"1\"]", link))) ==
          "A: 1 1 5 3; Arm: 1 11 5 13");
}

TEST_CASE("a part of a Godot scene that cannot be read is an error, unless it has shapes itself") {
    const CrateProject project;
    const auto [path, is_scene, words] = GENERATE(table<std::string, bool, std::string>({
        {"gone.tscn", true, "folder of project.godot"},
        {"packed.scn", true, "save it as .tscn"},
        {"map.tmx", true, "a file that Godot imports"},
        {"gone.tres", false, "folder of project.godot"},
        {"packed.res", false, "save it as .tres"},
    }));
    const std::string part =
        is_scene ? tscn_instance("A", "1") : tscn_map("0, 0, 0", "tile_set = ExtResource(\"1\")");
    const std::string name = project.folder.path("main.tscn");
    for (const bool has_own : {false, true}) {
        const std::string scene =
            tscn(part + (has_own ? tscn_slab(".") : ""), tscn_link("1", path));
        CHECK(bool(load_content(scene, name)) == has_own);
        CHECK(contains(faults_of(scene, {}, name), words));
    }
}

TEST_CASE("a Godot scene without collision is only empty") {
    const CrateProject project;
    project.folder.write("project.godot", "[broken");
    project.folder.write("button.tscn", tscn(tscn_node("B", "Button", ".", "scale = 3")));
    const std::string faults = project.faults(
        tscn(tscn_instance("A", "button") + tscn_instance("Model", "model") +
                 tscn_node("World", "Node3D", ".") + tscn_instance("Rock", "rock", "", "World") +
                 tscn_node("Spawn", "Marker2D", ".") + tscn_map("", "tile_set = ExtResource(9)"),
             tscn_link("button") + tscn_link("model", "a.glb") + tscn_link("rock", "rock.scn")));
    CHECK(faults == "empty: the file has no shapes; \n");
}

TEST_CASE("Godot scenes that lead back to themselves or multiply are refused") {
    const CrateProject project;
    const auto holding = [](const std::string& inner, int copies) {
        std::string nodes;
        for (int i = 0; i < copies; ++i) nodes += tscn_instance(fmt::format("N{}", i), inner);
        return tscn(nodes, tscn_link(inner));
    };
    const auto chain = [&](int length, int copies) {
        for (int i = 0; i < length; ++i)
            project.folder.write(fmt::format("s{}.tscn", i),
                                 holding(i == 0 ? "crate" : fmt::format("s{}", i - 1), copies));
        return project.faults(holding(fmt::format("s{}", length - 1), copies));
    };
    CHECK(contains(project.faults(holding("main", 1)), "leads back to itself"));
    project.folder.write("loop.tscn", holding("main", 1));
    CHECK(contains(project.faults(holding("loop", 1)), "leads back to itself"));
    CHECK(chain(126, 1).empty());
    CHECK(contains(chain(127, 1), "deeper than the limit of 128"));
    CHECK(contains(chain(30, 10), "unpacks to more than the limit"));

    const auto tiled_with = [](const std::string& inner) {
        std::string cells = packed_cell(0, 0, 1, 1);
        for (int x = 1; x < 200; ++x) cells += ", " + packed_cell(x, 0, 1, 1);
        return tscn(tscn_map(cells),
                    tscn_link("1", inner + ".tscn") +
                        "[sub_resource type=\"TileSetScenesCollectionSource\" id=\"s\"]\n"
                        "scenes/1/scene = ExtResource(\"1\")\n" +
                        tscn_tile_set("sources/1 = SubResource(\"s\")"));
    };
    CHECK(contains(project.faults(tiled_with("main")), "leads back to itself"));
    project.folder.write("row.tscn", tiled_with("crate"));
    project.folder.write("rows.tscn", tiled_with("row"));
    CHECK(project.layout(tiled_with("crate"))
              .starts_with("Crate_0_0: 9 9 13 11; Map/Crate_0_0/Arm: 9 19 13 21; Crate_1_0: 25 9"));
    CHECK(contains(project.faults(tiled_with("rows")), "unpacks to more than the limit"));
}

TEST_CASE("Godot 4's cells are flipped about their centres, and transposed first") {
    const auto [flags, bounds] = GENERATE(table<int, std::string>({
        {0, "-8 40 -4 42"},
        {0x1000, "-12 40 -8 42"},
        {0x2000, "-8 38 -4 40"},
        {0x4000, "-8 40 -6 44"},
        {0x5000, "-10 40 -8 44"},
        {0x7000, "-10 36 -8 40"},
        {1, "-8 40 -7 41"},  // An alternative's own flips are only for its picture.
        {0x1001, "-9 40 -8 41"},
    }));
    const std::string set = tscn_tile_set(
        "",
        "0:0/1/flip_h = true\n"
        "0:0/1/physics_layer_0/polygon_0/points = PackedVector2Array(0, 0, 1, 0, 1, 1)");
    CHECK(layout_of(tscn(tscn_map(packed_cell(-1, 2, flags)), set)) == "Map_-1_2: " + bounds);
}

TEST_CASE("Godot 4's cells lie as their shape, layout and axis say") {
    // The centre of cell 3, 1 in bricks of 8 by 8, along rows and then along columns.
    const auto [layout, in_rows, in_columns] = GENERATE(table<int, Vec2, Vec2>({
        {0, {32, 12}, {28, 16}},
        {1, {28, 12}, {28, 12}},
        {2, {32, 12}, {60, 8}},
        {3, {16, 44}, {28, 24}},
        {4, {20, -12}, {36, -4}},
        {5, {12, 36}, {20, 20}},
    }));
    const auto [shape, pitch] = GENERATE(table<int, double>({{1, 0.5}, {2, 1}, {3, 0.75}}));
    const auto centre = [](int tile_shape, int tile_layout, int axis) {
        const std::string set = tscn_tile_set(fmt::format(
            "tile_size = Vector2i(8, 8)\ntile_shape = {}\ntile_layout = {}\ntile_offset_axis = {}",
            tile_shape, tile_layout, axis));
        return load_import(tscn(tscn_map(packed_cell(3, 1)), set)).bodies.at(0).pose.position;
    };
    CAPTURE(shape, layout);
    CHECK(centre(0, layout, 1) == Vec2{28, 12});
    CHECK(centre(shape, layout, 0) == Vec2{in_rows.x, 4 + (in_rows.y - 4) * pitch});
    CHECK(centre(shape, layout, 1) == Vec2{4 + (in_columns.x - 4) * pitch, in_columns.y});
}

TEST_CASE("Godot's tile data is read in each of its forms, or its fault is named") {
    const auto layer = [](std::string_view data, std::string_view properties = {}) {
        return tscn_node("Map", "TileMapLayer", ".",
                         fmt::format("tile_set = SubResource(\"set\")\n"
                                     "tile_map_data = PackedByteArray({})\n{}",
                                     data, properties));
    };
    const std::string cell = "\"AAD//wIAAAAAAAAAAAA=\"";
    const auto [nodes, words] = GENERATE_COPY(table<std::string, std::string>({
        {layer(cell), "Map_-1_2: -8 40 -4 42"},
        {layer("0, 0, 255, 255, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0"), "Map_-1_2: -8 40 -4 42"},
        {layer(cell, "visible = false\nscale = Vector2(2, -1)"), "Map_-1_2: -16 -42 -8 -40"},
        {tscn_map("0, 0, 0",
                  "layer_1/name = \"Top\"\nlayer_1/tile_data = PackedInt32Array(1, 0, 0)"),
         "Map/Layer0_0_0: 8 8 12 10; Map/Top_1_0: 24 8 28 10"},
        {tscn_map("0, 0, 0, 1, 0, 0, 0, -1, -1"), "Map_1_0: 24 8 28 10"},
        {layer(cell, "enabled = false"), "empty"},
        {layer(cell, "collision_enabled = false"), "empty"},
        {tscn_map("0, 0, 0", "layer_0/enabled = false"), "empty"},
        {layer("\"AAD//wIA\""), "middle of a cell"},
        {layer("\"AQD//wIAAAAAAAAAAAA=\""), "version 1"},
        {layer("\"AA*A\""), "bytes or base64"},
        {tscn_map("0, 0, 0.5"), "whole numbers"},
        {tscn_map("0, 0, 0, 1, 7, 0"), "1 cell with a tile that the tile set lacks"},
        {tscn_map("0, 0, 0", "format = 1"), "open both in Godot 4"},
    }));
    const std::string scene = tscn(nodes, tscn_tile_set());
    const std::string faults = faults_of(scene);
    CAPTURE(nodes, faults);
    if (words.starts_with("Map"))
        CHECK(faults + layout_of(scene) == words);
    else
        CHECK(contains(faults, words));
}

TEST_CASE("one-way shapes and belts of Godot keep their directions") {
    const auto surface = [](const std::string& scene) {
        return load_import(scene).bodies.at(0).material;
    };
    const auto slab_in = [](std::string_view type, std::string_view properties) {
        return tscn(tscn_node("A", type, ".") +
                    tscn_slab("A", fmt::format("one_way_collision = true\n{}", properties)));
    };
    CHECK(surface(slab_in("StaticBody2D", "")).one_way == Vec2{0, -1});
    CHECK(surface(slab_in("StaticBody2D", "scale = Vector2(1, -3)")).one_way == Vec2{0, 1});
    CHECK(surface(slab_in("StaticBody2D", "one_way_collision_direction = Vector2(1, 0)")).one_way ==
          Vec2{-1, 0});
    CHECK_FALSE(surface(slab_in("Area2D", "")).one_way);

    // A belt's velocity is in the world.
    const Material belt = surface(
        tscn(tscn_body("A", "StaticBody2D",
                       "rotation = 3.141592653589793\nconstant_linear_velocity = Vector2(5, 0)")));
    CHECK(belt.surface_velocity.value_or(Vec2{}).x == -5);

    const Material tile =
        surface(tscn(tscn_map(packed_cell(0, 0, 0x2000)),
                     "[sub_resource type=\"PhysicsMaterial\" id=\"ice\"]\nfriction = 0.1\n" +
                         tscn_tile_set("physics_layer_0/physics_material = SubResource(\"ice\")",
                                       "0:0/0/physics_layer_0/polygon_0/one_way = true\n"
                                       "0:0/0/physics_layer_0/linear_velocity = Vector2(3, 0)")));
    CHECK(tile == Material{.friction = 0.1,
                           .restitution = 0,
                           .one_way = Vec2{0, -1},
                           .surface_velocity = Vec2{3, 0}});
}

TEST_CASE("a Godot tile set by itself has a body for each solid tile") {
    CHECK(layout_of(R"([gd_resource type="TileSet" format=3]
[sub_resource type="TileSetAtlasSource" id="a"]
0:0/0 = 0
2:1/3/physics_layer_0/polygon_0/points = PackedVector2Array(0, 0, 4, 0, 4, 2)
[resource]
physics_layer_0/collision_layer = 1
sources/5 = SubResource("a"))") == "tile_5_2_1_3: 0 0 4 2");
    CHECK(layout_of(R"([gd_resource type="TileSet" format=2]
[sub_resource type="CircleShape2D" id=1]
[resource]
3/shape = SubResource( 1 )
3/shape_offset = Vector2( 10, 10 )
4/tile_mode = 1
4/shapes = [ { "autotile_coord": Vector2( 2, 1 ), "shape": SubResource( 1 ) } ])") ==
          "tile_3: 0 0 20 20; tile_4_2_1: -10 -10 10 10");
}

TEST_CASE("a Godot scene is selected from by layer and by class") {
    const CrateProject project;
    project.folder.write("project.godot", "[layer_names]\n2d_physics/layer_3=\"water\"");
    const std::string scene =
        tscn("[node name=\"A\" parent=\".\" groups=[\"loot\"] instance=ExtResource(\"crate\")]\n" +
                 tscn_body("Pond", "Area2D", "collision_layer = 4") + tscn_map("0, 0, 0"),
             tscn_link("crate") + tscn_tile_set("physics_layer_1/collision_layer = 4",
                                                "0:0/0/physics_layer_1/polygon_0/points = "
                                                "PackedVector2Array(0, 0, 1, 0, 1, 1)"));
    CHECK(project.layout(scene, {.layers = {"water"}}) == "Pond: 0 0 4 2; Map_0_0: 8 8 9 9");
    CHECK(project.layout(scene, {.layers = {"3"}}) == "Pond: 0 0 4 2; Map_0_0: 8 8 9 9");
    CHECK(project.layout(scene, {.layers = {"Map"}}) == "Map_0_0: 8 8 12 10");
    CHECK(project.layout(scene, {.classes = {"loot"}}) == "A: 1 1 5 3; Arm: 1 11 5 13");
    CHECK(project.layout(scene, {.layers = {"A"}, .classes = {"Area2D"}}) == "Arm: 1 11 5 13");
    CHECK(contains(project.faults(scene, {.layers = {"watr"}}), "did you mean 'water'"));
}

TEST_CASE("Godot's detached shapes and scaled rigid bodies are findings when asked for") {
    const auto [nodes, rules, layout] = GENERATE(table<std::string, std::string, std::string>({
        {tscn_body("A", "Sprite2D"), "detached-shape", "A: 0 0 4 2"},
        {tscn_body("A", "RigidBody2D", "scale = Vector2(4, 4)"), "scaled-body", "A: 0 0 4 2"},
        {"scale = Vector2(2, 2)\n" + tscn_body("A", "RigidBody2D", "position = Vector2(1, 0)"),
         "scaled-body", "A: 2 0 6 2"},
        // The solver makes a half turn of a mirror image.
        {tscn_body("A", "RigidBody2D", "scale = Vector2(-1, 1)"), "scaled-body", "A: -4 -2 0 0"},
        {tscn_body("A", "RigidBody2D", "scale = Vector2(2, 2)\nfreeze = true"), "", "A: 0 0 8 4"},
        {tscn_body("A", "StaticBody2D", "scale = Vector2(2, 2)"), "", "A: 0 0 8 4"},
    }));
    const CheckOptions all{.severities = {{Rule::detached_shape, Severity::warning},
                                          {Rule::scaled_body, Severity::warning}}};
    CHECK(rules_of(findings_in(tscn(nodes), all)) == rules);
    CHECK(faults_of(tscn(nodes)) + layout_of(tscn(nodes)) == layout);
}

TEST_CASE("other files of Godot are refused by name") {
    CHECK(contains(faults_of(std::string("RSRC\0\0\0\0", 8)), "binary Godot scene"));
    CHECK(faults_of("[gd_resource type=\"Theme\" format=3]").starts_with("empty"));
    CHECK(contains(faults_of("[gd_scene format=1]"), "format '1' is not read"));
}

}  // namespace shapekit::test
