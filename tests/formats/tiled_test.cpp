#include <fmt/core.h>
#include <shapekit/asset.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "formats/png.h"
#include "geometry/affine.h"
#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/imports.h"
#include "support/paths.h"
#include "support/skip.h"

namespace shapekit::test {
namespace {

constexpr std::string_view square_grid =
    R"(orientation="orthogonal" tilewidth="32" tileheight="32")";
constexpr std::string_view diamond_grid =
    R"(orientation="isometric" tilewidth="64" tileheight="32")";

/// A tile of 32 by 64 whose one shape reaches from 2, 4 to 8, 8, and a tile without shapes.
std::string marked_tiles(std::string_view attributes = {}, std::string_view children = {}) {
    return fmt::format(R"(<tileset firstgid="1" name="set" tilewidth="32" tileheight="64" {}>{}
        <image source="tile.png"/>
        <tile id="0"><objectgroup><object x="2" y="4" width="6" height="4"/></objectgroup></tile>
        </tileset>)",
                       attributes, children);
}

std::string tmx(std::string_view content, std::string_view grid = square_grid) {
    return fmt::format(R"(<map width="12" height="12" {}>{}</map>)", grid, content);
}

std::string csv_layer(std::string_view cells, int width = 1, std::string_view name = "ground") {
    return fmt::format(
        R"(<layer name="{}" width="{}" height="{}"><data encoding="csv">{}</data></layer>)", name,
        width, (std::ranges::count(cells, ',') + 1) / width, cells);
}

std::string object_layer(std::string_view objects) {
    return fmt::format(R"(<objectgroup name="things" color="#ffffff">{}</objectgroup>)", objects);
}

std::string packed_layer(std::string_view compression, std::string_view data, int side = 2) {
    return fmt::format(R"(<layer name="ground" width="{0}" height="{0}">
        <data encoding="base64" compression="{1}">{2}</data></layer>)",
                       side, compression, data);
}

/// Base64 of zstd: 128 KiB of `byte`, 0 or 0x20, `3 * triples + 1` times over.
std::string zstd_runs(int byte, int triples) {
    std::string text = "KLUv/QA4";
    for (int i = 0; i < triples; ++i) text += byte == 0 ? "AgAQAAIAEAACABAA" : "AgAQIAIAECACABAg";
    return text + (byte == 0 ? "AwAQAA==" : "AwAQIA==");
}

/// A body's pieces where they lie on the screen.
std::vector<Piece> pieces_on_screen(const Loaded& loaded) {
    std::vector<Piece> pieces;
    for (const LoadedBody& body : loaded.bodies) {
        const Affine pose = Affine::of(body.pose);
        for (Piece piece : body.compound.pieces()) {
            piece.center = pose(piece.center);
            for (Vec2& vertex : piece.vertices) vertex = pose(vertex);
            pieces.push_back(std::move(piece));
        }
    }
    return pieces;
}

/// Whether `point` is in the piece once its edges are moved out by `margin`.
bool piece_covers(const Piece& piece, Vec2 point, double margin) {
    if (piece.is_circle())
        return std::hypot(point.x - piece.center.x, point.y - piece.center.y) <
               piece.radius + margin;
    Vec2 from = piece.vertices.back();
    for (const Vec2 to : piece.vertices) {
        const Vec2 edge = to - from;
        const double inside = edge.x * (point.y - from.y) - edge.y * (point.x - from.x);
        if (inside < -margin * std::hypot(edge.x, edge.y)) return false;
        from = to;
    }
    return true;
}

/// A white F, which no flip or turn leaves as it is.
std::string letter_image() {
    const auto is_white = [](std::size_t x, std::size_t y) {
        return (x < 10 && y < 56) || y < 12 || (x < 22 && y >= 24 && y < 36);
    };
    std::vector<std::uint8_t> pixels(std::size_t{32} * 64 * 3);
    for (std::size_t i = 0; i < pixels.size(); ++i)
        pixels[i] = is_white(i / 3 % 32, i / 3 / 32) ? 255 : 0;
    return *encode_rgb_png(pixels, 32);
}

/// Whether the pixel is white; nothing if those `reach` away are not the same.
std::optional<bool> whiteness(const GreyImage& image, std::size_t x, std::size_t y,
                              std::size_t reach) {
    const std::size_t at = y * image.width + x;
    const auto is_white = [&](std::size_t i) { return image.levels[i] > GreyImage::white / 2; };
    for (const std::size_t step : {reach, reach * image.width})
        if (is_white(at - step) != is_white(at) || is_white(at + step) != is_white(at)) return {};
    return is_white(at);
}

/// Holds the map's shapes to the white of Tiled's picture of it, to within a pixel. `pen` is how
/// far the lines and dots reach with which Tiled marks objects.
void compare_with_tiled(const std::string& map, std::size_t pen = 0) {
    const TempFolder folder;
    folder.write("tile.png", letter_image());
    const Outcome drawn = run_program(
        {"tmxrasterizer", "--no-smoothing", folder.write("map.tmx", map), folder.path("map.png")},
        {.environment = {"QT_QPA_PLATFORM=offscreen", "XDG_RUNTIME_DIR=" + folder.path()}});
    if (drawn.code == 127) {
        skip_without("tmxrasterizer, from Tiled");
        return;
    }
    REQUIRE(drawn.code == 0);
    const GreyImage image = *decode_grey_png(folder.read("map.png"), "map.png");
    const std::vector<Piece> pieces = pieces_on_screen(load_import(map));
    std::size_t agreed = 0;
    std::string wrong;
    const auto blur = static_cast<double>(pen + 1);
    for (std::size_t y = pen; y + pen < image.height; y += 3) {
        for (std::size_t x = pen + y / 3 % 3; x + pen < image.width; x += 3) {
            const std::optional<bool> white = whiteness(image, x, y, pen);
            if (!white) continue;
            const bool is_lit = *white;
            const Vec2 point{static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5};
            const bool is_covered = std::ranges::any_of(pieces, [&](const Piece& piece) {
                return piece_covers(piece, point, is_lit ? blur : -blur);
            });
            agreed += is_lit && is_covered ? 1 : 0;
            if (is_lit != is_covered && wrong.size() < 200) wrong += fmt::format(" {},{}", x, y);
        }
    }
    CAPTURE(wrong);
    CHECK(wrong.empty());
    CHECK(agreed > 300);
}

std::string lettered_tiles(std::string_view attributes = {}, std::string_view children = {}) {
    return fmt::format(R"(<tileset firstgid="1" name="set" tilewidth="32" tileheight="64" {}>{}
        <image source="tile.png" trans="000000" width="32" height="64"/>
        <tile id="0"><objectgroup><object x="0" y="0">
        <polygon points="0,0 32,0 32,12 10,12 10,24 22,24 22,36 10,36 10,56 0,56"/>
        </object></objectgroup></tile></tileset>)",
                       attributes, children);
}

}  // namespace

