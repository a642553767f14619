#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/lines.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

using nlohmann::json;
using Words = std::vector<std::string>;

std::vector<json> json_lines(const std::string& text) {
    std::vector<json> values;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) values.push_back(json::parse(line));
    return values;
}

void check_answer(const json& answer, const json& expected) {
    CHECK(answer.at("colliding") == expected.at("colliding"));
    for (const char* key : {"depth", "distance"})
        CHECK_THAT(answer.at(key).get<double>(), WithinAbs(expected.value(key, 0.0), 1e-7));
    const auto normal = answer.at("normal").get<std::array<double, 2>>();
    CHECK_THAT(std::hypot(normal[0], normal[1]), WithinAbs(1, 1e-12));
    if (!expected.contains("normal")) return;
    CHECK_THAT(normal[0], WithinAbs(expected["normal"][0].get<double>(), 1e-5));
    CHECK_THAT(normal[1], WithinAbs(expected["normal"][1].get<double>(), 1e-5));
}

/// A folder of a few shapes, in which to run the command.
class Project {
public:
    Project() {
        write("crate.shape", "box 1 1 0 0 1 1 0\n");
        write("ball.shape", "circle 0.5 0 0\n");
    }

    void write(std::string_view name, std::string_view text) const { folder_.write(name, text); }

    Outcome run(Words words, const std::string& input = {}) const {
        words.insert(words.begin(), "collide");
        return run_command(words, input);
    }

    Outcome run_command(const Words& words, const std::string& input = {}) const {
        return run_tool(words, {.input = input, .folder = folder_.path()});
    }

    json report(Words words) const {
        words.insert(words.end(), {"--format", "json"});
        const Outcome outcome = run(words);
        INFO(outcome.err);
        REQUIRE(outcome.code == 0);
        return json::parse(outcome.out);
    }

    /// Each pair as "a+b".
    Words pairs(const Words& words) const {
        Words names;
        const json all = report(words);
        for (const json& pair : all.at("pairs"))
            names.push_back(pair["a"].get<std::string>() + "+" + pair["b"].get<std::string>());
        return names;
    }

private:
    TempFolder folder_;
};

}  // namespace

TEST_CASE("collide agrees with GEOS on 600 posed pairs", "[collide]") {
    const std::string path = source_path("tests/cases/collide.jsonl");
    const Outcome outcome = run_tool({"collide", "--queries", path});
    REQUIRE(outcome.code == 0);
    const std::vector<json> queries = json_lines(file_bytes(path));
    const std::vector<json> answers = json_lines(outcome.out);
    REQUIRE(answers.size() == 600);
    for (std::size_t i = 0; i < answers.size(); ++i) {
        CAPTURE(i);
        check_answer(answers[i], queries[i].at("expect"));
    }
}

TEST_CASE("pairs that have broken other libraries", "[collide]") {
    const Project project;
    int tried = 0;
    for (const json& fault : json::parse(file_bytes(source_path("tests/cases/faults.json")))) {
        if (fault["kind"] != "collide") continue;
        CAPTURE(fault["id"].get<std::string>());
        project.write("a.shape", fault["a"].get<std::string>());
        project.write("b.shape", fault["b"].get<std::string>());
        const json answer = project.report({"a.shape", "b.shape"})["pairs"][0];
        check_answer(answer, fault);
        if (fault["id"] == "circle-centre-on-corner")
            CHECK(std::max(answer["normal"][0], answer["normal"][1]) <= 0);
        ++tried;
    }
    CHECK(tried == 5);
}

