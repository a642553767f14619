// What a level designer tries first, as seeded families of scenes in any units and at any rate.

#include <fmt/core.h>
#include <shapekit/draw.h>
#include <shapekit/run.h>

#include <algorithm>

#include "dynamics/family.h"
#include "geometry/vector.h"

namespace shapekit::test {
namespace {

/// Lengths in the text are in metres, and are scaled where a `~` follows them.
struct Trial : Conditions {
    using Conditions::Conditions;

    SceneRun play(std::string text, double seconds) {
        text = fmt::format("rate: {}\nunits_per_meter: {}\ngravity: [0, -{}~]\n{}", rate, meter,
                           gravity, text);
        for (auto end = text.find('~'); end != std::string::npos; end = text.find('~')) {
            const auto start = text.find_last_of(" [", end) + 1;
            const double length = std::stod(text.substr(start, end - start));
            text.replace(start, end + 1 - start, fmt::format("{}", meter * length));
        }
        const Scene scene = *SceneFile::parse(text, "a.yaml")->build({});
        CHECK(scene.findings().empty());
        SceneRun run = *SceneRun::start(scene);
        const auto listen = [&](const SceneRun& stepped) {
            events.insert(events.end(), stepped.events().begin(), stepped.events().end());
            return true;
        };
        REQUIRE(run.advance_to(std::lround(seconds * rate), listen));
        return run;
    }

    Vec2 where(const SceneRun& run, BodyId body) const {
        return run.world().state(body).pose.position / meter;
    }

    Vec2 speed_of(const SceneRun& run, BodyId body) const {
        return run.world().state(body).velocity / meter;
    }

    /// It is 0.8 wide and 1.8 high, about its origin.
    std::string hero_shape() {
        return whole(0, 1) == 0 ? "{capsule: {radius: 0.4~, height: 1.8~}}"
                                : "{text: box 0.8~ 1.8~ 0 0 1 1 0}";
    }

    double gravity = between(8, 35);
    std::vector<Event> events;
};

TEST_CASE("a ball falls through a lamp's light, and rests on its post", "[surfaces]") {
    Trial trial(GENERATE(seeds(24)));
    const double light = trial.between(0.8, 2);
    const bool over_post = trial.seed % 3 == 0;
    const double x = over_post ? 0 : trial.between(0.3, light - 0.1);
    const SceneRun run =
        trial.play(fmt::format(R"(shapes:
  lamp: {{parts: [{{text: box 0.2~ 2~ 0 1~ 1 1 0}}, {{text: circle {}~ 0 2~, sensor: true}}]}}
  ball: {{text: circle 0.1~ 0 0}}
bodies:
  - {{shape: lamp, type: {}}}
  - {{shape: ball, position: [{}~, 5~]}})",
                               light, trial.seed % 2 == 1 ? "static" : "kinematic", x),
                   1.5);
    CAPTURE(trial.seed, light, x);
    const Vec2 end{x, over_post ? 2.1 : 5 - trial.gravity * 1.5 * 1.5 / 2};
    CHECK(length(trial.where(run, 1) - end) < 0.002);
    REQUIRE(trial.events.size() == 2);
    CHECK((trial.events[0].sensor && trial.events[0].shape_a == 1));
    CHECK(trial.events[1].type == (over_post ? EventType::begin : EventType::end));
    CHECK(trial.events[1].sensor == !over_post);
}

TEST_CASE("a box slides on over the icy part of a floor, and stops on the rest", "[surfaces]") {
    Trial trial(GENERATE(seeds(24)));
    const double speed = trial.between(2, 6);
    const double friction = trial.between(0.3, 1);
    const std::string scene = fmt::format(R"(shapes:
  floor: {{parts: [{{text: box 8~ 1~ 4~ -0.5~ 1 1 0, friction: 0}},
                   {{text: box 40~ 1~ 28~ -0.5~ 1 1 0, friction: {0}}}]}}
  box: {{text: box 1~ 0.2~ 0 0.1~ 1 1 0}}
bodies:
  - {{shape: floor, type: static}}
  - {{shape: box, position: [1~, 0], velocity: [{1}~, 0], friction: {0}}})",
                                          friction, speed);
    CAPTURE(trial.seed, speed, friction);
    CHECK(length(trial.speed_of(trial.play(scene, 1), 1) - Vec2{speed, 0}) < 1e-4);
    const SceneRun run = trial.play(scene, 6);
    CHECK(length(trial.speed_of(run, 1)) < 1e-3);
    // Friction takes hold between the box's first touch of that part and its last of the ice.
    const double slide = speed * speed / (2 * friction * trial.gravity);
    CHECK_THAT(trial.where(run, 1).x, WithinAbs(8 + slide, 0.51));
}

