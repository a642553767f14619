#include <fmt/core.h>
#include <shapekit/scene.h>

#include <algorithm>
#include <random>
#include <regex>

#include "base/name_pattern.h"
#include "base/unicode.h"
#include "formats/png.h"
#include "scene/keys.h"
#include "scene/pattern_index.h"
#include "support/catch.h"
#include "support/folder.h"
#include "support/paths.h"
#include "text/document.h"

namespace shapekit {
namespace {

/// Line 1 of most scenes here.
const std::string shapes =
    "shapes: {ball: {text: circle 0.5 0 0}, crate: {text: box 1 1 0 0 1 1 0}}\n";

Result<Scene> built(const std::string& text, const std::vector<Override>& overrides = {}) {
    const Result<SceneFile> file = SceneFile::parse(text, "a.yaml");
    return file ? file->build(overrides) : file.error();
}

std::string names_of(const Scene& scene) {
    std::string names;
    for (BodyId id = 0; id < scene.body_count(); ++id) names += scene.body(id).name + " ";
    return names;
}

/// Each finding's rule and the first word at its caret.
std::string flaws_of(const std::string& text, const std::string& name = "a.yaml") {
    std::string out;
    for (const Finding& finding : *validate_scene(text, name)) {
        const std::string rest =
            finding.excerpt.substr(std::min<std::size_t>(finding.caret, finding.excerpt.size()));
        out +=
            fmt::format("{}{}{} {}", out.empty() ? "" : ", ",
                        finding.severity == Severity::warning ? "warning " : "",
                        shapekit::name(finding.rule), rest.substr(0, rest.find_first_of(",:]} ")));
    }
    return out;
}

TEST_CASE("a scene's defaults are the documented ones", "[scene]") {
    const Scene scene = *built(shapes + "bodies: [{shape: ball}]");
    CHECK(scene.steps() == 600);
    CHECK(scene.settings().rate == 60);
    CHECK(scene.settings().sleep);
    CHECK(!scene.settings().gravity);
    const BodySettings body = scene.body(0);
    CHECK(body.type == BodyType::dynamic);
    CHECK(body.density == 1);
    CHECK(body.friction == 0.6);
    CHECK(body.restitution == 0);
    CHECK(body.filter == Filter{});
    CHECK(scene.findings().empty());
    CHECK_THROWS_AS(scene.body(1), std::out_of_range);
}

TEST_CASE("every key of a body arrives", "[scene]") {
    const Scene scene = *built(shapes + R"(
view: Map
rate: '120'
duration: 0.5
filters: {doll: {sub_groups: 3, disabled: [[2, 0]]}}
bodies:
  - {name: 7, shape: ball, type: KINEMATIC, position: [1, 2], angle: 3, velocity: {y: 5},
     angular_velocity: 6, mass: 7, friction: 8, restitution: 0.9, damping: 10, angular_damping: 11,
     gravity_scale: -12, fixed_rotation: yes, sensor: True, belongs_to: [1, 16],
     collides_with: all, filter: {table: doll, group_id: 13, sub_group: 2}, kind: player,
     elevation: 14, height: 15, pitch: 0.16, pitch_limit: 0.17})");
    CHECK(scene.steps() == 60);
    const BodySettings body = scene.body(0);
    CHECK(fmt::format("{} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {} {}", body.name,
                      body.pose.position.x, body.pose.position.y, body.pose.angle, body.velocity.x,
                      body.velocity.y, body.angular_velocity, body.mass.value_or(0), body.friction,
                      body.restitution, body.damping, body.angular_damping, body.gravity_scale,
                      body.elevation.value_or(0), body.height, body.pitch,
                      body.pitch_limit) == "7 1 2 3 0 5 6 7 8 0.9 10 11 -12 14 15 0.16 0.17");
    CHECK(body.type == BodyType::kinematic);
    CHECK(body.kind == Kind::player);
    CHECK((body.fixed_rotation && body.sensor));
    CHECK(body.filter.belongs_to == 0x8001);
    CHECK(body.filter.collides_with == 0xffff);
    CHECK(body.filter.group_id == 13U);
    Filter other = body.filter;
    other.sub_group = 0;
    CHECK(!can_collide(body.filter, other));
    other.sub_group = 1;
    CHECK(can_collide(body.filter, other));
}

TEST_CASE("copies and bodies without names are numbered", "[scene]") {
    const Scene scene = *built(shapes + R"(bodies:
  - {shape: ball}
  - {name: wall, shape: crate, position: [1, 1], repeat: {count: [2, 2], offset: [2, 3]}}
  - {shape: crate, repeat: {count: 2, offset: [2, 3]}}
  - {shape: crate}
  - {name: "ball#0", shape: ball})");
    CHECK(names_of(scene) == "ball#1 wall#0 wall#1 wall#2 wall#3 crate#0 crate#1 crate#2 ball#0 ");
    CHECK(scene.body(2).pose.position == Vec2{3, 1});
    CHECK(scene.body(3).pose.position == Vec2{1, 4});
    CHECK(scene.body(6).pose.position == Vec2{2, 3});
}

TEST_CASE("a scene reads the same however it is saved", "[scene]") {
    const std::string text = GENERATE(
        "x-wood: &wood {shape: a, friction: 0.1, type: static}\r\nshapes:\r\n  a:\r\n    text: "
        "|\r\n"
        "      # A ball.\r\n      circle 1 0 0\r\nbodies:\r\n- <<: *wood\r\n  friction: 0.25\r\n",
        R"({"$schema": "x", "bodies": [{"shape": "a", "type": "Static", "friction": "0.25"}],)"
        "\n\t"
        R"("shapes": {"a": {"text": "circle 1 0 0"}}})");
    const std::string saved =
        encode_text(text, GENERATE(Encoding::utf8, Encoding::utf8_bom, Encoding::utf16le));
    CHECK(is_scene(saved));
    const BodySettings body = built(saved)->body(0);
    CHECK(body.type == BodyType::fixed);
    CHECK(body.friction == 0.25);
    CHECK(body.shape.pieces()[0].radius == 1);
}

TEST_CASE("scenes are told from shapes by their keys", "[scene]") {
    CHECK(is_scene("# Note\n---\nversion: 1\nsteps: 3\nbodies: [[["));
    CHECK(is_scene("  bodies:\n  - shape: a\n"));
    CHECK(is_scene("emitters: []"));
    CHECK(is_scene("version: 1\n\tbodies:\n- shape: a\n"));
    CHECK(is_scene(R"({"version": 1 "shapes": {}, "bodies": []})"));
    CHECK(is_scene(R"({"bodies": [], "shapes": {}})"));
    CHECK(!is_scene("version: 1\n\tbodies:\n- shapes: [{type: circle}]\n"));
    CHECK(is_scene("", "dir/A.Scene.yaml"));
    CHECK(!is_scene(""));
    CHECK(is_scene("'x-my note': 1\nemitters: []"));
    CHECK(!is_scene(test::file_bytes(test::source_path("tests/compat/0.1/results.jsonl"))));
    CHECK(!is_scene("#!/bin/python\n\"\"\"A script.\"\"\"\nfor s in shapes:\n"));
    CHECK(!is_scene("# shapes: a\n// bodies: b\ncircle 1 0 0"));
    CHECK(!is_scene("circle 1 0 0 # shapes: 1"));
    CHECK(!is_scene("version: 1\nbodies:\n- name: 'shape: '\n  shapes: [{type: circle}]\n"));
    CHECK(!is_scene(R"({"version": 1, "bodies": [{"name": "\"shape\":", "shapes": []}]})"));
    CHECK(!is_scene(R"({"gravity": {"x": 0}, "body": [{"shape": 1}]})"));
}

