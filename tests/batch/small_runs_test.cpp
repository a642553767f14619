// Runs of small scenes share a world, and must not be able to tell.

#include <fmt/core.h>
#include <shapekit/batch.h>
#include <shapekit/run.h>

#include <algorithm>
#include <random>

#include "dynamics/family.h"
#include "run/recorder.h"
#include "support/catch.h"

namespace shapekit::test {
namespace {

/// A room with a ball to throw, and a few other things in any order.
class SmallScene {
public:
    explicit SmallScene(unsigned seed) : dice_(seed) {
        add("room, shape: room, type: static", {0, 0});
        add(fmt::format("ball, shape: {}, restitution: {}, velocity: [5, {}], density: {}",
                        one_of({"ball", "ell"}), one_of({"0", "0.7"}), between(-9, 3),
                        one_of({"1", "5", "20"})),
            {-5, between(0.6, 3)});
        std::vector parts{&SmallScene::add_crates, &SmallScene::add_heap,  &SmallScene::add_chain,
                          &SmallScene::add_car,    &SmallScene::add_coin,  &SmallScene::add_hero,
                          &SmallScene::add_lift,   &SmallScene::add_ledge, &SmallScene::add_trap,
                          &SmallScene::add_vee};
        shuffle(parts);
        for (const auto part : std::span(parts).first(3)) (this->*part)();
        shuffle(bodies_);
    }

    std::string text() {
        std::string text = fmt::format("steps: 150\nsleep: {}\n", one_of({"true", "false"}));
        if (dice_() % 3 == 0) text += "terrain: {points: [[-7, 2], [-5.5, -0.1]]}\n";
        text += R"(shapes:
  room: {text: box 18 2 0 -1 1 1 0 box 0.2 9 7 4 1 1 0 box 2 9 -8 4 1 1 0}
  ball: {text: circle 0.4 0 0}
  box: {text: box 1 1 0 0 1 1 0}
  plank: {text: box 2 0.2 0 0 1 1 0}
  ell: {text: box 0.8 0.3 0 0 1 1 0 box 0.3 0.5 0.25 0.4 1 1 0}
  vee: {text: poly 3 0 0 1 1 0 -1 0 0 0 -1 2 poly 3 0 0 1 1 0 0 0 1 0 1 2}
)";
        const auto list = [&](const char* key, const std::vector<std::string>& items) {
            if (!items.empty()) text += fmt::format("{}:\n", key);
            for (const std::string& item : items) text += "  - {" + item + "}\n";
        };
        list("bodies", bodies_);
        list("joints", joints_);
        list("expect", expect_);
        return text;
    }

    /// The first axis may part the runs, or fail some; the last is the throw.
    std::vector<SweepAxis> sweep() {
        const std::vector<SweepAxis> others{{"steps", "150,0,31"},
                                            {"rate", "60,45,60"},
                                            {"gravity", "[0, -10],[1, -3],fast"},
                                            {"bodies.room.friction", "0,0.6,2"},
                                            {"bodies.ball.shape", "ball,box,ell"},
                                            {"bodies.ball.density", "2,1e-45,3"},
                                            {"bodies.ball.angular_velocity", "0,-8,70"}};
        std::vector<SweepAxis> axes{others[dice_() % others.size()],
                                    {"bodies.ball.velocity.x", one_of({"1:14:12", "10:90:12"})}};
        shuffle(axes);
        return axes;
    }

private:
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(dice_() % 1000) / 1000;
    }

    std::string one_of(const std::vector<std::string>& words) {
        return words[dice_() % words.size()];
    }

    void shuffle(auto& items) {
        for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[dice_() % i]);
    }

    void add(std::string_view rest, Vec2 at) {
        bodies_.push_back(fmt::format("name: {}, position: [{}, {}]", rest, at.x, at.y));
    }

    void add_crates() {
        add("crate, shape: box, repeat: {count: 3, offset: [0.02, 1]}", {between(-1, 6), 0.5});
        expect_.insert(expect_.end(), {"touch: [ball, 'crate#2']", "at_rest: 'crate*'"});
    }

    /// They start inside each other, and the floor.
    void add_heap() {
        add("junk, shape: ell, repeat: {count: 3, offset: [0.2, 0.1]}", {between(-3, 5), -0.3});
        if (dice_() % 4 == 0) expect_.emplace_back("max_depth: 0.01");
    }

    void add_chain() {
        add("link, shape: plank, repeat: {count: 2, offset: [2, 0]}", {1, 4.3});
        joints_.emplace_back("type: revolute, a: room, b: 'link#0', anchor: [0, 4.3]");
        joints_.push_back(fmt::format(
            "name: pin, type: {}, a: 'link#0', b: 'link#1', anchor: [2, 4.3], break_force: {}",
            one_of({"revolute", "weld"}), between(10, 60)));
        expect_.emplace_back("never_break: pin");
    }

    void add_car() {
        add("hull, shape: plank, actions: [{on_hit: ball, motor: axle, speed: 9}, "
            "{at: 2, break: axle}]",
            {2, 1});
        add("tyre, shape: ball", {2.5, 0.4});
        joints_.emplace_back(
            "name: axle, type: wheel, a: hull, b: tyre, anchor: [2.5, 0.4], axis: [0, 1], "
            "spring: {hertz: 4, damping_ratio: 0.7}, motor: {speed: -5, max_torque: 3}");
    }

    void add_coin() {
        add("coin, shape: ball, type: static, sensor: true, actions: [{on_hit: ball, remove: "
            "true}]",
            {between(-3, 3), 0.8});
        add("goal, shape: box, type: static, sensor: true", {6, 1});
        expect_.emplace_back("never_touch: [ball, goal]");
    }

    void add_hero() {
        add("hero, shape: box, kind: player, fixed_rotation: true, step_height: 0.3, actions: "
            "[{at: 0, until: 2, walk: -3}, {at: 1, jump: 5}, {on_hit: ball, jump: 2}]",
            {between(-2, 5), 0.5});
        expect_.emplace_back("ends_inside: hero, region: [-7, 0, -2, 1]");
    }

    void add_lift() {
        add("lift, shape: plank, type: kinematic, path: {points: [[0, 0], [0, 2]], speed: 2, "
            "wait: 0.3, loop: bounce}",
            {between(-3, 3), 0.1});
        expect_.emplace_back("inside: ball, region: [-7, 0, 7, 3]");
    }

    void add_ledge() {
        add("ledge, shape: plank, type: static, one_way: true, surface_velocity: [-2, 0], "
            "repeat: {count: 2, offset: [2, 0]}",
            {between(-4, 0), 1});
    }

    void add_trap() {
        add("door, shape: plank, type: static, actions: [{on_hit: ball, collides_with: [2]}]",
            {-2, 1.5});
        add("bomb, shape: box, actions: [{at: 1.5, impulse: [3, 4]}, {at: 2.2, remove: true}]",
            {-2, 2.1});
    }

    /// A walker that is wedged between two pieces of one body.
    void add_vee() {
        add("vee, shape: vee, type: static", {4, 5});
        add("imp, shape: ball, kind: player, actions: [{at: 0.5, until: 2, walk: 2}]", {4, 6});
    }

    std::mt19937 dice_;
    std::vector<std::string> bodies_;
    std::vector<std::string> joints_;
    std::vector<std::string> expect_;
};

