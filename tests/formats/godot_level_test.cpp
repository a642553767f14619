#include <fmt/core.h>
#include <shapekit/asset.h>
#include <shapekit/scene.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <numbers>
#include <random>
#include <sstream>

#include "formats/load.h"
#include "formats/tscn.h"
#include "geometry/affine.h"
#include "geometry/piece.h"
#include "geometry/vector.h"
#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/imports.h"
#include "support/paths.h"
#include "support/skip.h"

// Godot scenes as levels, in which y points up.

namespace shapekit::test {
namespace {

class GodotLevel {
public:
    explicit GodotLevel(const std::string& content, const std::string& name = "level.tscn")
        : scene(built(content, name)) {}

    BodyId id(std::string_view name) const {
        for (BodyId each = 0; each < scene.body_count(); ++each)
            if (scene.body(each).name == name) return each;
        throw std::runtime_error("there is no body " + std::string(name));
    }

    BodySettings body(std::string_view name) const { return scene.body(id(name)); }
    bool collide(std::string_view a, std::string_view b) const {
        return can_collide(body(a).filter, body(b).filter);
    }

    std::string warnings() const {
        std::string text;
        for (const Finding& finding : scene.findings()) text += finding.message + '\n';
        return text;
    }

    World after(double seconds) const {
        World world = *scene.start();
        while (static_cast<double>(world.step_count()) < seconds * scene.settings().rate)
            if (!world.step()) throw std::runtime_error("a step failed");
        return world;
    }

    /// In Godot's axes.
    Vec2 position_in(const World& world, std::string_view name) const {
        const Vec2 position = world.state(id(name)).pose.position;
        return {position.x, -position.y};
    }

    Scene scene;

private:
    static Scene built(const std::string& content, const std::string& name) {
        Result<Scene> made = SceneFile::parse(content, name)->build();
        if (!made) throw std::runtime_error(made.error().message);
        return *std::move(made);
    }
};

/// Shapes with the ids 1 to 3: a floor of 4000 by 20, a ball of radius 10 and a box of 60 by 10.
constexpr std::string_view level_shapes = R"([sub_resource type="RectangleShape2D" id=1]
extents = Vector2(2000, 10)
[sub_resource type="CircleShape2D" id=2]
[sub_resource type="RectangleShape2D" id=3]
extents = Vector2(30, 5)
)";
enum LevelShape : std::uint8_t { floor_shape = 1, ball_shape, box_shape, extra_shape };

std::string shaped(std::string_view name, std::string_view type, LevelShape shape, Vec2 position,
                   std::string_view properties = {}, std::string_view of_shape = {}) {
    return tscn_node(
               name, type, ".",
               fmt::format("position = Vector2({}, {})\n{}", position.x, position.y, properties)) +
           tscn_node("Shape", "CollisionShape2D", name,
                     fmt::format("shape = SubResource({})\n{}", static_cast<int>(shape), of_shape));
}

std::string level_joint(std::string_view type, std::string_view properties = {}) {
    return tscn_node(
        "Joint", type, ".",
        fmt::format("node_a = NodePath(\"../A\")\nnode_b = NodePath(\"../B\")\n{}", properties));
}

bool has_godot_3() {
    if (run_program({"godot3-server", "--version"}).code != 127) return true;
    skip_without("godot3-server");
    return false;
}

/// What Godot 3 prints after "@" when it has run main.tscn for `steps`, and then `statements`.
std::vector<std::string> ask_godot(const TempFolder& project, int steps,
                                   std::string_view statements) {
    if (!project.has("project.godot")) project.write("project.godot", "");
    project.write("probe.gd", fmt::format(R"(extends SceneTree
var level
var steps = 0
func _initialize():
	level = load("res://main.tscn").instance()
	root.add_child(level)
func _iteration(_delta):
	steps += 1
	if steps <= {}: return false
	quit()
{}
)",
                                          steps, statements));
    const Outcome run = run_program(
        {"godot3-server", "--path", project.path(), "--fixed-fps", "60", "-s", "probe.gd"},
        {.environment = {"HOME=" + project.path()}, .cpu_seconds = 60});
    INFO(run.err);
    std::vector<std::string> answers;
    std::istringstream lines(run.out);
    for (std::string line; std::getline(lines, line);)
        if (line.starts_with('@')) answers.push_back(line.substr(1));
    REQUIRE_FALSE(answers.empty());
    return answers;
}