TEST_CASE("the index of globs misses none that matches", "[scene]") {
    std::mt19937 random(GENERATE(1U, 2U, 3U));
    const auto draw = [&](std::string_view letters) {
        std::string text(1 + random() % 5, ' ');
        for (char& letter : text) letter = letters[random() % letters.size()];
        return text;
    };
    std::vector<std::string> globs(300);
    PatternIndex index;
    for (std::uint32_t i = 0; i < globs.size(); ++i) index.add(globs[i] = draw("aab1#**?[]!"), i);
    std::size_t matches = 0;
    for (std::size_t trial = 0; trial < globs.size(); ++trial) {
        const std::string name = trial % 4 == 0 ? globs[trial] : draw("aab11#]");
        const std::vector<std::uint32_t> found = index.candidates(name);
        for (std::uint32_t i = 0; i < globs.size(); ++i) {
            if (!matches_name(globs[i], name)) continue;
            CAPTURE(globs[i], name);
            REQUIRE(std::ranges::binary_search(found, i));
            ++matches;
        }
    }
    CHECK(matches > 1000);
}

TEST_CASE("bodies heaped in one place are refused only if too many pairs can collide", "[scene]") {
    const auto [text, expected] = GENERATE(table<std::string, std::string>({
        {"bodies: [{shape: ball, repeat: {count: 2000000}}]",
         "'ball#.*, 'ball#.* at .0, 0., which passes .* / give `repeat` an `offset`.* 2000000 "
         "copies"},
        {"bodies: [{shape: crate, sensor: true, repeat: {count: [60, 60], offset: [1e-3, 1e-3]}}]",
         "'crate#.* / give `repeat` a larger `offset`.*"},
        {"bodies: [{shape: crate, type: static, repeat: {count: 30000}},\n"
         "  {shape: ball, collides_with: [1], repeat: {count: 200}}]",
         "'(crate|ball)#.*, 'ball#.*"},
        {"bodies: [{shape: ball, repeat: {count: 1000}}]", "accepted"},
        {"bodies: [{shape: ball, repeat: {count: [100, 100], offset: [0.9, 0.9]}}]", "accepted"},
        {"bodies: [{shape: ball, position: [9e8, 9e8], repeat: {count: [70, 70], offset: [1, 1]}}]",
         "accepted"},
        {"bodies: [{shape: ball, type: static, repeat: {count: 9000}}, {shape: ball}]", "accepted"},
        {"bodies: [{shape: ball, belongs_to: [2], repeat: {count: 9000}},\n"
         "  {shape: ball, belongs_to: [3], collides_with: [2], repeat: {count: 9000}}]",
         "accepted"},
        {"filters: {t: {sub_groups: 2}}\n"
         "bodies: [{shape: ball, filter: {table: t, group_id: 1}, repeat: {count: 9000}}]",
         "accepted"},
        {"view: map\nbodies: [{shape: ball, type: static, height: 1, repeat: {count: 30000}},\n"
         "  {shape: ball, elevation: 1, repeat: {count: 200}}]",
         "accepted"},
    }));
    const Result<Scene> scene = built(shapes + text);
    std::string said = scene ? "accepted" : "";
    if (!scene) {
        for (const Finding& finding : scene.error().findings)
            said += finding.message + " / " + finding.help;
    }
    CAPTURE(text, said);
    CHECK(std::regex_match(said, std::regex(expected)));
}

