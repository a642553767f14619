#include <shapekit/check.h>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <set>

#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

using nlohmann::json;
using namespace std::string_literals;

constexpr const char* clockwise = "poly 3 0 0 1 1 0 0 0 0 1 1 0\n";
constexpr const char* reversed = "poly 3 0 0 1 1 0 1 0 0 1 0 0\n";
constexpr const char* sliver = "poly 3 0 0 1 1 0 0 0 100 0 50 1\n";

Outcome validate(const TempFolder& folder, std::vector<std::string> arguments,
                 const std::string& input = {}) {
    arguments.insert(arguments.begin(), "validate");
    return run_tool(arguments, {.input = input, .folder = folder.path()});
}

json report_of(const TempFolder& folder, std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--format", "json"});
    return json::parse(validate(folder, arguments).out);
}

/// Each finding as "file:rule".
std::string listing(const TempFolder& folder, const std::vector<std::string>& arguments) {
    const json report = report_of(folder, arguments);
    std::string text;
    for (const json& finding : report["findings"])
        text += fmt::format("{}{}:{}", text.empty() ? "" : " ", finding["file"].get<std::string>(),
                            finding["rule"].get<std::string>());
    return text;
}

}  // namespace

TEST_CASE("a finding shows its place, its line and what to do", "[validate]") {
    const TempFolder folder;
    folder.write("a.shape", "circle 1 0 0\n\t"s + clockwise);
    const Outcome outcome = validate(folder, {"a.shape"});
    CHECK(outcome.code == 1);
    CHECK(outcome.out ==
          "a.shape:2:2: error: the polygon is clockwise with y up [winding]\n"
          "   poly 3 0 0 1 1 0 0 0 0 1 1 0\n"
          "   ^\n"
          "  help: --fix reverses it; if y points down on your screen, use --y-axis down\n");
    CHECK(outcome.err == "Checked 1 file: 1 error, 0 warnings; --fix repairs 1.\n");
    CHECK(validate(folder, {"a.shape", "--y-axis", "down"}).code == 0);

    json report = report_of(folder, {"a.shape"});
    report["findings"][0].erase("help");
    CHECK(report ==
          json::parse(R"({"files": 1, "errors": 1, "warnings": 0, "findings": [{"file": "a.shape",
        "line": 2, "column": 2, "severity": "error", "rule": "winding",
        "message": "the polygon is clockwise with y up", "fixable": true}]})"));
}

TEST_CASE("the exit code tells a faulty input from a run that could not be made", "[validate]") {
    const TempFolder folder;
    CHECK(validate(folder, {"."}).code == 2);
    CHECK(validate(folder, {"-"}, sliver).code == 0);
    CHECK(validate(folder, {"-", "--strict"}, sliver).code == 1);
    CHECK(validate(folder, {"-", "--fix", "--diff"}).code == 2);
    CHECK(validate(folder, {"-", "--config", "none.yaml"}, sliver).code == 2);
    folder.write("a.shape", clockwise);
    const Outcome outcome = validate(folder, {"none.shape", "a.shape"});
    CHECK(outcome.code == 2);
    CHECK(contains(outcome.err, "cannot read none.shape"));
    CHECK(contains(outcome.out, "[winding]"));
}

