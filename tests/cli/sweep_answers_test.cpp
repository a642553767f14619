#include <shapekit/text.h>

#include <algorithm>
#include <cmath>

#include "cli/batching.h"

namespace shapekit::test {
namespace {

using nlohmann::json;

const std::string toss = R"(steps: 150
shapes: {ball: {text: circle 0.25 0 0}, slab: {text: box 2 1 0 0 1 1 0}}
bodies:
  - {name: floor, shape: slab, type: static, position: [-2, -0.5], repeat: {count: 4, offset: [2, 0]}}
  - {name: my.ball (1), shape: ball, position: [0, 1], velocity: [1, 2], restitution: 0.3,
     fixed_rotation: true}
)";

const std::string arrival = " --record 'touch(ball,goal).time' ";

/// One column of a trace.
std::vector<double> traced(const std::string& table, std::size_t column) {
    std::vector<double> values;
    const Lines lines = lines_in(table);
    for (const std::string& line : std::span(lines).subspan(1))
        values.push_back(parse_number(split_at(line, ',').at(column)).value_or(NAN));
    return values;
}

void check_refusal(const Outcome& outcome, const std::string& place, const std::string& words) {
    CAPTURE(outcome.err);
    CHECK(outcome.code == 2);
    CHECK(outcome.out.empty());
    CHECK(contains(outcome.err, place));
    CHECK(contains(outcome.err, words));
}

}  // namespace

TEST_CASE("records are what simulate's trace and events show", "[sweeps]") {
    const BatchFolder site;
    site.write("t.scene.yaml", toss);
    const Rows rows = rows_of(site.batch(
        "t.scene.yaml --set 'bodies.my*.velocity=[1,2],[0.5,9],[0,-3]' "
        "--record 'my.ball (1).position.x' --record 'max(my*.position.y)' "
        "--record 'min( my.ball (1).velocity.y )' --record 'touch(floor, my.ball (1)).speed' "
        "--record 'touch(my*,floor).time' --record 'touch(my*,*).impulse' "
        "--record 'hits(my*,floor#*)' --record 'rest(*).time'"));
    REQUIRE(rows.size() == 3);
    for (const json& row : rows) {
        const json run = json::parse(
            site.shell("shapekit simulate t.scene.yaml --format json --events begin --trace t.csv "
                       "--set 'bodies.my*.velocity=" +
                       row["set"].front().dump() + "'")
                .out);
        const std::string table = site.read("t.csv");
        const json& record = row["record"];
        CHECK(row["state_hash"] == run["state_hash"]);
        CHECK(record["my.ball (1).position.x"] == traced(table, 3).back());
        CHECK(record["max(my*.position.y)"] == std::ranges::max(traced(table, 4)));
        CHECK(record["min( my.ball (1).velocity.y )"] == std::ranges::min(traced(table, 7)));
        CHECK(record["touch(floor, my.ball (1)).speed"] == run["events"][0]["speed"]);
        CHECK(record["touch(my*,floor).time"] == run["events"][0]["time"]);
        CHECK(record["touch(my*,*).impulse"] == run["events"][0]["impulse"]);
        CHECK(record["hits(my*,floor#*)"] == run["events"].size());

        const std::vector<double> vx = traced(table, 6);
        const std::vector<double> vy = traced(table, 7);
        std::size_t still = vx.size();
        while (std::hypot(vx[still - 1], vy[still - 1]) < 0.05) --still;
        CHECK(record["rest(*).time"] ==
              (still == vx.size() ? json() : json(static_cast<double>(still) / 60)));
    }
    CHECK(rows[0]["record"]["rest(*).time"].is_number());
    CHECK(rows[1]["record"]["rest(*).time"].is_null());
}

