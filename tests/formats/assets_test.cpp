#include <shapekit/physics_shape.h>
#include <shapekit/settings.h>

#include <fmt/core.h>

#include <bit>
#include <numbers>
#include <random>

#include "base/hash.h"
#include "base/numbers.h"
#include "base/unicode.h"
#include "support/catch.h"
#include "support/findings.h"
#include "support/folder.h"

namespace shapekit::test {
namespace {

using namespace std::string_literals;

constexpr std::string_view published =
    "circle 5.0 0.0 0.0\nbox 5.0 5.0 0.0 0.0 1.0 1.0 0.0\n"
    "poly 3 0.0 0.0 1.0 1.0 0.0 -1.0 -1.0 0.0 1.0 1.0 1.0\n";

Asset asset_of(std::string_view content, const LoadOptions& options = {}) {
    return read_asset(content, "test.shape", options)->asset;
}

std::string written(const Asset& asset, std::string_view format) {
    return write_asset(asset, format)->content;
}

Asset everything() {
    const Placement odd{{-0.0, 1e-7}, {-1, 1.0 / 3}, std::numbers::pi};
    return {{{.name = "no: \"#1\"\n../é",
              .shapes = {Circle{0.1, {5e-324, -1e9}}, Box{{2, 3}, odd},
                         Polygon{{{0, 0}, {0, 1}, {1, 0}}, odd}},
              .pose = {{1, 2}, 3},
              .type = BodyType::fixed,
              .material = {.density = 2, .sensor = false},
              .shape_materials = {{}, {.friction = 0, .restitution = 1}, {.sensor = true}}},
             {.name = "null", .shapes = {Circle{1}}}},
            YAxis::down,
            12};
}

/// A `.shapeb` with one value changed and its checksum made right again.
std::string with_value(std::string file, std::size_t at, std::uint64_t value, std::size_t size) {
    for (std::size_t i = 0; i < size; ++i) file[at + i] = static_cast<char>(value >> 8 * i);
    const std::size_t end = file.size() - 8;
    if (at == end) return file;
    return with_value(file, end, hash_bytes(std::as_bytes(std::span(file).first(end))), 8);
}

}  // namespace

TEST_CASE("text is read as people type and save it", "[formats]") {
    const std::string plain = "circle 0.5 -1 0.001\npoly 3 0 0 1 1 0 0 0 1 0 0 1\n";
    const std::vector<std::string> forms{
        "CIRCLE .5 −1 1e-3 Poly 3.0 +0 0 1.0f 1F 0 0 0 1. 0 0 1",
        "# a\r\ncircle 0.5 -1 0.001// b\r\npoly 3\r\n\t0 0 1 1 0#c\r0 0\r1 0\r0 1\r",
        "circle(0.5, -1, 0.001)\npoly 3 [0, 0] [1, 1] 0 {(0,0), (1,0), (0,1)}",
        "circle,0.5,-1,0.001\npoly 3 0 0 1 1 0 (0,0) (1,0) (0,1)",
        "circle\u00A00.5\u202F-1\2400.001 # caf\xE9\n\uFEFFpoly 3 0 0 1 1 0 0,0,1,0,0,1",
        encode_text(plain, Encoding::utf8_bom),
        encode_text(plain, Encoding::utf16le),
        encode_text(plain, Encoding::utf16be)};
    const CheckOptions strict{.severities = {{Rule::extension, Severity::warning}}};
    CHECK(findings_in(plain, strict).empty());
    for (const std::string& form : forms) {
        CAPTURE(form);
        CHECK(written(asset_of(form), "shape") == plain);
        CHECK(contains(rules_of(findings_in(form, strict)), "extension"));
    }
}

TEST_CASE("each misprint is one finding, where it is", "[formats]") {
    const std::vector<std::array<const char*, 3>> cases{
        {"cirle 1 0 0\nbx 1 1 0 0 1 1 0", "1:1:syntax 2:1:syntax", "'cirle'"},
        {"circle 1 0\ncircle 1 0 0", "1:1:syntax", "takes 3 numbers"},
        {"circle 1 0 0 4", "1:14:syntax", "has 4"},
        {"circle 1 0 0\n1 2 3\n4 5 6", "2:1:syntax", "no shape"},
        {"circle 1 0\npolly 3 0 0 1 1 0\n0 0 1 0 0 1", "1:1:syntax 2:1:syntax", "takes 3"},
        {"#é\r\ncircle\u00A01 O 0", "2:10:syntax", "'O' is not"},
        {"/* a\n box 1 */ circle 0 0 0", "1:1:syntax 2:11:non-positive-size", "'/*'"},
        {"poly 3 0 0 1 1 0\n/* one\nsecond\nthird */\n0 0 1 0 0 1", "2:1:syntax", "'/*'"},
        {"circle r x y", "1:8:syntax", "'r'"},
        {"box 1.2.3 1 0 0 1 1 0x", "1:5:syntax 1:21:syntax", "1.2.3"},
        {"circle 1 0 0 the box is red", "1:14:syntax", "'the'"},
        {"circle 1,5 0 0", "1:9:syntax", "decimal comma"},
        {"circle 1,5 0", "1:9:syntax", "decimal comma"},
        {"poly 3 0 0 1 1 0 0,0 1,0 0,1", "1:19:syntax", "decimal comma"},
        {"poly 4 0 0 1 1 0 0 0 1 0 0 1\ncircle 0 0 0", "1:1:vertex-count 2:1:non-positive-size",
         "has 3"},
        {"poly 3 0 0 1 1 0 0 0 1 0 1 1 0 1", "1:1:vertex-count", "has 4"},
        {"poly 3.5 0 0 1 1 0 0 0 1 0 0 1 5", "1:1:vertex-count", "left over"},
        {"poly 99999999999999999999 0 0 1 1 0", "1:1:vertex-count", "has 0"},
        {"poly 3 0 0", "1:1:syntax", "6 numbers"},
        {"<?xml?>\n<map>\n<layer>", "3:7:syntax", "not valid XML"},
        {"<?xml?>\n<html>\n<body>", "0:0:unsupported", "XML of some other kind"},
        {" \n", "1:1:empty", "no shapes"},
    };
    for (const auto& [text, places, part] : cases) {
        CAPTURE(text);
        const Findings findings = findings_in(text);
        REQUIRE(places_of(findings) == places);
        CHECK(contains(findings[0].message, part));
    }
    CHECK(findings_in("cirle 1 0 0")[0].help == "did you mean 'circle'?");
}

TEST_CASE("the quick reader agrees with the careful one on any word", "[formats]") {
    std::mt19937 random(1);
    const std::string_view letters = "0123456789012345..--+ef/:\x01\xB0";
    const std::string after = " 0\ncircle 2 0 0 # Room for the quick reader to look ahead.";
    for (int i = 0; i < 40'000; ++i) {
        std::string word;
        for (std::size_t size = 1 + random() % 10; size > 0; --size)
            word += letters[random() % (i % 2 == 0 ? letters.size() : 18)];
        const std::optional<double> number = parse_number(word);
        const auto read = read_asset(fmt::format("circle 1 {}{}", word, after), "test.shape");
        if (!read && (!number || std::abs(*number) > 1e9)) continue;
        if (!read || !number) FAIL(word);
        const double x = std::get<Circle>(read->asset.bodies[0].shapes[0]).center.x;
        if (std::bit_cast<std::uint64_t>(x) != std::bit_cast<std::uint64_t>(number.value_or(1)))
            FAIL(word);
    }
    SUCCEED();
}

TEST_CASE("a large file gives the same findings on any number of threads", "[formats]") {
    std::string text;
    std::string expected;
    for (int line = 1; line <= 90'000; line += 2) {
        text += fmt::format("poly 3 {} 0 1 1 0 # box 1\n0 0 {} 0 0 1\n", line,
                            line % 9001 == 1 ? -1 : 1);
        if (line % 9001 == 1) expected += fmt::format("{}:1:winding ", line);
    }
    text += "poly 3 3 0 1 1 0 0 0 1 0 0 1\ncirle";
    for (const int threads : {1, 2}) {
        CHECK(places_of(*validate_content(text, "f", {}, threads)) ==
              expected + "90001:1:duplicate-shape 90002:1:syntax");
    }
}

TEST_CASE("a large body loads whole and in order, on any number of threads", "[formats]") {
    Asset asset{{{"test"}}};
    for (int i = 0; i < 70'000; ++i) asset.bodies[0].shapes.emplace_back(Circle{1, {1.0 * i, 0}});
    asset.bodies[0].shapes[69'000] = Polygon{{{0, 0}, {2, 1}, {4, 0}, {2, 4}}};
    const auto in_place = [](const Piece& piece) {
        return piece.shape ==
               (piece.is_circle() ? static_cast<std::size_t>(piece.center.x) : 69'000);
    };
    for (const char* format : {"shape", "shapeb"}) {
        const std::string file = written(asset, format);
        for (const int threads : {1, 2}) {
            const Compound compound =
                load_content(file, "f", {.threads = threads})->bodies[0].compound;
            CHECK(compound.pieces().size() == 70'001);
            CHECK(std::ranges::all_of(compound.pieces(), in_place));
            CHECK((asset_of(file, {.check = {.severities = {{Rule::concave, Severity::off}}},
                                   .threads = threads}) == asset));
        }
    }
}

TEST_CASE("every format gives back every bit", "[formats]") {
    const Asset asset = everything();
    for (const FormatInfo& format : formats()) {
        if (!format.native) continue;
        CAPTURE(format.name);
        if (!format.many_bodies) continue;
        const Asset back = asset_of(written(asset, format.name));
        CHECK(back == asset);
        CHECK(written(back, "shapeb") == written(asset, "shapeb"));
        CHECK(asset_of(written(asset, format.name), {.body = "null"}).bodies ==
              std::vector{asset.bodies[1]});
        const Error error = read_asset(written(asset, format.name), "f", {.body = "nul"}).error();
        CHECK(error.findings.at(0).help == "did you mean 'null'?");
    }
    CHECK(write_asset(asset, "shape").error().code == Errc::invalid_argument);
    const Written text = *write_asset({{asset.bodies[0]}}, "shape");
    CHECK(asset_of(text.content, {.check = {.y_axis = YAxis::down}}).bodies[0].shapes ==
          asset.bodies[0].shapes);
    CHECK(text.left_out == LeftOut{{"body type", 1}, {"material", 3}, {"pose", 1}});
    CHECK_FALSE(write_asset({{asset.bodies[1], asset.bodies[1]}}, "json"));
    CHECK_FALSE(write_asset({{{"a", {Circle{HUGE_VAL}}}}}, "json"));
}

TEST_CASE("a shapeb is laid out as the manual says", "[formats]") {
    const std::string zero(8, '\0');
    const std::string file = written({{{"ab", {Circle{1, {2, 0}}}}}}, "shapeb");
    CHECK(
        file.substr(0, file.size() - 8) ==
        "\x89SHPB\r\n\x1A\1\0\0\0\0\0\x08\0\x80\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0\x28\0\0\0\0\0\0\0"s +
            "\2\0\0\0ab\0\0\1\0\0\0\0\0\0\0"s + zero + zero + zero + zero + zero +
            "\0\0\0\0\0\0\xF0\x3F\0\0\0\0\0\0\0\x40"s + zero);
    CHECK(with_value(file, 0, 0x89, 1) == file);
}

TEST_CASE("a shapeb that is cut short or changed anywhere is refused", "[formats]") {
    const std::string file = written(everything(), "shapeb");
    for (std::size_t at = 0; at < file.size(); ++at) {
        CAPTURE(at);
        REQUIRE(rules_of(*validate_content(file.substr(0, at), "a.shapeb")) == "corrupt");
        for (const int flip : {0x01, 0x80, 0xFF}) {
            std::string changed = file;
            changed[at] = static_cast<char>(changed[at] ^ flip);
            const bool later = at >= 8 && at < 12 && (at != 8 || flip != 1);
            REQUIRE(rules_of(*validate_content(changed, "-")) ==
                    (later ? "unsupported" : "corrupt"));
            // With a checksum that fits, it may be another sound file, but never a crash.
            REQUIRE(
                validate_content(with_value(file, std::min(at, file.size() - 9), 0xFF, 1), "-"));
        }
    }
    CHECK(rules_of(findings_in(file + "x")) == "corrupt");
    CHECK(contains(findings_in(with_value(file, 8, 3, 4))[0].message, "later version 3"));

    const std::string small = written({{{"ab", {Circle{1}}}}}, "shapeb");
    CHECK(rules_of(findings_in(with_value(small, 24, 1ULL << 61U, 8))) == "limit");
    CHECK(rules_of(findings_in(with_value(small, 48, 0xFFFFFFFF, 4))) == "limit");
    CHECK(rules_of(findings_in(with_value(small, 88, 0xFFFFFFFE, 4))) == "corrupt");
    CHECK(findings_in(with_value(small, 96, 0, 8))[0].message ==
          "body 'ab', shape 0: the radius is 0");
}

TEST_CASE("assets in JSON and YAML have each fault at its place", "[formats]") {
    CHECK(places_of(findings_in(R"(version: 1
bodies:
  - name: a
    type: Statik
    shapes:
      - {type: circle, raduis: 1}
      - {type: circel, radius: 1}
      - {type: box, size: [1, 0], size: [1, 1]}
      - {type: poly, vertices: [0, 0, 1, 0, 0, 1]}
      - {type: poly, vertices: [[0, 0], [0, 1], [1, 0]]}
      - {type: poly, vertices: [[0, 0], [0, 2], [1, 0]]}  # shapekit: allow winding
      - {type: circle, radius: .nan, friction: -1}
      - 7
  - {name: a, shapes: []}
)")) == "4:11:bad-value 6:24:unknown-key 7:16:bad-value 8:9:non-positive-size 8:35:duplicate-key "
        "9:33:bad-value 10:9:winding 12:9:non-finite 12:48:bad-value 13:9:bad-value 14:5:empty "
        "14:12:duplicate-key");
    CHECK(rules_of(findings_in(R"({"version": 3, "bodies": 1, "new": 1})")) == "unsupported");
    CHECK(rules_of(findings_in(R"({"name": "a package", "version": "1.0.0"})")) == "unsupported");
    CHECK(rules_of(findings_in(R"({"version": 1, "bodies": []})")) == "empty");
    CHECK(rules_of(findings_in(R"({"version": 1, "bodies": [)")) == "syntax");
    CHECK(rules_of(findings_in("{y_axis: donw, bodies: [{name: a, shapes: [{type: poly, vertices: "
                               "[[0, 0], [0, 1], [1, 0]]}]}]}")) == "bad-value");

    const std::string clean =
        "bodies: [{name: a, type: static, shapes: [{type: circle, radius: 1}, {type: circle, "
        "radius: 1, sensor: true}]}]";
    const std::string typed =
        "# x\r\nbodies:\r\n- name: a\r\n  type: Static\r\n  shapes:\r\n  - &c {type: Circle, "
        "radius: '1'}\r\n  - {<<: *c, sensor: yes}\r\n";
    CHECK(findings_in(clean).empty());
    CHECK(asset_of(encode_text(typed, Encoding::utf16le)) == asset_of(clean));
}

TEST_CASE("assets are fixed in place", "[fix]") {
    const std::string dart = "[[0, 0], [2, 1], [4, 0], [2, 4]]";
    const std::string block = R"(# keep
bodies:
- name: a
  shapes:
  - type: poly  # keep
    vertices: [[0, 0], [2, 1], [4, 0], [2, 4]]
    friction: 0.5
  - type: circle
    radius: 1
  - type: circle  # keep
    radius: 1
)";
    std::string windows;
    for (const char c : block) windows += c == '\n' ? "\r\n"s : std::string(1, c);
    const std::vector<std::string> files{block,
                                         windows,
                                         R"(bodies:
- name: a # keep
  shapes:
  - type: poly
    vertices:
    - - 0
      - 0 # keep
    - [2, 1]
    - {x: 4, y: 0}
    - [2, 4] # keep)",
                                         R"(bodies: # keep
- name: a
  shapes: &all [{type: poly, vertices: [[0, 0], [2, 1], [4, 0], [2, 4]]},
                &c {type: circle, radius: 1}, *c]  # keep
- {name: b, shapes: *all} # keep
)",
                                         R"(bodies: # keep
- name: a # keep
  shapes:
  - &p {type: poly, vertices: &v [[0, 0], [0, 1], [1, 0]]} # keep
- {name: b, shapes: [*p, {type: poly, vertices: *v, angle: 1}]}
)",
                                         R"({"bodies": [{"name": "keep keep keep", "shapes": [
  {"type": "poly", "vertices": [[0, 0], [2, 1], [4, 0], [2, 4]], "sensor": true},
  {"type": "circle", "radius": 1},
  {"type": "circle", "radius": 1}
]}]})"};
    for (const std::string& file : files) {
        CAPTURE(file);
        const Fixed fixed = *fix_content(file, "f");
        CAPTURE(fixed.content);
        CHECK(fixed.repaired > 0);
        CHECK(findings_in(fixed.content).empty());
        CHECK(asset_of(fixed.content) == read_asset(file, "f", {}, Repair::fixable)->asset);
        CHECK(contains(std::string_view(fixed.content)
                           .substr(fixed.content.find("keep", fixed.content.find("keep") + 1) + 1),
                       "keep"));
        CHECK(contains(fixed.content, "\r") == contains(file, "\r"));
    }
    const std::string shared = fmt::format(
        "bodies:\n- {{name: a, shapes: [{{type: poly, vertices: &v {}}}]}}\n- {{name: b, shapes: "
        "[{{type: poly, vertices: *v}}]}}\n",
        dart);
    CHECK(area_of(fix_content(shared, "f")->content) == 6);

    const Asset faulty{{{"a", {Polygon{{{0, 0}, {2, 1}, {4, 0}, {2, 4}}}}}}};
    CHECK(findings_in(fix_content(written(faulty, "shapeb"), "f")->content).empty());
}

