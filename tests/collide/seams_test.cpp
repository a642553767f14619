#include <shapekit/decompose.h>
#include <shapekit/query_input.h>

#include <numbers>
#include <random>

#include "geometry/vector.h"
#include "support/catch.h"
#include "support/pieces.h"

// The answer of a ray or a sweep does not depend on how a region is cut into pieces.

namespace shapekit::test {
namespace {

using Pieces = std::vector<Piece>;

/// Random regions, cuts and aims, the same on every platform.
class Cutter {
public:
    explicit Cutter(unsigned seed) : random_(seed) {}

    std::size_t below(std::size_t count) { return random_() % count; }
    double between(double low, double high) {
        return low + (high - low) * double(random_()) / 0x1p32;
    }
    Vec2 heading() { return Rotation::of(between(0, 2 * std::numbers::pi))({1, 0}); }

    /// A box, or a convex polygon on a circle.
    Piece convex(double size) {
        if (below(2) == 0) return box(size * double(1 + below(2)), size);
        Piece polygon;
        const std::size_t sides = 3 + below(5);
        for (std::size_t i = 0; i < sides; ++i) {
            const double turn = (double(i) + between(0, 0.4)) / double(sides);
            polygon.vertices.push_back(Rotation::of(2 * std::numbers::pi * turn)({size, 0}));
        }
        return polygon;
    }

    /// Cuts pieces in two along chords, from corners or sides. Some halves overlap.
    Pieces cut(Pieces pieces, std::size_t cuts) {
        for (; cuts > 0; --cuts) {
            const std::size_t chosen = below(pieces.size());
            Ring ring = pieces[chosen].vertices;
            if (ring.empty()) continue;
            std::ranges::rotate(ring, ring.begin() + std::ptrdiff_t(below(ring.size())));
            const auto far = std::ptrdiff_t(1 + below(ring.size() - 2));
            const auto point_on = [&](std::size_t side, double part) {
                return ring[side] + part * (ring[side + 1] - ring[side]);
            };
            const double part = below(2) == 0 ? 0.5 : between(0.1, 0.8);
            const bool from_corner = below(3) == 0;
            const Vec2 start = from_corner ? ring[0] : point_on(0, part);
            Ring one{start};
            one.insert(one.end(), ring.begin() + 1, ring.begin() + far + 1);
            one.push_back(point_on(std::size_t(far), below(3) == 0 ? part + 0.1 : part));
            Ring other{point_on(std::size_t(far), part)};
            other.insert(other.end(), ring.begin() + far + 1, ring.end());
            other.push_back(ring[0]);
            if (!from_corner) other.push_back(start);
            pieces[chosen].vertices = one;
            pieces.push_back({other});
        }
        return pieces;
    }

    Vec2 corner_of(const Pieces& pieces) {
        const Piece& piece = pieces[below(pieces.size())];
        return piece.is_circle() ? piece.center : piece.vertices[below(piece.vertices.size())];
    }

private:
    std::mt19937 random_;
};

/// One region cut in two ways: a convex one whole and in pieces, or a star with a buried circle.
std::pair<Pieces, Pieces> two_cuttings(Cutter& cutter, bool star) {
    if (!star) {
        const Pieces whole{cutter.convex(4)};
        return {whole, cutter.cut(whole, 1 + cutter.below(8))};
    }
    Ring outline;
    const std::size_t count = 6 + cutter.below(10);
    for (std::size_t i = 0; i < count; ++i) {
        const double angle = 2 * std::numbers::pi * double(i) / double(count);
        outline.push_back(Rotation::of(angle)({cutter.between(2, 5), 0}));
    }
    Pieces fan{circle(1.5)};
    for (std::size_t i = 0; i < count; ++i)
        fan.push_back({{{}, outline[i], outline[(i + 1) % count]}});
    const Result<std::vector<Ring>> rings = decompose(outline, {int(3 + cutter.below(6))});
    Pieces decomposed;
    for (const Ring& ring : *rings) decomposed.push_back({ring});
    return {decomposed, cutter.cut(fan, cutter.below(4))};
}

/// Each piece as a body with an origin and an angle of its own, which rounds it differently.
std::vector<Collider> as_bodies(Cutter& cutter, Pieces pieces, const Pose& pose) {
    std::vector<Collider> bodies;
    for (Piece& piece : pieces) {
        const Vec2 origin = cutter.heading();
        const double angle = cutter.between(-1, 1);
        for (Vec2& vertex : piece.vertices) vertex = Rotation::of(-angle)(vertex - origin);
        piece.center = Rotation::of(-angle)(piece.center - origin);
        bodies.push_back({compound({piece}),
                          {pose.position + Rotation::of(pose.angle)(origin), pose.angle + angle}});
    }
    return bodies;
}

/// A region at a pose, and a line through a corner of one of its pieces.
struct SeamTrial {
    explicit SeamTrial(unsigned seed) : cutter(seed) {
        std::tie(plain, cut) = two_cuttings(cutter, seed % 3 == 0);
        const double distance = std::array{0.0, 0.0, 10.0, 1e6}[cutter.below(4)];
        pose = {distance * cutter.heading(), cutter.below(3) == 0 ? 0 : cutter.between(-3, 3)};
        tolerance = 1e-9 + 1e-11 * distance;
        const Piece& piece = cut[cut.size() - 1 - cutter.below(cut.size() - 1)];
        const std::size_t corner = cutter.below(piece.vertices.size());
        target = piece.vertices[corner];
        const Vec2 edge = piece.vertices[(corner + 1) % piece.vertices.size()] - target;
        // Along a side, which is down a seam or along the surface, or from anywhere.
        heading = cutter.below(2) == 0 ? edge / length(edge) : cutter.heading();
        if (cutter.below(2) == 0) heading = -heading;
        // From outside, from the corner itself, or from near it and so often from inside.
        run_up = std::array{16.0, 16.0, 0.0, cutter.between(0, 1)}[cutter.below(4)];
    }

