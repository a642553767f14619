#include "draw/symbols.h"

#include <numbers>

#include "geometry/vector.h"

namespace shapekit::draw {

void add_origin(Picture& picture, Vec2 at) {
    for (const PaintStyle& paint : {PaintStyle{.line = colors::paper, .width = 4},
                                    PaintStyle{.line = colors::ink, .width = 1.6}}) {
        for (const Vec2 arm : {Vec2{9, 0}, Vec2{0, 9}})
            picture.add(Polyline{{at - arm, at + arm}, paint, false});
    }
}

void add_centroid(Picture& picture, Vec2 at) {
    constexpr double radius = 5.5;
    picture.add(Disc{at, radius, {colors::paper, colors::ink, 1.2}});
    for (const double arm : {radius, -radius}) {
        Polyline quarter{{at}, {colors::ink}};
        for (int i = 0; i <= 4; ++i)
            quarter.points.push_back(at + Rotation::of(std::numbers::pi * i / 8)({arm, 0}));
        picture.add(std::move(quarter));
    }
}

void add_arrow(Picture& picture, Vec2 from, Vec2 to, Color color) {
    const double size = length(to - from);
    if (size == 0) return;
    const Vec2 head = (to - from) * std::min(7 / size, 0.45);
    const Vec2 wing = 0.5 * perpendicular(head);
    picture.add(
        Polyline{{from, to - head}, {.line = color, .width = std::min(size / 9, 1.7)}, false});
    picture.add(Polyline{{to, to - head + wing, to - head - wing}, {color}});
}

void add_barb(Picture& picture, Vec2 from, Vec2 to, double side) {
    const Vec2 way = (to - from) / length(to - from);
    const Vec2 tail = 0.6 * from + 0.4 * to - 5 * way;  // Off the middle, where origins often are.
    picture.add(
        Polyline{{tail, tail + 11 * way, tail + 5 * side * perpendicular(way)}, {colors::ink}});
}

void add_badge(Picture& picture, Vec2 at, Severity severity) {
    const auto stroke = [&](Vec2 from, Vec2 to, Color color) {
        picture.add(Polyline{{at + from, at + to}, {.line = color, .width = 1.7}, false});
    };
    const Color color = color_of(severity);
    if (severity == Severity::error) {
        picture.add(Disc{at, 7, {color}});
        stroke({-2.7, -2.7}, {2.7, 2.7}, colors::paper);
        stroke({-2.7, 2.7}, {2.7, -2.7}, colors::paper);
    } else {
        picture.add(
            Polyline{{at + Vec2{0, -6.5}, at + Vec2{7, 6}, at + Vec2{-7, 6}}, {color, color}});
        stroke({0, -2.2}, {0, 1.2}, colors::ink);
        stroke({0, 3.9}, {0, 4}, colors::ink);
    }
}

Color color_of(Severity severity) {
    return severity == Severity::error ? colors::vermilion : colors::orange;
}

}  // namespace shapekit::draw