TEST_CASE("each mistake gets one finding, at its place", "[scene]") {
    const auto [text, expected] = GENERATE(table<std::string, std::string>({
        {"gravty: [0, 1]", "unknown-key gravty"},
        {"seed: 1\nseed: 2", "duplicate-key seed"},
        {"version: 2\nnews: 1", "unsupported 2"},
        {"version: 0x2\nnews: 1", "unsupported 0x2"},
        {"version: 0", "bad-value 0"},
        {"rate: 0\nsteps: -1", "bad-value 0, bad-value -1"},
        {"steps: 1\nduration: 2", "bad-value 2"},
        {"gravity: 10", "bad-value 10"},
        {"view: map\ngravity: [0, -10]", "bad-value [0"},
        {"view: top\ngravity: 10\nterrain: {heights: [[0]]}", "bad-value top"},
        {"veiw: map\nbodies: [{shape: ball, height: 2}]", "unknown-key veiw"},
        {"bodies: {shape: ball}", "bad-value {shape"},
        {"bodies: [{shape: ball, position: (1, 2)}]", "bad-value (1"},
        {"bodies: [{shape: ball, angle: 90}]", "warning degrees 90"},
        {"bodies: [{shape: ball, angle: 90}] # shapekit: allow degrees", ""},
        {"bodies:\n- {shape: ball}\n-\n", "bad-value -"},
        {"bodies: [3]", "bad-value 3"},
        {"bodies: [{name: a}]", "bad-value {name"},
        {"bodies: [{shap: ball}]", "unknown-key shap"},
        {"bodies: [{shape: bal}]", "unknown-name bal"},
        {"bodies: [{shape: ball, mass: 0}]", "bad-value 0"},
        {"bodies: [{shape: ball, type: static, mass: 0}]", ""},
        {"bodies: [{shape: ball, type: statc, mass: 0}]", "bad-value statc"},
        {"bodies: [{shape: ball, mass: 1, density: 2}]", "bad-value 2"},
        {"bodies: [{shape: ball, restitution: 1.5, friction: .nan}]",
         "bad-value 1.5, non-finite .nan"},
        {"bodies: [{shape: ball, position: [2e9, 0]}, {shape: ball}]", "limit 2e9"},
        {"bodies: [{shape: ball, type: static, velocity: [1, 0]}]", "warning bad-value [1"},
        {"bodies: [{shape: ball, elevation: 1}]", "warning bad-value 1"},
        {"bodies: [{name: a, shape: ball}, {name: a, shape: ball}]", "duplicate-key a"},
        {"bodies: [{name: a#1, shape: ball}, {name: a, shape: ball, repeat: {count: 2}}]",
         "duplicate-key a"},
        {"view: map\nbodies: [{name: terrain, shape: ball}]", "duplicate-key terrain"},
        {"bodies: [{shape: ball, repeat: {count: [0, 1]}}]", "bad-value 0"},
        {"bodies: [{shape: ball, repeat: {count: 3, offset: [1e9, 0]}}]", "limit {count"},
        {"x-a: &a {shape: ball, mass: -1}\nbodies: [*a, *a, {<<: *a}]", "bad-value -1"},
        {"bodies: [{shape: ball, belongs_to: [0, 17], collides_with: 3}]",
         "bad-value 0, bad-value 17, bad-value 3"},
        {"filters: {t: {sub_groups: 2, disabled: [[1, 1], [0, 2]]}}", "bad-value [1, bad-value [0"},
        {"filters: {t: {sub_groups: 2}}\nbodies: [{shape: ball, filter: {table: t, sub_group: 2}}]",
         "bad-value 2"},
        {"filters: {t: {sub_groups: x}}\nbodies: [{shape: ball, filter: {table: t, sub_group: 2}}]",
         "bad-value x"},
        {"filtres: {t: {}}\nbodies: [{shape: ball, filter: {table: t}}]", "unknown-key filtres"},
        {"bodies: [{shape: ball, actions: [{at: 1}]}]", "bad-value {at"},
        {"bodies: [{shape: ball, actions: [{at: 1, forse: [1, 0]}]}]", "unknown-key forse"},
        {"bodies: [{shape: ball, actions: [{at: 2, until: 1, walk: 1}]}]", "bad-value 1"},
        {"bodies: [{shape: ball, actions: [{fire: gun}, {on_hit: lava, jump: 1}]}]",
         "unknown-name gun, unknown-name lava"},
        {"bodies: [{shape: ball, actions: [{on_hit: lava*, remove: true}]}]",
         "warning unknown-name lava*"},
        {"bodies: [{nme: a, shape: ball}]\nemitters: [{name: e, from: a}]", "unknown-key nme"},
        {"emitters: [{name: e, from: a}, {name: e}]", "unknown-name a, duplicate-key e"},
        {"emitters: [{name: e, region: [1, 0, 0, 1], reaction: boom}]",
         "bad-value [1, bad-value boom"},
        {"terrain: {points: [[0, 0], [2, 0], [1, 1]]}", "bad-value [1"},
        {"terrain: {heights: [[0]]}", "bad-value [[0"},
        {"view: map\nterrain: {heights: [[0, 1], [2]]}", "bad-value [2"},
        {"view: map\nterrain: {image: none.png}", "missing-file none.png"},
        {"expect: [{touch: [a, b*]}]", "unknown-name a, unknown-name b*"},
        {"expect: [{by: 1}, {tuoch: 1}, {max_depth: 1, by: 2}]",
         "bad-value {by, unknown-key tuoch, bad-value 2"},
        {"bodies: [{shape: ball}]\nexpect: [{inside: ball}]", "bad-value {inside"},
        {"grid: {size: [0, 1]}", "bad-value [0"},
    }));
    CAPTURE(text);
    CHECK(flaws_of(shapes + text) == expected);
}

