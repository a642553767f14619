#include <shapekit/validate.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <mutex>
#include <random>

#include "base/findings.h"
#include "support/catch.h"
#include "support/findings.h"
#include "support/projects.h"

namespace shapekit::test {
namespace {

Validation validated(const TempFolder& folder, const ValidateOptions& options = {},
                     const ProjectOptions& given = {.all = true}, const std::string& only = {}) {
    Projects projects(given);
    return *validate_paths(std::array{only.empty() ? folder.path() : folder.path(only)}, projects,
                           options);
}

/// Each finding as "file:line:rule", in order of those.
std::string sites_in(const Validation& validation) {
    std::vector<std::string> sites;
    for (const CheckedFile& file : validation.files) {
        for (const Finding& each : file.findings)
            sites.push_back(fmt::format(
                "{}:{}:{}", std::filesystem::path(each.location.file).filename().string(),
                each.location.line, name(each.rule)));
    }
    std::ranges::sort(sites);
    std::string text;
    for (const std::string& site : sites) text += (text.empty() ? "" : " ") + site;
    return text;
}

std::string first_message(const Validation& validation) {
    for (const CheckedFile& file : validation.files)
        if (!file.findings.empty()) return file.findings.front().message;
    return {};
}

std::string at_x(double x) { return fmt::format("position = Vector2({}, 0)", x); }

/// A Unity object with a transform, whose id is `id + 1`, and a collider.
std::string unity_prop(int id, double x, const char* collider, double stretch = 1) {
    return fmt::format(R"(--- !u!1 &{0}
GameObject:
  m_Name: Prop{0}
--- !u!4 &{1}
Transform:
  m_GameObject: {{fileID: {0}}}
  m_LocalPosition: {{x: {3}, y: 0, z: 0}}
  m_LocalScale: {{x: {5}, y: 1, z: 1}}
--- !u!61 &{2}
{4}:
  m_GameObject: {{fileID: {0}}}
  m_Size: {{x: 1, y: 1}}
)",
                       id, id + 1, id + 2, x, collider, stretch);
}

std::string unity_copy(int id, const char* key, double value) {
    return fmt::format(R"(--- !u!1001 &{}
PrefabInstance:
  m_Modification:
    m_Modifications:
    - target: {{fileID: 11, guid: abc, type: 3}}
      propertyPath: {}
      value: {}
  m_SourcePrefab: {{fileID: 100100000, guid: abc, type: 3}}
)",
                       id, key, value);
}

constexpr const char* unity_head = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";

}  // namespace

TEST_CASE("a search takes what is included, and counts what it passes over", "[project]") {
    const TempFolder folder;
    write_tile_set(folder, square_tile);
    folder.write("a.shape", "circle 1 0 0");
    folder.write("level.tscn", tile_row("00"));
    folder.write("menu.tscn", tscn(""));
    folder.write("maps/a.tmx", walled_map());
    folder.write("art/a.svg", "<svg/>");
    folder.write("package.json", R"({"name": "game"})");
    folder.write("ui.tsx", "export const a = <div/>;");
    folder.write(".godot/copy.tscn", "broken");
    folder.write("ProjectSettings/ProjectVersion.txt", "");
    folder.write("Library/PackageCache/a.prefab", "broken");
    using Counts = std::map<std::string, std::size_t>;

    const Validation plain = validated(folder, {}, {});
    CHECK(plain.files.size() == 1);
    CHECK(plain.passed_over == Counts{{"godot", 3}, {"svg", 1}, {"tiled", 1}});

    const Validation all = validated(folder);
    CHECK(all.files.size() == 5);
    CHECK(all.passed_over == Counts{{"svg", 1}});
    CHECK(sites_in(all) == "a.tmx:3:self-intersecting");

    folder.write("shapekit.yaml",
                 "include: ['**/*.tscn', {files: maps/*, layer: walls}, '*.ldtk']");
    folder.write("maps/set.tsx", R"(<tileset name="set" tilewidth="8" tileheight="8"/>)");
    const Validation some = validated(folder, {}, {});
    CHECK(some.files.size() == 5);
    CHECK(some.passed_over == Counts{{"godot", 1}, {"svg", 1}});
    CHECK(sites_in(some).empty());
    REQUIRE(some.warnings.size() == 1);
    CHECK(contains(some.warnings[0], "'*.ldtk', which matches no file"));
    CHECK(sites_in(validated(folder, {}, {}, "menu.tscn")) == "menu.tscn:0:empty");
}

