#include "formats/import/flatten.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <optional>

#include "geometry/elementary.h"
#include "geometry/segment.h"

namespace shapekit {
namespace {

constexpr double quarter_turn = std::numbers::pi / 2;
constexpr int sketch_lines = 12;  // To a Bezier curve, or a quarter of a turn.

/// `wanted` rounded up to a count of lines; NaN gives one.
int line_count(double wanted) {
    constexpr double most = 4096;
    return wanted > 1 ? static_cast<int>(std::ceil(std::min(wanted, most))) : 1;
}

struct Cubic {
    std::array<Vec2, 4> points;

    /// The curve's polar form: its point if the three are equal, and else a control point.
    Vec2 blossom(double a, double b, double c) const {
        const auto mix = [](Vec2 from, Vec2 to, double t) { return from + t * (to - from); };
        const Vec2 middle = mix(points[1], points[2], a);
        return mix(mix(mix(points[0], points[1], a), middle, b),
                   mix(middle, mix(points[2], points[3], a), b), c);
    }

    Cubic part(double from, double to) const {
        return {{blossom(from, from, from), blossom(from, from, to), blossom(from, to, to),
                 to == 1 ? points[3] : blossom(to, to, to)}};
    }

    /// No less than its greatest distance from its chord.
    double bulge() const {
        return 0.75 * std::max(distance_to_segment(points[1], points[0], points[3]),
                               distance_to_segment(points[2], points[0], points[3]));
    }
};

/// The longer half axis of the ellipse that `u` and `v` span.
double major_radius(Vec2 u, Vec2 v) {
    return (portable::hypot(u.x + v.y, u.y - v.x) + portable::hypot(u.x - v.y, u.y + v.x)) / 2;
}

class Flattener {
public:
    /// Without a tolerance, it sketches.
    Flattener(const Affine& transform, std::optional<double> tolerance)
        : transform_(transform), tolerance_(tolerance) {}

    Flattened run(std::span<const Contour> contours) && {
        for (const Contour& contour : contours) {
            result_.rings.emplace_back();
            add(contour.start);
            for (const auto& step : contour.steps) {
                if (result_.vertices > most_import_vertices) return std::move(result_);
                std::visit([&](const auto& to) { add(to); }, step);
            }
        }
        return std::move(result_);
    }

private:
    Vec2 last() const { return result_.rings.back().back(); }

    void put(Vec2 point) {
        result_.rings.back().push_back(point + Vec2{});  // The sum is never -0.
        ++result_.vertices;
    }

    void put_on_curve(Vec2 point) {
        result_.curved_length += length(point - last());
        put(point);
    }

    void add(Vec2 point) { put(transform_(point)); }

    void add(const CubicTo& to) {
        constexpr int most_depth = 4;
        divide({{last(), transform_(to.first), transform_(to.second), transform_(to.end)}},
               tolerance_ ? most_depth : 1);
    }

    void divide(const Cubic& cubic, int depth) {
        int lines = tolerance_ ? line_count(std::sqrt(cubic.bulge() / *tolerance_)) : sketch_lines;
        if (depth == 0) lines = 1;
        if (lines == 1) put_on_curve(cubic.points[3]);
        for (int i = 0; lines > 1 && i < lines; ++i)
            divide(cubic.part(double(i) / lines, double(i + 1) / lines), depth - 1);
    }

    void add(const ArcTo& arc) {
        const double radius =
            major_radius(transform_.direction(arc.u), transform_.direction(arc.v));
        const double step = tolerance_ ? std::min(quarter_turn, std::sqrt(8 * *tolerance_ / radius))
                                       : quarter_turn / sketch_lines;
        const int lines = line_count(std::abs(arc.sweep) / step);
        for (int i = 1; i < lines; ++i) {
            const double t = arc.start + arc.sweep * i / lines;
            put_on_curve(
                transform_(arc.center + portable::cos(t) * arc.u + portable::sin(t) * arc.v));
        }
        put_on_curve(transform_(arc.end));
    }

    const Affine& transform_;
    std::optional<double> tolerance_;
    Flattened result_;
};

/// Two quarters of an ellipse, from `center + u` by way of `center + v`.
void add_half_turn(Contour& contour, Vec2 center, Vec2 u, Vec2 v) {
    contour.steps.emplace_back(ArcTo{center, u, v, 0, quarter_turn, center + v});
    contour.steps.emplace_back(ArcTo{center, v, -u, 0, quarter_turn, center - u});
}

Contour outline_of(const Ellipse& ellipse) {
    const Vec2 u{ellipse.radii.x, 0};
    const Vec2 v{0, ellipse.radii.y};
    Contour contour{.start = ellipse.center + u, .closed = true};
    add_half_turn(contour, ellipse.center, u, v);
    add_half_turn(contour, ellipse.center, -u, -v);
    return contour;
}

Contour outline_of(const Rectangle& rectangle) {
    const Vec2 least = rectangle.center - rectangle.size / 2;
    const Vec2 most = rectangle.center + rectangle.size / 2;
    return contour_of(Ring{least, {most.x, least.y}, most, {least.x, most.y}});
}

Contour outline_of(const Capsule& capsule) {
    const Vec2 half{std::abs(capsule.size.x) / 2, std::abs(capsule.size.y) / 2};
    const double radius = std::min(half.x, half.y);
    const Vec2 reach = half - Vec2{radius, radius};
    const Vec2 v = half.x > half.y ? Vec2{radius, 0} : Vec2{0, radius};
    const Vec2 u = -perpendicular(v);
    Contour contour{.start = capsule.center + reach + u, .closed = true};
    add_half_turn(contour, capsule.center + reach, u, v);
    contour.steps.emplace_back(capsule.center - reach - u);
    add_half_turn(contour, capsule.center - reach, -u, -v);
    return contour;
}

}  // namespace

Flattened flatten(std::span<const Contour> contours, const Affine& transform, double tolerance) {
    return Flattener(transform, tolerance).run(contours);
}

Flattened sketch(std::span<const Contour> contours, const Affine& transform) {
    return Flattener(transform, std::nullopt).run(contours);
}

Contour contour_of(const Ring& points, bool closed) {
    return {points.front(), {points.begin() + 1, points.end()}, closed};
}

std::vector<Contour> contours_of(const Form& form) {
    return std::visit(
        [](const auto& each) -> std::vector<Contour> {
            if constexpr (requires { each.contours; }) {
                return each.contours;
            } else if constexpr (requires { outline_of(each); }) {
                return {outline_of(each)};
            } else {
                return {};
            }
        },
        form);
}

Fill fill_of(std::span<const Ring> rings, FillRule rule) {
    Fill fill{.rule = rule};
    for (const Ring& ring : rings) fill.contours.push_back(contour_of(ring));
    return fill;
}

}  // namespace shapekit
