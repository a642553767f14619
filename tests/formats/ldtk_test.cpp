#include <fmt/format.h>
#include <shapekit/asset.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "support/catch.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/imports.h"

namespace shapekit::test {
namespace {

constexpr std::string_view ldtk_definitions = R"("jsonVersion": "1.5.3", "defs": {
    "layers": [{"uid": 1, "intGridValuesGroups": [{"uid": 7, "identifier": "walls"}],
        "intGridValues": [{"value": 3, "identifier": "stone", "groupUid": 7},
            {"value": 1, "identifier": null, "groupUid": 7}, {"value": 2, "identifier": "ladder"},
            {"value": 4, "identifier": "One_way"}]}],
    "entities": [{"uid": 5, "identifier": "Door", "width": 4, "height": 6, "pivotX": 1, "pivotY": 1}],
    "tilesets": [{"uid": 9, "tileGridSize": 8, "enumTags": [{"enumValueId": "Lava", "tileIds": [2]}]}]})";

std::string ldtk_layer(std::string_view name, std::string_view type, std::string_view content) {
    return fmt::format(R"({{"__identifier": "{}", "__type": "{}", "__gridSize": 8, {}}})", name,
                       type, content);
}

std::string int_grid(const std::vector<int>& cells, std::size_t width, Vec2 offset = {}) {
    return ldtk_layer(
        "Ground", "IntGrid",
        fmt::format(R"("layerDefUid": 1, "__cWid": {}, "__cHei": {}, "intGridCsv": [{}],
                                     "__pxTotalOffsetX": {}, "__pxTotalOffsetY": {})",
                    width, cells.size() / width, fmt::join(cells, ","), offset.x, offset.y));
}

std::string ldtk_level(std::string_view name, std::string_view layers, Vec2 at = {},
                       int depth = 0) {
    return fmt::format(R"({{"identifier": "{}", "worldX": {}, "worldY": {}, "worldDepth": {},
                           "pxWid": 32, "pxHei": 16, "layerInstances": [{}]}})",
                       name, at.x, at.y, depth, layers);
}

std::string ldtk_project(std::string_view levels, std::string_view layout = "Free") {
    return fmt::format(R"({{{}, "worldLayout": "{}", "levels": [{}], "worlds": []}})",
                       ldtk_definitions, layout, levels);
}

std::string separate_level(std::string_view path) {
    return fmt::format(
        R"({{"identifier": "A", "worldX": 100, "layerInstances": null, "externalRelPath": "{}"}})",
        path);
}

using Corners = std::multiset<std::pair<double, double>>;

/// The top left of each body, all of which are cells.
Corners cell_corners(const Loaded& loaded) {
    Corners corners;
    for (const LoadedBody& body : loaded.bodies) {
        const Bounds box = body.compound.bounds(body.pose);
        REQUIRE(box.max - box.min == Vec2{8, 8});
        corners.emplace(box.min.x, box.min.y);
    }
    return corners;
}

}  // namespace

TEST_CASE("LDtk's selected cells lie where their layout, level and layer put them") {
    const std::string layout = GENERATE("Free", "GridVania", "LinearHorizontal", "LinearVertical");
    std::mt19937 random(GENERATE(1U, 2U, 3U));
    const auto draw = [&](int span) { return static_cast<int>(random() % unsigned(span)); };
    const auto anywhere = [&] { return Vec2{draw(400) - 200.0, draw(400) - 200.0}; };
    std::vector<std::string> levels;
    Corners in_world;
    Corners in_last;
    for (int i = 0; i < 3; ++i) {
        const Vec2 written = anywhere();
        const Vec2 offset = anywhere();
        const std::map<std::string, Vec2> linear{{"LinearHorizontal", {i * (32.0 + 48), 0}},
                                                 {"LinearVertical", {0, i * (16.0 + 48)}}};
        const Vec2 at = linear.contains(layout) ? linear.at(layout) : written;
        const int width = 1 + draw(5);
        std::vector<int> cells{3};
        while (std::ssize(cells) < std::ptrdiff_t{4} * width) cells.push_back(draw(4));
        in_last.clear();
        for (int n = 0; n < 4 * width; ++n) {
            if (cells[std::size_t(n)] % 2 == 0) continue;
            const int row = n / width;
            const Vec2 corner = offset + Vec2{8.0 * (n % width), 8.0 * row};
            in_last.emplace(corner.x, corner.y);
            in_world.emplace(at.x + corner.x, at.y + corner.y);
        }
        levels.push_back(ldtk_level(fmt::format("L{}", i),
                                    int_grid(cells, std::size_t(width), offset), written));
    }
    const std::string project = ldtk_project(fmt::format("{}", fmt::join(levels, ",")), layout);
    CAPTURE(project);
    CHECK(cell_corners(load_import(project, {.values = {"1", "stone"}})) == in_world);
    CHECK(cell_corners(load_import(project, {.layers = {"Ground"}, .values = {"walls"}})) ==
          in_world);
    CHECK(cell_corners(load_import(project, {.values = {"1", "3"}, .level = "L2"})) == in_last);
    CHECK(faults_of(project, {.values = {"walls"}}).empty());
}