    Vec2 start(Vec2 less = {}) const {
        return pose.position + Rotation::of(pose.angle)(target - less - run_up * heading);
    }
    Vec2 move() const { return Rotation::of(pose.angle)(32 * heading); }

    template <class Hit>
    void compare(const std::optional<Hit>& found, const std::optional<Hit>& expected) const {
        REQUIRE(found.has_value() == expected.has_value());
        if (!found || !expected) return;
        CAPTURE(run_up, expected->fraction, expected->normal.x, expected->normal.y, found->normal.x,
                found->normal.y);
        REQUIRE_THAT(found->fraction, WithinAbs(expected->fraction, tolerance));
        REQUIRE(length(found->normal - expected->normal) <= tolerance);
        REQUIRE(length(found->point - expected->point) <= tolerance);
    }

    Cutter cutter;
    Pieces plain;
    Pieces cut;
    Pose pose;
    double tolerance = 0;
    Vec2 target;
    Vec2 heading;
    double run_up = 0;
};

/// Squares with the top left corner of the first at the origin, numbered row by row.
Compound tiles(int columns, int rows, double size = 1) {
    Pieces pieces;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            pieces.push_back(box(size, size, size * Vec2{column + 0.5, -row - 0.5}));
            pieces.back().shape = pieces.size() - 1;
        }
    }
    return compound(pieces);
}

constexpr unsigned seam_trials = 2000;

}  // namespace

TEST_CASE("a ray does not see how a region is cut", "[query]") {
    for (unsigned seed = 0; seed < seam_trials; ++seed) {
        CAPTURE(seed);
        SeamTrial trial(seed);
        const auto cast = [&](const Pieces& pieces) {
            return cast_ray(compound(pieces), trial.pose, trial.start(), trial.move());
        };
        const std::optional<RayHit> expected = cast(trial.plain);
        REQUIRE(expected);
        trial.compare(cast(trial.cut), expected);
        const std::optional<ColliderHit> among =
            first_hit(as_bodies(trial.cutter, trial.cut, trial.pose), trial.start(), trial.move());
        trial.compare(among ? std::optional{among->hit} : std::nullopt, expected);
    }
}

TEST_CASE("a sweep does not see how either region is cut", "[query]") {
    for (unsigned seed = 0; seed < seam_trials; ++seed) {
        CAPTURE(seed);
        SeamTrial trial(seed);
        Cutter& cutter = trial.cutter;
        const bool round = cutter.below(3) == 0;
        const Pieces mover{round ? circle(0.5) : cutter.convex(1)};
        const Pieces cut_mover = cutter.cut(mover, cutter.below(3));
        const Vec2 side = cutter.below(2) == 0 ? perpendicular(trial.heading) : Vec2{0, -1};
        const Pose from{trial.start(round ? 0.5 * side : cutter.corner_of(cut_mover)),
                        trial.pose.angle};
        const auto sweep = [&](const Pieces& a, const Pieces& b) {
            return first_impact(compound(a), from, trial.move(), compound(b), trial.pose);
        };
        const std::optional<Impact> expected = sweep(mover, trial.plain);
        REQUIRE(expected);
        trial.compare(sweep(cut_mover, trial.cut), expected);
    }
}

TEST_CASE("a ray that only just misses a seam meets the same surface", "[query]") {
    for (unsigned seed = 0; seed < seam_trials / 10; ++seed) {
        Cutter cutter(seed);
        const double width = cutter.between(1, 50);
        const Compound floor = compound({{{{0, 0}, {-width, 0}, {-width, -1}}},
                                         {{{0, 0}, {-width, -1}, {width, -1}}},
                                         {{{0, 0}, {width, -1}, {width, 0}}}});
        const Pose pose{{}, cutter.between(-3, 3)};
        const Rotation turn = Rotation::of(pose.angle);
        const Vec2 from{cutter.between(-3, 3), 1};
        for (int power = -55; power < -30; ++power) {
            CAPTURE(seed, power);
            const Vec2 target{std::ldexp(cutter.between(-1, 1), power), 0};
            const auto hit = cast_ray(floor, pose, turn(from + target), turn(-2 * from));
            REQUIRE(length(hit.value_or(RayHit{}).normal - turn({0, 1})) < 1e-12);
        }
    }
}

