#pragma once

#include <shapekit/export.h>
#include <shapekit/result.h>
#include <shapekit/vec2.h>

#include <span>
#include <vector>

namespace shapekit {

/// A closed outline: the last vertex joins the first.
using Ring = std::vector<Vec2>;

struct DecomposeOptions {
    int max_vertices = 8;  ///< Per piece; at least 3.
};

/// Cuts a region into few convex pieces that cover it exactly and do not overlap.
///
/// The region is what lies inside an odd number of `rings`, so outlines, holes and islands may
/// come in any order and either winding, and may touch, cross or repeat vertices. A region without
/// area gives no pieces.
///
/// Pieces have positive signed area, no repeated or collinear vertex, and a repeatable order.
/// Their vertices are the input's own and the points where edges cross. Slivers are avoided
/// wherever those vertices allow it. The time taken grows as n log n.
///
/// Fails with `Errc::invalid_input` if a coordinate is not finite or is beyond 1e9, or if edges
/// cross too often to be resolved.
[[nodiscard]] SHAPEKIT_API Result<std::vector<Ring>> decompose(
    std::span<const Ring> rings, const DecomposeOptions& options = {});

/// The same for one outline.
[[nodiscard]] inline Result<std::vector<Ring>> decompose(const Ring& outline,
                                                         const DecomposeOptions& options = {}) {
    return decompose(std::span{&outline, 1}, options);
}

}  // namespace shapekit