TEST_CASE("a hero's walk adds to the speed of its platform", "[walking]") {
    Trial trial(GENERATE(seeds(24)));
    const double drift = trial.between(0.5, 5);
    const double walk = trial.between(-6, 6);
    const std::array movers{
        fmt::format("type: kinematic, velocity: [{}~, 0]", drift),
        fmt::format("type: kinematic, path: {{points: [[0, 0], [50~, 0]], speed: {}~}}", drift),
        fmt::format("type: static, surface_velocity: [{}~, 0]", drift)};
    const SceneRun run =
        trial.play(fmt::format(R"(shapes: {{floor: {{text: box 60~ 1~ 0 -0.5~ 1 1 0}}, hero: {}}}
bodies:
  - {{shape: floor, {}, one_way: {}, friction: {}}}
  - {{shape: hero, kind: player, fixed_rotation: true, position: [0, 0.9~],
      actions: [{{until: 2, walk: {}~}}]}})",
                               trial.hero_shape(), movers.at(trial.seed % 3), trial.seed % 2 == 0,
                               trial.seed % 5 / 4.0, walk),
                   2);
    CAPTURE(trial.seed, drift, walk);
    CHECK(length(trial.speed_of(run, 1) - Vec2{drift + walk, 0}) < 1e-4);
    CHECK(length(trial.where(run, 1) - Vec2{2 * (drift + walk), 0.9}) < 1e-3);
    CHECK(run.world().state(1).standing);
}

TEST_CASE("a player that has a gait stays on its feet, unless it is told otherwise", "[walking]") {
    Trial trial(GENERATE(seeds(6)));
    const bool is_free = trial.seed % 2 == 0;
    const SceneRun run =
        trial.play(fmt::format(R"(shapes: {{hero: {{capsule: {{radius: 0.4~, height: 1.8~}}}}}}
terrain: {{points: [[-2~, 0], [1~, 0], [1~, 0.1~], [2~, 0.1~], [30~, 6~]]}}
bodies:
  - {{shape: hero, kind: player, position: [0, 0.9~], step_height: 0.2~{},
      actions: [{{until: 3, walk: 4~}}]}})",
                               is_free ? ", fixed_rotation: false" : ""),
                   3);
    CAPTURE(trial.seed);
    CHECK((run.world().state(0).pose.angle != 0) == is_free);
}

TEST_CASE("a flipper sends the ball off at the speed of its surface", "[walking]") {
    Trial trial(GENERATE(seeds(24)));
    const double spin = trial.between(3, 12);
    const double arm = trial.between(0.5, 1.6);
    const bool is_turned = trial.seed % 2 == 0;
    const SceneRun run =
        trial.play(fmt::format(R"(shapes:
  bat: {{text: box 2~ 0.2~ 1~ 0 1 1 0}}
  ball: {{text: circle 0.15~ 0 0}}
bodies:
  - {{shape: bat, type: kinematic, center_of_mass: [0, 0], actions: [{{at: 0.2, until: 1, {}}}]}}
  - {{shape: ball, position: [{}~, 0.25~], friction: 0}})",
                               is_turned ? fmt::format("turn: {{yaw: {}}}", spin / trial.rate)
                                         : fmt::format("angular_velocity: {}", spin),
                               arm),
                   0.2 + 1 / 30.0);
    CAPTURE(trial.seed, spin, arm);
    const Pose bat = run.world().state(0).pose;
    CHECK(length(bat.position) < 1e-6 * trial.meter);
    CHECK_THAT(bat.angle, WithinRel(spin / 30, 1e-5));
    const Rotation back = Rotation::of(-bat.angle);
    const Vec2 ball = back(trial.where(run, 1));
    CHECK(ball.y > 0.245);
    CHECK_THAT(back(trial.speed_of(run, 1)).y, WithinRel(spin * ball.x, 0.1));
}

