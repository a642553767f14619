#include <shapekit/query.h>

#include <limits>

#include "playground.h"
#include "support/catch.h"

namespace shapekit::test {
namespace {

/// Answers a world's queries by testing each body in turn.
class EachBody {
public:
    EachBody(const World& world, bool has_terrain, const QueryFilter& filter) {
        if (has_terrain && (!filter.as || can_collide(*filter.as, world.filter(terrain_id))))
            bodies_.push_back({terrain_id, world.shape(terrain_id), {}});
        for (BodyId id = 0; id < world.body_count(); ++id) {
            const Filter& own = world.filter(id);
            if (world.state(id).removed || filter.except == id ||
                (filter.as && !can_collide(*filter.as, own)) ||
                (filter.groups != all_groups && (filter.groups & own.belongs_to) == 0))
                continue;
            bodies_.push_back({id, world.shape(id), world.state(id).pose});
        }
    }

    std::optional<BodyHit> first(const auto& cast) const {
        std::optional<BodyHit> best;
        for (const Seen& body : bodies_) {
            const std::optional<BodyHit> hit = cast(body.id, body.shape, body.pose);
            if (hit && (!best || hit->fraction < best->fraction)) best = hit;
        }
        return best;
    }

    std::vector<BodyId> all(const auto& touches) const {
        std::vector<BodyId> ids;
        for (const Seen& body : bodies_)
            if (touches(body.shape, body.pose)) ids.push_back(body.id);
        return ids;
    }

private:
    struct Seen {
        BodyId id;
        Compound shape;
        Pose pose;
    };
    std::vector<Seen> bodies_;
};

/// Tells whether there was a hit.
bool check_same_hit(const std::optional<BodyHit>& got, const std::optional<BodyHit>& expected) {
    REQUIRE(got.has_value() == expected.has_value());
    if (!got || !expected) return false;
    CAPTURE(got->body, got->fraction, got->normal.x, got->normal.y, expected->body,
            expected->fraction, expected->normal.x, expected->normal.y);
    REQUIRE((got->body == expected->body && got->shape == expected->shape));
    REQUIRE(std::abs(got->fraction - expected->fraction) + length(got->point - expected->point) +
                length(got->normal - expected->normal) <
            1e-9);
    return true;
}

/// Asks each kind of query once, and counts those that found something.
int check_queries(const World& world, bool has_terrain, Playground& draw) {
    QueryFilter filter;
    if (draw.one_in(4)) filter.as = draw.filter();
    if (draw.one_in(6)) filter.groups = group_mask(2);
    if (draw.one_in(4)) filter.except = draw.below(world.body_count());
    const EachBody each(world, has_terrain, filter);
    const Pose from = draw.pose();
    const Vec2 origin = from.position;
    const Vec2 move = draw.one_in(4) ? Vec2{0, -9} : draw.point() - origin;
    const Compound probe = draw.shape();
    CAPTURE(origin.x, origin.y, move.x, move.y);

    int found = static_cast<int>(
        check_same_hit(world.cast_ray(origin, move, filter),
                       each.first([&](BodyId id, const Compound& shape,
                                      const Pose& pose) -> std::optional<BodyHit> {
                           const std::optional<RayHit> hit = cast_ray(shape, pose, origin, move);
                           if (!hit) return std::nullopt;
                           return BodyHit{id, hit->shape, hit->fraction, hit->point, hit->normal};
                       })));
    found += static_cast<int>(check_same_hit(
        world.cast_shape(probe, from, move, filter),
        each.first(
            [&](BodyId id, const Compound& shape, const Pose& pose) -> std::optional<BodyHit> {
                const std::optional<Impact> hit = first_impact(probe, from, move, shape, pose);
                if (!hit) return std::nullopt;
                return BodyHit{id, hit->shape_b, hit->fraction, hit->point, -hit->normal};
            })));
    const auto check_same = [&](const std::vector<BodyId>& got, const auto& touches) {
        REQUIRE(got == each.all(touches));
        found += static_cast<int>(!got.empty());
    };
    check_same(world.bodies_at(origin, filter), [&](const Compound& shape, const Pose& pose) {
        return cast_ray(shape, pose, origin, {}).has_value();
    });
    check_same(world.bodies_in(probe, from, filter), [&](const Compound& shape, const Pose& pose) {
        return collide(probe, from, shape, pose).colliding();
    });
    const Compound box = block(4, 2);
    check_same(world.bodies_in({origin + Vec2{2, -1}, origin - Vec2{2, -1}}, filter),
               [&](const Compound& shape, const Pose& pose) {
                   return collide(box, {origin}, shape, pose).colliding();
               });
    return found;
}

/// Of many pieces, with seams between them.
Compound brick_wall() {
    std::vector<Piece> bricks;
    for (std::size_t row = 0; row < 5; ++row) {
        for (std::size_t column = 0; column < 8; ++column) {
            bricks.push_back(
                box(1, 0.5, {static_cast<double>(column), 0.5 * static_cast<double>(row)}));
            bricks.back().shape = bricks.size() - 1;
        }
    }
    return compound(std::move(bricks));
}

}  // namespace

TEST_CASE("every query agrees with testing each body in turn", "[world-queries]") {
    const std::uint64_t seed = GENERATE(range(0U, 9U));
    CAPTURE(seed);
    Playground draw(seed + 100);
    World world = Playground::world(seed);
    *world.add({.shape = brick_wall(),
                .type = BodyType::fixed,
                .pose = {{-10, 4}, seed % 2 == 0 ? 0 : 0.3}});
    Snapshot snapshot = world.snapshot();
    int found = 0;
    for (int round = 0; round < 150; ++round) {
        CAPTURE(round);
        found += check_queries(world, seed % 3 == 0, draw);
        while (!draw.one_in(3)) draw.meddle(world);
        if (draw.one_in(2)) run(world, 2);
        if (draw.one_in(30)) snapshot = world.snapshot();
        if (draw.one_in(30)) REQUIRE(world.restore(snapshot));
    }
    CHECK(found > 200);
}

TEST_CASE("queries see the terrain, and a fast body where its step has left it",
          "[world-queries]") {
    World world = *World::create({.terrain = {.points = {{-9, 0}, {0, 0}, {9, 9}}}});
    const BodyId ball = *world.add(
        {.shape = disc(0.1), .pose = {{-5, 2}}, .velocity = {0, -300}, .restitution = 1});
    const BodyHit ground = world.cast_ray({3, 10}, {0, -1e15}).value_or(BodyHit{});
    CHECK(ground.body == terrain_id);
    CHECK(length(ground.point - Vec2{3, 3}) < 1e-9);
    CHECK(length(ground.normal - Vec2{-1, 1} / std::sqrt(2)) < 1e-9);
    CHECK(world.bodies_in({{-6, -1}, {-4, 3}}) == std::vector{terrain_id, ball});
    for (int i = 0; i < 5; ++i) {
        run(world, 1);
        CHECK(world.bodies_at(world.state(ball).pose.position, {.except = terrain_id}) ==
              std::vector{ball});
    }
}

TEST_CASE("a box may reach as far as it likes", "[world-queries]") {
    World world = weightless();
    *world.add({.shape = GENERATE(disc(0.5), block(0.8, 0.8)), .pose = {{0, 3}, 0.785}});
    const double far = GENERATE(9.0, 1e9, 1e18);
    for (const Vec2 way : {Vec2{1, 1}, Vec2{-1, 1}, Vec2{-1, -1}, Vec2{1, -1}}) {
        CHECK(world.bodies_in({Vec2{0, 3} + 0.25 * way, far * way}).size() == 1);
        CHECK(world.bodies_in({Vec2{0, 3} + 0.4 * way, far * way}).empty());
    }
}

TEST_CASE("a query can leave out sensors, shape by shape", "[world-queries]") {
    World world = weightless();
    Piece halo = circle(2);
    halo.shape = 1;
    *world.add({.shape = compound({box(1, 1), halo}), .shape_materials = {{}, {.sensor = true}}});
    CHECK(world.cast_ray({-4, 0}, {4, 0}).value_or(BodyHit{}).fraction == 0.5);
    CHECK(world.cast_ray({-4, 0}, {4, 0}, {.sensors = false}).value_or(BodyHit{}).fraction ==
          0.875);
    CHECK(world.bodies_at({1, 0}).size() == 1);
    CHECK(world.bodies_at({1, 0}, {.sensors = false}).empty());
}

TEST_CASE("queries change no result, and refuse what is not a number", "[world-queries]") {
    World asked = Playground::world(3);
    World left = Playground::world(3);
    Playground draw(1);
    for (int i = 0; i < 60; ++i) {
        (void)asked.cast_ray(draw.point(), draw.push());
        run(asked, 1);
        run(left, 1);
    }
    CHECK(asked.state_hash() == left.state_hash());

    const double nan = std::numeric_limits<double>::quiet_NaN();
    CHECK_THROWS_AS(asked.cast_ray({}, {nan, 0}), std::out_of_range);
    CHECK_THROWS_AS(asked.bodies_at({0, 1e300}), std::out_of_range);
    CHECK_THROWS_AS(asked.bodies_in(disc(1), {{}, nan}), std::out_of_range);
    CHECK(asked.bodies_in(Compound(), {{0, -2.5}}).empty());
}

}  // namespace shapekit::test
