#include "check/repair.h"

#include <algorithm>
#include <cmath>

#include "check/box2d_fit.h"
#include "check/box2d_limits.h"
#include "check/outline.h"
#include "check/shape_view.h"
#include "geometry/piece.h"

namespace shapekit {
namespace {

/// Other pieces for the same region, if the target would spoil these and keeps those.
std::optional<std::vector<Shape>> split_for_target(const Polygon& polygon,
                                                   std::span<const Shape> pieces,
                                                   const Standard& standard) {
    std::vector<double> storage;
    const auto is_kept = [&](const Shape& piece) {
        return box2d_keeps(to_piece(view_of(piece, storage)).vertices, standard);
    };
    if (standard.target != Target::box2d || std::ranges::all_of(pieces, is_kept))
        return std::nullopt;
    const Ring ring = placed(polygon.vertices, polygon.placement);
    const Result<Box2dPieces> cut = cut_for_box2d({&ring, 1}, standard);
    if (!cut || !cut->is_exact) return std::nullopt;
    return tidy_pieces(cut->pieces, {}, standard.y_axis);
}

std::optional<std::vector<Shape>> split(const Polygon& polygon, const Standard& standard,
                                        std::size_t limit) {
    const Result<std::vector<Ring>> rings =
        decompose(polygon.vertices, {.max_vertices = static_cast<int>(limit)});
    if (!rings) return std::nullopt;
    std::vector<Shape> pieces = tidy_pieces(*rings, polygon.placement, standard.y_axis);
    if (pieces.empty()) return std::nullopt;
    return split_for_target(polygon, pieces, standard).value_or(pieces);
}

bool has_same_area(std::span<const Shape> pieces, const Polygon& polygon) {
    const double area = std::abs(signed_area(polygon.vertices));
    double sum = 0;
    for (const Shape& piece : pieces)
        sum += std::abs(signed_area(std::get<Polygon>(piece).vertices));
    return std::abs(sum - area) <= 1e-11 * area;
}

}  // namespace

std::vector<Shape> tidy_pieces(std::span<const Ring> rings, const Placement& placement,
                               YAxis y_axis) {
    std::vector<Shape> pieces;
    for (const Ring& ring : rings) {
        // A cut beside a nearly straight vertex can leave a hair, which has no area to speak of.
        const Outline outline = analyse(ring, placement);
        if (!outline.is_simple()) continue;
        Polygon piece{pick(ring, outline.corners), placement};
        if (y_axis == YAxis::down) std::ranges::reverse(piece.vertices);
        pieces.emplace_back(std::move(piece));
    }
    return pieces;
}

std::optional<std::vector<Shape>> repair(const Shape& shape, RuleSet faults,
                                         const Standard& standard) {
    if (faults.has(Rule::duplicate_shape)) return std::vector<Shape>{};
    const auto& polygon = std::get<Polygon>(shape);
    const Outline outline = analyse(polygon.vertices, polygon.placement);

    std::vector<std::size_t> kept = outline.corners;
    const auto keep = [&](const std::vector<std::size_t>& more) {
        kept.insert(kept.end(), more.begin(), more.end());
    };
    if (!faults.meets({Rule::collinear_vertex, Rule::engine_limit, Rule::vertex_limit}))
        keep(outline.collinear);
    if (!faults.meets({Rule::duplicate_vertex, Rule::vertex_limit})) keep(outline.repeats);
    std::ranges::sort(kept);

    const std::size_t limit = standard.target == Target::box2d
                                  ? std::min(standard.max_vertices, box2d_max_vertices)
                                  : standard.max_vertices;
    if (faults.has(Rule::concave) || (faults.has(Rule::vertex_limit) && kept.size() > limit))
        return split(polygon, standard, limit);

    Polygon mended{pick(polygon.vertices, kept), polygon.placement};
    if (faults.has(Rule::winding)) std::ranges::reverse(mended.vertices);
    return std::vector<Shape>{std::move(mended)};
}

std::optional<std::vector<Shape>> repair_exactly(const Polygon& polygon, RuleSet faults,
                                                 const Standard& standard) {
    std::optional<std::vector<Shape>> tidy = repair(polygon, faults, standard);
    if (!tidy || has_same_area(*tidy, polygon)) return tidy;
    const Result<std::vector<Ring>> rings =
        decompose(polygon.vertices, {.max_vertices = static_cast<int>(standard.max_vertices)});
    if (!rings) return tidy;
    std::vector<Shape> pieces;
    for (const Ring& ring : *rings) {
        std::vector<Shape> piece = tidy_pieces({&ring, 1}, polygon.placement, standard.y_axis);
        if (piece.empty()) continue;
        Polygon whole{ring, polygon.placement};
        if (standard.y_axis == YAxis::down) std::ranges::reverse(whole.vertices);
        if (turns_at_every_vertex(whole)) piece.front() = std::move(whole);
        pieces.push_back(std::move(piece.front()));
    }
    if (pieces.empty()) return tidy;
    return pieces;
}

void box_slivers(std::vector<Shape>& shapes) {
    for (Shape& shape : shapes) {
        const auto* polygon = std::get_if<Polygon>(&shape);
        if (polygon == nullptr || polygon->vertices.size() != 4) continue;
        const Ring& v = polygon->vertices;
        const Ring ends{{v[0].x, v[2].y}, {v[2].x, v[0].y}};
        const Vec2 size{std::abs(v[2].x - v[0].x), std::abs(v[2].y - v[0].y)};
        if (size.x * size.y < sliver_fraction * dot(size, size) &&
            std::ranges::is_permutation(ends, Ring{v[1], v[3]}))
            shape = Box{size, {.offset = (v[0] + v[2]) / 2}};
    }
}

bool turns_at_every_vertex(const Polygon& polygon) {
    const std::vector<Vec2> ring = placed(polygon.vertices, polygon.placement);
    const double hand = signed_area(ring) > 0 ? 1 : -1;
    std::size_t laps = 0;
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const Vec2 in = ring[i] - ring[(i + ring.size() - 1) % ring.size()];
        const Vec2 out = ring[(i + 1) % ring.size()] - ring[i];
        if (hand * cross(in, out) <= 1e-13 * length(ring[i]) * length(in + out)) return false;
        laps += in.y <= 0 && out.y > 0 ? 1 : 0;
    }
    return laps == 1;
}

}  // namespace shapekit