TEST_CASE("what never happened is null, and a record is the last column", "[sweeps]") {
    const BatchFolder site;
    const std::string words = "a.scene.yaml --set bodies.ball.velocity.x=2,10,fast" + arrival;
    CHECK(column(site.batch(words), "/record/touch(ball,goal).time") ==
          json{nullptr, 29 / 60.0, nullptr});
    const Lines table = lines_in(site.shell("shapekit batch --format csv " + words).out);
    CHECK(table.at(0).ends_with(",repeat,\"touch(ball,goal).time\""));
    CHECK(table.at(1).ends_with(","));
    CHECK(table.at(2).ends_with(",0.48333333333333334"));
}

TEST_CASE("a bad expression is refused with its place and the nearest name", "[sweeps]") {
    const auto [expression, place, words] = GENERATE(table<std::string, int, std::string>({
        {"bal.speed", 1, "did you mean 'ball'?"},
        {"bodies.ball.speed", 1, "did you mean 'ball'?"},
        {"ball.sped", 6, "did you mean 'speed'?"},
        {"ball.positon.x", 6, "did you mean 'position.x'?"},
        {"tuch(ball,goal).time", 1, "did you mean 'touch'?"},
        {"touch(ball, gaol).time", 13, "did you mean 'goal'?"},
        {"touch(ball,goal).tim", 18, "did you mean 'time'?"},
        {"touch(ball,goal)", 17, "speed, time or impulse"},
        {"touch(ball).time", 11, "two names"},
        {"hits(ball,goal).time", 16, "nothing may follow"},
        {"max(ball.speed", 4, "not closed"},
        {"*.speed", 1, "matches 2 bodies"},
        {"rest().time", 6, "name is missing"},
    }));
    check_refusal(BatchFolder().batch(speeds + "--record '" + expression + "'"),
                  fmt::format("<expression>:1:{}:", place), words);
}

TEST_CASE("the best runs passed, and one is enough for a search", "[sweeps]") {
    const BatchFolder site;
    const Outcome slowest = site.batch(speeds + "--best 'max:touch(ball,goal).time' --top 3");
    CHECK(slowest.code == 0);
    CHECK(column(slowest, "/set/bodies.ball.velocity.x") == json{6, 8, 10});
    CHECK(column(site.batch(speeds + "--best min:goal.speed"), "/run") == json{2});
    CHECK(site.batch(speeds).code == 1);
    CHECK(site.batch(speeds + "--any").code == 0);
    for (const std::string flag : {"--any", "--best min:ball.speed"})
        CHECK(site.batch("a.scene.yaml --set bodies.ball.velocity.x=1,2 " + flag).code == 1);
    check_refusal(site.batch(speeds + "--top 2"), "--top", "--best");
    check_refusal(site.batch(speeds + "--best ball.speed"), "--best", "min:EXPR");
}

TEST_CASE("shards and a report answer as one whole batch does", "[sweeps]") {
    const BatchFolder site;
    site.write("c.csv", "bodies.goal.position.x\n5\n7\n9\n");
    const std::string words = speeds + "--cases c.csv --record ball.speed" + arrival;
    const std::string best = " --best 'min:touch( ball, goal ).time' --top 4 ";
    const Outcome whole = site.batch(words + best + "--plot whole.svg");
    CHECK(column(whole, "/run") == json{14, 13, 11, 12});  // The last two arrive in one step.
    site.batch(words + "--out out --shard 0/2");
    CHECK(site.shell("shapekit report out --any").code == 1);
    site.batch(words + "--out out --shard 1/2");
    CHECK(site.report().out == site.batch(words).out);
    CHECK(site.shell("shapekit report out --format jsonl --plot joined.svg" + best).out ==
          whole.out);
    CHECK(site.read("joined.svg") == site.read("whole.svg"));
    CHECK(contains(site.read("whole.svg"), ">bodies.goal.position.x<"));
    CHECK(contains(site.batch(words + best + "--out out").err, "Kept 45 of 45"));
    check_refusal(site.shell("shapekit report out --best max:ball.angle"), "did not record",
                  "ball.speed and touch(ball,goal).time");

    // Rows are never taken for those of other cases or records.
    site.write("c.csv", "bodies.goal.position.x\n5\n7\n8\n");
    CHECK(site.batch(words + "--out out").out == site.batch(words).out);
    const std::string other = speeds + "--cases c.csv --record ball.position.x" + arrival;
    CHECK(site.batch(other + "--out out").out == site.batch(other).out);
}

