#include "scene/rereader.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "run/run_series.h"
#include "support/catch.h"
#include "support/folder.h"

namespace shapekit::test {
namespace {

using Changes = std::vector<Override>;

/// Tiles that are listed, a level's bodies, and all that can refer to either, in any order.
SceneFile listed_yard(const TempFolder& folder, std::mt19937& dice) {
    folder.write("level.tmj", R"({"type": "map", "orientation": "orthogonal", "width": 1,
        "height": 1, "tilewidth": 1, "tileheight": 1, "layers": [{"type": "objectgroup",
        "name": "things", "objects": [
          {"id": 1, "name": "post", "x": 6, "y": -3, "width": 1, "height": 3},
          {"id": 2, "name": "door", "x": -5, "y": -3, "width": 1, "height": 2},
          {"id": 3, "name": "sign", "x": 1, "y": -9, "width": 1, "height": 1}]}]})");
    std::vector<std::string> bodies{
        "{name: ball, shape: ball, position: [-1, 1], velocity: [6, 0]}",
        "{name: crate, shape: box, position: [2.5, 0], repeat: {count: 2, offset: [0, 1]}}",
        "{name: shelf, shape: plank, type: static, position: [-1, 2], one_way: true}",
        "{name: door, type: dynamic, mass: 3}",
        "{name: lamp, shape: ball, type: static, position: sign}",
        // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): a long row takes two lines.
        "{name: coin, shape: ball, type: static, sensor: true, actions: [{at: 0.2, remove: "
        "true}]}"};
    for (int x = -7; x < 8; ++x)
        bodies.push_back(fmt::format("{{shape: box, type: static, position: [{}, -1]}}", x));
    for (std::size_t i = bodies.size(); i > 1; --i) std::swap(bodies[i - 1], bodies[dice() % i]);
    std::string text = R"(steps: 30
units_per_meter: 1
levels: [level.tmj]
terrain: {points: [[-9, 3], [-7, -1]]}
shapes: {ball: {text: circle 0.4 0 0}, box: {text: box 1 1 0 0 1 1 0}, plank: {text: box 3 0.2 0 0 1 1 0}}
joints: [{type: distance, b: 'crate#1', anchor_a: [2.5, 3], anchor_b: [2.5, 1]}]
emitters: [{name: gun, position: [0, 3], count: 5, speed: 12, spread: 6}]
expect: [{touch: [ball, 'la*']}, {touch: [ball, box]}, {at_rest: '*'}]
bodies:
)";
    for (const std::string& body : bodies) text += "  - " + body + "\n";
    text += "  - {shape: ball, position: [4, 2]}\n";
    return *SceneFile::parse(text, folder.path("yard.scene.yaml"));
}

/// All that a batch tells of a run.
std::string words_of(const RunOutcome& outcome) {
    std::string words = fmt::format("{} {}", outcome.state_hash, outcome.begins);
    for (const ExpectationResult& result : outcome.expectations) words += to_json(result, 60);
    return words;
}

/// Gives how many whole readings it took.
std::size_t check_as_built(const SceneFile& file, const std::vector<Changes>& runs) {
    SceneRereader reader;
    const std::atomic<bool> stop = false;
    RunSeries series(Simd::best, {}, stop);
    for (const Changes& changes : runs) {
        CAPTURE(changes.back().key, changes.back().value);
        const Result<Scene> whole = file.build(changes);
        const Result<Scene> reread = reader.build(file, changes);
        REQUIRE(bool{reread} == bool{whole});
        if (!whole) {
            CHECK(reread.error().message == whole.error().message);
            continue;
        }
        Result<SceneRun> alone = SceneRun::start(*whole);
        REQUIRE(alone->advance_to(whole->steps()));
        std::string told;
        series.run({&*reread, 1}, [&](std::size_t, const Result<RunOutcome>& outcome) {
            told = words_of(*outcome);
        });
        CHECK(told == words_of({.state_hash = alone->world().state_hash(),
                                .begins = alone->tally().begins,
                                .expectations = alone->expectations()}));
    }
    return reader.whole_readings();
}

