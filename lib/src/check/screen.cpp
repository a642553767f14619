#include "check/screen.h"

#include <bit>
#include <numbers>

#include "base/limits.h"
#include "geometry/vector.h"

// Each test is written so that a NaN fails it.

namespace shapekit {
namespace {

constexpr double least_plain = 1e-9;  // Sizes and scales; far above where floats underflow.
/// How far rounding to floats can shift a vertex against an edge, for each unit of reach.
constexpr double float_margin = 5e-7;

double span_of(Vec2 v) { return std::abs(v.x) + std::abs(v.y); }

bool is_plain(const Placement& placement) {
    const double angle = std::abs(placement.angle);
    const double x = std::abs(placement.scale.x);
    const double y = std::abs(placement.scale.y);
    return x > least_plain && y > least_plain && x + y < limits::coordinate &&
           (angle <= 2 * std::numbers::pi || (angle < 1e9 && angle != std::floor(angle)));
}

bool is_plain_circle(std::span<const double> n) {
    return n[0] > least_plain && n[0] + span_of({n[1], n[2]}) < limits::coordinate;
}

bool is_plain_box(ShapeView box) {
    const Placement placement = box.placement();
    const Vec2 size{box.numbers[0], box.numbers[1]};
    const Vec2 scaled{size.x * std::abs(placement.scale.x), size.y * std::abs(placement.scale.y)};
    const double reach = span_of(placement.offset) + span_of(scaled);
    return is_plain(placement) && reach + span_of(size) < limits::coordinate &&
           std::min(scaled.x, scaled.y) > least_plain + float_margin * reach;
}

bool is_plain_polygon(ShapeView polygon, const Standard& standard) {
    const std::size_t count = polygon.vertex_count();
    const Placement placement = polygon.placement();
    if (count < 3 || count > standard.max_vertices || !is_plain(placement)) return false;

    const double hand = standard.y_axis == YAxis::up ? 1 : -1;
    const Vec2 origin = polygon.vertex(count - 1);
    Vec2 previous = origin;
    Vec2 in = origin - polygon.vertex(count - 2);
    Bounds bounds{origin, origin};
    double least_turn = std::numeric_limits<double>::infinity();
    double twice_area = 0;
    unsigned laps = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const Vec2 vertex = polygon.vertex(i);
        const Vec2 out = vertex - previous;
        least_turn = std::min(least_turn, hand * cross(in, out));
        twice_area += cross(previous - origin, out);
        laps += static_cast<unsigned>(in.y <= 0) & static_cast<unsigned>(out.y > 0);
        bounds = merged(bounds, vertex);
        previous = vertex;
        in = out;
    }

    const Vec2 scale{std::abs(placement.scale.x), std::abs(placement.scale.y)};
    const auto scaled = [&](Vec2 v) { return Vec2{v.x * scale.x, v.y * scale.y}; };
    const Vec2 furthest{std::max(-bounds.min.x, bounds.max.x),
                        std::max(-bounds.min.y, bounds.max.y)};
    const double reach = span_of(placement.offset) + span_of(scaled(furthest));
    const Vec2 extent = scaled(bounds.max - bounds.min);
    const double size = span_of(extent);  // At least the diameter.
    const double stretch = scale.x * scale.y;
    return laps == 1 && size > least_plain && reach + span_of(furthest) < limits::coordinate &&
           least_turn * stretch > size * (2 * collinear_tolerance * size + float_margin * reach) &&
           hand * twice_area * stretch > 2.001 * sliver_fraction * dot(extent, extent);
}

std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 32U)) * 0x9E3779B97F4A7C15U;
    return bits ^ (bits >> 29U);
}

std::uint64_t absorb(std::uint64_t state, double value) {
    return mix(state + std::bit_cast<std::uint64_t>(value + 0.0));  // Adding 0 makes -0 into 0.
}

}  // namespace

bool is_plainly_sound(ShapeView shape, const Standard& standard) {
    if (shape.kind == ShapeKind::circle) return is_plain_circle(shape.numbers);
    if (standard.target != Target::none) return false;
    return shape.kind == ShapeKind::box ? is_plain_box(shape) : is_plain_polygon(shape, standard);
}

std::uint64_t digest(ShapeView shape) {
    const bool polygon = shape.kind == ShapeKind::polygon;
    std::uint64_t state = mix(shape.numbers.size() * 4 + static_cast<unsigned>(shape.kind));
    for (const double number : polygon ? shape.numbers.first(placement_numbers) : shape.numbers)
        state = absorb(state, number);
    if (!polygon || shape.vertex_count() == 0) return mix(state);

    // A sum over the edges does not depend on which comes first.
    const auto of_vertex = [&](std::size_t i) {
        return absorb(absorb(1, shape.vertex(i).x), shape.vertex(i).y);
    };
    std::uint64_t previous = of_vertex(shape.vertex_count() - 1);
    for (std::size_t i = 0; i < shape.vertex_count(); ++i) {
        const std::uint64_t current = of_vertex(i);
        state += mix(std::rotl(previous, 23) + current);
        previous = current;
    }
    return mix(state);
}

}  // namespace shapekit
