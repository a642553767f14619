#include "check/box2d_fit.h"

#include <algorithm>
#include <array>
#include <optional>

#include "check/box2d_limits.h"
#include "geometry/piece.h"
#include "polygon/region.h"
#include "polygon/ring.h"

// Box2D drops a vertex that is all but in line with its neighbours, so a fine curve cannot be the
// side of one piece. It can be the rim of a fan, in which each such vertex lies on a spoke.

namespace shapekit {
namespace {

/// How an outline is smoothed before it is cut, in `box2d_least_width`s.
struct Smoothing {
    double shortest_edge = 0;
    double flattest_dent = 0;
    double flattest_corner = 0;
};

constexpr auto smoothings =
    std::to_array<Smoothing>({{0, 0, 0}, {1, 0.02, 0.02}, {1, 0.25, 0.1}, {2, 0.5, 0.5}});

/// Drops vertices, never two neighbours at once, and gives the area that this moves.
double smooth_once(Ring& ring, const Smoothing& how, double width) {
    const std::size_t size = ring.size();
    const auto area = [&](std::size_t i) { return std::abs(corner_area(ring, i)); };
    const auto is_spare = [&](std::size_t i) {
        const double height = corner_height(ring, i) / width;
        const auto gives_way_to = [&](std::size_t other) {
            return length(ring[other] - ring[i]) < how.shortest_edge * width &&
                   area(i) <= area(other);
        };
        return (height > -how.flattest_dent && height < how.flattest_corner) ||
               gives_way_to((i + 1) % size) || gives_way_to((i + size - 1) % size);
    };
    Ring kept;
    double moved = 0;
    std::vector<bool> is_dropped(size);
    for (std::size_t i = 0; i < size; ++i) {
        is_dropped[i] = kept.size() + size - i > 3 && !is_dropped[(i + size - 1) % size] &&
                        !is_dropped[(i + 1) % size] && is_spare(i);
        if (is_dropped[i]) moved += area(i);
        if (!is_dropped[i]) kept.push_back(ring[i]);
    }
    ring = std::move(kept);
    return moved;
}

/// The least rectangle along the ring's longest edge that holds it and is `width` each way.
Ring widened(const Ring& ring, double width) {
    Vec2 along;
    for (std::size_t i = 0; i < ring.size(); ++i) {
        const Vec2 edge = ring[(i + 1) % ring.size()] - ring[i];
        if (length(edge) > length(along)) along = edge;
    }
    const Rotation turn{along.x / length(along), along.y / length(along)};
    Bounds bounds = no_bounds;
    for (const Vec2 vertex : ring) bounds = merged(bounds, turn.inverse()(vertex - ring[0]));
    const Vec2 size = bounds.max - bounds.min;
    const Vec2 half = Vec2{std::max(size.x, width), std::max(size.y, width)} / 2;
    Ring corners{-half, {half.x, -half.y}, half, {-half.x, half.y}};
    for (Vec2& corner : corners) corner = ring[0] + turn(bounds.min + size / 2 + corner);
    return corners;
}

/// One way of mending the convex cells of a region.
class Box2dCut {
public:
    Box2dCut(std::vector<Ring> cells, const Standard& standard)
        : standard_(standard), width_(box2d_least_width / standard.target_scale) {
        for (const Ring& cell : cells) add(cell);
        if (pieces.empty() && !cells.empty())
            pieces.push_back(widened(
                std::ranges::max(cells, {}, [](const Ring& cell) { return signed_area(cell); }),
                width_));
    }

    std::vector<Ring> pieces;
    double spoilt = 0;  ///< The area that they gain or lose.
    bool lost_detail = false;

private:
    bool keeps(const Ring& ring) const { return box2d_keeps(ring, standard_); }

    /// Wedges about `hub`, each along as much of `rim` as it can be. Nothing if an edge has none.
    std::vector<Ring> fan(Vec2 hub, std::span<const Vec2> rim) const {
        std::vector<Ring> wedges;
        for (std::size_t first = 0; first + 1 < rim.size();) {
            const std::span<const Vec2> arc =
                rim.subspan(first, std::min(rim.size() - first, box2d_max_vertices - 1));
            Ring wedge{hub};
            wedge.insert(wedge.end(), arc.begin(), arc.end());
            while (wedge.size() > 2 && !keeps(wedge)) wedge.pop_back();
            if (wedge.size() == 2) return {};
            first += wedge.size() - 2;
            wedges.push_back(std::move(wedge));
        }
        return wedges;
    }