TEST_CASE("collide reports every pair of files, as posed", "[collide]") {
    const Project project;
    const Words words{"crate.shape", "crate.shape", "ball.shape", "--at",  "0,0",
                      "--at",        "0.5,0",       "--at",       "-3,0,1"};
    const json pairs = project.report(words)["pairs"];
    REQUIRE(pairs.size() == 3);
    CHECK(pairs[0] == R"({"a": "crate.shape", "b": "crate.shape", "colliding": true, "depth": 0.5,
        "distance": 0, "normal": [1, 0], "shape_a": 0, "shape_b": 0, "contacts": [{"shape_a": 0,
        "shape_b": 0, "depth": 0.5, "normal": [1, 0], "points": [[0.25, 0.5], [0.25, -0.5]]}]})"_json);
    CHECK(pairs[1] == R"({"a": "crate.shape", "b": "ball.shape", "colliding": false, "depth": 0,
        "distance": 2, "normal": [-1, 0], "shape_a": 0, "shape_b": 0,
        "closest": [[-0.5, 0], [-2.5, 0]], "contacts": []})"_json);
    CHECK(project.run(words).out.starts_with(
        "crate.shape and crate.shape: colliding, depth 0.5, normal (1, 0)\n"
        "  shapes 0 and 0: depth 0.5, normal (1, 0), at (0.25, 0.5) and (0.25, -0.5)\n"
        "crate.shape and ball.shape: apart, distance 2, normal (-1, 0)\n"));
}

TEST_CASE("collide counts shapes as written, whatever repair makes of them", "[collide]") {
    const Project project;
    project.write("two.shape", "poly 6 0 0 1 1 0  0 0 2 0 2 1 1 1 1 2 0 2\ncircle 1 9 0\n");
    const Words words{"ball.shape", "two.shape", "--at", "9,1"};
    CHECK(project.report(words)["pairs"][0]["contacts"][0]["shape_b"] == 1);
    CHECK(project.run(words).err.find("[concave]") != std::string::npos);
    project.write("bad.shape", "circle -1 0 0\n");
    CHECK(project.run({"ball.shape", "bad.shape"}).code == 1);
}

TEST_CASE("collide takes a file's bodies at their poses, or one of them", "[collide]") {
    const Project project;
    project.write("pack.shape.yaml", R"(version: 1
bodies:
  - {name: left, position: [-2, 0], shapes: [{type: circle, radius: 1}]}
  - {name: right, position: [2, 0], shapes: [{type: circle, radius: 1}]}
)");
    const json turned = project.report(
        {"pack.shape.yaml", "ball.shape", "--at", "0,0,1.5707963267948966", "--at", "0,3"});
    check_answer(turned["pairs"][0], R"({"colliding": true, "depth": 0.5, "normal": [0, 1]})"_json);
    CHECK(turned["pairs"][0]["shape_a"] == 1);
    CHECK(project.report({"pack.shape.yaml", "pack.shape.yaml", "--body", "left", "--body",
                          "right"})["pairs"][0]["distance"] == 2);
    CHECK(project.report({"pack.shape.yaml", "--ray", "0,0,9,0"})["hit"]["body"] == "right");
}

TEST_CASE("collide finds impacts and ray hits, and checks expectations", "[collide]") {
    const Project project;
    const auto moving = [](const char* move, const char* expect) {
        return Words{"ball.shape", "crate.shape", "--at",     "-5,0",
                     "--move",     move,          "--expect", expect};
    };
    CHECK(project.report(moving("8,0", "colliding"))["pairs"][0]["impact"] == R"({"fraction": 0.5,
        "point": [-0.5, 0], "normal": [1, 0], "shape_a": 0, "shape_b": 0})"_json);
    CHECK(project.report(moving("-8,0", "apart"))["pairs"][0].at("impact").is_null());
    CHECK(project.run(moving("-8,0", "colliding")).code == 1);
    const Outcome unmet = project.run(moving("8,0", "apart"));
    CHECK(unmet.code == 1);
    CHECK(unmet.err.ends_with("expected apart, but 'ball.shape' and 'crate.shape' collide\n"));

    CHECK(project.report({"crate.shape", "--ray", "0,4.5,0,-8"}) == R"({"hit": {"body": "crate",
        "shape": 0, "fraction": 0.5, "point": [0, 0.5], "normal": [0, 1]}})"_json);
    CHECK(project.report({"crate.shape", "--ray", "0,4.5,0,-3"}) == R"({"hit": null})"_json);
}

