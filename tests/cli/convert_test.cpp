#include <shapekit/asset.h>
#include <shapekit/world.h>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>

#include "base/numbers.h"
#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/paths.h"
#include "support/pieces.h"

namespace shapekit::test {
namespace {

using nlohmann::json;
namespace fs = std::filesystem;

Outcome convert(const TempFolder& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "convert");
    return run_tool(arguments, {.folder = folder.path()});
}

json bodies_in(const std::string& path) {
    return json::parse(run_tool({"info", path, "--format", "json"}).out)["bodies"];
}

std::vector<std::optional<double>> numbers_in(const std::string& path) {
    std::ifstream file(path);
    std::vector<std::optional<double>> numbers;
    for (std::string word; file >> word;) numbers.push_back(parse_number(word));
    return numbers;
}

/// Scales the file's body to 2 m and drops it 1 m. It must report the floor and stay on it.
void check_landing(const std::string& path) {
    const Bounds size = load_file(path)->bodies[0].compound.bounds();
    const double scale = 2 / std::max(size.max.x - size.min.x, size.max.y - size.min.y);
    const Compound shape = load_file(path, {.scale = scale})->bodies[0].compound;
    World world = *World::create();
    REQUIRE(world.add({.shape = compound({box(100, 1, {0, -0.5})}), .type = BodyType::fixed}));
    const BodyId body = *world.add({.shape = shape, .pose = {Vec2{0, 1} - shape.bounds().min}});
    std::uint64_t first_contact = 0;
    while (world.step_count() < 300 && world.step()) {
        if (first_contact == 0 && !world.events().empty()) first_contact = world.step_count();
    }
    CHECK((first_contact >= 26 && first_contact <= 29));  // The fall takes 26.8 steps.
    CHECK_THAT(shape.bounds(world.state(body).pose).min.y, WithinAbs(0, 0.02));
}

}  // namespace

TEST_CASE("other people's polygons are judged, converted, fixed and dropped",
          "[convert][may-skip]") {
    const auto real = real_files();
    if (!real) return;
    const TempFolder folder;
    const json all = json::parse(file_bytes(*real / "shape/expected.json"));
    for (const auto& [file, expected] : all.items()) {
        INFO(file);
        const std::string path = folder.write(file, file_bytes(*real / "shape" / file));
        std::vector<std::pair<std::uint32_t, std::string>> errors;
        const Findings findings = *validate_file(path);
        for (const Finding& finding : findings) {
            if (finding.severity == Severity::error)
                errors.emplace_back(finding.location.line, name(finding.rule));
        }
        std::ranges::sort(errors);
        CHECK(json(errors) == expected["errors"]);
        CHECK(convert(folder, {path, "-o", "a.shapeb"}).code == (errors.empty() ? 0 : 1));
        if (errors.empty()) {
            CHECK(convert(folder, {"a.shapeb", "-o", "back.shape"}).code == 0);
            CHECK(numbers_in(folder.path("back.shape")) == numbers_in(path));
        }
        if (expected["area"].is_null()) continue;

        const double area = bodies_in(path)[0]["area"];
        CHECK_THAT(area, WithinRel(expected["area"].get<double>(), 1e-9));
        check_landing(path);
        CHECK(run_tool({"validate", path, "--fix"}).code == 0);
        CHECK(run_tool({"validate", path, "--diff"}).code == 0);
        CHECK_THAT(area_of(file_bytes(path)), WithinRel(area, 1e-12));
    }
}

TEST_CASE("info measures the union, at the body's pose", "[convert]") {
    const TempFolder folder;
    const std::string path = folder.write("a.shape.yaml", R"(bodies:
- {name: a, position: [10, 0], angle: 1.5707963267948966, shapes: [
    {type: box, size: [2, 1], center: [1, 0]}, {type: poly, vertices: [[1, 0.5], [3, 0.5], [3, -0.5], [1, -0.5]]}]})");
    const json body = bodies_in(path)[0];
    CHECK(body["shapes"] == 2);
    CHECK(body["area"] == 3);
    CHECK_THAT(body["inertia"].get<double>(), WithinRel(2.5, 1e-12));
    const Outcome text = run_tool({"info", path});
    CHECK(contains(text.out, "centroid  (10, 1.5)\n"));
    CHECK(contains(text.out, "bounds    (9.5, 0) to (10.5, 3)\n"));
    CHECK(contains(text.err, "warning: the polygon is clockwise"));
    CHECK(run_tool({"info", "-"}, {.input = "circle 0 0 0"}).code == 1);
}

