#include <fmt/format.h>
#include <shapekit/asset.h>
#include <webp/encode.h>

#include <algorithm>
#include <random>
#include <set>

#include "formats/png.h"
#include "geometry/vector.h"
#include "support/catch.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/imports.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

using Pixels = std::set<std::pair<int, int>>;

/// Solid pixels are just opaque enough, and the others just not.
ColorImage sheet_of(const Pixels& solid, std::size_t width, std::size_t height) {
    ColorImage image{width, height, std::vector<std::uint8_t>(4 * width * height, 127)};
    for (const auto& [x, y] : solid)
        image.pixels.at(4 * (std::size_t(y) * width + std::size_t(x)) + 3) = 128;
    return image;
}

std::string sheet_png(const Pixels& solid, std::size_t width, std::size_t height) {
    return *encode_color_png(sheet_of(solid, width, height));
}

std::string sheet_webp(const Pixels& solid, int width, int height) {
    const ColorImage image = sheet_of(solid, std::size_t(width), std::size_t(height));
    std::uint8_t* bytes = nullptr;
    const std::size_t size =
        WebPEncodeLosslessRGBA(image.pixels.data(), width, height, 4 * width, &bytes);
    std::string webp(bytes, bytes + size);
    WebPFree(bytes);
    return webp;
}

/// Those whose centres a body covers, within 20 of its origin.
Pixels pixels_of(const LoadedBody& body) {
    const auto covers = [](const Piece& piece, Vec2 point) {
        Vec2 from = piece.vertices.back();
        return std::ranges::all_of(piece.vertices, [&](Vec2 to) {
            const Vec2 start = std::exchange(from, to);
            return cross(to - start, point - start) >= 0;
        });
    };
    Pixels pixels;
    for (const Piece& piece : body.compound.pieces())
        for (int y = -20; y < 20; ++y)
            for (int x = -20; x < 20; ++x)
                if (covers(piece, {x + 0.5, y + 0.5})) pixels.emplace(x, y);
    return pixels;
}

std::string json_atlas(std::string_view frame, std::string_view meta = R"("image": "sheet.png")") {
    return fmt::format(R"({{"frames": {{"a": {{{}}}}}, "meta": {{{}}}}})", frame, meta);
}

}  // namespace

TEST_CASE("a packed sprite comes back upright and untrimmed, from every kind of atlas") {
    std::mt19937 random(GENERATE(range(0U, 8U)));
    const bool is_rotated = GENERATE(false, true);
    const auto draw = [&](unsigned span) { return static_cast<int>(random() % span); };
    const int w = 2 + draw(5);
    const int h = w + 1 + draw(3);
    const int left = draw(4);
    const int top = draw(4);
    Pixels sprite;
    Pixels packed{{0, 0}, {2, 2}};  // Of its neighbours.
    for (int i = 0; i < w * h; ++i) {
        if (i > 0 && draw(3) == 0) continue;
        const int x = i % w;
        const int y = i / w;
        sprite.emplace(left + x, top + y);
        packed.insert(is_rotated ? std::pair{3 + h - 1 - y, 2 + x} : std::pair{3 + x, 2 + y});
    }
    const TempFolder folder;
    folder.write("sheet.png", sheet_png(packed, 16, 16));
    folder.write("sheet.webp", sheet_webp(packed, 16, 16));
    const std::string frame = fmt::format(
        R"("frame": {{"x": 3, "y": 2, "w": {0}, "h": {1}}}, "rotated": {2}, "pivot": {{"x": 0.25, "y": 0.5}},
           "spriteSourceSize": {{"x": {3}, "y": {4}, "w": {0}, "h": {1}}}, "sourceSize": {{"w": 12, "h": 14}})",
        w, h, is_rotated, left, top);
    const std::string list = fmt::format(R"("frames": [{{"filename": "a", {}}}])", frame);
    const std::vector<std::string> atlases{
        json_atlas(frame), '{' + list + R"(, "meta": {"image": "sheet.webp"}})",
        R"({"textures": [{"image": "sheet.png", )" + list + "}]}",
        fmt::format(
            R"(<TextureAtlas imagePath="sheet.png"><SubTexture name="a" x="3" y="2" width="{}"
            height="{}" rotated="{}" frameX="{}" frameY="{}" frameWidth="12" frameHeight="14"
            pivotX="3" pivotY="7"/></TextureAtlas>)",
            is_rotated ? h : w, is_rotated ? w : h, is_rotated, -left, -top)};
    const std::vector<std::tuple<std::string, int, int>> origins{
        {"", 0, 0}, {"center", 6, 7}, {"bottom", 6, 14}, {"pivot", 3, 7}, {"-2,5", -2, 5}};
    for (const std::string& atlas : atlases) {
        const auto& [origin, x, y] = origins.at(std::size_t(draw(5)));
        CAPTURE(atlas, origin);
        Pixels moved;
        for (const auto& pixel : sprite) moved.emplace(pixel.first - x, pixel.second - y);
        const Loaded loaded =
            load_import(atlas, {.tolerance = 0, .origin = origin}, folder.path("atlas"));
        CHECK(loaded.findings.empty());
        CHECK(loaded.bodies.at(0).name == "a");
        CHECK(pixels_of(loaded.bodies.at(0)) == moved);
    }
}

