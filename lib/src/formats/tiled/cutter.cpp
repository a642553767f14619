#include "formats/tiled/cutter.h"

#include <algorithm>

#include "formats/tiled/figures.h"

namespace shapekit::tiled {
namespace {

Figure whole_image(const Stamp& stamp, const Affine& transform) {
    return {.form = Rectangle{stamp.tile->size / 2, stamp.tile->size}, .transform = transform};
}

}  // namespace

const Cut& Cutter::tile(const Stamp& stamp, const Affine& transform, const Traits& traits,
                        Figure whole) {
    const std::vector<Object>& objects = stamp.tile->objects;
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
        figure->material = objects[i].traits.material;
        figures.push_back(std::move(*figure));
    }
    return entry->second = importer_.cut(figures);
}

const Cut& Cutter::cell(const Stamp& stamp, const Traits& traits) {
    const Vec2 size = stamp.tileset->fills_cell ? grid_.cell : stamp.tile->size;
    const Affine transform =
        Affine::translation({0, grid_.cell.y - size.y}) * image_transform(stamp, size, grid_);
    return tile(stamp, transform, traits, grid_.whole_cell());
}

const Cut& Cutter::image(const Stamp& stamp, const Traits& traits) {
    return tile(stamp, {}, traits, whole_image(stamp, {}));
}

const Cut& Cutter::tile_object(const Object& object, const Traits& traits) {
    const Stamp& stamp = object.stamp;
    const Vec2 size{object.size.x != 0 ? object.size.x : stamp.tile->size.x,
                    object.size.y != 0 ? object.size.y : stamp.tile->size.y};
    const Vec2 anchor = stamp.tileset->alignment.value_or(
        Vec2{grid_.orientation == Orientation::isometric ? 0.5 : 0, 1});
    const Affine transform =
        Affine::translation(-Affine::scaling(size)(anchor)) * image_transform(stamp, size, grid_);
    return tile(stamp, transform, traits, whole_image(stamp, transform));
}

const Cut& Cutter::object(const Object& object, const Traits& traits) {
    if (object.stamp.tile != nullptr) return tile_object(object, traits);
    if (!selection_.takes(traits)) return nothing_;
    const bool is_shared = object.points.use_count() > 1;
    if (is_shared && shared_.contains(object.points.get())) return shared_[object.points.get()];
    const std::optional<Figure> figure = figure_of(importer_, object, grid_);
    if (!figure) return nothing_;
    return (is_shared ? shared_[object.points.get()] : last_) = importer_.cut({&*figure, 1});
}

}  // namespace shapekit::tiled
