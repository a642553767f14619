// What each shape of a body is like: one-way, a conveyor, a sensor, and of its own density.

#include <algorithm>

#include "dynamics/family.h"
#include "dynamics/mass.h"
#include "support/worlds.h"

namespace shapekit::test {
namespace {

using std::numbers::pi;

constexpr Vec2 up{0, 1};

/// Each piece is a shape of its own.
Compound shapes(std::vector<Piece> pieces) {
    for (std::size_t i = 0; i < pieces.size(); ++i) pieces[i].shape = i;
    return *Compound::from_pieces(std::move(pieces));
}

/// A world in units and at a rate of its own, turned by `tilt` with its gravity. It is given and
/// gives metres, as if it were level.
struct Level : Conditions {
    explicit Level(unsigned given, double gravity = 10)
        : Conditions(given),
          tilt(whole(0, 2) == 0 ? between(-pi, pi) : 0),
          world(*World::create(
              {.gravity = to_world({0, -gravity}), .rate = rate, .units_per_meter = meter})) {}

    Vec2 to_world(Vec2 v) const { return meter * Rotation::of(tilt)(v); }
    Vec2 from_world(Vec2 v) const { return Rotation::of(-tilt)(v) / meter; }

    BodyId add(std::vector<Piece> pieces, BodySettings body) {
        for (Piece& piece : pieces) {
            for (Vec2& vertex : piece.vertices) vertex = meter * vertex;
            piece.center = meter * piece.center;
            piece.radius *= meter;
        }
        body.shape = shapes(std::move(pieces));
        body.pose = {to_world(body.pose.position), body.pose.angle + tilt};
        body.velocity = to_world(body.velocity);
        body.surface_velocity = meter * body.surface_velocity;
        return *world.add(body);
    }

    /// As one body or as one for each piece, by chance.
    void lay(const std::vector<Piece>& pieces, const BodySettings& body) {
        if (whole(0, 1) == 0) {
            add(pieces, body);
            return;
        }
        for (const Piece& piece : pieces) add({piece}, body);
    }

    /// Tiles of any size from x = `from` to at least `to`, whose top is at y = 0. Gives their
    /// depth.
    double row(double from, double to, const BodySettings& body, int layers = 1) {
        const double width = spread(0.25, 2);
        const double depth = spread(0.02, 1);
        std::vector<Piece> tiles;
        for (int column = 0; from + column * width < to; ++column) {
            for (int layer = 0; layer < layers; ++layer)
                tiles.push_back(
                    box(width, depth, {from + (column + 0.5) * width, -(layer + 0.5) * depth}));
        }
        lay(tiles, body);
        return layers * depth;
    }

    /// A box, a ball, a capsule, a T or two balls apart. It stands on its origin, and is under 2
    /// high and 1.6 wide.
    std::vector<Piece> figure() {
        const double r = spread(0.1, 0.4);
        kind = whole(0, 4);
        if (kind == 0) return {box(2 * r, 3 * r, {0, 1.5 * r})};
        if (kind == 1) return {circle(r, {0, r})};
        if (kind == 2)
            return {box(2 * r, 2 * r, {0, 2 * r}), circle(r, {0, 3 * r}), circle(r, {0, r})};
        if (kind == 3) return {box(4 * r, r, {0, 3.5 * r}), box(r, 3 * r, {0, 1.5 * r})};
        return {circle(r, {0, 4 * r}), circle(r / 2, {0, r / 2})};
    }

    std::vector<Event> run_for(double seconds) {
        return run(world, static_cast<int>(std::ceil(seconds * rate)));
    }

    Vec2 where(BodyId body) const { return from_world(world.state(body).pose.position); }
    Vec2 speed_of(BodyId body) const { return from_world(world.state(body).velocity); }
    double elapsed() const { return static_cast<double>(world.step_count()) / rate; }

