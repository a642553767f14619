#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <array>

#include "formats/export/exporting.h"
#include "formats/foreign.h"
#include "geometry/piece.h"

// A drawing to edit: a group for each body and an element for each shape, in the asset's units.

namespace shapekit {
namespace {

std::string svg_element(const Piece& piece) {
    if (!piece.is_circle())
        return fmt::format("    <polygon points=\"{}\"/>\n", coordinates(piece.vertices, ",", " "));
    return fmt::format("    <circle cx=\"{}\" cy=\"{}\" r=\"{}\"/>\n", plain_number(piece.center.x),
                       plain_number(piece.center.y), plain_number(piece.radius));
}

/// An XML name cannot start with a digit.
std::string svg_id(std::string_view name) {
    const std::string word = identifier(name);
    return word.front() <= '9' ? "_" + word : word;
}

/// A unit is a pixel, unless the picture would then be too small to see.
std::string svg_start(Bounds bounds) {
    constexpr double least_pixels = 256;
    if (bounds.min.x >= bounds.max.x || bounds.min.y >= bounds.max.y) bounds = {{0, 0}, {1, 1}};
    const Vec2 size = bounds.max - bounds.min;
    const Vec2 pixels = size * std::max(1.0, least_pixels / std::max(size.x, size.y));
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{}\" height=\"{}\" viewBox=\"{}\">\n",
        plain_number(pixels.x), plain_number(pixels.y),
        coordinates(std::array{bounds.min, size}, " ", " "));
}

}  // namespace

Result<Written> write_svg(const Asset& asset) {
    Written written;
    NameClaims ids;
    Bounds bounds = no_bounds;
    std::string groups;
    for (const AssetBody& body : asset.bodies) {
        groups += fmt::format("  <g id=\"{}\" fill=\"#4c78a8\">\n    <title>{}</title>\n",
                              ids.claim(svg_id(body.name)), xml_text(body.name));
        const Affine motion = to_y_down(asset) * Affine::of(body.pose);
        for (const Shape& shape : body.shapes) {
            const Piece piece = moved_piece(shape, motion);
            bounds = merged(bounds, bounds_of(piece));
            groups += svg_element(piece);
        }
        groups += "  </g>\n";
        count_lost_physics(written, body);
    }
    written.content = svg_start(bounds) + groups + "</svg>\n";
    return written;
}

}  // namespace shapekit
