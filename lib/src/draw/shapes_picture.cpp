#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <numeric>

#include "base/findings.h"
#include "draw/body_painter.h"
#include "draw/draw.h"
#include "draw/figure.h"
#include "draw/marks.h"
#include "geometry/vector.h"

namespace shapekit {
namespace draw {
namespace {

constexpr std::size_t most_cells = 400;
constexpr double cell_gap = 12;
constexpr double caption_height = 22;

Bounds extent_of_body(const AssetBody& body) {
    const Affine place = Affine::of(body.pose);
    Bounds bounds = no_bounds;
    for (const Shape& shape : body.shapes) {
        if (const std::optional<Piece> figure = figure_of(shape))
            bounds = merged(bounds, bounds_of(*figure, place));
    }
    return bounds;
}

/// Of all the shapes that can be drawn, at their bodies' poses. Empty if there are none.
Bounds extent_of(const Asset& asset) {
    Bounds bounds = no_bounds;
    for (const AssetBody& body : asset.bodies) bounds = merged(bounds, extent_of_body(body));
    return bounds;
}

/// The body's extent and its origin, unless the origin makes that over four times as large.
Bounds frame_of(const AssetBody& body) {
    const Bounds shapes = extent_of_body(body);
    const Bounds with_origin = merged(shapes, body.pose.position);
    return is_empty(shapes) || span_of(with_origin) <= 4 * span_of(shapes) ? with_origin : shapes;
}

/// Whether the asset is one body, or at least half of its bodies are away from the origin.
bool looks_placed(const Asset& asset) {
    const auto moved = std::ranges::count_if(
        asset.bodies, [](const AssetBody& body) { return body.pose.position != Vec2{}; });
    return asset.bodies.size() == 1 || 2 * moved >= std::ssize(asset.bodies);
}

bool is_in_world(const SitedFinding& flaw) { return flaw.finding.point && !flaw.site; }

/// All in their order or, of more than `most_listed`, the first errors and then warnings.
std::vector<const SitedFinding*> flaws_to_list(const Inspection& file) {
    std::vector<const SitedFinding*> flaws;
    flaws.reserve(file.flaws.size());
    for (const SitedFinding& flaw : file.flaws) flaws.push_back(&flaw);
    if (flaws.size() <= most_listed) return flaws;
    flaws.clear();
    for (const Severity severity : {Severity::error, Severity::warning}) {
        for (const SitedFinding& flaw : file.flaws) {
            if (flaw.finding.severity == severity && flaws.size() < most_listed)
                flaws.push_back(&flaw);
        }
    }
    return flaws;
}

std::string summary_of(const Asset& asset) {
    std::size_t shapes = 0;
    for (const AssetBody& body : asset.bodies) shapes += body.shapes.size();
    return fmt::format("{}, {}, y {}",
                       asset.bodies.size() == 1 ? shortened(asset.bodies[0].name, 32)
                                                : counted(asset.bodies.size(), "body", "bodies"),
                       counted(shapes, "shape"), asset.y_axis == YAxis::up ? "up" : "down");
}

/// All the bodies in one panel. Gives a note for under the picture, which may be empty.
std::string add_placed(PictureLayout& layout, const Asset& asset, BodyPainter& painter,
                       std::span<const std::size_t> bodies, const std::optional<Bounds>& region,
                       std::optional<PlacedImage> art) {
    Bounds world = bodies.size() == 1 ? frame_of(asset.bodies[0]) : extent_of(asset);
    if (art) world = merged(world, art->box);
    world = region.value_or(world);
    Panel panel(layout.picture(), layout.take_for(world), world, asset.y_axis, region ? 0 : 44);
    if (art) {
        // The frame and the tint show where the image is transparent.
        panel.add_path({corners(panel.pixels_of(art->box)), {rgb(0xeef1f4), colors::border}});
        panel.add_image(*std::move(art));
    }
    panel.add_grid();
    painter.paint(panel, bodies);
    panel.finish(true);
    const Vec2 origin = asset.bodies[0].pose.position;
    if (bodies.size() > 1 || overlaps(panel.visible(), {origin, origin})) return panel.note();
    return fmt::format("The origin, at ({}, {}), is out of view. {}", origin.x, origin.y,
                       panel.note());
}

/// The columns of a sheet of `count` bodies, and the side of each square panel in pixels.
struct SheetGrid {
    std::size_t columns = 0;
    double side = 0;

    explicit SheetGrid(std::size_t count)
        : columns(count <= 4 ? 2 : static_cast<std::size_t>(std::ceil(std::sqrt(count)))),
          side(count <= 9 ? std::floor(812.0 / static_cast<double>(columns)) - cell_gap : 200) {}