TEST_CASE("a fault in a shape is not held against the bodies that use it", "[scene]") {
    const auto [text, expected] = GENERATE(table<std::string, std::string>({
        {"shapes: {a: none.shape}", "missing-file none.shape"},
        {"shapes: {a: /dev/zero}", "missing-file /dev/zero"},
        {"shapes: {a: circle 1 0 0}", "missing-file circle"},
        {"shapes: {a: {txet: circle 1 0 0}}", "unknown-key txet"},
        {"shapes: {a: {}}", "bad-value {"},
        {"shapes: [a]", "bad-value [a"},
        {"shaeps: {a: b}", "unknown-key shaeps"},
        {"shapes: {}\nshapes: {a: b}", "duplicate-key shapes"},
        {"shapes: {a: {text: \"circle 1 0 0\\ncirle 1 0 0\"}}", "syntax cirle"},
        {"shapes:\n  a:\n    text: |\n      circle 1 0 0\n      sphere 1 0 0", "syntax sphere"},
    }));
    CAPTURE(text);
    CHECK(flaws_of(text + "\nbodies: [{shape: a}, {shape: a}]") == expected);
}

TEST_CASE("bodies that start deep inside others get a warning each", "[scene]") {
    const auto [text, count] = GENERATE(table<std::string, std::size_t>({
        {"bodies: [{shape: crate}, {shape: ball, position: [0.5, 0]}]", 1},
        {"bodies: [{shape: crate, position: [1e8, 0]}, {shape: ball, position: [100000000.5, 0]}]",
         1},
        {"bodies: [{shape: crate}, {shape: ball, position: [0.95, 0]}]", 0},
        {"bodies: [{shape: ball}, {shape: crate, type: static}, {shape: ball}]", 2},
        {"bodies: [{shape: crate, type: static}, {shape: ball, type: kinematic}]", 0},
        {"bodies:\n- {shape: crate}\n- {shape: ball} # shapekit: allow starts-overlapping", 0},
        {"bodies: [{shape: crate, sensor: true}, {shape: ball}]", 0},
        {"bodies: [{shape: crate, belongs_to: [2]}, {shape: ball}]", 0},
        {"bodies: [{shape: crate, repeat: {count: 3000}}]", 1},
        {"view: map\nbodies: [{shape: crate}, {shape: ball, elevation: 1}]", 0},
        {"view: map\nterrain: {heights: [[1]]}\nbodies: [{shape: crate}, {shape: ball, elevation: "
         "1}]",
         1},
    }));
    CAPTURE(text);
    const Findings findings = *validate_scene(shapes + text, "a.yaml");
    CHECK(findings.size() == count);
    for (const Finding& finding : findings) CHECK(finding.rule == Rule::starts_overlapping);
    const CheckOptions quiet{.severities = {{Rule::starts_overlapping, Severity::off}}};
    CHECK(validate_scene(shapes + text, "a.yaml", quiet)->empty());
}