TEST_CASE("collide on a scene leaves out static and filtered pairs unless asked", "[collide]") {
    const Project project;
    project.write("level.yaml", R"(version: 1
shapes: {crate: crate.shape}
terrain: {points: [[-5, 0], [2, 0]]}
filters: {doll: {sub_groups: 2, disabled: [[0, 1]]}}
bodies:
  - {name: wall, shape: crate, type: static, position: [0, 0.5]}
  - {name: roof, shape: crate, type: static, position: [0, 1.5]}
  - {name: hero, shape: crate, position: [-1, 0.5]}
  - {name: ghost, shape: crate, position: [0, 2.5], collides_with: [2]}
  - {name: arm, shape: crate, position: [9, 9], filter: {table: doll, group_id: 1, sub_group: 0}}
  - {name: leg, shape: crate, position: [9, 8], filter: {table: doll, group_id: 1, sub_group: 1}}
)");
    CHECK(project.pairs({"level.yaml"}) == Words{"terrain+hero", "wall+hero", "roof+hero"});
    CHECK(project.pairs({"level.yaml", "--all"}) == Words{"terrain+wall", "terrain+hero",
                                                          "wall+roof", "wall+hero", "roof+hero",
                                                          "roof+ghost", "arm+leg"});
    CHECK(project.run({"level.yaml"}).out.ends_with("3 colliding pairs among 7 bodies\n"));
    CHECK(project.report({"level.yaml", "--ray", "0,9,0,-20"})["hit"]["body"] == "ghost");
    CHECK(project.report({"level.yaml", "--ray", "-4,9,0,-20"})["hit"]["body"] == "terrain");
    CHECK_FALSE(project.report({"level.yaml"}).contains("timing"));
    CHECK(project.report({"level.yaml", "--timing"})["timing"]["collide_seconds"] > 0);
    CHECK(project.run({"level.yaml", "ball.shape"}).code == 2);
    CHECK(project.run({"level.yaml", "--at", "1,1"}).code == 2);
}