/// The greatest distance between where Godot and we leave the rigid bodies below the root.
double distance_from_godot(const TempFolder& project, const std::string& scene, double seconds) {
    const GodotLevel level(scene, project.write("main.tscn", scene));
    const World world = level.after(seconds);
    double worst = 0;
    for (const std::string& answer : ask_godot(project, static_cast<int>(world.step_count()), R"(
	for body in level.get_children():
		if body is RigidBody2D:
			print("@%s %f %f" % [body.name, body.global_position.x, body.global_position.y]))")) {
        std::string name;
        Vec2 there;
        std::istringstream(answer) >> name >> there.x >> there.y;
        const Vec2 here = level.position_in(world, name);
        UNSCOPED_INFO(answer << " there, " << here.x << ' ' << here.y << " here");
        worst = std::max(worst, length(here - there));
    }
    return worst;
}

/// Tile 0 is an uneven triangle with its own transform, and tile 1 an autotile that has it at 1, 2.
constexpr std::string_view old_tile_set = R"([sub_resource type="GradientTexture" id=5]
[sub_resource type="ConvexPolygonShape2D" id=6]
points = PoolVector2Array( 1, 2, 13, 4, 5, 9 )
[sub_resource type="TileSet" id=7]
0/texture = SubResource( 5 )
0/region = Rect2( 0, 0, 20, 30 )
0/shapes = [ { "shape": SubResource( 6 ), "shape_transform": Transform2D( 0, 1, -2, 0, 7, 3 ) } ]
1/texture = SubResource( 5 )
1/region = Rect2( 0, 0, 200, 200 )
1/tile_mode = 1
1/autotile/tile_size = Vector2( 26, 14 )
1/shapes = [ { "autotile_coord": Vector2( 1, 2 ), "shape": SubResource( 6 ) } ]
2/texture = SubResource( 5 )
2/region = Rect2( 0, 0, 64, 64 )
2/shapes = [ { "shape": SubResource( 3 ), "one_way": true,
"shape_transform": Transform2D( 1, 0, 0, 1, 32, 20 ) } ]
)";

std::string old_map(std::string_view name, std::string_view cells, std::string_view properties,
                    std::string_view parent = ".") {
    return tscn_node(name, "TileMap", parent,
                     fmt::format("tile_set = SubResource( 7 )\n{}\nformat = 1\n"
                                 "tile_data = PoolIntArray( {} )",
                                 properties, cells));
}

std::string old_level(std::string_view nodes) {
    return tscn(nodes, std::string(level_shapes) + std::string(old_tile_set), 2);
}

std::string random_old_map(std::mt19937& random, int number) {
    const auto below = [&](unsigned count) { return static_cast<int>(random() % count); };
    std::string cells;
    for (int i = 0; i < 8; ++i) {
        const int x = 5 * i - 20 + below(5);
        const auto tile = static_cast<std::int32_t>(static_cast<unsigned>(i) << 29U) + below(2);
        cells += fmt::format("{}{}, {}, {}", i == 0 ? "" : ", ",
                             (below(40) - 20) * 0x10000 + (x & 0xffff), tile, 0x20001);
    }
    std::string properties = "cell_custom_transform = Transform2D( 30, -7.5, -4, 21, 0, 0 )\n";
    properties += fmt::format("cell_size = Vector2( {}, 25 )\n", 30 + below(4));
    for (const auto& [key, count] : std::map<std::string_view, unsigned>{{"mode", 3},
                                                                         {"cell_half_offset", 5},
                                                                         {"cell_tile_origin", 3},
                                                                         {"cell_y_sort", 2},
                                                                         {"centered_textures", 2},
                                                                         {"compatibility_mode", 2}})
        properties += fmt::format("{} = {}\n", key, below(count));
    return old_map(fmt::format("Map{}", number), cells, properties);
}

