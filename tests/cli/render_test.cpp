#include <fmt/core.h>
#include <shapekit/inspect.h>

#include <array>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "formats/png.h"
#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/paths.h"
#include "support/skip.h"

namespace shapekit::test {
namespace {

using nlohmann::json;
using Rgb = std::array<std::uint8_t, 3>;

/// A folder in which to draw.
class RenderFolder {
public:
    void write(std::string_view name, std::string_view bytes) const { folder_.write(name, bytes); }
    const TempFolder& folder() const { return folder_; }

    Outcome run(std::vector<std::string> words) const {
        return run_tool(std::move(words), {.folder = folder_.path()});
    }

    /// The bytes of a picture that must be drawn.
    std::string draw(const std::string& output, std::vector<std::string> words) const {
        words.insert(words.begin(), {"render", "-o", output});
        const Outcome outcome = run(words);
        INFO(outcome.err);
        REQUIRE(outcome.code == 0);
        return folder_.read(output);
    }

    /// What a playback page knows of its run.
    json recorded(const std::vector<std::string>& words) const {
        const std::string page = draw("run.html", words);
        CHECK(page.size() < 10'000'000);
        const std::size_t start = page.find('>', page.find(R"(id="run")")) + 1;
        return json::parse(page.substr(start, page.find("</script>", start) - start));
    }

private:
    TempFolder folder_;
};

bool says(std::string_view svg, std::string_view words) {
    return contains(svg, fmt::format(">{}</text>", words));
}

/// A number of the last element that begins with `tag` before `marker`.
double attribute_before(const std::string& svg, const std::string& marker, const std::string& tag,
                        const std::string& name) {
    REQUIRE(contains(svg, marker));
    const std::size_t at = svg.find(" " + name + "=\"", svg.rfind("<" + tag, svg.find(marker)));
    return std::stod(svg.substr(at + name.size() + 3, 20));
}

Vec2 circle_before(const std::string& svg, const std::string& marker) {
    return {attribute_before(svg, marker, "circle", "cx"),
            attribute_before(svg, marker, "circle", "cy")};
}

/// At a place that is given as in the SVG.
Rgb color_in(const ColorImage& image, Vec2 at) {
    const std::size_t pixel =
        static_cast<std::size_t>(2 * at.y) * image.width + static_cast<std::size_t>(2 * at.x);
    return {image.pixels.at(4 * pixel), image.pixels.at(4 * pixel + 1),
            image.pixels.at(4 * pixel + 2)};
}

constexpr std::string_view falling_scene = R"(
steps: 70
shapes:
  floor: {text: "box 10 1 0 -0.5 1 1 0"}
  ball: {text: "circle 0.5 0 0"}
bodies:
  - {name: "<!--&", shape: floor, type: static}
  - {name: "</script>", shape: ball, position: [0, 5.5]}
expect:
  - {never_touch: ["</script>", "<!--&"]}
)";

}  // namespace

TEST_CASE("inspect keeps faulty shapes and says where each finding lies", "[render]") {
    const auto file = inspect(
        "poly 4 10 0 2 1 0  0 0  2 0  0 2  2 2\n"
        "cirle 1 0 0\n"
        "poly 4 0 0 1 1 0  0 0  4 0  1 1  0 4\n"
        "poly 5 0 0 1 1 0  0 0  2 0  4 0  4 4  4 4\n"
        "circle -1 0 0\n",
        "a.shape");
    REQUIRE(file->asset.bodies.at(0).shapes.size() == 4);
    std::map<Rule, std::pair<std::size_t, std::vector<Vec2>>> sites;
    for (const auto& [finding, site] : file->flaws) {
        CHECK(site.has_value() == (finding.rule != Rule::syntax));
        if (site) sites[finding.rule] = {site->shape, site->points};
    }
    CHECK(sites == decltype(sites){{Rule::self_intersecting, {0, {{12, 1}}}},
                                   {Rule::concave, {1, {{1, 1}}}},
                                   {Rule::collinear_vertex, {2, {{2, 0}}}},
                                   {Rule::duplicate_vertex, {2, {{4, 4}}}},
                                   {Rule::non_positive_size, {3, {}}}});
}

