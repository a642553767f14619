#include "formats/import/primitives.h"

#include <algorithm>

#include "geometry/elementary.h"
#include "geometry/segment.h"

namespace shapekit {
namespace {

/// Editors keep transforms as 32-bit floats, so they are square and even only to this much.
constexpr double float_noise = 1e-6;

bool are_square(Vec2 u, Vec2 v) {
    return std::abs(dot(u, v)) <= float_noise * length(u) * length(v);
}

/// The box whose sides are `u` and `v`.
Box box_of(Vec2 center, Vec2 u, Vec2 v) {
    if (u.x == 0) std::swap(u, v);
    if (u.x < 0) u = -u;
    return {{portable::hypot(u.x, u.y), portable::hypot(v.x, v.y)},
            {.offset = center + Vec2{}, .angle = u.y == 0 ? 0 : portable::atan2(u.y, u.x)}};
}

std::vector<Shape> exactly(const Ellipse& ellipse, const Affine& transform) {
    const Vec2 u = transform.direction({ellipse.radii.x, 0});
    const Vec2 v = transform.direction({0, ellipse.radii.y});
    if (!are_square(u, v) || std::abs(length(u) - length(v)) > float_noise * length(u)) return {};
    return {Circle{(length(u) + length(v)) / 2, transform(ellipse.center) + Vec2{}}};
}

std::vector<Shape> exactly(const Rectangle& rectangle, const Affine& transform) {
    const Vec2 u = transform.direction({rectangle.size.x, 0});
    const Vec2 v = transform.direction({0, rectangle.size.y});
    if (!are_square(u, v)) return {};
    return {box_of(transform(rectangle.center), u, v)};
}

std::vector<Shape> exactly(const Capsule& capsule, const Affine& transform) {
    const Vec2 size{std::abs(capsule.size.x), std::abs(capsule.size.y)};
    const double width = std::min(size.x, size.y);
    const Vec2 radii{width / 2, width / 2};
    const Vec2 reach = size / 2 - radii;
    if (length(reach) <= float_noise * width)
        return exactly(Ellipse{capsule.center, radii}, transform);
    std::vector<Shape> shapes = exactly(Ellipse{capsule.center - reach, radii}, transform);
    if (shapes.empty()) return {};
    const Vec2 middle = reach.x > 0 ? Vec2{2 * reach.x, width} : Vec2{width, 2 * reach.y};
    shapes.emplace_back(box_of(transform(capsule.center), transform.direction({middle.x, 0}),
                               transform.direction({0, middle.y})));
    shapes.push_back(exactly(Ellipse{capsule.center + reach, radii}, transform).front());
    return shapes;
}

std::vector<Shape> exactly(const Fill& /*fill*/, const Affine& /*transform*/) { return {}; }
std::vector<Shape> exactly(const Stroke& /*stroke*/, const Affine& /*transform*/) { return {}; }
std::vector<Shape> exactly(const HalfPlane& /*plane*/, const Affine& /*transform*/) { return {}; }

/// Drops the points that repeat the last, or that only carry a straight line on.
void keep_bends(Ring& chain, double least) {
    std::size_t kept = 0;
    for (const Vec2 point : chain) {
        if (kept > 0 && length(point - chain[kept - 1]) <= least) continue;
        if (kept > 1 && point != chain[kept - 2] &&
            distance_to_segment(chain[kept - 1], chain[kept - 2], point) <= least)
            --kept;
        chain[kept++] = point;
    }
    chain.resize(kept);
}

/// How far past a corner a line's box must go, in half widths: a mitre, up to a right angle.
double overshoot(Vec2 in, Vec2 out) {
    if (dot(in, out) <= 0) return 1;
    return std::abs(cross(in, out)) / (length(in) * length(out) + dot(in, out));
}

}  // namespace

std::vector<Shape> primitives_of(const Figure& figure, const Affine& transform) {
    return std::visit([&](const auto& form) { return exactly(form, transform); }, figure.form);
}

std::vector<Shape> thickened(Ring chain, bool closed, double thickness) {
    if (closed) chain.push_back(chain.front());
    keep_bends(chain, 1e-9 * thickness);
    closed = chain.size() > 3 && chain.front() == chain.back();
    if (chain.size() == 3 && chain.front() == chain.back()) chain.pop_back();
    const std::size_t lines = chain.size() - 1;
    const auto line = [&](std::size_t i) { return chain[i % lines + 1] - chain[i % lines]; };
    std::vector<Shape> boxes;
    for (std::size_t i = 0; i < lines; ++i) {
        const Vec2 half_width = line(i) * (thickness / 2 / length(line(i)));
        Vec2 from = chain[i];
        Vec2 to = chain[i + 1];
        if (closed || i > 0) from -= overshoot(line(i + lines - 1), line(i)) * half_width;
        if (closed || i + 1 < lines) to += overshoot(line(i), line(i + 1)) * half_width;
        boxes.emplace_back(box_of((from + to) / 2, to - from, perpendicular(2 * half_width)));
    }
    return boxes;
}

}  // namespace shapekit
