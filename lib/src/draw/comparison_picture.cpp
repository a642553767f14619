#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>

#include "draw/draw.h"
#include "draw/figure.h"
#include "draw/labels.h"
#include "draw/layout.h"
#include "geometry/piece.h"
#include "polygon/region.h"

namespace shapekit {
namespace draw {
namespace {

constexpr std::size_t most_labelled_changes = 40;
constexpr PaintStyle kept_style{rgb(0xe4e8ec), colors::border};
constexpr PaintStyle altered_style{colors::sky.faded(0.36F), colors::blue};
constexpr PaintStyle added_style{rgb(0x7fd3b8), colors::green, 1.6};
constexpr PaintStyle removed_style{rgb(0xfbe3d0), colors::vermilion, 1.6, 0, colors::vermilion};

/// A region may have holes, so it is filled piece by piece. One too small to see gets a ring.
void add_region(Panel& panel, const Region& region, const PaintStyle& paint,
                const std::string& title) {
    if (const Result<std::vector<Ring>> pieces = decompose(region, {.max_vertices = 64})) {
        for (const Ring& piece : *pieces)
            add_figure(panel, {piece}, {}, {paint.fill, paint.fill, 0.5, 0, paint.hatch}, title);
    }
    for (const Ring& ring : region)
        add_figure(panel, {ring}, {}, {.line = paint.line, .width = paint.width}, title);
    const Bounds box = region.empty() ? no_bounds : panel.pixels_of(bounds_of(region));
    if (!is_empty(box) && span_of(box) < 6)
        panel.picture().add(Disc{middle_of(box), 8, {.line = paint.line, .width = 2}});
}

Bounds extent_of_change(const BodyChange& body) {
    Bounds bounds = bounds_of(body.removed);
    for (const Piece& piece : body.pieces) bounds = merged(bounds, bounds_of(piece));
    return bounds;
}

std::string counts_of(const Comparison& comparison) {
    std::string text;
    for (const BodyStatus status :
         {BodyStatus::changed, BodyStatus::added, BodyStatus::removed, BodyStatus::same}) {
        if (const auto count = std::ranges::count(comparison.bodies, status, &BodyChange::status))
            text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, name(status));
    }
    return text.empty() ? "no bodies" : text;
}

void add_changes(Panel& panel, std::span<const BodyChange> bodies) {
    std::vector<const BodyChange*> changes;
    std::size_t pieces = 0;
    for (const BodyChange& body : bodies) {
        pieces += body.pieces.size();
        if (body.status != BodyStatus::same) changes.push_back(&body);
    }
    panel.expect(pieces);
    const auto add_pieces = [&](const BodyChange& body) {
        for (const Piece& piece : body.pieces)
            add_figure(panel, piece, {}, body.details.empty() ? kept_style : altered_style,
                       shortened(body.name, 40));
    };
    for (const BodyChange& body : bodies) {
        if (body.status == BodyStatus::same) add_pieces(body);
    }
    for (const BodyChange* body : changes) add_pieces(*body);
    for (const BodyChange* body : changes)
        add_region(panel, body->removed, removed_style,
                   "removed from " + shortened(body->name, 40));
    for (const BodyChange* body : changes)
        add_region(panel, body->added, added_style, "added to " + shortened(body->name, 40));
    panel.add_dots();

    Labeller labels(panel);
    changes.resize(std::min(changes.size(), most_labelled_changes));
    for (const BodyChange* body : changes)
        labels.add_name(shortened(body->name, 24), panel.pixels_of(extent_of_change(*body)), true);
}

}  // namespace
}  // namespace draw

Result<Drawing> draw_comparison(const Comparison& comparison, const DrawOptions& options) {
    using namespace draw;
    if (const Result<void> valid = check_region(options.region); !valid) return valid.error();
    Bounds world = no_bounds;
    for (const BodyChange& body : comparison.bodies) world = merged(world, extent_of_change(body));
    world = options.region.value_or(is_empty(world) ? Bounds{{-1, -1}, {1, 1}} : world);

    PictureLayout layout(options.title, counts_of(comparison));
    Panel panel(layout.picture(), layout.take_for(world), world, comparison.y_axis,
                options.region ? 0 : 44);
    panel.add_grid();
    add_changes(panel, comparison.bodies);
    panel.finish(true);
    std::vector<LegendEntry> legend{swatch("added", added_style), swatch("removed", removed_style),
                                    swatch("kept", kept_style)};
    if (!std::ranges::all_of(comparison.bodies,
                             [](const BodyChange& body) { return body.details.empty(); }))
        legend.push_back(swatch("another pose, type or surface", altered_style));
    layout.add_legend(legend);
    if (const std::string note = panel.note(); !note.empty()) layout.add_paragraph(note);
    return encode(std::move(layout).finish(), options.format);
}

}  // namespace shapekit