/// Copies a project's text files, with stand-ins for the others. Nothing is left to move it.
void copy_still(const std::filesystem::path& from, const TempFolder& to) {
    to.write("Texture.tres", "[gd_resource type=\"GradientTexture\" format=2]\n[resource]\n");
    to.write("Resource.tres", "[gd_resource type=\"Resource\" format=2]\n[resource]\n");
    constexpr std::string_view link = "[ext_resource path=\"res://";
    const auto is_there = [&](std::string_view line) {
        line.remove_prefix(link.size());
        const std::filesystem::path path = from / line.substr(0, line.find('"'));
        return (path.extension() == ".tscn" || path.extension() == ".tres") && exists(path);
    };
    for (const auto& entry : std::filesystem::recursive_directory_iterator(from)) {
        if (!entry.is_regular_file()) continue;
        std::string text;
        std::istringstream lines(file_bytes(entry.path().string()));
        for (std::string line; std::getline(lines, line);) {
            if (line.starts_with(link) && !is_there(line))
                line = fmt::format(R"({0}{1}.tres" type="{1}"{2})", link,
                                   contains(line, "\"Texture\"") ? "Texture" : "Resource",
                                   line.substr(line.rfind(" id=")));
            if (!line.starts_with("autoplay") && !line.starts_with("script =")) text += line + '\n';
        }
        to.write(entry.path().lexically_relative(from).string(), text);
    }
}

std::optional<std::filesystem::path> shared_godot_levels() {
    std::filesystem::path folder = source_path("../shared/levels/godot");
    if (std::filesystem::is_directory(folder)) return folder;
    skip_without("the levels in ../shared/levels");
    return std::nullopt;
}

}  // namespace

TEST_CASE("a Godot level has its bodies' settings, over its project's") {
    const TempFolder project;
    project.write("project.godot", R"(; Settings
config_version=5
[input]
"move left"={"events": [Object(InputEventKey,"device":-1)]}
[physics]
common/physics_ticks_per_second=120
2d/default_gravity=2000
2d/default_gravity_vector=Vector2(0.5, 1)
2d/default_linear_damp=0.25)");
    const GodotLevel level(tscn(tscn_body("A", "RigidBody2D", R"(mass = 3.0
inertia = 50.0
center_of_mass_mode = 1
center_of_mass = Vector2(1, 5)
linear_velocity = Vector2(5, 6)
angular_velocity = 2.0
gravity_scale = 2.0
linear_damp = 0.5
angular_damp_mode = 1
angular_damp = 4.0
can_sleep = false)") + tscn_body("B", "RigidBody2D", "lock_rotation = true") +
                                tscn_node("Far", "CollisionPolygon2D", "B",
                                          "polygon = PackedVector2Array(0, 0, 4, 0, 4, 6)\n"
                                          "position = Vector2(8, 0)")),
                           project.path("one.tscn"));
    CHECK(level.scene.settings().gravity == Vec2{1000, -2000});
    CHECK(level.scene.settings().rate == 120);
    CHECK_FALSE(level.scene.settings().sleep);
    const BodySettings a = level.body("A");
    CHECK(std::tuple(a.mass, a.inertia, a.center_of_mass) == std::tuple(3.0, 50.0, Vec2{1, -5}));
    CHECK(std::tuple(a.velocity, a.angular_velocity) == std::tuple(Vec2{5, -6}, -2.0));
    CHECK(std::tuple(a.gravity_scale, a.damping, a.angular_damping) == std::tuple(2.0, 0.75, 4.0));
    const BodySettings b = level.body("B");
    CHECK(std::tuple(b.mass, b.damping, b.angular_damping) == std::tuple(1.0, 0.25, 1.0));
    CHECK(b.fixed_rotation);
    CHECK(b.center_of_mass == Vec2{6, 0});  // Its nodes' origins, weighed 8 to 24.
}

TEST_CASE("a Godot 3 level has that version's defaults and keys") {
    const GodotLevel level(old_level(
        shaped("Floor", "StaticBody2D", floor_shape, {0, 110}) +
        shaped("Ball", "RigidBody2D", ball_shape, {},
               "friction = 0.1\nbounce = 0.9\nmode = 2\nlinear_damp = 0.5\nangular_damp = -1.0")));
    CHECK(level.scene.settings().gravity == Vec2{0, -98});
    const BodySettings ball = level.body("Ball");
    CHECK(std::tuple(ball.restitution, ball.damping, ball.angular_damping) ==
          std::tuple(0.9, 0.5, 1.0));
    CHECK_THAT(std::sqrt(ball.friction * level.body("Floor").friction), WithinRel(0.1, 1e-9));
    CHECK(ball.fixed_rotation);
    CHECK(level.warnings().empty());
}

