#include <fmt/core.h>

#include <cmath>
#include <numbers>
#include <stdexcept>

#include "check/outline.h"
#include "formats/export/exporting.h"
#include "formats/foreign.h"
#include "geometry/elementary.h"
#include "geometry/piece.h"
#include "polygon/union.h"

// The region that the bodies cover. Its parts may not overlap or share an edge, so they are united.

namespace shapekit {
namespace {

/// A regular polygon with the circle's area, which strays from it by 0.08% of the radius.
Ring equal_area_polygon(const Piece& circle) {
    constexpr int sides = 64;
    constexpr double step = 2 * std::numbers::pi / sides;
    const Vec2 spoke{circle.radius * std::sqrt(step / portable::sin(step)), 0};
    Ring ring;
    for (int i = 0; i < sides; ++i)
        ring.push_back(circle.center + Affine::rotation_in_degrees(360.0 * i / sides)(spoke));
    return ring;
}

/// Each outline of `rings` is followed by its holes.
std::string wkt_text(std::vector<Ring> rings) {
    // Rounding leaves hairline holes where a corner lay on another piece's edge.
    std::erase_if(rings, [](const Ring& ring) { return analyse(ring).flat; });
    if (rings.empty()) return "POLYGON EMPTY\n";
    std::string text;
    bool is_multiple = false;
    for (Ring& ring : rings) {
        const bool is_outline = signed_area(ring) >= 0;
        if (!text.empty()) text += is_outline ? "), (" : ", ";
        is_multiple |= is_outline && !text.empty();
        ring.push_back(ring.front());
        text += fmt::format("({})", coordinates(ring, " ", ", "));
    }
    return is_multiple ? "MULTIPOLYGON ((" + text + "))\n" : "POLYGON (" + text + ")\n";
}

}  // namespace

Result<Written> write_wkt(const Asset& asset) {
    Written written;
    std::vector<Ring> polygons;
    for (const AssetBody& body : asset.bodies) {
        for (const Shape& shape : body.shapes) {
            Piece piece = moved_piece(shape, Affine::of(body.pose));
            if (piece.is_circle()) piece.vertices = equal_area_polygon(piece);
            if (signed_area(piece.vertices) > 0) polygons.push_back(std::move(piece.vertices));
        }
        count_lost_physics(written, body);
    }
    if (asset.bodies.size() > 1) count_loss(written, "body name", asset.bodies.size());
    try {
        written.content = wkt_text(unite(polygons));
    } catch (const std::runtime_error& error) {
        return Error{Errc::invalid_argument, error.what()};
    }
    return written;
}

}  // namespace shapekit