    double width() const {
        return static_cast<double>(columns) * (side + cell_gap) - cell_gap +
               2 * PictureLayout::margin;
    }
};

/// A panel for each body. Gives a note as `add_placed` does.
std::string add_sheet(PictureLayout& layout, const Asset& asset, BodyPainter& painter,
                      std::span<const std::size_t> bodies) {
    const SheetGrid grid(bodies.size());
    const auto most_characters = static_cast<std::size_t>(grid.side / (12 * character_width));
    bool is_rough = false;
    Vec2 corner;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (i % grid.columns == 0) corner = layout.take(caption_height + grid.side + 6).min;
        const AssetBody& body = asset.bodies[bodies[i]];
        layout.picture().add(TextLine{.at = corner + Vec2{0, caption_height - 7},
                                      .text = shortened(body.name, most_characters),
                                      .bold = true});
        const Vec2 top = corner + Vec2{0, caption_height};
        Panel panel(layout.picture(), {top, top + Vec2{grid.side, grid.side}}, frame_of(body),
                    asset.y_axis, 0.16 * grid.side);
        panel.add_grid();
        painter.paint(panel, bodies.subspan(i, 1));
        panel.finish(false);
        is_rough = is_rough || !panel.note().empty();
        corner.x += grid.side + cell_gap;
    }
    std::string note = is_rough ? "Some shapes are drawn roughly, or as dots. " : "";
    if (bodies.size() < asset.bodies.size())
        note += fmt::format("Left out: {} of the bodies. ", asset.bodies.size() - bodies.size());
    return note.empty() ? note : note + "--body NAME draws one alone.";
}

/// Keeps as many as a sheet holds, and first those that have findings.
void choose_for_sheet(std::vector<std::size_t>& bodies, const BodyPainter& painter) {
    if (bodies.size() <= most_cells) return;
    const auto rank = [&](std::size_t body) {
        return std::pair{!painter.has_findings(body), body};
    };
    std::ranges::nth_element(bodies, bodies.begin() + most_cells, {}, rank);
    bodies.resize(most_cells);
    std::ranges::sort(bodies);
}

/// There must be a body.
Picture shapes_picture(const Inspection& file, const DrawOptions& options,
                       std::optional<PlacedImage> art) {
    const Asset& asset = file.asset;
    const std::vector<const SitedFinding*> listed = flaws_to_list(file);
    BodyPainter painter(file, listed, art.has_value());
    std::vector<std::size_t> bodies(asset.bodies.size());
    std::iota(bodies.begin(), bodies.end(), 0);
    const bool is_placed = options.layout == BodyLayout::automatic
                               ? art || options.region || looks_placed(asset) ||
                                     std::ranges::any_of(file.flaws, is_in_world)
                               : options.layout == BodyLayout::placed;
    if (!is_placed) choose_for_sheet(bodies, painter);

    PictureLayout layout(options.title, summary_of(asset),
                         is_placed ? PictureLayout::usual_width : SheetGrid(bodies.size()).width());
    const std::string note =
        is_placed ? add_placed(layout, asset, painter, bodies, options.region, std::move(art))
                  : add_sheet(layout, asset, painter, bodies);
    layout.add_legend(painter.legend());
    add_list(layout, listed, file.flaws.size(), file.files);
    if (!note.empty()) layout.add_paragraph(note);
    return std::move(layout).finish();
}

/// What `inspect` gives always passes. A caller may have edited it since.
Result<void> check_indices(const Inspection& file) {
    const std::vector<AssetBody>& bodies = file.asset.bodies;
    for (const AssetBody& body : bodies) {
        if (!body.shape_materials.empty() && body.shape_materials.size() != body.shapes.size())
            return bad_argument("shape_materials needs one entry for each shape");
    }
    for (const auto& [finding, site] : file.flaws) {
        if (site &&
            (site->body >= bodies.size() || site->shape >= bodies[site->body].shapes.size()))
            return bad_argument("a finding's site is not a shape of the asset");
    }
    return {};
}

bool hardly_overlap(const Bounds& a, const Bounds& b) {
    return span_of(common_part(a, b)) <= 0.1 * std::max(span_of(a), span_of(b));
}

}  // namespace
}  // namespace draw

Result<Drawing> draw_shapes(const Inspection& file, const DrawOptions& options) {
    using namespace draw;
    if (const Result<void> valid = check_indices(file); !valid) return valid.error();
    if (options.layout == BodyLayout::sheet && (options.region || options.art))
        return bad_argument("a sheet takes neither a region nor art");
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

}  // namespace shapekit