TEST_CASE("files are found from the scene, repaired to run and judged to validate", "[scene]") {
    const test::TempFolder folder;
    folder.write("art/cw.shape", "poly 3 0 0 1 1 0  0 0  0 1  1 0\n");
    const std::string text =
        "shapes: {a: ../art/cw.shape, b: {file: ..\\art\\cw.shape, scale: 2}}\n"
        "bodies: [{shape: a}, {shape: b, position: [5, 0]}]";
    const std::string path = folder.write("levels/a.yaml", text);
    const Scene scene = *load_scene(path);
    CHECK(measure(scene.body(1).shape).area == 2);
    REQUIRE(scene.findings().size() == 1);
    CHECK(scene.findings()[0].severity == Severity::warning);
    CHECK(scene.findings()[0].location.file == folder.path("art/cw.shape"));
    CHECK(flaws_of(text, path) == "winding poly");
    CHECK(load_scene(path, {.y_axis = YAxis::down})->findings().empty());
    CHECK(load_scene(folder.path("none.yaml")).error().code == Errc::io);
    CHECK(flaws_of("shapes: {self: a.yaml}", path) == "bad-value a.yaml");
}

TEST_CASE("a body of a pack is taken by name, with its material", "[scene]") {
    const test::TempFolder folder;
    std::string pack = "version: 1\nbodies:\n";
    std::string text = "shapes:\n";
    for (int i = 1; i <= 6; ++i) {
        pack += fmt::format(
            "- {{name: b{0}, friction: {0}, shapes: [{{type: circle, radius: {0}}}]}}\n", i);
        text += fmt::format("  s{0}: {{file: pack.shape.yaml, body: b{0}}}\n", i);
    }
    folder.write("pack.shape.yaml", pack);
    const std::string path =
        folder.write("a.yaml", text + "bodies: [{shape: s6}, {shape: s2, friction: 0}]");
    const Scene scene = *load_scene(path);
    CHECK(scene.body(0).shape.pieces()[0].radius == 6);
    CHECK(scene.body(0).friction == 6);
    CHECK(scene.body(1).shape.pieces()[0].radius == 2);
    CHECK(scene.body(1).friction == 0);
    CHECK(flaws_of("shapes: {a: pack.shape.yaml}", path) == "bad-value pack.shape.yaml");
    CHECK(flaws_of("shapes: {a: {file: pack.shape.yaml, body: b9}}", path) == "unknown-name b9");
}