TEST_CASE("Tiled's eight flips put a tall tile's shape in its place") {
    const auto [gid, bounds] = GENERATE(table<std::string, std::string>({
        {"1", "2 -28 8 -24"},
        {"2147483649", "24 -28 30 -24"},
        {"1073741825", "2 24 8 28"},
        {"3221225473", "24 24 30 28"},
        {"536870913", "4 2 8 8"},
        {"2684354561", "56 2 60 8"},
        {"1610612737", "4 24 8 30"},
        {"3758096385", "56 24 60 30"},
        {"268435457", "2 -28 8 -24"},
    }));
    CHECK(layout_of(tmx(marked_tiles() + csv_layer(gid))) == "ground_0_0: " + bounds);
}

TEST_CASE("a Tiled tileset's offset, render size and alignment move its tiles") {
    const std::string offset = R"(<tileoffset x="4" y="-6"/>)";
    const std::string cell = csv_layer("1");
    CHECK(layout_of(tmx(marked_tiles("", offset) + cell)) == "ground_0_0: 6 -34 12 -30");
    CHECK(layout_of(tmx(marked_tiles(R"(tilerendersize="grid")", offset) + cell)) ==
          "ground_0_0: 6 -1 12 1");
    CHECK(layout_of(tmx(marked_tiles(R"(tilerendersize="grid" fillmode="preserve-aspect-fit")") +
                        cell)) == "ground_0_0: 9 2 12 4");

    const std::string turned = object_layer(
        R"(<object id="3" gid="1" x="100" y="200" width="64" height="32" rotation="90"/>)");
    CHECK(layout_of(tmx(marked_tiles() + turned)) == "things_3: 128 204 130 216");
    CHECK(layout_of(tmx(marked_tiles(R"(objectalignment="center")") + turned)) ==
          "things_3: 112 172 114 184");
    CHECK(layout_of(tmx(marked_tiles() + object_layer(R"(<object name="a" gid="1" y="64"/>)"))) ==
          "a: 2 4 8 8");
}

