#include "cli/simulating.h"

namespace shapekit::test {
namespace {

TEST_CASE("expectations that are met leave the exit code at 0", "[simulate]") {
    const Json result = report(drop + R"(expect:
  - {touch: [b*, ground], by: 1.1}
  - {never_touch: [ball, crate]}
  - {at_rest: crate, by: 0.5}
  - {at_rest: "*"}
  - {inside: "*", region: [-1, 0.1, 4, 6]}
  - {max_depth: 0.05})");
    REQUIRE(result["expectations"].size() == 6);
    CHECK(result["expectations"][5] == Json{{"expect", "max_depth"}, {"line", 16}, {"met", true}});
}

TEST_CASE("an expectation that is not met says who, when and by how much", "[simulate]") {
    const auto [expectation, bodies, step, amount] =
        GENERATE(table<std::string, Words, double, double>({
            {"touch: [ball, ground], by: 0.5", {"ball", "ground"}, 60, 0.5},
            {"touch: [crate, ball]", {"crate", "ball"}, 60, 2},
            {"never_touch: [ground, b*]", {"ground", "ball"}, 60, 10},
            {"at_rest: '*', by: 0.5", {"ball"}, 30, 5},
            {"inside: ball, region: [-1, 4.25, 1, 6]", {"ball"}, 30, 3.75},
        }));
    CAPTURE(expectation);
    const Outcome outcome = simulate(drop + "expect: [{" + expectation + "}]",
                                     {"--format", "json", "--events", "none"});
    CHECK(outcome.code == 1);
    const Json result = Json::parse(outcome.out)["expectations"][0];
    CHECK(result["met"] == false);
    CHECK(result["bodies"] == Json(bodies));
    // Two bodies that rest side by side may be nearest at any step from then on.
    if (bodies[0] != "crate") CHECK_THAT(number(result["step"]), WithinAbs(step, 1));
    CHECK_THAT(number(result["amount"]), WithinRel(amount, 0.04));
    CHECK(contains(outcome.err, "<stdin>:10:10: error: " + result["message"].get<std::string>()));
}

TEST_CASE("an expectation does not pass by luck, or for want of bodies", "[simulate]") {
    const auto [rest, message] = GENERATE(table<std::string, std::string>({
        {"bodies: [{name: a, shape: s, velocity: [0, 10]}]\nexpect: [{at_rest: a, by: 1}]",
         "still moving or turning at step 59"},
        {"bodies: [{name: a, shape: s, type: static}]\nexpect: [{inside: '*', region: [5, 5, 6, "
         "6]}]",
         "matches no body that can move"},
        {"bodies: [{name: a, shape: s, type: static}, {name: b, shape: s, type: static}]\n"
         "expect: [{touch: [a, b]}]",
         "are both static or filtered apart"},
        {"view: map\ngravity: 0\nbodies: [{name: a, shape: s}, {name: b, shape: s, elevation: 9}]\n"
         "expect: [{touch: [a, b]}]",
         "they were 8 apart"},
    }));
    const Outcome outcome = simulate("shapes: {s: {text: circle 1 0 0}}\n" + rest, {});
    CAPTURE(outcome.err);
    CHECK(outcome.code == 1);
    CHECK(contains(outcome.err, message));
}

TEST_CASE("an overlap beyond max_depth fails a run", "[simulate]") {
    const Outcome outcome =
        simulate(drop + "expect: [{max_depth: 0.1}]", {"--set", "bodies.crate.position.y=0.2"});
    CHECK(outcome.code == 1);
    CHECK(contains(outcome.out, "0 of 1 met"));
    CHECK(contains(outcome.err, "'ground' and 'crate' overlapped by 0."));
}

}  // namespace
}  // namespace shapekit::test