TEST_CASE("a damaged level is at fault, whatever its ending", "[project]") {
    for (const auto& [file, content] : std::to_array<std::pair<const char*, const char*>>(
             {{"a.tmx", "<map><layer"},
              {"a.tmx", ""},
              {"a.tscn", ""},
              {"a.tscn", "<<<<<<< HEAD\n[gd_scene format=3]\n"},
              {"a.tres", "<<<<<<< HEAD\n[gd_resource type=\"TileSet\" format=3]\n"},
              {"a.json", R"({"tilewidth": 8, "layers": [)"},
              {"a.ldtk", "{"}})) {
        const TempFolder folder;
        folder.write(file, content);
        CAPTURE(file, content);
        const Validation validation = validated(folder);
        REQUIRE(validation.files.size() == 1);
        CHECK(has_errors(validation.files[0].findings));
    }
}

TEST_CASE("a project is told of collision that goes unchecked, and not of the rest", "[project]") {
    const TempFolder folder;
    folder.write("a.tscn",
                 tscn(tscn_body("A", "RigidBody2D", "custom_integrator = true") +
                      tscn_node("Pin", "PinJoint2D", ".", "node_a = NodePath(\"../A\")") +
                      tscn_node("B", "StaticBody2D", ".") + tscn_slab("B", "disabled = true")));
    CHECK(sites_in(validated(folder)).empty());
    CHECK(contains(sites_in(validated(folder, {}, {}, "a.tscn")), "unsupported"));

    folder.write("b.tscn",
                 tscn(tscn_body("A", "StaticBody2D") + tscn_node("B", "StaticBody2D", ".") +
                      tscn_slab("B", "build_mode = 1")));
    CHECK(first_message(validated(folder)) == "not carried over: 1 line");
    folder.write("shapekit.yaml", "rules: {unsupported: off}");
    folder.write("c.tscn", "RSRC");
    CHECK(sites_in(validated(folder)) == "c.tscn:0:unsupported");
}

TEST_CASE("a tile set is read once, and its fault told once, on any threads", "[project]") {
    const TempFolder folder;
    write_tile_set(folder, crossed_tile);
    for (int i = 0; i < 40; ++i)
        folder.write(fmt::format("world{}/level{}.tscn", i % 3, i), tile_row("0f1"));
    for (const bool is_included : {false, true}) {
        folder.write("shapekit.yaml", is_included ? "include: '*'" : "include: '*.tscn'");
        for (const int threads : {1, 4}) {
            std::mutex mutex;
            std::size_t reads = 0;
            const auto reader = [&](const std::string& path) {
                const std::scoped_lock lock(mutex);
                reads += path.ends_with("tiles.tres") ? 1 : 0;
                return view_of(read_file(path));
            };
            const Validation validation =
                validated(folder, {.threads = threads, .reader = reader}, {});
            CHECK(sites_in(validation) == "tiles.tres:3:self-intersecting");
            CHECK(reads == 1);
        }
    }
}

