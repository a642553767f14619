#include <shapekit/asset.h>
#include <shapekit/scene.h>

#include <fmt/core.h>
#include <png.h>

#include <numbers>
#include <sstream>

#include "base/findings.h"
#include "base/unicode.h"
#include "formats/import/importer.h"
#include "formats/import/unpack.h"
#include "formats/materials.h"
#include "geometry/piece.h"
#include "polygon/shuffle.h"
#include "polygon/simplify.h"
#include "polygon/trace.h"
#include "support/catch.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

std::string seed_file(const std::string& name) {
    return file_bytes(source_path("tests/fuzz/seeds/" + name));
}

Findings findings_once_written(const Asset& asset) {
    return *validate_content(write_asset(asset, "shapeb")->content, "out.shapeb");
}

struct Extents {
    double area = 0;
    Bounds bounds = no_bounds;
};

/// Of all the bodies, which must be valid.
Extents extents_of(const Asset& asset) {
    REQUIRE_FALSE(has_errors(findings_once_written(asset)));
    Extents all;
    const Loaded loaded = *load_content(write_asset(asset, "shapeb")->content, "out.shapeb");
    for (const LoadedBody& body : loaded.bodies) {
        all.area += measure(body.compound).area;
        all.bounds = merged(all.bounds, body.compound.bounds(body.pose));
    }
    return all;
}

Extents imported(std::string_view content, const ImportOptions& options = {}) {
    return extents_of(read_asset(content, "in", {.importing = options})->asset);
}

std::string refusal(std::string_view content, const std::string& name = "in") {
    const Result<CheckedAsset> read = read_asset(content, name);
    REQUIRE_FALSE(read);
    return rules_of(read.error().findings) + " " + read.error().message;
}

Asset asset_of_figures(const std::vector<Figure>& figures, Overlaps overlaps = Overlaps::kept,
                       const ImportOptions& options = {}) {
    const std::string name = "in";
    const CheckOptions check;
    Reading reading({.name = name, .options = check, .importing = options});
    Importer importer(reading, YAxis::up);
    importer.add_body({}, importer.cut(figures, overlaps));
    importer.finish();
    REQUIRE(rules_of(reading.findings).empty());
    return reading.asset;
}

Contour square_at(double x, double side) {
    return contour_of(Ring{{x, x}, {x + side, x}, {x + side, x + side}, {x, x + side}});
}

/// An image of one byte a sample, or of two at a depth of 16.
struct TestImage {
    int type = PNG_COLOR_TYPE_GRAY_ALPHA;
    int depth = 8;
    std::vector<png_byte> solid;  ///< The samples of a pixel.
    std::vector<png_byte> clear;
};

std::string png_of(const TestImage& image, std::span<const std::uint8_t> cells, unsigned width,
                   int interlace = PNG_INTERLACE_NONE) {
    std::string bytes;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto write = [](png_structp from, png_bytep data, std::size_t size) {
        static_cast<std::string*>(png_get_io_ptr(from))->append(data, data + size);
    };
    png_set_write_fn(png, &bytes, write, nullptr);
    const auto height = static_cast<unsigned>(cells.size() / width);
    png_set_IHDR(png, info, width, height, image.depth, image.type, interlace, 0, 0);
    const std::array<png_color, 2> palette{};
    const png_byte first_alpha = 127;  // The list is shorter than the palette.
    const png_color_16 black{};
    if (image.type == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(png, info, palette.data(), 2);
    if ((image.type & PNG_COLOR_MASK_ALPHA) == 0) png_set_tRNS(png, info, &first_alpha, 1, &black);
    std::vector<png_byte> samples;
    for (const std::uint8_t cell : cells)
        std::ranges::copy(cell != 0 ? image.solid : image.clear, std::back_inserter(samples));
    std::vector<png_bytep> rows(height);
    for (std::size_t y = 0; y < height; ++y) rows[y] = &samples[y * samples.size() / height];
    png_set_rows(png, info, rows.data());
    png_write_png(png, info, PNG_TRANSFORM_PACKING, nullptr);
    png_destroy_write_struct(&png, &info);
    return bytes;
}

}  // namespace