TEST_CASE("every broken sample gives a picture that names its rule, or a message", "[render]") {
    std::size_t drawn = 0;
    for (const auto& file :
         std::filesystem::recursive_directory_iterator(source_path("samples/broken"))) {
        if (!file.is_regular_file() || file.path().filename() == "shapekit.yaml") continue;
        const std::string relative = file.path().lexically_relative(source_path("samples/broken"));
        const std::string rule = relative.substr(0, relative.find_first_of("./"));
        const Outcome outcome = run_tool({"render", file.path(), "-o", "-"});
        CAPTURE(relative, outcome.err);
        if (rule.starts_with("starts-")) {
            CHECK(says(outcome.out, rule == "starts-overlapping" ? "contact and normal"
                                                                 : "joined to the world"));
            continue;
        }
        CHECK(contains(outcome.err, "[" + rule + "]"));
        CHECK(outcome.code <= 1);
        CHECK((outcome.out.empty() ? outcome.code == 1 : contains(outcome.out, "[" + rule + "]")));
        drawn += says(outcome.out, "1. " + rule) ? 1 : 0;
    }
    CHECK(drawn == 21);
}

TEST_CASE("a finding's ring, the centroid and the y axis are where they should be", "[render]") {
    const RenderFolder here;
    // Two small circles, at (0, 0) and (4, 4), give the picture's scale away.
    here.write("a.shape", "circle 1e-3 0 0  circle 1e-3 4 4  poly 4 0 0 1 1 0  0 0  4 0  1 1  0 4");
    for (const std::string axis : {"up", "down"}) {
        const std::string svg = here.draw("a.svg", {"a.shape", "--y-axis", axis});
        const Vec2 origin = circle_before(svg, "a, shape 0");
        const Vec2 unit = (circle_before(svg, "a, shape 1") - origin) / 4;
        CHECK_THAT(unit.y, WithinAbs(axis == "up" ? -unit.x : unit.x, 0.01));
        for (const auto& [marker, place] : {std::pair{R"( r="8")", 1.0}, {R"( r="5.5")", 1.0}}) {
            const Vec2 found = circle_before(svg, marker) - origin;
            CHECK_THAT(found.x, WithinAbs(place * unit.x, 0.1));
            CHECK_THAT(found.y, WithinAbs(place * unit.y, 0.1));
        }
        for (const char* label : {"1", "2", "3", "4", "origin", "centroid", "vertex order"})
            CHECK(says(svg, label));
        CHECK(contains(svg, "[winding]") == (axis == "down"));
    }
}

TEST_CASE("a PNG shows what the SVG does, smoothly and the same every time", "[render]") {
    const RenderFolder here;
    here.write("a.scene.yaml", falling_scene);
    const std::string svg = here.draw("a.svg", {"a.scene.yaml"});
    const std::string png = here.draw("a.png", {"a.scene.yaml"});
    CHECK((png == here.draw("b.PNG", {"a.scene.yaml", "--threads", "2"})));
    const ColorImage image = *decode_color_png(png, "a.png");
    CHECK(static_cast<double>(image.width) == 2 * attribute_before(svg, "<title>", "svg", "width"));

    const std::string ball = "<title>&lt;/script&gt;";
    const Vec2 center = circle_before(svg, ball);
    const double radius = attribute_before(svg, ball, "circle", "r");
    const Vec2 way{-0.6, 0.8};
    CHECK(color_in(image, center + (radius - 2) * way) == Rgb{0x7c, 0xc4, 0xee});
    CHECK(color_in(image, center + (radius + 2) * way) == Rgb{255, 255, 255});
    std::set<Rgb> on_the_edge;
    for (int i = 0; i < 100; ++i)
        on_the_edge.insert(
            color_in(image, center + (radius + 0.5) * Vec2{std::cos(i), std::sin(i)}));
    CHECK(on_the_edge.size() > 20);
}

