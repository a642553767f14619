// Scenes with a known answer.

#include "dynamics/rig.h"

namespace shapekit::test {
namespace {

/// How far a unit box slides down a 20 degree ramp in 2 s.
double slide_down_ramp(double friction) {
    const double slope = std::numbers::pi / 9;
    const Vec2 start{std::sin(slope), std::cos(slope)};
    Rig rig;
    rig.add({.shape = slab(40, 1),
             .type = BodyType::fixed,
             .pose = {{}, -slope},
             .friction = friction});
    const BodyIndex crate =
        rig.add({.shape = slab(1, 1), .pose = {start, -slope}, .friction = friction});
    rig.run(120);
    return length(rig.at(crate) - start);
}

/// How many of 200 shots, out of phase with each other, end up beyond `wall`.
int shots_through(const RigidBody& wall, const Compound& shot) {
    Rig rig(no_gravity);
    rig.add(wall);
    for (int i = 0; i < 200; ++i) {
        const Vec2 start{-20 - 500.0 / 60 * i / 200, 0.25 * (i - 99.5)};
        rig.add({.shape = shot, .pose = {start}, .velocity = {500, 0}});
    }
    rig.run(60);
    int passed = 0;
    for (BodyIndex i = 1; i <= 200; ++i) passed += rig.at(i).x > rig.at(0).x ? 1 : 0;
    return passed;
}

/// A row of frictionless unit tiles whose tops are at y = 0, turned by `angle` about the origin.
void lay_tiles(Rig& rig, bool one_body, double angle, BodyType type = BodyType::fixed) {
    std::vector<Piece> tiles;
    for (int i = -1; i < 100; ++i) tiles.push_back(box(1, 1, {static_cast<double>(i), -0.5}));
    if (one_body) {
        rig.add({.shape = compound(tiles), .type = type, .pose = {{}, angle}, .friction = 0});
        return;
    }
    for (const Piece& tile : tiles)
        rig.add({.shape = compound({tile}), .type = type, .pose = {{}, angle}, .friction = 0});
}

}  // namespace

TEST_CASE("free fall is exact", "[accuracy]") {
    Rig rig;
    rig.add({ball(0.5)});
    rig.run(120);
    CHECK_THAT(rig.at(0).y, WithinAbs(-20, 1e-3));
    CHECK_THAT(rig.velocity(0).y, WithinAbs(-20, 1e-3));
}

TEST_CASE("a box holds on a ramp, or slides as friction allows", "[accuracy]") {
    CHECK(slide_down_ramp(0.6) < 0.001);
    CHECK_THAT(slide_down_ramp(0.1), WithinRel(4.961, 0.0025));
}

TEST_CASE("a disc rolls down a ramp at two thirds of the speed of sliding", "[accuracy]") {
    Rig rig(Vec2{3, -10});
    rig.floor();
    rig.add({.shape = ball(0.5), .pose = {{0, 0.5}}});
    rig.run(120);
    CHECK_THAT(rig.velocity(1).x, WithinRel(4.0, 0.002));
    CHECK_THAT(rig.state(1).angular_velocity, WithinRel(-8.0, 0.002));
}

TEST_CASE("elastic balls swap velocities at the moment that they meet", "[accuracy]") {
    const double speed = GENERATE(5.0, 0.9, 333.0);
    Rig rig(no_gravity);
    for (const double side : {-1, 1}) {
        rig.add({.shape = ball(0.5),
                 .pose = {{2.1 * side, 0}},
                 .velocity = {-speed * side, 0},
                 .friction = 0,
                 .restitution = 1});
    }
    rig.run(120);
    CHECK_THAT(rig.at(1).x, WithinAbs(0.5 + 2 * speed - 1.6, 0.002));
    CHECK_THAT(rig.velocity(0).x, WithinRel(-speed, 1e-5));
}

TEST_CASE("a glancing elastic shot leaves at right angles to its target", "[accuracy]") {
    const double speed = GENERATE(2.0, 400.0);
    Rig rig(no_gravity);
    rig.add({.shape = ball(0.5),
             .pose = {{-3.03, 0.6}},
             .velocity = {speed, 0},
             .friction = 0,
             .restitution = 1});
    rig.add({.shape = ball(0.5), .friction = 0});
    rig.run(120);
    CHECK(length(rig.velocity(1) - 0.8 * speed * Vec2{0.8, -0.6}) < 0.001 * speed);
}

TEST_CASE("Newton's cradle passes the blow to its last ball", "[accuracy]") {
    Rig rig(no_gravity);
    rig.add({.shape = ball(0.5), .pose = {{-2.03, 0}}, .velocity = {3, 0}, .restitution = 1});
    for (const double x : {0, 1, 2, 3})
        rig.add({.shape = ball(0.5), .pose = {{x, 0}}, .restitution = 1});
    rig.run(60);
    for (BodyIndex i = 0; i < 5; ++i)
        CHECK_THAT(rig.velocity(i).x, WithinAbs(i == 4 ? 3 : 0, 1e-3));
}

TEST_CASE("a 10 m drop at restitution 0.8 rebounds 6.4 m", "[accuracy]") {
    Rig rig;
    rig.floor();
    rig.add({.shape = GENERATE(ball(0.5), slab(1, 1)), .pose = {{0, 10.5}}, .restitution = 0.8});
    rig.run(153);
    CHECK_THAT(rig.at(1).y, WithinAbs(6.9, 0.005));
    CHECK_THAT(rig.state(1).pose.angle, WithinAbs(0, 1e-3));
}

TEST_CASE("a tower stands for a minute", "[accuracy]") {
    const double stagger = GENERATE(0.0, 0.02);
    Rig rig;
    rig.floor();
    for (int level = 0; level < 20; ++level)
        rig.add({.shape = slab(1, 1), .pose = {{level % 2 == 0 ? stagger : 0, level + 0.5}}});
    rig.run(3600);
    CHECK_THAT(rig.at(20).y, WithinAbs(19.5, 0.07));
    CHECK_THAT(rig.at(20).x, WithinAbs(0, 0.01 + stagger));
}

TEST_CASE("a light box holds up one a hundred times as heavy", "[accuracy]") {
    Rig rig;
    rig.floor();
    rig.add({.shape = slab(1, 1), .pose = {{0, 0.5}}});
    rig.add({.shape = slab(1, 1), .pose = {{0, 1.5}}, .density = 100});
    rig.run(600);
    CHECK_THAT(rig.at(2).y, WithinAbs(1.5, 0.02));
}

TEST_CASE("a pyramid of 5,050 boxes stands", "[accuracy]") {
    Rig rig;
    rig.floor();
    const BodyIndex top = rig.pyramid(100);
    rig.run(500);
    CHECK(length(rig.at(top) - Vec2{0, 99.5}) < 0.4);
}

TEST_CASE("no shot passes a thin wall, static or moving", "[accuracy]") {
    const Compound shot = GENERATE(ball(0.05), slab(0.1, 0.1), regular_polygon(3, 0.05));
    const Compound wall = slab(0.1, 60);
    CHECK(shots_through({wall, BodyType::fixed}, shot) == 0);
    CHECK(shots_through({.shape = wall, .density = 1000}, shot) == 0);
    CHECK(shots_through({wall, BodyType::kinematic, {}, {-200, 0}}, shot) == 0);
}

TEST_CASE("a shot that misses is not deflected", "[accuracy]") {
    const double start = GENERATE(range(-12.0, -4.0, 0.7));
    Rig rig(no_gravity);
    rig.add({GENERATE(slab(1, 1), ball(0.5), regular_polygon(4, 0.5)), BodyType::fixed});
    rig.add({.shape = GENERATE(ball(0.1), slab(0.2, 0.2)),
             .pose = {{start, 0.61}},
             .velocity = {500, 0}});
    rig.run(5);
    CHECK(rig.velocity(1) == Vec2{500, 0});
    CHECK(rig.log.empty());
}

TEST_CASE("a body that is struck does not go through the wall behind it", "[accuracy]") {
    const double start = GENERATE(range(-12.0, -6.0, 0.9));
    Rig rig(no_gravity);
    rig.add({slab(0.1, 20), BodyType::fixed, {{2, 0}}});
    const double restitution = GENERATE(0.0, 1.0);
    rig.add({.shape = GENERATE(ball(0.1), slab(0.2, 0.2)), .restitution = restitution});
    rig.add({.shape = ball(0.1), .pose = {{start, 0}}, .velocity = {400, 0}, .density = 5});
    rig.run(30);
    CHECK(rig.at(1).x < 2);
    CHECK(rig.at(2).x < 2);
}

TEST_CASE("a fast bouncing ball stays in its box", "[accuracy]") {
    Dice dice(GENERATE(range(1U, 9U)));
    Rig rig(no_gravity);
    rig.add({compound({box(4.1, 0.1, {0, 2}), box(4.1, 0.1, {0, -2}), box(0.1, 4.1, {2, 0}),
                       box(0.1, 4.1, {-2, 0})}),
             BodyType::fixed});
    rig.add({.shape = GENERATE(ball(0.05), slab(0.2, 0.1)),
             .velocity = dice.within(400),
             .restitution = 1});
    rig.run(600);
    CHECK(std::max(std::abs(rig.at(1).x), std::abs(rig.at(1).y)) < 2);
}

TEST_CASE("a fast paddle hits the ball in its way", "[accuracy]") {
    const double spin = GENERATE(20.0, 60.0, 150.0);
    const double angle = GENERATE(range(0.3, 2.9, 0.37));
    Rig rig(no_gravity);
    rig.add({.shape = slab(4, 0.05), .type = BodyType::kinematic, .angular_velocity = spin});
    const Vec2 outwards = Rotation::of(angle)({1, 0});
    rig.add({.shape = ball(0.05), .pose = {1.8 * outwards}, .friction = 0});
    rig.run(static_cast<int>(angle / spin * 60) + 2);
    CHECK(dot(rig.velocity(1), perpendicular(outwards)) > 0.8 * 1.8 * spin);
}

TEST_CASE("nothing trips on the seams between tiles", "[accuracy]") {
    const bool one_body = GENERATE(false, true);
    const double angle = GENERATE(0.0, 0.7);
    const double speed = GENERATE(0.3, 5.0, 23.0);
    const Compound slider = GENERATE(slab(1, 1), ball(0.5));
    CAPTURE(one_body, angle, speed, slider.pieces()[0].radius);
    const Rotation turn = Rotation::of(angle);
    Rig rig(turn({0, -10}));
    lay_tiles(rig, one_body, angle);
    const auto first = static_cast<BodyIndex>(rig.body_count());
    for (int i = 0; i < 20; ++i) {
        rig.add({.shape = slider,
                 .pose = {turn({2 * i + speed / 60 * i / 20, 0.5}), angle},
                 .velocity = turn({speed, 0}),
                 .friction = 0});
    }
    double worst = 0;
    for (int step = 0; step < std::min(600.0, 50 / speed * 60); ++step) {
        rig.run();
        for (BodyIndex i = first; i < first + 20; ++i)
            worst = std::max(worst, length(rig.velocity(i) - turn({speed, 0})));
    }
    CHECK(worst < 0.01);
}

TEST_CASE("a landing near a seam is as on one floor", "[accuracy]") {
    const Vec2 velocity = GENERATE(Vec2{5, -3}, Vec2{8, -5}, Vec2{19, -12}, Vec2{-60, -40});
    const double radius = GENERATE(0.025, 0.5);
    const Compound shape = GENERATE_COPY(ball(radius), slab(2 * radius, 2 * radius));
    const bool one_body = GENERATE(false, true);
    CAPTURE(velocity.x, radius, shape.pieces()[0].radius);
    Rig rig;
    lay_tiles(rig, one_body, 0);
    const auto first = static_cast<BodyIndex>(rig.body_count());
    for (int i = 0; i < 40; ++i)
        rig.add({.shape = shape,
                 .pose = {{20 + 2.025 * i - 5, radius + 0.01 * (i % 7)}},
                 .velocity = velocity,
                 .friction = 0});
    rig.run(10);
    double worst = 0;
    for (BodyIndex i = first; i < first + 40; ++i)
        worst = std::max(worst, length(rig.velocity(i) - Vec2{velocity.x, 0}));
    CHECK(worst < 0.02 * -velocity.y);
}

TEST_CASE("a body that keeps walking into a tiled wall falls freely", "[accuracy]") {
    Rig rig(Vec2{10, 0});
    lay_tiles(rig, GENERATE(false, true), 0);
    const BodyIndex walker = rig.add({.shape = GENERATE(slab(1, 1), ball(0.5)),
                                      .pose = {{0, 0.5}},
                                      .friction = 0,
                                      .fixed_rotation = true});
    const double speed = GENERATE(1.0, 5.0);
    for (int step = 0; step < 120; ++step) {
        rig.set_velocity(walker, {rig.velocity(walker).x, -speed}, 0);
        rig.run();
    }
    CHECK_THAT(rig.at(walker).x, WithinAbs(20, 0.02));
}

TEST_CASE("a body that lands on two pieces at once comes straight back", "[accuracy]") {
    const double restitution = GENERATE(0.0, 0.5);
    const Compound dumbbell = compound({circle(0.5, {-1, 0}), circle(0.5, {1, 0})});
    Rig rig;
    for (const double x : {-5, 5}) rig.add({slab(10, 1), BodyType::fixed, {{x, -0.5}}});
    rig.add({.shape = GENERATE_COPY(slab(1, 1), dumbbell),
             .pose = {{0, 5.4}},
             .restitution = restitution});
    rig.run(66);
    const double landing = std::sqrt(2 * 4.9 / 10);
    const double rise = restitution > 0 ? 10 * (restitution * landing - (1.1 - landing)) : 0;
    CHECK(length(rig.velocity(2) - Vec2{0, rise}) < 0.05);
    CHECK_THAT(rig.state(2).pose.angle, WithinAbs(0, 0.01));
}

TEST_CASE("a box stops at one that stands against a wall", "[accuracy]") {
    Rig rig(no_gravity);
    rig.add({slab(1, 10), BodyType::fixed, {{1, 0}}});
    rig.add({slab(1, 1)});
    rig.add({.shape = slab(1, 1),
             .pose = {{GENERATE(range(-2.33, -2.0, 0.03)), 0}},
             .velocity = {20, 0}});
    rig.run(20);
    CHECK(length(rig.velocity(2)) < 0.05 * 20);
}

TEST_CASE("a box pushed from rest crosses seams, however hard it is pressed down", "[accuracy]") {
    Rig rig(Vec2{0.2, -200});
    lay_tiles(rig, GENERATE(false, true), 0, GENERATE(BodyType::fixed, BodyType::kinematic));
    const BodyIndex crate = rig.add({.shape = slab(1, 1), .pose = {{0, 0.5}}, .friction = 0});
    rig.run(600);
    CHECK_THAT(rig.at(crate).x, WithinAbs(10, 0.02));
}

TEST_CASE("100 km from the origin a pyramid stands and a slow ball glides", "[accuracy]") {
    const Vec2 far = GENERATE(Vec2{1e5, 0}, Vec2{-1e5, 1e5}, Vec2{1e7, 0});
    Rig rig;
    rig.floor(far);
    const BodyIndex top = rig.pyramid(10, far);
    const BodyIndex glider = rig.add({.shape = ball(0.5),
                                      .pose = {far + Vec2{0, 30}},
                                      .velocity = {0.2, 0},
                                      .gravity_scale = 0});
    std::vector<Vec2> starts;
    for (BodyIndex i = 0; i <= top; ++i) starts.push_back(rig.at(i));
    rig.run(600);
    for (BodyIndex i = 0; i <= top; ++i) CHECK(length(rig.at(i) - starts[i]) < 0.01);
    CHECK_THAT(rig.at(glider).x, WithinAbs(far.x + 2, 0.001));
}

TEST_CASE("a polygon of many corners rests on a flat side", "[accuracy]") {
    const int sides = GENERATE(9, 12, 20, 64);
    Rig rig;
    rig.floor();
    const double half_corner = std::numbers::pi / sides;
    rig.add({.shape = regular_polygon(sides, 2),
             .pose = {{0, 2 * std::cos(half_corner)}, half_corner - std::numbers::pi / 2}});
    rig.run(240);
    CHECK_THAT(rig.at(1).y, WithinAbs(2 * std::cos(half_corner), 0.001));
    CHECK_THAT(rig.at(1).x, WithinAbs(0, 0.01));
}

TEST_CASE("forces, impulses, damping and spin follow their formulas", "[accuracy]") {
    Rig rig(no_gravity);
    rig.add({.shape = slab(1, 1), .mass = 2});
    rig.add({.shape = slab(1, 1), .pose = {{0, 10}}, .mass = 2});
    rig.add({.shape = ball(1),
             .pose = {{0, 20}},
             .velocity = {4, 0},
             .angular_velocity = 4,
             .damping = 0.5,
             .angular_damping = 1});
    rig.add({.shape = compound({box(1, 1, {2, 0})}), .pose = {{0, 30}, 7}, .angular_velocity = 50});
    const Vec2 center = rig.state(3).center;
    rig.apply_impulse(1, {2, 0}, {0, 10.5});
    for (int step = 0; step < 60; ++step) {
        rig.apply_force(0, {4, 0}, 0);
        rig.run();
    }
    rig.run(60);
    CHECK_THAT(rig.at(0).x, WithinAbs(3, 1e-4));
    CHECK_THAT(rig.state(1).angular_velocity, WithinRel(-3.0, 1e-6));
    CHECK_THAT(rig.velocity(2).x, WithinRel(4 * std::exp(-1), 1e-4));
    CHECK_THAT(rig.state(2).angular_velocity, WithinRel(4 * std::exp(-2), 1e-4));
    CHECK_THAT(rig.state(3).pose.angle, WithinAbs(107, 1e-4));
    CHECK(length(rig.at(3) + Rotation::of(107)({2, 0}) - center) < 1e-3);
}

}  // namespace shapekit::test
