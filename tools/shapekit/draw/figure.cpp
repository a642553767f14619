#include "draw/figure.h"

#include <shapekit/decompose.h>

#include <algorithm>

#include "geometry/vector.h"

namespace shapekit::tool::draw {
namespace {

Piece outline_figure(std::vector<Vec2> vertices, const Placement& placement) {
    const Affine place =
        Affine::of({placement.offset, placement.angle}) * Affine::scaling(placement.scale);
    for (Vec2& vertex : vertices) vertex = place(vertex);
    return {std::move(vertices)};
}

void add_convex_parts(Piece figure, std::vector<Piece>& parts) {
    if (winding_area(figure.vertices) < 0) std::ranges::reverse(figure.vertices);
    if (Compound::from_pieces({figure})) {
        parts.push_back(std::move(figure));
    } else if (Result<std::vector<Ring>> rings = decompose(figure.vertices)) {
        for (Ring& ring : *rings) parts.push_back({std::move(ring)});
    }
}

}  // namespace

std::optional<Piece> figure_of(const Shape& shape) {
    Piece figure;
    if (const auto* circle = std::get_if<Circle>(&shape)) {
        figure = {.center = circle->center, .radius = std::abs(circle->radius)};
    } else if (const auto* box = std::get_if<Box>(&shape)) {
        figure = outline_figure(corners({box->size / -2, box->size / 2}), box->placement);
    } else {
        const auto& polygon = std::get<Polygon>(shape);
        if (polygon.vertices.empty()) return std::nullopt;
        figure = outline_figure(polygon.vertices, polygon.placement);
    }
    const auto is_near = [](Vec2 point) { return std::abs(point.x) + std::abs(point.y) < 1e30; };
    if (!is_near(figure.center) || !is_near({figure.radius, 0}) ||
        !std::ranges::all_of(figure.vertices, is_near))
        return std::nullopt;
    return figure;
}

Bounds bounds_of(const Piece& figure, const Affine& place) {
    if (figure.is_circle())
        return padded({place(figure.center), place(figure.center)},
                      figure.radius * length(place.x));
    Bounds bounds = no_bounds;
    for (const Vec2 vertex : figure.vertices) bounds = merged(bounds, place(vertex));
    return bounds;
}

double winding_area(std::span<const Vec2> points) {
    double sum = 0;
    for (std::size_t i = 2; i < points.size(); ++i)
        sum += cross(points[i - 1] - points[0], points[i] - points[0]);
    return sum;
}

Bounds add_figure(Panel& panel, const Piece& figure, const Affine& place, const Paint& paint,
                  const std::string& title) {
    const Affine to_pixels = panel.to_pixels() * place;
    if (figure.is_circle()) {
        return panel.add_disc(
            {to_pixels(figure.center), figure.radius * length(to_pixels.x), paint, title});
    }
    Path path{figure.vertices, paint, true, title};
    for (Vec2& point : path.points) point = to_pixels(point);
    return panel.add_path(std::move(path));
}

std::optional<Vec2> centroid_of(const AssetBody& body, std::size_t& budget) {
    constexpr std::size_t circle_cost = 32;  // Their unions take the longest.
    std::size_t cost = 0;
    for (const Shape& shape : body.shapes) {
        const auto* polygon = std::get_if<Polygon>(&shape);
        if (polygon != nullptr) {
            cost += polygon->vertices.size();
        } else {
            cost += std::holds_alternative<Box>(shape) ? 4 : circle_cost;
        }
    }
    if (cost > budget) return std::nullopt;
    budget -= cost;

    std::vector<Piece> parts;
    for (const Shape& shape : body.shapes) {
        if (std::optional<Piece> figure = figure_of(shape))
            add_convex_parts(*std::move(figure), parts);
    }
    const Result<Compound> compound = Compound::from_pieces(std::move(parts));
    if (!compound || compound->pieces().empty()) return std::nullopt;
    return measure(*compound).centroid;
}

}  // namespace shapekit::tool::draw
