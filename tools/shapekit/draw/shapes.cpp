#include "draw/shapes.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/words.h"
#include "draw/body_painter.h"
#include "draw/figure.h"
#include "draw/symbols.h"
#include "geometry/vector.h"

namespace shapekit::tool::draw {
namespace {

constexpr std::size_t most_listed = 40;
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

/// With its origin, unless that is so far away that the shapes would be lost.
Bounds frame_of(const AssetBody& body) {
    const Bounds shapes = extent_of_body(body);
    const Bounds with_origin = merged(shapes, body.pose.position);
    return is_empty(shapes) || span_of(with_origin) <= 4 * span_of(shapes) ? with_origin : shapes;
}

/// Whether the bodies make a level, and not a collection.
bool looks_placed(const Asset& asset) {
    const auto moved = std::ranges::count_if(
        asset.bodies, [](const AssetBody& body) { return body.pose.position != Vec2{}; });
    return asset.bodies.size() == 1 || 2 * moved >= std::ssize(asset.bodies);
}

/// All in their order, or of too many the first errors.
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

void add_list(Layout& layout, std::span<const SitedFinding* const> listed, std::size_t all) {
    for (std::size_t i = 0; i < listed.size(); ++i) {
        const Finding& finding = listed[i]->finding;
        const std::uint32_t line = finding.location.line;
        const Vec2 beside =
            layout.add_paragraph(fmt::format("{}. {}{}: {} [{}]", i + 1, name(finding.severity),
                                             line == 0 ? "" : fmt::format(" on line {}", line),
                                             shortened(finding.message, 300), name(finding.rule)),
                                 colors::ink, 25);
        add_badge(layout.picture(), beside, finding.severity);
    }
    if (all > listed.size()) {
        layout.add_paragraph(fmt::format("And {} more, which shapekit validate lists.",
                                         counted(all - listed.size(), "finding")));
    }
}

/// These give what the reader should be told, if anything.
std::string add_placed(Layout& layout, const Asset& asset, BodyPainter& painter, Brief brief,
                       std::span<const std::size_t> bodies) {
    Bounds world = bodies.size() == 1 ? frame_of(asset.bodies[0]) : extent_of(asset);
    if (brief.art) world = merged(world, brief.art->box);
    world = brief.region.value_or(world);
    Panel panel(layout.picture(), layout.take_for(world), world, asset.y_axis,
                brief.region ? 0 : 44);
    if (brief.art) {
        // The frame and the tint show where the image is transparent.
        panel.add_path({corners(panel.pixels_of(brief.art->box)), {rgb(0xeef1f4), colors::border}});
        panel.add_backdrop(*std::move(brief.art));
    }
    panel.add_grid();
    painter.paint(panel, bodies);
    panel.finish(true);
    const Vec2 origin = asset.bodies[0].pose.position;
    if (bodies.size() > 1 || overlaps(panel.visible(), {origin, origin})) return panel.note();
    return fmt::format("The origin, at ({}, {}), is out of view. {}", origin.x, origin.y,
                       panel.note());
}

struct Cells {
    std::size_t columns = 0;
    double side = 0;

    explicit Cells(std::size_t count)
        : columns(count <= 4 ? 2 : static_cast<std::size_t>(std::ceil(std::sqrt(count)))),
          side(count <= 9 ? std::floor(812.0 / static_cast<double>(columns)) - cell_gap : 200) {}

    double width() const {
        return static_cast<double>(columns) * (side + cell_gap) - cell_gap + 2 * Layout::margin;
    }
};

std::string add_sheet(Layout& layout, const Asset& asset, BodyPainter& painter,
                      std::span<const std::size_t> bodies) {
    const Cells cells(bodies.size());
    const auto most_characters = static_cast<std::size_t>(cells.side / (12 * character_width));
    bool is_rough = false;
    Vec2 corner;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (i % cells.columns == 0) corner = layout.take(caption_height + cells.side + 6).min;
        const AssetBody& body = asset.bodies[bodies[i]];
        layout.picture().add(Text{.at = corner + Vec2{0, caption_height - 7},
                                  .text = shortened(body.name, most_characters),
                                  .bold = true});
        const Vec2 top = corner + Vec2{0, caption_height};
        Panel panel(layout.picture(), {top, top + Vec2{cells.side, cells.side}}, frame_of(body),
                    asset.y_axis, 0.16 * cells.side);
        panel.add_grid();
        painter.paint(panel, bodies.subspan(i, 1));
        panel.finish(false);
        is_rough = is_rough || !panel.note().empty();
        corner.x += cells.side + cell_gap;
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

}  // namespace

Bounds extent_of(const Asset& asset) {
    Bounds bounds = no_bounds;
    for (const AssetBody& body : asset.bodies) bounds = merged(bounds, extent_of_body(body));
    return bounds;
}

Picture shapes_picture(const Inspection& file, Brief brief) {
    const Asset& asset = file.asset;
    const std::vector<const SitedFinding*> listed = flaws_to_list(file);
    BodyPainter painter(file, listed, brief.art.has_value());
    std::vector<std::size_t> bodies(asset.bodies.size());
    std::iota(bodies.begin(), bodies.end(), 0);
    const bool is_placed = brief.arrangement == Arrangement::automatic
                               ? brief.art || brief.region || looks_placed(asset)
                               : brief.arrangement == Arrangement::placed;
    if (!is_placed) choose_for_sheet(bodies, painter);

    Layout layout(brief.title, summary_of(asset),
                  is_placed ? Layout::usual_width : Cells(bodies.size()).width());
    const std::string note = is_placed
                                 ? add_placed(layout, asset, painter, std::move(brief), bodies)
                                 : add_sheet(layout, asset, painter, bodies);
    layout.add_legend(painter.legend());
    add_list(layout, listed, file.flaws.size());
    if (!note.empty()) layout.add_paragraph(note);
    return std::move(layout).finish();
}

}  // namespace shapekit::tool::draw