TEST_CASE("other people's files have the bodies, area and bounds expected", "[import][may-skip]") {
    const auto real = real_files();
    if (!real) return;
    std::istringstream rows(file_bytes(*real / "expected.tsv"));
    rows.ignore(1000, '\n');
    for (std::string row; std::getline(rows, row);) {
        CAPTURE(row);
        std::vector<std::string> fields;
        std::istringstream cells(row);
        for (std::string field; std::getline(cells, field, '\t');) fields.push_back(field);
        const std::string path = *real / fields[0];
        const bool is_image = path.ends_with(".png");
        const bool is_up = path.ends_with(".plist") || path.ends_with("bugs.xml") ||
                           row.starts_with("rube") || row.starts_with("bodyeditor");
        LoadOptions options{.check = {.y_axis = is_up ? YAxis::up : YAxis::down}};
        if (is_image) options.importing.tolerance = 0;
        const Result<CheckedAsset> read = read_asset(file_bytes(path), path, options);
        if (fields[1] == "0") {
            CHECK((!read && contains(rules_of(read.error().findings), "empty")));
            continue;
        }
        CHECK(read->asset.bodies.size() == std::stoul(fields[1]));
        const auto [area, bounds] = extents_of(read->asset);
        const double tolerance = is_image ? 0 : std::max(0.01, std::stod(fields[7]));
        CHECK_THAT(area, WithinRel(std::stod(fields[2]), tolerance));
        if (is_image) CHECK_THAT(imported(file_bytes(path)).area, WithinRel(area, 0.01));
        const std::array sides{bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y};
        const double longer = std::max(sides[2] - sides[0], sides[3] - sides[1]);
        for (std::size_t i = 0; i < 4 && !fields[3].empty(); ++i)
            CHECK_THAT(sides.at(i), WithinAbs(std::stod(fields[3 + i]), tolerance * longer));
    }
}

TEST_CASE("a map of thousands of tiles merges into few pieces", "[import][may-skip]") {
    const auto real = real_files();
    if (!real) return;
    const std::string path = *real / "tiled/rs-tiled/templates/example.tmx";
    const Asset merged = merge_bodies(read_asset(file_bytes(path), path)->asset, "map")->asset;
    CHECK(merged.bodies.at(0).shapes.size() <= 200);
    double pieces = 0;  // They would cover more than their union if any overlapped.
    const Loaded loaded = *load_content(write_asset(merged, "shapeb")->content, "map.shapeb");
    for (const Piece& piece : loaded.bodies.at(0).compound.pieces())
        pieces += signed_area(piece.vertices);
    CHECK_THAT(pieces, WithinRel(extents_of(merged).area, 1e-12));
}

TEST_CASE("UTF-16 without a byte order mark is named as the cause", "[import]") {
    const std::string file = GENERATE("editors/gdx.xml", "editors/rube.json", "godot/four.tscn",
                                      "svg/paths.svg", "tiled/map.tmj", "wkt/all.wkt");
    const std::string content =
        encode_text(seed_file(file), GENERATE(Encoding::utf16le, Encoding::utf16be)).substr(2);
    const Findings findings = *validate_content(content, file);
    REQUIRE(findings.size() == 1);
    CHECK(contains(findings[0].message, "UTF-16 without a byte order mark"));
}

TEST_CASE("JSON with bad syntax is still known by its keys", "[import]") {
    CHECK(format_of(R"({"height": 1 "tilewidth": 8})").name == "tiled");
    CHECK(format_of(R"(/* A */ {"gravity": 0, "body": [)").name == "rube");
    CHECK(format_of(R"({"rigidBodies": [],})").name == "bodyeditor");
    CHECK(format_of(R"({"gravity": 0, "shapes": {"a": {"body": "b"}}, "bodies": [)").name ==
          "json");
    CHECK(format_of(R"({"bodies": [{"circle": {}}], "tilewidth": 8})").name == "json");
}