TEST_CASE("an atlas's padding, polygons, flips, slices and layers are followed") {
    const TempFolder folder;
    folder.write("sheet.png", sheet_png({{1, 1}, {3, 3}}, 4, 4));
    const auto layout = [&](const std::string& atlas, ImportOptions options = {}) {
        options.tolerance = 0;
        return layout_of(atlas, options, folder.path("atlas"));
    };
    const std::string whole = R"("frame": {"x": 0, "y": 0, "w": 4, "h": 4})";
    CHECK(layout(json_atlas(R"("frame": {"x": 0, "y": 0, "w": 3, "h": 3},
        "spriteSourceSize": {"x": 5, "y": 6, "w": 1, "h": 1})")) == "a: 5 6 6 7");
    CHECK(layout(json_atlas(whole + R"(, "verticesUV": [[0, 0], [4, 0], [0, 4]],
        "triangles": [[0, 1, 2]])")) == "a: 1 1 2 2");
    CHECK(layout(R"(<TextureAtlas imagePath="sheet.png">
        <SubTexture name="run1" x="0" y="0" width="4" height="2" pivotX="1" pivotY="1"/>
        <SubTexture name="run2" x="0" y="0" width="4" height="2" flipX="true"/></TextureAtlas>)",
                 {.origin = "pivot"}) == "run1: 0 0 1 1; run2: 1 0 2 1");

    const std::string aseprite = fmt::format(
        R"-({{"frames": {{"a (art) 0": {{{0}}}, "a (hit) 1": {{{0}}}}}, "meta": {{"image": "sheet.png",
        "layers": [{{"name": "art"}}, {{"name": "hit"}}], "slices": [{{"name": "feet", "keys": [
        {{"frame": 1, "bounds": {{"x": 1, "y": 2, "w": 3, "h": 1}}, "pivot": {{"x": 1, "y": 1}}}}]}}]}}}})-",
        whole);
    CHECK(layout(aseprite, {.classes = {"feet"}}) == "a (hit) 1: 1 2 4 3");
    CHECK(layout(aseprite, {.layers = {"hit"}, .origin = "pivot"}) == "a (hit) 1: -1 -2 2 1");
    const std::string faults = faults_of(aseprite, {.origin = "pivot"}, folder.path("atlas"));
    CHECK(contains(faults, "1 slice; --class"));
    CHECK(contains(faults, "frames that have no pivot"));
}

TEST_CASE("what is wrong with an atlas or its image is named") {
    const std::string frame = R"("frame": {"x": 0, "y": 0, "w": 2, "h": 2})";
    const auto [atlas, is_read, words] = GENERATE_COPY(table<std::string, bool, std::string>({
        {json_atlas(frame, R"("image": "old.png")"), true, "'sheet.png' is read in its place"},
        {json_atlas(frame, R"("size": {"w": 4, "h": 4})"), true, "but this one is 2 by 2"},
        {json_atlas(frame, R"("related_multi_packs": ["b.json"])"), true, "1 related atlas"},
        {R"({"textures": [{"image": "a.png", "frames": [{)" + frame + R"(}]}, {"frames": []}]})",
         false, "the image 'a.png' cannot be read"},
        {json_atlas(frame, R"("image": "sheet.json")"), false, "the image cannot be read"},
        {json_atlas(frame, R"("image": "photo.jpg")"), false, "neither a PNG nor a WebP"},
        {json_atlas(R"("frame": {"x": 1, "y": 0, "w": 2, "h": 2})"), false, "'a' reaches to 3, 2"},
        {json_atlas(R"("frame": {"x": 0, "y": 0, "w": 1e12, "h": 2})"), false, "'w' is '1e12'"},
        {json_atlas(frame + R"(, "triangles": [[0, 1, 2]])"), false, "'verticesUV' is missing"},
        {json_atlas(frame, R"("version": "1", "version": "2")"), true, "the first is read"},
        {R"(<TextureAtlas><SubTexture x="0" y="0" width="2"/></TextureAtlas>)", false,
         "`height` is missing"},
        {R"(<TextureAtlas><sprite n="a"/></TextureAtlas>)", false, "other than SubTexture"},
    }));
    const TempFolder folder;
    folder.write("sheet.png", sheet_png({{1, 1}}, 2, 2));
    folder.write("photo.jpg", "\xff\xd8\xff");
    const std::string path = folder.write("sheet.json", atlas);
    const std::string faults = faults_of(atlas, {}, path);
    CAPTURE(atlas, faults);
    CHECK(bool(load_file(path)) == is_read);
    CHECK(contains(faults, words));
}

