#include "cli/simulating.h"
#include "support/lines.h"

namespace shapekit::test {
namespace {

TEST_CASE("the JSON report describes a landing", "[simulate]") {
    const Json result = report(drop);
    CHECK(result["steps"] == 120);
    CHECK(result["summary"] == Json{{"begin", 2}, {"end", 0}});
    CHECK(result["state_hash"].get<std::string>().size() == 16);
    CHECK(!result.contains("timing"));
    const Json& landing = result["events"][1];
    CHECK(landing["a"] == "ground");
    CHECK(landing["b"] == "ball");
    CHECK(landing["pair"] == "prop/terrain");
    CHECK(landing["sensor"] == false);
    CHECK_THAT(number(landing["step"]), WithinAbs(60, 1));
    CHECK(number(landing["time"]) == number(landing["step"]) / 60);
    CHECK_THAT(number(landing["normal"][1]), WithinAbs(1, 1e-6));
    CHECK_THAT(number(landing["speed"]), WithinRel(10, 0.02));
    CHECK_THAT(number(landing["impulse"]), WithinRel(7.85, 0.05));
    CHECK(result["hardest_hits"][0]["impulse"] == landing["impulse"]);
    CHECK(result["bodies"].size() == 3);
    CHECK_THAT(number(body_of(result, "ball")["position"][1]), WithinAbs(0.5, 0.01));
    CHECK(body_of(result, "crate")["asleep"] == true);
}

TEST_CASE("every format tells the same run", "[simulate]") {
    Json result = report(drop);
    const Json events = result["events"];

    const Words jsonl = lines_in(simulate(drop, {"--format", "jsonl"}).out);
    REQUIRE(jsonl.size() == 3);
    CHECK(Json::parse(jsonl[1]) == events[1]);
    result.erase("events");
    result["event"] = "summary";
    CHECK(Json::parse(jsonl[2]) == result);

    const Words csv = lines_in(simulate(drop, {"--format", "csv"}).out);
    REQUIRE(csv.size() == 3);
    CHECK(csv[0] ==
          "step,time,event,a,b,pair,point_x,point_y,normal_x,normal_y,depth,speed,impulse,sensor,"
          "shape_a,shape_b");
    CHECK(contains(csv[2], ",begin,ground,ball,prop/terrain,"));
    CHECK(csv[2].ends_with(fmt::format(",{},false,0,0", number(events[1]["impulse"]))));

    const std::string text = simulate(drop).out;
    const Words table = lines_in(text);
    CHECK(table[0].size() == table[1].size());
    CHECK(table[0].size() == table[2].size());
    CHECK(contains(text, "2 begin, 0 end"));
    CHECK(contains(text, "Hardest hits     ground and ball"));
    CHECK(contains(text, "At rest          ball, crate"));
    CHECK(contains(text, result["state_hash"].get<std::string>()));
}

TEST_CASE("flags choose what is printed and change no result", "[simulate]") {
    const Json all = report(drop);
    const Json none = report(drop, {"--events", "none", "--timing"});
    CHECK(none["events"].empty());
    CHECK(none["summary"] == all["summary"]);
    CHECK(none["state_hash"] == all["state_hash"]);
    CHECK(number(none["timing"]["step_seconds"]) > 0);
    CHECK(number(none["timing"]["load_seconds"]) > 0);
    CHECK(report(drop, {"--events", "end"})["events"].empty());
    CHECK(report(drop, {"--only", "b*"})["events"] == Json::array({all["events"][1]}));
    CHECK(report(drop, {"--only", "ball", "--only", "crate"}) == all);
    CHECK(report(drop, {"--events", "persist"})["state_hash"] == all["state_hash"]);
    CHECK(story(report(drop, {"--events", "persist", "--steps", "2"})) ==
          "1 begin ground crate, 2 persist ground crate");
    CHECK(story(report(drop, {"--events", "persist,end", "--steps", "2"})) ==
          "2 persist ground crate");
    CHECK(contains(simulate(drop, {"--only", "bal"}).err, "did you mean 'ball'?"));
    const Json thrown = report(drop, {"--steps", "0", "--set", "bodies.ball.velocity.x=3"});
    CHECK(body_of(thrown, "ball")["velocity"] == Json{3, 0});
}

TEST_CASE("the exit code says whose fault it is", "[simulate]") {
    CHECK(run_tool({"simulate", "none.yaml"}).code == 2);
    CHECK(simulate(drop, {"--events", "begn"}).code == 2);
    CHECK(simulate(drop, {"--set", "seed"}).code == 2);
    CHECK(simulate(drop, {"--set", "bodies.nobody.mass=1"}).code == 2);
    const Outcome faulty = simulate(drop + "gravty: [0, 1]\n", {"--format", "json"});
    CHECK(faulty.code == 1);
    CHECK(faulty.out.empty());
    CHECK(contains(faulty.err, "<stdin>:10:1: error: unknown key 'gravty' [unknown-key]"));
    CHECK(contains(faulty.err, "did you mean 'gravity'?"));
    CHECK(simulate("circle 1 0 0").code == 1);
    CHECK(simulate("").code == 1);
}

TEST_CASE("names stay text in every format", "[simulate]") {
    const std::string scene = basic_shapes + R"x(steps: 1
bodies: [{name: "=cmd(\"a\",1)", shape: ball}, {name: "\e[31m\n\\", shape: ball}])x";
    const Json event = report(scene)["events"][0];
    CHECK(event["a"] == "=cmd(\"a\",1)");
    CHECK(event["b"] == "\x1b[31m\n\\");
    CHECK(contains(simulate(scene, {"--format", "csv"}).out, R"x(,"'=cmd(""a"",1)",")x"));
    CHECK(!contains(simulate(scene).out, "\x1b"));
}

TEST_CASE("a state that is not finite is never printed", "[simulate]") {
    const std::string scene = basic_shapes + R"(
bodies: [{name: rocket, shape: ball, actions: [{at: 1, until: 9, torque: 1e308}]}])";
    const std::string format = GENERATE("text", "json", "jsonl", "csv");
    const Outcome outcome = simulate(scene, {"--format", format});
    CAPTURE(format, outcome.out, outcome.err);
    CHECK(outcome.code == 1);
    CHECK(contains(outcome.err, "rocket"));
    CHECK(contains(outcome.err, "step 61"));
    CHECK(!contains(outcome.out, "hash"));
    if (format.starts_with("json")) CHECK(Json::parse(outcome.out).contains("error"));
}

TEST_CASE("a mixed pile gives one report on any threads and instruction set", "[simulate]") {
    std::string scene = R"(steps: 90
shapes:
  bin: {text: box 64 2 0 -1 1 1 0  box 2 60 -31 30 1 1 0  box 2 60 31 30 1 1 0}
  ball: {text: circle 0.45 0 0}
  wedge: {text: poly 3 0 0 1 1 0  -0.5 -0.3  0.5 -0.3  0 0.5}
  mallet: {text: circle 0.25 0.25 0  box 0.5 0.2 -0.25 0 1 1 0}
bodies:
  - {shape: bin, type: static}
)";
    const Words kinds{"ball", "wedge", "mallet"};
    for (std::size_t row = 0; row < 24; ++row) {
        scene += fmt::format(
            "  - {{shape: {}, position: [-28.{}, {}], angle: {}, velocity: [0, -8],"
            " repeat: {{count: 50, offset: [1.15, 0]}}}}\n",
            kinds[row % 3], row % 7, 1 + 1.2 * static_cast<double>(row), row);
    }
    const Outcome plain = simulate(scene, {"--format", "jsonl", "--threads", "1"},
                                   {.environment = {"SHAPEKIT_SIMD=scalar"}});
    REQUIRE(lines_in(plain.out).size() > 2000);
    for (const auto& [threads, simd] : {std::pair{"2", "sse4"}, {"5", "avx2"}, {"1", "avx2"}}) {
        CAPTURE(threads, simd);
        const Outcome other = simulate(scene, {"--format", "jsonl", "--threads", threads},
                                       {.environment = {std::string{"SHAPEKIT_SIMD="} + simd}});
        CHECK((other.out == plain.out));
    }
}

TEST_CASE("a long report takes no more memory than a short one", "[simulate][limits]") {
    const std::string scene = basic_shapes + R"(  long: {text: box 2100 1 1000 -1 1 1 0}
bodies: [{shape: long, type: static}, {shape: crate, repeat: {count: 1000, offset: [2, 0]}}])";
    // Over 100 MB of text, which must not gather in a process that has 64.
    const Outcome outcome = run_program(
        {"sh", "-c", R"("$0" simulate - --threads 1 --events persist --format json | wc -l)",
         tool_path()},
        {.input = scene, .memory_mib = 64});
    CHECK(outcome.err.empty());
    CHECK(std::stoi(outcome.out) > 600'000);
}

TEST_CASE("a closed pipe does not hide an expectation that is not met", "[simulate]") {
    const Outcome outcome = run_program(
        {"sh", "-c", R"(("$0" simulate - --steps 2000 --events persist; echo $? >&2) | true)",
         tool_path()},
        {.input = drop + "expect: [{never_touch: [ball, ground]}]"});
    CHECK(outcome.err.ends_with("\n1\n"));
}

TEST_CASE("a closed pipe ends a run quietly", "[simulate]") {
    const Outcome outcome = run_program(
        {"sh", "-c", R"("$0" simulate - --steps 1000000000 --events persist | head -n 1)",
         tool_path()},
        {.input = drop, .cpu_seconds = 5});
    CHECK(outcome.err.empty());
    CHECK(contains(outcome.out, "impulse"));
}

}  // namespace
}  // namespace shapekit::test
