#include <fmt/core.h>
#include <shapekit/asset.h>

#include <algorithm>
#include <random>

#include "formats/defold/hull.h"
#include "formats/load.h"
#include "formats/png.h"
#include "geometry/vector.h"
#include "support/catch.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/imports.h"
#include "support/lines.h"

namespace shapekit::test {
namespace {

/// As Defold embeds a file: a string for each line.
std::string defold_data(std::string_view text) {
    std::string strings = "data: \"";
    for (const char c : text) {
        if (c == '"' || c == '\\') strings += '\\';
        strings += c == '\n' ? "\\n\"\n  \"" : std::string(1, c);
    }
    return strings + "\"\n";
}

/// A game object with one collision object, which is static unless `fields` say otherwise.
std::string defold_object(std::string_view fields) {
    return fmt::format("embedded_components {{\nid: \"c\"\ntype: \"collisionobject\"\n{}}}\n",
                       defold_data(fmt::format("type: COLLISION_OBJECT_TYPE_STATIC\n{}", fields)));
}

/// From 8, -1 to 12, 1.
std::string defold_slab(std::string_view fields = {}) {
    return defold_object(fmt::format(
        "embedded_collision_shape {{\nshapes {{ shape_type: TYPE_BOX position {{ x: 10.0 }} "
        "index: 1 count: 3 }}\ndata: 9 data: 2.0 data: 1.0 data: 10.0 }}\n{}",
        fields));
}

std::string defold_instance(std::string_view id, std::string_view object,
                            std::string_view fields = {}) {
    return fmt::format("embedded_instances {{\nid: \"{}\"\n{}{}\n}}\n", id, defold_data(object),
                       fields);
}

std::string defold_part(std::string_view name, std::string_view fields = {}) {
    return fmt::format(
        "collection_instances {{ id: \"{0}\" collection: \"/{0}.collection\" {1} }}\n", name,
        fields);
}

/// Its tiles are 9 pixels square. Tile 0 has the bottom left 5 by 3 of them, in the group "ground".
/// Tile 1 is full and "danger", and tile 2 is full and has no group. Layouts have y down.
struct DefoldProject {
    DefoldProject() {
        folder.write("game.project", "[physics]\r\nscale = 0.02\r\ngravity_y = -500.0\r\n");
        ColorImage image{37, 11, std::vector<std::uint8_t>(std::size_t{4} * 37 * 11)};
        for (std::size_t y = 1; y < 10; ++y)
            for (std::size_t x = 1; x < 37; ++x)
                image.pixels[4 * (y * 37 + x) + 3] = x > 10 || (x < 6 && y > 6) ? 1 : 0;
        folder.write("tiles.png", *encode_color_png(image));
        folder.write("set.tilesource", R"(collision: "/tiles.png"
            tile_width: 9 tile_height: 9 tile_margin: 1 tile_spacing: 2
            convex_hulls { collision_group: "ground" } convex_hulls { collision_group: "danger" }
            convex_hulls { collision_group: "" })");
    }

    std::string layout(std::string_view text, const ImportOptions& options = {}) const {
        return layout_of(text, options, name);
    }
    std::string faults(std::string_view text) const { return faults_of(text, {}, name); }

