#include "draw/marks.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>

#include "draw/symbols.h"
#include "geometry/vector.h"

namespace shapekit::draw {
namespace {

std::string place_in_words(const Location& at, std::span<const std::string> other_files) {
    std::string line = at.line == 0 ? "" : fmt::format(" on line {}", at.line);
    if (std::ranges::find(other_files, at.file) == other_files.end()) return line;
    return fmt::format("{} {} {}", line, line.empty() ? "in" : "of", at.file);
}

}  // namespace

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

void add_list(PictureLayout& layout, std::span<const SitedFinding* const> listed, std::size_t all,
              std::span<const std::string> other_files) {
    for (std::size_t i = 0; i < listed.size(); ++i) {
        const Finding& finding = listed[i]->finding;
        const Vec2 beside =
            layout.add_paragraph(fmt::format("{}. {}{}: {} [{}]", i + 1, name(finding.severity),
                                             place_in_words(finding.location, other_files),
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