TEST_CASE("base64 is decoded whole, or refused", "[import]") {
    CHECK(decode_base64(" c2hh\r\ncGVr\taXQ=\n") == "shapekit");
    CHECK(decode_base64("+/8") == "\xFB\xFF");
    CHECK(decode_base64("") == "");
    CHECK_FALSE(decode_base64("QQ==QQ=="));
    std::string accepted;
    for (int code = 0; code < 256; ++code) {
        const auto c = static_cast<char>(code);
        if (decode_base64(std::string{'Q', c, 'Q'})) accepted += c;
    }
    CHECK(accepted == "\t\n\r +/0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
}

TEST_CASE("each physics editor's dialect gives the same cart", "[import]") {
    const std::string file =
        GENERATE("gdx.xml", "andengine.xml", "box2d.xml", "chipmunk.plist", "matter.json",
                 "phaser.json", "rube.json", "body-editor.json");
    const std::string content =
        encode_text(seed_file("editors/" + file),
                    GENERATE(Encoding::utf8, Encoding::utf8_bom, Encoding::utf16be));
    CAPTURE(file);
    CHECK_FALSE(is_scene(content));
    CHECK_FALSE(has_errors(findings_in(content)));
    const Asset asset = read_asset(content, "in")->asset;
    REQUIRE(asset.bodies.size() == 1);
    const AssetBody& cart = asset.bodies[0];
    CHECK(cart.name == "cart");
    REQUIRE(cart.shapes.size() == 2);
    CHECK(std::ranges::is_permutation(std::get<Polygon>(cart.shapes[0]).vertices,
                                      Ring{{0, 0}, {4, 0}, {4, 2}}));
    CHECK(cart.shapes[1] == Shape{Circle{1, {10, 5}}});
    CHECK(cart.type != BodyType::fixed);
    CHECK(findings_once_written(asset).empty());
    if (file == "body-editor.json") return;
    CHECK(material_of(cart, 0) == Material{2, 0.5, 0.25});
    CHECK(material_of(cart, 1).sensor == true);
}

TEST_CASE("lines are counted, or given a thickness", "[import]") {
    const std::string rube = seed_file("editors/rube.json");
    const Findings findings = read_asset(rube, "in")->findings;
    REQUIRE(places_of(findings) == "8:5:unsupported 10:12:unsupported");
    CHECK(findings[0].message == "not carried over: 2 lines");
    CHECK(findings[1].message == "not carried over: 1 joint");

    Asset asset =
        read_asset(rube, "in",
                   {.check = {.y_axis = YAxis::down}, .scale = 2, .importing = {.thickness = 1}})
            ->asset;
    asset.bodies.erase(asset.bodies.begin());
    CHECK(asset.bodies.at(0).name == "cart_2");
    CHECK(asset.bodies[0].pose == Pose{{2, -4}, -0.5});
    CHECK(asset.bodies[0].type == BodyType::fixed);
    CHECK_THAT(extents_of(asset).area, WithinRel(4.0 * (6 + 5 * 5 - 3 * 3), 1e-12));
    CHECK(refusal("LINESTRING (0 0, 1 1) POINT (1 1) POINT (2 2)") ==
          "empty in: the file has no shape with an area; it holds 1 line and 2 points");
}

TEST_CASE("WKT is read in all its spellings", "[import]") {
    const std::string all = seed_file("wkt/all.wkt");
    CHECK(imported(all).area == 100);
    CHECK(imported(all).bounds == Bounds{{0, 0}, {24, 10}});
    CHECK(imported(all, {.thickness = 2}).area == 120);
    CHECK(refusal("POLYGON ((0 0, 1 0 1 1, 0 0))").starts_with("syntax in:1:20: expected ','"));
    CHECK(contains(refusal("POLYGON ((0 0, 1 0, 1 1"), "found the end of the file"));
    CHECK(refusal("POLYGON ((0 0, 1e10 0, 1 1))").starts_with("limit in:1:16"));
    CHECK(refusal("CIRCULARSTRING (0 0, 1 1, 2 0)").starts_with("unsupported"));
    CHECK(refusal("SRID=1 POINT (0 0); POLYGON ((0 0, 1 0, 1 1))").starts_with("syntax in:1:8"));
    std::string nested;
    for (int i = 0; i < 200; ++i) nested += "GEOMETRYCOLLECTION(";
    CHECK(refusal(nested).starts_with("limit"));
    CHECK(format_of("polygon 3 0 0 1 1 0 (0 0) (1 0) (0 1)").name == "shape");
}

TEST_CASE("only what takes a guess is an error in validate, and a warning elsewhere", "[import]") {
    const std::string content = R"({"a": [{"shape": [0,0, 2,2, 2,0, 0,2]}],)"
                                "\r\n"
                                R"("b": [{"shape": [0,0, 1,1, 2,2]},)"
                                R"({"shape": [0,0, 0,4, 2,1, 2,1, 4,4, 4,2, 4,0, 0,0]}]})";
    const Findings findings = findings_in(content);
    REQUIRE(places_of(findings) == "1:18:self-intersecting 2:17:degenerate");
    CHECK((findings[1].severity == Severity::error && contains(findings[1].message, "body 'b'")));
    CHECK(fix_content(content, "in")->content == content);
    CHECK(rules_of(load_content(content, "in")->findings) == rules_of(findings));
    CHECK(imported(content).area == 2 + 10);

    const std::string slit = "POLYGON ((0 0, 3 0, 3 3, 0 3, 0 0, 1 1, 1 2, 2 2, 2 1, 1 1))";
    CHECK(findings_in(slit).empty());
    CHECK(imported(slit).area == 8);
    CHECK(rules_of(findings_in("POLYGON ((0 0, 3 0, 0 3), (1 1, 5 1, 1 5))")) ==
          "self-intersecting");
}

TEST_CASE("a file of another kind, or a damaged one, gets one clear error", "[import]") {
    CHECK(contains(refusal(R"({"name": "game", "scripts": {"a": [1]}})"),
                   "unsupported in:1:1: this document is not a shape asset"));
    CHECK(refusal("<?xml version='1.0'?><!-- <svg> --><project/>") ==
          "unsupported in: this is XML of some other kind: its root element is 'project'");
    CHECK(
        refusal("<plist><dict><key>frames</key><dict/></dict></plist>").starts_with("unsupported"));
    CHECK(refusal(R"({"a": {"type": "fromPhysicsEditor",}})").starts_with("syntax in:1:36"));
    CHECK(refusal("<bodydef>\n<body>").starts_with("syntax in:2:"));
    CHECK(refusal("<bodydef><body><fixture><polygon>0,0,1</polygon></fixture></body></bodydef>")
              .starts_with("vertex-count in:1:25"));
    CHECK(refusal(R"({"gravity": 0, "body": [{"angle": "7FC00000"}]})").starts_with("bad-value"));

    const std::string png = file_bytes(source_path("samples/art/key.png"));
    CHECK(refusal(png.substr(0, png.size() / 2)).starts_with("corrupt in:"));
    CHECK(refusal(png.substr(0, 60) + "??" + png.substr(62)).starts_with("corrupt in:"));
    CHECK(refusal("", "in.png").starts_with("corrupt in.png:"));
}

TEST_CASE("fills follow their rule, and curves keep their area", "[import]") {
    const auto area = [](const Figure& figure, const ImportOptions& options = {}) {
        return extents_of(asset_of_figures({figure}, Overlaps::kept, options)).area;
    };
    const std::vector<Contour> squares{square_at(0, 4), square_at(2, 4)};
    CHECK(area({Fill{squares, FillRule::nonzero}}) == 28);
    CHECK(area({Fill{squares, FillRule::even_odd}}) == 24);
    for (const double width : {1.01, 3.0, 200.0}) {
        const Figure ellipse{Ellipse{{}, {width, 1}}, Affine::rotation(1)};
        CHECK_THAT(area(ellipse), WithinRel(std::numbers::pi * width, 0.005));
        CHECK_THAT(area({Capsule{{}, {2, 2 + width}}, Affine::scaling({-2, 1})}),
                   WithinRel(2 * (std::numbers::pi + 2 * width), 0.005));
    }
    // A parabola, which has two thirds of the area of its box.
    const Figure arch{Fill{{{{0, 0}, {CubicTo{{1, 4}, {2, 4}, {3, 0}}}}}}};
    CHECK_THAT(area(arch), WithinRel(6, 0.005));
    CHECK_THAT(area(arch, {.tolerance = 1e-4}), WithinAbs(6, 7e-4));
    CHECK(area(arch, {.tolerance = 0.5}) < 5.8);
    CHECK(area({Rectangle{{}, {2, 3}}, Affine{{1, 0}, {1, 1}}}) == 6);
}

TEST_CASE("uniting keeps the circles and boxes that nothing reaches out of", "[import]") {
    const Asset asset = asset_of_figures({{Fill{{square_at(-5, 10), square_at(-3, 6)}}},
                                          {Ellipse{{}, {2, 2}}},
                                          {Ellipse{{}, {1, 1}}},
                                          {Rectangle{{6, 0}, {4, 2}}},
                                          {Rectangle{{20, 0}, {4, 2}}, Affine::scaling({-1, 1})}},
                                         Overlaps::united);
    const std::vector<Shape>& shapes = asset.bodies.at(0).shapes;
    CHECK(std::ranges::count(shapes, Shape{Circle{2}}) == 1);
    CHECK(std::ranges::count(shapes, Shape{Box{{4, 2}, {{-20, 0}}}}) == 1);
    double polygons = 0;
    for (const Shape& shape : shapes) {
        if (const auto* piece = std::get_if<Polygon>(&shape))
            polygons += signed_area(piece->vertices);
    }
    CHECK_THAT(polygons, WithinRel(64 + 6, 1e-12));
}

TEST_CASE("alpha is found in every kind of PNG", "[import]") {
    const std::vector<TestImage> images{
        {PNG_COLOR_TYPE_GRAY, 1, {1}, {0}},
        {PNG_COLOR_TYPE_GRAY, 16, {0, 1}, {0, 0}},
        {PNG_COLOR_TYPE_PALETTE, 2, {1}, {0}},
        {PNG_COLOR_TYPE_RGB, 8, {0, 0, 1}, {0, 0, 0}},
        {PNG_COLOR_TYPE_GRAY_ALPHA, 8, {0, 128}, {255, 127}},
        {PNG_COLOR_TYPE_RGBA, 16, {0, 0, 0, 0, 0, 0, 128, 0}, {9, 9, 9, 9, 9, 9, 127, 255}}};
    const std::vector<std::uint8_t> cells{0, 1, 1, 1, 0, 0, 1, 0, 1, 0,
                                          0, 1, 1, 0, 1, 0, 0, 0, 0, 0};
    for (const TestImage& image : images) {
        for (const int interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7}) {
            CAPTURE(image.type, image.depth, interlace);
            const Extents found = imported(png_of(image, cells, 5, interlace), {.tolerance = 0});
            CHECK(found.area == 8);
            CHECK(found.bounds == Bounds{{1, -3}, {5, 0}});
        }
    }
    CHECK(contains(refusal(png_of(images[0], std::vector<std::uint8_t>(4), 2)), "4 pixels with"));
    std::vector<std::uint8_t> chessboard(std::size_t{801} * 800);
    for (std::size_t i = 0; i < chessboard.size(); i += 2) chessboard[i] = 1;
    CHECK(contains(refusal(png_of(images[0], chessboard, 801)), "limit of a million corners"));
}