TEST_CASE("a snag names its cells, and is told in the file that makes it", "[project]") {
    const TempFolder folder;
    const ProjectOptions given{.gap = 3, .lip = 2, .all = true};
    const auto sites = [&] { return sites_in(validated(folder, {}, given)); };
    write_tile_set(folder, square_tile, "-8, -7, 8, -7, 8, 8, -8, 8");
    folder.write("room.tscn", tile_row("001"));
    const std::string twice = tscn_instance("A", "room") + tscn_instance("B", "room", at_x(99));
    folder.write("level.tscn", tscn(twice, tscn_link("room")));
    CHECK(sites() == "room.tscn:5:lip");
    CHECK(contains(first_message(validated(folder, {}, given)),
                   "between cell (1, 0) of 'Ground' and cell (2, 0) of 'Ground'"));

    // A notch in a tile, however it is flipped.
    write_tile_set(folder, "-8, -8, 2, -8, 2, 0, 3, 0, 3, -8, 8, -8, 8, 8, -8, 8");
    folder.write("room.tscn", tile_row("0f0"));
    CHECK(sites() == "tiles.tres:3:gap");
    CHECK(sites_in(validated(folder, {}, given, "level.tscn")) == "tiles.tres:3:gap");

    // Between two instances, and then within a scene that holds them.
    write_tile_set(folder, square_tile);
    folder.write("slab.tscn", tscn(tscn_body("Slab", "StaticBody2D")));
    folder.write("room.tscn", tscn(tscn_instance("A", "slab") + tscn_instance("B", "slab", at_x(5)),
                                   tscn_link("slab")));
    CHECK(sites() == "room.tscn:7:gap");
    CHECK(sites_in(validated(folder, {}, given, "level.tscn")) == "room.tscn:7:gap");

    // What collides with nothing fills no crack.
    folder.write("level.tscn",
                 tscn(tscn_body("A", "StaticBody2D") + tscn_body("B", "Node2D", at_x(2)) +
                      tscn_body("C", "StaticBody2D", at_x(5))));
    CHECK(rules_of(validated(folder, {}, given, "level.tscn").files.at(0).findings) ==
          "detached-shape gap");
}

TEST_CASE("a scale is told where it is written, with the body's place", "[project]") {
    const TempFolder folder;
    folder.write("crate.tscn", tscn(tscn_body("Crate", "RigidBody2D")));
    for (const char* level : {"a.tscn", "b.tscn"})
        folder.write(level, tscn(tscn_instance("C", "crate", "scale = Vector2(2, 2)\n" + at_x(7)),
                                 tscn_link("crate")));
    const Validation validation = validated(folder);
    CHECK(sites_in(validation) == "a.tscn:6:scaled-body b.tscn:6:scaled-body");
    CHECK(validation.files.at(0).findings.at(0).point == Vec2{7, 0});
}

TEST_CASE("Unity's prefabs and their instances each answer for their own faults", "[project]") {
    const TempFolder folder;
    const auto sites = [&] { return sites_in(validated(folder, {}, {.gap = 0.5, .all = true})); };
    const auto write = [&](const char* name, const std::string& objects) {
        folder.write(fmt::format("Assets/{}", name), unity_head + objects);
    };
    folder.write("Assets/p.prefab.meta", "fileFormatVersion: 2\nguid: abc\n");
    write("p.prefab", unity_prop(10, 0, "BoxCollider2D") + unity_prop(20, 1.1, "BoxCollider2D"));
    write("a.unity", unity_copy(1, "m_LocalPosition.z", 1));
    write("b.unity", unity_copy(1, "m_LocalPosition.z", 2));
    CHECK(sites() == "p.prefab:16:gap");

    write("p.prefab", unity_prop(10, 0, "BoxCollider2D"));
    write("b.unity",
          unity_copy(1, "m_LocalPosition.x", 0) + unity_copy(2, "m_LocalPosition.x", 1.1));
    CHECK(sites() == "b.unity:12:gap");

    write("p.prefab", unity_prop(10, 0, "CircleCollider2D", 2));
    write("b.unity", unity_copy(1, "m_LocalScale.x", 3));
    CHECK(sites() == "b.unity:9:scaled-body p.prefab:10:scaled-body");
}

