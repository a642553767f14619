// Godot's scenes, resources and project settings.

#include <shapekit/scene.h>

#include "fuzz/checks.h"
#include "support/folder.h"

namespace shapekit::fuzz {
namespace {

/// Has the input as its tile set, and as an instance.
constexpr std::string_view godot_level = R"([gd_scene format=3]
[ext_resource path="res://input.tres" id="1"]
[ext_resource path="res://part.tscn" id="2"]
[node name="Root" instance=ExtResource("2")]
[node name="New" type="TileMap" parent="."]
tile_set = ExtResource("1")
layer_0/tile_data = PackedInt32Array(0, 0, 0, 1, 0, 1342177280, 65535, 1, 65536)
[node name="Old" type="TileMap" parent="."]
tile_set = ExtResource("1")
format = 1
tile_data = PoolIntArray( 0, 0, 0, 1, -1610612735, 65537 )
)";

/// Holds the only files that a scene is let refer to.
struct GodotFolder {
    GodotFolder() {
        folder.write("shape.tres", R"([gd_resource type="CircleShape2D" format=3])");
        folder.write("part.tscn", R"([gd_scene format=3 uid="uid://part"]
[ext_resource path="res://shape.tres" id="1"]
[node name="Part" type="RigidBody2D"]
[node name="Shape" type="CollisionShape2D" parent="."]
shape = ExtResource("1"))");
    }

    test::TempFolder folder;
};

void try_godot_scene(std::string_view content, const std::string& name) {
    try_import(content, name);
    if (!is_level(content, name)) return;
    const Result<SceneFile> file = SceneFile::parse(std::string(content), name);
    const Result<Scene> level = file ? file->build() : file.error();
    require(!level || level->start(), "a level that is read can be run");
}

}  // namespace

void try_input(std::string_view input) {
    static const GodotFolder files;
    if (input.find("path") != std::string_view::npos && may_leave_folder(input)) return;
    const bool is_scene = input.starts_with("[gd_scene");
    const bool is_resource = input.starts_with("[gd_resource");
    files.folder.write("project.godot", is_scene || is_resource ? "" : input);
    files.folder.write("input.tres", is_resource ? input : R"([gd_resource type="TileSet"])");
    try_godot_scene(input, files.folder.write("input.tscn", input));
    if (!is_scene) try_godot_scene(godot_level, files.folder.path("level.tscn"));
}

}  // namespace shapekit::fuzz
