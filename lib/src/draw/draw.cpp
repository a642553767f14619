#include "draw/draw.h"

#include <algorithm>

#include "base/findings.h"
#include "base/limits.h"
#include "draw/page.h"

namespace shapekit::draw {

Result<void> check_region(const std::optional<Bounds>& region) {
    const auto is_range = [](double from, double to) {
        return -limits::coordinate <= from && from < to && to <= limits::coordinate;
    };
    if (!region ||
        (is_range(region->min.x, region->max.x) && is_range(region->min.y, region->max.y)))
        return {};
    return bad_argument("the region must run from its least x and y to its greatest, within 1e9");
}

Result<std::optional<PlacedImage>> placed_art(const DrawOptions& options, YAxis y_axis) {
    if (const Result<void> valid = check_region(options.region); !valid) return valid.error();
    if (!options.art) return std::optional<PlacedImage>{};
    const Artwork& art = *options.art;
    if (!(art.scale > 0)) return bad_argument("the art's scale must be above 0");
    Result<ColorImage> image = decode_color_png(art.png, art.name);
    if (!image) return image.error();
    const Vec2 size =
        art.scale * Vec2{static_cast<double>(image->width), static_cast<double>(image->height)};
    if (std::max(size.x, size.y) > limits::coordinate)
        return bad_argument("at this --scale the image reaches beyond 1e9");
    const Vec2 least{0, y_axis == YAxis::up ? -size.y : 0};
    return std::optional{PlacedImage{*std::move(image), {least, least + size}}};
}

Result<Drawing> encode(const Picture& picture, PictureFormat format) {
    Result<std::string> bytes = format == PictureFormat::png ? to_png(picture) : to_svg(picture);
    if (!bytes) return bytes.error();
    if (format == PictureFormat::html) return Drawing{picture_page(picture.title, *bytes)};
    return Drawing{*std::move(bytes)};
}

Result<SceneRun> start_with_contacts(const Scene& scene, RunOptions options) {
    options.persist_events = true;
    return SceneRun::start(scene, options);
}

}  // namespace shapekit::draw