TEST_CASE("bodies go into one file, and out again by name or to a folder", "[convert]") {
    const TempFolder folder;
    REQUIRE(convert(folder, {source_path("samples/shapes"), "-o", "pack.shapeb"}).code == 0);
    CHECK(bodies_in(folder.path("pack.shapeb")).size() == 8);
    CHECK(convert(folder, {"pack.shapeb", "--body", "ball", "--scale", "2", "-o", "-"}).out ==
          "circle 0.22 0 0\n");
    CHECK(contains(convert(folder, {"pack.shapeb", "--body", "bal", "-o", "-"}).err,
                   "did you mean 'ball'?"));
    CHECK(convert(folder, {"pack.shapeb", "-o", "one.shape"}).code == 2);
    CHECK(convert(folder, {"pack.shapeb", "-o", "one.txt"}).code == 2);
    CHECK(convert(folder, {"pack.shapeb", "pack.shapeb", "-o", "two.shapeb"}).code == 1);
    CHECK(convert(folder, {"pack.shapeb", "--merge", "-o", "one.shape"}).code == 0);
    CHECK(bodies_in(folder.path("one.shape"))[0]["name"] == "one");

    CHECK(
        contains(convert(folder, {"pack.shapeb", "-o", "out/"}).err, "not carried over: 2 poses"));
    CHECK(folder.read("out/crate.shape") == "box 1 1 0 0 1 1 0\n");

    std::string names = "bodies:\n";
    for (const char* name : {"../x", ".._x", "/etc/x", "Ball", "ball"})
        names += fmt::format("- {{name: '{}', shapes: [{{type: circle, radius: 1}}]}}\n", name);
    REQUIRE(convert(folder, {folder.write("n.shape.yaml", names), "-o", "names/"}).code == 0);
    for (const std::string name : {"___x", "___x-2", "_etc_x", "Ball", "ball-2"})
        CHECK(folder.has("names/" + name + ".shape"));
}

TEST_CASE("convert refuses errors, repairs them on request, and records the standard",
          "[convert]") {
    const TempFolder folder;
    folder.write("a.shape", "poly 4 0 0 1 1 0 2 4 4 0 2 1 0 0");
    CHECK(convert(folder, {"a.shape", "-o", "a.shapeb"}).code == 1);
    CHECK_FALSE(folder.has("a.shapeb"));
    CHECK(convert(folder,
                  {"a.shape", "-o", "a.shapeb", "--fix", "--y-axis", "down", "--max-vertices", "5"})
              .code == 0);
    const json asset = json::parse(convert(folder, {"a.shapeb", "--to", "json", "-o", "-"}).out);
    CHECK(asset["y_axis"] == "down");
    CHECK(asset["max_vertices"] == 5);
    CHECK(asset["bodies"][0]["shapes"].size() == 2);
    CHECK(contains(convert(folder, {"a.shapeb", "-o", "b.shape"}).err, "--y-axis down"));
    CHECK(convert(folder, {"a.shapeb", "--from", "json", "-o", "-"}).code == 1);
}

TEST_CASE("a failed write leaves the old file whole", "[convert]") {
    const TempFolder folder;
    const std::string output = folder.write("a.shapeb", "old");
    CHECK(run_tool({"convert", source_path("samples/shapes"), "-o", output}, {.file_bytes = 200})
              .code == 2);
    CHECK(folder.read("a.shapeb") == "old");
    CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
    CHECK(convert(folder, {source_path("samples/shapes"), "-o", "none/a.shapeb"}).code == 2);
}

TEST_CASE("Make knows from the depfile when to convert again", "[convert]") {
    const TempFolder folder;
    folder.write("my art/a #1$.shape", "circle 1 0 0");
    folder.write("shapekit.yaml", "max_vertices: 9");
    folder.write(
        "Makefile",
        fmt::format("a.shapeb:\n\t'{}' convert 'my art' -o $@ --depfile a.d\n-include a.d\n",
                    tool_path().string()));
    const auto make = [&](const char* flag) {
        return run_program({"make", flag}, {.folder = folder.path()}).code;
    };
    REQUIRE(make("-s") == 0);
    for (const char* source : {"my art/a #1$.shape", "shapekit.yaml", "my art"}) {
        const auto time = fs::last_write_time(folder.path(source));
        CHECK(make("-q") == 0);
        fs::last_write_time(folder.path(source), time + std::chrono::hours(1));
        CHECK(make("-q") == 1);
        fs::last_write_time(folder.path(source), time);
    }
}

