#include <fmt/core.h>
#include <shapekit/reach.h>
#include <shapekit/run.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <random>
#include <set>

#include "support/catch.h"

namespace shapekit::test {
namespace {

/// A side-view level of boxes, for a player whose feet start at the origin. Its speeds, its size
/// and the level's units and handedness are drawn from a seed.
class SeededCourse {
public:
    explicit SeededCourse(unsigned seed) : random_(seed) {
        unit = seed % 3 == 2 ? 32 : 1;
        side = seed % 2 == 0 ? 1 : -1;
        rate = seed % 5 == 4 ? 120 : 60;
        gravity = between(10, 30);
        height = between(2, 4);
        jump = std::sqrt(2 * gravity * height);
        speed = between(4, 9);
        width = between(0.4, 1);
        tall = between(1, 1.8);
        hero = fmt::format(R"({{text: "box {} {} 0 {} 1 1 0"}})", width * unit, tall * unit,
                           tall * unit / 2);
    }

    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(random_() % 10'000) / 10'000;
    }

    /// How far the player's middle goes in a jump that lands `rise` higher.
    double range(double rise = 0) const {
        return speed * (jump + std::sqrt(jump * jump - 2 * gravity * rise)) / gravity;
    }

    void box(const Bounds& at, std::string_view keys = "", std::string_view name = "") {
        const std::string shape = fmt::format("s{}", count_++);
        const Vec2 size = unit * (at.max - at.min);
        const Vec2 middle = unit * (at.min + at.max) / 2;
        shapes_ += fmt::format("  {}: {{text: \"box {} {} {} {} 1 1 0\"}}\n", shape, size.x, size.y,
                               side * middle.x, middle.y);
        bodies_ += fmt::format("  - {{name: {}, shape: {}, type: static, {}}}\n",
                               name.empty() ? shape : name, shape, keys);
    }

    void floor(double from, double to, double y = 0, std::string_view keys = "") {
        box({{from, y - 1}, {to, y}}, keys);
    }
    void flag(double x, double y) {
        box({{x - 0.1, y}, {x + 0.1, y + 0.2}}, "sensor: true", "flag");
    }

    std::string text(std::string_view actions = "[]", std::string_view more = "") const {
        return fmt::format(
            "gravity: [0, {}]\nrate: {}\nunits_per_meter: {}\nshapes:\n  hero: {}\n{}bodies:\n{}"
            "  - {{name: hero, shape: hero, fixed_rotation: true, actions: {}, {}}}\n{}",
            -gravity * unit, rate, unit, hero, shapes_, bodies_, actions, hero_keys, more);
    }

    Scene scene(std::string_view actions = "[]", std::string_view more = "") const {
        return *SceneFile::parse(text(actions, more), "course.scene.yaml")->build();
    }

    /// Every way that is found must replay, within the speeds.
    Reachability search(std::vector<std::string> avoid = {}) const {
        const Reachability found =
            *find_ways(scene(), {"hero", speed * unit, jump * unit, {}, std::move(avoid)});
        for (const ReachTarget& target : found.targets) {
            const SceneRun run =
                replay(target.way, fmt::format("expect: [{{touch: [hero, {}]}}]", target.name));
            CHECK(run.expectations().at(0).met == target.reached);
        }
        for (const LevelFall& fall : found.falls) {
            CHECK(replay(fall.way, "").world().state(found.player).velocity.y < 0);
            CHECK(fall.way.end.y < -(1 + tall) * unit);
        }
        return found;
    }

    bool reaches() const { return search().targets.at(0).reached; }

    double unit, side, rate, gravity, height, jump, speed, width, tall;
    std::string hero;
    std::string hero_keys;

private:
    SceneRun replay(const Way& way, std::string_view expect) const {
        for (const WayAction& action : way.actions)
            CHECK((action.is_jump ? action.speed == jump * unit
                                  : std::abs(action.speed) <= speed * unit));
        const Scene played =
            scene(to_json(way.actions), fmt::format("duration: {}\n{}", way.time, expect));
        SceneRun run = *SceneRun::start(played);
        REQUIRE(run.advance_to(played.steps()));
        CHECK(run.world().state(static_cast<BodyId>(count_)).pose.position == way.end);
        return run;
    }