TEST_CASE("cases give the same runs however they were saved", "[sweeps]") {
    const BatchFolder site;
    const std::string saved = GENERATE(
        "bodies.ball.velocity,bodies.ball.mass\n\"[9, 1]\",2.5\n\"[7, 0]\",\n",
        "\xEF\xBB\xBF\"bodies.ball.velocity\",bodies.ball.mass,\r\n[9, 1], 2.5 ,\r\n,,\r\n[7, 0],,",
        "bodies.ball.velocity;bodies.ball.mass\r[9, 1];2,5\r[7, 0];\r",
        "sep=;\nbodies.ball.velocity;bodies.ball.mass\n[9, 1];2,500\n[7, 0];\n",
        "# Shots\n\n\tbodies.ball.velocity\tbodies.ball.mass\n\t[9, 1]\t2.5\n\t[7, 0]\t\n");
    site.write("c.csv", saved);
    const Outcome outcome = site.batch("a.scene.yaml --cases c.csv");
    CAPTURE(saved, outcome.err);
    CHECK(column(outcome, "/set/bodies.ball.mass") == json{2.5, nullptr});
    const auto hash_with = [&](const std::string& set) {
        return column(site.batch("a.scene.yaml --set bodies.ball.velocity=" + set), "/state_hash")
            .at(0);
    };
    CHECK(column(outcome, "/state_hash") ==
          json::array({hash_with("'[9,1]' --set bodies.ball.mass=2.5"), hash_with("'[7,0]'")}));
}

TEST_CASE("a bad cell is refused before any run, at its place", "[sweeps]") {
    const auto [saved, place, words] = GENERATE(table<std::string, std::string, std::string>({
        {"seed,bodies.bal.mass\n1,2\n", "1:6", "did you mean 'ball'?"},
        {"seed,bodies.ball.mas\n1,2\n", "1:6", "did you mean 'mass'?"},
        {"seed,bodies.ball.mass\n1,2\n2,3\n3,heavy\n", "4:3", "'heavy'"},
        {"seed,bodies.ball.type\n1,dynamic\n2,dinamic\n", "3:3", "did you mean 'dynamic'?"},
        {"seed,bodies.ball.mass\n1,\"1,500\"\n", "2:3", "or mean 1500"},
        {"seed;bodies.ball.mass\n1;0,5\n2;1.500\n", "3:3", "or mean 1500"},
        {"seed,bodies.ball.mass\n1,2,5\n", "2:5", "no key above"},
        {"seed,bodies.ball.mass\n1\n", "2:1", "ends before"},
        {"seed,bodies.ball.mass\n#N/A,1\n", "2:1", "no value"},
        {"seed,ball.mass\n1,2\n", "1:6", "did you mean 'bodies.ball.mass'?"},
        {"bodies.ball.mass\n2\n1,500\n", "3:1", "or mean 1500"},
        {"bodies.ball.mass,bodies.ball.density\n2,\n,3\n4,5\n", "4:1", "no effect"},
        {"gravity.y,gravity\n2,\"[0, 1]\"\n", "2:1", "no effect"},
        {"seed,view,rate\n1,side,30\n2,map,30\n", "3:3", "a.scene.yaml:2:10"},
        {"seed,seed\n1,2\n", "1:6", "already"},
        {"seed\n\"1\n", "2:1", "not closed"},
        {"seed\n", "1:1", "no cases"},
    }));
    const BatchFolder site;
    site.write("c.csv", saved);
    check_refusal(site.batch("a.scene.yaml --cases c.csv"), "c.csv:" + place + ": error", words);
}