TEST_CASE("a baseline outlasts any layout, and hides no further fault", "[project][baseline]") {
    for (unsigned seed = 0; seed < 20; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        const TempFolder folder;
        folder.write("shapekit.yaml", "include: '*'\ngap: 3\nbaseline: known.json");
        // Each number stands for a fault in each file. Every call lays them out anew.
        const auto write = [&](std::vector<int> faults) {
            std::ranges::shuffle(faults, random);
            std::string text;
            std::string yaml = "version: 1\nbodies:\n";
            std::string nodes;
            std::string objects;
            for (const int i : faults) {
                const std::string gap(random() % 4, '\n');
                const char* zeros = random() % 2 == 0 ? "" : ".00";
                text += fmt::format("{}poly 3 0 0 1 1 0 {} 0 0{}  0 {}{} 1 0\n", gap, gap, zeros,
                                    i + 1, zeros);
                yaml += fmt::format(
                    random() % 2 == 0
                        ? fmt::runtime(
                              "{}- {{name: b{}, shapes: [{{type: circle, radius: -1{}}}]}}\n")
                        : fmt::runtime(
                              "{}- name: b{}\n  shapes:\n  - radius: -1{}\n    type: circle\n"),
                    gap, i, zeros);
                nodes += gap + tscn_body(fmt::format("Art{}", i), "Sprite2D") +
                         tscn_body(fmt::format("Big{}", i), "RigidBody2D",
                                   fmt::format("scale = Vector2(2{},{} 2)", zeros, gap)) +
                         tscn_body(fmt::format("Left{}", i), "StaticBody2D", at_x(20 * i)) +
                         tscn_body(fmt::format("Right{}", i), "StaticBody2D", at_x(20 * i + 5));
                objects += fmt::format(
                    R"({}<object id="{}" x="{}"><polygon points="0,0 9{},9 9,0 0,8"/></object>)",
                    gap, 10 + i, 99 * i + 99, zeros);
            }
            folder.write("a.shape", text);
            folder.write("a.shape.yaml", yaml);
            folder.write("a.tscn", tscn(nodes));
            folder.write("a.tmx", walled_map(objects));
        };
        const auto count_new = [](const Validation& validation) {
            std::size_t count = 0;
            for (const CheckedFile& file : validation.files) count += file.findings.size();
            return count;
        };
        const ProjectOptions given{.gap = 1.5};
        write({0, 1});
        const std::optional<std::size_t> two =
            validated(folder, {.write_baseline = folder.path("known.json")}, given).accepted;
        write({0, 1, 2});
        const Validation more = validated(folder, {}, given);
        const std::size_t each = count_new(more);
        CHECK(more.accepted == two);
        CHECK(more.gone.empty());
        for (const char* rule : {"winding", "non-positive-size", "detached-shape", "scaled-body",
                                 "gap", "self-intersecting"})
            CHECK(contains(sites_in(more), rule));

        write({0, 1});
        CHECK(sites_in(validated(folder, {}, given)).empty());
        write({0, 2});  // One is mended, and another made.
        const Validation swapped = validated(folder, {}, given);
        CHECK(count_new(swapped) == each);
        CHECK(swapped.gone.size() == each);
    }
}

TEST_CASE("a level alone meets the baseline of its whole project", "[project][baseline]") {
    const TempFolder folder;
    write_tile_set(folder, "-8, -8, 2, -8, 2, 0, 3, 0, 3, -8, 8, -8, 8, 8, -8, 8", crossed_tile);
    folder.write("prop.tscn", tscn(tscn_body("Crate", "RigidBody2D", "scale = Vector2(2, 2)") +
                                   tscn_body("Art", "Sprite2D") + tscn_body("A", "StaticBody2D") +
                                   tscn_body("B", "StaticBody2D", at_x(5))));
    folder.write("zone.tscn",
                 tile_row("f1", tscn_instance("P", "prop", at_x(99)), tscn_link("prop")));
    folder.write("shapekit.yaml", "include: '*'\ngap: 1.5\nbaseline: known.json");
    CHECK(validated(folder, {.write_baseline = folder.path("known.json")}, {}).accepted >= 5U);
    const Validation alone = validated(folder, {}, {}, "zone.tscn");
    CHECK(sites_in(alone).empty());
    CHECK(alone.gone.empty());
}

}  // namespace shapekit::test
