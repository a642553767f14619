#include <shapekit/draw.h>

#include <limits>

#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/paths.h"

// Draws as a user's program does: through the installed header alone.

namespace shapekit::test {
namespace {

Inspection one_circle() { return *inspect("circle 1 0 0", "ball.shape"); }

/// What the command writes to stdout.
std::string rendered(std::vector<std::string> words) {
    words.insert(words.begin(), {"render", "-o", "-"});
    return run_tool(words).out;
}

}  // namespace

TEST_CASE("the library draws shapes in each format, with their findings", "[draw]") {
    const std::string path = source_path("samples/picture/anvil.shape");
    const Inspection file = *inspect(file_bytes(path), "anvil.shape");
    const auto drawn = [&](PictureFormat format) {
        return draw_shapes(file, {.title = "anvil.shape", .format = format})->content;
    };
    const std::string svg = drawn(PictureFormat::svg);
    CHECK(svg == file_bytes(source_path("samples/picture/anvil.svg")));
    CHECK(contains(drawn(PictureFormat::html), svg));
    CHECK(drawn(PictureFormat::png).starts_with("\x89PNG"));

    REQUIRE(!file.flaws.empty());
    const std::string rule = "[" + std::string(name(file.flaws[0].finding.rule)) + "]";
    CHECK(contains(svg, rule));
    CHECK(!contains(draw_shapes({file.asset})->content, rule));
}

TEST_CASE("a picture names the file of a finding that is in another", "[draw]") {
    const TempFolder folder;
    folder.write("door.tx", R"(<template>
        <object width="2" height="2"><properties><property name="friction" value="-1"/>
        </properties></object></template>)");
    const std::string map = R"(<map orientation="orthogonal" tilewidth="8" tileheight="8">
        <objectgroup><object template="door.tx"/>
        <object><polygon points="0,0 4,4 4,0 0,4"/></object></objectgroup></map>)";
    const std::string svg = draw_shapes(*inspect(map, folder.path("a.tmx")))->content;
    CHECK((contains(svg, "on line 2 of") && contains(svg, "door.tx:")));
    CHECK(contains(svg, "on line 3:"));
}

TEST_CASE("the library draws a scene and its playback as the command does", "[draw]") {
    const std::string path = source_path("samples/scenes/hills.scene.yaml");
    const Scene scene = *load_scene(path);
    const std::string svg = draw_scene(scene, {.title = path, .step = 96})->content;
    CHECK(contains(svg, "step 96,"));
    CHECK((svg == rendered({path, "--step", "96"})));

    const Drawing page = *draw_playback(scene, {.title = path, .steps = 20, .only = {"nobody"}});
    CHECK((page.content == rendered({path, "--to", "html", "--steps", "20", "--only", "nobody"})));
    REQUIRE(page.warnings.size() == 1);
    CHECK(contains(page.warnings[0], "'nobody' matches no name"));
    CHECK(!page.stopped);
}

TEST_CASE("a run that fails gives no picture, but a page that plays up to there", "[draw]") {
    const std::string text = R"(
steps: 90
shapes: {ball: {text: circle 1 0 0}}
bodies: [{name: rocket, shape: ball, actions: [{at: 1, until: 9, torque: 1e308}]}])";
    const Scene scene = *SceneFile::parse(text, "a.scene.yaml")->build();
    const Result<Drawing> picture = draw_scene(scene, {.step = scene.steps()});
    REQUIRE(!picture);
    CHECK(picture.error().code == Errc::diverged);
    const Drawing page = *draw_playback(scene);
    CHECK(page.stopped.value_or(Error{}).message == picture.error().message);
    CHECK(contains(page.content, picture.error().message));
}

TEST_CASE("art that is far from its shapes gets a warning", "[draw]") {
    const Artwork art{file_bytes(source_path("samples/scenes/hills.png")), "hills.png", 0.02};
    CHECK(draw_shapes(one_circle(), {.art = art})->warnings.empty());
    const Inspection far = *inspect("circle 1 -90 0", "far.shape");
    CHECK(draw_shapes(far, {.art = art})->warnings.size() == 1);
}

TEST_CASE("drawing refuses options and assets that are out of range", "[draw]") {
    const auto refused = [](const Result<Drawing>& drawing, Errc code, std::string_view message) {
        REQUIRE(!drawing);
        CAPTURE(drawing.error().message);
        CHECK(drawing.error().code == code);
        CHECK(contains(drawing.error().message, message));
    };
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    constexpr Errc argument = Errc::invalid_argument;
    const Scene scene = *load_scene(source_path("samples/scenes/platformer.scene.yaml"));
    for (const Vec2 corner : {Vec2{0, 1}, Vec2{1, nan}, Vec2{2e9, 1}}) {
        const DrawOptions options{.region = Bounds{{0, 0}, corner}};
        refused(draw_shapes(one_circle(), options), argument, "region");
        refused(draw_scene(scene, options), argument, "region");
        refused(draw_playback(scene, options), argument, "region");
    }
    const std::string png = file_bytes(source_path("samples/scenes/hills.png"));
    for (const double scale : {0.0, nan, 1e9})
        refused(draw_scene(scene, {.art = Artwork{png, "a.png", scale}}), argument, "scale");
    refused(draw_scene(scene, {.art = Artwork{"GIF89a", "a.png"}}), Errc::invalid_input, "a.png");
    refused(draw_shapes(one_circle(), {.art = Artwork{png}, .layout = BodyLayout::sheet}), argument,
            "sheet");
    refused(draw_shapes({}), Errc::invalid_input, "no shape");

    Inspection edited = one_circle();
    edited.flaws.push_back({{}, Site{.shape = 1}});
    refused(draw_shapes(edited), argument, "site");
    edited.asset.bodies[0].shape_materials.resize(2);
    refused(draw_shapes({edited.asset}), argument, "shape_materials");
}

}  // namespace shapekit::test