TEST_CASE("the schemas take what shapekit does, as other readers see it", "[convert][may-skip]") {
    if (!has_python("jsonschema, yaml")) return;
    const std::string script =
        "import json, sys, jsonschema, yaml\n"
        "schema = jsonschema.Draft202012Validator(json.load(open(sys.argv[1])))\n"
        "print(*(schema.is_valid(yaml.safe_load(open(path))) for path in sys.argv[2:]))";
    const auto verdicts = [&](const std::string& schema, std::vector<std::string> files) {
        files.insert(files.begin(),
                     {"/usr/bin/python3", "-c", script, source_path("lib/schemas/" + schema)});
        const Outcome outcome = run_program(files);
        return outcome.out + outcome.err;
    };
    const TempFolder folder;
    folder.write("no.shape", "box 1 1 1e-7 0 -1 2 3");
    REQUIRE(convert(folder, {source_path("samples/shapes"), "-o", "a.shape.json"}).code == 0);
    REQUIRE(convert(folder, {"a.shape.json", "no.shape", "-o", "a.shape.yaml"}).code == 0);
    CHECK(verdicts("asset.schema.json", {folder.path("a.shape.json"), folder.path("a.shape.yaml"),
                                         source_path("samples/broken/unknown-key.shape.yaml"),
                                         source_path("samples/broken/bad-value.shape.yaml")}) ==
          "True True False False\n");
    CHECK(
        verdicts("settings.schema.json", {folder.write("s", "rules: {sliver: off}\ntarget: box2d"),
                                          folder.write("t", "y-axis: up")}) == "True False\n");
    CHECK(verdicts("scene.schema.json", {source_path("samples/scenes/crates.scene.yaml"),
                                         source_path("samples/scenes/hills.scene.yaml"),
                                         source_path("samples/scenes/platformer.scene.yaml"),
                                         folder.write("u", "bodies: [{shape: a, mas: 1}]")}) ==
          "True True True False\n");
    CHECK(verdicts("scene.schema.json",
                   {source_path("samples/scenes/ragdoll.scene.yaml"),
                    source_path("samples/scenes/bridge.scene.yaml"),
                    source_path("samples/scenes/pinball.scene.yaml"),
                    folder.write(
                        "v", "joints: [{type: weld, b: a, anchor: [0, 0], limits: [0, 1]}]")}) ==
          "True True True False\n");
}

TEST_CASE("the output may lie in or above the input's folder", "[convert]") {
    const TempFolder folder;
    folder.write("in/a.shape", "circle 1 0 0");
    for (const char* output : {".", "in/", "in/"})
        CHECK(convert(folder, {"in", "-o", output, "--to", "shapeb"}).code == 0);
    CHECK((folder.has("a.shapeb") && folder.has("in/a.shapeb") && !folder.has("in/a-2.shapeb")));
    CHECK(convert(folder, {"in/a.shape", "-o", "x.scene.yaml", "--to", "yaml"}).code == 2);
}

TEST_CASE("a project's folder converts to a folder like it, or to one pack", "[convert]") {
    const TempFolder folder;
    const std::string sprite = file_bytes(source_path("samples/art/key.png"));
    for (const char* name : {"in/a/key.png", "in/b/key.png", "in/ball.png"})
        folder.write(name, sprite);
    folder.write("in/ball.shape", "circle 1 0 0");
    folder.write("in/package.json", R"({"name": "game"})");
    folder.write("in/path.wkt", "LINESTRING (0 0, 1 1)");
    const Outcome outcome = convert(folder, {"in", "--to", "json", "-o", "out/"});
    REQUIRE(outcome.code == 0);
    CHECK(contains(outcome.err, "passed over 1 file of some other kind"));
    CHECK(contains(outcome.err, "passed over in/path.wkt"));
    CHECK(folder.read("out/a/key.shape.json") == folder.read("out/b/key.shape.json"));
    CHECK(bodies_in(folder.path("out/ball.shape.json"))[0]["shapes"] == 1);
    CHECK_FALSE(folder.has("out/ball-2.shape.json"));

    REQUIRE(convert(folder, {"in", "-o", "pack.shapeb", "--threads", "3"}).code == 0);
    REQUIRE(convert(folder, {"in/", "-o", "alone.shapeb", "--threads", "1"}).code == 0);
    CHECK(folder.read("pack.shapeb") == folder.read("alone.shapeb"));
    CHECK(bodies_in(folder.path("pack.shapeb"))[1]["name"] == "b/key");
    CHECK(convert(folder, {"in", "--from", "wkt", "--thickness", "1", "-o", "-"})
              .out.starts_with("box 1.41"));

    folder.write("in/cut.png", sprite.substr(0, 100));
    CHECK(convert(folder, {"in", "-o", "none/"}).code == 1);
    CHECK_FALSE(folder.has("none"));
    CHECK(convert(folder, {"in/ball.shape", "-o", "ball.png"}).code == 2);
}