TEST_CASE("pairs of a Godot level collide as they do in that version") {
    const std::string blind = "collision_mask = 0\n";
    const auto [type, its, balls, in_3, in_4] =
        GENERATE_COPY(table<std::string, std::string, std::string, bool, bool>({
            {"StaticBody2D", "", "", true, true},
            {"StaticBody2D", "collision_layer = 2\ncollision_mask = 2", "", false, false},
            {"StaticBody2D", "collision_layer = 2", "", true, false},
            {"StaticBody2D", blind + "collision_layer = 2147483648", "collision_mask = 2147483648",
             true, true},
            {"StaticBody2D", "process_mode = 4", "", true, false},
            {"StaticBody2D", "process_mode = 4\ndisable_mode = 2", "", true, true},
            {"RigidBody2D", "", blind, true, true},
            {"Area2D", "collision_layer = 0", blind, true, true},
            {"Area2D", blind, "", true, false},
            {"Area2D", "monitoring = false", "", false, false},
            {"Sprite2D", "", "", false, false},
        }));
    const std::string nodes = shaped("It", type, floor_shape, {0, 60}, its) +
                              shaped("Ball", "RigidBody2D", ball_shape, {}, balls);
    CAPTURE(type, its, balls);
    CHECK(GodotLevel(tscn(nodes, level_shapes, 2)).collide("It", "Ball") == in_3);
    CHECK(GodotLevel(tscn(nodes, level_shapes, 3)).collide("It", "Ball") == in_4);
}

TEST_CASE("what a Godot level does otherwise than the game is named") {
    const std::string rubber = "physics_material_override = SubResource(\"m\")\n";
    const auto [nodes, words] = GENERATE_COPY(table<std::string, std::string>({
        {tscn_body("B", "RigidBody2D", "collision_mask = 2"), "only one of them is pushed"},
        {tscn_body("B", "StaticBody2D", rubber), "both bounce"},
        {tscn_node("B", "StaticBody2D", "A") + tscn_slab("A/B"), "attachment"},
        {tscn_node("V", "SubViewport", ".") + tscn_node("B", "Area2D", "V") + tscn_slab("V/B"),
         "viewport"},
        {tscn_body("B", "CharacterBody2D", "floor_max_angle = 1.0"), "`floor_max_angle`"},
        {tscn_body("B", "StaticBody2D") + level_joint("PinJoint2D", "softness = 2.0"),
         "`softness`"},
        {level_joint("PinJoint2D"), "joint without two bodies"},
        {"", "rough material"},
    }));
    const GodotLevel level(
        tscn(tscn_body("A", "RigidBody2D", rubber) + nodes,
             "[sub_resource type=\"PhysicsMaterial\" id=\"m\"]\nbounce = 0.5\nrough = true"));
    CAPTURE(level.warnings());
    CHECK(contains(level.warnings(), words));
}

TEST_CASE("a box holds on a slope at Godot's friction") {
    const GodotLevel level(tscn("rotation = 0.6457718\n" +
                                    shaped("Floor", "StaticBody2D", floor_shape, {0, 15}) +
                                    shaped("Box", "RigidBody2D", box_shape, {}),
                                level_shapes));
    CHECK(length(level.position_in(level.after(2), "Box")) < 0.5);
}

TEST_CASE("Godot's lines and world boundaries are solid in a level") {
    const char* shape = GENERATE(
        "\"WorldBoundaryShape2D\" id=4]",
        "\"SegmentShape2D\" id=4]\na = Vector2(-40, 0)\nb = Vector2(40, 0)",
        "\"RectangleShape2D\" id=4]\nsize = Vector2(80, 0)",
        "\"ConvexPolygonShape2D\" id=4]\npoints = PackedVector2Array(9, 0, -9, 0, -9, 0, 9, 0)");
    const GodotLevel level(tscn(shaped("Floor", "StaticBody2D", extra_shape, {0, 60}) +
                                    shaped("Ball", "RigidBody2D", ball_shape, {}),
                                fmt::format("{}[sub_resource type={}", level_shapes, shape)));
    CHECK_THAT(level.position_in(level.after(2), "Ball").y, WithinAbs(50, 1));
}

