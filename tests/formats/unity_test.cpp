#include <fmt/core.h>
#include <shapekit/asset.h>

#include <algorithm>
#include <numbers>
#include <random>

#include "formats/load.h"
#include "formats/png.h"
#include "support/catch.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/imports.h"

namespace shapekit::test {
namespace {

constexpr double half_turn = std::numbers::pi;

/// A component of the game object `owner`, or with 0 an object by itself.
std::string unity_block(std::int64_t id, std::string_view type, std::int64_t owner,
                        std::string_view fields = {}) {
    return fmt::format("--- !u!1 &{}\n{}:\n  m_GameObject: {{fileID: {}}}\n  {}\n", id, type, owner,
                       fields);
}

/// The game object `id` and its transform, `id + 1`.
std::string unity_object(std::int64_t id, std::string_view name, std::string_view transform = {},
                         std::string_view fields = {}) {
    return unity_block(id, "GameObject", 0, fmt::format("m_Name: {}\n  {}", name, fields)) +
           unity_block(id + 1, "Transform", id, transform);
}

/// The same with a unit box, `id + 2`.
std::string unity_box(std::int64_t id, std::string_view name, std::string_view collider = {},
                      std::string_view transform = {}, std::string_view fields = {}) {
    return unity_object(id, name, transform, fields) +
           unity_block(id + 2, "BoxCollider2D", id, collider);
}

std::string unity_change(std::int64_t target, std::string_view path, std::string_view value) {
    return fmt::format("{{target: {{fileID: {}}}, propertyPath: '{}', value: {}}}, ", target, path,
                       value);
}

std::string unity_instance(std::int64_t id, std::string_view guid, std::string_view changes = {},
                           std::string_view more = {}) {
    return unity_block(id, "PrefabInstance", 0,
                       fmt::format("m_Modification: {{m_Modifications: [{}], {}}}\n  "
                                   "m_SourcePrefab: {{fileID: 100100000, guid: {},\n    type: 3}}",
                                   changes, more, guid));
}

std::string unity_stripped(std::int64_t id, std::string_view type, std::int64_t source,
                           std::int64_t instance) {
    return fmt::format(
        "--- !u!4 &{} stripped\n{}:\n  m_CorrespondingSourceObject: {{fileID: {}, guid: a}}\n"
        "  m_PrefabInstance: {{fileID: {}}}\n",
        id, type, source, instance);
}

std::string unity_tilemap(std::string_view cells, std::string_view grid = {},
                          std::string_view tables = {}) {
    return unity_object(10, "map") + unity_block(12, "Grid", 10, grid) +
           unity_block(13, "Tilemap", 10, fmt::format("m_Tiles:{}\n  {}", cells, tables)) +
           unity_block(14, "TilemapCollider2D", 10);
}

std::string unity_cell(int x, int y, unsigned collider, int matrix = 0) {
    return fmt::format(
        "\n  - first: {{x: {}, y: {}, z: 0}}\n"
        "    second: {{m_TileSpriteIndex: 0, m_TileMatrixIndex: {}, m_AllTileFlags: {}}}",
        x, y, matrix, collider << 30 | 1);
}

/// A project whose assets have their stems for guids. Layouts have y down.
struct UnityProject {
    void asset(const std::string& name, std::string_view bytes, std::string_view meta = {}) const {
        folder.write("Assets/Things/" + name, bytes);
        folder.write("Assets/Things/" + name + ".meta",
                     fmt::format("fileFormatVersion: 2\nguid: {}\n{}",
                                 name.substr(0, name.find('.')), meta));
    }

    void settings(const std::string& name, std::string_view fields) const {
        folder.write("ProjectSettings/" + name + ".asset", unity_block(1, name, 0, fields));
    }

    std::string layout(std::string_view text, const ImportOptions& options = {}) const {
        return layout_of(text, options, scene);
    }
    std::string faults(std::string_view text) const { return faults_of(text, {}, scene); }

    double area(std::string_view text) const {
        double sum = 0;
        for (const LoadedBody& body : load_import(text, {}, scene).bodies)
            sum += measure(body.compound).area;
        return sum;
    }