TEST_CASE("Tiled objects turn about their corner, within the offsets of their groups") {
    const std::string map = tmx(R"(<group offsetx="100"><group offsety="1000">)" + object_layer(R"(
        <object id="1" name="door" x="10" y="20" width="30" height="4" rotation="90"/>
        <object id="2" name="coin" width="8" height="8"><ellipse/></object>
        <object id="3" name="coin" x="5"><polygon points="0,0 4,-4 4,0"/></object>
        <object id="4" class="pill" width="8" height="20"><capsule/></object>
        <object id="5"><polyline points="0,0 9,0"/></object>
        <object id="6" width="9" height="9"><text>Hello</text></object>)") +
                                "</group></group>");
    const Loaded loaded = load_import(map);
    REQUIRE(loaded.bodies.size() == 4);
    CHECK(contains(layout_of(map),
                   "door: 106 1020 110 1050; coin_2: 100 1000 108 1008; "
                   "coin_3: 105 996 109 1000; pill_4: "));
    CHECK(loaded.bodies[0].pose == Pose{{110, 1020}, std::numbers::pi / 2});
    CHECK(loaded.bodies[1].compound.pieces()[0].radius == 4);
    CHECK_THAT(measure(loaded.bodies[3].compound).area,
               WithinRel(96 + 16 * std::numbers::pi, 0.005));
    CHECK(contains(faults_of(map), "1 text object"));
    CHECK(load_import(map, {.thickness = 2}).bodies.size() == 5);
}

TEST_CASE("each of Tiled's grids has its own cells") {
    const auto [grid, bounds, area] = GENERATE(table<std::string, std::string, double>({
        {R"(orientation="isometric")", "352 32 416 64", 1024},
        {R"(orientation="staggered" staggeraxis="y" staggerindex="odd")", "96 16 160 48", 1024},
        {R"(orientation="staggered" staggeraxis="x" staggerindex="even")", "32 32 96 64", 1024},
        {R"(orientation="hexagonal" staggeraxis="x" hexsidelength="32")", "48 48 112 80", 1536},
        {R"(orientation="oblique" skewx="8")", "72 32 144 64", 2048},
    }));
    const std::string map =
        tmx(marked_tiles() + csv_layer("0,0,0,2", 2), grid + R"( tilewidth="64" tileheight="32")");
    CHECK(layout_of(map, {.layers = {"ground"}}) == "ground_1_1: " + bounds);
    CHECK_THAT(measure(load_import(map, {.layers = {"ground"}}).bodies[0].compound).area,
               WithinRel(area, 1e-12));
}

TEST_CASE("isometric Tiled objects are projected, and then turned") {
    CHECK(layout_of(tmx(marked_tiles() + object_layer(R"(
        <object name="a" x="32" width="32" height="32"/>
        <object name="b" x="32" width="32" height="32" rotation="90"/>
        <object name="c" x="32" gid="1"/>)"),
                        diamond_grid)) ==
          "a: 384 16 448 48; b: 384 -16 416 48; c: 402 -44 408 -40");
    CHECK(layout_of(R"(<tileset name="iso" tilewidth="64" tileheight="80">
        <grid orientation="isometric" width="64" height="32"/>
        <tile id="7"><objectgroup><object width="32" height="32"/></objectgroup></tile></tileset>)") ==
          "iso_7: 0 48 64 80");
}

TEST_CASE("an isometric Tiled map cannot be placed without its height") {
    CHECK(contains(faults_of(fmt::format("<map {}/>", diamond_grid)), "`height` must be given"));
}