TEST_CASE("what a map names is listed, and must be a regular file", "[convert][posix]") {
    const TempFolder folder;
    const std::string map = source_path("samples/art/level.tmx");
    REQUIRE(convert(folder, {map, "-o", "a.shapeb", "--depfile", "a.d"}).code == 0);
    CHECK(contains(folder.read("a.d"), "samples/art/tiles.tsx"));

    folder.write("level.tmx", file_bytes(map));
    CHECK(contains(convert(folder, {"level.tmx", "-o", "b.shapeb"}).err, "[missing-file]"));
    REQUIRE(run_program({"mkfifo", folder.path("tiles.tsx")}).code == 0);
    CHECK(contains(convert(folder, {"level.tmx", "-o", "b.shapeb"}).err, "not a regular file"));
    CHECK_FALSE(folder.has("b.shapeb"));
}

TEST_CASE("scenes and collide take other tools' files, with their options", "[convert]") {
    const TempFolder folder;
    folder.write("floor.wkt", "LINESTRING (-5 0, 5 0)");
    folder.write("two.json", R"({"gravity": 0, "body": [
        {"position": {"x": 1, "y": 9}, "fixture": [{"circle": {"radius": 1}}]},
        {"position": {"x": 4, "y": 9}, "fixture": [{"circle": {"radius": 1}}]}]})");
    const std::string scene = folder.write("a.scene.yaml", R"(shapes:
  floor: {file: floor.wkt, thickness: 2}
  two: {file: two.json, merge: true}
bodies: [{shape: floor, type: static}, {shape: two, type: static}])");
    CHECK(run_tool({"validate", "--strict", scene}).code == 0);
    const auto ray = [&](std::vector<std::string> words) {
        words.insert(words.begin(), {"collide", "--format", "json", "--ray"});
        return json::parse(run_tool(words).out)["hit"]["point"];
    };
    CHECK(ray({"4,20,0,-40", scene}) == json{4, 10});
    CHECK(ray({"-2,20,0,-38", scene}) == json{-2, 1});
    CHECK(ray({"0,4,0,-4", folder.path("floor.wkt"), "--thickness", "4"}) == json{0, 2});
}

TEST_CASE("the pieces of a repair are held to the rules", "[convert]") {
    const TempFolder folder;
    folder.write("l.shape", "poly 6 0 0 1 1 0 0 0 100 0 100 0.1 50 0.1 50 50 0 50");
    CHECK(convert(folder, {"l.shape", "--fix", "-o", "-"}).code == 0);
    folder.write("shapekit.yaml", "rules: {sliver: error}");
    const Outcome outcome = convert(folder, {"l.shape", "--fix", "-o", "-"});
    CHECK(outcome.code == 1);
    CHECK(contains(outcome.err, "a piece of shape 0"));
}

TEST_CASE("merging closes seams of rounding, and drops copies of circles", "[convert]") {
    const TempFolder folder;
    std::string tiles = "circle 1 0 5\ncircle 1 0 5\n";
    for (int i = 0; i < 10; ++i) tiles += fmt::format("box 0.1 0.1 0.{} 0 1 1 0\n", i);
    folder.write("tiles.shape", tiles);
    REQUIRE(convert(folder, {"tiles.shape", "--merge", "-o", "one.shape"}).code == 0);
    CHECK(bodies_in(folder.path("one.shape"))[0]["shapes"] == 2);
}