    Level level(std::string_view text) const {
        const Result<LoadedLevel> loaded = load_level(text, scene, {});
        if (!loaded) FAIL(loaded.error().message);
        return loaded->level;
    }

    TempFolder folder;
    std::string scene = folder.write("Assets/Scenes/main.unity", "");
};

}  // namespace

TEST_CASE("Unity's colliders have the areas that its manual gives them") {
    const std::string bend = "m_Points: [{x: 0, y: 0}, {x: 2, y: 0}]\n  m_EdgeRadius: 0.5";
    const std::string square = "[{x: 0, y: 0}, {x: 4, y: 0}, {x: 4, y: 4}, {x: 0, y: 4}]";
    const std::string hole = "[{x: 1, y: 1}, {x: 2, y: 1}, {x: 2, y: 2}, {x: 1, y: 2}]";
    const std::string paths = "{m_Paths: [" + square + ", " + hole + "]}";
    // The game object is scaled by -2 and 3.
    const auto [type, fields, area] = GENERATE_COPY(table<std::string, std::string, double>({
        {"Box", "m_Size: {x: 2, y: .5}", 6},
        {"Box", "m_EdgeRadius: 0.5", 6 + 5 + half_turn / 4},
        {"Box",
         "m_AutoTiling: 1\n  m_SpriteTilingProperty: {drawMode: 2, pivot: {x: .5, y: .5},\n"
         "    oldSize: {x: 1, y: 1}, newSize: {x: 5, y: 1}}",
         30},
        {"Circle", "m_Radius: 1", 9 * half_turn},
        {"Capsule", "m_Size: {x: 1, y: 2}", 8 + half_turn},
        {"Capsule", "m_Size: {x: 1, y: 2}\n  m_Direction: 1", 9 * half_turn},
        {"Polygon", "m_Points: " + paths, 90},
        {"Polygon", "m_Poly: " + paths, 90},
        {"Edge", bend, 4 + half_turn / 4},
        {"Composite", "m_GeometryType: 1\n  m_CompositePaths: " + paths, 15},
        {"Composite", "m_EdgeRadius: 0.5\n  m_CompositePaths: {m_Paths: [" + square + "]}",
         15 + half_turn / 4},
        {"Custom",
         "m_CustomShapes: {m_Vertices: " + square +
             ",\n    m_Shapes: [{m_ShapeType: 2, m_VertexStartIndex: 1, m_VertexCount: 3}]}",
         48},
    }));
    CAPTURE(type, fields);
    const std::string scene = unity_object(10, "a", "m_LocalScale: {x: -2, y: 3, z: 1}") +
                              unity_block(12, type + "Collider2D", 10, fields);
    CHECK_THAT(UnityProject().area(scene), WithinRel(area, 2e-4));
}

TEST_CASE("Unity's transforms multiply in three dimensions") {
    std::mt19937 random(GENERATE(range(0U, 20U)));
    const auto draw = [&] { return static_cast<double>(random() % 4001) / 1000 - 2; };
    std::string scene;
    Vec2 point{draw(), draw()};
    const std::string circle = unity_block(
        9, "CircleCollider2D", 10, fmt::format("m_Offset: {{x: {}, y: {}}}", point.x, point.y));
    for (int id = 10; id <= 40; id += 10) {
        const Vec2 position{draw(), draw()};
        const Vec2 scale{draw() + 2.5, draw() - 2.5};
        const double angle = draw();
        const double c = std::cos(angle / 2);
        const double s = std::sin(angle / 2);
        const bool is_turned_over = random() % 2 == 0;  // By half a turn about y, first.
        scene += unity_object(
            id, "a",
            fmt::format(
                "m_LocalPosition: {{x: {}, y: {}, z: 1}}\n  m_LocalScale: {{x: {}, y: {}}}\n"
                "  m_LocalRotation: {{{}}}\n  m_Father: {{fileID: {}}}",
                position.x, position.y, scale.x, scale.y,
                is_turned_over ? fmt::format("x: {}, y: {}, z: 0, w: 0", -s, c)
                               : fmt::format("x: 0, y: 0, z: {}, w: {}", s, c),
                id == 40 ? 0 : id + 11));
        point = {point.x * scale.x * (is_turned_over ? -1 : 1), point.y * scale.y};
        point = position + Vec2{point.x * std::cos(angle) - point.y * std::sin(angle),
                                point.x * std::sin(angle) + point.y * std::cos(angle)};
    }
    const BodySettings body = UnityProject().level(scene + circle).bodies.at(0).settings;
    const auto [min, max] = body.shape.bounds(body.pose);
    CHECK_THAT((min.x + max.x) / 2, WithinAbs(point.x, 1e-9));
    CHECK_THAT((min.y + max.y) / 2, WithinAbs(point.y, 1e-9));
}

TEST_CASE("a Rigidbody2D owns the live colliders below it") {
    const std::string below = "m_Father: {fileID: 11}\n  m_LocalPosition: {x: 2, y: 0}";
    const std::string scene =
        unity_box(10, "car") + unity_block(13, "Rigidbody2D", 10) +
        unity_box(20, "door", "", below) +
        unity_box(30, "off", "m_Enabled: 0\n  m_Size: {x: 9, y: 9}", below) +
        unity_object(40, "hidden", "", "m_IsActive: 0") +
        unity_box(50, "ghost", "", "m_Father: {fileID: 41}") + unity_box(60, "idle") +
        unity_block(63, "Rigidbody2D", 60, "m_Simulated: 0") + unity_object(70, "spawn", below);
    const UnityProject project;
    CHECK(project.layout(scene) == "car: -0.5 -0.5 2.5 0.5");
    const Level level = project.level(scene);
    REQUIRE(level.points.size() == 1);
    CHECK(level.points[0].name == "spawn");
    CHECK(level.points[0].position == Vec2{2, 0});
}

TEST_CASE("nested prefabs take modifications, removals and additions, the outermost last") {
    const UnityProject project;
    project.asset("crate.prefab", unity_box(10, "crate") +
                                      unity_box(20, "lid", "", "m_Father: {fileID: 11}") +
                                      unity_block(23, "CircleCollider2D", 20, "m_Radius: 9"));
    constexpr std::int64_t nested = 8'000'000'000'000'000'001;
    project.asset("big.prefab", unity_instance(nested, "crate",
                                               unity_change(12, "m_Size.x", "4") +
                                                   unity_change(12, "m_Size.y", "4"),
                                               "m_RemovedComponents: [{fileID: 23}]"));
    const std::string scene =
        unity_object(1, "shelf", "m_LocalPosition: {x: 100, y: 0}") +
        unity_instance(5, "big",
                       unity_change(nested ^ 12, "m_Size.y", "2") +
                           unity_change(nested ^ 10, "m_Name", "mine") +
                           unity_change(77, "m_Name", "x"),
                       "m_TransformParent: {fileID: 2}") +
        unity_stripped(6, "GameObject", nested ^ 20, 5) +
        unity_block(7, "CircleCollider2D", 6, "m_Radius: 3") +
        unity_instance(8, "big", "",
                       fmt::format("m_RemovedGameObjects: [{{fileID: {}}}]", nested ^ 20)) +
        unity_stripped(9, "Transform", nested ^ 11, 5) +
        unity_box(30, "added", "", "m_Father: {fileID: 9}");
    CHECK(project.layout(scene) ==
          "added: 99.5 -0.5 100.5 0.5; mine: 98 -1 102 1; lid: 97 -3 103 3; crate: -2 -2 2 2");
}

TEST_CASE("an instance may resize a list, and may use a newer key than its prefab") {
    const UnityProject project;
    project.asset(
        "wedge.prefab",
        unity_object(10, "wedge") + unity_block(12, "Rigidbody2D", 10, "m_LinearDrag: 1") +
            unity_block(13, "PolygonCollider2D", 10,
                        "m_Points: {m_Paths: [[{x: 0, y: 0}, {x: 2, y: 0}, {x: 2, y: 2}]]}"));
    const auto scene = [](std::string_view size) {
        const std::string path = "m_Points.m_Paths.Array.data[0].Array.";
        return unity_instance(5, "wedge",
                              unity_change(13, path + "size", size) +
                                  unity_change(13, path + "data[3].x", "0") +
                                  unity_change(12, "m_LinearDamping", "3"));
    };
    CHECK(project.area(scene("4")) == 4);
    CHECK(project.level(scene("4")).bodies.at(0).settings.damping == 3);
    CHECK(project.faults(scene("2000000000")).starts_with("limit"));
}

TEST_CASE("a package without an Assets folder is searched from its root") {
    const TempFolder package;
    package.write("Prefabs/crate.prefab", unity_box(10, "crate"));
    package.write("Prefabs/crate.prefab.meta", "guid: crate");
    package.write("Scenes.meta", "");
    CHECK(layout_of(unity_instance(5, "crate"), {}, package.write("Scenes/a.unity", "")) ==
          "crate: -0.5 -0.5 0.5 0.5");
}

TEST_CASE("an old scene's full copy of an instance counts once") {
    const std::string scene =
        unity_block(5, "Prefab", 0, "m_ParentPrefab: {fileID: 1, guid: gone}") +
        unity_box(10, "copy", "", "", "m_PrefabInternal: {fileID: 5}");
    CHECK(UnityProject().layout(scene) == "copy: -0.5 -0.5 0.5 0.5");
}

TEST_CASE("only the root of a model can hold a collider") {
    const UnityProject project;
    project.asset("hero.psb", "binary");
    const auto scene = [](std::int64_t holder) {
        return unity_instance(5, "hero",
                              unity_change(70, "m_Name", "hero") +
                                  unity_change(71, "m_RootOrder", "0") +
                                  unity_change(71, "m_LocalPosition.x", "3")) +
               unity_stripped(6, "GameObject", holder, 5) + unity_block(7, "BoxCollider2D", 6);
    };
    CHECK(project.layout(scene(70)) == "hero: 2.5 -0.5 3.5 0.5");
    CHECK(contains(project.faults(scene(80)), "Unpack Completely"));
}

TEST_CASE("a package's hidden samples are searched last") {
    const UnityProject project;
    project.asset("crate.prefab", unity_box(10, "imported"));
    for (const std::string guid : {"crate", "barrel"}) {
        project.folder.write("Assets/Samples~/" + guid + ".prefab", unity_box(10, "sample"));
        project.folder.write("Assets/Samples~/" + guid + ".prefab.meta", "guid: " + guid);
    }
    CHECK(project.layout(unity_instance(5, "crate")).starts_with("imported:"));
    CHECK(project.layout(unity_instance(5, "barrel")).starts_with("sample:"));
}

TEST_CASE("the modifications of a prefab that was replaced do not count") {
    const UnityProject project;
    project.asset("crate.prefab", unity_box(10, "crate"));
    const auto area = [&](const std::string& guid) {
        return project.area(unity_instance(
            5, "crate",
            "{target: {fileID: 12, guid: " + guid + "}, propertyPath: m_Size.x, value: 3}"));
    };
    CHECK(area("crate") == 3);
    CHECK(area("barrel") == 1);
}

TEST_CASE("what collides in Unity and is not read is named") {
    const UnityProject project;
    project.asset("cave.tmx", "<map/>");
    project.asset("hero.fbx", "binary");
    const auto faults = [&](const std::string& more) {
        return project.faults(unity_box(10, "a", "m_UsedByEffector: 1") + more);
    };
    CHECK(faults(unity_instance(5, "hero")).empty());
    CHECK(contains(faults(unity_instance(5, "cave")), "1 instance of a file that a plug-in"));
    CHECK(contains(faults(unity_block(5, "MeshCollider", 10)), "1 3D collider"));
    CHECK(contains(faults(unity_block(5, "PlatformEffector2D", 10, "m_UseOneWayGrouping: 1")),
                   "1 one-way grouping"));
    CHECK(contains(faults_of("fileFormatVersion: 2\nTextureImporter:\n  spriteSheet: {}"),
                   "Custom Physics Shape"));
}

TEST_CASE("a physics material may be one object among others") {
    const UnityProject project;
    const std::string objects = unity_object(1, "holder") +
                                unity_block(3, "PhysicsMaterial2D", 0, "friction: 3") +
                                unity_block(4, "PhysicsMaterial2D", 0, "friction: 4");
    project.asset("kit.prefab", objects);
    project.asset("set.asset", objects);
    const std::string file = GENERATE("", ", guid: kit", ", guid: set");
    const auto scene = [&](int id) {
        return objects + unity_box(10, "a", fmt::format("m_Material: {{fileID: {}{}}}", id, file));
    };
    CHECK(project.level(scene(4)).bodies.at(0).settings.friction == 4);
    CHECK(contains(project.faults(scene(1)), "names no physics material"));
}

TEST_CASE("Unity files that cannot be read say why") {
    const UnityProject project;
    project.asset("binary.prefab", std::string("\0\0\1\xff\0\0", 6));
    project.asset("loop.prefab", unity_box(10, "a") + unity_instance(5, "loop"));
    project.asset("blank.prefab", "\n");
    project.asset("large.prefab", "version https://git-lfs.github.com/spec/v1\n");
    project.asset("bomb0.prefab", unity_box(10, "a"));
    for (int i = 1; i <= 40; ++i) {
        const std::string inner = fmt::format("bomb{}", i - 1);
        project.asset(fmt::format("bomb{}.prefab", i),
                      unity_instance(5, inner) + unity_instance(6, inner));
    }
    const std::vector<std::pair<std::string, std::string>> cases{
        {unity_instance(5, "gone"),
         "missing-file: no .meta file of the project has the guid 'gone'"},
        {unity_instance(5, "binary"), "Force Text"},
        {std::string("\0\0\1\xff\0\0", 6), "Force Text"},
        {unity_instance(5, "blank"), "is empty"},
        {unity_instance(5, "large"), "git lfs pull"},
        {unity_instance(5, "loop"), "leads back to itself"},
        {unity_instance(5, "bomb40"), "limit: the file unpacks to more than"},
        {unity_box(10, "a", "", "m_Father: {fileID: 11}"), "its own ancestor"},
        {unity_box(10, "a", "m_Size: {x: wide, y: 1}"), "`x` is 'wide', but must be a number"},
        {unity_box(10, "a", "m_Size: {x: 1"), "syntax"},
        {unity_box(10, "a") + "<<<<<<< HEAD\n", "merge conflict"},
        {unity_box(10, "a") + unity_box(10, "b"), "has this id too"},
        {unity_box(10, "a", "", "", "m_Component: [{component: {fileID: 99}}]"), "cut short"},
        {unity_object(10, "menu", "never: [parsed"), "empty"},
    };
    for (const auto& [scene, fault] : cases) {
        const std::string faults = project.faults(scene);
        CAPTURE(faults, fault);
        CHECK(contains(faults, fault));
    }
}

TEST_CASE("a fault in a Unity file is on its own line, whatever the line endings") {
    std::string scene = unity_box(10, "a", "m_Size: {x: wide, y: 1}");
    const std::string ending = GENERATE("\n", "\r\n");
    for (auto at = scene.find('\n'); at != std::string::npos;
         at = scene.find('\n', at + ending.size()))
        scene.replace(at, 1, ending);
    const Location where = validate_content(scene, UnityProject().scene)->at(0).location;
    CHECK(where.line == 13);
    CHECK(where.column == 15);
}

TEST_CASE("a TilemapCollider2D has a shape for each cell that asks for one") {
    const UnityProject project;
    const std::string cells = unity_cell(0, 0, 2) + unity_cell(-1, 1, 2) + unity_cell(5, 5, 0);
    const auto layout = [&](std::string_view grid, std::string_view tables = {}) {
        return project.layout(unity_tilemap(cells, grid, tables));
    };
    CHECK(layout("m_CellSize: {x: 2, y: 1}\n  m_CellGap: {x: 1, y: 0}") ==
          "map_0_0: 0 -1 2 0; map_-1_1: -3 -2 -1 -1");
    CHECK(layout("m_CellSize: {x: 2, y: 1}\n  m_CellLayout: 2") ==
          "map_0_0: -1 -1 1 0; map_-1_1: -3 -1 -1 0");
    CHECK(layout("m_CellLayout: 1", "m_TileAnchor: {x: 0, y: 0}") ==
          "map_0_0: -0.5 -0.5 0.5 0.5; map_-1_1: -1 -1.25 0 -0.25");
    const std::string old_cell =
        "\n    data:\n      first: {x: 1, y: 0}\n      second: {m_ColliderType: 2}";
    CHECK(project.area(unity_tilemap(old_cell + old_cell)) == 2);

    project.asset("set.png", "", R"(TextureImporter:
  spriteMode: 2
  spritePixelsToUnits: 8
  fileIDToRecycleName: {21300002: step}
  spriteSheet:
    sprites:
    - name: step
      rect: {x: 8, y: 0, width: 8, height: 8}
      physicsShape: [[{x: -4, y: -4}, {x: 0, y: -4}, {x: 0, y: -2}]])");
    CHECK(project.layout(
              unity_tilemap(unity_cell(0, 0, 1) + unity_cell(1, 0, 1, 1), "",
                            "m_TileSpriteArray: [{m_Data: {fileID: 21300002, guid: set}}]\n  "
                            "m_TileMatrixArray: [{m_Data: {}}, {m_Data: {e00: -1}}]")) ==
          "map_0_0: 0 -0.25 0.5 0; map_1_0: 1.5 -0.25 2 0");
}

TEST_CASE("a tile's sprite without a physics shape is traced") {
    const UnityProject project;
    ColorImage image{8, 8, std::vector<std::uint8_t>(256)};
    std::fill(image.pixels.begin() + 128, image.pixels.end(), 255);
    project.asset("half.png", *encode_color_png(image),
                  "TextureImporter: {spriteMode: 1, spritePixelsToUnits: 8, alignment: 6}");
    const std::string scene = unity_tilemap(
        unity_cell(0, 0, 1), "", "m_TileSpriteArray: [{m_Data: {fileID: 21300000, guid: half}}]");
    CHECK(project.layout(scene) == "map_0_0: 0.5 -1 1.5 -0.5");
    CHECK(contains(project.faults(scene), "opaque pixels are traced"));
}

TEST_CASE("a .meta file gives a body for each sprite with a physics shape") {
    const std::string meta = R"(fileFormatVersion: 2
TextureImporter:
  spriteMode: 2
  spriteSheet:
    sprites:
    - {name: bare, rect: {x: 0, y: 0, width: 8, height: 8}, physicsShape: []}
    - name: step
      rect: {x: 10, y: 20, width: 8, height: 8}
      alignment: 9
      pivot: {x: 0.25, y: 1}
      physicsShape: [[{x: -4, y: -4}, {x: 0, y: -4}, {x: 0, y: -2}]])";
    CHECK(layout_of(meta) == "step: 10 -22 14 -20");
    CHECK(layout_of("---\n" + meta) == layout_of(meta));
    CHECK(layout_of(meta, {.origin = "center"}) == "step: -4 2 0 4");
    CHECK(layout_of(meta, {.origin = "bottom"}) == "step: -4 -2 0 0");
    CHECK(layout_of(meta, {.origin = "pivot"}) == "step: -2 6 2 8");
    CHECK(contains(faults_of(meta), "1 sprite without a physics shape"));
}