    TempFolder folder;
    std::string name = folder.write("main/main", "");
};

}  // namespace

TEST_CASE("Defold's shapes follow their parents and collections, at the smaller scale") {
    const DefoldProject project;
    project.folder.write("slab.go", defold_slab());
    project.folder.write("room.collection", R"(instances { id: "slab" prototype: "/slab.go" })");
    const std::string quarter_turn = "rotation { z: 0.70710678 w: 0.70710678 }";
    const std::string collection =
        defold_instance("child", defold_slab(), "position { x: 1 }") +
        defold_instance("top", "", "children: \"child\" scale3 { x: 3 y: 2 } position { y: -50 }") +
        defold_part("room", quarter_turn + " scale: 2");
    CHECK(project.layout(collection) == "child: 19 48 27 52; room/slab: -2 -24 2 -16");
    CHECK(project.layout(defold_slab()) == "main: 8 -1 12 1");
}

TEST_CASE("a collision object may have its own file, and a convex shape") {
    const DefoldProject project;
    const std::string wedge = "shape_type: TYPE_HULL\ndata: [0, 0, 0, 4, 0, 0, 0, 2, 0] # A wedge.";
    project.folder.write("wedge.convexshape", wedge);
    const std::string object =
        "type: COLLISION_OBJECT_TYPE_STATIC collision_shape: '/wedge.convexshape'";
    project.folder.write("a.collisionobject", object);
    for (const std::string& text :
         {wedge, object, std::string(R"(components { component: "/a" ".collisionobjec\164" })")})
        CHECK(project.layout(text) == "main: 0 -2 4 0");
}

TEST_CASE("a Defold cell is flipped first, and then turned clockwise") {
    const auto [flags, bounds] = GENERATE(table<std::string, std::string>({
        {"", "-9 -2.25 -4.5 0"},
        {"h_flip: 1", "-4.5 -2.25 0 0"},
        {"v_flip: 1", "-9 -9 -4.5 -6.75"},
        {"h_flip: 1 v_flip: 1", "-4.5 -9 0 -6.75"},
        {"rotate90: 1", "-9 -9 -6.75 -4.5"},
        {"rotate90: 1 h_flip: 1", "-9 -4.5 -6.75 0"},
        {"rotate90: 1 v_flip: 1", "-2.25 -9 0 -4.5"},
        {"rotate90: 1 h_flip: 1 v_flip: 1", "-2.25 -4.5 0 0"},
    }));
    CAPTURE(flags);
    CHECK(DefoldProject().layout("tile_set: \"/set.tilesource\" layers { cell { x: -1 " + flags +
                                 " } cell { tile: 2 } }") == "main_-1_0: " + bounds);
}

TEST_CASE("a tile's hull stays in the tile, and within a pixel of holding every pixel") {
    std::mt19937 random(GENERATE(range(0U, 50U)));
    Ring pixels{{3, 3}, {12, 4}, {6, 12}};
    for (int i = 0; i < 6; ++i)
        pixels.push_back({static_cast<double>(random() % 16), static_cast<double>(random() % 16)});
    const Ring hull = defold::tile_hull(pixels);
    REQUIRE(hull.size() >= 3);
    for (std::size_t i = 0; i < hull.size(); ++i) {
        CHECK(overlaps({hull[i], hull[i]}, {{0, 0}, {15, 15}}));
        const Vec2 edge = hull[(i + 1) % hull.size()] - hull[i];
        const auto is_near = [&](Vec2 pixel) {
            const double along = dot(pixel - hull[i], edge) / dot(edge, edge);
            return along < 0 || along > 1 || cross(edge, pixel - hull[i]) >= -length(edge);
        };
        CHECK(std::ranges::all_of(pixels, is_near));
    }
}

TEST_CASE("Defold's groups, masks, masses and project come along") {
    const DefoldProject project;
    project.folder.write("map.tilemap", R"(tile_set: "/set.tilesource"
        layers { id: "front" cell { tile: 0 } cell { x: 1 tile: 1 } }
        layers { id: "secret" is_visible: 0 cell { x: 2 tile: 1 } })");
    const std::string collection =
        defold_instance("hero", defold_slab(R"(type: COLLISION_OBJECT_TYPE_DYNAMIC mass: 3.0
            friction: 0.25 linear_damping: 0.5 locked_rotation: true group: "hero" mask: "ground")")) +
        defold_instance("zone",
                        defold_slab(R"(type: COLLISION_OBJECT_TYPE_TRIGGER group: "ground")")) +
        defold_instance("spawn", "", "position { x: 7 }") +
        defold_instance("map", defold_object(R"(collision_shape: "/map.tilemap" mask: "hero")"));
    const Level level = load_level(collection, project.name, {})->level;
    CHECK(level.gravity() == Vec2{0, -500});
    CHECK(level.world.units_per_meter == 50);
    CHECK(level.points.at(0).position == Vec2{7, 0});
    REQUIRE(level.bodies.size() == 4);
    const BodySettings& hero = level.bodies[0].settings;
    CHECK((hero.mass == 3 && hero.friction == 0.25 && hero.damping == 0.5 && hero.fixed_rotation));
    CHECK(level.bodies[1].settings.sensor);
    for (const LevelBody& body : std::span(level.bodies).subspan(1)) {
        const bool is_ground_tile = body.settings.shape.bounds().max.x < 5;
        CHECK(can_collide(hero.filter, body.settings.filter) == is_ground_tile);
    }
    CHECK(contains(project.faults(collection), "1 tile of a hidden layer"));
    CHECK(project.layout(collection, {.layers = {"danger"}}) == "map_1_0: 9 -9 18 0");
    CHECK(project.layout(collection, {.layers = {"secret"}}) == "map_2_0: 18 -9 27 0");
}

TEST_CASE("Defold files that cannot be read say why") {
    const DefoldProject project;
    project.folder.write("loop.collection", defold_part("loop"));
    project.folder.write("bomb0.collection", defold_instance("a", defold_slab()));
    for (int i = 1; i <= 40; ++i) {
        const std::string part = defold_part(fmt::format("bomb{}", i - 1));
        project.folder.write(fmt::format("bomb{}.collection", i), part + part);
    }
    std::string deep = "instances {";
    for (int i = 0; i < 1000; ++i) deep += "a {";
    const std::vector<std::pair<std::string, std::string>> cases{
        {defold_part("gone"), "missing-file: the collection 'gone.collection' cannot be read"},
        {defold_part("loop"), "leads back to itself"},
        {defold_part("bomb40"), "limit: the file unpacks to more than"},
        {deep, "limit: nesting"},
        {defold_instance("a", defold_slab(), "children: \"a\""), "lead round in a loop"},
        {defold_instance("a", defold_slab(), "children: \"b\""), "must be the id of a game object"},
        {defold_instance("a", defold_slab(), "position: 3"), "must be fields in braces"},
        {defold_slab("type: COLLISION_OBJECT_TYPE_DYNAMIC"), "needs a mass above 0"},
        {defold_object("embedded_collision_shape { shapes { index: 1 count: 1 } data: 1 }"),
         "reach past"},
        {"shape_type: TYPE_CAPSULE data: 1 data: 2", "capsule shape"},
        {"instances { id: \"a", "not closed"},
        {"instances { id: \"a\"", "never closed"},
        {defold_instance("menu", ""), "empty"},
    };
    for (const auto& [text, fault] : cases) {
        const std::string faults = project.faults(text);
        CAPTURE(faults, fault);
        CHECK(contains(faults, fault));
    }
    CHECK(faults_of("package main\n", {}, project.folder.path("tool.go")).starts_with("empty"));
    project.folder.write("game.project", "[physics]\ntype = 3D\n");
    CHECK(contains(project.faults(defold_slab()), "3D physics"));
}

TEST_CASE("a fault two strings deep is found where it is written") {
    const std::string collection = defold_instance("a", defold_slab("friction: rough"));
    const Finding finding = validate_content(collection, DefoldProject().name)->at(0);
    CHECK(finding.message == "`friction` is 'rough', but must be a number");
    CHECK(
        lines_in(collection).at(finding.location.line - 1).substr(finding.location.column - 1, 8) ==
        "friction");
}

}  // namespace shapekit::test
