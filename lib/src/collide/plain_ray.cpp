#include "collide/plain_ray.h"

#include "collide/shape_cast.h"

namespace shapekit::exact {
namespace {

constexpr PlainRay plain_miss{.is_plain = true};

/// From the length of a vector to 1.42 times it.
double rough_length(Vec2 v) { return std::abs(v.x) + std::abs(v.y); }

PlainRay ray_at_circle(const Convex& circle, Vec2 start, Vec2 reach, double margin) {
    const Vec2 offset = start - circle.vertices[0];
    const double distance = length(offset);
    if (distance < circle.radius - margin && distance > margin)
        return {true, true, 0, offset / distance, circle.radius - distance};
    if (distance <= circle.radius + margin) return {};
    const double speed = length(reach);
    const double clear = std::abs(cross(reach, offset)) - circle.radius * speed;
    if (clear > margin * speed) return plain_miss;
    if (clear >= -margin * speed) return {};
    const Convex point{{&start, 1}, 0, 0, {start, start}};
    const std::optional<Impact> impact = impact_between(point, reach, circle);
    if (!impact) return plain_miss;
    const Vec2 spoke = offset + impact->fraction * reach;
    return {true, true, impact->fraction, spoke / length(spoke)};
}

/// The way out is through the nearest side.
PlainRay ray_from_inside(const Convex& polygon, Vec2 start, double margin) {
    PlainRay ray{.hits = true};
    double least = std::numeric_limits<double>::infinity();
    double second = least;
    for (std::size_t i = 0; i < polygon.vertices.size(); ++i) {
        const Vec2 outward = polygon.outward(i);
        const double depth = dot(outward, polygon.vertices[i] - start);
        second = std::min(second, std::max(least, depth));
        if (depth < least) ray.normal = outward;
        least = std::min(least, depth);
    }
    ray.depth = least;
    ray.is_plain = least > margin && second > least + margin;
    return ray;
}

/// The line enters by the side that runs from its left to its right, and leaves by the other.
PlainRay ray_at_polygon(const Convex& polygon, Vec2 start, Vec2 reach, double margin) {
    const std::size_t count = polygon.vertices.size();
    const double near = margin * rough_length(reach);
    std::size_t entry = count;
    std::size_t exit = count;
    double left = cross(reach, polygon.vertices[0] - start);
    for (std::size_t i = 0; i < count; ++i) {
        const double next = cross(reach, polygon.vertices[polygon.after(i)] - start);
        if (std::abs(next) <= near) return {};
        if (left > 0 && next < 0) entry = i;
        if (left < 0 && next > 0) exit = i;
        left = next;
    }
    if (entry == count) return plain_miss;
    const auto height = [&](std::size_t i) {
        return cross(start - polygon.vertices[i], polygon.edge(i));
    };
    const auto is_before = [&](std::size_t i) {
        return height(i) > margin * rough_length(polygon.edge(i));
    };
    if (is_before(exit)) return plain_miss;
    if (!is_before(entry)) return ray_from_inside(polygon, start, margin);
    const double fraction = height(entry) / cross(polygon.edge(entry), reach);
    return fraction > 1 ? plain_miss : PlainRay{true, true, fraction, polygon.outward(entry)};
}

}  // namespace

PlainRay cast_plain_ray(const Convex& piece, Vec2 start, Vec2 reach, double margin) {
    return piece.is_round() ? ray_at_circle(piece, start, reach, margin)
                            : ray_at_polygon(piece, start, reach, margin);
}

}  // namespace shapekit::exact