TEST_CASE("Unity's bodies keep their settings, and surfaces come from the nearest material") {
    const UnityProject project;
    for (const std::string name : {"1", "2", "3"})
        project.asset(
            name + ".physicsMaterial2D",
            unity_block(1, "PhysicsMaterial2D", 0, "friction: " + name + "\n  bounciness: .5"));
    const std::string scene =
        unity_box(10, "a", "m_Material: {fileID: 1, guid: 1}\n  m_Density: 7") +
        unity_block(13, "Rigidbody2D", 10, "m_Material: {fileID: 1, guid: 2}\n  m_UseAutoMass: 1") +
        unity_box(20, "b", "m_Offset: {x: 3, y: 0}") +
        unity_block(23, "Rigidbody2D", 20,
                    "m_Material: {fileID: 1, guid: 2}\n  m_Mass: 4\n  m_Constraints: 5\n"
                    "  m_GravityScale: 2\n  m_AngularDrag: 6") +
        unity_box(30, "c", "m_UsedByEffector: 1") +
        unity_block(33, "Rigidbody2D", 30, "m_IsKinematic: 1\n  m_FixedAngle: 1") +
        unity_block(34, "PlatformEffector2D", 30, "m_RotationalOffset: 90") +
        unity_block(35, "SurfaceEffector2D", 30, "m_Speed: -2");
    CHECK(project.level(scene).bodies.at(2).settings.friction == 0.4);
    project.settings("Physics2DSettings",
                     "m_Gravity: {x: 1, y: -20}\n  m_DefaultMaterial: {fileID: 1, guid: 3}");
    project.settings("TimeManager", "Fixed Timestep: 0.01");
    const Level level = project.level(scene);
    CHECK(level.gravity() == Vec2{1, -20});
    CHECK(level.world.rate == 100);
    const BodySettings& a = level.bodies.at(0).settings;
    const BodySettings& b = level.bodies.at(1).settings;
    const BodySettings& c = level.bodies.at(2).settings;
    CHECK(std::vector{a.friction, b.friction, c.friction, a.restitution} ==
          std::vector<double>{1, 2, 3, 0.5});
    CHECK((a.density == 7 && !a.mass));
    CHECK((b.mass == 4 && b.fixed_rotation && b.gravity_scale == 2 && b.angular_damping == 6));
    CHECK((c.type == BodyType::kinematic && c.fixed_rotation));
    CHECK(c.one_way == Vec2{-1, 0});
    CHECK(c.surface_velocity == Vec2{-2, 0});
    REQUIRE(level.joints.size() == 1);
    CHECK(level.joints[0].axis == Vec2{0, 1});
    CHECK(level.joints[0].anchor_b == Vec2{3, 0});
}