TEST_CASE("simplifying keeps the islands, the holes, the bounds and the area", "[import]") {
    Shuffler random;
    std::size_t dropped = 0;
    for (std::uint32_t round = 0; round < 150; ++round) {
        CAPTURE(round);
        std::vector<std::uint8_t> cells(400);
        for (std::uint8_t& cell : cells) cell = random.below(10) < 4 + round % 6 ? 1 : 0;
        const Region exact = trace(cells, 20, 2000).value_or(Region{});
        REQUIRE(area_of(exact) == double(std::ranges::count(cells, 1)));
        const Region simple = simplify(exact, {1.0 + round % 4, 0.4, 0.03});
        REQUIRE(bounds_of(simple) == bounds_of(exact));
        REQUIRE_THAT(area_of(simple), WithinRel(area_of(exact), 0.031));
        const Region filled = region_of(simple, Winding::odd).value_or(Region{});
        REQUIRE(area_of(filled) == area_of(simple));
        REQUIRE(filled.size() == exact.size());
        for (std::size_t i = 0; i < exact.size(); ++i)
            dropped += exact[i].size() - simple[i].size();
    }
    CHECK(dropped > 5000);
}

TEST_CASE("the manual's table of formats is the code's", "[import]") {
    std::string table = ".It Sy Format Ta Sy Extension Ta Sy Use\n";
    for (const FormatInfo& format : formats()) {
        table += fmt::format(".It {} Ta {} Ta {}{}{}\n", format.name, format.extension,
                             format.readable ? "read" : "",
                             format.readable && format.writable ? ", " : "",
                             format.writable ? "written" : "");
    }
    INFO(table);
    CHECK(contains(file_bytes(source_path("man/shapekit-formats.7")), table + ".El\n"));
}

}  // namespace shapekit::test