TEST_CASE("in a level, an area moves with the Godot body above it") {
    const GodotLevel level(tscn(tscn_body("A", "RigidBody2D", "position = Vector2(50, 0)") +
                                tscn_node("Hitbox", "Area2D", "A", "position = Vector2(10, 0)") +
                                tscn_slab("A/Hitbox")));
    REQUIRE(level.scene.body_count() == 1);
    const BodySettings body = level.body("A");
    CHECK(body.shape.bounds({}).max.x == 14);
    CHECK(body.shape_materials.at(0).sensor != true);
    CHECK(body.shape_materials.at(1).sensor == true);
}

TEST_CASE("a Godot character that a scene sets going stays upright, and its hurtbox is hit") {
    const TempFolder folder;
    folder.write("stage.tscn",
                 tscn(shaped("Floor", "StaticBody2D", floor_shape, {0, 20}) +
                          shaped("Player", "CharacterBody2D", ball_shape, {}, "") +
                          tscn_node("Hurtbox", "Area2D", "Player", "collision_layer = 2") +
                          tscn_slab("Player/Hurtbox") +
                          shaped("Spikes", "Area2D", box_shape, {90, 0},
                                 "collision_layer = 0\ncollision_mask = 2"),
                      level_shapes));
    const GodotLevel level(
        "levels: [stage.tscn]\nbodies: [{name: Player, type: dynamic, velocity: [200, 0]}]",
        folder.path("a.scene.yaml"));
    CHECK(level.after(0.5).state(level.id("Player")).pose.angle == 0);
    CHECK(level.collide("Player", "Spikes"));
    CHECK(contains(level.warnings(), "only some shapes of 'Player' collide with 'Spikes'"));
}

TEST_CASE("a Godot animation is named if it starts by itself and acts on shapes") {
    const std::string player =
        GENERATE("anims/go = SubResource(\"a\")\nautoplay = \"go\"",
                 "libraries = {\n&\"\": SubResource(\"l\")\n}\nautoplay = \"go\"",
                 "libraries/own = SubResource(\"l\")\nautoplay = &\"own/go\"",
                 "anims/go = SubResource(\"a\")");
    const auto [track, acts] = GENERATE(table<std::string, bool>({{".:position:y", true},
                                                                  {"Slab:disabled", true},
                                                                  {"../Lift/Art/..:scale", true},
                                                                  {"Art:position", false},
                                                                  {"../../..:position", false},
                                                                  {".:modulate", false}}));
    const GodotLevel level(tscn(tscn_body("Lift", "AnimatableBody2D") +
                                    tscn_node("Art", "Sprite2D", "Lift") +
                                    tscn_node("Player", "AnimationPlayer", "Lift", player),
                                fmt::format(R"tscn([sub_resource type="Animation" id="a"]
tracks/0/path = NodePath("{}")
[sub_resource type="AnimationLibrary" id="l"]
_data = {{&"go": SubResource("a")}})tscn",
                                            track)));
    CAPTURE(player, track);
    CHECK(contains(level.warnings(), "1 animation") == (acts && contains(player, "autoplay")));
}

TEST_CASE("Godot's joints and markers come along") {
    const std::string bodies =
        tscn_body("A", "StaticBody2D") + tscn_body("B", "RigidBody2D", "mass = 5.0");
    const std::string moved = "position = Vector2(3, 4)\n";
    const auto joint = [&](std::string_view type, const std::string& properties) {
        return GodotLevel(tscn(bodies + level_joint(type, moved + properties))).scene.joint(0);
    };
    const JointSettings pin =
        joint("PinJoint2D",
              "angular_limit_enabled = true\nangular_limit_lower = -0.25\nangular_limit_upper = 1\n"
              "motor_enabled = true\nmotor_target_velocity = 2.0\ndisable_collision = false");
    CHECK(std::tuple(pin.name, pin.type, pin.anchor_b, pin.collide) ==
          std::tuple("Joint", JointType::revolute, Vec2{3, -4}, true));
    CHECK(pin.limits == JointLimits{-1, 0.25});
    CHECK(pin.motor.value_or(JointMotor{}).speed == -2);

    const JointSettings groove = joint("GrooveJoint2D", "initial_offset = 10.0");
    CHECK(std::tuple(groove.type, groove.anchor_b, groove.axis) ==
          std::tuple(JointType::wheel, Vec2{3, -14}, Vec2{0, -1}));
    CHECK(groove.limits == JointLimits{-10, 40});

    const JointSettings spring = joint("DampedSpringJoint2D", "rest_length = 30.0\ndamping = 4.0");
    CHECK(std::tuple(spring.anchor_a, spring.anchor_b, spring.length) ==
          std::tuple(Vec2{3, -4}, Vec2{3, -54}, 30.0));
    CHECK_THAT(spring.spring.value_or(JointSpring{}).hertz, WithinRel(1 / std::numbers::pi, 1e-12));
    CHECK_THAT(spring.spring.value_or(JointSpring{}).damping_ratio, WithinRel(0.2, 1e-12));

    const TempFolder folder;
    const char* marker = GENERATE("Marker2D", "Position2D", "Node2D");
    folder.write("stage.tscn", tscn("position = Vector2(10, 0)\n" + bodies +
                                    tscn_node("Spawn", marker, ".", moved)));
    const GodotLevel staged(R"(levels: [{file: stage.tscn}]
shapes: {ball: {text: circle 1 0 0}}
bodies: [{name: hero, shape: ball, position: Spawn}])",
                            folder.path("a.scene.yaml"));
    CHECK(staged.body("hero").pose.position == Vec2{13, -4});
}