TEST_CASE("loading repairs in memory, and counts shapes as written", "[formats]") {
    const Loaded loaded = *load_content(
        "circle 1 9 9\npoly 4 0 0 -1 1 0 0 0 2 1 4 0 2 4\ncircle 1 9 9", "a/b.shape", {.scale = 2});
    const LoadedBody& body = loaded.bodies.at(0);
    CHECK(body.name == "b");
    CHECK(body.shape_count == 3);
    CHECK(places_of(loaded.findings) == "2:1:concave");
    CHECK(loaded.findings[0].severity == Severity::warning);
    std::vector<std::size_t> origins;
    for (const Piece& piece : body.compound.pieces()) origins.push_back(piece.shape);
    CHECK(origins == std::vector<std::size_t>{0, 1, 1, 2});
    CHECK(body.compound.bounds() == Bounds{{-8, 0}, {20, 20}});

    CHECK(rules_of(load_content("circle 0 0 0", "f").error().findings) == "non-positive-size");
    CHECK(rules_of(load_content("circle 1 1e6 0", "f", {.scale = 1e6}).error().findings) ==
          "limit");
    CHECK(load_content("circle 1 0 0", "f", {.scale = 0}).error().code == Errc::invalid_argument);
    CHECK(load_content("circle 1 0 0", "f", {.format = "jsn"}).error().code ==
          Errc::invalid_argument);
    CHECK(load_file("no such file").error().code == Errc::io);
    CHECK_FALSE(read_asset(published, "f"));
}

