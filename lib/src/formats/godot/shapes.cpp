#include "formats/godot/shapes.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"
#include "check/outline.h"
#include "geometry/vector.h"

namespace shapekit::godot {
namespace {

constexpr double default_radius = 10;

Vec2 rectangle_size(const Properties& shape) {
    // Godot 4 still takes the half size that Godot 3 wrote.
    return shape.vector("size").value_or(2 * shape.vector("extents").value_or(Vec2{10, 10}));
}

Vec2 capsule_size(const Properties& shape, bool is_godot_3) {
    const double width = 2 * shape.number("radius").value_or(default_radius);
    const std::optional<double> height = shape.number("height");
    if (is_godot_3) return {width, width + height.value_or(20)};
    // Whichever is set last makes the other fit, and the height is written last.
    return height ? Vec2{std::min(width, *height), *height} : Vec2{width, std::max(width, 30.0)};
}

/// Pairs of ends, joined up where one segment goes on from the last.
Stroke stroke_of_segments(const Ring& ends) {
    Stroke stroke;
    for (std::size_t i = 0; i + 1 < ends.size(); i += 2) {
        if (i == 0 || ends[i] != ends[i - 1]) stroke.contours.push_back({.start = ends[i]});
        stroke.contours.back().steps.emplace_back(ends[i + 1]);
    }
    return stroke;
}

std::optional<Figure> figure_of_points(Importer& importer, const Ring& points, bool is_filled) {
    if (points.empty()) {
        importer.passed("polygon without points");
        return {};
    }
    if (is_filled) return Figure{.form = Fill{{contour_of(points)}}};
    return Figure{.form = Stroke{{contour_of(points)}}};
}

/// Whether a convex shape has length but no area. Godot collides with it all the same.
bool is_line(const Importer& importer, const Ring& points) {
    return importer.is_level() &&
           std::ranges::adjacent_find(points, std::not_equal_to{}) != points.end() &&
           analyse(points).flat;
}

Figure figure_of_rectangle(const Importer& importer, Vec2 size) {
    if (importer.is_level() && (size.x == 0) != (size.y == 0))
        return {stroke_of_segments({size / -2, size / 2})};
    return {Rectangle{{}, size}};
}

}  // namespace

bool is_shape(std::string_view type) { return type.ends_with("Shape2D"); }

std::optional<Figure> figure_of_shape(Importer& importer, const Resource& shape, Place place) {
    const Properties values(importer, *shape.section);
    const std::string& type = shape.type;
    if (type == "CircleShape2D")
        return Figure{Ellipse{{}, Vec2{1, 1} * values.number("radius").value_or(default_radius)}};
    if (type == "RectangleShape2D") return figure_of_rectangle(importer, rectangle_size(values));
    if (type == "CapsuleShape2D")
        return Figure{Capsule{{}, capsule_size(values, shape.is_godot_3)}};
    if (type == "ConvexPolygonShape2D") {
        const Ring points = values.points("points");
        return figure_of_points(importer, points, !is_line(importer, points));
    }
    if (type == "ConcavePolygonShape2D")
        return Figure{stroke_of_segments(values.points("segments"))};
    if (type == "SegmentShape2D")
        return Figure{stroke_of_segments(
            {values.vector("a").value_or(Vec2{}), values.vector("b").value_or(Vec2{0, 10})})};
    if (type == "WorldBoundaryShape2D" || type == "LineShape2D") {
        const Vec2 normal = values.vector("normal").value_or(Vec2{0, -1});
        const double distance = values.number(type == "LineShape2D" ? "d" : "distance").value_or(0);
        return Figure{HalfPlane{normal * distance, normal}};
    }

    if (type == "SeparationRayShape2D" || type == "RayShape2D")
        importer.set_aside("separation ray", place);
    else
        importer.error(Rule::unsupported, place,
                       fmt::format("a resource of the type {} is not a 2D shape", quote(type)));
    return {};
}

std::optional<Figure> figure_of_polygon(Importer& importer, const Properties& node) {
    return figure_of_points(importer, node.points("polygon"), node.number("build_mode") != 1);
}

Vec2 solid_side(const Affine& transform, Vec2 direction) {
    const Vec2 side = Vec2{} - transform.direction(direction);
    return length(side) > 0 ? side / length(side) : side;
}

}  // namespace shapekit::godot