TEST_CASE("a Godot map of flipped and transposed tiles has no seams, however it is turned") {
    const unsigned seed = GENERATE(range(0U, 6U));
    const unsigned count = seed == 0 ? 9 * 460 : 9 * 7;  // A large map is read in batches.
    std::mt19937 random(seed);
    std::string cells;
    for (unsigned i = 0; i < count; ++i)
        cells += fmt::format("{}{}, 0, {}", i == 0 ? "" : ", ", (i / 9 << 16U) + i % 9,
                             random() % 8 << 28U);
    const std::string map = tscn(
        tscn_node("Map", "TileMap", ".",
                  fmt::format("rotation = {}\nscale = Vector2(0.3, 0.7)\n"
                              "tile_set = SubResource(2)\nlayer_0/tile_data = PackedInt32Array({})",
                              static_cast<double>(random() % 1000) / 170, cells)),
        R"([sub_resource type="TileSetAtlasSource" id=1]
0:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, 3)
0:0/0/physics_layer_0/polygon_1/points = PackedVector2Array(-8, -8, 8, 3, 8, 8, -8, 8)
[sub_resource type="TileSet" id=2]
physics_layer_0/collision_layer = 1
sources/0 = SubResource(1))");
    const Asset merged =
        merge_bodies(read_for_merging(map, "map.tscn", {}, Repair::fixable)->asset, "map")->asset;
    const Loaded loaded = load_import(write_asset(merged, "shapeb")->content);
    REQUIRE(loaded.bodies.at(0).compound.pieces().size() == 1);
    CHECK(loaded.bodies[0].compound.pieces()[0].vertices.size() == 4);
    CHECK_THAT(measure(loaded.bodies[0].compound).area, WithinRel(count * 256 * 0.21, 1e-9));
}

TEST_CASE("Godot 3's tiles lie where its physics server has them", "[may-skip]") {
    if (!has_godot_3()) return;
    std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): to be repeatable.
    std::string maps;
    for (int i = 0; i < 60; ++i) maps += random_old_map(random, i);
    const TempFolder project;
    project.write("main.tscn", old_level(maps));
    const Loaded loaded = load_import(old_level(maps));
    const std::vector<std::string> answers = ask_godot(project, 2, R"(
	var everywhere = RectangleShape2D.new()
	everywhere.extents = Vector2(3000, 3000)
	var query = Physics2DShapeQueryParameters.new()
	query.set_shape(everywhere)
	for hit in root.world_2d.direct_space_state.intersect_shape(query, 1000):
		var frame = Physics2DServer.body_get_state(hit.rid, Physics2DServer.BODY_STATE_TRANSFORM)
		frame *= Physics2DServer.body_get_shape_transform(hit.rid, hit.shape)
		var text = "@%s_%d_%d" % [hit.collider.name, hit.metadata.x, hit.metadata.y]
		for point in [Vector2(1, 2), Vector2(13, 4), Vector2(5, 9)]:
			text += " %f %f" % [frame.xform(point).x, frame.xform(point).y]
		print(text))");
    CHECK(answers.size() == loaded.bodies.size());
    for (const std::string& answer : answers) {
        std::istringstream words(answer);
        std::string name;
        words >> name;
        CAPTURE(answer);
        const auto body = std::ranges::find(loaded.bodies, name, &LoadedBody::name);
        REQUIRE(body != loaded.bodies.end());
        for (Vec2 corner; words >> corner.x >> corner.y;)
            CHECK(std::ranges::any_of(body->compound.pieces()[0].vertices, [&](Vec2 vertex) {
                return length(Affine::of(body->pose)(vertex) - corner) < 1e-3;
            }));
    }
}

