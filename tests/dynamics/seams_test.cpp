// A face or a corner that is buried in a compound, or between flush bodies, is never a surface.

#include "dynamics/family.h"

namespace shapekit::test {
namespace {

/// Square tiles whose top is at y = `top`, about x = 0.
std::vector<Piece> tiles(int columns, int rows, double side, double top) {
    std::vector<Piece> pieces;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column)
            pieces.push_back(
                box(side, side, {side * (column - (columns - 1) / 2.0), top - side * (row + 0.5)}));
    }
    return pieces;
}

/// As one body, or as one for each piece.
void lay(Draw& draw, const std::vector<Piece>& pieces, bool one_body, BodyType type) {
    std::vector<Part> parts;
    if (one_body) parts.push_back({.pieces = pieces, .type = type, .mass = 1e4, .friction = 0});
    for (const Piece& piece : one_body ? std::vector<Piece>{} : pieces)
        parts.push_back({.pieces = {piece}, .type = type, .mass = 1e4, .friction = 0});
    draw.add_shuffled(parts);
}

}  // namespace

TEST_CASE("a landing by a seam of dynamic bodies is as on one piece", "[seams]") {
    Draw draw(GENERATE(seeds(200)));
    const bool one_body = draw.whole(0, 1) == 0;
    const double radius = draw.spread(0.03, 0.4);
    const Piece shape = draw.whole(0, 1) == 0 ? circle(radius) : box(2 * radius, 2 * radius);
    const Vec2 velocity{draw.whole(0, 1) * draw.between(-8, 8), -draw.spread(1, 30)};
    CAPTURE(draw.seed, draw.rate, one_body, radius, shape.radius, velocity.x, velocity.y);
    draw.floor();
    lay(draw, tiles(12, 1, 1.5, 1.5), one_body, BodyType::dynamic);
    draw.run_for(0.5);
    const double fall = draw.between(0.01, 0.05);
    const Vec2 landing{draw.between(-1.2, 1.2) * radius, 1.5 + radius};
    const BodyIndex body = draw.add({.pieces = {shape},
                                     .at = landing - fall * velocity,
                                     .velocity = velocity,
                                     .mass = 1,
                                     .friction = 0});
    draw.run_for(0.3);
    CHECK(length(draw.speed_of(body) - Vec2{velocity.x, 0}) < 0.02 * length(velocity));
}

TEST_CASE("a body that starts inside tiles leaves by the outer surface", "[seams]") {
    Draw draw(GENERATE(seeds(200)));
    const bool one_body = draw.whole(0, 1) == 0;
    const BodyType type = std::array{BodyType::fixed, BodyType::kinematic, BodyType::dynamic}.at(
        draw.whole(0, one_body ? 2 : 1));
    const double side = draw.spread(0.25, 1.5);
    const double radius = draw.spread(0.1, 0.6);
    const int kind = draw.whole(0, 2);
    const Vec2 start{draw.between(-side, side) * draw.whole(0, 1), radius - draw.spread(0.02, 1.4)};
    CAPTURE(draw.seed, draw.rate, one_body, type, side, radius, kind, start.x, start.y);
    const int rows = static_cast<int>(std::ceil(3 / side));
    draw.add({.pieces = {box(100, 2)}, .at = {0, -1 - rows * side}, .type = BodyType::fixed});
    lay(draw, tiles(2 * rows + 4, rows, side, 0), one_body, type);
    const std::array shapes{std::vector{circle(radius)}, std::vector{box(2 * radius, 2 * radius)},
                            tiles(2, 2, radius, radius)};
    const BodyIndex body = draw.add({.pieces = shapes.at(kind), .at = start, .mass = 1});
    draw.run_for(3);
    CHECK_THAT(draw.where(body).y, WithinAbs(radius, 0.01));
    CHECK_THAT(draw.where(body).x, WithinAbs(start.x, radius));
}

TEST_CASE("a body too tall for a tiled corridor stays in it", "[seams]") {
    Draw draw(GENERATE(seeds(20)));
    const double height = draw.between(0.85, 0.98);
    lay(draw, tiles(12, 2, 0.5, 0), false, BodyType::fixed);
    lay(draw, tiles(12, 2, 0.5, 1 + height), false, BodyType::fixed);
    const BodyIndex body = draw.add({.pieces = {box(1, 1)},
                                     .at = {draw.between(-0.1, 0.1), height / 2},
                                     .fixed_rotation = true});
    draw.run_for(2);
    CHECK(length(draw.where(body) - Vec2{0, height / 2}) < 0.2);
}

}  // namespace shapekit::test
