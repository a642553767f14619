// A pile that has settled sleeps, and gives no more events.

#include "dynamics/family.h"

namespace shapekit::test {
namespace {

/// What a game has lying about.
std::vector<std::vector<Piece>> props() {
    Piece triangle;
    triangle.vertices = {{-0.4, -0.3}, {0.4, -0.3}, {0, 0.5}};
    return {{circle(0.3)},
            {circle(0.06)},
            {box(0.6, 0.6)},
            {box(1.6, 0.15)},
            {triangle},
            {circle(0.3, {0, -0.6}), box(0.6, 1.2), circle(0.3, {0, 0.6})},
            {box(1, 0.2), box(0.2, 1, {-0.4, 0.4})},
            {box(1.6, 0.08, {0, 0.37}), box(0.08, 0.7, {-0.7, 0}), box(0.08, 0.7, {0.7, 0})},
            {box(0.8, 0.2, {0, -0.25}), box(0.2, 0.5, {-0.3, 0.1}), box(0.2, 0.5, {0.3, 0.1})},
            {circle(0.2, {-0.35, 0}), box(0.3, 0.15), circle(0.2, {0.35, 0})}};
}

/// A room, in some draws with a bumpy floor of tiles.
void add_room(Draw& draw, double width) {
    std::vector<Piece> pieces{box(width + 1, 0.5, {0, -0.25}),
                              box(0.5, 60, {-width / 2 - 0.25, 30}),
                              box(0.5, 60, {width / 2 + 0.25, 30})};
    const bool tiled = draw.whole(0, 1) == 0;
    for (int column = 0; tiled && column < 2 * width; ++column) {
        for (int row = draw.whole(1, 4); row-- > 0;)
            pieces.push_back(box(0.5, 0.5, {0.5 * column + 0.25 - width / 2, 0.5 * row + 0.25}));
    }
    draw.add({.pieces = pieces, .type = BodyType::fixed});
}

}  // namespace

TEST_CASE("random piles of compounds fall asleep and fall silent", "[settling]") {
    const unsigned seed = GENERATE(seeds(100));
    Draw draw(seed, true, seed % 2 == 0 ? 30 : 60);
    const int columns = draw.whole(2, 8);
    const int count = draw.whole(8, 48);
    const double restitution = std::array{0.0, 0.0, 0.3, 0.6}.at(draw.whole(0, 3));
    const double friction = draw.between(0.2, 1);
    CAPTURE(seed, columns, count, restitution, friction);
    add_room(draw, 2.4 * columns + 0.6);
    const std::vector shapes = props();
    for (int i = 0; i < count; ++i) {
        const int row = i / columns;
        // Nothing but damping stops a ball that rolls on the level.
        draw.add({.pieces = shapes.at(draw.random() % shapes.size()),
                  .at = {2.4 * (i % columns - (columns - 1) / 2.0), 4 + 2.4 * row},
                  .angle = draw.between(-3, 3),
                  .friction = friction,
                  .restitution = restitution,
                  .angular_damping = 0.5});
    }
    const auto awake = [&] {
        std::vector<BodyIndex> bodies;
        for (BodyIndex body = 1; body < draw.body_count(); ++body) {
            if (!draw.state(body).asleep) bodies.push_back(body);
        }
        return bodies;
    };
    while (draw.steps < 90 * draw.rate && !awake().empty()) draw.run_for(1);
    CHECK(awake().empty());
    const std::size_t events = draw.log.size();
    draw.run_for(5);
    CHECK(draw.log.size() == events);
}

}  // namespace shapekit::test