TEST_CASE("shapes lie where Tiled draws them", "[may-skip]") {
    const std::string grid = GENERATE(
        std::string(square_grid), std::string(diamond_grid),
        R"(orientation="staggered" staggeraxis="x" staggerindex="even" tilewidth="64" tileheight="32")",
        R"(orientation="hexagonal" staggeraxis="y" hexsidelength="20" tilewidth="40" tileheight="48")");
    CAPTURE(grid);
    std::string cells;
    for (std::uint32_t i = 0, flips = 0; i < 144; ++i) {
        const bool is_drawn = i % 3 == 1 && i / 12 % 3 == 2;
        const std::uint32_t gid = is_drawn ? 1 | flips++ << 28 : 0;
        cells += fmt::format("{}{}", i == 0 ? "" : ",", gid);
    }
    const std::string offset = R"(<tileoffset x="5" y="-3"/>)";
    compare_with_tiled(tmx(lettered_tiles("", offset) + R"(<group offsetx="7" offsety="9">)" +
                               csv_layer(cells, 12) + "</group>",
                           grid));

    const std::string tiles = object_layer(R"(
        <object id="1" gid="1" x="90" y="110" width="70" height="50" rotation="25"/>
        <object id="2" gid="2147483649" x="250" y="120" width="40" height="90" rotation="-70"/>
        <object id="3" gid="1073741825" x="110" y="200"/>
        <object id="4" gid="3221225473" x="270" y="190" width="64" height="64" rotation="200"/>)");
    compare_with_tiled(tmx(lettered_tiles("", offset) + tiles, grid));
    compare_with_tiled(tmx(lettered_tiles(R"(objectalignment="right")") + tiles, grid));

    compare_with_tiled(tmx(object_layer(R"(
        <object id="1" x="60" y="30" width="90" height="40" rotation="25"/>
        <object id="2" x="230" y="90" width="100" height="50" rotation="-50"><ellipse/></object>
        <object id="3" x="200" y="150" rotation="110"><polygon points="0,0 60,0 0,90"/></object>)"),
                           grid),
                       3);
}

TEST_CASE("every encoding of a Tiled layer gives the same cells") {
    const std::string layer =
        GENERATE(csv_layer("1,0,\r\n2147483649,536870913\r\n", 2),
                 R"(<layer name="ground" width="2" height="2"><data><tile gid="1"/><tile/>
           <tile gid="2147483649"/><tile gid="536870913"/></data></layer>)",
                 packed_layer("", "\n AQAAAAAAAAABAACAAQAAIA==\n"),
                 packed_layer("zlib", "eJxjZIAARgaGBiBWAAACzACk"),
                 packed_layer("gzip", "H4sIAAAAAAACA2NkgABGBoYGIFYAAGUtTbwQAAAA"),
                 packed_layer("zstd", "KLUv/SAQgQAAAQAAAAAAAAABAACAAQAAIA=="));
    CHECK(layout_of(tmx(marked_tiles() + layer)) ==
          "ground_0_0: 2 -28 8 -24; ground_0_1: 24 4 30 8; ground_1_1: 36 34 40 40");
}

TEST_CASE("the chunks of an infinite Tiled map lie outside its size") {
    CHECK(layout_of(tmx(marked_tiles() + R"(<layer name="a" width="1" height="1">
        <data encoding="csv"><chunk x="-16" y="32" width="2" height="1">0,1</chunk></data></layer>
        <layer name="bare" width="9" height="9"><data encoding="csv"/></layer>)")) ==
          "a_-15_32: -478 996 -472 1000");
}

TEST_CASE("Tiled's JSON is read in its old and new forms") {
    const std::string tiles = GENERATE(
        R"("tiles": [{"id": 0, "class": "wall", "objectgroup": {"objects": [{"width": 4, "height": 4}]}},
                     {"id": 1, "properties": [{"name": "solid", "type": "bool", "value": true}]}])",
        R"("tiles": {"0": {"type": "wall", "objectgroup": {"objects": [{"width": 4, "height": 4}]}}},
           "tileproperties": {"1": {"solid": "true"}})");
    const std::string map = R"({"tilewidth": 8, "tileheight": 8, "layers": [
        {"type": "tilelayer", "name": "a", "width": 2, "height": 1, "data": [2147483649, 2]},
        {"type": "group", "offsetx": 100, "layers": [{"type": "tilelayer", "name": "b",
         "encoding": "base64", "chunks": [{"x": 0, "y": -1, "width": 1, "height": 1, "data": "AQAAAA=="}]}]},
        {"type": "objectgroup", "objects": [{"name": "c", "ellipse": false, "width": 2, "height": 3,
         "properties": {"solid": true}}]}],
        "tilesets": [{"firstgid": 1, "tilewidth": 8, "tileheight": 8, "image": "a.png", )" +
                            tiles + "}]}";
    CHECK(layout_of(map) == "a_0_0: 4 0 8 4; b_0_-1: 100 -8 104 -4; c: 0 0 2 3");
    CHECK(layout_of(map, {.classes = {"wall"}}) == "a_0_0: 4 0 8 4; b_0_-1: 100 -8 104 -4");
    CHECK(layout_of(map, {.properties = {"solid"}}) == "a_1_0: 8 0 16 8; c: 0 0 2 3");
    CHECK(places_of(
              findings_in("{\r\n\"layers\": [],\r\n\"tileheight\": 8,\r\n\"tilewidth\": \"x\"}")) ==
          "4:14:bad-value");
}