TEST_CASE("LDtk's entities and tiles are solid if they are selected") {
    const std::string entities = ldtk_layer("Things", "Entities", R"("__pxTotalOffsetX": 2,
        "entityInstances": [{"__identifier": "Crate", "__tags": ["prop"], "px": [20, 30],
            "__pivot": [0.5, 1], "width": 10, "height": 4, "fieldInstances": [
                {"__identifier": "bodyType", "__value": "Dynamic"},
                {"__identifier": "Friction", "__value": 0.25}, {"__identifier": "mass", "__value": null}]},
            {"__identifier": "Door", "defUid": 5, "px": [8, 8]}])");
    const std::string tiles = ldtk_layer("Art", "Tiles", R"("__tilesetDefUid": 9, "gridTiles": [
        {"px": [0, 8], "t": 1}, {"px": [16, 8], "t": 2}, {"px": [16, 8], "t": 1}])");
    const std::string project =
        ldtk_project(ldtk_level("A", entities + ',' + tiles + ',' + int_grid({1}, 1), {100, 0}));
    const std::string crate = "Crate: 117 26 127 30";
    const std::string door = "Door: 106 2 110 8";
    const std::string cell = "A/Ground_0_0: 100 0 108 8";
    const std::string lava = "A/Art_2_1: 116 8 124 16";
    CHECK(layout_of(project) == cell);
    CHECK(layout_of(project, {.classes = {"Door"}}) == door);
    CHECK(layout_of(project, {.classes = {"prop"}}) == crate);
    CHECK(layout_of(project, {.layers = {"Things"}}) == crate + "; " + door);
    CHECK(layout_of(project, {.layers = {"Things"}, .classes = {"Door"}}) == door);
    CHECK(layout_of(project, {.layers = {"Ground"}, .classes = {"Door"}}) == door + "; " + cell);
    CHECK(layout_of(project, {.classes = {"Lava"}}) == lava);
    CHECK(layout_of(project, {.layers = {"Art"}}) == "A/Art_0_1: 100 8 108 16; " + lava);

    const LoadedBody body = load_import(project, {.classes = {"Crate"}}).bodies.at(0);
    CHECK(body.pose.position == Vec2{122, 30});
    CHECK(body.type == BodyType::dynamic);
    CHECK(body.material.friction == 0.25);
    CHECK(contains(faults_of(project), "2 entities; --class"));
    CHECK(contains(faults_of(project), "1 tile with a tag"));
    CHECK(contains(faults_of(project, {.classes = {"Dor"}}), "did you mean 'Door'?"));
    CHECK(contains(faults_of(project, {.layers = {"ground"}}), "did you mean 'Ground'?"));
    CHECK(contains(faults_of(project, {.values = {"stne"}}), "did you mean 'stone'?"));
    CHECK(contains(faults_of(project, {.level = "B"}), "there is no level 'B'"));
}

TEST_CASE("LDtk's values are all solid, with a warning, unless some are chosen") {
    const std::string project = ldtk_project(ldtk_level("A", int_grid({1, 2, 4}, 3)));
    CHECK(contains(faults_of(project), "solid: in 'Ground' 1, 2 'ladder', 4 'One_way'; choose"));
    const Loaded loaded = load_import(project);
    REQUIRE(loaded.bodies.size() == 3);
    CHECK_FALSE(loaded.bodies[1].material.one_way);
    CHECK(loaded.bodies[2].material.one_way == Vec2{0, -1});

    const std::string old = ldtk_layer("Old", "IntGrid", R"("__cWid": 2, "__cHei": 2,
        "intGrid": [{"coordId": 3, "v": 0}, {"coordId": 0, "v": 1}])");
    CHECK(layout_of(ldtk_project(ldtk_level("A", old)), {.values = {"1"}}) ==
          "A/Old_1_1: 8 8 16 16");
}

