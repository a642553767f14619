#include <shapekit/decompose.h>

#include <fmt/core.h>

#include <optional>

#include "base/limits.h"
#include "geometry/piece.h"
#include "polygon/cell.h"
#include "polygon/predicates.h"
#include "polygon/region.h"
#include "polygon/triangulate.h"

namespace shapekit {
namespace {

struct Decomposition {
    std::vector<Ring> pieces;
    double cost = 0;
};

Result<void> check_coordinates(std::span<const Ring> rings) {
    for (std::size_t r = 0; r < rings.size(); ++r) {
        for (std::size_t v = 0; v < rings[r].size(); ++v) {
            const auto [x, y] = rings[r][v];
            if (std::abs(x) <= limits::coordinate && std::abs(y) <= limits::coordinate) continue;
            return Error{Errc::invalid_input,
                         fmt::format("vertex {} of ring {} is ({}, {}); coordinates must be "
                                     "finite and within {:g}",
                                     v, r, x, y, limits::coordinate)};
        }
    }
    return {};
}

/// How far rounding can have moved a point of `rings` off the line through two others.
double rounding_of(std::span<const Ring> rings) {
    const Bounds bounds = bounds_of(rings);
    const double reach = std::max({-bounds.min.x, -bounds.min.y, bounds.max.x, bounds.max.y});
    return 4e-16 * reach + 1e-15 * length(bounds.max - bounds.min);
}

std::vector<Ring> without_straight_vertices(std::span<const Ring> rings) {
    std::vector<Ring> result;
    for (const Ring& ring : rings) {
        Ring& corners = result.emplace_back();
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const Vec2 before = ring[(i + ring.size() - 1) % ring.size()];
            if (orientation(before, ring[i], ring[(i + 1) % ring.size()]) != 0)
                corners.push_back(ring[i]);
        }
    }
    return result;
}

/// Edges that cancel, such as the seams between tiles, leave points inside the region.
bool has_inner_points(const Mesh& mesh) {
    std::vector<bool> on_boundary(mesh.points.size());
    for (std::uint32_t edge = 0; edge < mesh.edge_count(); ++edge)
        if (mesh.twins[edge] == Mesh::none) on_boundary[mesh.origins[edge]] = true;
    return !std::ranges::all_of(mesh.origins, [&](std::uint32_t p) { return on_boundary[p]; });
}

Decomposition cut_up(const Mesh& mesh, double rounding, int max_vertices) {
    const CellJudge judge(mesh.points, rounding);
    Decomposition result;
    for (const Cell& cell : recut(merge_triangles(mesh, max_vertices), judge, max_vertices)) {
        Ring piece = judge.corners(cell);
        if (piece.empty()) continue;
        start_at_least_vertex(piece);
        result.cost += CellJudge::piece_cost(piece);
        result.pieces.push_back(std::move(piece));
    }
    std::ranges::sort(result.pieces, [](const Ring& a, const Ring& b) {
        return std::ranges::lexicographical_compare(a, b, comes_first);
    });
    return result;
}

/// Whether `pieces` are convex, within the limit, and have the area that `boundary` encloses.
bool is_sound(std::span<const Ring> pieces, std::span<const Ring> boundary, double rounding,
              int max_vertices) {
    double missing = 0;
    double allowed = 0;
    for (const Ring& ring : boundary) {
        missing += signed_area(ring);
        for (std::size_t i = 0; i < ring.size(); ++i)
            allowed += 16 * rounding * length(ring[(i + 1) % ring.size()] - ring[i]);
    }
    for (const Ring& piece : pieces) {
        const std::size_t size = piece.size();
        if (size > static_cast<std::size_t>(max_vertices)) return false;
        for (std::size_t i = 0; i < size; ++i)
            if (orientation(piece[i], piece[(i + 1) % size], piece[(i + 2) % size]) <= 0)
                return false;
        missing -= signed_area(piece);
        allowed += 1e-9 * signed_area(piece);
    }
    return std::abs(missing) <= allowed;
}

}  // namespace

Result<std::vector<Ring>> decompose(std::span<const Ring> rings, const DecomposeOptions& options) {
    const int limit = options.max_vertices;
    if (limit < 3)
        return Error{Errc::invalid_argument,
                     fmt::format("max_vertices is {}; a piece needs at least 3", limit)};
    if (const Result<void> checked = check_coordinates(rings); !checked) return checked.error();

    std::optional<Mesh> mesh = triangulate(rings);
    const std::vector<Ring> boundary = mesh ? boundary_of(*mesh) : std::vector<Ring>{};
    if (mesh && has_inner_points(*mesh)) mesh = triangulate(boundary);
    if (!mesh) return Error{Errc::invalid_input, "the outline crosses itself too often to fill"};
    if (boundary.empty()) return std::vector<Ring>{};

    // Vertices along a straight side are places to cut from, but also get in the way: try both.
    const double rounding = rounding_of(boundary);
    Decomposition best = cut_up(*mesh, rounding, limit);
    if (const std::vector<Ring> lean = without_straight_vertices(boundary); lean != boundary) {
        if (const std::optional<Mesh> lean_mesh = triangulate(lean)) {
            Decomposition other = cut_up(*lean_mesh, rounding, limit);
            if (other.cost <= best.cost) best = std::move(other);
        }
    }
    if (!is_sound(best.pieces, boundary, rounding, limit))
        return Error{Errc::invalid_input, "the outline could not be cut into convex pieces"};
    return std::move(best.pieces);
}

}  // namespace shapekit