    /// The fewest wedges about a vertex or about the middle.
    std::vector<Ring> best_fan(Ring cell) const {
        std::ranges::rotate(cell,
                            cell.begin() + static_cast<std::ptrdiff_t>(flattest_corner(cell)));
        const Vec2 middle = measure(CheckedPieces::compound({Piece{cell}})).centroid;
        Ring rim = cell;
        rim.push_back(cell.front());
        std::vector<Ring> best = fan(middle, rim);
        for (std::size_t i = 0; i < std::min(cell.size(), box2d_max_vertices); ++i) {
            std::vector<Ring> wedges = fan(cell.front(), std::span(cell).subspan(1));
            if (!wedges.empty() && (best.empty() || wedges.size() < best.size()))
                best = std::move(wedges);
            std::ranges::rotate(cell, cell.begin() + 1);
        }
        return best;
    }

    void add(const Ring& cell) {
        double trimmed = 0;
        for (Ring rest = cell; rest.size() >= 3; trimmed += drop_flattest_corner(rest)) {
            std::vector<Ring> parts = keeps(rest) ? std::vector<Ring>{rest} : best_fan(rest);
            if (parts.empty()) continue;
            std::ranges::move(parts, std::back_inserter(pieces));
            spoilt += trimmed;
            return;
        }
        lost_detail = true;
        Ring box = widened(cell, width_);
        const bool is_long = length(box[1] - box[0]) > 4 * width_;
        spoilt += is_long ? signed_area(box) - signed_area(cell) : signed_area(cell);
        if (is_long) pieces.push_back(std::move(box));
    }

    const Standard& standard_;
    double width_;
};

}  // namespace

bool box2d_keeps(std::span<const Vec2> ring, const Standard& standard) {
    if (ring.size() < 3 || ring.size() > standard.max_vertices ||
        corner_height(ring, flattest_corner(ring)) <= 0)
        return false;
    Ring in_meters(ring.begin(), ring.end());
    for (Vec2& vertex : in_meters) vertex = standard.target_scale * vertex;
    return !box2d_objection(in_meters);
}

Result<Box2dPieces> cut_for_box2d(std::span<const Ring> rings, const Standard& standard) {
    constexpr double crack_weight = 4;  // A crack or a bump is worse than a smoother outline.
    constexpr double noticed_share = 0.02;
    Standard strict = standard;
    strict.target_scale *= 0.99;  // Leaves room for rounding, when the pieces are moved.
    const double width = box2d_least_width / standard.target_scale;
    const auto limit = static_cast<int>(std::min(standard.max_vertices, box2d_max_vertices));
    Box2dPieces best;
    std::optional<std::pair<double, std::size_t>> least_cost;
    for (const Smoothing& smoothing : smoothings) {
        std::vector<Ring> outline(rings.begin(), rings.end());
        double moved = 0;
        for (Ring& ring : outline) {
            for (std::size_t size = 0; size != ring.size();) {
                size = ring.size();
                moved += smooth_once(ring, smoothing, width);
            }
        }
        bool is_clean = false;
        for (const int cell_vertices : {limit, greatest_max_vertices}) {
            Result<std::vector<Ring>> cells = decompose(outline, {.max_vertices = cell_vertices});
            if (!cells) return cells.error();
            const auto is_kept = [&](const Ring& cell) { return box2d_keeps(cell, strict); };
            if (!least_cost && std::ranges::all_of(*cells, is_kept))
                return Box2dPieces{*std::move(cells)};
            Box2dCut cut(*std::move(cells), strict);
            const std::pair cost{moved + crack_weight * cut.spoilt, cut.pieces.size()};
            if (cut.pieces.empty() || (least_cost && *least_cost <= cost)) continue;
            is_clean = cut.spoilt == 0;
            least_cost = cost;
            const bool is_marred = moved + cut.spoilt > noticed_share * area_of(cut.pieces);
            best = {std::move(cut.pieces), cost.first == 0, cut.lost_detail || is_marred};
        }
        if (is_clean) break;
    }
    return best;
}

}  // namespace shapekit
