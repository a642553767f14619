#include "formats/tiled/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/words.h"

namespace shapekit::tiled {
namespace {

bool has_points(const Object& object) {
    return object.kind == ObjectKind::polygon || object.kind == ObjectKind::line;
}

std::string label_of(const Object& object) {
    std::string label = object.id.empty() ? "object" : fmt::format("object {:.20}", object.id);
    return object.name.empty() ? label : fmt::format("{} {}", label, quote(object.name));
}

}  // namespace

bool is_drawn(const Object& object) {
    if (has_points(object)) return !object.points->empty();
    return object.kind <= ObjectKind::capsule && object.size != Vec2{};
}

std::optional<Figure> figure_of(Importer& importer, const Object& object, const Grid& grid) {
    if (!is_drawn(object)) {
        if (object.kind != ObjectKind::unknown)
            importer.leave_out(object.kind == ObjectKind::text ? "text object" : "point",
                               object.place);
        return {};
    }
    Figure figure{.transform = grid.projection(), .place = object.place, .label = label_of(object)};
    figure.transform.offset = {};
    const Vec2 center = object.size / 2;
    const Vec2 size{std::abs(object.size.x), std::abs(object.size.y)};
    if (object.kind == ObjectKind::polygon) figure.form = Fill{{contour_of(*object.points)}};
    if (object.kind == ObjectKind::line) figure.form = Stroke{{contour_of(*object.points, false)}};
    if (object.kind == ObjectKind::rectangle) figure.form = Rectangle{center, size};
    if (object.kind == ObjectKind::ellipse) figure.form = Ellipse{center, size / 2};
    if (object.kind == ObjectKind::capsule) figure.form = Capsule{center, size};
    return figure;
}

Affine image_transform(const Stamp& stamp, Vec2 size, const Grid& map) {
    const auto has = [&](std::uint32_t bit) { return (stamp.flips & bit) != 0; };
    const Vec2 image = stamp.tile->size;
    Vec2 scale{size.x / image.x, size.y / image.y};
    if (stamp.tileset->keeps_aspect) scale.x = scale.y = std::min(scale.x, scale.y);
    Vec2 center = size / 2 + Affine::scaling(scale)(stamp.tileset->offset);

    Affine turn = Affine::scaling({has(flip::horizontal) ? -1.0 : 1.0,  //
                                   has(flip::vertical) ? -1.0 : 1.0});
    if (map.orientation == Orientation::hexagonal) {
        const double degrees = (has(flip::diagonal) ? 60 : 0) + (has(flip::third_turn) ? 120 : 0);
        turn = Affine::rotation_in_degrees(degrees) * turn;
    } else if (has(flip::diagonal)) {
        turn = turn * Affine{{0, 1}, {1, 0}};
        // A tile that is not square keeps its bottom left corner.
        center += Vec2{1, 1} * ((size.y - size.x) / 2);
    }
    return Affine::translation(center) * turn * Affine::scaling(scale) *
           Affine::translation(-image / 2);
}

Affine transform_in_tile(const Object& object, const Stamp& stamp) {
    const Grid& grid = stamp.tileset->grid;
    Vec2 position = grid.projection()(object.position);
    if (grid.orientation == Orientation::isometric) position.y += stamp.tile->size.y - grid.cell.y;
    return Affine::translation(position) * Affine::rotation_in_degrees(object.degrees);
}

}  // namespace shapekit::tiled