TEST_CASE("Unity's pairs collide as its matrix and its overrides say") {
    const UnityProject project;
    // Layer 0 does not meet layer 1.
    project.settings("Physics2DSettings",
                     "m_LayerCollisionMatrix: fdfffffffeffffff" + std::string(240, 'f'));
    project.settings("TagManager", "layers: [Default, Ghost]");
    const auto scene = [](int layer, std::string_view a, std::string_view b,
                          std::string_view joint) {
        return unity_box(10, "a", a) + unity_block(13, "Rigidbody2D", 10) +
               unity_block(14, "HingeJoint2D", 10, joint) +
               unity_box(20, "b", b, "", fmt::format("m_Layer: {}\n  m_TagString: Wall", layer));
    };
    const auto collide = [&](int layer, std::string_view a = {}, std::string_view b = {},
                             std::string_view joint = "m_EnableCollision: 1") {
        const Level level = project.level(scene(layer, a, b, joint));
        return can_collide(level.bodies.at(0).settings.filter, level.bodies.at(1).settings.filter);
    };
    const std::string include = "m_IncludeLayers: {m_Bits: 2}";
    const std::string exclude = "m_ExcludeLayers: {m_Bits: 1}";
    CHECK(collide(2));
    CHECK_FALSE(collide(1));
    CHECK(collide(1, include));
    CHECK_FALSE(collide(2, "", exclude));
    CHECK_FALSE(collide(1, include, exclude));
    CHECK(collide(1, include + "\n  m_LayerOverridePriority: 1", exclude));
    CHECK_FALSE(collide(2, "", "", "m_EnableCollision: 0"));
    CHECK(project.layout(scene(1, "", "", ""), {.layers = {"Ghost"}}).starts_with("b:"));
    CHECK(project.layout(scene(1, "", "", ""), {.classes = {"Wall"}}).starts_with("b:"));
}

