// Each case is a family: its draws differ in lengths, masses, angles, rates and units.

#include "dynamics/mechanism.h"

namespace shapekit::test {
namespace {

constexpr double half_turn = std::numbers::pi;

Vec2 heading(double angle) { return {std::cos(angle), std::sin(angle)}; }

/// Of a point mass on a rod, let go from `angle`: by the arithmetic-geometric mean.
double pendulum_period(double rod, double angle) {
    double a = 1;
    double b = std::cos(angle / 2);
    for (int i = 0; i < 8; ++i) std::tie(a, b) = std::pair((a + b) / 2, std::sqrt(a * b));
    return 2 * half_turn * std::sqrt(rod / 10) / a;
}

TEST_CASE("a pendulum comes back to where it was let go", "[joints]") {
    Mechanism world(GENERATE(seeds(12)));
    const double rod = world.spread(0.5, 8);
    const double angle = world.between(0.2, 2.4);
    CAPTURE(world.seed, rod, angle);
    const Vec2 start = rod * heading(angle - half_turn / 2);
    const BodyIndex bob = world.add({.pieces = {circle(0.1)}, .at = start});
    world.join({.type = JointType::distance, .b = bob, .anchor_b = start});
    world.run_for(3 * pendulum_period(rod, angle));
    CHECK(length(world.where(bob) - start) < 0.005);
}

TEST_CASE("a chain holds a ball of up to 50,000 links", "[joints]") {
    Mechanism world(GENERATE(seeds(16)));
    const int links = world.whole(5, 40);
    const double each = world.spread(0.2, 0.8);
    const double ratio = world.seed % 4 == 0 ? 50'000 : world.spread(100, 50'000);
    const Vec2 way = heading(world.between(-1.2, 0));
    CAPTURE(world.seed, links, each, ratio);
    const std::vector<BodyIndex> chain = world.chain(Mechanism::line({}, each * way, links));
    const double reach = links * each + 0.5;
    const BodyIndex ball = world.add(
        {.pieces = {circle(0.5)}, .at = reach * way, .mass = ratio * Mechanism::link_mass});
    world.pin(the_world, chain.front(), {});
    world.pin(chain.back(), ball, links * each * way);
    CHECK(world.most_over(4, [&] { return length(world.where(ball)) - reach; }) < 0.01);
}

TEST_CASE("a rope of beads holds a heavy load, even one that it catches", "[joints]") {
    Mechanism world(GENERATE(seeds(12)));
    const int beads = world.whole(3, 20);
    const double ratio = world.spread(10, 10'000);
    const double slack = world.seed % 2 == 0 ? 1 : world.between(1.05, 1.5);
    const Vec2 each = 0.4 * heading(world.between(-1.5, 0));
    CAPTURE(world.seed, beads, ratio, slack);
    std::optional<BodyIndex> last;
    for (int i = 1; i <= beads; ++i) {
        const BodyIndex bead =
            world.add({.pieces = {circle(0.05)}, .at = i * each, .mass = i < beads ? 1 : ratio});
        world.join({.type = JointType::distance,
                    .a = last,
                    .b = bead,
                    .anchor_a = (i - 1) * each,
                    .anchor_b = i * each,
                    .limits = JointLimits{0, 0.4 * slack}});
        last = bead;
    }
    CHECK(world.most_over(4, [&] { return length(world.where(*last)) - 0.4 * slack * beads; }) <
          0.01);
}

TEST_CASE("a slack chain catches a heavy ball and gains no energy", "[joints]") {
    Mechanism world(GENERATE(seeds(12)));
    const int links = 2 * world.whole(2, 12);
    const double ratio = world.spread(10, 10'000);
    const double bend = world.between(0.4, 1.1);
    CAPTURE(world.seed, links, ratio, bend);
    std::vector<Vec2> points{{}};
    for (int i = 0; i < links; ++i)
        points.push_back(points.back() + 0.5 * heading((i % 2 == 0 ? bend : -bend) - 1.4));
    const std::vector<BodyIndex> chain = world.chain(points);
    const BodyIndex ball = world.add(
        {.pieces = {circle(0.1)}, .at = points.back(), .mass = ratio * Mechanism::link_mass});
    world.pin(the_world, chain.front(), {});
    world.pin(chain.back(), ball, points.back());
    const double start = world.energy();
    double error = 0;
    const double most = world.most_over(3, [&] {
        error = std::max(error, world.worst_error());
        return world.energy();
    });
    CHECK(error < 0.01);
    CHECK(most - start < 0.001 * std::abs(start));
}

TEST_CASE("a welded beam stays level and reports its bending moment", "[joints]") {
    Mechanism world(GENERATE(seeds(12)));
    const int links = world.whole(4, 30);
    const double load = Mechanism::link_mass * (world.seed % 3 == 0 ? 1 : world.spread(1, 1000));
    CAPTURE(world.seed, links, load);
    const auto beam = world.chain(Mechanism::line({}, {0.5, 0}, links), JointType::weld);
    const Vec2 tip{0.5 * links, 0};
    const BodyIndex weight = world.add({.pieces = {circle(0.2)}, .at = tip, .mass = load});
    world.join(Mechanism::at_point(JointType::weld, beam.back(), weight, tip));
    const JointIndex root =
        world.join(Mechanism::at_point(JointType::weld, the_world, beam[0], {}));
    world.run_for(2);
    CHECK(world.most_over(1, [&] { return std::abs(world.where(weight).y); }) < 0.005);
    const double own = links * Mechanism::link_mass;
    CHECK_THAT(world.force_of(root).y, WithinRel(10 * (own + load), 0.01));
    CHECK_THAT(world.torque_of(root), WithinRel(10 * tip.x * (own / 2 + load), 0.01));
}

TEST_CASE("an undamped spring keeps its swing and its frequency", "[joints]") {
    Mechanism world(GENERATE(seeds(12)));
    const double hertz = world.spread(0.5, 4);
    const bool slides = world.seed % 2 == 0;
    CAPTURE(world.seed, hertz);
    const double rest = 3;
    const double fall = 10 / std::pow(2 * half_turn * hertz, 2);
    const BodyIndex weight = world.add({.pieces = {circle(0.2)},
                                        .at = {0, -rest - fall},
                                        .velocity = {0, -half_turn * hertz},
                                        .mass = world.spread(0.01, 100)});
    world.join({.type = slides ? JointType::prismatic : JointType::distance,
                .b = weight,
                .anchor_b = world.where(weight),
                .axis = {0, -1},
                .spring = JointSpring{hertz, 0, slides ? -fall : rest}});
    CHECK(world.most_over(5.25 / hertz, [&] {
        const double swing = 0.5 * std::sin(2 * half_turn * hertz * world.steps / world.rate);
        return std::abs(world.where(weight).y + rest + fall + swing);
    }) < 0.025);
}

TEST_CASE("a spring reaches any target angle", "[joints]") {
    Mechanism world(GENERATE(seeds(12)));
    const double target = world.between(-12, 12);
    CAPTURE(world.seed, target);
    const BodyIndex dial = world.bar({-1, 0}, {1, 0}, world.spread(0.01, 100));
    JointSettings joint = Mechanism::at_point(
        world.seed % 2 == 0 ? JointType::revolute : JointType::weld, the_world, dial, {});
    joint.spring = {world.spread(1, 200), world.between(0.5, 1.5), target};
    world.join(joint);
    world.run_for(6);
    CHECK_THAT(world.state(dial).pose.angle, WithinAbs(target, 1e-3));
    CHECK_THAT(world.joint_state(0).position, WithinAbs(target, 1e-3));
}

TEST_CASE("a lift raises a heavy load and holds it at either limit", "[joints]") {
    Mechanism world(GENERATE(seeds(12)));
    const double ratio = world.spread(1, 1000);
    const double speed = world.between(0.5, 2) * (world.seed % 2 == 0 ? 1 : -1);
    const double weight = 10 * (1 + ratio);
    CAPTURE(world.seed, ratio, speed);
    const BodyIndex deck = world.add({.pieces = {box(2, 0.2)}, .mass = 1});
    const BodyIndex load = world.add({.pieces = {box(1, 1)}, .at = {0.2, 0.6}, .mass = ratio});
    const JointIndex lift = world.join({.type = JointType::prismatic,
                                        .b = deck,
                                        .axis = {0, 1},
                                        .limits = JointLimits{-2, 2},
                                        .motor = JointMotor{speed, world.spread(2, 100) * weight}});
    world.run_for(0.5);
    CHECK_THAT(world.where(deck).y, WithinAbs(0.5 * speed, 0.25 * std::abs(speed)));
    CHECK(world.most_over(6, [&] { return std::abs(world.where(deck).y); }) < 2.005);
    CHECK(std::abs(world.where(deck).y) > 1.995);
    CHECK_THAT(world.where(load).y - world.where(deck).y, WithinAbs(0.6, 0.005));
    CHECK_THAT(world.force_of(lift).y, WithinRel(weight, 0.01));
    CHECK_THAT(world.torque_of(lift), WithinRel(10 * ratio * world.where(load).x, 0.01));
}

TEST_CASE("a slider on a slope rests at either limit with the force of statics", "[joints]") {
    Mechanism world(GENERATE(seeds(8)));
    const Vec2 axis = heading(world.between(0.3, 2.8) * (world.seed % 2 == 0 ? 1 : -1));
    const double mass = world.spread(0.01, 1000);
    const BodyIndex cart = world.add({.pieces = {box(1, 0.5)}, .at = {0.5, 0}, .mass = mass});
    world.join(
        {.type = JointType::prismatic, .b = cart, .axis = axis, .limits = JointLimits{-1, 2}});
    world.run_for(3);
    CAPTURE(world.seed);
    CHECK_THAT(world.joint_state(0).position / world.meter, WithinAbs(axis.y > 0 ? -1 : 2, 0.001));
    CHECK(length(world.force_of(0) - Vec2{0, 10 * mass}) < 0.1 * mass);
    CHECK_THAT(world.torque_of(0), WithinRel(5 * mass, 0.01));
}

TEST_CASE("a motor holds what its torque allows, and no more", "[joints]") {
    Mechanism world(GENERATE(seeds(8)));
    const double share = world.seed % 2 == 0 ? world.between(1.02, 3) : world.between(0.3, 0.95);
    const std::vector<BodyIndex> arm =
        world.chain(Mechanism::line({}, {0.5, 0}, 4), JointType::weld);
    const double needed = 10 * 4 * Mechanism::link_mass;
    JointSettings joint = Mechanism::at_point(JointType::revolute, the_world, arm[0], {});
    joint.motor = {0, share * needed};
    const JointIndex shoulder = world.join(joint);
    CAPTURE(world.seed, share);
    CHECK(world.most_over(0.3, [&] { return world.torque_of(shoulder); }) < 1.01 * share * needed);
    if (share > 1) world.run_for(10);
    CHECK((std::abs(world.joint_state(shoulder).position) < 0.001) == (share > 1));
}

TEST_CASE("a crank drives a piston round a closed loop", "[joints]") {
    Mechanism world(GENERATE(seeds(8)));
    const double crank = world.between(0.3, 1.5);
    const double reach = crank * world.between(2.5, 5);
    const double turns = world.whole(1, 4);
    CAPTURE(world.seed, crank, reach, turns);
    const BodyIndex arm = world.bar({}, {crank, 0}, 0.1, {}, 0.1);
    const BodyIndex rod = world.bar({crank, 0}, {reach, 0}, 0.3, {}, 0.1);
    const BodyIndex slider =
        world.add({.pieces = {box(0.1, 0.1)}, .at = {reach, 0}, .mass = world.spread(0.1, 30)});
    JointSettings motor = Mechanism::at_point(JointType::revolute, the_world, arm, {});
    motor.motor = {2 * half_turn * turns, 1e9};
    world.join(motor);
    world.pin(arm, rod, {crank, 0});
    world.pin(rod, slider, {reach, 0});
    world.join(Mechanism::at_point(JointType::prismatic, the_world, slider, {reach, 0}));
    CHECK(world.most_over(10, [&] { return world.worst_error(); }) < 0.005);
    CHECK_THAT(world.where(slider).x, WithinAbs(reach, 0.01));
}

TEST_CASE("redundant joints share a load and leave free what is free", "[joints]") {
    Mechanism world(GENERATE(seeds(8)));
    const int arms = world.whole(3, 6);
    const double mass = world.spread(0.1, 500);
    const Vec2 swing = heading(world.between(-1.2, -0.3));
    CAPTURE(world.seed, arms, mass);
    const BodyIndex deck = world.bar(swing, swing + Vec2{1.5 * (arms - 1), 0}, mass, {}, 0.1);
    for (int i = 0; i < arms; ++i) {
        const Vec2 top{1.5 * i, 0};
        const BodyIndex arm = world.bar(top, top + swing, Mechanism::link_mass, {}, 0.05);
        for (int copy = 0; copy < 2; ++copy) world.pin(the_world, arm, top);
        world.pin(arm, deck, top + swing);
    }
    const double start = world.energy();
    CHECK(world.most_over(5, [&] { return std::abs(world.energy() - start); }) < 0.01 * -start);
    CHECK(world.worst_error() < 0.001);
    CHECK(std::abs(world.state(deck).pose.angle) < 0.001);
}

TEST_CASE("a bridge, slack or taut, bears a heavy crate", "[joints]") {
    Mechanism world(GENERATE(seeds(8)));
    const int planks = 2 * world.whole(4, 20);
    const double dip = world.seed % 2 == 0 ? 0 : world.between(0.05, 0.3);
    const double mass = Mechanism::link_mass * world.spread(1, 300);
    CAPTURE(world.seed, planks, dip, mass);
    std::vector<Vec2> points{{}};
    for (int i = 0; i < planks; ++i)
        points.push_back(points.back() + 0.5 * heading(i < planks / 2 ? -dip : dip));
    const std::vector<BodyIndex> deck = world.chain(points);
    world.pin(the_world, deck.front(), points.front());
    world.pin(the_world, deck.back(), points.back());
    const BodyIndex crate =
        world.add({.pieces = {box(1, 0.6)}, .at = points[planks / 2] + Vec2{0, 0.8}, .mass = mass});
    CHECK(world.most_over(4, [&] { return world.worst_error(); }) < 0.005);
    CHECK(world.where(crate).y > points[planks / 2].y - 0.5);
}

TEST_CASE("a taut bridge does not catapult its load", "[joints]") {
    Mechanism world(GENERATE(seeds(8)));
    const int planks = 2 * world.whole(4, 15);
    const double mass = Mechanism::link_mass * world.spread(10, 1000);
    const double height = 0.35 + (world.seed % 2 == 0 ? 0 : world.between(0.5, 2.5));
    CAPTURE(world.seed, planks, mass, height);
    const std::vector<BodyIndex> deck = world.chain(Mechanism::line({}, {0.5, 0}, planks));
    world.pin(the_world, deck.front(), {});
    world.pin(the_world, deck.back(), {0.5 * planks, 0});
    const BodyIndex crate =
        world.add({.pieces = {box(1, 0.6)}, .at = {0.25 * planks, height}, .mass = mass});
    CHECK(world.most_over(3, [&] { return world.where(crate).y; }) < height + 0.02);
    CHECK(world.where(crate).y > 0);
}

TEST_CASE("a light press with a strong motor does not sink into what it presses", "[joints]") {
    Mechanism world(GENERATE(seeds(8)));
    world.floor();
    world.add({.pieces = {box(1, 1)}, .at = {0, 0.5}, .mass = 1});
    const BodyIndex press = world.add({.pieces = {box(2, 0.2)}, .at = {0, 1.5}, .mass = 0.4});
    const double force = world.spread(100, 10'000);
    world.join(
        {.type = JointType::prismatic, .b = press, .axis = {0, 1}, .motor = JointMotor{-1, force}});
    world.run_for(2);
    CAPTURE(world.seed, force);
    CHECK(world.where(press).y > 1.09);
}

TEST_CASE("a net too dense to solve at once holds a heavy load", "[joints]") {
    Mechanism world(GENERATE(seeds(8)), false, 60);
    constexpr int size = 16;
    const double ratio = world.spread(10, 300);
    const auto tie = [&](std::optional<BodyIndex> other, BodyIndex knot, Vec2 way) {
        const Vec2 at = world.where(knot);
        JointSettings joint{.type = JointType::distance,
                            .a = other,
                            .b = knot,
                            .anchor_a = at + way,
                            .anchor_b = at};
        if (world.seed % 4 == 1) joint.limits = {0, 0.5};
        if (world.seed % 4 == 2) joint.spring = {world.seed % 8 == 2 ? 2000.0 : 40.0, 0.1};
        if (world.seed % 4 == 3)
            joint = Mechanism::at_point(JointType::revolute, other, knot, at + way / 2);
        world.join(joint);
    };
    for (int i = 0; i < size * size; ++i) {
        const int row = i / size;
        const BodyIndex knot = world.add({.pieces = {circle(0.1)},
                                          .at = {0.5 * (i % size), -0.5 * row},
                                          .velocity = {0.1 * row, 0},
                                          .mass = i + 1 < size * size ? 1 : ratio});
        tie(row > 0 ? std::optional(knot - size) : the_world, knot, {0, 0.5});
        if (i % size > 0) tie(knot - 1, knot, {-0.5, 0});
    }
    const double start = world.energy();
    const double mass = size * size + ratio;
    CAPTURE(world.seed, ratio);
    CHECK(world.most_over(1, [&] { return world.energy() - start; }) < 0.001 * mass);
    const bool of_ropes = world.seed % 4 == 1;
    CHECK(world.most_over(0.5, [&] { return world.worst_error(); }) < (of_ropes ? 0.04 : 0.005));
    const double stretch =
        length(world.where(size * size - 1) - Vec2{0.5 * (size - 1), 0.5}) - 0.5 * size;
    CHECK(stretch < (world.seed % 8 == 6 ? 0.5 : 0.05));  // Those are springs of 40 Hz.
}

TEST_CASE("joints that cannot all hold settle and tell their error", "[joints]") {
    Mechanism world(GENERATE(seeds(12)), true);
    const int links = world.whole(1, 8);
    const double missing = world.spread(0.01, 3);
    CAPTURE(world.seed, links, missing);
    const std::vector<BodyIndex> chain = world.chain(Mechanism::line({}, {0.5, 0}, links));
    const Vec2 end{0.5 * links, 0};
    world.pin(the_world, chain.front(), {});
    world.join({.type = world.seed % 2 == 0 ? JointType::revolute : JointType::weld,
                .b = chain.back(),
                .anchor_a = end + missing * heading(world.between(-0.5, 0.5)),
                .anchor_b = end});
    CHECK(world.most_over(8, [&] { return length(world.speed_of(chain.back())); }) < 10);
    CHECK(world.state(chain.back()).asleep);
    CHECK(world.worst_error() > 0.5 * missing / (links + 1));
    CHECK(world.worst_error() < 1.5 * missing + 0.01);
}

TEST_CASE("a joint that starts outside its limits comes inside, and is not flung", "[joints]") {
    Mechanism world(GENERATE(seeds(8)));
    const BodyIndex body = world.bar({-1, 0}, {1, 0}, 1);
    const double outside = world.spread(0.01, 2);
    world.join({.type = world.seed % 2 == 0 ? JointType::revolute : JointType::prismatic,
                .b = body,
                .limits = JointLimits{outside, outside + 2}});
    world.run_for(2);
    CAPTURE(world.seed, outside);
    CHECK(world.worst_error() < 0.001);
    CHECK(world.energy() < 0.005);
}

TEST_CASE("joints add no energy and keep momentum", "[joints]") {
    Mechanism world(GENERATE(seeds(18)));
    const Vec2 velocity = world.within(5);
    if (world.seed % 3 == 0) {
        world.ragdoll({}, velocity, world.between(-10, 10));
    } else {
        const std::array types{JointType::revolute, JointType::distance, JointType::prismatic,
                               JointType::wheel, JointType::weld};
        for (int i = 0, count = world.whole(2, 8); i < count; ++i) {
            const BodyIndex body = world.add({.pieces = {box(0.6, 0.3)},
                                              .at = {2.0 * i, 0},
                                              .velocity = velocity + world.within(2),
                                              .spin = world.between(-3, 3),
                                              .mass = world.spread(0.3, 10)});
            if (i == 0) continue;
            const auto other = static_cast<BodyIndex>(i - 1);
            JointSettings joint = Mechanism::at_point(types.at(world.whole(0, 4)), other, body,
                                                      Vec2{2.0 * i - 1, 0} + world.within(0.3));
            joint.axis = heading(world.between(0, 6));
            if (joint.type == JointType::distance) joint.anchor_a = world.where(other);
            if (joint.type == JointType::prismatic || joint.type == JointType::wheel)
                joint.limits = {-0.5, 0.5};
            world.join(joint);
        }
    }
    // In the frame that falls with them.
    const auto speed = [&](BodyIndex b) {
        return world.speed_of(b) + Vec2{0, 10.0 * world.steps / world.rate};
    };
    const auto place = [&](BodyIndex b) {
        return world.where(b) + Vec2{0, 5 * std::pow(world.steps / world.rate, 2)};
    };
    const auto spin = [&](BodyIndex b) { return world.state(b).angular_velocity; };
    const auto gyration = [&](BodyIndex b) {
        return world.inverse_mass(b) / world.inverse_inertia(b) / (world.meter * world.meter);
    };
    const auto totals = [&] {
        return std::array{world.sum_over_bodies([&](BodyIndex b) { return speed(b).x; }),
                          world.sum_over_bodies([&](BodyIndex b) { return speed(b).y; }),
                          world.sum_over_bodies([&](BodyIndex b) {
                              return cross(place(b) - world.steps / world.rate * velocity,
                                           speed(b) - velocity) +
                                     gyration(b) * spin(b);
                          }),
                          world.sum_over_bodies([&](BodyIndex b) {
                              return dot(speed(b) - velocity, speed(b) - velocity) +
                                     gyration(b) * spin(b) * spin(b);
                          })};
    };
    const double mass = world.sum_over_bodies([](BodyIndex) { return 1.0; });
    const auto start = totals();
    CAPTURE(world.seed);
    CHECK(world.most_over(3, [&] { return totals()[3]; }) < 1.001 * start[3]);
    for (const std::size_t i : {0, 1, 2})
        CHECK_THAT(totals()[i] / mass, WithinAbs(start[i] / mass, 0.005));
}

TEST_CASE("a fast chain or ragdoll neither passes a thin wall nor is torn by it", "[joints]") {
    Mechanism world(GENERATE(seeds(16)));
    const Vec2 velocity = world.spread(10, 150) * heading(world.between(-0.4, 0.4));
    const double wall = 12;
    world.add({.pieces = {box(0.02, 2000)}, .at = {wall, 0}, .type = BodyType::fixed});
    if (world.seed % 2 == 0) {
        world.ragdoll({wall - 3, 0}, velocity, world.between(-10, 10));
    } else {
        const Vec2 each = 0.4 * heading(world.between(1.6, 4.6));
        const auto points = Mechanism::line({wall - 2, 0}, each, world.whole(3, 20));
        const BodyIndex last = world.chain(points, JointType::revolute, velocity).back();
        const BodyIndex ball = world.add({.pieces = {circle(0.15)},
                                          .at = points.back(),
                                          .velocity = velocity,
                                          .mass = Mechanism::link_mass * world.spread(1, 100)});
        world.pin(last, ball, points.back());
    }
    CAPTURE(world.seed, velocity.x);
    CHECK(world.most_over(1, [&] { return world.worst_error(); }) < 0.02);
    for (BodyIndex body = 1; body < world.body_count(); ++body) CHECK(world.where(body).x < wall);
}

TEST_CASE("a ball bounces off a hinged arm as the whole arm's inertia says", "[joints]") {
    Mechanism world(GENERATE(seeds(8)));
    const int links = world.whole(2, 6);
    const double mass = Mechanism::link_mass * world.spread(0.3, 30);
    const auto arm = world.chain(Mechanism::line({}, {0, -0.5}, links), JointType::weld);
    world.pin(the_world, arm.front(), {});
    const double lever = 0.5 * links - 0.25;
    const BodyIndex ball = world.add({.pieces = {circle(0.05)},
                                      .at = {-0.11, -lever},
                                      .velocity = {20, 0},
                                      .mass = mass,
                                      .friction = 0,
                                      .restitution = 1});
    world.run();
    const double inertia =
        links * Mechanism::link_mass * (std::pow(0.5 * links, 2) / 3 + 0.01 / 12);
    const double felt = inertia / (lever * lever);
    CAPTURE(world.seed, links, mass);
    CHECK_THAT(world.speed_of(ball).x, WithinAbs(20 * (mass - felt) / (mass + felt), 0.2));
}

TEST_CASE("joined bodies sleep and wake together, and follow a kinematic body", "[joints]") {
    Mechanism world(GENERATE(seeds(4)), true);
    const BodyIndex crane = world.add({.pieces = {box(0.2, 0.2)}, .type = BodyType::kinematic});
    const std::vector<BodyIndex> chain = world.chain(Mechanism::line({}, {0, -0.5}, 5));
    world.pin(crane, chain.front(), {});
    world.run_for(1.5);
    for (const BodyIndex link : chain) REQUIRE(world.state(link).asleep);
    CHECK_THAT(world.force_of(4).y, WithinRel(50 * Mechanism::link_mass, 0.01));
    world.set_velocity(crane, {0, 0.01 * world.meter}, 0);
    world.run_for(5);
    CHECK_THAT(world.where(chain.back()).y, WithinAbs(-2.25 + 0.05, 0.001));
    CHECK(world.log.empty());
}

TEST_CASE("a joint breaks once, under too much force or with its body", "[joints]") {
    Mechanism world(GENERATE(seeds(4)), true);
    const std::vector<BodyIndex> chain = world.chain(Mechanism::line({}, {0, -0.5}, 3));
    JointSettings top = Mechanism::at_point(JointType::revolute, the_world, chain[0], {});
    top.break_force = 1.02 * 30 * Mechanism::link_mass;
    const JointIndex hook = world.join(top);
    world.run_for(2);
    REQUIRE(!world.joint_state(hook).broken);
    world.apply_force(chain[2], {0, -0.04 * 30 * Mechanism::link_mass * world.meter}, 0);
    world.run();
    REQUIRE(world.breaks().size() == 1);
    CHECK(world.breaks()[0].joint == hook);
    world.remove(chain[2]);
    world.run();
    REQUIRE(world.breaks().size() == 1);
    CHECK(world.breaks()[0].joint == 1);
    world.run_for(1);
    CHECK(world.breaks().empty());
    CHECK(world.where(chain[0]).y < -5);
}

TEST_CASE("joints give the same bits on any threads and instruction set", "[joints]") {
    const auto hash_with = [](int threads, Isa isa) {
        Mechanism world(7, EngineSettings{.threads = threads, .isa = isa, .paced = false});
        world.floor();
        for (int i = 0; i < 40; ++i)
            world.ragdoll({1.1 * (i % 10), 1.5 + 0.2 * i}, world.within(3), 2, JointMotor{0, 1});
        for (int i = 0; i < 5; ++i) {
            const auto chain = world.chain(Mechanism::line({20, 4.0 + i}, {0.5, 0}, 6 + i % 2));
            world.pin(the_world, chain.front(), {20, 4.0 + i});
            const Vec2 end = world.where(chain.back());
            const BodyIndex ball =
                world.add({.pieces = {circle(0.1)}, .at = end + Vec2{1, 0}, .mass = 20 * i + 1});
            world.join({.type = JointType::distance,
                        .a = chain.back(),
                        .b = ball,
                        .anchor_a = end,
                        .anchor_b = world.where(ball)});
        }
        for (int i = 0; i < 900; ++i) {
            const int row = i / 30;
            const Vec2 at{-40 + 0.5 * (i % 30), 30 - 0.5 * row};
            const BodyIndex knot =
                world.add({.pieces = {circle(0.1)}, .at = at, .velocity = {1, 0}});
            world.pin(row > 0 ? std::optional(knot - 30) : the_world, knot, at + Vec2{0, 0.25});
            if (i % 30 > 0) world.pin(knot - 1, knot, at - Vec2{0.25, 0});
        }
        world.run(40);
        return world.hash(0, world.body_count());
    };
    const std::uint64_t plain = hash_with(1, Isa::scalar);
    CHECK(hash_with(3, best_isa()) == plain);
    for (const Isa isa : {Isa::sse4, Isa::avx2})
        CHECK(hash_with(2, std::min(isa, best_isa())) == plain);
}

}  // namespace
}  // namespace shapekit::test