TEST_CASE("Tiled layers, classes and properties select, and are inherited") {
    const std::string map = tmx(R"(<tileset firstgid="1" tilewidth="32" tileheight="32">
        <tile id="0" type="wall"><properties><property name="solid" value="true"/></properties></tile>
        <tile id="1"><properties><property name="solid" value="false"/></properties></tile>
        <tile id="2"><objectgroup><object width="1" height="1"/>
        <object type="spike" width="2" height="2"/></objectgroup></tile></tileset>
        <group name="world"><properties><property name="depth" value="2.0"/></properties>)" +
                                csv_layer("1,2,3", 3) + "</group>" +
                                object_layer(R"(<object name="o" gid="1" y="32"/>)"));
    const std::string first = "ground_0_0: 0 0 32 32";
    const std::string cells = first + "; ground_1_0: 32 0 64 32; ground_2_0: 64 0 66 2";
    CHECK(layout_of(map) == "ground_2_0: 64 0 66 2");
    CHECK(layout_of(map, {.layers = {"world"}}) == cells);
    CHECK(layout_of(map, {.layers = {"world/ground"}}) == cells);
    CHECK(layout_of(map, {.properties = {"depth=2"}}) == cells);
    CHECK(layout_of(map, {.properties = {"solid"}}) == first + "; o: 0 0 32 32");
    CHECK(layout_of(map, {.layers = {"ground"}, .classes = {"wall"}}) == first);
    CHECK(load_import(map, {.classes = {"spike"}}).bodies.at(0).shape_count == 1);

    CHECK(contains(faults_of(map, {.layers = {"Grond"}}), "did you mean 'ground'?"));
    CHECK(contains(faults_of(map, {.classes = {"wal"}}), "did you mean 'wall'?"));
    CHECK(contains(faults_of(map, {.properties = {"soild"}}), "did you mean 'solid'?"));
    CHECK(contains(faults_of(map, {.properties = {"depth=3"}}), "'depth' is never '3'"));
}

TEST_CASE("Tiled properties give types, sensors and materials") {
    const std::string map = tmx(object_layer(R"(
        <properties><property name="Friction" value="0.25"/></properties>
        <object width="1" height="1"><properties><property name="bodyType" value="Dynamic"/>
        <property name="physics" type="class"><properties><property name="bounce" value="0.5"/>
        </properties></property><property name="density" value="heavy"/></properties></object>
        <object width="1" height="1"><properties><property name="is_sensor" value="true"/>
        <property name="friction" value="0"/></properties></object>)"));
    const Loaded loaded = load_import(map);
    CHECK(loaded.bodies.at(0).type == BodyType::dynamic);
    CHECK(loaded.bodies.at(0).material == Material{.friction = 0.25, .restitution = 0.5});
    CHECK(loaded.bodies.at(1).type == BodyType::fixed);
    CHECK(loaded.bodies.at(1).material == Material{.friction = 0, .sensor = true});
    CHECK(contains(faults_of(map), "'density' is 'heavy'"));
}

TEST_CASE("Tiled's templates and tilesets are found from the file that names them") {
    const TempFolder folder;
    folder.write("sets/Walls.tsj", R"({"name": "walls", "tilewidth": 8, "tileheight": 8, "tiles": [
        {"id": 0, "image": "a.png", "imagewidth": 8, "imageheight": 16,
         "objectgroup": {"objects": [{"template": "../parts/box.tx", "x": 1}]}}]})");
    folder.write("parts/box.tx", R"(<template><object width="2" height="3"/></template>)");
    folder.write("parts/wall.tj", R"({"type": "template", "object": {"name": "wall", "gid": 5},
        "tileset": {"firstgid": 5, "source": "../sets/Walls.tsj"}})");
    const std::string name = folder.path("map.tmx");
    CHECK(layout_of(tmx(object_layer(R"(<object template="parts\wall.tj" x="10" y="16"/>
        <object name="big" template="parts/box.tx" width="5" height="6"/>)")),
                    {}, name) == "wall: 11 0 13 3; big: 0 0 5 6");
    CHECK(layout_of(folder.read("parts/wall.tj"), {}, folder.path("parts/wall.tj")) ==
          "wall: 1 -16 3 -13");

    const std::string source = GENERATE(R"(SETS\walls.tsj)", R"(C:\Game\sets\Walls.tsj)");
    const std::string map =
        tmx(R"(<tileset firstgid="1" source=")" + source + "\"/>" + csv_layer("1"));
    CHECK(layout_of(map, {}, name) == "ground_0_0: 1 16 3 19");
    CHECK((contains(faults_of(map, {}, name), "'sets/Walls.tsj' is read in its place") ||
           folder.has("SETS")));
}

