#include "formats/tiled/cutter.h"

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

/// The object's outline from its position, projected but not yet turned. Nothing for an object
/// without one, which is counted.
std::optional<Figure> figure_of(Importer& importer, const Object& object, const Grid& grid) {
    if (!is_drawn(object)) {
        if (object.kind != ObjectKind::unknown)
            importer.set_aside(object.kind == ObjectKind::text ? "text object" : "point",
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

/// From the pixels of a tile's image to where they are drawn in a box of `size` at the origin.
Affine image_transform(const Stamp& stamp, Vec2 size, const Grid& map) {
    const auto has = [&](std::uint32_t bit) { return (stamp.flips & bit) != 0; };
    const Vec2 image = stamp.tile->size;
    Vec2 scale{size.x / image.x, size.y / image.y};
    if (stamp.tileset->keeps_aspect) scale.x = scale.y = std::min(scale.x, scale.y);
    Vec2 center = size / 2 + Affine::scaling(scale)(stamp.tileset->offset);

    Affine turn = Affine::scaling({has(flip::horizontal) ? -1.0 : 1.0,  //
                                   has(flip::vertical) ? -1.0 : 1.0});
    if (map.orientation == MapOrientation::hexagonal) {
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

/// From `figure_of` an object of a tile to the pixels of the tile's image.
Affine transform_in_tile(const Object& object, const Stamp& stamp) {
    const Grid& grid = stamp.tileset->grid;
    Vec2 position = grid.projection()(object.position);
    if (grid.orientation == MapOrientation::isometric)
        position.y += stamp.tile->size.y - grid.cell.y;
    return Affine::translation(position) * Affine::rotation_in_degrees(object.degrees);
}

Figure whole_image(const Stamp& stamp, const Affine& transform) {
    return {.form = Rectangle{stamp.tile->size / 2, stamp.tile->size}, .transform = transform};
}

}  // namespace

bool is_drawn(const Object& object) {
    if (has_points(object)) return !object.points->empty();
    return object.kind <= ObjectKind::capsule && object.size != Vec2{};
}

const Cut& TileCutter::tile(const Stamp& stamp, const Affine& transform, const Traits& traits,
                            Figure whole) {
    const std::vector<Object>& objects = stamp.tile->objects;
    if (stamp.tile->changes_shape && selection_.takes(traits) &&
        animated_.insert(stamp.tile).second)
        importer_.leave_out("animation of a tile's shapes", stamp.tile->place, 1,
                            "the tile keeps its own shapes");
    if (selection_.is_made() && std::ranges::none_of(objects, is_drawn)) {
        if (!selection_.takes(traits)) return nothing_;
        whole.place = stamp.tile->place;
        return last_ = importer_.cut({&whole, 1});
    }
    std::vector<bool> taken(objects.size(), true);
    for (std::size_t i = 0; selection_.is_made() && i < objects.size(); ++i)
        taken[i] = selection_.takes(objects[i].traits.within(traits));

    const auto& [x, y, offset] = transform;
    const auto [entry, is_new] =
        tiles_.try_emplace({stamp.tile, {x.x, x.y, y.x, y.y, offset.x, offset.y}, taken});
    if (!is_new) return entry->second;
    std::vector<Figure> figures;
    for (std::size_t i = 0; i < objects.size(); ++i) {
        if (!taken[i]) continue;
        std::optional<Figure> figure = figure_of(importer_, objects[i], stamp.tileset->grid);
        if (!figure) continue;
        figure->transform = transform * transform_in_tile(objects[i], stamp) * figure->transform;
        figure->material = objects[i].traits.physics.material;
        if (objects[i].traits.physics.layers())
            figure->layers =
                objects[i].traits.physics.within(stamp.tile->traits().physics).layers();
        figures.push_back(std::move(*figure));
    }
    return entry->second = importer_.cut(figures);
}

const Cut& TileCutter::cell(const Stamp& stamp, const Traits& traits) {
    const Vec2 size = stamp.tileset->fills_cell ? grid_.cell : stamp.tile->size;
    const Affine transform =
        Affine::translation({0, grid_.cell.y - size.y}) * image_transform(stamp, size, grid_);
    return tile(stamp, transform, traits, grid_.whole_cell());
}

const Cut& TileCutter::image(const Stamp& stamp, const Traits& traits) {
    return tile(stamp, {}, traits, whole_image(stamp, {}));
}

const Cut& TileCutter::tile_object(const Object& object, const Traits& traits) {
    const Stamp& stamp = object.stamp;
    const Vec2 size{object.size.x != 0 ? object.size.x : stamp.tile->size.x,
                    object.size.y != 0 ? object.size.y : stamp.tile->size.y};
    const Vec2 anchor = stamp.tileset->alignment.value_or(
        Vec2{grid_.orientation == MapOrientation::isometric ? 0.5 : 0, 1});
    const Affine transform =
        Affine::translation(-Affine::scaling(size)(anchor)) * image_transform(stamp, size, grid_);
    return tile(stamp, transform, traits, whole_image(stamp, transform));
}

const Cut& TileCutter::object(const Object& object, const Traits& traits) {
    if (object.stamp.tile != nullptr) return tile_object(object, traits);
    if (!selection_.takes(traits)) return nothing_;
    const bool is_shared = object.points.use_count() > 1;
    if (is_shared && shared_.contains(object.points.get())) return shared_[object.points.get()];
    const std::optional<Figure> figure = figure_of(importer_, object, grid_);
    if (!figure) return nothing_;
    return (is_shared ? shared_[object.points.get()] : last_) = importer_.cut({&*figure, 1});
}

}  // namespace shapekit::tiled