    int kind = 0;
    double tilt;
    World world;
};

const BodySettings platform{.type = BodyType::fixed, .friction = 0, .one_way = up};
const BodySettings ground{.type = BodyType::fixed, .friction = 0};

}  // namespace

TEST_CASE("what jumps part of the way into one-way tiles falls back freely", "[one-way]") {
    Level level(GENERATE(seeds(60)));
    const double depth = level.row(-5, 5, platform, level.whole(1, 2));
    const double start = -depth - 2;
    const double apex = -level.spread(0.02, depth + 1);
    const Vec2 velocity{level.whole(0, 1) * level.between(-2, 2), std::sqrt(20 * (apex - start))};
    const BodyId body =
        level.add(level.figure(), {.pose = {{level.between(-1, 1), start}}, .velocity = velocity});
    CAPTURE(level.seed, level.rate, level.kind, depth, apex);
    CHECK(level.run_for(velocity.y / 5).empty());
    CHECK(length(level.speed_of(body) - velocity + 10 * level.elapsed() * up) < 0.01);
}

TEST_CASE("what crosses one-way tiles from the side is not slowed", "[one-way]") {
    const unsigned seed = GENERATE(seeds(80));
    const double gravity = seed % 2 == 0 ? 10 : 0;
    Level level(seed, gravity);
    level.row(0, 5, platform, level.whole(1, 2));
    const Vec2 velocity{level.spread(3, 200), gravity == 0 ? 0 : -level.between(0, 3)};
    const std::vector<Piece> figure = level.figure();
    const double angle = level.whole(0, 1) * level.between(-0.3, 0.3);
    const Bounds bounds = shapes(figure).bounds({{}, angle});
    const Vec2 start{-bounds.max.x - level.spread(0.01, 1), -bounds.min.y - level.spread(0.01, 1)};
    const BodyId body = level.add(figure, {.pose = {start, angle}, .velocity = velocity});
    CAPTURE(level.seed, level.rate, level.kind, velocity.x, start.y, angle);
    CHECK(level.run_for(std::min(9 / velocity.x, 1.0)).empty());
    CHECK(length(level.speed_of(body) - velocity + gravity * level.elapsed() * up) < 0.01);
}

TEST_CASE("what lands on one-way tiles is held, however fast", "[one-way]") {
    Level level(GENERATE(seeds(60)));
    BodySettings tiles = platform;
    if (level.whole(0, 1) == 0) {
        tiles.type = BodyType::kinematic;
        tiles.velocity = {level.between(-1, 1), level.between(-1, 3)};
    }
    level.row(-8, 8, tiles);
    const Vec2 velocity{level.between(-5, 5), -level.spread(1, 500)};
    const BodyId body = level.add(level.figure(), {.pose = {{0, level.spread(0.001, 1)}},
                                                   .velocity = tiles.velocity + velocity,
                                                   .fixed_rotation = true});
    CAPTURE(level.seed, level.rate, level.kind, velocity.y);
    level.run_for(0.8);
    CHECK(std::abs(level.where(body).y - tiles.velocity.y * level.elapsed()) < 0.01);
    CHECK(length(level.speed_of(body) - tiles.velocity - Vec2{velocity.x, 0}) < 0.05);
}

TEST_CASE("what tumbles onto one-way tiles, or is knocked down, stays above them", "[one-way]") {
    Level level(GENERATE(seeds(60)));
    BodySettings tiles = platform;
    tiles.friction = level.between(0, 1);
    level.row(-20, 20, tiles);
    const std::vector<Piece> figure = level.figure();
    const bool knocked = level.whole(0, 1) == 0;
    const BodyId body = level.add(
        figure,
        {.pose = {{0, knocked ? level.spread(0.05, 1) : 2.1}, knocked ? 0 : level.between(-pi, pi)},
         .velocity = knocked ? Vec2{} : Vec2{level.between(-10, 10), -level.spread(3, 60)},
         .angular_velocity = knocked ? 0 : level.between(-15, 15),
         .mass = 1});
    if (knocked)
        level.add({box(2, 1)}, {.pose = {{0, 4}},
                                .velocity = {0, -level.spread(10, 100)},
                                .mass = 1,
                                .restitution = 0.3,
                                .fixed_rotation = true});
    CAPTURE(level.seed, level.rate, level.kind, knocked);
    level.run_for(0.8);
    const Pose pose{level.where(body), level.world.state(body).pose.angle - level.tilt};
    CHECK(shapes(figure).bounds(pose).min.y > -0.02);
}

TEST_CASE("what jumps right through one-way tiles lands on them", "[one-way]") {
    Level level(GENERATE(seeds(30)));
    const double start = -level.row(-5, 5, platform) - 2;
    const double apex = level.spread(0.02, 1);
    const double speed = std::sqrt(20 * (apex - start));
    const BodyId body = level.add(
        level.figure(),
        {.pose = {{level.between(-1, 1), start}}, .velocity = speed * up, .fixed_rotation = true});
    CAPTURE(level.seed, level.rate, level.kind, apex);
    CHECK(level.run_for(speed / 10 - 1 / level.rate).empty());
    level.run_for(0.6);
    CHECK(std::abs(level.where(body).y) < 0.005);
}

TEST_CASE("the seam of a floor and flush one-way tiles is not felt", "[one-way]") {
    Level level(GENERATE(seeds(50)));
    const bool onto_one_way = level.whole(0, 2) != 0;
    level.add({box(4, 1, {-2, -0.5})}, onto_one_way ? ground : platform);
    level.row(0, 8, onto_one_way ? platform : ground);
    const double speed = level.spread(1, 30);
    const BodyId body =
        level.add(level.figure(),
                  {.pose = {{-level.between(0.1, 0.5), level.whole(0, 1) * level.between(0, 0.3)}},
                   .velocity = {speed, 0},
                   .fixed_rotation = true});
    CAPTURE(level.seed, level.rate, level.kind, speed, onto_one_way);
    level.run_for(std::min(6 / speed, 1.5));
    if (level.elapsed() > 0.25) CHECK(std::abs(level.where(body).y) < 0.005);
    CHECK(level.where(body).y > -0.005);
    CHECK(std::abs(level.speed_of(body).x - speed) < 0.01 * speed);
}

TEST_CASE("a crate or a ball slides over a crest onto one-way tiles", "[one-way]") {
    Level level(GENERATE(seeds(30)));
    const double slope = level.between(0.1, 0.5);
    level.add({Piece{{{-4, -4 * std::tan(slope)}, {0, -4 * std::tan(slope)}, {0, 0}}}},
              level.whole(0, 1) == 0 ? ground : platform);
    level.row(0, 6, platform);
    const Vec2 along = Rotation::of(slope)({1, 0});
    const Piece piece = level.whole(0, 1) == 0 ? circle(0.2) : box(level.between(0.4, 1.5), 0.4);
    const double speed = std::sqrt(20 * (1.5 * along.y + level.spread(0.05, 0.5)));
    const BodyId body = level.add(
        {piece},
        {.pose = {-1.5 * along + 0.2 * perpendicular(along), slope}, .velocity = speed * along});
    CAPTURE(level.seed, level.rate, slope, piece.radius, speed);
    level.run_for(1.5);
    CHECK(level.where(body).x > 0);
    CHECK(level.where(body).y > 0.19);
}

TEST_CASE("a tilted plank that falls across a narrow one-way ledge is held", "[one-way]") {
    Level level(GENERATE(seeds(20)));
    level.add({box(0.5, 0.1, {0, -0.05})}, {.type = BodyType::fixed, .friction = 1, .one_way = up});
    const BodyId plank =
        level.add({box(3, 0.1)}, {.pose = {{0, level.between(0.5, 1)}, level.between(-0.1, 0.1)}});
    CAPTURE(level.seed, level.rate);
    level.run_for(1);
    CHECK(level.where(plank).y > 0.04);
}

TEST_CASE("a solid face under a sensor or a one-way shape is still a surface", "[surfaces]") {
    Level level(GENERATE(seeds(60)));
    const Material cover =
        level.whole(0, 1) == 0 ? Material{.sensor = true} : Material{.one_way = up};
    BodySettings floor = ground;
    floor.shape_materials = {{}, cover};
    level.add({box(20, 4, {0, -2}), box(20, 6, {0, 2})}, floor);
    // It starts sunk in the floor, or strikes it.
    const bool sunk = level.whole(0, 1) == 0;
    const BodyId body =
        level.add(level.figure(), {.pose = {{0, sunk ? -level.spread(0.02, 0.5) : 1}},
                                   .velocity = {1, sunk ? 0 : -level.spread(3, 200)},
                                   .fixed_rotation = true});
    CAPTURE(level.seed, level.rate, level.kind, sunk, cover.sensor.has_value());
    level.run_for(1);
    CHECK(std::abs(level.where(body).y) < 0.01);
    CHECK(std::abs(level.speed_of(body).x - 1) < 0.01);
}

TEST_CASE("a conveyor carries at its speed, and what it drags stays awake", "[surfaces]") {
    Level level(GENERATE(seeds(16)));
    const double speed = level.spread(0.005, 3);
    const bool blocked = level.whole(0, 1) == 0;
    level.row(-2, 8,
              {.type = BodyType::fixed,
               .friction = 1,
               .one_way = level.whole(0, 1) * up,
               .surface_velocity = {speed, level.between(-5, 5)}});
    if (blocked) level.add({box(1, 1, {1, 0.6})}, ground);
    const BodyId crate = level.add({box(1, 0.3)}, {.pose = {{0, 0.15}}, .friction = 1});
    CAPTURE(level.seed, level.rate, speed, blocked);
    level.run_for(1.5);
    CHECK(!level.world.state(crate).asleep);
    CHECK(length(level.speed_of(crate) - Vec2{blocked ? 0 : speed, 0}) < 0.002);
}

TEST_CASE("a bounce on a conveyor is a bounce on a floor that moves", "[surfaces]") {
    const unsigned seed = GENERATE(seeds(20));
    const auto bounce = [&](bool belt) {
        Level level(seed);
        const Vec2 velocity{level.between(-4, 4), 0};
        level.add({box(40, 1, {0, -0.5})}, {.type = BodyType::kinematic,
                                            .velocity = belt ? Vec2{} : velocity,
                                            .surface_velocity = belt ? velocity : Vec2{}});
        const Piece piece = level.whole(0, 1) == 0 ? circle(0.2) : box(1, 0.4);
        // Something that rests on it makes the impact one of an island.
        const BodyId body =
            level.add({piece}, {.pose = {{0, 0.5}}, .velocity = {0, -5}, .restitution = 0.5});
        if (level.whole(0, 1) == 0)
            level.add({box(0.4, 0.2)}, {.pose = {{0, 0.8}}, .velocity = {0, -5}});
        level.run_for(0.15);
        return level.speed_of(body);
    };
    CAPTURE(seed);
    CHECK(length(bounce(true) - bounce(false)) < 0.02);
}

TEST_CASE("each shape has its own friction and restitution", "[surfaces]") {
    World world = *World::create();
    REQUIRE(world.add(
        {.shape = shapes({box(10, 1, {0, -0.5}), box(10, 1, {10, -0.5}), box(10, 1, {20, -0.5})}),
         .type = BodyType::fixed,
         .shape_materials = {{.friction = 0}, {}, {.restitution = 1}}}));
    const BodyId on_ice =
        *world.add({.shape = block(1, 1), .pose = {{0, 0.5}}, .velocity = {2, 0}});
    const BodyId on_plain =
        *world.add({.shape = block(1, 1), .pose = {{10, 0.5}}, .velocity = {2, 0}});
    const BodyId ball = *world.add({.shape = disc(0.5), .pose = {{20, 1.75}}});
    const std::vector<Event> events = run(world, 60);
    CHECK(std::abs(world.state(on_ice).velocity.x - 2) < 1e-4);
    CHECK(std::abs(world.state(on_plain).pose.position.x - 10 - 4.0 / 12) < 0.01);
    CHECK(std::abs(world.state(ball).pose.position.y - 1.75) < 0.01);
    for (const Event& event : events) CHECK(event.shape_a == event.b - 1);
}

TEST_CASE("a pair's solid and sensor contacts are counted apart", "[surfaces]") {
    const View view = GENERATE(View::side, View::map);
    const bool particle = GENERATE(false, true);
    WorldSettings settings{.persist_events = GENERATE(false, true), .view = view};
    if (view == View::side) settings.gravity = Vec2{};
    settings.terrain.friction = 0;
    World world = *World::create(settings);
    REQUIRE(world.add({.shape = shapes({circle(2), box(1, 1)}),
                       .type = BodyType::fixed,
                       .shape_materials = {{.sensor = true}, {.restitution = 1}}}));
    if (particle) {
        world.fire(*world.add_emitter(
            {.position = {-3, 0}, .angle = 0, .speed = 5, .restitution = 0, .gravity_scale = 0}));
    } else {
        REQUIRE(world.add({.shape = disc(0.1), .pose = {{-3, 0}}, .velocity = {5, 0}}));
    }
    std::string told;
    for (const Event& event : run(world, 70)) {
        if (event.a == terrain_id || event.type == EventType::persist) continue;
        told += event.type == EventType::begin ? "+" : "-";
        told += (event.sensor ? "sensor" : "solid") + std::to_string(event.shape_a);
    }
    CAPTURE(view, particle);
    CHECK(told == "+sensor0+solid1-solid1-sensor0");
}

TEST_CASE("particles pass one-way tiles from below and beside, and land from above", "[one-way]") {
    Level level(GENERATE(seeds(60)));
    const double depth = level.row(0, 6, platform, level.whole(1, 2));
    const double radius = level.spread(0.02, 0.2);
    const int way = level.whole(0, 2);
    const double start = -depth - 0.5;
    const std::array positions{Vec2{3, start}, Vec2{-0.3, level.between(-depth, 0.7 * radius)},
                               Vec2{3, 1}};
    const std::array velocities{
        Vec2{level.between(-1, 1),
             std::sqrt(20 * (level.between(-depth, 0.5 * radius) - start)) - 5 / level.rate},
        Vec2{level.spread(3, 30), 0}, Vec2{level.between(-2, 2), -level.spread(1, 300)}};
    const Vec2 velocity = level.to_world(velocities.at(way));
    level.world.fire(*level.world.add_emitter({.position = level.to_world(positions.at(way)),
                                               .angle = std::atan2(velocity.y, velocity.x),
                                               .speed = length(velocity),
                                               .radius = radius * level.meter,
                                               .restitution = 0}));
    CAPTURE(level.seed, level.rate, way, radius, depth);
    CHECK(level.run_for(1).empty() == (way != 2));
    if (way == 2)
        CHECK(std::abs(level.from_world(level.world.particles().at(0).position).y - radius) <
              0.01 * radius);
}

TEST_CASE("the map view has one-way walls, conveyors and floors of many surfaces", "[surfaces]") {
    World world = *World::create({.view = View::map});
    REQUIRE(
        world.add({.shape = shapes({box(20, 2, {0, 0}), box(20, 2, {0, 2}), box(20, 2, {0, 4})}),
                   .type = BodyType::fixed,
                   .height = 0.1,
                   .shape_materials = {{.surface_velocity = Vec2{1.5, 0}}, {.friction = 0}, {}}}));
    const auto put = [&](Vec2 at, double speed) {
        return *world.add(
            {.shape = block(0.5, 0.5), .pose = {at}, .velocity = {speed, 0}, .elevation = 0.1});
    };
    const BodyId carried = put({0, 0}, 0);
    const BodyId on_ice = put({0, 2}, 2);
    const BodyId on_plain = put({0, 4}, 2);
    REQUIRE(world.add(
        {.shape = block(0.2, 4), .type = BodyType::fixed, .pose = {{0, 10}}, .one_way = {1, 0}}));
    const BodyId passing = put({-1, 9}, 6);
    const BodyId stopped = put({1, 11}, -6);
    run(world, 120);
    CHECK(length(world.state(carried).velocity - Vec2{1.5, 0}) < 1e-3);
    CHECK(length(world.state(on_ice).velocity - Vec2{2, 0}) < 1e-3);
    CHECK(length(world.state(on_plain).velocity) < 1e-3);
    CHECK(world.state(passing).pose.position.x > 1.9);
    CHECK(std::abs(world.state(stopped).pose.position.x - 0.35) < 0.01);
}

TEST_CASE("overlapping shapes weigh once, at the larger density", "[mass]") {
    Dice dice(GENERATE(seeds(40)));
    // Two boxes of height 1, from 0 to a and from b to c, and a sensor.
    const double b = dice.between(0.5, 2);
    const double a = b + dice.between(0, 2);
    const double c = a + dice.between(0.5, 2);
    const double left = dice.between(0.1, 5);
    const double right = dice.between(0, 5);
    const std::array materials{Material{}, Material{.density = right},
                               Material{.density = 9, .sensor = true}};
    RigidBody body{
        .shape = shapes({box(a, 1, {a / 2, 0}), box(c - b, 1, {(b + c) / 2, 0}), circle(3)}),
        .density = left,
        .shape_materials = materials};
    const double change = left > right ? a : b;
    const auto moment = [&](int n) {
        return (left * std::pow(change, n + 1) +
                right * (std::pow(c, n + 1) - std::pow(change, n + 1))) /
               (n + 1);
    };
    const auto inertia_about = [&](double x) {
        return moment(2) - 2 * x * moment(1) + (x * x + 1.0 / 12) * moment(0);
    };
    Weigher weigher;
    const BodyMass found = weigher.weigh(body);
    CHECK_THAT(found.mass, WithinRel(moment(0), 1e-9));
    CHECK(length(found.center - Vec2{moment(1) / moment(0), 0}) < 1e-9);
    CHECK_THAT(1 / found.inverse_inertia, WithinRel(inertia_about(found.center.x), 1e-9));

    body.mass = 2 * moment(0);
    body.center_of_mass = Vec2{1, 0};
    CHECK_THAT(1 / weigher.weigh(body).inverse_inertia, WithinRel(2 * inertia_about(1), 1e-9));
    body.inertia = 4;
    CHECK(weigher.weigh(body).inverse_inertia == 0.25);
    const std::array sensors{Material{.density = 0}, Material{.density = 0},
                             Material{.density = 2}};
    CHECK_THAT(
        weigher.weigh({.shape = body.shape, .sensor = true, .shape_materials = sensors}).mass,
        WithinRel(18 * pi, 1e-9));
}

TEST_CASE("a body turns about the centre of mass that it is given", "[mass]") {
    World world = weightless();
    const auto pusher = puppet([](Puppet& self, const Tick&) { self.mass_object().torque = 3; });
    const BodyId body = *world.add(
        {.shape = block(2, 2), .object = pusher, .center_of_mass = Vec2{1, 0}, .inertia = 6});
    run(world, 60);
    const BodyState state = world.state(body);
    CHECK_THAT(state.angular_velocity, WithinRel(0.5, 1e-4));
    CHECK(length(state.pose.position + Rotation::of(state.pose.angle)({1, 0}) - Vec2{1, 0}) < 1e-6);
    CHECK(!world.add({.shape = block(2, 2), .inertia = 0}));
    CHECK(!world.add({.shape = shapes({circle(1), circle(2)}), .shape_materials = {{}}}));
}

}  // namespace shapekit::test
