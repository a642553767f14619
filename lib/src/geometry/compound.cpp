#include <shapekit/compound.h>

#include <fmt/core.h>

#include <algorithm>

#include "geometry/piece.h"

namespace shapekit {
namespace {

/// Whether every vertex is left of every edge, allowing for the rounding of placed vertices.
bool is_convex(const Piece& piece) {
    const Bounds bounds = bounds_of(piece);
    const double slack = 1e-6 * length(bounds.max - bounds.min) + 1e-14 * length(bounds.max);
    Vec2 from = piece.vertices.back();
    for (const Vec2 to : piece.vertices) {
        const Vec2 edge = to - from;
        const double least = -slack * length(edge);
        const auto outside = [&](Vec2 vertex) { return cross(edge, vertex - from) < least; };
        if (to == from || std::ranges::any_of(piece.vertices, outside)) return false;
        from = to;
    }
    return true;
}

/// What is wrong with `piece`, or nothing.
std::string_view fault_of(const Piece& piece) {
    if (piece.is_circle()) {
        if (!is_finite(piece.center) || !std::isfinite(piece.radius)) return "is not finite";
        return piece.radius > 0 ? "" : "has no vertices and no radius above 0";
    }
    if (!std::ranges::all_of(piece.vertices, is_finite)) return "is not finite";
    if (!(signed_area(piece.vertices) > 0)) return "is clockwise or has no area";
    return is_convex(piece) ? "" : "is concave or repeats a vertex";
}

}  // namespace

Result<Compound> Compound::from_pieces(std::vector<Piece> pieces) {
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        if (const std::string_view fault = fault_of(pieces[i]); !fault.empty())
            return Error{Errc::invalid_input, fmt::format("piece {} {}", i, fault)};
    }
    return CheckedPieces::compound(std::move(pieces));
}

Compound CheckedPieces::compound(std::vector<Piece> pieces) {
    Compound compound;
    compound.pieces_ = std::make_shared<const std::vector<Piece>>(std::move(pieces));
    return compound;
}

Bounds Compound::bounds(const Pose& pose) const {
    if (pieces().empty()) return {pose.position, pose.position};
    const Rotation rotation = Rotation::of(pose.angle);
    Bounds all = no_bounds;
    for (const Piece& piece : pieces())
        all = merged(all, bounds_of(piece, rotation, pose.position));
    return all;
}

}  // namespace shapekit