TEST_CASE("an instance overrides its Tiled template's size only as a whole") {
    const TempFolder folder;
    folder.write("t.tx", R"(<template><object name="o" width="16" height="8"/></template>)");
    const std::string size =
        GENERATE(R"(width="64")", R"(height="64")", R"(width="-4" height="4")");
    CHECK(layout_of(tmx(object_layer(R"(<object template="t.tx" )" + size + "/>")), {},
                    folder.path("map.tmx")) == "o: 0 0 16 8");
}

TEST_CASE("what a Tiled map may mean to collide, and is left out, is counted") {
    const std::string tiles = R"(<tileset firstgid="1" tilewidth="32" tileheight="32">
        <tile id="1"><properties><property name="collides" value="true"/></properties></tile>
        <tile id="2"><objectgroup><object width="1" height="1"/></objectgroup>
        <animation><frame tileid="3"/></animation></tile>
        <tile id="3"><objectgroup><object width="2" height="1"/></objectgroup></tile></tileset>)" +
                              object_layer(R"(<object width="1" height="1"/>)");
    CHECK(faults_of(tmx(tiles + csv_layer("1,4", 2))).empty());
    const auto [layer, words] = GENERATE(table<std::string, std::string>({
        {object_layer(R"(<object gid="1"/><object gid="1"/>)"),
         "2 unselected tiles without shapes; a tile is"},
        {csv_layer("1,2", 2), "1 unselected tile without shapes"},
        {csv_layer("1", 1, "Collisions"), "1 unselected tile without shapes"},
        {csv_layer("3"), "1 animation of a tile's shapes"},
        {R"(<group parallaxx="0.5">)" + csv_layer("4") + "</group>", "1 parallax of a layer"},
    }));
    CHECK(contains(faults_of(tmx(tiles + layer)), words));
}

TEST_CASE("a Tiled project's classes give the defaults that a map leaves out") {
    const TempFolder folder;
    folder.write("game.tiled-project", R"({"objectTypesFile": "old.xml", "propertyTypes": [
        {"name": "Kind", "type": "enum", "storageType": "int", "values": ["Static", "Dynamic"]},
        {"name": "Stuff", "type": "class", "useAs": ["property"], "members": [
            {"name": "friction", "value": 0.1}, {"name": "density", "value": 2},
            {"name": "fixture", "propertyType": "Stuff", "value": {}}]},
        {"name": "Crate", "type": "class", "useAs": ["object", "tile"], "members": [
            {"name": "bodyType", "propertyType": "Kind", "value": 1}, {"name": "heavy", "value": true},
            {"name": "physics", "propertyType": "Stuff", "value": {"friction": 0.3}}]}]})");
    folder.write("old.xml", R"(<objecttypes><objecttype name="Zone">
        <property name="sensor" default="true"/></objecttype></objecttypes>)");
    folder.write("maps/t.tx", R"(<template><object type="Crate" width="1" height="1"><properties>
        <property name="friction" value="0.7"/></properties></object></template>)");
    const std::string name = folder.path("maps/map.tmx");
    const auto map_of = [](const std::string& object) {
        return tmx(R"(<tileset firstgid="1"><tile id="0" type="Crate"><objectgroup>
            <object width="1" height="1"/></objectgroup></tile></tileset>)" +
                   object_layer(object));
    };
    const std::string box = R"(<object width="1" height="1" )";
    const std::string own =
        R"(><properties><property name="physics" type="class" propertytype="Stuff">
        <properties><property name="density" value="5"/></properties></property></properties></object>)";
    const auto [object, type, material] = GENERATE_COPY(table<std::string, BodyType, Material>({
        {box + R"(type="Crate"/>)", BodyType::dynamic, {2, 0.3}},
        {box + R"(class="Crate")" + own, BodyType::dynamic, {5, 0.3}},
        {box + own, BodyType::fixed, {5, 0.1}},
        {box + R"(type="Stuff"/>)", BodyType::fixed, {}},
        {R"(<object template="t.tx"/>)", BodyType::dynamic, {2, 0.7}},
        {R"(<object gid="1"/>)", BodyType::dynamic, {2, 0.3}},
        {R"(<object gid="1" type="Zone"/>)", BodyType::fixed, {.sensor = true}},
    }));
    CAPTURE(object);
    const Loaded loaded = load_import(map_of(object), {}, name);
    CHECK(loaded.findings.empty());
    CHECK(loaded.bodies.at(0).type == type);
    CHECK(loaded.bodies.at(0).material == material);
    CHECK(layout_of(map_of(box + R"(name="a"/>)" + box + R"(name="b" type="Crate"/>)"),
                    {.properties = {"heavy"}}, name) == "b: 0 0 1 1");
    folder.write("game.tiled-project", "{");
    CHECK(contains(load_import(map_of(object), {}, name).findings.at(0).message, "not applied"));
}