TEST_CASE("Unity's joints keep their anchors, limits, motors and springs") {
    const auto joint = [](std::string_view type, const std::string& fields) {
        const std::string scene =
            unity_box(10, "a", "", "m_LocalScale: {x: 2, y: 2}") +
            unity_block(13, "Rigidbody2D", 10) +
            unity_box(20, "b", "", "m_LocalPosition: {x: 5, y: 0}") +
            unity_block(23, "Rigidbody2D", 20) +
            unity_block(14, type, 10,
                        "m_ConnectedRigidBody: {fileID: 23}\n  m_Anchor: {x: 1, y: 0}\n  "
                        "m_BreakTorque: Infinity\n  " +
                            fields);
        return UnityProject().level(scene).joints.at(0);
    };
    const std::string motor =
        "m_UseMotor: 1\n  m_Motor: {m_MotorSpeed: 180, m_MaximumMotorForce: 9}\n  ";
    const JointSettings hinge =
        joint("HingeJoint2D", motor +
                                  "m_AutoConfigureConnectedAnchor: 1\n  m_BreakForce: 50\n  "
                                  "m_UseLimits: 1\n  m_AngleLimits: {m_UpperAngle: 90}");
    CHECK(hinge == JointSettings{.name = "a",
                                 .a = 0,
                                 .b = 1,
                                 .anchor_a = {2, 0},
                                 .anchor_b = {2, 0},
                                 .limits = JointLimits{0, half_turn / 2},
                                 .motor = JointMotor{half_turn, 9},
                                 .break_force = 50});
    CHECK_FALSE(joint("HingeJoint2D", "m_BreakForce: 50\n  m_BreakAction: 1").break_force);
    CHECK(joint("DistanceJoint2D", "m_Distance: 4").length == 4);
    CHECK(joint("DistanceJoint2D", "m_AutoConfigureDistance: 1\n  m_MaxDistanceOnly: 1").limits ==
          JointLimits{0, 3});
    CHECK(joint("SpringJoint2D", "m_Frequency: 2\n  m_DampingRatio: .5").spring ==
          JointSpring{2, 0.5});
    CHECK(joint("SliderJoint2D", "m_UseLimits: 1\n  m_TranslationLimits: {m_UpperTranslation: 4}")
              .limits == JointLimits{-3, 1});
    const JointSettings wheel =
        joint("WheelJoint2D", "m_Suspension: {m_Frequency: 5, m_Angle: 90}");
    CHECK((wheel.type == JointType::wheel && wheel.axis == Vec2{0, 1}));
    CHECK(wheel.spring == JointSpring{5, 0, 0});
    CHECK(joint("FixedJoint2D", "m_Frequency: 0").type == JointType::weld);
}

