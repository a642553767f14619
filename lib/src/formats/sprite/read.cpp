#include <algorithm>

#include "base/unicode.h"
#include "formats/foreign.h"
#include "formats/import/importer.h"
#include "formats/png.h"
#include "geometry/vector.h"
#include "polygon/simplify.h"
#include "polygon/trace.h"

namespace shapekit {
namespace {

constexpr std::size_t most_corners = 1'000'000;

Simplification simplification_for(const Region& outline, std::optional<double> tolerance) {
    // No ring loses half its area, as a small square would in becoming a triangle.
    if (tolerance) return {.tolerance = *tolerance, .ring_area = 0.4};
    const Bounds bounds = bounds_of(outline);
    // Just under a pixel smooths steps of any slope, and keeps a notch one pixel deep.
    return {.tolerance = std::max(0.99, 0.008 * length(bounds.max - bounds.min)),
            .ring_area = 0.05,
            .area = 0.009};
}

void trace_sprite(Importer& importer, const AlphaMask& mask) {
    if (!mask.has_alpha)
        importer.warn(Rule::unsupported, {},
                      "the image has no transparency, so its body is the whole rectangle",
                      "save it with an alpha channel");
    std::optional<Region> outline = trace(mask.solid, mask.width, most_corners);
    if (!outline) {
        importer.error(Rule::limit, {},
                       "the image's outline has more than the limit of a million corners",
                       "clean up its alpha channel, or make it smaller");
    } else if (outline->empty()) {
        importer.passed("pixel with an alpha under 128", mask.solid.size());
    } else {
        const Simplification how = simplification_for(*outline, importer.options().tolerance);
        const Figure figure{
            fill_of(how.tolerance > 0 ? simplify(*outline, how) : *outline, FillRule::even_odd)};
        importer.add_body({}, importer.cut({&figure, 1}));
    }
}

}  // namespace

bool is_sprite(const FileContent& file) {
    const std::string_view content = file.bytes();
    if (content.substr(0, 8).find("PNG") != std::string_view::npos &&
        !is_utf8(content.substr(0, 4)))
        return true;
    return file.is_named(".png") && (content.empty() || !file.text());
}

void read_sprite(Reading& reading) {
    Importer importer(reading, YAxis::down);
    const Result<AlphaMask> mask =
        decode_alpha_png(reading.request().content, reading.request().name);
    if (mask) {
        trace_sprite(importer, *mask);
    } else {
        importer.report(mask.error().findings);
    }
    importer.finish();
}

}  // namespace shapekit
