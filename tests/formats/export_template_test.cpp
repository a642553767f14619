#include <algorithm>
#include <array>

#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

constexpr std::string_view template_scene = R"(shapes:
  hero: {capsule: {radius: 0.5, height: 3}}
  frame: {text: box 3 1 0 1 1 1 0 box 3 1 0 -1 1 1 0 box 1 1 1 0 1 1 0 box 1 1 -1 0 1 1 0}
  ball: {text: circle 0.25 1 2}
bodies:
  - {name: '<a&"b">', shape: hero, position: [5, 6], mass: 9}
  - {name: 2 a, shape: frame, type: static, one_way: true}
  - {name: 2-a, shape: ball, position: [9, 0], friction: 0.25}
joints:
  - {name: pin, type: revolute, b: 2-a, anchor: [9, 1], limits: [-1, 2]})";

Outcome with_template(const TempFolder& folder, std::string_view text, const char* output = "-") {
    folder.write("t.mustache", text);
    folder.write("a.scene.yaml", template_scene);
    return run_tool({"convert", "a.scene.yaml", "--template", "t.mustache", "-o", output},
                    {.folder = folder.path()});
}

}  // namespace

TEST_CASE("a template sees bodies, shapes and joints, unescaped", "[export]") {
    const auto [text, expected] = GENERATE(table<std::string, std::string>({
        {"{{#bodies}}{{index}} {{name}} {{quoted}} {{identifier}}{{^last}}, {{/last}}{{/bodies}}",
         R"(0 <a&"b"> "<a&\"b\">" a_b, 1 2 a "2 a" n2_a, 2 2-a "2-a" n2_a_2)"},
        {"{{#bodies}}{{type}} {{x}} {{friction}} {{#one_way}}{{y}}{{/one_way}};{{/bodies}}",
         "dynamic 5 0.6 ;static 0 0.6 1;dynamic 9 0.25 ;"},
        {"{{#bodies}}{{#shapes}}{{#circle}}o{{x}},{{y}},{{radius}}{{/circle}}{{#capsule}}"
         "c{{height}},{{y1}},{{mass}}{{/capsule}}{{#polygon}}p{{vertex_count}}{{/polygon}}"
         "{{/shapes}}{{/bodies}}",
         "c3,-1,9p4p4p4p4o1,2,0.25"},
        {"{{#bodies}}{{#static}}{{#outlines}}{{hole}} {{#vertices}}.{{/vertices}} {{/outlines}}"
         "{{/static}}{{/bodies}}",
         "false .... true .... "},
        {"{{#bodies}}{{#shapes}}{{#polygon.box}}b{{/polygon.box}}{{^polygon.box}}-{{/polygon.box}}"
         "{{/shapes}}{{/bodies}}",
         "-bbbb-"},
        {"{{#joints}}{{type}} {{a}} {{b.index}} {{limits.upper}} {{local_anchor_b.y}}{{/joints}}",
         "revolute false 2 2 1"},
        {"{{! note }}\r\n  {{#bodies}}\r\n  {{#dynamic}}\r\n{{index}}\r\n  "
         "{{/dynamic}}\r\n{{/bodies}}\r\n",
         "0\r\n2\r\n"},
        {"\xEF\xBB\xBF{{=<% %>=}}{<%gravity.y%>} <%file.name%>", "{-10} a"},
    }));
    const Outcome outcome = with_template(TempFolder(), text);
    CHECK(outcome.err.empty());
    CHECK(outcome.out == expected);
}