TEST_CASE("LDtk's worlds and depths are taken together with a warning, or one by one") {
    const std::string cell = int_grid({1}, 1);
    const std::string project = fmt::format(
        R"({{{}, "worldLayout": null, "levels": [], "worlds": [
            {{"identifier": "Up", "worldLayout": "Free", "levels": [{}, {}]}},
            {{"identifier": "Down", "worldLayout": "LinearVertical", "levels": [{}]}}]}})",
        ldtk_definitions, ldtk_level("A", cell, {40, 0}), ldtk_level("B", cell, {80, 0}, 1),
        ldtk_level("A", cell, {-1, -1}));
    const std::string first = "Up/A/Ground_0_0: 40 0 48 8";
    const std::string second = "Up/B/Ground_0_0: 80 0 88 8";
    const std::string third = "Down/A/Ground_0_0: 0 0 8 8";
    CHECK(layout_of(project) == first + "; " + second + "; " + third);
    CHECK(contains(faults_of(project), "3 worlds or depths"));
    CHECK(contains(faults_of(project, {.level = "A"}), "'Down/A' or 'Up/A'"));
    CHECK(layout_of(project, {.level = "Down"}) == third);
    CHECK(layout_of(project, {.level = "Up/depth=1"}) == second);
    CHECK(layout_of(project, {.level = "Up/A"}) == "Ground_0_0: 0 0 8 8");
    CHECK(faults_of(project, {.level = "Up/depth=0"}).empty());
}

TEST_CASE("LDtk's separate level files are read from the project, or by themselves") {
    const TempFolder folder;
    const std::string level = ldtk_level("A", int_grid({2, 3}, 2), {100, 0});
    const std::string project = ldtk_project(separate_level("game/A.ldtkl"));
    const ImportOptions stone{.values = {"stone"}};
    const std::string path = folder.write("game/A.ldtkl", level);
    CHECK(layout_of(project, stone, folder.write("game.ldtk", project)) ==
          "A/Ground_1_0: 108 0 116 8");
    CHECK(layout_of(level, stone, path) == "Ground_1_0: 8 0 16 8");
}

TEST_CASE("an LDtk project that is at fault gets an error that names the cause") {
    const auto grid = [](std::string_view content) {
        return ldtk_level("A", ldtk_layer("G", "IntGrid", content));
    };
    const auto [levels, words] = GENERATE_COPY(table<std::string, std::string>({
        {separate_level("gone.ldtkl"), "missing-file: the level 'gone.ldtkl' cannot be read"},
        {separate_level("./game.ldtk"), "is the project itself"},
        {separate_level("loop.ldtkl"), "'loop.ldtkl' is not an LDtk level"},
        {separate_level("a.ldtkl") + ',' + separate_level("a.ldtkl"), "another level's file"},
        {separate_level(""), "neither `layerInstances` nor"},
        {grid(R"("__cWid": 2, "__cHei": 2, "intGridCsv": [1])"),
         "2 by 2 cells, but has data for 1"},
        {grid(R"("__cWid": 2000000000, "__cHei": 2000000000, "intGrid": [])"), "limit of 2^26"},
        {grid(R"("__cWid": 1, "__cHei": 1, "intGrid": [{"coordId": 1, "v": 0}])"),
         "'coordId' is '1'"},
        {grid(R"("__cWid": 1, "__cHei": 1, "intGridCsv": ["x"])"), "'intGridCsv' is 'x'"},
        {grid(R"("__cHei": 1, "intGridCsv": [1])"), "'__cWid' is missing"},
        {ldtk_level("A", ldtk_layer("G", "Voxels", R"("seed": 1)")), "'__type' is 'Voxels'"},
    }));
    const TempFolder folder;
    folder.write("loop.ldtkl", separate_level("loop.ldtkl"));
    folder.write("a.ldtkl", ldtk_level("A", int_grid({1}, 1)));
    const Result<Loaded> loaded = load_file(folder.write("game.ldtk", ldtk_project(levels)));
    REQUIRE_FALSE(loaded);
    const std::string faults = faults_of(ldtk_project(levels), {}, folder.path("game.ldtk"));
    CAPTURE(faults);
    CHECK(contains(faults, words));
}

}  // namespace shapekit::test
