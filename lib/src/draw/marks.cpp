#include "draw/marks.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include "draw/symbols.h"
#include "geometry/vector.h"

namespace shapekit::draw {

void add_marks(Panel& panel, Labeller& labels, std::span<const SitedFinding* const> listed) {
    for (std::size_t i = 0; i < listed.size(); ++i) {
        const auto& [finding, site] = *listed[i];
        if (site || !finding.point) continue;
        const Vec2 at = panel.to_pixels()(*finding.point);
        if (!overlaps(panel.box(), {at, at})) continue;
        panel.picture().add(Disc{at, 8, {.line = color_of(finding.severity), .width = 2.2}});
        labels.reserve(at, 6);
        labels.add_tag(fmt::format("{}. {}", i + 1, name(finding.rule)), finding.severity, at,
                       {0.2, -1});
    }
}

void add_list(PictureLayout& layout, std::span<const SitedFinding* const> listed, std::size_t all) {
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

}  // namespace shapekit::draw
