#include <shapekit/compound.h>

#include <cmath>
#include <numbers>

#include "support/catch.h"
#include "support/pieces.h"

namespace shapekit::test {

TEST_CASE("a compound refuses pieces that cannot collide", "[geometry]") {
    const Piece bad = GENERATE(circle(0), circle(NAN), box(-1, 1), box(1, 0),
                               Piece{{{0, 0}, {2, 0}, {2, 2}, {1, 0.5}, {0, 2}}},
                               Piece{{{0, 0}, {1, 0}, {1, 0}, {0, 1}}});
    const Result<Compound> result = Compound::from_pieces({box(1, 1), bad});
    REQUIRE_FALSE(result);
    CHECK(result.error().message.starts_with("piece 1 "));
}

TEST_CASE("a compound's bounds follow its pose", "[geometry]") {
    const Bounds bounds =
        compound({box(4, 2), circle(1, {5, 0})}).bounds({{10, 0}, std::numbers::pi / 2});
    CHECK_THAT(bounds.min.x, WithinAbs(9, 1e-12));
    CHECK_THAT(bounds.min.y, WithinAbs(-2, 1e-12));
    CHECK_THAT(bounds.max.x, WithinAbs(11, 1e-12));
    CHECK_THAT(bounds.max.y, WithinAbs(6, 1e-12));
}

}  // namespace shapekit::test