TEST_CASE("art lies where convert traces it", "[render]") {
    const RenderFolder here;
    const std::string axis = GENERATE("up", "down");
    ColorImage art{8, 4, std::vector<std::uint8_t>(128)};
    for (const std::size_t pixel : {13, 14, 21, 22})  // From (5, 1) to (7, 3).
        art.pixels[4 * pixel] = art.pixels[4 * pixel + 3] = 255;
    here.write("art.png", *encode_color_png(art));
    here.write("ball.shape", axis == "up" ? "circle 0.5 3 -1" : "circle 0.5 3 1");
    std::vector<std::string> words{"ball.shape", "--over",   "art.png", "--scale",
                                   "0.5",        "--y-axis", axis};
    const std::string svg = here.draw("a.svg", words);
    const double pixel = attribute_before(svg, "xlink:href", "image", "width") / 8;
    const Vec2 corner{attribute_before(svg, "xlink:href", "image", "x"),
                      attribute_before(svg, "xlink:href", "image", "y")};
    const Vec2 center = circle_before(svg, "ball, shape 0");
    CHECK_THAT(center.x, WithinAbs(corner.x + 6 * pixel, 0.05));
    CHECK_THAT(center.y, WithinAbs(corner.y + 2 * pixel, 0.05));
    CHECK_THAT(attribute_before(svg, "ball, shape 0", "circle", "r"), WithinAbs(pixel, 0.05));

    const ColorImage image = *decode_color_png(here.draw("a.png", words), "a.png");
    CHECK(color_in(image, corner + pixel * Vec2{5.1, 1.1}) == Rgb{255, 0, 0});
    CHECK(color_in(image, corner + pixel * Vec2{4.9, 1.1})[1] > 200);

    // The traced square's centroid is the ball's.
    words[0] = "art.png";
    words.insert(words.end(), {"--tolerance", "0"});
    CHECK(circle_before(here.draw("b.svg", words), R"( r="5.5")") == center);
}

TEST_CASE("bodies make a sheet, unless they are placed", "[render]") {
    const RenderFolder here;
    const auto write = [&](int count, int spacing) {
        std::string text = "version: 1\nbodies:\n";
        for (int i = 0; i < count; ++i) {
            text += fmt::format(
                "- {{name: '<b{}>', position: [{}, 0], shapes: [{{type: circle, radius: {}}}]}}\n",
                i, i * spacing, i == 450 ? -1 : i + 1);
        }
        here.write("a.shape.yaml", text);
    };
    const auto size_ratio = [&](const std::vector<std::string>& words) {
        const std::string svg = here.draw("a.svg", words);
        CHECK(says(svg, "&lt;b1&gt;"));
        return attribute_before(svg, "b1&gt;, shape 0", "circle", "r") /
               attribute_before(svg, "b0&gt;, shape 0", "circle", "r");
    };
    write(3, 0);
    CHECK_THAT(size_ratio({"a.shape.yaml"}), WithinAbs(1, 0.01));
    write(3, 10);
    CHECK_THAT(size_ratio({"a.shape.yaml"}), WithinAbs(2, 0.01));
    CHECK_THAT(size_ratio({"a.shape.yaml", "--layout", "sheet"}), WithinAbs(1, 0.01));
    CHECK(!contains(here.draw("a.svg", {"a.shape.yaml", "--body", "<b2>"}), "b1&gt;"));
    write(460, 0);
    const std::string svg = here.draw("a.svg", {"a.shape.yaml"});
    CHECK(contains(svg, "Left out: 60 of the bodies"));
    CHECK(says(svg, "1. non-positive-size"));
}