TEST_CASE("another tool's file is not replaced by the shapes of it or of its art", "[convert]") {
    const TempFolder folder;
    const std::string drawing = R"(<svg><circle r="4"/><text>mine</text></svg>)";
    folder.write("art/hero.svg", drawing);
    folder.write("art/hero.wkt", "POLYGON ((0 0, 1 0, 0 1, 0 0))");
    CHECK(convert(folder, {"art/hero.svg", "-o", "art/hero.svg"}).code == 2);
    CHECK(convert(folder, {"art", "--to", "svg", "-o", "art/"}).code == 2);
    CHECK(folder.read("art/hero.svg") == drawing);
    for (int run = 0; run < 2; ++run)
        CHECK(convert(folder, {"art", "--to", "godot", "-o", "art/"}).code == 0);
}

TEST_CASE("WKT has no hairline holes where corners lie on edges", "[convert]") {
    const TempFolder folder;
    folder.write("a.shape",
                 "poly 3 0 0 1 1 0  0 0  3 -7  10 -3\n"
                 "poly 3 0 0 1 1 0  0 0  10 -3  5 6\n"
                 "poly 3 0 0 1 1 0  1 9  4 -5  4 -1\n");
    REQUIRE(convert(folder, {"a.shape", "-o", "a.wkt"}).code == 0);
    CHECK(!contains(folder.read("a.wkt"), "), ("));
    CHECK(run_tool({"validate", folder.path("a.wkt")}).code == 0);
}

TEST_CASE("a body's settings that an asset cannot hold are counted", "[convert]") {
    const TempFolder folder;
    folder.write("a.json", R"({"gravity": {"y": -40}, "body": [{"active": false, "type": 2,
        "linearDamping": 5, "fixedRotation": true, "gravityScale": 0,
        "fixture": [{"circle": {"radius": 1}}]}]})");
    const std::string warnings = convert(folder, {"a.json", "-o", "a.shapeb"}).err;
    for (const char* what : {"inactive", "damping", "rotation", "gravity scale"})
        CHECK(contains(warnings, what));
    CHECK(convert(folder, {"a.json", "-o", "a.scene.yaml"}).err.empty());
}

TEST_CASE("a map's cells keep their names in Godot, and can be taken alone", "[convert]") {
    const TempFolder folder;
    const std::string map = source_path("samples/art/level.tmx");
    const std::string godot = convert(folder, {map, "--to", "godot", "-o", "-"}).out;
    CHECK(contains(godot, "[node name=\"ground_7_4\""));
    CHECK(contains(godot, "[node name=\"ground_19_7\""));
    for (const char* format : {"godot", "matter", "scene"}) {
        const Outcome one =
            convert(folder, {map, "--body", "ground_7_4", "--to", format, "-o", "-"});
        CAPTURE(format, one.err);
        CHECK(one.code == 0);
        CHECK(contains(one.out, "ground_7_4"));
    }
}

TEST_CASE("a limit on pieces holds after they are cut for the engine", "[convert]") {
    const TempFolder folder;
    folder.write("egg.svg", R"(<svg><ellipse cx="50" cy="50" rx="12" ry="5"/></svg>)");
    const char* vertices = GENERATE("8", "32");
    const Outcome made = convert(folder, {"egg.svg", "--scale", "0.03125", "--max-pieces", "4",
                                          "--max-vertices", vertices, "--to", "love", "-o", "-"});
    int pieces = 0;
    for (std::size_t at = made.out.find("  shape {"); at != std::string::npos;
         at = made.out.find("  shape {", at + 1))
        ++pieces;
    CAPTURE(vertices, made.err);
    CHECK(pieces >= 1);
    CHECK(pieces <= 4);
}

TEST_CASE("a merged level keeps its units and gravity", "[convert]") {
    const TempFolder folder;
    folder.write("a.tscn", R"([gd_scene format=3]
[sub_resource type="CircleShape2D" id="1"]
[node name="Rock" type="StaticBody2D"]
[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("1")
)");
    const Outcome made = convert(folder, {"a.tscn", "--merge", "--to", "scene", "-o", "-"});
    CHECK_THAT(made.out, Catch::Contains("gravity: [0, -980]"));
    CHECK_THAT(made.out, Catch::Contains("units_per_meter"));
}

TEST_CASE("a line of 1 cm keeps its outline at any slope", "[convert]") {
    const TempFolder folder;
    std::string lines;
    for (int i = 0; i < 20; ++i) lines += fmt::format("box 4 0.01 {} 0 1 1 {}\n", 5 * i, 0.07 * i);
    folder.write("lines.shape", lines);
    const Outcome made = convert(folder, {"lines.shape", "--outlines", "--to", "love", "-o", "-"});
    CHECK(made.code == 0);
    CHECK(made.err.empty());
}

}  // namespace shapekit::test
