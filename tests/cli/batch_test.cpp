#include <algorithm>

#include "cli/batching.h"
#include "support/paths.h"

namespace shapekit::test {

TEST_CASE("a sweep's values multiply, and each run is simulate's", "[batch]") {
    const BatchFolder site;
    const Outcome outcome = site.batch(
        "a.scene.yaml --set bodies.ball.velocity.x=2:10:3 --set 'gravity=[0,0],[0,-1.5]'");
    CHECK(outcome.code == 1);
    CHECK(outcome.err.empty());
    CHECK(column(outcome, "/run").dump() == "[0,1,2,3,4,5]");
    CHECK(column(outcome, "/set/bodies.ball.velocity.x").dump() == "[2,2,6,6,10,10]");
    CHECK(column(outcome, "/set/gravity/1").dump() == "[0,-1.5,0,-1.5,0,-1.5]");
    for (const nlohmann::json& row : rows_of(outcome)) {
        const nlohmann::json& set = row["set"];
        const Outcome alone = site.shell(fmt::format(
            "shapekit simulate a.scene.yaml --format json --set bodies.ball.velocity.x={} "
            "--set 'gravity={}'",
            set["bodies.ball.velocity.x"].dump(), set["gravity"].dump()));
        const nlohmann::json report = nlohmann::json::parse(alone.out);
        CHECK(row["scene"] == "a.scene.yaml");
        CHECK(row["status"] == (set["bodies.ball.velocity.x"] == 2 ? "failed" : "passed"));
        for (const char* key : {"state_hash", "summary", "expectations"})
            CHECK(row[key] == report[key]);
    }
}

TEST_CASE("values are ranges, lists, or YAML with commas of its own", "[batch]") {
    const auto [key, values, expected] = GENERATE(table<std::string, std::string, std::string>(
        {{"gravity.x", "0.1:0.5:5", "[0.1, 0.2, 0.3, 0.4, 0.5]"},
         {"gravity.x", "0.2:-0.1:4", "[0.2, 0.1, 0, -0.1]"},
         {"gravity.x", "7:9:1, +1, .5, 2:3:2", "[7, 1, 0.5, 2, 3]"},
         {"gravity.x", "1: 5 :3", "[1, 3, 5]"},
         {"bodies.ball.name", "b?x[1,2],*a,ok", R"(["b?x[1,2]", "*a", "ok"])"},
         {"seed", "9007199254740993", "[9007199254740993]"},
         {"sleep", "true,False", "[true, false]"},
         {"expect", "[],[{inside: \"b*\", region: [-9, -9, 9, 9]}]",
          R"([[], [{"inside": "b*", "region": [-9, -9, 9, 9]}]])"},
         {"bodies.ball.name", R"("a,]\"",it's,'1:2:3',[],'b'',c')",
          R"(["a,]\"", "it's", "1:2:3", [], "b',c"])"}}));
    const BatchFolder site;
    const Outcome outcome = run_tool(
        {"batch", site.path("a.scene.yaml"), "--format", "jsonl", "--set", key + "=" + values});
    CAPTURE(values, outcome.err);
    CHECK(column(outcome, "/set/" + key) == nlohmann::json::parse(expected));
}

TEST_CASE("a wrong command line is refused before any run", "[batch]") {
    const auto [words, code, message] = GENERATE(table<std::string, int, std::string>(
        {{"--set bodies.bal.mass=1,2", 2, "did you mean 'ball'?"},
         {"--set seed=1,2 --set bodies.ball.mas=1:2:9", 2, "did you mean 'mass'?"},
         {"--set bodies.ball.mass=-1,1 --set bodies.nobody.mass=1", 2, "'nobody'"},
         {"--set seed.x=1,2 --set steps=1,2", 2, "seed"},
         {"--set x-heavy.mass=1,2", 2, "not part of the run"},
         {"--set emitters.gun.speed=1,2", 2, "the scene has no 'emitters'"},
         {"--set seed", 2, "KEY=VALUES"},
         {"--set seed=1,,2", 2, "empty value"},
         {"--set seed=1:5", 2, "FROM:TO:COUNT"},
         {"--set seed=1:5:0.5", 2, "how many values"},
         {"--set seed=1:inf:2", 2, "not finite"},
         {"--set 'gravity=[0,1'", 2, "bracket"},
         {"--set seed=1 --set seed=2", 2, "set twice"},
         {"--set seed=1:1001:1001 --set steps=1:1000:1000", 1, "limit of 1 million runs"},
         {"--set seed=1:2:1e30 --set steps=1:2:1e30", 1, "limit of 1 million runs"},
         {"--shard 3/3", 2, "count from 0"},
         {"--shard 1", 2, "I/N"},
         {"--shard auto", 2, "no sign of mpirun"},
         {"--config none.yaml", 2, "none.yaml"},
         {"none.scene.yaml", 2, "cannot read none.scene.yaml"},
         {"empty", 2, "no scene was found in empty"}}));
    const BatchFolder site;
    site.write("empty/notes.txt", "");
    const Outcome outcome = site.batch("a.scene.yaml --out out " + words);
    CAPTURE(words, outcome.err);
    CHECK(outcome.code == code);
    CHECK(contains(outcome.err, message));
    CHECK(outcome.out.empty());
    CHECK(!site.has("out"));
}

TEST_CASE("a broken scene or value fails its own runs only", "[batch]") {
    const BatchFolder site;
    site.write("b.scene.yaml", "bodies: [{shape: nothing}]\n");
    site.write("c.scene.yaml", "bodies: [\n");
    site.write("d.scene.yaml", launch);
    const Outcome outcome = site.batch(". a.scene.yaml --set bodies.ball.mass=-1,1");
    CHECK(outcome.code == 1);
    CHECK(column(outcome, "/status") ==
          nlohmann::json{"error", "passed", "error", "error", "error", "error", "error", "passed"});
    const Outcome text = site.shell("shapekit batch .");
    CHECK(text.code == 1);
    CHECK(contains(text.out, "b.scene.yaml:1:18: error: the scene has no shape named 'nothing'"));
    CHECK(text.err == "4 runs: 2 passed, 2 errors.\n");
}

TEST_CASE("a failed run's command repeats it", "[batch][posix]") {
    const std::string name = GENERATE("it's $HOME.scene.yaml", "-a\nb\xff.scene.yaml");
    const BatchFolder site;
    site.write("levels/" + name, launch);
    site.write("levels/ball.shape", "poly 3 0 0 1 1 0  0 0  0 1  1 0\n");
    site.write("my settings.yaml", "max_vertices: 5\n");
    const Outcome outcome = site.shell(
        "cd levels; shapekit batch . --format jsonl --set 'bodies.b*.velocity=[1, 0]' "
        "--y-axis down --max-vertices 4 --config '../my settings.yaml'");
    const nlohmann::json row = rows_of(outcome).at(0);
    const std::string command = row["repeat"];
    CHECK(command.ends_with(" --y-axis down --max-vertices 4 --config '../my settings.yaml'"));
    const Outcome again = site.shell("cd levels; " + command);
    CHECK(again.code == 1);
    CHECK(contains(again.out, row["state_hash"].get<std::string>()));
    CHECK(contains(again.err, row["expectations"][0]["message"].get<std::string>()));
}

TEST_CASE("names stay text in CSV", "[batch][posix]") {
    const BatchFolder site;
    site.write("=cmd()<&.scene.yaml", launch);
    site.write("b.scene.yaml", "bodies: [\n");
    const std::string batch = "shapekit batch . --set bodies.ball.velocity.x=-1,9 --format ";
    const Lines csv = lines_in(site.shell(batch + "csv").out);
    CHECK(csv.at(0) ==
          "run,scene,bodies.ball.velocity.x,status,state_hash,begin,end,message,repeat");
    CHECK(csv.at(1).starts_with("0,'=cmd()<&.scene.yaml,-1,failed,"));
    CHECK(contains(csv.at(1), ",\"'=cmd()<&.scene.yaml:10:5: error: "));
}

TEST_CASE("names stay text in JUnit", "[batch][may-skip]") {
    if (!has_python("junitparser")) return;
    const BatchFolder site;
    site.write("=cmd()<&.scene.yaml", launch);
    site.write("b.scene.yaml", "bodies: [\n");
    const std::string batch = "shapekit batch . --set bodies.ball.velocity.x=-1,9 --format ";
    site.write("read.py", R"(from junitparser import JUnitXml
(suite,) = JUnitXml.fromfile("a.xml")
print(suite.tests, suite.failures, suite.errors)
for case in suite:
    print(case.name, *(type(r).__name__ + str("repeat: shapekit" in r.text) for r in case.result))
)");
    CHECK(site.shell(batch + "junit >a.xml; /usr/bin/python3 read.py").out == R"(6 2 2
=cmd()<&.scene.yaml bodies.ball.velocity.x=-1 FailureTrue
=cmd()<&.scene.yaml bodies.ball.velocity.x=9
a.scene.yaml bodies.ball.velocity.x=-1 FailureTrue
a.scene.yaml bodies.ball.velocity.x=9
b.scene.yaml bodies.ball.velocity.x=-1 ErrorTrue
b.scene.yaml bodies.ball.velocity.x=9 ErrorTrue
)");
}

TEST_CASE("jobs do not change the rows, even behind a long run", "[batch]") {
    const BatchFolder site;
    const std::string sweep = "a.scene.yaml --set steps=20000,1:3:3 ";
    CHECK(site.batch(sweep + "--jobs 1").out == site.batch(sweep + "--jobs 7").out);
    const std::string many = "a.scene.yaml --set steps=1 --set shapes.ball.scale=1:2:2500 ";
    const Outcome one = site.batch(many + "--jobs 1");
    CHECK(lines_in(one.out).size() == 2500);
    CHECK((one.out == site.batch(many + "--jobs 2").out));
}

TEST_CASE("a value that suits only some of another key's values is swept", "[batch]") {
    const Outcome outcome =
        BatchFolder().batch("a.scene.yaml --set view=side,map --set gravity=10");
    CHECK(outcome.code == 1);
    CHECK(std::ranges::count(outcome.out, '\n') == 2);
}

TEST_CASE("a closed pipe ends a batch quietly, and passes no unfinished test", "[batch]") {
    const auto [words, code] = GENERATE(
        table<std::string, int>({{"--set 'expect=[]'", 0}, {"--set steps=1", 1}, {"", 2}}));
    const Outcome outcome = BatchFolder().batch("a.scene.yaml --set seed=1:1000000:1000000 " +
                                                words + " | head -1; exit ${PIPESTATUS[0]}");
    CHECK(outcome.code == code);
    CHECK(outcome.err.empty());
    CHECK(rows_of(outcome).size() == 1);
}

TEST_CASE("a terminal gets a bar with the time left", "[batch][posix]") {
    const Outcome outcome = BatchFolder().shell(
        "TERM=xterm python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' shapekit batch " +
        speeds + "</dev/null");
    CHECK(contains(outcome.out,
                   "] 15/15, 2 not passed, 0 s left\r\x1b[K15 runs: 13 passed, 2 failed."));
}

}  // namespace shapekit::test
