#include <fmt/core.h>
#include <shapekit/draw.h>
#include <shapekit/run.h>

#include <algorithm>

#include "base/limits.h"
#include "draw/page.h"
#include "draw/recording.h"
#include "draw/scene_picture.h"
#include "draw/shapes_picture.h"

namespace shapekit {
namespace draw {
namespace {

Result<void> check_region(const std::optional<Bounds>& region) {
    const auto is_range = [](double from, double to) {
        return -limits::coordinate <= from && from < to && to <= limits::coordinate;
    };
    if (!region ||
        (is_range(region->min.x, region->max.x) && is_range(region->min.y, region->max.y)))
        return {};
    return Error{Errc::invalid_argument,
                 "the region must run from its least x and y to its greatest, within 1e9"};
}

/// The options' art, if any, in the world. Checks their region too.
Result<std::optional<PlacedImage>> placed_art(const DrawOptions& options, YAxis y_axis) {
    if (const Result<void> valid = check_region(options.region); !valid) return valid.error();
    if (!options.art) return std::optional<PlacedImage>{};
    const Artwork& art = *options.art;
    if (!(art.scale > 0)) return Error{Errc::invalid_argument, "the art's scale must be above 0"};
    Result<ColorImage> image = decode_color_png(art.png, art.name);
    if (!image) return image.error();
    const Vec2 size =
        art.scale * Vec2{static_cast<double>(image->width), static_cast<double>(image->height)};
    if (std::max(size.x, size.y) > limits::coordinate)
        return Error{Errc::invalid_argument, "at this --scale the image reaches beyond 1e9"};
    const Vec2 least{0, y_axis == YAxis::up ? -size.y : 0};
    return std::optional{PlacedImage{*std::move(image), {least, least + size}}};
}

/// What `inspect` gives always passes. A caller may have edited it since.
Result<void> check_indices(const Inspection& file) {
    const std::vector<AssetBody>& bodies = file.asset.bodies;
    for (const AssetBody& body : bodies) {
        if (!body.shape_materials.empty() && body.shape_materials.size() != body.shapes.size())
            return Error{Errc::invalid_argument, "shape_materials needs one entry for each shape"};
    }
    for (const auto& [finding, site] : file.flaws) {
        if (site &&
            (site->body >= bodies.size() || site->shape >= bodies[site->body].shapes.size()))
            return Error{Errc::invalid_argument, "a finding's site is not a shape of the asset"};
    }
    return {};
}

bool hardly_overlap(const Bounds& a, const Bounds& b) {
    return span_of(common_part(a, b)) <= 0.1 * std::max(span_of(a), span_of(b));
}

Result<Drawing> encode(const Picture& picture, PictureFormat format) {
    Result<std::string> bytes = format == PictureFormat::png ? to_png(picture) : to_svg(picture);
    if (!bytes) return bytes.error();
    if (format == PictureFormat::html) return Drawing{picture_page(picture.title, *bytes)};
    return Drawing{*std::move(bytes)};
}

/// Contacts are drawn from events, so every touching pair must give one in every step.
Result<SceneRun> start_with_contacts(const Scene& scene, RunOptions options) {
    options.persist_events = true;
    return SceneRun::start(scene, options);
}

}  // namespace
}  // namespace draw

Result<Drawing> draw_shapes(const Inspection& file, const DrawOptions& options) {
    using namespace draw;
    if (const Result<void> valid = check_indices(file); !valid) return valid.error();
    if (options.layout == BodyLayout::sheet && (options.region || options.art))
        return Error{Errc::invalid_argument, "a sheet takes neither a region nor art"};
    const Bounds extent = extent_of(file.asset);
    if (is_empty(extent)) {
        return Error{Errc::invalid_input,
                     fmt::format("{} has no shape that can be drawn",
                                 options.title.empty() ? "the asset" : options.title)};
    }
    Result<std::optional<PlacedImage>> decoded = placed_art(options, file.asset.y_axis);
    if (!decoded) return decoded.error();
    std::optional<PlacedImage>& art = *decoded;
    const bool is_misplaced = art && hardly_overlap(extent, art->box);
    Result<Drawing> drawing = encode(shapes_picture(file, options, std::move(art)), options.format);
    if (drawing && is_misplaced) {
        drawing->warnings.emplace_back(
            "the shapes and the image hardly meet; give the --scale and --y-axis that convert was "
            "given");
    }
    return drawing;
}

Result<Drawing> draw_scene(const Scene& scene, const DrawOptions& options) {
    using namespace draw;
    Result<SceneRun> run = start_with_contacts(scene, options.run);
    if (!run) return run.error();
    Result<std::optional<PlacedImage>> art = placed_art(options, options.y_axis);
    if (!art) return art.error();
    const Result<Picture> picture = scene_picture(scene, *run, options, *std::move(art));
    return picture ? encode(*picture, options.format) : picture.error();
}

Result<Drawing> draw_playback(const Scene& scene, const DrawOptions& options) {
    using namespace draw;
    if (const Result<void> valid = check_region(options.region); !valid) return valid.error();
    Result<SceneRun> run = start_with_contacts(scene, options.run);
    if (!run) return run.error();
    Drawing page;
    for (const std::string& warning : run->select({.persist = false, .names = options.only}))
        page.warnings.push_back("--only " + warning);
    Recording recording(scene, run->world());
    const auto record = [&](const SceneRun& stepped) {
        recording.add_step(stepped.events());
        return true;
    };
    Result<void> ran = run->advance_to(options.steps.value_or(scene.steps()), record);
    // They are judged here, so that opening the page past the scene's end changes no verdict.
    const auto expectations = ran ? run->expectations() : std::vector<ExpectationResult>{};
    if (ran && !options.steps) ran = run->advance_to(options.step, record);
    if (!ran) page.stopped = ran.error();

    const Result<std::string> json =
        recording.finish(options, expectations, ran ? "" : ran.error().message);
    if (!json) return json.error();
    page.bytes = playback_page(options.title, *json);
    page.notes = recording.notes();
    return page;
}

}  // namespace shapekit
