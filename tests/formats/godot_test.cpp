#include <fmt/core.h>
#include <shapekit/asset.h>

#include <numbers>

#include "support/catch.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/imports.h"

namespace shapekit::test {
namespace {

std::string tscn_node(std::string_view name, std::string_view type, std::string_view parent,
                      std::string_view properties = {}) {
    return fmt::format("[node name=\"{}\" type=\"{}\" parent=\"{}\"]\n{}\n", name, type, parent,
                       properties);
}

/// A rectangle from 0, 0 to 4, 2.
std::string tscn_slab(std::string_view parent, std::string_view properties = {}) {
    return tscn_node(
        "Slab", "CollisionPolygon2D", parent,
        fmt::format("polygon = PackedVector2Array(0, 0, 4, 0, 4, 2, 0, 2)\n{}", properties));
}

std::string tscn(std::string_view nodes, std::string_view resources = {}, int format = 3) {
    return fmt::format("[gd_scene format={}]\n{}\n[node name=\"Root\" type=\"Node2D\"]\n{}", format,
                       resources, nodes);
}

std::string tscn_with_shape(std::string_view type, std::string_view properties, int format = 3) {
    const std::string_view id = format == 2 ? " 1 " : "\"a_1\"";
    return tscn(
        tscn_node("Shape", "CollisionShape2D", ".", fmt::format("shape = SubResource({})", id)),
        fmt::format("[sub_resource type=\"{}\" id={}]\n{}", type, id, properties), format);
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
        {instance, "1 instance of 'res://enemy.tscn'"},
        {instance + tscn_slab("I/Arm"), "'Arm' may be out of place"},
        {instance + "[node name=\"S\" parent=\"I\"]\nshape = null", "1 changed shape"},
        {tscn_node("Map", "TileMapLayer", "."), "TileSet"},
        {tscn_node("C", "CollisionShape", ".", "transform = Transform( 1, 0, 0 )"), "1 3D"},
        {tscn_node("Pin", "PinJoint2D", "."), "1 joint"},
        {tscn_slab(".", "disabled = true"), "1 disabled collision node"},
        {tscn_slab(".", "one_way_collision = true"), "1 one-way"},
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

TEST_CASE("other files of Godot are refused by name") {
    CHECK(contains(faults_of(std::string("RSRC\0\0\0\0", 8)), "binary Godot scene"));
    CHECK(contains(faults_of("[gd_resource type=\"TileSet\" format=3]"), "'TileSet' is not read"));
    CHECK(contains(faults_of("[gd_scene format=1]"), "format '1' is not read"));
}

}  // namespace shapekit::test