TEST_CASE("a file of the other axis is mirrored, and stays valid", "[formats]") {
    const std::string file = written(everything(), "shapeb");
    const LoadOptions up{.check = {.y_axis = YAxis::up}};
    CHECK(asset_of(file, up).y_axis == YAxis::up);
    CHECK(!contains(rules_of(findings_in(written(asset_of(file, up), "json"))), "winding"));
    const LoadedBody a = load_content(file, "f")->bodies[0];
    const LoadedBody b = load_content(file, "f", up)->bodies[0];
    CHECK(a.compound.bounds(a.pose).min.x == b.compound.bounds(b.pose).min.x);
    CHECK(a.compound.bounds(a.pose).min.y == -b.compound.bounds(b.pose).max.y);
}

TEST_CASE("merging removes seams and keeps the region", "[formats]") {
    Asset asset{.y_axis = YAxis::down};
    for (const double x : {0, 1, 2})
        asset.bodies.push_back(
            {fmt::format("{}", x), {Box{{1, 1}}}, {{x, 0}}, BodyType::fixed, {.friction = x}});
    asset.bodies[2].shapes.emplace_back(Circle{1, {5, 0}});
    const Merged merged = *merge_bodies(asset, "all");
    const AssetBody& body = merged.asset.bodies.at(0);
    REQUIRE(body.shapes.size() == 2);
    CHECK(body.shapes[0] == Shape{Circle{1, {7, 0}}});
    CHECK(body.type == BodyType::fixed);
    CHECK(merged.left_out == LeftOut{{"material", 4}});
    CHECK(findings_in(written(merged.asset, "json")).empty());
    CHECK_THAT(area_of(written(merged.asset, "json")), WithinRel(3 + std::numbers::pi, 1e-12));
    CHECK_FALSE(merge_bodies({{{"a", {Circle{0}}}}}, "all"));
}