TEST_CASE("fifty mistakes give fifty findings, and a stray file one", "[validate]") {
    const std::vector<std::pair<std::string, std::string>> mistakes{
        {"cirle {} 0 0", "syntax"},
        {"circle {} 0", "syntax"},
        {"circle {} 0 0 0", "syntax"},
        {"circle {},5 0 0", "syntax"},
        {"box {} 1 0 O 1 1 0", "syntax"},
        {"polygon 3 {} 0 1 1 0 0 0 1 0 0 1", "syntax"},
        {"poly 4 {} 0 1 1 0 0 0 1 0 0 1", "vertex-count"},
        {"poly 3 {} 0 1 1 0 0 0 1 0 0", "vertex-count"},
        {"circle {} 0 3e9", "limit"},
        {"circle {} nan 0", "non-finite"},
        {"box {} 1 0 0 inf 1 0", "non-finite"},
        {"circle -{} 0 0", "non-positive-size"},
        {"box {} 0 0 0 1 1 0", "non-positive-size"},
        {"box {} 1 0 0 0 0 0", "zero-scale"},
        {"poly 2 {} 0 1 1 0 0 0 1 1", "too-few-vertices"},
        {"poly 9 {} 0 1 1 0 0 0 2 -1 4 0 5 2 5 4 3 6 1 6 -1 4 -1 2", "vertex-limit"},
        {"poly 4 {} 0 1 1 0 0 0 1 0 1 0 0 1", "duplicate-vertex"},
        {"poly 3 {} 0 1 1 0 2 2 1 1 0 0", "degenerate"},
        {"poly 4 {} 0 1 1 0 0 0 2 2 2 0 0 2", "self-intersecting"},
        {"poly 3 {} 0 1 1 0 0 0 0 1 1 0", "winding"},
        {"poly 4 {} 0 1 1 0 0 0 2 1 4 0 2 4", "concave"},
        {"poly 4 {} 0 1 1 0 0 0 1 0 2 0 0 2", "collinear-vertex"},
        {"poly 3 {} 0 1 1 0 0 0 100 0 50 1", "sliver"},
        {"box {} 1 0 0 1 1 180", "degrees"},
        {"box 0.01 0.01 {}e6 0 1 1 0", "precision"}};
    std::string text;
    json expected;
    for (std::size_t line = 1; line <= 50; ++line) {
        const auto& [form, rule] = mistakes[line * (line <= 25 ? 1 : 7) % mistakes.size()];
        text += fmt::format(fmt::runtime(form), line) + "\n";
        expected.push_back({line, rule});
    }
    const TempFolder folder;
    const json report = report_of(folder, {folder.write("many.shape", text)});
    json found;
    for (const json& finding : report["findings"])
        found.push_back({finding["line"], finding["rule"]});
    CHECK(found == expected);

    folder.write("program.shape", file_bytes(tool_path()).substr(0, 100'000));
    CHECK(listing(folder, {"program.shape"}) == "program.shape:syntax");
    CHECK(validate(folder, {"-"}, "circle 1 0 " + std::string(1'000'000, 'x')).out.size() < 500);
}

TEST_CASE("folders are searched, under the nearest settings", "[validate]") {
    const TempFolder folder;
    for (const char* name :
         {"a.shape", "B.SHAPE", "notes.txt", ".git/a.shape", "old/a.shape", "down/a.shape",
          "down/in/a.shape", "levels/1/draft-a.shape", "levels/old/a.shape", "levels/a.shape"})
        folder.write(name, clockwise);
    std::filesystem::create_directory_symlink(".", folder.path("loop"));
    folder.write("shapekit.yaml", "exclude: [old, 'levels/**/draft-*', /a.shape]");
    folder.write("down/shapekit.yaml", "y_axis: down");
    CHECK(listing(folder, {"."}) == "B.SHAPE:winding levels/a.shape:winding");
    CHECK(report_of(folder, {".", "down", "./B.SHAPE"})["files"] == 4);
    CHECK(listing(folder, {"down", "--y-axis", "up"}) ==
          "down/a.shape:winding down/in/a.shape:winding");
    CHECK(listing(folder, {"levels/a.shape", "--config", "down/shapekit.yaml"}).empty());
    CHECK(listing(folder, {"old/a.shape"}) == "old/a.shape:winding");
    CHECK(validate(folder, {"old/a.shape", "--force-exclude"}).code == 0);
    CHECK(run_tool({"info", "a.shape"}, {.folder = folder.path("down/in")}).err.empty());

    folder.write("down/shapekit.yaml", "y_axsi: down");
    CHECK(listing(folder, {"down", "--fix"}) == "down/shapekit.yaml:unknown-key");
    CHECK(folder.read("down/a.shape") == clockwise);
    CHECK(run_tool({"info", folder.path("down/a.shape")}).code == 1);
    CHECK(validate(folder, {"shapekit.yaml"}).code == 0);
}

TEST_CASE("--diff shows what --fix then does", "[validate]") {
    const TempFolder folder;
    std::string text;
    for (int i = 0; i < 40; ++i)
        text += i % 9 < 2 ? fmt::format("poly 4 {} 0 1 1 0 0 0 2 1 4 0 2 4 # dart\n", i)
                          : fmt::format("circle 1 {} 0\n", i % 30);
    text += "poly 3 0 0 1 1 0 0 0 0 1 1 0";
    folder.write("a b.shape", text);
    const Outcome diff = validate(folder, {"a b.shape", "--diff"});
    CHECK(diff.code == 1);
    CHECK(folder.read("a b.shape") == text);
    const Outcome piped = validate(folder, {"-", "--fix"}, text);
    CHECK(validate(folder, {"a b.shape", "--fix"}).code == 0);
    CHECK(folder.read("a b.shape") == piped.out);
    CHECK(validate(folder, {"a b.shape", "--diff"}).code == 0);

    folder.write("a b.shape", text);
    CHECK(run_program({"patch", "-p0", "--fuzz=0"}, {.input = diff.out, .folder = folder.path()})
              .code == 0);
    CHECK(folder.read("a b.shape") == piped.out);

    folder.write("b.shape", clockwise + "circle 0 0 0\n"s);
    CHECK(run_tool({"validate", "b.shape", "--fix"}, {.folder = folder.path(), .file_bytes = 10})
              .code == 2);
    CHECK(folder.read("b.shape") == clockwise + "circle 0 0 0\n"s);
    CHECK(listing(folder, {"b.shape", "--fix"}) == "b.shape:non-positive-size");
    CHECK(folder.read("b.shape") == reversed + "circle 0 0 0\n"s);
}

TEST_CASE("a scene is checked with the files that it names, each once", "[validate]") {
    const TempFolder folder;
    folder.write("art/ramp.shape", clockwise);
    for (const char* name : {"levels/a.scene.yaml", "levels/b.scene.yaml"})
        folder.write(name,
                     "version: 1\nshapes: {ramp: ../art/ramp.shape}\nbodies: [{shape: ramp}]\n");
    CHECK(report_of(folder, {"levels"})["errors"] == 1);
    CHECK(listing(folder, {"."}) == "art/ramp.shape:winding");
    CHECK(validate(folder, {"levels", "--fix"}).code == 0);
    CHECK(folder.read("art/ramp.shape") == reversed);
    CHECK(contains(run_tool({"info", folder.path("levels/a.scene.yaml")}).err, "this is a scene"));
}

TEST_CASE("a scene's files are repaired under their own settings only", "[validate]") {
    const TempFolder folder;
    folder.write("art/t.shape", clockwise);
    folder.write("art/shapekit.yaml", "y_axis: down");
    folder.write("lv/a.scene.yaml",
                 "version: 1\nshapes: {t: ../art/t.shape}\nbodies: [{shape: t}]\n");
    for (const char* path : {"lv", "."}) {
        CHECK(listing(folder, {path}) == "art/t.shape:winding");
        CHECK(contains(validate(folder, {path, "--fix"}).out, "make them agree"));
        CHECK(folder.read("art/t.shape") == clockwise);
    }
    folder.write("art/shapekit.yaml", "exclude: [t.shape]");
    CHECK(contains(validate(folder, {"lv", "--fix"}).out, "exclude this file"));
    CHECK(folder.read("art/t.shape") == clockwise);
}

TEST_CASE("a shape with a faulty key is neither compared nor repaired", "[validate]") {
    const TempFolder folder;
    for (const char* shape :
         {"{type: circle, radius: 1, centre: [9, 9]}", "{type: circle, radius: 1, sensor: ture}",
          "{type: circle, radius: 1, radius: 2}",
          "{type: poly, ofset: [1, 1], vertices: [[0, 0], [2, 1], [4, 0], [2, 4]]}"}) {
        const std::string text =
            "version: 1\nbodies:\n- name: a\n  shapes:\n  - {type: circle, radius: 1}\n  - "s +
            shape + "\n";
        const Outcome outcome = validate(folder, {"-", "--fix"}, text);
        CHECK(outcome.code == 1);
        CHECK(outcome.out == text);
        CHECK_FALSE(contains(outcome.err, "duplicate-shape"));
    }
}

TEST_CASE("a target's limits apply after a scene's or a conversion's scale", "[validate]") {
    const TempFolder folder;
    folder.write("shapekit.yaml", "target: box2d");
    folder.write("a.shape", reversed);
    folder.write("a.scene.yaml",
                 "version: 1\nshapes: {a: {file: a.shape, scale: 0.01}}\nbodies: [{shape: a}]\n");
    CHECK(listing(folder, {"."}) == "a.shape:engine-limit");
    const auto convert = [&](const char* scale) {
        return run_tool({"convert", "a.shape", "--scale", scale, "-o", "-"},
                        {.folder = folder.path()});
    };
    CHECK(convert("0.5").code == 0);
    CHECK(contains(convert("0.01").err, "[engine-limit]"));
}

TEST_CASE("a capsule that is all but round suits Box2D, unless it is tiny", "[validate]") {
    const TempFolder folder;
    folder.write("shapekit.yaml", "target: box2d");
    folder.write("a.tscn", R"([gd_scene format=3]
[sub_resource type="CapsuleShape2D" id="1"]
radius = 13.0
height = 26.5
[node name="Rock" type="StaticBody2D"]
[node name="Shape" type="CollisionShape2D" parent="."]
shape = SubResource("1")
)");
    CHECK(listing(folder, {"a.tscn", "--scale", "0.02"}).empty());
    CHECK(listing(folder, {"a.tscn", "--scale", "0.0002"}) == "a.tscn:engine-limit");
}

TEST_CASE("what tools leave in a folder is skipped or named", "[validate]") {
    const TempFolder folder;
    folder.write("._a.shape", "junk");
    std::filesystem::create_symlink("nobody", folder.path(".#a.shape"));
    folder.write("a.shape",
                 "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n");
    CHECK(listing(folder, {"."}) == "a.shape:unsupported");
    CHECK(validate(folder, {"."}).code == 1);
    CHECK(contains(validate(folder, {"-"}, "<<<<<<< HEAD\ncircle 1 0 0\n").out, "merge conflict"));
    CHECK(contains(validate(folder, {"none.shape", "--format", "junit"}).out,
                   "<error message=\"cannot read none.shape"));
}

TEST_CASE("reports for CI keep a file's name as text", "[validate][may-skip]") {
    const TempFolder folder;
    const std::string name = "a,b <&>%\n::x.shape";
    folder.write(name, "\ncircle 1 0 0 " + std::string(clockwise));
    folder.write("thin.shape", sliver);

    const json sarif = json::parse(validate(folder, {".", "--format", "sarif"}).out);
    const json& result = sarif["runs"][0]["results"][0];
    CHECK(sarif["version"] == "2.1.0");
    CHECK(result["level"] == "error");
    CHECK(
        sarif["runs"][0]["tool"]["driver"]["rules"][result["ruleIndex"].get<std::size_t>()]["id"] ==
        "winding");
    CHECK(result["locations"][0]["physicalLocation"] ==
          json::parse(R"({"region": {"startLine": 2, "startColumn": 14},
        "artifactLocation": {"uri": "a%2Cb%20%3C%26%3E%25%0A%3A%3Ax.shape"}})"));

    const std::string github = validate(folder, {".", "--format", "github"}).out;
    CHECK(github.starts_with(
        "::error file=a%2Cb <&>%25%0A%3A%3Ax.shape,line=2,col=14,title=shapekit (winding)::the"));
    CHECK(contains(github, "\n::warning file=thin.shape,line=1,col=1,"));
    CHECK(contains(github, " 0.5%25 "));

    if (!has_python("xml")) return;
    const std::string read_junit =
        "import sys, xml.etree.ElementTree as xml\n"
        "suite = xml.parse(sys.stdin).getroot()[0]\n"
        "print(suite.get('tests'), suite.get('failures'), suite[0].get('name'), "
        "suite[0][0].get('type'))";
    const auto parsed = [&](const Outcome& junit) {
        return run_program({"/usr/bin/python3", "-c", read_junit}, {.input = junit.out}).out;
    };
    CHECK(parsed(validate(folder, {".", "--format", "junit"})) == "2 1 " + name + " winding\n");
    CHECK(parsed(validate(folder, {".", "--format", "junit", "--strict"})).starts_with("2 2 "));
}

TEST_CASE("the samples are sound, and each broken one breaks its own rule", "[validate]") {
    const TempFolder folder;
    CHECK(validate(folder, {source_path("samples"), "--strict"}).code == 0);
    CHECK(validate(folder, {source_path("samples/shapes"), "--target", "box2d"}).code == 0);
    CHECK(validate(folder, {source_path("samples/shapes"), "--target", "box2d", "--scale", "0.01"})
              .code == 1);

    const json report = report_of(folder, {source_path("samples/broken")});
    std::set<std::string> broken;
    for (const json& finding : report["findings"]) {
        const std::string rule = finding["rule"];
        CHECK(contains(finding["file"].get<std::string>(), "/broken/" + rule));
        CHECK(broken.insert(rule).second);
        CHECK(run_tool({"explain", rule}).out.starts_with(rule));
    }
    CHECK(broken.size() ==
          json::parse(run_tool({"explain", "--format", "json"}).out)["rules"].size());
}

TEST_CASE("the command line answers slips with the nearest word", "[validate]") {
    const std::vector<std::pair<std::vector<std::string>, std::string>> slips{
        {{"validat"}, "'validate'"},
        {{"validate", "a", "--stirct"}, "'--strict'"},
        {{"validate", "--max_vertices=9"}, "'--max-vertices'"},
        {{"validate", "a", "--format", "jsno"}, "'json'"},
        {{"validate", "a", "--max-vertices", "65"}, "from 3 to 64"},
        {{"validate", "a", "--scale", "nan"}, "above 0"},
        {{"explain", "windng"}, "'winding'"},
        {{"convert", "a"}, "--output"},
        {{}, "--help"}};
    for (const auto& [arguments, part] : slips) {
        const Outcome outcome = run_tool(arguments);
        CAPTURE(outcome.err);
        CHECK((outcome.code == 2 && outcome.out.empty() && contains(outcome.err, part)));
    }
    CHECK(run_tool({"explain"}, {.environment = {"SHAPEKIT_SIMD=mmx"}}).code == 2);
}

TEST_CASE("a closed pipe is quiet, and a full disk is not", "[validate]") {
    const TempFolder folder;
    std::string text;
    for (int i = 0; i < 5000; ++i) text += clockwise;
    const std::string path = folder.write("a.shape", text);
    const Outcome piped =
        run_program({"sh", "-c", R"(("$0" validate "$1"; echo $? >&2) | true)", tool_path(), path});
    CHECK(piped.err == "1\n");
    const Outcome full = run_tool({"validate", path}, {.file_bytes = 1000});
    CHECK(full.code == 2);
    CHECK(contains(full.err, "cannot write to stdout"));
}

}  // namespace shapekit::test
