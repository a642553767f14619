#include <shapekit/query.h>

#include <numbers>
#include <random>

#include "geometry/vector.h"
#include "support/catch.h"
#include "support/pieces.h"

namespace shapekit::test {
namespace {

using std::numbers::pi;

bool near(Vec2 a, Vec2 b, double tolerance = 1e-12) { return length(a - b) <= tolerance; }

/// Random shapes and poses, the same on every platform.
class Dice {
public:
    explicit Dice(unsigned seed) : random_(seed) {}

    double between(double low, double high) {
        return low + (high - low) * double(random_()) / 0x1p32;
    }
    Vec2 within(double reach) { return {between(-reach, reach), between(-reach, reach)}; }
    Pose pose(double reach) { return {within(reach), between(-pi, pi)}; }

    Piece piece(double spread) {
        const Vec2 center = within(spread);
        const double radius = between(0.2, 1);
        if (random_() % 3 == 0) return circle(radius, center);
        Piece polygon;
        const auto sides = unsigned(3 + random_() % 6);
        for (unsigned i = 0; i < sides; ++i)
            polygon.vertices.push_back(
                center + Rotation::of(2 * pi * (i + between(0, 0.4)) / sides)({radius, 0}));
        return polygon;
    }

    Compound shape(std::size_t size, double spread = 1) {
        std::vector<Piece> pieces;
        for (std::size_t i = 0; i < size; ++i) {
            pieces.push_back(piece(spread));
            pieces.back().shape = i;
        }
        return compound(std::move(pieces));
    }

private:
    std::mt19937 random_;
};

Pose moved(const Pose& pose, Vec2 by) { return {pose.position + by, pose.angle}; }

double distance_to(Vec2 point, const Compound& shape, const Pose& pose) {
    return collide(compound({circle(1e-12)}), {point}, shape, pose).distance;
}

bool same(const PieceContact& a, const PieceContact& b) {
    return a.shape_a == b.shape_a && a.shape_b == b.shape_b && a.depth == b.depth &&
           a.normal == b.normal && a.points == b.points;
}

}  // namespace

TEST_CASE("overlapping boxes meet at two points halfway between their faces", "[query]") {
    const Vec2 at = GENERATE(Vec2{}, Vec2{1e9, -1e9});
    const Compound unit = compound({box(1, 1)});
    const Collision found = collide(unit, {at}, unit, {at + Vec2{0.5, 0}});
    REQUIRE(found.contacts.size() == 1);
    CHECK(found.depth == 0.5);
    CHECK(found.normal == Vec2{1, 0});
    CHECK(found.contacts[0].point_count == 2);
    CHECK(found.contacts[0].points == std::array{at + Vec2{0.25, 0.5}, at + Vec2{0.25, -0.5}});
}

TEST_CASE("touching is colliding, and the least gap is not", "[query]") {
    const Compound wedge = compound({Piece{{{0, 0}, {4, 0}, {0, 3}}}});
    const auto [other, at] = GENERATE(std::pair(compound({box(2, 2)}), Vec2{3, 2.5}),
                                      std::pair(compound({box(2, 2)}), Vec2{5, -1}),
                                      std::pair(compound({box(2, 2)}), Vec2{-1, 1}),
                                      std::pair(compound({circle(5)}), Vec2{5, 5.5}),
                                      std::pair(compound({circle(5)}), Vec2{7, -4}));
    CAPTURE(at.x, at.y);
    const Collision touch = collide(wedge, {}, other, {at});
    REQUIRE(touch.colliding());
    CHECK(touch.depth == 0);
    CHECK(distance_to(touch.contacts[0].points[0], wedge, {}) == 0);
    const Collision apart = collide(wedge, {}, other, {at + 1e-13 * touch.normal});
    CHECK_FALSE(apart.colliding());
    CHECK_THAT(apart.distance, WithinRel(1e-13, 0.05));
}

TEST_CASE("depth is the least move that parts two pieces", "[query]") {
    int colliding = 0;
    for (unsigned seed = 0; seed < 1000; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Compound a = dice.shape(1, 0.3);
        const Compound b = dice.shape(1, 0.3);
        const Pose pose_a = dice.pose(0.7);
        const Pose pose_b = dice.pose(0.7);
        const Collision found = collide(a, pose_a, b, pose_b);
        if (!found.colliding()) continue;
        ++colliding;
        const auto after = [&](Vec2 push) { return collide(a, pose_a, b, moved(pose_b, push)); };
        REQUIRE_THAT(after((found.depth + 1e-6) * found.normal).distance, WithinAbs(1e-6, 1e-12));
        const Vec2 elsewhere = Rotation::of(dice.between(0, 7))(found.normal);
        REQUIRE(after(0.999999 * found.depth * elsewhere).colliding());
        const PieceContact& contact = found.contacts[0];
        for (const Vec2 point : std::span{contact.points}.first(contact.point_count)) {
            REQUIRE(distance_to(point, a, pose_a) <= found.depth / 2 + 1e-9);
            REQUIRE(distance_to(point, b, pose_b) <= found.depth / 2 + 1e-9);
        }
    }
    CHECK(colliding > 400);
}

TEST_CASE("large compounds answer as their pieces do, pair by pair", "[query]") {
    for (unsigned seed = 0; seed < 40; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Compound a = dice.shape(25, 8);
        const Compound b = dice.shape(20, 8);
        const Pose pose_a = dice.pose(15);
        const Pose pose_b = dice.pose(15);
        const Vec2 move = dice.within(30);
        Collision expected{.distance = INFINITY};
        double earliest = 2;
        for (const Piece& piece_a : a.pieces()) {
            for (const Piece& piece_b : b.pieces()) {
                const Compound one = compound({piece_a});
                const Compound other = compound({piece_b});
                const Collision pair = collide(one, pose_a, other, pose_b);
                if (pair.colliding()) expected.contacts.push_back(pair.contacts[0]);
                expected.depth = std::max(expected.depth, pair.depth);
                expected.distance = std::min(expected.distance, pair.distance);
                const auto impact = first_impact(one, pose_a, move, other, pose_b);
                earliest = std::min(earliest, impact.value_or(Impact{2}).fraction);
            }
        }
        const Collision found = collide(a, pose_a, b, pose_b);
        REQUIRE(std::ranges::equal(found.contacts, expected.contacts, same));
        REQUIRE(found.depth == expected.depth);
        REQUIRE(found.distance == expected.distance);
        REQUIRE(first_impact(a, pose_a, move, b, pose_b).value_or(Impact{2}).fraction == earliest);
        if (found.colliding()) continue;
        REQUIRE(near(found.closest[1] - found.closest[0], found.distance * found.normal));
        REQUIRE(distance_to(found.closest[0], a, pose_a) < 1e-9);
        REQUIRE(distance_to(found.closest[1], b, pose_b) < 1e-9);
    }
}

TEST_CASE("an impact is where stepping forward by the distance stops", "[query]") {
    int hits = 0;
    for (unsigned seed = 0; seed < 1000; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const Compound a = dice.shape(1 + seed % 2);
        const Compound b = dice.shape(1 + seed % 3);
        const Pose start{{-6, 0}, dice.between(0, 7)};
        const Pose pose_b = dice.pose(1);
        const Vec2 move{dice.between(3, 12), dice.between(-2, 2)};
        double reached = 0;
        Collision gap = collide(a, start, b, pose_b);
        while (gap.distance > 1e-10 && reached <= 1) {
            reached += 0.99 * gap.distance / length(move);
            gap = collide(a, moved(start, reached * move), b, pose_b);
        }
        const std::optional<Impact> impact = first_impact(a, start, move, b, pose_b);
        REQUIRE(impact.has_value() == (reached <= 1));
        if (!impact) continue;
        ++hits;
        REQUIRE_THAT(impact->fraction, WithinAbs(reached, 1e-8));
        REQUIRE(near(impact->point, gap.closest[1], 1e-6));
        REQUIRE(near(impact->normal, gap.normal, 1e-6));
        REQUIRE(impact->shape_b == gap.shape_b);
    }
    CHECK(hits > 300);
}

TEST_CASE("impacts of boxes, flat on, grazing and from the start", "[query]") {
    const Compound unit = compound({box(1, 1)});
    const auto hit = [&](Vec2 from, Vec2 move) {
        return first_impact(unit, {from}, move, unit, {}).value_or(Impact{-1});
    };
    CHECK(hit({-3, 0.5}, {4, 0}).fraction == 0.5);
    CHECK(hit({-3, 0.5}, {4, 0}).point == Vec2{-0.5, 0.25});
    CHECK(hit({-3, 0.5}, {4, 0}).normal == Vec2{1, 0});
    CHECK(hit({-3, 0}, {2, 0}).fraction == 1);
    CHECK(hit({-3, 1}, {4, 0}).fraction == 0.5);
    CHECK(hit({-3, 1.001}, {4, 0}).fraction == -1);
    CHECK(hit({-3, 0}, {-4, 0}).fraction == -1);
    CHECK(hit({-3, 0}, {0, 0}).fraction == -1);
    CHECK(hit({-0.9, 0}, {-4, 0}).fraction == 0);
}

TEST_CASE("a ray stops at the first piece", "[query]") {
    Piece ball = circle(1, {5, 0});
    ball.shape = 1;
    const Compound shape = compound({box(2, 2), ball});
    const auto cast = [&](Vec2 from, Vec2 reach) {
        return cast_ray(shape, {}, from, reach).value_or(RayHit{-1});
    };
    CHECK(cast({-3, 0.5}, {16, 0}).fraction == 0.125);
    CHECK(cast({-3, 0.5}, {16, 0}).normal == Vec2{-1, 0});
    CHECK(cast({-2, -2}, {4, 4}).point == Vec2{-1, -1});
    CHECK(cast({-3, 1}, {16, 0}).fraction == 0.125);
    CHECK(cast({9, 0.6}, {-16, 0}).shape == 1);
    CHECK(near(cast({9, 0.6}, {-16, 0}).normal, {0.8, 0.6}));
    CHECK(near(cast({1e8, 0.6}, {-1e8, 0}).point, {5.8, 0.6}, 1e-7));
    CHECK(cast({0.9, 0}, {16, 0}).fraction == 0);
    CHECK(cast({0.9, 0}, {16, 0}).normal == Vec2{1, 0});
    CHECK(cast({-3, 0}, {1.9, 0}).fraction == -1);
    CHECK(cast({-3, 0}, {-9, 0}).fraction == -1);
    CHECK(cast({-3, 0}, {0, 0}).fraction == -1);
    CHECK(
        near(cast_ray(shape, {{0, 1}, pi / 2}, {0, 9}, {0, -9}).value_or(RayHit{}).point, {0, 7}));
}

TEST_CASE("a compound without pieces meets nothing", "[query]") {
    const Compound unit = compound({box(1, 1)});
    CHECK(std::isinf(collide({}, {}, unit, {}).distance));
    CHECK_FALSE(first_impact(unit, {}, {1, 0}, {}, {}));
    CHECK_FALSE(cast_ray({}, {}, {}, {1, 0}));
    CHECK(colliding_pairs(std::vector<Collider>(2)).pairs.empty());
}

TEST_CASE("the pairs among many are those that testing every pair finds", "[query]") {
    const Vec2 far = GENERATE(Vec2{}, Vec2{9e8, 9e8});
    Dice dice(7);
    std::vector<Collider> colliders;
    for (std::size_t i = 0; i < 250; ++i) {
        const Compound shape = i % 50 == 0 ? dice.shape(30, 10) : dice.shape(i % 7);
        colliders.push_back({shape, moved(dice.pose(17), far), i % 3 == 0});
    }
    const auto wanted = [](std::uint32_t a, std::uint32_t b) { return (a + 2 * b) % 5 != 0; };
    const CollidingPairs found = colliding_pairs(colliders, {wanted});
    std::size_t next = 0;
    for (std::uint32_t a = 0; a < colliders.size(); ++a) {
        for (std::uint32_t b = a + 1; b < colliders.size(); ++b) {
            if (!wanted(a, b) || (colliders[a].passive && colliders[b].passive)) continue;
            const Collision expected = collide(colliders[a].shape, colliders[a].pose,
                                               colliders[b].shape, colliders[b].pose);
            if (!expected.colliding()) continue;
            const CollidingPair& pair = found.pairs.at(next++);
            REQUIRE(std::pair(pair.a, pair.b) == std::pair(a, b));
            REQUIRE(std::ranges::equal(found.collision_of(pair).contacts, expected.contacts, same));
        }
    }
    CHECK(next > 200);
    CHECK(found.pairs.size() == next);
}

TEST_CASE("threads do not change the pairs", "[query]") {
    Dice dice(3);
    std::vector<Collider> colliders;
    colliders.reserve(3000);
    for (std::size_t i = 0; i < 3000; ++i)
        colliders.push_back({dice.shape(1 + i % 6), dice.pose(25)});
    const CollidingPairs one = colliding_pairs(colliders, {.threads = 1});
    const CollidingPairs two = colliding_pairs(colliders, {.threads = 2});
    CHECK(one.pairs.size() > 20'000);
    CHECK(std::ranges::equal(one.contacts, two.contacts, same));
    CHECK(std::ranges::equal(one.pairs, two.pairs, [](const auto& p, const auto& q) {
        return p.a == q.a && p.b == q.b && p.first_contact == q.first_contact;
    }));
}

}  // namespace shapekit::test