    std::mt19937 random_;
    std::size_t count_ = 0;
    std::string shapes_;
    std::string bodies_;
};

/// SHAPEKIT_DRAWS=10 tries ten times as many.
unsigned course_seeds() {
    const char* draws = std::getenv("SHAPEKIT_DRAWS");
    return 6 * (draws == nullptr ? 1 : static_cast<unsigned>(std::stoul(draws)));
}

}  // namespace

TEST_CASE("a gap is crossed up to the greatest that the speeds allow", "[reach]") {
    const unsigned seed = GENERATE(range(0U, course_seeds()));
    const double share = GENERATE(0.97, 1.01);
    CAPTURE(seed, share);
    SeededCourse course(seed);
    const double rise = seed % 4 < 2 ? 0 : course.between(-1, 0.8) * course.height;
    const double edge = course.between(1, 3);
    const double far = edge + share * (course.range(rise) + course.width);
    course.floor(-1, edge);
    course.floor(far, far + 4, rise);
    course.flag(far + 3, rise);
    CHECK(course.reaches() == (share < 1));
}

TEST_CASE("a ledge is climbed up to the height of a jump", "[reach]") {
    const unsigned seed = GENERATE(range(0U, course_seeds()));
    const double share = GENERATE(0.97, 1.01);
    const bool is_one_way = GENERATE(false, true);
    CAPTURE(seed, share, is_one_way);
    SeededCourse course(seed);
    const double top = share * course.height;
    course.floor(-1, 3);
    course.box({{is_one_way ? -2.0 : 3.0, is_one_way ? top - 0.2 : -1}, {6, top}},
               is_one_way ? "one_way: true" : "");
    course.flag(5, top + course.tall + course.height / 2);
    CHECK(course.reaches() == (share < 1));
}

TEST_CASE("a drop and a turn in the air get under the ledge that was left", "[reach]") {
    const unsigned seed = GENERATE(range(0U, course_seeds()));
    const double share = GENERATE(0.9, 1.02);
    CAPTURE(seed, share);
    SeededCourse course(seed);
    course.jump = 0;
    const double depth = course.between(6, 9);
    // It can turn back once its head is below the slab.
    const auto fall_time = [&](double drop) { return std::sqrt(2 * drop / course.gravity); };
    const double back = share * course.speed * (fall_time(depth) - fall_time(1 + course.tall));
    course.floor(-20, 1);
    course.floor(-3 - back, 1 - back, -depth);
    course.flag(-2 - back, -depth);
    CHECK(course.reaches() == (share < 1));
}

TEST_CASE("a jump goes out, up and back onto a shelf overhead", "[reach]") {
    SeededCourse course(GENERATE(range(0U, course_seeds())));
    course.tall = 1;
    course.hero =
        fmt::format("{{capsule: {{radius: {}, height: {}}}}}", 0.3 * course.unit, course.unit);
    course.hero_keys = fmt::format("position: [0, {}]", course.unit / 2);
    course.floor(-1, 1);
    course.box({{-30, 0.85 * course.height - 0.2}, {1.1, 0.85 * course.height}});
    course.flag(-3, 0.85 * course.height);
    CHECK(course.reaches());
}

TEST_CASE("a gap under a low ceiling is crossed as far as the knock allows", "[reach]") {
    const unsigned seed = GENERATE(range(0U, course_seeds()));
    const double share = GENERATE(0.97, 1.06);  // The knock may take up to a step.
    CAPTURE(seed, share);
    SeededCourse course(seed);
    const double room = course.between(0.3, 0.7) * course.height;
    const double up =
        (course.jump - std::sqrt(2 * course.gravity * (course.height - room))) / course.gravity;
    const double far =
        2 + share * (course.speed * (up + std::sqrt(2 * room / course.gravity)) + course.width);
    course.floor(-1, 2);
    course.floor(far, far + 4);
    course.floor(-12, far + 15, course.tall + room + 1);
    course.flag(far + 3, 0);
    CHECK(course.reaches() == (share < 1));
}

TEST_CASE("a round player is not squeezed through a tunnel that is too low", "[reach]") {
    const unsigned seed = GENERATE(range(0U, course_seeds()));
    const double room = GENERATE(1.0, 0.96);
    CAPTURE(seed, room);
    SeededCourse course(seed);
    const double tall = seed % 4 < 2 ? course.width : course.tall;
    course.hero = fmt::format("{{capsule: {{radius: {}, height: {}}}}}",
                              course.width * course.unit / 2, tall * course.unit);
    course.hero_keys = fmt::format("position: [0, {}]", tall * course.unit / 2);
    course.box({{-2, -3}, {-1, 30}});
    course.floor(-1, 60);
    course.box({{3, room * tall}, {4, 30}});
    course.box({{60, -3}, {61, 30}});
    course.flag(6, 0);
    CHECK(course.reaches() == (room == 1));
}

TEST_CASE("a hole that a step would cross is dropped through", "[reach]") {
    SeededCourse course(GENERATE(range(0U, course_seeds())));
    const double far = 2 + course.width + 0.03;
    course.box({{-2, -1}, {-1, 3}});
    course.box({{9, -1}, {10, 3}});
    course.floor(-1, 2);
    course.floor(far, 9);
    course.floor(-1, 9, course.tall + 1.05);
    course.flag(2 + course.width / 2, -3);
    CHECK(course.reaches());
}

TEST_CASE("a belt lengthens a jump, and a springboard heightens one", "[reach]") {
    const unsigned seed = GENERATE(range(0U, course_seeds()));
    const bool is_helped = GENERATE(true, false);
    CAPTURE(seed, is_helped);
    SeededCourse belt(seed);
    const double far = 2 + 1.4 * belt.range() + belt.width;
    belt.floor(-1, 2, 0,
               fmt::format("surface_velocity: [{}, 0]",
                           is_helped ? belt.side * belt.unit * belt.speed / 2 : 0));
    belt.floor(far, far + 4);
    belt.flag(far + 3, 0);
    CHECK(belt.reaches() == is_helped);

    // Only a bounce gets up the shaft, beyond the wall that hangs from the sky.
    SeededCourse spring(seed);
    spring.floor(-1, 1);
    spring.floor(1, 30, -12, is_helped ? "restitution: 0.95" : "");
    spring.box({{4.4, -6.5}, {4.5, 9}});
    spring.box({{4.5, -5.9}, {30, -5.7}}, "one_way: true");
    spring.flag(12, -5.7);
    CHECK(spring.reaches() == is_helped);
}

TEST_CASE("what is avoided is jumped, or bars the way", "[reach]") {
    const unsigned seed = GENERATE(range(0U, course_seeds()));
    const double share = GENERATE(0.9, 1.02);
    CAPTURE(seed, share);
    SeededCourse course(seed);
    const double far = 3 + share * (course.range() - course.width);
    course.floor(-1, far + 4);
    course.box({{3, 0}, {far, 0.05}}, seed % 2 == 0 ? "sensor: true" : "", "lava");
    course.flag(far + 3, 0);
    const Reachability found = course.search({"lava"});
    REQUIRE(found.targets.size() == 1);
    REQUIRE(found.targets[0].reached == (share < 1));
    const Way& way = found.targets[0].way;
    const Scene scene = course.scene(
        to_json(way.actions),
        fmt::format("duration: {}\nexpect: [{{never_touch: [hero, lava]}}]", way.time));
    SceneRun run = *SceneRun::start(scene);
    REQUIRE(run.advance_to(scene.steps()));
    CHECK(run.expectations().at(0).met);
}

TEST_CASE("the nearest approach to a target overhead is at the top of a jump", "[reach]") {
    SeededCourse course(GENERATE(range(0U, course_seeds())));
    course.floor(-1, 30);
    course.flag(course.between(5, 25), course.height + course.tall + 0.5);
    const ReachTarget target = course.search().targets.at(0);
    CHECK_FALSE(target.reached);
    CHECK_THAT(target.distance / course.unit, WithinAbs(0.5, 0.04));
}

TEST_CASE("each pit is one fall, and so is a wall that is too low", "[reach]") {
    const unsigned seed = GENERATE(range(0U, course_seeds()));
    const unsigned pits = seed % 3;
    const bool is_low = seed % 6 >= 3;
    CAPTURE(seed);
    SeededCourse course(seed);
    course.box({{-21, -1}, {-20, course.height * (is_low ? 0.9 : 1.1)}});
    course.box({{30, -1}, {31, course.height * 1.1}});
    course.floor(-20, 8);
    course.floor(pits > 0 ? 10 : 8, 18);
    course.floor(pits > 1 ? 20 : 18, 30);
    const Reachability found = course.search();
    REQUIRE(found.falls.size() == pits + (is_low ? 1 : 0));
    if (pits == 0) return;
    const double edge = course.side * course.unit * (8 + course.width / 2);
    CHECK(std::ranges::any_of(found.falls, [&](const LevelFall& fall) {
        return std::abs(fall.path.front().x - edge) < 0.2 * course.unit;
    }));
}

TEST_CASE("whatever random play touches in a jumble of ledges is reached", "[reach]") {
    const unsigned seed = GENERATE(range(0U, course_seeds() / 2));
    CAPTURE(seed);
    SeededCourse course(seed);
    if (seed % 2 == 1) {
        course.hero =
            fmt::format("{{capsule: {{radius: {}, height: {}}}}}", 0.3 * course.unit, course.unit);
        course.hero_keys = fmt::format("position: [0, {}], max_slope: 0.8", course.unit / 2);
    }
    course.floor(-3, 3);
    for (int i = 0; i < 10; ++i) {
        const Vec2 at{course.between(-9, 7), course.between(2, 7) * (i % 3 == 0 ? -1 : 1)};
        const std::array<std::string_view, 4> keys{"", "one_way: true", "", "angle: 0.15"};
        course.box({at, at + Vec2{course.between(0.5, 3), course.between(0.2, 1)}}, keys.at(i % 4));
        const Vec2 coin{course.between(-10, 10), course.between(-6, 10)};
        course.box({coin, coin + Vec2{0.3, 0.3}}, "sensor: true", fmt::format("coin{}", i));
    }
    std::set<std::string> reached;
    for (const ReachTarget& target : course.search().targets)
        if (target.reached) reached.insert(target.name);
    std::set<std::string> touched;
    for (int play = 0; play < 12; ++play) {
        std::string actions;
        double until = 0;
        while (until < 5) {
            const double at = until;
            until = at + course.between(0.2, 0.7);
            const double walk = std::clamp(course.between(-2, 2), -1.0, 1.0) * course.speed;
            actions += fmt::format(
                "{{at: {0}, until: {1}, walk: {2}}}, {{at: {0}, until: {1}, jump: {3}, if: "
                "grounded}}, ",
                at, until, walk * course.unit, course.jump * course.unit);
        }
        World world = *course.scene('[' + actions + ']').start();
        while (static_cast<double>(world.step_count()) < 5 * course.rate && world.step()) {
            for (const Event& event : world.events())
                if (event.sensor) touched.insert(world.name(event.a));
        }
    }
    CAPTURE(reached, touched, course.text(), course.speed, course.jump);
    CHECK_FALSE(touched.empty());
    CHECK(std::ranges::includes(reached, touched));
}

TEST_CASE("a floor that crumbles does so in the search", "[reach]") {
    SeededCourse course(0);
    course.jump = 0;
    const bool crumbles = GENERATE(false, true);
    course.floor(-1, 5);
    course.floor(5, 15, 0, crumbles ? "actions: [{at: 0.1, remove: true}]" : "");
    course.flag(14, 0);
    CHECK(course.reaches() == !crumbles);
}

TEST_CASE("the work is in step with the ground that can be reached", "[reach]") {
    const auto tasks = [](int reached, int beyond) {
        SeededCourse course(1);
        for (int i = 0; i < reached + beyond; ++i) {
            const double x = 6 * i + (i < reached ? 0 : 100);
            course.floor(x - 1, x + 3, i % 3);
        }
        std::size_t count = 0;
        REQUIRE(find_ways(course.scene(), {.player = "hero",
                                           .speed = course.speed,
                                           .jump = course.jump,
                                           .progress = [&](const ReachProgress&) { ++count; }}));
        return static_cast<double>(count);
    };
    const double few = tasks(12, 0);
    CHECK(tasks(12, 99) == few);
    CHECK_THAT(tasks(48, 0) / few, WithinAbs(4, 0.6));
}

}  // namespace shapekit::test
