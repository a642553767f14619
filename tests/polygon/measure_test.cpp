#include <shapekit/compound.h>

#include <cmath>
#include <numbers>

#include "support/catch.h"
#include "support/pieces.h"

namespace shapekit::test {
namespace {

using std::numbers::pi;

void check_measure(std::vector<Piece> pieces, const MassProperties& expected, double tolerance) {
    const MassProperties found = measure(compound(std::move(pieces)));
    CHECK_THAT(found.area, WithinRel(expected.area, tolerance));
    CHECK_THAT(found.centroid.x, WithinAbs(expected.centroid.x, std::max(tolerance, 1e-7)));
    CHECK_THAT(found.centroid.y, WithinAbs(expected.centroid.y, std::max(tolerance, 1e-7)));
    CHECK_THAT(found.inertia, WithinRel(expected.inertia, tolerance));
}

}  // namespace

TEST_CASE("a compound is measured as the union of its pieces, wherever it is", "[polygon]") {
    const Vec2 at = GENERATE(Vec2{}, Vec2{1e8, -3e7});
    const auto near = [&](double x, double y) { return at + Vec2{x, y}; };
    const MassProperties plank{8, at, 8 * (16 + 4) / 12.0};

    SECTION("one piece") {
        check_measure({box(4, 2, at)}, plank, 1e-14);
        check_measure({circle(2, at)}, {4 * pi, at, 8 * pi}, 1e-14);
    }
    SECTION("pieces that touch, overlap or repeat") {
        check_measure({box(2, 2, near(-1, 0)), box(2, 2, near(1, 0))}, plank, 1e-14);
        check_measure({box(3, 2, near(-0.5, 0)), box(3, 2, near(0.5, 0))}, plank, 1e-12);
        check_measure({box(4, 2, at), box(4, 2, at), circle(0.5, at)}, plank, 1e-12);
    }
    SECTION("a frame keeps its hole") {
        check_measure({box(4, 1, near(0, 1.5)), box(4, 1, near(0, -1.5)), box(1, 4, near(1.5, 0)),
                       box(1, 4, near(-1.5, 0))},
                      {12, at, (256 - 16) / 6.0}, 1e-12);
    }
    SECTION("circles clear of a corner stay exact") {
        check_measure({box(2, 2, at), circle(1, near(1.75, 1.75)), circle(1, near(-1.75, -1.75))},
                      {4 + 2 * pi, at, 16 / 6.0 + 2 * (pi / 2 + pi * 2 * 1.75 * 1.75)}, 1e-7);
    }
    SECTION("a capsule") {
        const double caps = pi / 2 + pi + 2 * 4 / 3.0;
        check_measure({circle(1, near(-1, 0)), box(2, 2, at), circle(1, near(1, 0))},
                      {4 + pi, at, 16 / 6.0 + caps}, 1e-5);
    }
}

TEST_CASE("a compound without pieces has no area", "[polygon]") {
    CHECK(measure(Compound{}).area == 0);
}

}  // namespace shapekit::test