TEST_CASE("Tiled properties make one-way platforms and conveyors") {
    const auto [name, value, material] = GENERATE(table<std::string, std::string, Material>({
        {"oneWay", "true", {.one_way = Vec2{0, -1}}},
        {"one_way", "Left", {.one_way = Vec2{-1, 0}}},
        {"physics.one-way", "[0, 1]", {.one_way = Vec2{0, 1}}},
        {"surfaceVelocity", "-3", {.surface_velocity = Vec2{-3, 0}}},
        {"surface_velocity.y", "2", {.surface_velocity = Vec2{0, 2}}},
    }));
    const std::string map = tmx(object_layer(fmt::format(
        R"(<object width="1" height="1"><properties><property name="{}" value="{}"/></properties></object>)",
        name, value)));
    CHECK(load_import(map).bodies.at(0).material == material);
}

TEST_CASE("a Tiled world places the maps that it lists, and those that fit its patterns") {
    const TempFolder folder;
    const std::string map = tmx(marked_tiles() + csv_layer("1"));
    for (const char* name : {"m-01_2.tmx", "m-3_-1.tmx", "m-4_4.png"}) folder.write(name, map);
    folder.write("far/cave.tmx",
                 tmx(object_layer(R"(<object name="door" width="2" height="2"/>)")));
    const std::string name = folder.path("all.world");
    const std::string world = R"-({"maps": [{"fileName": "far/cave.tmx", "x": -50, "y": 7}],
        "patterns": [{"regexp": "m-0*(\\d+)_(-?\\d{1,3})", "multiplierX": 100, "multiplierY": 1000,
        "offsetX": 5, "offsetY": 28}], "type": "world"})-";
    const std::string door = "door: -50 7 -48 9";
    CHECK(layout_of(world, {}, name) ==
          door + "; m-01_2/ground_0_0: 107 2000 113 2004; m-3_-1/ground_0_0: 307 -1000 313 -996");
    CHECK(layout_of(world, {.layers = {"things"}}, name) == door);

    const auto faults = [&](std::string_view key, std::string_view items) {
        const std::string text = fmt::format(R"({{"{}": [{}]}})", key, items);
        return faults_of(text, {}, folder.write("all.world", text));
    };
    CHECK(contains(faults("maps", R"({"fileName": "gone.tmx"})"),
                   "missing-file: the map 'gone.tmx'"));
    CHECK(contains(faults("maps", R"({"fileName": "all.world"})"), "'all.world' is not a map"));
    CHECK(contains(faults("maps", R"({"fileName": "far/cave.tmx", "x": null})"),
                   "`x` is null, but must be a number"));
    CHECK(contains(faults("patterns", R"-({"regexp": "m-(.)_(-1)", "multiplierY": null})-"),
                   "`multiplierY` is null"));
    CHECK(contains(faults("patterns", R"-({"regexp": "(\\d+)"})-"), "captures two numbers"));
    CHECK(contains(faults("patterns", R"({"regexp": "(("})"), "must be a regular expression"));
    CHECK(contains(faults("patterns", R"-({"regexp": "((a{99}){99}){99}"})-"), "limit"));
    folder.write(repeated("a", 100) + ".tmx", map);
    CHECK(contains(faults("patterns", R"-({"regexp": "(a*a*)*(b)"})-"), "no map beside the world"));
    folder.write("big.tmx", tmx(marked_tiles() + csv_layer(repeated("1,", 9999) + "1", 100)));
    const std::string big = R"({"fileName": "big.tmx"})";
    CHECK(contains(faults("maps", repeated(big + ',', 200) + big), "limit of 2 million bodies"));
}

TEST_CASE("a Tiled map that is at fault gets an error and no output") {
    const auto [content, rule, words] = GENERATE(table<std::string, std::string, std::string>({
        {R"(<tileset firstgid="1" source="gone.tsx"/>)" + csv_layer("1"), "missing-file",
         "gone.tsx"},
        {R"(<tileset firstgid="1" source="map.tmx"/>)", "bad-value", "is not a tileset"},
        {object_layer(R"(<object template="loop.tx"/>)"), "bad-value", "includes itself"},
        {object_layer(R"(<object template="round.tx"/>)"), "bad-value", "includes itself"},
        {packed_layer("zstd", zstd_runs(0, 700)), "limit", "256 MiB"},
        {packed_layer("zlib", "AAAA", 100000), "limit", "2^26"},
        {R"(<tileset firstgid="2105376"><tile id="0"><objectgroup><object width="1" height="1"/>
            </objectgroup></tile></tileset><layer width="2048" height="1024">
            <data encoding="base64" compression="zstd">)" +
             zstd_runs(0x20, 21) + "</data></layer>",
         "limit", "2 million bodies"},
        {packed_layer("zlib", "eJxjZGAA"), "corrupt", "cut short"},
        {packed_layer("zstd", "KLUv/QA4"), "corrupt", "cut short"},
        {packed_layer("", "AQAAAA=="), "corrupt", "is 2 by 2 cells, but has data for 1"},
        {packed_layer("", "?"), "corrupt", "not base64"},
        {packed_layer("lzma", "AAAA"), "unsupported", "'lzma'"},
        {csv_layer("1,x", 2), "corrupt", "'x' for the id of tile 2"},
        {csv_layer("7"), "bad-value", "no tileset has the tile 7"},
        {object_layer(R"(<object x="1,5" width="1" height="1"/>)"), "bad-value", "`x` is '1,5'"},
        {object_layer(R"(<object><polygon points="0,0 1"/></object>)"), "bad-value", "not a point"},
        {marked_tiles() + csv_layer("2"), "empty", "1 tile without shapes"},
    }));
    const TempFolder folder;
    folder.write("loop.tx", R"(<template><object template="./loop.tx"/></template>)");
    folder.write("round.tx",
                 R"(<template><tileset firstgid="1" source="round.tsx"/><object/></template>)");
    folder.write("round.tsx", R"(<tileset><tile id="0"><objectgroup><object template="round.tx"/>
        </objectgroup></tile></tileset>)");
    const Outcome outcome = run_tool(
        {"convert", folder.write("map.tmx", tmx(content)), "-o", folder.path("out.shapeb")});
    CAPTURE(outcome.err);
    CHECK(outcome.code == 1);
    CHECK(contains(outcome.err, "[" + rule + "]"));
    CHECK(contains(outcome.err, words));
    CHECK_FALSE(folder.has("out.shapeb"));
}

TEST_CASE("the sample level has ground and a goal") {
    const Loaded level = *load_file(source_path("samples/art/level.tmx"));
    CHECK(level.findings.empty());
    CHECK(level.bodies.back().name == "goal");
    CHECK(level.bodies.back().material.sensor == true);
    CHECK(level.bodies.back().pose.position == Vec2{560, -96});
}

TEST_CASE("null is no number in a Tiled map, but may stand for one that does not apply") {
    const auto faults = [](std::string_view keys) {
        return faults_of(fmt::format(
            R"({{"type": "map", "orientation": "orthogonal", "tilewidth": 8, "tileheight": 8, )"
            R"("layers": [{{"type": "objectgroup", "offsetx": null, )"
            R"("objects": [{{"width": 2, "height": 2, {}}}]}}]}})",
            keys));
    };
    CHECK(faults(R"("gid": null)").empty());
    CHECK(contains(faults(R"("y": null)"), "`y` is null, but must be a number"));
    CHECK(contains(faults(R"("rotation": null)"), "`rotation` is null"));
}

}  // namespace shapekit::test