TEST_CASE("saved filter tables and height images are read", "[scene]") {
    const test::TempFolder folder;
    GroupFilterTable saved = *GroupFilterTable::create(4);
    REQUIRE(saved.disable(0, 3));
    folder.write("doll.bin", saved.save());
    folder.write("short.bin", saved.save().substr(0, 12));
    const std::vector<std::uint8_t> pixels{0, 0, 0, 255, 255, 255, 51, 51, 51, 255, 0, 0};
    const std::string png = *encode_rgb_png(pixels, 2);
    folder.write("hill.png", png);
    const std::string path = folder.write("a.yaml", shapes + R"(view: map
terrain: {image: hill.png, max_height: 15}
filters: {doll: {file: doll.bin}}
bodies: [{shape: ball, filter: {table: doll}}])");
    const Scene scene = *load_scene(path);
    CHECK(scene.settings().terrain.height_map.heights == std::vector<double>{0, 15, 3, 5});
    CHECK(dynamic_cast<const GroupFilterTable&>(*scene.body(0).filter.table).save() ==
          saved.save());
    CHECK(flaws_of("filters: {doll: {file: short.bin}}", path) == "corrupt short.bin");
    for (std::size_t size = 0; size < png.size(); ++size) {
        CHECK(decode_grey_png(png.substr(0, size), "a.png").error().findings[0].rule ==
              Rule::corrupt);
    }
}

TEST_CASE("overrides change one place, and leave the file for the next build", "[scene]") {
    const SceneFile file = *SceneFile::parse(shapes + R"(units_per_meter: 2
duration: 1
bodies:
  - {name: a.b, shape: ball, velocity: &v [1, 2], density: 3}
  - {name: c1, shape: ball, velocity: *v}
  - {shape: crate, repeat: {count: 2}})",
                                             "a.yaml");
    const std::vector<Override> overrides{{"bodies.a.b.velocity.x", "10"},
                                          {"bodies.a.b.mass", "4"},
                                          {"bodies.c*.friction", "0"},
                                          {"bodies.2.position.y", "7"},
                                          {"gravity.x", "1"},
                                          {"steps", "5"},
                                          {"shapes.ball.scale", "2"},
                                          {"bodies.c1.position", "[8, 9]"}};
    const Scene scene = *file.build(overrides);
    CHECK(scene.body(0).velocity == Vec2{10, 2});
    CHECK(scene.body(1).velocity == Vec2{1, 2});
    CHECK(scene.body(0).mass == 4);
    CHECK(scene.body(0).friction == 0.6);
    CHECK(scene.body(1).friction == 0);
    CHECK(scene.body(3).friction == 0);
    CHECK(scene.body(3).pose.position == Vec2{0, 7});
    CHECK(scene.body(1).pose.position == Vec2{8, 9});
    CHECK(scene.settings().gravity == Vec2{1, -20});
    CHECK(scene.steps() == 5);
    CHECK(scene.body(0).shape.pieces()[0].radius == 1);
    CHECK(file.build()->body(0).velocity == Vec2{1, 2});
}