TEST_CASE("a body that falls upwards jumps off the ceiling", "[walking]") {
    Trial trial(GENERATE(seeds(4)));
    const std::string text = fmt::format(
        R"(shapes: {{roof: {{text: box 40~ 1~ 0 1.4~ 1 1 0}}, hero: {}}}
bodies:
  - {{shape: roof, type: static}}
  - {{shape: hero, kind: player, fixed_rotation: true, gravity_scale: -1,
      actions: [{{at: 0.3, until: 0.4, jump: 10~, if: grounded}}]}})",
        trial.hero_shape());
    CHECK(trial.where(trial.play(text, 0.5), 1).y < -1);
}

TEST_CASE("a gap that needs a jump from mid-air is warned of, or is not crossed", "[walking]") {
    Trial trial(GENERATE(seeds(24)));
    const double walk = trial.between(4, 8);
    const double flight = trial.between(0.7, 1);
    const bool is_late = trial.seed % 2 == 0;
    const bool is_plain = trial.seed % 4 < 2;
    const double edge = 0.5 * walk;
    const double at = is_late ? 0.5 + 0.5 / walk + 0.1 : 0.4;
    const double far = (at + flight) * walk - 1.5;
    const SceneRun run = trial.play(
        fmt::format(R"(shapes: {{floor: {{text: box 40~ 1~ 20~ -0.5~ 1 1 0}}, hero: {}}}
bodies:
  - {{name: near, shape: floor, type: static, position: [{}~, 0]}}
  - {{name: far, shape: floor, type: static, position: [{}~, -1~]}}
  - {{name: hero, shape: hero, kind: player, fixed_rotation: true, position: [0, 0.9~],
      actions: [{{until: 3, walk: {}~}}, {{at: {}, jump: {}~{}}}]}}
expect: [{{ends_inside: hero, region: [0, -0.11~, 40~, 0]}}])",
                    trial.hero_shape(), edge - 40, far + 1, walk, at, trial.gravity * flight / 2,
                    is_plain ? "" : fmt::format(", until: {}, if: grounded", at + 0.2)),
        3);
    CAPTURE(trial.seed, walk, flight);
    CHECK(run.expectations().at(0).met == (is_plain || !is_late));
    CHECK(run.warnings().size() == (is_plain && is_late ? 1 : 0));
}

TEST_CASE("pictures and the page mark each shape's surface, and paths", "[surfaces]") {
    const auto scene_with = [](const std::string& part, const std::string& keys) {
        const std::string text = fmt::format(
            "shapes: {{deck: {{parts: [{{text: box 4 1 0 0 1 1 0}}, {{text: circle 1 0 2{}}}]}}}}\n"
            "bodies: [{{shape: deck, type: kinematic{}}}]",
            part, keys);
        return *SceneFile::parse(text, "a.yaml")->build({});
    };
    const auto [part, keys, name, data] =
        GENERATE(table<std::string, std::string, std::string, std::string>({
            {", sensor: true", "", ">sensor<", R"("sensors":[1])"},
            {", friction: 0", "", ">slippery<", R"("strokes":[[0,)"},
            {"", ", one_way: true", ">one-way top<", "[1,[500,125,-500,125]]"},
            {"", ", surface_velocity: [1, 0]", ">conveyor<", R"("strokes":[[2,)"},
            {"", ", path: {points: [[0, 0], [0, 4]], speed: 1}", ">path<", "[[0,0,0,1000]]"},
        }));
    CAPTURE(name);
    for (const bool is_marked : {true, false}) {
        const Scene scene = is_marked ? scene_with(part, keys) : scene_with("", "");
        CHECK((draw_scene(scene)->content.find(name) != std::string::npos) == is_marked);
        const std::string page = draw_playback(scene, {.steps = 1})->content;
        CHECK((page.find(data) != std::string::npos) == is_marked);
    }
}

}  // namespace
}  // namespace shapekit::test