TEST_CASE("a floor of tiles faces up at every seam", "[query]") {
    const double size = GENERATE(1.0, 0.1, 0.7);
    const Compound floor = tiles(12, 3, size);
    for (int seam = 2; seam < 11; ++seam) {
        for (const double lean : {-1.0, 0.0, 1.0}) {
            CAPTURE(size, seam, lean);
            const Vec2 above = size * Vec2{seam - lean, 1};
            const Vec2 move = size * Vec2{2 * lean, -2};
            const RayHit hit = cast_ray(floor, {}, above, move).value_or(RayHit{});
            CHECK_THAT(hit.fraction, WithinAbs(0.5, 1e-14));
            CHECK(hit.normal == Vec2{0, 1});
            const Impact landing =
                first_impact(tiles(1, 1, size), {above + Vec2{0, size}}, move, floor, {})
                    .value_or(Impact{});
            CHECK(landing.normal == Vec2{0, -1});
            CHECK(length(landing.point - size * Vec2{seam + 0.5, 0}) < 1e-14);
            CHECK(landing.shape_b == std::size_t(seam));
        }
    }
}

TEST_CASE("the way out of a block of tiles is through its nearest outer side", "[query]") {
    const Compound block = tiles(30, 20);
    const RayHit hit = cast_ray(block, {}, {21.1, -10.5}, {0, 1}).value_or(RayHit{});
    CHECK(hit.normal == Vec2{1, 0});
    CHECK(hit.shape == 10 * 30 + 21);
    const Piece mover = GENERATE(circle(0.4), box(0.8, 0.8));
    const auto sunk = first_impact(compound({mover}), {{10, -13}}, {}, block, {});
    CHECK(sunk.value_or(Impact{}).normal == Vec2{0, 1});
}

TEST_CASE("no way out of a heap of pieces is shorter than the one given", "[query]") {
    for (unsigned seed = 0; seed < seam_trials / 50; ++seed) {
        CAPTURE(seed);
        Cutter cutter(seed);
        const auto heap = [&](std::size_t count) {
            Pieces pieces;
            while (pieces.size() < count) {
                const Vec2 center =
                    cutter.between(0, 0.3 * double(pieces.size())) * cutter.heading();
                pieces.push_back(cutter.below(3) == 0 ? circle(0.8, center) : cutter.convex(1));
                for (Vec2& vertex : pieces.back().vertices) vertex += center;
            }
            return compound(pieces);
        };
        const Compound a = heap(1 + seed % 3);
        const Compound b = heap(6);
        const Pose pose{0.3 * cutter.heading(), cutter.between(0, 6)};
        const Vec2 out = -first_impact(a, pose, {}, b, {}).value_or(Impact{}).normal;
        const auto depth_at = [&](Vec2 shift) {
            return collide(a, {pose.position + shift, pose.angle}, b, {}).depth;
        };
        // No move shorter than the deepest contact can part them.
        double distance = 0;
        while (depth_at(distance * out) > 1e-6) distance += depth_at(distance * out);
        for (int i = 0; i < 100; ++i) REQUIRE(depth_at(0.999 * distance * cutter.heading()) > 0);
    }
}

TEST_CASE("the way out may lead to where two pieces cross", "[query]") {
    const Compound lens = compound({circle(5, {-3, 0}), circle(5, {3, 0})});
    const Vec2 normal = cast_ray(lens, {}, {0.3, 3.6}, {1, 0}).value_or(RayHit{}).normal;
    CHECK(length(normal - Vec2{-0.6, 0.8}) < 1e-12);
}

TEST_CASE("a box in a slot that it just fits touches the walls", "[query]") {
    const Compound slot = compound({box(9, 1, {0, -1}), box(9, 1, {0, 1})});
    const Compound unit = compound({box(1, 1)});
    CHECK(first_impact(unit, {}, {1, -1}, slot, {}).value_or(Impact{}).normal == Vec2{0, -1});
    CHECK(first_impact(unit, {{0, 0.25}}, {1, 0}, slot, {}).value_or(Impact{}).normal ==
          Vec2{0, 1});
}

TEST_CASE("a gap that is more than rounding lets a ray through", "[query]") {
    const Compound pair = compound({box(1, 1, {-0.5 - 1e-13, 0}), box(1, 1, {0.5 + 1e-13, 0})});
    CHECK_FALSE(cast_ray(pair, {}, {0, 2}, {0, -4}));
}

}  // namespace shapekit::test