TEST_CASE("an override that is at fault is the caller's error", "[scene]") {
    const auto [key, value, cause] = GENERATE(table<std::string, std::string, std::string>({
        {"bodies.bal.mass", "1", "did you mean 'ball'?"},
        {"bodies.ball.mas", "1", "unknown key 'mas'"},
        {"bodies.ball.mass", "-1", "must be above 0"},
        {"bodies.ball.mass", "", "has no value"},
        {"bodies.ball.position.z", "1", "there is no 'z' in 'position'"},
        {"bodies.ball.name.x", "1", "is one value"},
        {"shapes.crat.scale", "2", "did you mean 'crate'?"},
        {"gravity", "[1,", "closing"},
        {"a..b", "1", "joined by dots"},
    }));
    CAPTURE(key, value);
    const Result<Scene> scene =
        built(shapes + "bodies: [{name: ball, shape: ball, position: [0, 0]}]", {{key, value}});
    REQUIRE(!scene);
    CAPTURE(scene.error().message);
    CHECK(scene.error().code == Errc::invalid_argument);
    CHECK(scene.error().message.find(cause) != std::string::npos);
}

TEST_CASE("globs match names and their numbered copies", "[scene]") {
    for (const char* pattern :
         {"wäll#12", "wäll", "w?ll", "*", "w*l#?2", "[a-z]äll#[!2]*", "*#12"}) {
        CHECK(matches_name(pattern, "wäll#12"));
    }
    for (const char* pattern : {"", "wäl", "wäll#1", "w??ll", "[!w]*", "*3", "[w"}) {
        CHECK(!matches_name(pattern, "wäll#12"));
    }
    CHECK(matches_name("a[1]", "a[1]"));
    CHECK(!matches_name("*a*a*a*a*a*a*a*a*a*a*a*a*b", std::string(200, 'a')));
}

TEST_CASE("the schema and the manual have every key of a scene", "[scene]") {
    using Keys = std::span<const std::string_view>;
    namespace keys = scene_keys;
    const Document schema = *Document::parse(
        test::file_bytes(test::source_path("lib/schemas/scene.schema.json")), "schema");
    std::string manual = test::file_bytes(test::source_path("man/shapekit-scene.5")) +
                         test::file_bytes(test::source_path("man/shapekit-joints.5")) +
                         test::file_bytes(test::source_path("man/shapekit-levels.7"));
    std::ranges::replace(manual, '\n', ' ');
    const std::vector<std::pair<std::string_view, Keys>> parts{{"", keys::top},
                                                               {"terrain", keys::terrain},
                                                               {"grid", keys::grid},
                                                               {"shape", keys::shape},
                                                               {"part", keys::part},
                                                               {"level", keys::level},
                                                               {"table", keys::table},
                                                               {"filter", keys::filter},
                                                               {"repeat", keys::repeat},
                                                               {"turn", keys::turn},
                                                               {"launch", keys::launch},
                                                               {"path", keys::path},
                                                               {"body", keys::body},
                                                               {"action", keys::action},
                                                               {"emitter", keys::emitter},
                                                               {"expectation", keys::expectation},
                                                               {"joint", keys::joint},
                                                               {"motor", keys::motor},
                                                               {"spring", keys::spring}};
    for (const auto& [part, words] : parts) {
        const Node properties =
            (part.empty() ? schema.root() : schema.root()["$defs"][part])["properties"];
        CAPTURE(part);
        CHECK(properties.size() == words.size());
        for (const std::string_view key : words) {
            CAPTURE(key);
            CHECK(static_cast<bool>(properties[key]));
            const auto has = [&](std::string_view lead) {
                return manual.find(fmt::format("{} {} ", lead, key)) != std::string::npos;
            };
            CHECK((has("Cm") || has(" ,")));
        }
    }
}

}  // namespace
}  // namespace shapekit