TEST_CASE("the rules for Unity's scales and composites are off unless they are asked for") {
    const UnityProject project;
    const std::string scene =
        unity_box(10, "a", "m_UsedByComposite: 1", "m_LocalScale: {x: 2, y: 1}") +
        unity_block(13, "CircleCollider2D", 10);
    CHECK(validate_content(scene, project.scene)->empty());
    const Findings findings =
        *validate_content(scene, project.scene,
                          {.severities = {{Rule::detached_shape, Severity::warning},
                                          {Rule::scaled_body, Severity::warning}}});
    REQUIRE(findings.size() == 2);
    CHECK(findings[0].rule == Rule::scaled_body);
    CHECK(findings[1].rule == Rule::detached_shape);
}

TEST_CASE("a composite's saved outline stands for its members") {
    const auto scene = [](std::string_view member, std::string_view paths) {
        return unity_box(10, "a", member) + unity_block(13, "Rigidbody2D", 10, "m_BodyType: 2") +
               unity_block(
                   14, "CompositeCollider2D", 10,
                   fmt::format("m_GeometryType: 1\n  m_CompositePaths: {{m_Paths: [{}]}}", paths));
    };
    const UnityProject project;
    const std::string member = GENERATE("m_UsedByComposite: 1", "m_CompositeOperation: 1");
    CHECK(project.area(scene(member, "[{x: 4, y: 0}, {x: 6, y: 0}, {x: 4, y: 2}]")) == 2);
    CHECK(project.area(scene(member, "")) == 1);
    CHECK(contains(project.faults(scene(member, "")), "has not saved"));
}

}  // namespace shapekit::test