struct KeyValues {
    std::string key;
    std::vector<std::string> values;

    std::vector<Changes> runs() const {
        std::vector<Changes> all;
        all.reserve(values.size());
        for (const std::string& value : values) all.push_back({{key, value}});
        return all;
    }
};

const std::vector<KeyValues> keeping_names{
    {"bodies.ball.velocity.x", {"9", "-3", "1"}},
    {"bodies.21.position.x", {"3", "2.4", "5"}},
    {"bodies.crate.shape", {"ball", "plank", "box"}},
    {"bodies.b*.friction", {"0", "1", "0.5"}},
    {"bodies.door.mass", {"1", "30", "2"}},
    {"bodies.post.position.x", {"1", "2", "0.5"}},
    {"bodies.coin.actions.0.at", {"0.1", "0.4", "0"}},
    {"shapes.box.scale", {"1", "0.8", "0.9"}},
    {"shapes.ball.scale", {"1", "0.5", "1.2"}},
    {"gravity", {"[0, -9]", "[0, 40]", "[9, 0]"}},
    {"duration", {"0.2", "0.6", "0.1"}},
    {"rate", {"30", "90", "45"}},
    {"seed", {"1", "2", "3"}},
    {"grid.size", {"[3, 9]", "[2, 4]", "[30, 30]"}},
    {"joints.0.anchor_a.x", {"1", "3", "2"}},
    {"expect.1", {"{touch: [ball, post]}", "{at_rest: door}", "{touch: [gun, 'bo*']}"}}};

const std::vector<KeyValues> needing_more{{"bodies.ball.name", {"ball", "orb", "ball"}},
                                          {"bodies.21.shape", {"ball", "box", "ball"}},
                                          {"bodies.crate.repeat.count", {"2", "3", "1"}},
                                          {"bodies.post.type", {"static", "dynamic", "static"}},
                                          {"bodies.ball.mass", {"1", "-1", "2"}},
                                          {"expect.0.touch.1", {"la*", "zz*", "s*"}},
                                          {"terrain.friction", {"0", "1", "1"}},
                                          {"units_per_meter", {"2", "2", "1"}}};

}  // namespace

TEST_CASE("a sweep reads the whole scene once, and gives what whole readings do", "[run]") {
    const TempFolder folder;
    std::mt19937 dice(GENERATE(range(0U, 2U)));
    const SceneFile file = listed_yard(folder, dice);
    for (const KeyValues& axis : keeping_names) {
        CAPTURE(axis.key);
        CHECK(check_as_built(file, axis.runs()) == 1);
    }
    for (const KeyValues& axis : needing_more) check_as_built(file, axis.runs());
}

TEST_CASE("cases that each set other keys give what whole readings do", "[run]") {
    const TempFolder folder;
    std::mt19937 dice(GENERATE(range(0U, 12U)));
    const SceneFile file = listed_yard(folder, dice);
    const std::vector<KeyValues> columns{keeping_names[dice() % keeping_names.size()],
                                         needing_more[dice() % needing_more.size()],
                                         keeping_names[dice() % keeping_names.size()]};
    std::vector<Changes> runs(16, {{"steps", "20"}});
    for (Changes& changes : runs) {
        for (const auto& [key, values] : columns)
            if (const auto pick = dice() % 6; pick < 3) changes.push_back({key, values[pick]});
    }
    check_as_built(file, runs);
}

TEST_CASE("a variation that is moved into a heap of static bodies is refused", "[run]") {
    const SceneFile file = *SceneFile::parse(R"(shapes: {ball: {text: circle 1 0 0}}
bodies:
  - {shape: ball, type: static, repeat: {count: 9000}}
  - {name: crowd, shape: ball, position: [9, 0], repeat: {count: 700}}
)",
                                             "heap.scene.yaml");
    SceneRereader reader;
    for (const char* x : {"9", "8", "0"}) {
        const Changes changes{{"bodies.crowd.position.x", x}};
        CHECK(bool{reader.build(file, changes)} == (changes[0].value != "0"));
    }
    CHECK(reader.whole_readings() == 2);
}

}  // namespace shapekit::test