TEST_CASE("one column may have bare decimal commas", "[sweeps]") {
    const BatchFolder site;
    site.write("c.csv", "bodies.ball.mass\r\n2,5\r\n1\r\n1,125\r\n");
    CHECK(column(site.batch("a.scene.yaml --cases c.csv"), "/set/bodies.ball.mass") ==
          json{2.5, 1, 1.125});
}

TEST_CASE("a value that a later --set replaces does not pass unnoticed", "[sweeps]") {
    const BatchFolder site;
    const std::string whole = " --set 'bodies.ball.velocity=[9,0]' ";
    site.write("c.csv", "bodies.ball.velocity.x\n5\n");
    check_refusal(site.batch("a.scene.yaml --cases c.csv" + whole), "c.csv:2:1", "no effect");
    CHECK(contains(site.batch(speeds + whole).err, "no effect"));
    CHECK(!contains(site.batch(whole + speeds).err, "no effect"));
}

TEST_CASE("a plot that cannot be made is refused before any run", "[sweeps]") {
    const BatchFolder site;
    check_refusal(site.batch("a.scene.yaml --plot p.png"), "plot", "several values");
    check_refusal(site.batch(speeds + "--set seed=1,2 --set rate=30,60 --plot p.png"), "plot",
                  "seed and rate");
    check_refusal(site.batch(speeds + "--plot p.pdf"), "--plot", ".svg");
    check_refusal(site.batch(speeds + "--plot no/p.svg"), "no/p.svg", "no such folder");
    site.write("c.svg", "seed\n1\n2\n");
    check_refusal(site.batch("a.scene.yaml --cases c.svg --plot c.svg"), "c.svg", "would replace");
}

TEST_CASE("a trace has the chosen bodies at the chosen steps", "[sweeps]") {
    const BatchFolder site;
    const std::string command = "shapekit simulate a.scene.yaml --trace t.csv ";
    site.shell(command + "--steps 5 --every 2 --set rate=4 --set bodies.ball.velocity.x=1");
    CHECK(
        site.read("t.csv").starts_with("step,time,body,x,y,angle,vx,vy,angular_velocity\n"
                                       "0,0,ball,0,0,0,1,0,0\n2,0.5,ball,"));
    CHECK(traced(site.read("t.csv"), 0) == std::vector<double>{0, 2, 4});
    CHECK(std::abs(traced(site.read("t.csv"), 3).back() - 1) < 1e-5);
    site.shell(command + "--steps 30000 --trace-bodies goal --trace-bodies 'g*'");
    const std::vector<double> steps = traced(site.read("t.csv"), 0);
    CHECK(steps.size() == 30001);
    CHECK(std::ranges::is_sorted(steps));
    check_refusal(site.shell(command + "--trace-bodies bal"), "'bal'", "did you mean 'ball'?");
    check_refusal(site.shell("shapekit simulate a.scene.yaml --every 2"), "--every", "--trace");
    check_refusal(site.shell("shapekit simulate a.scene.yaml --trace ball.shape"), "ball.shape",
                  "would replace");
}

TEST_CASE("trails run to the end of the scene, unless a step is given", "[sweeps]") {
    const BatchFolder site;
    const std::string command = "shapekit render a.scene.yaml -o - --trails ";
    const std::string picture = site.shell(command + "'*'").out;
    CHECK(contains(picture, "step 60,"));
    CHECK(contains(picture, "trail of ball"));
    CHECK(!contains(picture, "trail of goal"));
    CHECK(contains(site.shell(command + "ball --step 9").out, "step 9,"));
    check_refusal(site.shell(command + "bal"), "'bal'", "did you mean 'ball'?");
    check_refusal(site.shell(command + "goal"), "trails", "static");
    check_refusal(site.shell(command + "ball --to html"), "--trails", "picture");
}

}  // namespace shapekit::test
