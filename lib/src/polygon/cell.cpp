#include "polygon/cell.h"

#include "geometry/vector.h"
#include "polygon/predicates.h"

namespace shapekit {
namespace {

// A little stricter than the rules `sliver` and `collinear-vertex`.
constexpr double sliver_ratio = 0.0102;
constexpr double collinear_ratio = 2e-6;

constexpr double warning_cost = 1.25;

double square(Vec2 v) { return dot(v, v); }

}  // namespace

int CellJudge::turn(Vec2 a, Vec2 b, Vec2 c) const {
    const double area = cross(b - a, c - a);
    const double longest = std::max({square(b - a), square(c - b), square(a - c)});
    if (area * area <= rounding_ * rounding_ * longest) return 0;
    return area > 0 ? 1 : -1;
}

Ring CellJudge::corners(const Cell& cell) const {
    Ring ring;
    for (std::size_t i = 0; i < cell.size(); ++i) {
        const Vec2 before = point(cell[(i + cell.size() - 1) % cell.size()]);
        if (orientation(before, point(cell[i]), point(cell[(i + 1) % cell.size()])) != 0)
            ring.push_back(point(cell[i]));
    }
    // Drops the shallowest corner first: it may be what makes its neighbours look straight.
    while (ring.size() >= 3) {
        std::size_t shallowest = ring.size();
        double least = std::numeric_limits<double>::infinity();
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const Vec2 before = ring[(i + ring.size() - 1) % ring.size()];
            const Vec2 after = ring[(i + 1) % ring.size()];
            const double area = cross(ring[i] - before, after - before);
            if (area >= least || turn(before, ring[i], after) > 0) continue;
            least = area;
            shallowest = i;
        }
        if (shallowest == ring.size()) return ring;
        ring.erase(ring.begin() + std::ptrdiff_t(shallowest));
    }
    return {};
}

double CellJudge::cost(const Cell& cell) const {
    const Ring ring = corners(cell);
    return ring.empty() ? 0 : piece_cost(ring);
}

double CellJudge::piece_cost(std::span<const Vec2> corners) {
    double area = 0;
    double diameter_squared = 0;
    double shallowest_squared = std::numeric_limits<double>::infinity();
    Vec2 before = corners[corners.size() - 2];
    Vec2 corner = corners.back();
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec2 after = corners[i];
        for (std::size_t k = 0; k < i; ++k)
            diameter_squared = std::max(diameter_squared, square(corners[k] - after));
        area += cross(corner - corners[0], after - corners[0]) / 2;
        const double bulge = cross(corner - before, after - before);
        shallowest_squared = std::min(shallowest_squared, bulge * bulge / square(after - before));
        before = corner;
        corner = after;
    }
    const double plumpness = area / diameter_squared / sliver_ratio;
    double cost = plumpness < 1 ? 1.5 + warning_cost - plumpness / 2 : 1 + 0.02 / plumpness;
    if (shallowest_squared < collinear_ratio * collinear_ratio * diameter_squared)
        cost += warning_cost;
    return cost;
}

}  // namespace shapekit
