// Seeded families of scenes with a known answer. Each draws its own units, rate, sizes, materials
// and order of bodies.

#include "dynamics/family.h"

namespace shapekit::test {

TEST_CASE("stacks of 25 to 50 crates with small offsets stand", "[families]") {
    Draw draw(GENERATE(seeds(12)));
    const int count = draw.whole(25, 50);
    const double offset = draw.between(0, 0.05);
    const bool halves = draw.whole(0, 3) == 0;
    const double friction = draw.between(0.3, 1);
    CAPTURE(draw.seed, draw.rate, count, offset, halves);
    draw.floor();
    std::vector<Part> crates;
    crates.reserve(count);
    for (int i = 0; i < count; ++i) {
        crates.push_back(
            {.pieces = halves ? std::vector{box(0.5, 1, {-0.25, 0}), box(0.5, 1, {0.25, 0})}
                              : std::vector{box(1, 1)},
             .at = {draw.between(-offset, offset), i + 0.5},
             .friction = friction});
    }
    const BodyIndex top = draw.add_shuffled(crates).back();
    draw.run_for(60);
    CHECK(count - 0.5 - draw.where(top).y < 0.002 * count);
    CHECK(std::abs(draw.where(top).x - crates.back().at.x) < 0.25);
}

TEST_CASE("a crate bears a thousand and ten thousand times its mass", "[families]") {
    Draw draw(GENERATE(seeds(16)));
    const auto [ratio, allowed] = GENERATE(table<double, double>({{1e3, 0.005}, {1e4, 0.02}}));
    const double mass = draw.spread(0.01, 100);
    const Piece load = draw.whole(0, 1) == 0 ? box(draw.between(0.5, 2), 1) : circle(0.5);
    CAPTURE(draw.seed, draw.rate, ratio, load.radius);
    draw.floor();
    const std::vector ids =
        draw.add_shuffled({{.pieces = {box(1, 1)}, .at = {0, 0.5}, .mass = mass},
                           {.pieces = {load},
                            .at = {load.is_circle() ? 0 : draw.between(-0.1, 0.1), 1.5},
                            .mass = ratio * mass}});
    draw.run_for(10);
    CHECK_THAT(draw.where(ids[1]).y, WithinAbs(1.5, allowed));
}

TEST_CASE("a heavy body dropped on crates at restitution 0 does not rebound", "[families]") {
    Draw draw(GENERATE(seeds(40)));
    const double ratio = draw.spread(30, 1000);
    const int count = draw.whole(1, 3);
    CAPTURE(draw.seed, draw.rate, ratio, count);
    draw.floor();
    std::vector<Part> parts;
    parts.reserve(count + 1);
    for (int i = 0; i < count; ++i)
        parts.push_back({.pieces = {box(1, 1)}, .at = {0, i + 0.5}, .mass = 1});
    parts.push_back({.pieces = {box(1, 1)},
                     .at = {draw.between(-0.2, 0.2), count + 0.5 + draw.spread(0.1, 8)},
                     .mass = ratio,
                     .fixed_rotation = draw.whole(0, 1) == 0});
    const BodyIndex load = draw.add_shuffled(parts).back();
    const double top = draw.highest_after_landing(load, 3);
    CHECK(top < count + 0.5 + 0.02);
    CHECK_THAT(draw.where(load).y, WithinAbs(count + 0.5, 0.02));
}

TEST_CASE("a ball bounces from grounded crates of any mass as from the ground", "[families]") {
    Draw draw(GENERATE(seeds(60)));
    const double ratio = draw.spread(1e-3, 1e3);
    const double restitution = draw.between(0.3, 1);
    const double height = draw.between(1, 8);
    const int count = draw.whole(1, 3);
    const double own = draw.whole(0, 1) * restitution;
    CAPTURE(draw.seed, draw.rate, ratio, restitution, count, own);
    draw.floor();
    std::vector<Part> parts;
    parts.reserve(count + 1);
    for (int i = 0; i < count; ++i)
        parts.push_back(
            {.pieces = {box(1, 1)}, .at = {0, i + 0.5}, .mass = ratio, .restitution = own});
    parts.push_back({.pieces = {circle(0.25)},
                     .at = {draw.between(-0.3, 0.3), count + 0.25 + height},
                     .mass = 1,
                     .restitution = restitution});
    const BodyIndex ball = draw.add_shuffled(parts).back();
    const double top = draw.highest_after_landing(ball, 2.9 * std::sqrt(height / 5));
    CHECK_THAT(top - count - 0.25, WithinRel(restitution * restitution * height, 0.05));
}

TEST_CASE("a box of restitution 1 that lands a little tilted keeps its energy", "[families]") {
    Draw draw(GENERATE(seeds(60)));
    const double height = draw.between(0.5, 8);
    const double tilt = draw.between(-0.02, 0.02);
    const double friction = draw.whole(0, 2) == 0 ? 0 : draw.between(0.6, 1);
    // The corner of a wider box would slip, and friction take its due.
    const double width = draw.between(0.7, 1.05);
    CAPTURE(draw.seed, draw.rate, height, tilt, friction, width);
    draw.floor();
    const BodyIndex crate = draw.add({.pieces = {box(width, 1)},
                                      .at = {0, 0.5 + height},
                                      .angle = tilt,
                                      .friction = friction,
                                      .restitution = 1});
    draw.run_for(1.3 * std::sqrt(height / 5));
    const double energy = draw.energy_per_mass(crate) / 10 - 0.5;
    CHECK(energy > 0.9 * height);
    CHECK(energy < 1.001 * height);
}

TEST_CASE("planks at nine tenths of the greatest overhang hardly droop", "[families]") {
    Draw draw(GENERATE(seeds(16)));
    const int count = draw.whole(2, 10);
    const double length = draw.between(1, 4);
    const double thickness = draw.between(0.1, 0.3);
    CAPTURE(draw.seed, draw.rate, count, length, thickness);
    draw.add({.pieces = {box(20, 2)}, .at = {-10, -1}, .type = BodyType::fixed});
    std::vector<Part> planks;
    double end = 0;
    for (int i = 0; i < count; ++i) {
        end += 0.9 * length / (2 * (count - i));
        planks.push_back(
            {.pieces = {box(length, thickness)}, .at = {end - length / 2, (i + 0.5) * thickness}});
    }
    const BodyIndex top = draw.add_shuffled(planks).back();
    draw.run_for(20);
    const double tip = draw.where(top).y + length / 2 * draw.state(top).pose.angle;
    CHECK_THAT(tip, WithinAbs(planks.back().at.y, 0.01));
}

TEST_CASE("a body rides in a spinning drum without sinking in", "[families]") {
    Draw draw(GENERATE(seeds(40)));
    const int staves = draw.whole(4, 24);
    const double spin = draw.between(1, 30) * (draw.whole(0, 1) == 0 ? 1 : -1);
    const double inner = draw.between(1, 3);
    const double radius = draw.between(0.1, 0.3);
    const bool carried = draw.whole(0, 2) > 0;
    const bool round = draw.whole(0, 2) > 0;
    CAPTURE(draw.seed, draw.rate, staves, spin, inner, radius, carried, round);
    const auto inwards = [&](int i) { return Rotation::of(2 * std::numbers::pi * i / staves); };
    std::vector<Piece> pieces;
    for (int i = 0; i < staves; ++i) {
        pieces.push_back(
            box(2 * (inner + 0.2) * std::tan(std::numbers::pi / staves), 0.2, {0, -inner - 0.1}));
        for (Vec2& vertex : pieces.back().vertices) vertex = inwards(i)(vertex);
    }
    const double start = round ? inner - radius : inner - radius - 0.1;
    const BodyIndex drum = draw.add({.pieces = pieces, .type = BodyType::kinematic, .spin = spin});
    const BodyIndex rider =
        draw.add({.pieces = {round ? circle(radius) : box(2 * radius, 2 * radius)},
                  .at = {0, -start},
                  .velocity = {carried ? spin * start : 0, 0},
                  .spin = carried ? spin : 0});
    double deepest = 0;
    for (int step = 0; step < 5 * draw.rate; ++step) {
        draw.run();
        const Vec2 at = Rotation::of(-draw.state(drum).pose.angle)(draw.where(rider));
        for (int i = 0; i < staves; ++i)
            deepest = std::max(deepest, dot(at, inwards(i)({0, -1})) + radius - inner);
    }
    CHECK(deepest < 0.02);
}

}  // namespace shapekit::test
