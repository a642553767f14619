#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <random>
#include <set>
#include <sstream>

#include "support/catch.h"
#include "support/command.h"
#include "support/findings.h"
#include "support/folder.h"
#include "support/paths.h"

namespace shapekit::test {
namespace {

using Texts = std::vector<std::string>;
using Rows = std::vector<nlohmann::json>;

/// The ball reaches the goal in time at 5 m/s or more.
const std::string launch = R"(steps: 60
gravity: [0, 0]
shapes:
  ball: ball.shape
  goal: {text: box 1 10 0 0 1 1 0}
bodies:
  - {name: ball, shape: ball, velocity: [10, 0]}
  - {name: goal, shape: goal, type: static, position: [5.7, 0]}
expect:
  - {touch: [ball, goal]}
)";

Texts split_lines(const std::string& text) {
    Texts lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    return lines;
}

Rows rows_of(const Outcome& outcome) {
    Rows rows;
    for (const std::string& line : split_lines(outcome.out))
        rows.push_back(nlohmann::json::parse(line));
    return rows;
}

/// One value of each row, by a JSON pointer.
nlohmann::json column(const Outcome& outcome, const std::string& pointer) {
    nlohmann::json values = nlohmann::json::array();
    for (const nlohmann::json& row : rows_of(outcome))
        values.push_back(row.at(nlohmann::json::json_pointer(pointer)));
    return values;
}

/// A folder with a.scene.yaml, in which command lines are run as a user would type them.
struct Site : TempFolder {
    Site() {
        write("a.scene.yaml", launch);
        write("ball.shape", "circle 0.5 0 0\n");
    }

    Outcome shell(const std::string& line, RunOptions options = {}) const {
        options.folder = path();
        // The tests themselves may be run by a launcher.
        return run_program(
            {"bash", "-c",
             "unset ${!SLURM_*} ${!OMPI_*} ${!JOB_COMPLETION*}; PATH=$0:$PATH; " + line,
             tool_path().parent_path()},
            options);
    }

    Outcome batch(const std::string& words, const RunOptions& options = {}) const {
        return shell("shapekit batch --format jsonl " + words, options);
    }

    Outcome report() const { return shell("shapekit report out --format jsonl"); }

    /// Runs `line` while a batch, $!, has finished its run 1 and is in its endless run 0.
    Outcome meanwhile(const std::string& words, const std::string& line) const {
        return shell(fmt::format(
            "shapekit batch {} {} >first 2>&1 &\n"
            "until grep -qs passed out/*.rows; do kill -0 $! || exit 99; sleep 0.01; done\n"
            "{}; code=$?; kill -KILL $! 2>&-; wait $! 2>&-; exit $code",
            endless, words, line));
    }

    static constexpr const char* endless =
        "a.scene.yaml --set steps=1e15,60,60,60 --jobs 2 --out out";
};

const std::string speeds = "a.scene.yaml --set bodies.ball.velocity.x=2:30:15 ";

}  // namespace

TEST_CASE("a sweep's values multiply, and each run is simulate's", "[batch]") {
    const Site site;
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
         {"seed", "9007199254740993", "[9007199254740993]"},
         {"sleep", "true,False", "[true, false]"},
         {"expect", "[],[{inside: \"b*\", region: [-9, -9, 9, 9]}]",
          R"([[], [{"inside": "b*", "region": [-9, -9, 9, 9]}]])"},
         {"bodies.ball.name", R"("a,]\"",it's,'1:2:3',[],'b'',c')",
          R"(["a,]\"", "it's", "1:2:3", [], "b',c"])"}}));
    const Site site;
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
    const Site site;
    site.write("empty/notes.txt", "");
    const Outcome outcome = site.batch("a.scene.yaml --out out " + words);
    CAPTURE(words, outcome.err);
    CHECK(outcome.code == code);
    CHECK(contains(outcome.err, message));
    CHECK(outcome.out.empty());
    CHECK(!site.has("out"));
}