TEST_CASE("settings are read as people save them, or refused with the cause", "[formats]") {
    const TempFolder folder;
    const auto read = [&](const std::string& text) {
        return load_settings(folder.write("s.yaml", text));
    };
    const Settings settings = *read(
        encode_text("y_axis: Down\r\nmax_vertices: '12'\r\ntarget:\tBox2D\r\nscale: .5\r\nexclude: "
                    "old\r\nrules:\r\n  <<: {degrees: Error}\r\n  sliver: false\r\n",
                    Encoding::utf16le));
    CHECK(settings.check.y_axis == YAxis::down);
    CHECK(settings.check.max_vertices == 12);
    CHECK(settings.check.target == Target::box2d);
    CHECK(settings.check.target_scale == 0.5);
    CHECK(settings.exclude == std::vector{"old"s});
    CHECK(settings.check.severities == std::map<Rule, Severity>{{Rule::degrees, Severity::error},
                                                                {Rule::sliver, Severity::off}});
    CHECK(read("# nothing\n"));
    CHECK(places_of(read("y-axis: up\nmax_vertices: 2\nscale: 0\nrules: {slivr: off, syntax: off, "
                         "winding: no}\nscale: 1")
                        .error()
                        .findings) ==
          "1:1:unknown-key 2:15:bad-value 3:8:bad-value 4:9:unknown-name 4:21:bad-value "
          "4:43:bad-value 5:1:duplicate-key");
}

