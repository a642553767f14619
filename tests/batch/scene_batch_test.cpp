#include <shapekit/batch.h>

#include <stdexcept>
#include <thread>

#include "support/catch.h"
#include "support/folder.h"

namespace shapekit::test {
namespace {

/// The ball reaches the goal in time at 5 m/s or more.
const std::string launch_text = R"(steps: 60
gravity: [0, 0]
shapes: {ball: {text: circle 0.5 0 0}, goal: {text: box 1 10 0 0 1 1 0}}
bodies: [{shape: ball}, {shape: goal, type: static, position: [5.7, 0]}]
expect: [{touch: [ball, goal]}]
)";

Result<SceneBatch> launches(BatchOptions options) {
    options.reader = [](const std::string&) { return view_of(launch_text); };
    return SceneBatch::read({"-"}, options);
}

std::vector<BatchRow> all_rows(SceneBatch& batch) {
    std::vector<BatchRow> all;
    const std::thread::id caller = std::this_thread::get_id();
    CHECK(batch.run([&](std::span<const BatchRow> rows) {
        all.insert(all.end(), rows.begin(), rows.end());
        return std::this_thread::get_id() == caller;
    }));
    return all;
}

}  // namespace

TEST_CASE("shards keep their rows in a folder, and the results join them", "[batch]") {
    const TempFolder folder;
    const std::vector<SweepAxis> sweep{{"bodies.ball.velocity", "[2, 0],[6, 0],[9, 0],fast"}};
    Result<SceneBatch> odd = launches({.sweep = sweep, .shard = {1, 2}, .jobs = 2});
    REQUIRE(odd->keep_in(folder.path("out")));
    const std::vector<BatchRow> odd_rows = all_rows(*odd);
    REQUIRE(odd_rows.size() == 2);

    const Result<BatchResults> results = BatchResults::read(folder.path("out"));
    CHECK(results->plan().sweep == sweep);
    CHECK(!*results->find(0));
    CHECK(results->find(1)->value_or(BatchRow{}).state_hash == odd_rows[0].state_hash);
    CHECK(!*results->find(4));

    Result<SceneBatch> whole = launches({.sweep = sweep});
    REQUIRE(whole->keep_in(folder.path("out")));
    CHECK(whole->progress().kept == 2);
    std::string statuses;
    for (const BatchRow& row : all_rows(*whole)) statuses += std::string(name(row.status)) + ' ';
    CHECK(statuses == "failed passed passed error ");
    CHECK(whole->progress().finished == 4);
}

TEST_CASE("an observer stops endless runs, by its answer or by throwing", "[batch]") {
    const int jobs = GENERATE(1, 3);
    Result<SceneBatch> batch =
        launches({.sweep = {{"steps", "1e15"}, {"seed", "1:9:9"}}, .jobs = jobs});
    CHECK(batch->run([](auto) { return false; }));
    CHECK_THROWS_AS(batch->run([](auto) -> bool { throw std::range_error("stop"); }),
                    std::range_error);
    CHECK(batch->progress().finished == 0);
}

TEST_CASE("a batch has as many jobs as were asked for, whatever the cores", "[batch]") {
    const int jobs = static_cast<int>(std::min(std::thread::hardware_concurrency(), 16U)) + 1;
    std::string steps;
    for (int i = 1; i < jobs; ++i) steps += "1e15,";
    Result<SceneBatch> batch = launches({.sweep = {{"steps", steps + "1"}}, .jobs = jobs});
    int looks = 0;
    CHECK(batch->run([&](auto) { return batch->progress().finished == 0 && ++looks < 1000; }));
    CHECK(batch->progress().finished == 1);
}

TEST_CASE("a batch refuses options that are out of range", "[batch]") {
    const BatchOptions options =
        GENERATE(BatchOptions{.shard = {2, 2}}, BatchOptions{.shard = {0, 0}},
                 BatchOptions{.jobs = -1}, BatchOptions{.sweep = {{"seed", "1"}, {"seed", "2"}}},
                 BatchOptions{.project = {.target = Target::box2d}});
    CHECK(launches(options).error().code == Errc::invalid_argument);
    CHECK(SceneBatch::read({}).error().code == Errc::invalid_argument);
}

TEST_CASE("a value's JSON is what the scene was given", "[batch]") {
    CHECK(value_json(R"({a: [+1, "2", ~, False], 'b c': x:y})") ==
          R"({"a": [1, "2", null, false], "b c": "x:y"})");
    CHECK(value_json(R"("\u00e9\x41")") == "\"\u00e9A\"");
    CHECK(value_json("[a: 1]") == R"([{"a": 1}])");
    CHECK(value_json("[1]x") == R"("[1]x")");
}

}  // namespace shapekit::test