TEST_CASE("an atlas whose frames come to too many pixels is refused before any is traced") {
    const TempFolder folder;
    folder.write("sheet.png", sheet_png({}, 2000, 200));
    std::string atlas = R"(<TextureAtlas imagePath="sheet.png">)";
    for (int x = 0; x < 1000; ++x)
        atlas += fmt::format(R"(<SubTexture x="{}" y="0" width="{}" height="200"/>)", x, 2000 - x);
    CHECK(faults_of(atlas + "</TextureAtlas>", {}, folder.path("atlas")).starts_with("limit"));
}

TEST_CASE("a grid cuts an image into numbered frames") {
    const Pixels solid{{0, 0}, {5, 1}, {3, 2}};
    const std::string image = GENERATE_COPY(sheet_png(solid, 6, 4), sheet_webp(solid, 6, 4));
    CHECK(layout_of(image, {.tolerance = 0}, "run.png") == "run: 0 0 6 3");
    CHECK(layout_of(image, {.grid = Vec2{2, 2}}, "run.png") ==
          "run_0: 0 0 1 1; run_2: 1 1 2 2; run_4: 1 0 2 1");
    CHECK(layout_of(image, {.tolerance = 0, .grid = Vec2{3, 4}, .origin = "bottom"}, "run.png") ==
          "run_0: -1.5 -4 -0.5 -3; run_1: -1.5 -3 1.5 -1");
    CHECK(contains(faults_of(image, {.grid = Vec2{4, 4}}), "leaves out 1 solid pixel"));
    CHECK(contains(faults_of(image, {.grid = Vec2{1e9, 1}}), "no frame fits"));
    CHECK(faults_of(image.substr(0, 30)).starts_with("corrupt"));
    for (const ImportOptions& options : std::vector<ImportOptions>{{.grid = Vec2{0, 2}},
                                                                   {.grid = Vec2{1.5, 2}},
                                                                   {.origin = "middle"},
                                                                   {.origin = "1,nan"}})
        CHECK(load_content(image, "run.png", {.importing = options}).error().code ==
              Errc::invalid_argument);
}

TEST_CASE("damage to a PNG matters only in the chunks that say what is solid") {
    using namespace std::string_literals;
    const auto with_chunk = [](const std::string& chunk) {
        constexpr std::size_t after_header = 33;
        return encode_rgb_png(std::vector<std::uint8_t>(6), 2)
            ->insert(after_header, chunk + "junk");
    };
    for (const std::string name : {"tEXt", "gAMA", "pHYs", "prVt"})
        CHECK(layout_of(with_chunk("\0\0\0\4"s + name + "data")) == "test: 0 0 2 1");
    CHECK(contains(faults_of(with_chunk("\0\0\0\6tRNS\0\0\0\0\0\0"s)), "corrupt"));
    CHECK(contains(faults_of(with_chunk("\0\0\0\10acTL\0\0\0\2\0\0\0\0"s)), "1 animation"));
}

TEST_CASE("other people's atlases have the frames and the pixels expected", "[may-skip]") {
    const auto real = real_files();
    if (!real) return;
    const auto [file, frames, pixels, layout] =
        GENERATE(table<std::string, std::size_t, double, std::string>({
            {"flixel/player.json", 24, 100384, "idle:0: "},
            {"melonjs/cityscene.json", 9, 441603, "capguy/walk/0003: 28 4 176 308"},
            {"starling/atlas.xml", 23, 301318, "flight_02: 47 38 202 177"},
        }));
    const std::string path = (real->parent_path() / "levels/atlas" / file).string();
    const Loaded loaded = load_import(file_bytes(path), {.tolerance = 0}, path);
    double area = 0;
    std::string found;
    for (const LoadedBody& body : loaded.bodies) {
        const auto [min, max] = body.compound.bounds();
        area += measure(body.compound).area;
        found += fmt::format("{}: {} {} {} {}\n", body.name, min.x + 0, min.y + 0, max.x, max.y);
    }
    CHECK(loaded.bodies.size() == frames);
    CHECK_THAT(area, WithinRel(pixels, 1e-12));
    CHECK(contains(found, layout));
}

}  // namespace shapekit::test