TEST_CASE("bodies come to rest where they do in Godot 3", "[may-skip]") {
    if (!has_godot_3()) return;
    const std::string floor = shaped("Floor", "StaticBody2D", floor_shape, {0, 200});
    const std::string one_way = "one_way_collision = true\n";
    const std::string anchor = tscn_node("A", "StaticBody2D", ".");
    const std::string damped = "linear_damp = 2.0\nangular_damp = 2.0\ncan_sleep = false";
    const auto ball = [](std::string_view name, Vec2 position, std::string_view properties = {}) {
        return shaped(name, "RigidBody2D", ball_shape, position, properties);
    };
    const std::string nodes = GENERATE_COPY(
        // Layers, a scale that is ignored, and a shape that no body owns.
        floor +
            shaped("Shelf", "StaticBody2D", box_shape, {0, 80},
                   "collision_layer = 2\ncollision_mask = 2") +
            ball("A", {0, 0}) + shaped("Art", "Node2D", box_shape, {100, 80}) +
            shaped("Ledge", "StaticBody2D", box_shape, {200, 80}, "collision_layer = 0") +
            ball("B", {100, 0}, "scale = Vector2(4, 4)") + ball("C", {200, 0}),
        // One-way shapes and tiles, upright and upside down.
        floor + shaped("Up", "StaticBody2D", box_shape, {0, 80}, "", one_way) +
            shaped("Down", "StaticBody2D", box_shape, {100, 80}, "",
                   one_way + "rotation = 3.14159") +
            old_map("Map", "65540, 2, 0, 65542, 1073741826, 0", "") + ball("B", {0, 0}) +
            ball("C", {100, 0}) + ball("D", {288, 0}) + ball("E", {416, 0}),
        // A boundary, and a raft of tiles.
        shaped("Floor", "StaticBody2D", extra_shape, {0, 100}) + ball("B", {0, 0}),
        floor + tscn_node("Raft", "RigidBody2D", ".", "mode = 2") +
            old_map("Map", "0, 0, 0", "collision_use_parent = true\nposition = Vector2(0, 7)",
                    "Raft"),
        anchor + ball("B", {50, 0}, damped) + level_joint("PinJoint2D"),
        anchor + ball("B", {0, 25}) + level_joint("GrooveJoint2D", "length = 90.0"),
        anchor + ball("B", {0, 50}, "mass = 4.0\n" + damped) +
            level_joint("DampedSpringJoint2D", "rest_length = 70.0"));
    const TempFolder project;
    const std::string scene =
        tscn(nodes,
             fmt::format("{}[sub_resource type=\"LineShape2D\" id=4]\nd = -20.0\n{}", level_shapes,
                         old_tile_set),
             2);
    CHECK(distance_from_godot(project, scene, 10) < 1);
}

TEST_CASE("boxes land on Godot's platformer where they do in Godot 3", "[may-skip]") {
    const auto levels = shared_godot_levels();
    if (!levels || !has_godot_3()) return;
    const TempFolder project;
    copy_still(*levels / "platformer-v3", project);
    std::string nodes = "[node name=\"Level\" parent=\".\" instance=ExtResource( 1 )]\n";
    for (int x = -670; x < 1400; x += 64)
        nodes += shaped(fmt::format("Box{}", x), "RigidBody2D", extra_shape, {x * 1.0, 0},
                        "mode = 2\ncollision_layer = 0\ncollision_mask = 24\nlinear_damp = 4.0");
    CHECK(distance_from_godot(project,
                              tscn(nodes, R"(
[ext_resource path="res://src/level/level.tscn" type="PackedScene" id=1]
[sub_resource type="RectangleShape2D" id=4])",
                                   2),
                              4) < 1);
}

}  // namespace shapekit::test
