#include "check/shape_view.h"

#include <algorithm>

#include "geometry/piece.h"

namespace shapekit {

Shape to_shape(ShapeView view) {
    const std::span<const double> n = view.numbers;
    if (view.kind == ShapeKind::circle) return Circle{n[0], {n[1], n[2]}};
    if (view.kind == ShapeKind::box) return Box{{n[0], n[1]}, view.placement()};
    return Polygon{corners_of(view), view.placement()};
}

Piece to_piece(ShapeView view) {
    const std::span<const double> n = view.numbers;
    if (view.kind == ShapeKind::circle) return {.center = {n[1], n[2]}, .radius = n[0]};
    Piece piece{placed(corners_of(view), view.placement())};
    if (signed_area(piece.vertices) < 0) std::ranges::reverse(piece.vertices);
    return piece;
}

ShapeView view_of(const Shape& shape, std::vector<double>& storage) {
    const auto put = [&](const Placement& p) {
        storage.insert(storage.end(), {p.offset.x, p.offset.y, p.scale.x, p.scale.y, p.angle});
    };
    storage.clear();
    if (const auto* circle = std::get_if<Circle>(&shape)) {
        storage = {circle->radius, circle->center.x, circle->center.y};
    } else if (const auto* box = std::get_if<Box>(&shape)) {
        storage = {box->size.x, box->size.y};
        put(box->placement);
    } else {
        const auto& polygon = std::get<Polygon>(shape);
        put(polygon.placement);
        for (const Vec2 vertex : polygon.vertices) {
            storage.push_back(vertex.x);
            storage.push_back(vertex.y);
        }
    }
    return {static_cast<ShapeKind>(shape.index()), storage};
}

std::vector<Vec2> corners_of(ShapeView view) {
    if (view.kind == ShapeKind::box) {
        const Vec2 half = Vec2{view.numbers[0], view.numbers[1]} / 2;
        return {-half, {half.x, -half.y}, half, {-half.x, half.y}};
    }
    std::vector<Vec2> vertices(view.vertex_count());
    for (std::size_t i = 0; i < vertices.size(); ++i) vertices[i] = view.vertex(i);
    return vertices;
}

std::vector<Vec2> placed(std::vector<Vec2> points, const Placement& placement) {
    const Rotation rotation = Rotation::of(placement.angle);
    for (Vec2& point : points) {
        point =
            rotation({point.x * placement.scale.x, point.y * placement.scale.y}) + placement.offset;
    }
    return points;
}

Piece posed(Piece piece, const Pose& pose, double scale) {
    const Placement placement{pose.position, {scale, scale}, pose.angle};
    piece.vertices = placed(std::move(piece.vertices), placement);
    if (piece.is_circle()) piece.center = placed({piece.center}, placement).front();
    piece.radius *= scale;
    return piece;
}

}  // namespace shapekit