TEST_CASE("the classic loader adds to a shape, or leaves it alone", "[formats]") {
    using namespace classic;
    const TempFolder folder;
    const std::string good = folder.write("good.shape", published);
    PhysicsCompoundShape shape;
    Findings findings;
    REQUIRE(LoadShapeFromFile(good.c_str(), shape, findings));
    CHECK(places_of(findings) == "3:1:winding");
    CHECK(shape[0].data.radius == 5);
    CHECK(shape[1].data.vertex_count == 4);
    CHECK_THAT(measure(*to_compound(shape)).area, WithinRel(25 * std::numbers::pi, 1e-4));
    REQUIRE(LoadShapeFromFile(
        folder.write("dart.shape", "poly 4 0 0 1 1 0 0 0 2 1 4 0 2 4").c_str(), shape));
    CHECK(shape.size() == 5);

    CHECK_FALSE(
        LoadShapeFromFile(folder.write("bad.shape", "circle 1 0 0 circle 0 0 0").c_str(), shape));
    CHECK_FALSE(LoadShapeFromFile(nullptr, shape, findings));
    CHECK(rules_of(findings) == "missing-file");
    CHECK(shape.size() == 5);
    STATIC_REQUIRE((CG_GROUP1 == 1 && CG_GROUP16 == 0x8000 && CG_ALL == 0xFFFF));
}

}  // namespace shapekit::test