TEST_CASE("very many or very odd shapes give a picture of bounded size", "[render]") {
    const RenderFolder here;
    std::string many;
    for (int i = 0; i < 60'000; ++i) many += fmt::format("box 1 1 {} {} 1 1 0\n", i % 300, i / 300);
    here.write("many.shape", many);
    const std::string svg = here.draw("a.svg", {"many.shape"});
    CHECK(svg.size() < 200'000);
    CHECK(contains(svg, "Drawn as dots: 60000 shapes"));
    CHECK(!contains(here.draw("a.svg", {"many.shape", "--region", "0,0,9,9"}), "as dots"));

    here.write("odd.shape",
               "circle 1e9 0 -1e9  box 1e-40 1e9 0 0 1 1 1  poly 3 0 0 0 0 0 0 0 1 0 0 1");
    CHECK(decode_color_png(here.draw("a.png", {"odd.shape", "--region", "0,0,1e-9,1e-9"}), ""));
}

TEST_CASE("a scene is drawn at its step, with all that is in it", "[render]") {
    const RenderFolder here;
    here.write("a.scene.yaml", falling_scene);
    const std::string ball = "<title>&lt;/script&gt;";
    CHECK(contains(here.draw("a.svg", {"a.scene.yaml", "--step", "30"}), "0 contacts"));
    for (const std::vector<std::string>& words :
         {std::vector<std::string>{"a.scene.yaml", "--step", "200"},
          {"a.scene.yaml", "--set", "bodies.</script>.position.y=0.5"}}) {
        const std::string svg = here.draw("a.svg", words);
        const Vec2 gap = circle_before(svg, R"( r="3")") - circle_before(svg, ball);
        CHECK_THAT(gap.x, WithinAbs(0, 0.5));
        CHECK_THAT(gap.y, WithinAbs(attribute_before(svg, ball, "circle", "r"), 1));
    }

    const std::string side =
        here.draw("a.svg", {source_path("samples/scenes/platformer.scene.yaml")});
    for (const char* label : {"terrain", "static", "player", "sensor", "hero"})
        CHECK(says(side, label));
    const std::string map =
        here.draw("a.svg", {source_path("samples/scenes/hills.scene.yaml"), "--step", "96"});
    CHECK(says(map, "particle"));
    CHECK(contains(map, "contours are"));
    CHECK(!contains(map, "medkit"));  // It has been picked up.
}

TEST_CASE("render refuses what it cannot do, and replaces no input", "[render]") {
    const RenderFolder here;
    here.write("a.shape", "circle 1 0 0");
    here.write("a.scene.yaml", falling_scene);
    here.write("art.png", "not an image");
    const auto refused = [&](std::vector<std::string> words, int code, std::string_view message) {
        words.insert(words.begin(), "render");
        const Outcome outcome = here.run(words);
        CAPTURE(words, outcome.err);
        CHECK(outcome.code == code);
        CHECK(contains(outcome.err, message));
    };
    refused({"a.shape", "-o", "a.jpg"}, 2, ".svg, .png or .html");
    refused({"b.shape", "-o", "a.svg"}, 2, "b.shape");
    refused({"a.shape", "-o", "a.svg", "--step", "1"}, 2, "for scenes");
    refused({"a.shape", "-o", "a.svg", "--region", "1,0,0,1"}, 2, "least x and y");
    refused({"a.shape", "-o", "a.svg", "--body", "b"}, 1, "no body called 'b'");
    refused({"a.shape", "-o", "a.svg", "--over", "art.png"}, 1, "[corrupt]");
    refused({"a.shape", "-o", "./art.png", "--over", "art.png"}, 2, "would replace");
    refused({"a.scene.yaml", "-o", "a.svg", "--steps", "1"}, 2, "takes --step");
    refused({"a.scene.yaml", "-o", "a.html", "--set", "sede=1"}, 2, "seed");
    CHECK(!here.folder().has("a.svg"));
    CHECK(here.folder().read("art.png") == "not an image");
}

TEST_CASE("no picture replaces a file that its scene is made from", "[render]") {
    const RenderFolder here;
    const std::string heights = file_bytes(source_path("samples/scenes/hills.png"));
    here.write("hills.png", heights);
    here.write("a.yaml", file_bytes(source_path("samples/scenes/hills.scene.yaml")));
    CHECK(here.run({"render", "a.yaml", "-o", "hills.png"}).code == 2);
    CHECK(here.run({"simulate", "a.yaml", "--grid-texture", "./hills.png"}).code == 2);
    CHECK(here.folder().read("hills.png") == heights);
}

TEST_CASE("no picture replaces its settings, or a file that its shapes name", "[render]") {
    const RenderFolder here;
    const std::map<std::string, std::string> inputs{
        {"shapekit.yaml", "max_vertices: 8\n"},
        {"a.scene.yaml", std::string(falling_scene)},
        {"set.tsx", R"(<tileset name="set" tilewidth="8" tileheight="8" tilecount="1"><tile id="0">
            <objectgroup><object id="1" width="8" height="8"/></objectgroup></tile></tileset>)"},
        {"a.tmx",
         R"(<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
            <tileset firstgid="1" source="set.tsx"/>
            <layer name="walls" width="1" height="1"><data encoding="csv">1</data></layer></map>)"}};
    for (const auto& [name, bytes] : inputs) here.write(name, bytes);
    CHECK(contains(here.draw("a.svg", {"a.tmx"}), ", shape 0</title>"));
    std::filesystem::create_hard_link(here.folder().path("a.tmx"), here.folder().path("link.svg"));
    for (const auto& [input, output] : {std::pair{"a.tmx", "set.tsx"},
                                        {"a.tmx", "a.tmx"},
                                        {"a.tmx", "link.svg"},
                                        {"a.tmx", "shapekit.yaml"},
                                        {"a.scene.yaml", "shapekit.yaml"}}) {
        const Outcome outcome = here.run({"render", input, "--to", "svg", "-o", output});
        CAPTURE(input, output, outcome.err);
        CHECK(outcome.code == 2);
        CHECK(contains(outcome.err, "would replace"));
    }
    for (const auto& [name, bytes] : inputs) CHECK(here.folder().read(name) == bytes);
}

TEST_CASE("a page that opens after its scene's end keeps the scene's verdicts", "[render]") {
    const json run = RenderFolder().recorded(
        {source_path("samples/batch/launch.scene.yaml"), "--set", "duration=0.5", "--step", "200"});
    CHECK(run.at("expectations").at(0).at("met") == false);
}

TEST_CASE("a page of 1,000 bodies has all 600 steps, and a longer run is thinned", "[render]") {
    const RenderFolder here;
    here.write("a.scene.yaml", R"(
gravity: [0, 0]
shapes: {crate: {text: "box 1 1 0.2 0 1 1 0"}}
bodies:
  - {shape: crate, velocity: [3, 1], angular_velocity: 4, repeat: {count: [40, 25], offset: [4, 4]}}
)");
    const json whole = here.recorded({"a.scene.yaml"});
    CHECK(whole.at("bodies").size() == 1000);
    CHECK(whole.at("notes").empty());

    here.write("b.scene.yaml", falling_scene);
    const json thinned = here.recorded({"b.scene.yaml", "--steps", "20001"});
    CHECK(contains(thinned.at("notes").dump(), "thinned to one step in 2"));
}

TEST_CASE("the page plays in a browser, and names stay text", "[render][may-skip]") {
    const auto modules = node_modules("playwright-core");
    if (!modules) return;
    const RenderFolder here;
    here.write("<b>.scene.yaml", falling_scene);
    here.draw("run.html", {"<b>.scene.yaml", "--step", "5"});
    const Outcome outcome =
        run_program({"node", source_path("tests/cli/playback.js"), here.folder().path("run.html")},
                    {.environment = {"NODE_PATH=" + modules->string()}});
    if (outcome.code == 77 || outcome.code == 127) {
        skip_without("Node.js and Chromium");
        return;
    }
    CAPTURE(outcome.out, outcome.err);
    REQUIRE(outcome.code == 0);
    json seen = json::parse(outcome.out);
    const json hit =
        json::parse(here.run({"simulate", "<b>.scene.yaml", "--format", "json"}).out)["events"][0];
    const auto ball = [&](const char* moment, const char* key) {
        return seen[moment]["moving"].at(key).get<double>();
    };

    CHECK(seen["title"] == "<b>.scene.yaml");
    CHECK(seen["opened"]["step"] == 5);
    CHECK(seen["stepped"]["step"] == 15);
    CHECK(seen["buttoned"]["step"] == 16);
    CHECK(seen["scrubbed"]["step"] == 40);
    CHECK(seen["played"]["step"] == 70);
    // It is 1 across, and falls 5 t^2 between steps 5 and 40.
    const double unit = ball("opened", "width") + 3;
    CHECK_THAT((ball("scrubbed", "top") - ball("opened", "top")) / unit, WithinAbs(2.19, 0.1));
    CHECK_THAT(ball("zoomed", "width") / ball("scrubbed", "width"), WithinAbs(1.5, 0.1));
    CHECK(seen["fitted"] == seen["scrubbed"]);
    CHECK_THAT(ball("dragged", "left") - ball("fitted", "left"), WithinAbs(50, 1));
    CHECK_THAT(ball("dragged", "top") - ball("fitted", "top"), WithinAbs(30, 1));

    REQUIRE(seen["events"].size() == 1);
    CHECK(contains(seen["events"][0].get<std::string>(), "<!--&\n + </script>"));
    CHECK(seen["dragged"]["marks"].is_null());
    CHECK(seen["cleared"]["marks"].is_null());
    for (const char* moment : {"clicked", "blamed"}) {
        CHECK(seen[moment]["step"] == hit["step"]);
        CHECK(contains(seen[moment]["marked"].get<std::string>(), "</script>"));
        // The marks go round the floor, and the ball on top of it.
        CHECK(seen[moment]["marks"]["width"].get<double>() > 9 * unit);
        CHECK(seen[moment]["marks"]["top"].get<double>() < ball(moment, "top"));
    }
    CHECK(seen["expectations"].size() == 1);
    CHECK(seen["filtered"] == 0);
}

TEST_CASE("the README's anvil is what render draws", "[render]") {
    const Outcome outcome =
        run_tool({"render", "anvil.shape", "-o", "-"}, {.folder = source_path("samples/picture")});
    INFO("in samples/picture, run: shapekit render anvil.shape -o anvil.svg");
    CHECK(outcome.out == file_bytes(source_path("samples/picture/anvil.svg")));
}

}  // namespace shapekit::test