/// The row that a `SceneRun` of its own gives, but for its words.
BatchRow row_alone(const Result<Scene>& scene, std::span<const std::string> records) {
    Result<SceneRun> run = scene ? SceneRun::start(*scene) : scene.error();
    if (!run) return {};
    const World& world = run->world();
    std::vector<RecordExpression> expressions;
    std::vector<Recorder> recorders;
    expressions.reserve(records.size());
    recorders.reserve(records.size());
    for (const std::string& text : records)
        recorders.emplace_back(expressions.emplace_back(*RecordExpression::parse(text)),
                               *data_of(*scene), world);
    const auto watch = [&](const SceneRun&) {
        for (Recorder& recorder : recorders) recorder.watch({world});
        return true;
    };
    if (const Result<void> ran = run->advance_to(scene->steps(), watch); !ran)
        return {.message = ran.error().message};
    BatchRow row{.status = RunStatus::passed,
                 .state_hash = world.state_hash(),
                 .begins = run->tally().begins,
                 .ends = run->tally().ends,
                 .breaks = run->tally().breaks};
    for (const ExpectationResult& result : run->expectations()) {
        row.expectations += row.expectations.empty() ? "[" : ", ";
        row.expectations += to_json(result, scene->settings().rate);
        if (!result.met) row.status = RunStatus::failed;
    }
    if (!row.expectations.empty()) row.expectations += ']';
    if (!run->warnings().empty()) row.message = run->warnings().front().message;
    for (const Recorder& recorder : recorders) row.records.push_back(recorder.value(world));
    return row;
}

void check_same_row(const BatchRow& row, const BatchRow& alone) {
    CAPTURE(row.run, row.values, row.message);
    CHECK(row.status == alone.status);
    CHECK(row.message.find(alone.message) != std::string::npos);
    if (alone.status == RunStatus::error) return;
    CHECK(row.message.empty() == (alone.message.empty() && alone.status == RunStatus::passed));
    CHECK(row.state_hash == alone.state_hash);
    CHECK(std::tuple(row.begins, row.ends, row.breaks.value_or(0)) ==
          std::tuple(alone.begins, alone.ends, alone.breaks.value_or(0)));
    CHECK(row.expectations == alone.expectations);
    CHECK(row.records == alone.records);
}

}  // namespace

TEST_CASE("the rows of a small scene's sweep are those of runs by themselves", "[batch]") {
    const unsigned seed = GENERATE(seeds(20));
    SmallScene drawn(seed);
    const std::string text = drawn.text();
    CAPTURE(seed, text);
    const BatchOptions options{
        .sweep = drawn.sweep(),
        .jobs = seed % 4 == 0 ? 3 : 1,
        .simd = seed % 5 == 0 ? Simd::sse4 : Simd::best,
        .reader = [&](const std::string&) { return view_of(text); },
        .records = {"ball.position.x", "max(*.speed)", "hits(ball,*)", "rest(ball).time"}};
    Result<SceneBatch> batch = SceneBatch::read({"-"}, options);
    REQUIRE(batch);
    std::vector<BatchRow> rows;
    REQUIRE(batch->run([&](std::span<const BatchRow> some) {
        rows.insert(rows.end(), some.begin(), some.end());
        return true;
    }));
    REQUIRE(rows.size() == 36);
    CHECK(std::ranges::is_sorted(rows, {}, &BatchRow::run));
    CHECK(std::ranges::count(rows, RunStatus::error, &BatchRow::status) <= 12);

    const SceneFile file = *SceneFile::parse(text, batch->plan().scenes.front().name);
    for (const BatchRow& row : rows) {
        const std::vector<Override> changes{{options.sweep[0].key, row.values[0]},
                                            {options.sweep[1].key, row.values[1]}};
        check_same_row(row, row_alone(file.build(changes), options.records));
    }
}

}  // namespace shapekit::test
