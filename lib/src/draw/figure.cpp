#include "draw/figure.h"

#include <shapekit/decompose.h>

#include <algorithm>

#include "check/shape_view.h"
#include "geometry/piece.h"

namespace shapekit::draw {
namespace {

void add_convex_parts(Piece figure, std::vector<Piece>& parts) {
    if (signed_area(figure.vertices) < 0) std::ranges::reverse(figure.vertices);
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
        figure = {placed(corners({box->size / -2, box->size / 2}), box->placement)};
    } else {
        const auto& polygon = std::get<Polygon>(shape);
        if (polygon.vertices.empty()) return std::nullopt;
        figure = {placed(polygon.vertices, polygon.placement)};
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

Bounds add_figure(Panel& panel, const Piece& figure, const Affine& place, const PaintStyle& paint,
                  const std::string& title) {
    const Affine to_pixels = panel.to_pixels() * place;
    if (figure.is_circle()) {
        return panel.add_disc(
            {to_pixels(figure.center), figure.radius * length(to_pixels.x), paint, title});
    }
    Polyline path{figure.vertices, paint, true, title};
    for (Vec2& point : path.points) point = to_pixels(point);
    return panel.add_path(std::move(path));
}

std::optional<Vec2> centroid_of(const AssetBody& body, std::size_t& budget) {
    constexpr std::size_t circle_cost = 32;  // In vertices: a union with a circle is slow.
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

}  // namespace shapekit::draw