TEST_CASE("collide and simulate give the terrain one depth", "[collide]") {
    // The terrain ends 100 m, here 200 units, below its line.
    const auto [y, touches] = GENERATE(table<int, bool>({{-199, true}, {-202, false}}));
    CAPTURE(y);
    const std::string scene = R"(version: 1
units_per_meter: 2
gravity: [0, 0]
steps: 1
shapes: {ball: {text: circle 0.5 0 0}}
terrain: {points: [[-5, 0], [5, 0]]}
expect: [{touch: [ball, terrain]}]
bodies: [{name: ball, shape: ball, position: [0, )" +
                              std::to_string(y) + "]}]";
    const Project project;
    project.write("deep.yaml", scene);
    CHECK(project.pairs({"deep.yaml"}) == (touches ? Words{"terrain+ball"} : Words{}));
    CHECK(project.run_command({"simulate", "deep.yaml"}).code == (touches ? 0 : 1));
}

TEST_CASE("collide in the map view needs heights to overlap", "[collide]") {
    const Project project;
    project.write("map.yaml", R"(version: 1
view: map
terrain: {heights: [[5, 5], [5, 5]]}
shapes: {crate: crate.shape}
bodies:
  - {name: low, shape: crate}
  - {name: high, shape: crate, elevation: 7}
  - {name: between, shape: crate, position: [1, 0], elevation: 5.5}
)");
    CHECK(project.pairs({"map.yaml"}) == Words{"low+between"});
}

TEST_CASE("a bad query is answered in its place, and the rest go on", "[collide]") {
    const std::string good = R"({"a": "circle 1 0 0", "b": {"text": "circle 1 0 0", "name": "\"",)"
                             R"( "position": [4, 0]}, "move": [4, 0], "id": 7})";
    const std::string bad = GENERATE(
        R"({"a": "circle 1 0 0"})", R"({"a": "circle 1 0 0", "b": "circle 0 0 0"})", "[1, 2]", "{",
        R"({"a": "circle 1 0 0", "b": {"text": "circle 1 0 0", "positon": [1, 1]}})");
    CAPTURE(bad);
    const Outcome outcome =
        Project().run({"--queries", "-"}, "\xEF\xBB\xBF" + good + "\r\n\r\n" + bad + "\n" + good);
    CHECK(outcome.code == 1);
    CHECK(outcome.err.starts_with("<stdin>:3:"));
    const std::vector<json> answers = json_lines(outcome.out);
    REQUIRE(answers.size() == 3);
    CHECK(answers[0]["b"] == "\"");
    CHECK(answers[0]["impact"]["fraction"] == 0.5);
    CHECK(answers[1].contains("error"));
    CHECK(answers[2] == answers[0]);
}

TEST_CASE("collide refuses a command line that it cannot follow", "[collide]") {
    const Words words = GENERATE(
        Words{}, Words{"ball.shape"}, Words{"ball.shape", "missing.shape"},
        Words{"ball.shape", "ball.shape", "--at", "1"},
        Words{"ball.shape", "ball.shape", "--at", "1,nan"},
        Words{"ball.shape", "ball.shape", "--move", "1,2,"},
        Words{"ball.shape", "--at", "0,0", "--at", "0,0", "--ray", "0,0,1,1"},
        Words{"ball.shape", "--move", "1,0"}, Words{"ball.shape", "ball.shape", "--ray", "0,0,1,1"},
        Words{"ball.shape", "--queries", "-"});
    CAPTURE(words);
    const Outcome outcome = Project().run(words);
    CHECK(outcome.code == 2);
    CHECK(outcome.out.empty());
    CHECK(outcome.err.find("error") != std::string::npos);
}

TEST_CASE("an expectation is judged whoever stops listening", "[collide]") {
    std::string queries;
    for (int i = 0; i < 2000; ++i)
        queries += "{\"a\": \"circle 1 0 0\", \"b\": \"circle 1 5 0\"}\n";
    queries += R"({"a": "circle 1 0 0", "b": "circle 1 1 0"})";
    const Outcome outcome =
        run_program({"sh", "-c", R"(("$0" collide --queries - --expect apart; echo $? >&2) | true)",
                     tool_path()},
                    {.input = queries});
    CHECK(outcome.err.ends_with("collides\n1\n"));
}

TEST_CASE("files must agree on the y axis, and stdin is one file", "[collide]") {
    const Project project;
    project.write("down.shape.json", R"({"y_axis": "down", "bodies": [{"name": "a",
        "shapes": [{"type": "circle", "radius": 1, "center": [0, 3]}]}]})");
    CHECK(project.run({"ball.shape", "down.shape.json"}).code == 2);
    CHECK(project.run({"down.shape.json", "down.shape.json"}).code == 0);
    CHECK(project.report(
              {"ball.shape", "down.shape.json", "--y-axis", "up"})["pairs"][0]["normal"][1] == -1);
    CHECK(project.run({"-", "-"}, "circle 1 0 0").code == 2);
}

TEST_CASE("queries that are not one object a line are told so", "[collide]") {
    const std::string query = R"("a": "circle 1 0 0", "b": "circle 1 0 0")";
    for (const std::string& text :
         {"[\n{" + query + "}\n]", "{\n" + query + "\n}", "// all\n{" + query + "}"}) {
        const Outcome outcome = run_tool({"collide", "--queries", "-"}, {.input = text});
        CAPTURE(text, outcome.err);
        CHECK(contains(lines_in(outcome.err).at(0), "one object a line"));
    }
}

}  // namespace shapekit::test