TEST_CASE("a broken scene or value fails its own runs only", "[batch]") {
    const Site site;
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

TEST_CASE("a failed run's command repeats it", "[batch]") {
    const std::string name = GENERATE("it's $HOME.scene.yaml", "-a\nb\xff.scene.yaml");
    const Site site;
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

TEST_CASE("names stay text in CSV and JUnit", "[batch]") {
    const Site site;
    site.write("=cmd()<&.scene.yaml", launch);
    site.write("b.scene.yaml", "bodies: [\n");
    const std::string batch = "shapekit batch . --set bodies.ball.velocity.x=-1,9 --format ";
    const Texts csv = split_lines(site.shell(batch + "csv").out);
    CHECK(csv.at(0) ==
          "run,scene,bodies.ball.velocity.x,status,state_hash,begin,end,message,repeat");
    CHECK(csv.at(1).starts_with("0,'=cmd()<&.scene.yaml,-1,failed,"));
    CHECK(contains(csv.at(1), ",\"'=cmd()<&.scene.yaml:10:5: error: "));

    if (run_program({"/usr/bin/python3", "-c", "import junitparser"}).code != 0) {
        std::puts("skipped: a test needs python3-junitparser");
        return;
    }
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
    const Site site;
    const std::string sweep = "a.scene.yaml --set steps=20000,1:3:3 ";
    CHECK(site.batch(sweep + "--jobs 1").out == site.batch(sweep + "--jobs 7").out);
    const std::string many = "a.scene.yaml --set steps=1 --set shapes.ball.scale=1:2:2500 ";
    const Outcome one = site.batch(many + "--jobs 1");
    CHECK(split_lines(one.out).size() == 2500);
    CHECK((one.out == site.batch(many + "--jobs 2").out));
}

TEST_CASE("shards join into the same rows, in every format", "[batch]") {
    const Site site;
    CHECK(site.report().code == 2);
    CHECK(column(site.batch(speeds + "--shard 2/3 --out out"), "/run").dump() == "[2,5,8,11,14]");
    const Outcome part = site.report();
    CHECK(part.code == 1);
    CHECK(rows_of(part).size() == 5);
    CHECK(contains(part.err,
                   "10 of 15 runs are missing: 0-1, 3-4, 6-7, 9-10, 12-13 (in shards 0-1 of 3)"));

    CHECK(site.batch(speeds + "--shard 0/2 --out out").err == "Kept 3 of 8 runs from out.\n");
    CHECK(site.batch(speeds + "--shard 1/2 --out out").err == "Kept 2 of 7 runs from out.\n");
    CHECK(site.batch(speeds + "--shard 20/30 --out out").code == 0);
    for (const std::string format : {"text", "jsonl", "csv", "junit"}) {
        const Outcome whole =
            site.shell(fmt::format("shapekit batch {}--format {}", speeds, format));
        const Outcome joined = site.shell("shapekit report out --format " + format);
        CHECK(joined.out == whole.out);
        CHECK(joined.err == whole.err);
        CHECK(joined.code == 1);
    }
}

TEST_CASE("--shard auto reads each launcher's variables", "[batch]") {
    const auto array = [](int id, int least, int most, int count) {
        return fmt::format(
            "SLURM_JOB_ID=9 SLURM_ARRAY_TASK_ID={} SLURM_ARRAY_TASK_MIN={} SLURM_ARRAY_TASK_MAX={} "
            "SLURM_ARRAY_TASK_COUNT={} ",
            id, least, most, count);
    };
    const std::string script = "SLURM_JOB_ID=9 SLURM_PROCID=0 SLURM_NTASKS=4 ";
    const std::string srun = script + "SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=2 ";
    const std::string mpirun = "OMPI_COMM_WORLD_RANK=2 OMPI_COMM_WORLD_SIZE=3 ";
    const std::vector<std::pair<std::string, std::string>> cases{
        {mpirun, "shard-2-of-3"},
        {srun + mpirun, "shard-2-of-3"},
        {script, "shard-0-of-1"},
        {script + "SLURM_STEP_ID=4294967290", "shard-0-of-1"},
        {srun, "shard-0-of-2"},
        {"SLURM_PROCID=1 SLURM_NTASKS=3", "shard-1-of-3"},
        {array(5, 5, 5, 1), "shard-0-of-1"},
        {script + array(1, 1, 4, 4), "shard-0-of-4"},
        {array(16, 10, 19, 4), "shard-2-of-4"},
        {array(2, 1, 3, 3) + srun + "SLURM_PROCID=1", "shard-3-of-6"},
        {array(1, 0, 1, 2) + mpirun, "shard-5-of-6"},
        {"JOB_COMPLETION_INDEX=3 JOB_COMPLETIONS=5", "shard-3-of-5"},
        {array(1, 1, 8, 3), "not evenly spaced"},
        {"JOB_COMPLETION_INDEX=3", "set JOB_COMPLETIONS"},
        {"JOB_COMPLETION_INDEX=3 JOB_COMPLETIONS=3", "not below JOB_COMPLETIONS"},
        {"OMPI_COMM_WORLD_RANK=x", "OMPI_COMM_WORLD_RANK is 'x'"}};
    for (const auto& [variables, expected] : cases) {
        const Outcome outcome = Site().shell(
            variables + " shapekit batch a.scene.yaml --shard auto --out out && ls out");
        CAPTURE(variables, outcome.out, outcome.err);
        CHECK(contains(outcome.code == 0 ? outcome.out : outcome.err, expected));
    }
}

TEST_CASE("mpirun gives the same rows, though a shard fails early", "[batch]") {
    // mpirun listens on every interface, so it gets a network that has only loopback.
    const std::string mpirun =
        "unshare --map-root-user --net sh -c 'PATH=$PATH:/usr/sbin; ip link set lo up && exec "
        "\"$@\"' "
        "- mpirun --allow-run-as-root --oversubscribe --mca oob_tcp_if_include lo ";
    const Site site;
    if (site.shell(mpirun + "--version").code != 0) {
        std::puts("skipped: a test needs Open MPI, iproute2 and a network namespace");
        return;
    }
    const std::string sweep = speeds + "--set steps=60,20000,61 ";
    const Outcome ranks =
        site.shell(mpirun + "-n 3 shapekit batch --shard auto --out out " + sweep);
    CAPTURE(ranks.err);
    CHECK(ranks.code == 1);
    CHECK(site.has("out/shard-2-of-3.rows"));
    CHECK(site.report().out == site.batch(sweep).out);
}

TEST_CASE("fifty kills lose no finished run and repeat none", "[batch]") {
    const Site site;
    const std::string sweep = "a.scene.yaml --set bodies.ball.velocity.x=2:30:600 ";
    const std::string whole = site.batch(sweep).out;
    std::mt19937 random(7);
    double longest = 0.01;  // Follows the machine, so that kills fall before and among the runs.
    Texts kept;
    for (int kills = 0; kills < 50;) {
        const double seconds = std::uniform_real_distribution(0.001, longest)(random);
        const Outcome cut =
            site.shell(fmt::format("timeout --foreground --preserve-status -s KILL {:.4f} "
                                   "shapekit batch {} --format jsonl --out out --jobs {}",
                                   seconds, sweep, 1 + random() % 3));
        const Texts now = split_lines(site.report().out);
        const std::set<std::string> lines(now.begin(), now.end());
        const auto is_kept = [&](const std::string& line) { return lines.contains(line); };
        REQUIRE(lines.size() == now.size());
        REQUIRE(std::ranges::all_of(kept, is_kept));
        REQUIRE(
            std::ranges::all_of(split_lines(cut.out.substr(0, cut.out.rfind('\n') + 1)), is_kept));
        longest = std::max(0.002, longest * (now.size() == kept.size() ? 1.3 : 0.8));
        kept = now;
        if (cut.code == 137) {
            ++kills;
            continue;
        }
        REQUIRE((cut.out == whole));
        std::filesystem::remove_all(site.path("out"));
        kept.clear();
    }
    CHECK((site.batch(sweep + "--out out").out == whole));
    CHECK((site.report().out == whole));
    CHECK(site.shell("sort out/*.rows | uniq -d").out.empty());
}

TEST_CASE("a torn or damaged row is done again", "[batch]") {
    const Site site;
    const std::string whole = site.batch(speeds + "--jobs 1 --out out").out;
    std::string rows = site.read("out/shard-0-of-1.rows");
    rows.replace(rows.find("failed"), 6, "passed");
    site.write("out/shard-0-of-1.rows", rows.substr(0, rows.size() - 2));
    CHECK(contains(site.report().err, "2 of 15 runs are missing: 0, 14"));
    CHECK(site.batch(speeds + "--out out").err == "Kept 13 of 15 runs from out.\n");
    CHECK(site.report().out == whole);
}

TEST_CASE("runs are done again when anything that they depend on changes", "[batch]") {
    const std::string head = std::string("\x18\x66\x5c\x4c\x02\0\0\0\x01\0\0\0", 12);
    const auto [file, content] =
        GENERATE_COPY(table<std::string, std::string>({{"a.scene.yaml", launch + "seed: 2\n"},
                                                       {"ball.shape", "circle 0.6 0 0\n"},
                                                       {"other.shape", "circle 0.6 0 0\n"},
                                                       {"other.shape", "circle"},
                                                       {"table.bin", head + "\xfe"},
                                                       {"shapekit.yaml", "y_axis: down\n"}}));
    const Site site;
    site.write("a.scene.yaml", launch + "filters: {doll: {file: table.bin}}\n");
    site.write("other.shape", "circle 0.4 0 0\n");
    site.write("table.bin", head + "\xff");
    const std::string sweep = "a.scene.yaml --set shapes.ball=ball.shape,other.shape ";
    CHECK(site.batch(sweep + "--out out").code == 0);
    CHECK(contains(site.batch(sweep + "--out out").err, "Kept 2"));
    CHECK(site.batch(sweep + "--out out --max-vertices 4").err.empty());

    CAPTURE(file);
    site.write(file, content);
    CHECK(site.batch(sweep + "--out out --shard 0/2").err.empty());
    CHECK(contains(site.report().err, "1 of 2 runs is missing: 1"));
    CHECK(site.batch(sweep + "--out out").out == site.batch(sweep).out);
}

TEST_CASE("what a scene loads counts even if it only loads with the sweep's values", "[batch]") {
    const Site site;
    site.write("a.scene.yaml", "version: 9\nshapes: {a: ball.shape}\nbodies: [{shape: a}]");
    CHECK(site.batch("a.scene.yaml --set version=1 --out out").code == 0);
    site.write("ball.shape", "circle 2 0 0");
    CHECK(!contains(site.batch("a.scene.yaml --set version=1 --out out").err, "Kept"));
}

TEST_CASE("a value that suits only some of another key's values is swept", "[batch]") {
    const Outcome outcome = Site().batch("a.scene.yaml --set view=side,map --set gravity=10");
    CHECK(outcome.code == 1);
    CHECK(std::ranges::count(outcome.out, '\n') == 2);
}

TEST_CASE("a closed stdout is a failed write, and no file takes its place", "[batch]") {
    const Site site;
    CHECK(site.batch("a.scene.yaml --out out >&-").code == 2);
    CHECK(site.read("out/batch.lock").empty());
}

TEST_CASE("a map's tileset is among what a run depends on", "[batch]") {
    const Site site;
    const auto set_radius = [&](int radius) {
        site.write("set.tsx", fmt::format(R"(<tileset name="set" tilewidth="8" tileheight="8">
<tile id="0"><objectgroup><object id="1" width="{0}" height="{0}"><ellipse/></object></objectgroup>
</tile></tileset>)",
                                          2 * radius));
    };
    site.write("map.tmx", R"(<map orientation="orthogonal" width="1" height="1" tilewidth="8"
tileheight="8"><tileset firstgid="1" source="set.tsx"/><layer name="ground" width="1" height="1">
<data encoding="csv">1</data></layer></map>)");
    const std::string words = "a.scene.yaml --set shapes.ball=map.tmx --set 'expect=[]' --out out";
    set_radius(1);
    CHECK(site.batch(words).code == 0);
    CHECK(contains(site.batch(words).err, "Kept 1"));
    set_radius(2);
    const Outcome changed = site.batch(words);
    CHECK(changed.code == 0);
    CHECK(!contains(changed.err, "Kept"));
}

TEST_CASE("a new scene costs only its own runs, and another sweep is refused", "[batch]") {
    const Site site;
    CHECK(site.batch(". --set seed=1,2 --out out").code == 0);
    site.write("0.scene.yaml", launch);
    const Outcome more = site.batch(". --set seed=1,2 --out out");
    CHECK(more.err == "Kept 2 of 4 runs from out.\n");
    CHECK(more.out == site.batch(". --set seed=1,2").out);

    site.write("z.yaml", launch);
    for (const std::string words : {". --set seed=1,3", ".", "z.yaml --set seed=1,2"}) {
        const Outcome other = site.batch(words + " --out out");
        CHECK(other.code == 2);
        CHECK(contains(other.err, "out holds the results of "));
    }
    CHECK(site.report().out == more.out);
}

TEST_CASE("a folder of version 1 stays readable, and a later or damaged one is named", "[batch]") {
    const Site site;
    const std::string plan =
        "shapekit-results 1\n"
        "b7570352805a8e7d\tset\tsteps\t1,\"a\\\\\\\\b\"\n"
        "71ec67c836dcd25f\tscene\t436c9c01889a0a8c\ta.yaml\n"
        "85eb6590da3e1211\tbatch\t0.1.0\t1\t2\t1\n";
    site.write("out/batch.plan", plan);
    site.write(
        "out/shard-0-of-1.rows",
        "a5cded272ea1d510\t436c9c01889a0a8c\t0\tpassed\t0000000000000000\t0\t0\t\t\t\t1\n"
        "d585b1cf02cb6069\t436c9c01889a0a8c\t1\terror\t\t0\t0\t\tsteps=\"a\\\\\\\\b\": error: "
        "'steps' is 'a\\\\b', but must be a whole number, 0 or more [bad-value]\tshapekit simulate "
        "a.yaml --set 'steps=\"a\\\\\\\\b\"'\t\"a\\\\\\\\b\"\n");
    CHECK(site.report().out ==
          "{\"run\": 0, \"scene\": \"a.yaml\", \"set\": {\"steps\": 1}, \"status\": \"passed\", "
          "\"state_hash\": \"0000000000000000\", \"summary\": {\"begin\": 0, \"end\": 0}}\n"
          "{\"run\": 1, \"scene\": \"a.yaml\", \"set\": {\"steps\": \"a\\\\b\"}, \"status\": "
          "\"error\", \"state_hash\": null, \"summary\": null, \"message\": "
          "\"steps=\\\"a\\\\\\\\b\\\": error: 'steps' is 'a\\\\b', but must be a whole number, 0 "
          "or more [bad-value]\", \"repeat\": \"shapekit simulate a.yaml --set "
          "'steps=\\\"a\\\\\\\\b\\\"'\"}\n");
    site.write("out/batch.plan", "shapekit-results 2\n");
    CHECK(contains(site.report().err, "[unsupported]"));
    CHECK(contains(site.batch("a.scene.yaml --out out").err, "[unsupported]"));
    for (std::size_t size = 0; size + 1 < plan.size(); size += 23) {
        site.write("out/batch.plan", plan.substr(0, size));
        CHECK(contains(site.report().err, "[corrupt]"));
    }
}

TEST_CASE("a folder takes one batch at a time, and all its shards", "[batch]") {
    const std::string words = GENERATE("--shard 0/1", "--shard 1/2", "--set seed=1");
    const std::string second = fmt::format("shapekit batch {} {}", Site::endless, words);
    const Outcome outcome = Site().meanwhile("", second);
    CHECK(outcome.code == 2);
    CHECK(contains(outcome.err, "out is in use by another batch"));
    if (words == "--shard 1/2") CHECK(Site().meanwhile("--shard 0/2", second).code == 0);
}

TEST_CASE("Ctrl-C stops a long run and keeps what finished after it", "[batch]") {
    const Site site;
    CHECK(site.meanwhile("", "kill -INT $!; wait $!").code == 130);
    CHECK(contains(site.read("first"), "of 4 runs; the same command carries on"));
    CHECK(column(site.report(), "/run").at(0) == 1);
}

TEST_CASE("a full disk is an error, after which the batch carries on", "[batch]") {
    const Site site;
    const std::string whole = site.batch(speeds).out;
    const Outcome full =
        site.shell("shapekit batch " + speeds + "--out out >/dev/null", {.file_bytes = 1500});
    CHECK(full.code == 2);
    CHECK(contains(full.err, "cannot write out/shard-0-of-1.rows: "));
    const Outcome again = site.batch(speeds + "--out out");
    CHECK(again.err.starts_with("Kept "));
    CHECK(again.out == whole);
    CHECK(site.report().out == whole);
    CHECK(site.batch(speeds + ">/dev/full").code == 2);
    CHECK(site.batch(speeds + "--out ball.shape").code == 2);
}

TEST_CASE("a closed pipe ends a batch quietly, and passes no unfinished test", "[batch]") {
    const auto [words, code] = GENERATE(
        table<std::string, int>({{"--set 'expect=[]'", 0}, {"--set steps=1", 1}, {"", 2}}));
    const Outcome outcome = Site().batch("a.scene.yaml --set seed=1:1000000:1000000 " + words +
                                         " | head -1; exit ${PIPESTATUS[0]}");
    CHECK(outcome.code == code);
    CHECK(outcome.err.empty());
    CHECK(rows_of(outcome).size() == 1);
}

TEST_CASE("a terminal gets a bar with the time left", "[batch]") {
    const Outcome outcome = Site().shell(
        "TERM=xterm python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' shapekit batch " +
        speeds + "</dev/null");
    CHECK(contains(outcome.out,
                   "] 15/15, 2 not passed, 0 s left\r\x1b[K15 runs: 13 passed, 2 failed."));
}

}  // namespace shapekit::test
