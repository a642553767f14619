// Walkers where a level's parts meet: broken ground, one-way tiles, and jointed floors.

#include <cmath>
#include <utility>

#include "world/yard.h"

namespace shapekit::test {
namespace {

BodySettings one_way_in(const Yard& yard) {
    return {.type = BodyType::fixed, .one_way = yard.in_body({0, 1})};
}

/// Tiles of any size from x = `from` to beyond 20.
void add_one_way_row(Yard& yard, double from, double top) {
    const double width = yard.draw(0.3, 2);
    const double depth = yard.draw(0.05, 1);
    for (int i = 0; from + i * width < 20; ++i)
        yard.add({yard.slab({from + i * width, top - depth}, {from + (i + 1) * width, top})},
                 one_way_in(yard));
}

BodySettings any_gait(Yard& yard) {
    BodySettings body;
    if (yard.draw(0, 3) > 1) body.step_height = yard.draw(0.1, 0.4);
    if (yard.draw(0, 2) > 1) body.max_slope = yard.draw(0.4, 1);
    return body;
}

void jump_in_step(Yard& yard, std::uint64_t step, double height) {
    yard.script = [&yard, step, height](Puppet& self, const Tick& tick) {
        self.walk(yard.speed * yard.meter());
        if (tick.step == step) self.jump(std::sqrt(2 * yard.gravity * height) * yard.meter());
    };
}

TEST_CASE("a walker crosses any mix of ramps, lips and one-way planks in its gait", "[walking]") {
    const auto check = [](Yard& yard) {
        const BodySettings gait{.step_height = yard.draw(0.1, 0.4), .max_slope = yard.draw(0.4, 1)};
        Vec2 from{1, 0};
        yard.add({yard.slab({-2, -30}, from)});
        while (from.x < 7) {
            const double lip = std::floor(yard.draw(-1, 2)) * yard.draw(0, 0.9) * gait.step_height;
            const double slope =
                std::floor(yard.draw(0, 2)) * yard.draw(-0.95, 0.95) * gait.max_slope.value_or(0);
            from.y += lip;
            const Vec2 to = from + yard.draw(1, 2) * Vec2{1, std::tan(slope)};
            const bool is_plank = lip <= 0 && yard.draw(0, 1) < 0.4;
            const Vec2 depth{0, is_plank ? 0.1 : 30};
            yard.add({yard.polygon({from - depth, to - depth, to, from})},
                     is_plank ? one_way_in(yard) : BodySettings{.type = BodyType::fixed});
            from = to;
        }
        yard.add({yard.slab({from.x, -30}, from + Vec2{9, 0})});
        yard.add_hero(gait);
        const Sample last = yard.walk(from.x + 2).back();
        CHECK_THAT(last.at.x, WithinAbs(yard.speed * yard.seconds(), 0.1));
        CHECK_THAT(last.at.y, WithinAbs(from.y, 1e-3));
    };
    for_each_yard(check, 90);
}

TEST_CASE("a walker that jumps part of the way into one-way tiles never feels them", "[walking]") {
    const auto check = [](Yard& yard) {
        const double top = 0.08 * std::pow(35, yard.draw(0, 1));
        yard.add_ground({{-2, 0}, {30, 0}});
        add_one_way_row(yard, yard.draw(-2, 2), top);
        yard.add_hero(any_gait(yard));
        const double apex = top - (yard.draw(0, 2) > 1 ? 0.02 : yard.draw(0.02, top - 0.02));
        jump_in_step(yard, yard.rate / 3, apex);
        const std::vector<Sample> samples = yard.watch(2.2);
        CHECK(yard.begins == 2);
        CHECK_THAT(highest(samples), WithinAbs(apex, 0.006));
        CHECK_THAT(samples.back().at.x, WithinRel(yard.speed * yard.seconds(), 1e-4));
        CHECK_THAT(samples.back().at.y, WithinAbs(0, 1e-3));
    };
    for_each_yard(check, 60);
}

TEST_CASE("a walker that starts in low one-way tiles is not lifted onto them", "[walking]") {
    const auto check = [](Yard& yard) {
        yard.add_ground({{-2, 0}, {30, 0}});
        add_one_way_row(yard, yard.draw(-2, 1), yard.draw(0.02, 0.45));
        yard.add_hero({.step_height = yard.draw(0.1, 0.5)});
        const std::vector<Sample> samples = yard.walk(5);
        CHECK(yard.begins == 1);
        CHECK(highest(samples) < 1e-3);
        CHECK_THAT(samples.back().at.x, WithinRel(yard.speed * yard.seconds(), 1e-4));
    };
    for_each_yard(check, 36);
}

TEST_CASE("a swing keeps its time and its height under a walker who stands still", "[walking]") {
    for_each_yard([](Yard& yard) {
        const double rope = yard.draw(2, 5);
        const Vec2 push{0.2 * std::sqrt(yard.gravity * rope), 0};
        const double mass = yard.draw(1, 20);
        const auto add_swing = [&](double x) {
            const BodyId seat = yard.add({yard.slab({-2, -0.2}, {2, 0})},
                                         {.pose = {{x, 0}}, .velocity = push, .mass = mass});
            for (const double end : {x - 1.9, x + 1.9})
                REQUIRE(yard.world.add_joint({.type = JointType::distance,
                                              .b = seat,
                                              .anchor_a = yard.to_world({end, rope}),
                                              .anchor_b = yard.to_world({end, 0})}));
            return seat;
        };
        const BodyId ridden = add_swing(0);
        const BodyId empty = add_swing(20);
        yard.speed = 0;
        yard.add_hero({.velocity = push, .mass = yard.draw(1, 70)});
        CHECK(airborne(yard.watch(3)) == 0);
        CHECK_THAT(yard.sample(ridden).at.x, WithinAbs(yard.sample(empty).at.x - 20, 0.01));
        CHECK_THAT(yard.sample(yard.hero).at.x, WithinAbs(yard.sample(ridden).at.x, 0.01));
    });
}

TEST_CASE("a walker rides a lift that a motor drives, and stays on as it stops", "[walking]") {
    for_each_yard([](Yard& yard) {
        const double rise = yard.draw(0.5, 1.5);
        const BodyId deck = yard.add({yard.slab({-2, -0.3}, {20, 0})}, {.mass = 20});
        REQUIRE(
            yard.world.add_joint({.type = JointType::prismatic,
                                  .b = deck,
                                  .axis = yard.to_world({0, 1}),
                                  .limits = JointLimits{0, rise * yard.meter()},
                                  .motor = JointMotor{rise * yard.meter(), 2e4 * yard.meter()}}));
        yard.add_hero({.mass = yard.draw(1, 70)});
        const Sample last = yard.watch(2).back();
        CHECK(last.standing);
        CHECK_THAT(last.at.x, WithinRel(yard.speed * yard.seconds(), 1e-3));
        CHECK_THAT(last.at.y, WithinAbs(rise, 0.005));
    });
}

TEST_CASE("a walker pulls on a leash with twice its weight", "[walking]") {
    for_each_yard([](Yard& yard) {
        const double mass = yard.draw(1, 70);
        yard.speed += 3;
        yard.add_ground({{-2, 0}, {9, 0}});
        yard.add_hero({.mass = mass});
        const Vec2 collar = yard.to_world({0, 0.4});
        const JointId leash = *yard.world.add_joint({.type = JointType::distance,
                                                     .b = yard.hero,
                                                     .anchor_a = collar,
                                                     .anchor_b = collar,
                                                     .limits = JointLimits{0, yard.meter()}});
        CHECK_THAT(yard.watch(1).back().at.x, WithinAbs(1, 0.005));
        CHECK_THAT(yard.to_local(yard.world.joint_state(leash).force).x,
                   WithinRel(-2 * mass * std::max(yard.gravity, 10.0), 0.01));
    });
}

}  // namespace
}  // namespace shapekit::test