TEST_CASE("a template at fault gets a located error, and no file", "[export]") {
    const auto nested = [](int depth, const std::string& inside) {
        std::string text;
        for (int i = 0; i < depth; ++i) text += "{{#bodies}}";
        text += inside;
        for (int i = 0; i < depth; ++i) text += "{{/bodies}}";
        return text;
    };
    const TempFolder folder;
    folder.write("part.mustache", "\n\n  {{> t}}");
    const std::vector<std::array<std::string, 3>> cases{
        {"a\n{{#bodies}}\n {{nmae}}{{/bodies}}", "t.mustache:3:2", "did you mean 'name'?"},
        {"\n{{^bodys}}{{/bodys}}", "t.mustache:2:1", "the data has no 'bodys'"},
        {"\n{{#bodies}}{{/shapes}}", "t.mustache:2:1", "unclosed section"},
        {"\n\n{{name", "t.mustache:3:1", "unclosed tag"},
        {"{{bodies}}", "t.mustache:1:1", "is not one value"},
        {"{{> part}}", "part.mustache:3:3", "includes itself"},
        {"\n{{> gone}}", "t.mustache:2:1", "gone.mustache"},
        {"\n{{#error}}no {{rate}}{{/error}}", "t.mustache:2:1", "no 60"},
        {nested(200, ""), "t.mustache:1:1409", "128 deep"},
        {nested(9, std::string(100'000, 'x')), "t.mustache:1:100", "256 MiB"}};
    for (const auto& [text, place, message] : cases) {
        const Outcome outcome = with_template(folder, text, "out.txt");
        CAPTURE(place, message, outcome.err);
        CHECK(outcome.code == 1);
        CHECK(contains(outcome.err, place));
        CHECK(contains(outcome.err, message));
        CHECK_FALSE(folder.has("out.txt"));
    }
}

TEST_CASE("every line of a partial is indented as its tag is", "[export]") {
    const TempFolder folder;
    folder.write("world.mustache", "world:\n  {{> counts}}\n{{rate}}: hertz\n");
    folder.write("counts.mustache", "bodies: {{body_count}}\njoints: {{joint_count}}\n");
    CHECK(with_template(folder, "level:\n  {{> world}}\nend\n").out ==
          "level:\n  world:\n    bodies: 3\n    joints: 1\n  60: hertz\nend\n");
}

TEST_CASE("a template and its partials are inputs of the build", "[export]") {
    const TempFolder folder;
    folder.write("list.csv.mustache", "{{#bodies}}\n{{> row}}\n{{/bodies}}\n");
    folder.write("row.mustache", "{{name}},{{mass}}\n");
    folder.write("art/crate.shape", "box 2 3 0 0 1 1 0");
    const auto convert = [&](std::vector<std::string> more) {
        more.insert(more.begin(), {"convert", "art", "--template", "list.csv.mustache"});
        return run_tool(more, {.folder = folder.path()}).code;
    };
    REQUIRE(convert({"-o", "out/", "--depfile", "out.d"}) == 0);
    CHECK(folder.read("out/crate.csv") == "crate,6\n");
    CHECK(contains(folder.read("out.d"), "row.mustache"));
    CHECK(convert({"-o", "row.mustache"}) == 2);
    CHECK(convert({"-o", "-", "--to", "json"}) == 2);
}

TEST_CASE("the sample templates write their formats", "[export]") {
    const auto sample = [](const char* input, const char* name, const char* pieces) {
        return run_tool({"convert", source_path("samples") / input, "-o", "-", "--max-pieces",
                         pieces, "--template", source_path("samples/templates") / name});
    };
    const Outcome hull = sample("art/key.png", "defold.convexshape.mustache", "1");
    CHECK(hull.out.starts_with("shape_type: TYPE_HULL\ndata: "));
    CHECK(run_tool({"info", TempFolder().write("key.convexshape", hull.out)}).code == 0);
    CHECK(
        contains(sample("art/key.png", "defold.convexshape.mustache", "2").err, "--max-pieces 1"));
    const std::string ron = sample("scenes/bridge.scene.yaml", "bevy.ron.mustache", "9").out;
    CHECK(contains(ron, "name: \"tyre#0\""));
    CHECK(contains(ron, "Circle(center: (0, 0), radius: 0.38)"));
    CHECK(std::ranges::count(ron, '(') == std::ranges::count(ron, ')'));
}

TEST_CASE("a scene converts, and what is left behind is counted", "[export]") {
    const TempFolder folder;
    const std::string bridge = source_path("samples/scenes/bridge.scene.yaml");
    const auto warnings = [&](const char* output) {
        return run_tool({"convert", bridge, "-o", folder.path(output)}).err;
    };
    CHECK(contains(warnings("a.box2d.h"), "not carried over: 1 action list"));
    CHECK(contains(warnings("a.lua"), "2 joint limits"));
    CHECK(contains(warnings("a.tscn"), "11 ropes"));
    CHECK(contains(warnings("a.prefab"), "gravity setting; set the project's to 0, -10"));
    CHECK(contains(warnings("a.matter.json"), "13 joints"));
    CHECK(contains(warnings("a.shape.json"), "13 joints"));
    CHECK(run_tool({"convert", bridge, "--outlines", "-o", folder.path("a.svg")}).code == 2);
    const std::string copy = folder.write("b.scene.yaml", file_bytes(bridge));
    CHECK(run_tool({"convert", copy, "-o", copy}).code == 2);
}

}  // namespace shapekit::test
