#include "polygon/region.h"

#include <numbers>

#include "geometry/piece.h"
#include "polygon/triangulate.h"

namespace shapekit {

std::optional<Region> region_of(std::span<const Ring> rings, Winding winding) {
    const std::optional<Mesh> mesh = triangulate(rings, winding);
    if (!mesh) return std::nullopt;
    return boundary_of(*mesh);
}

std::optional<Region> union_of(std::span<const Region> regions) {
    if (regions.size() == 1) return regions.front();
    // A few at a time, or else the edges hidden in a deep pile would all cross each other.
    constexpr std::size_t at_once = 16;
    const std::size_t step = (regions.size() + at_once - 1) / at_once;
    std::vector<Ring> rings;
    for (std::size_t first = 0; first < regions.size(); first += step) {
        std::optional<Region> part =
            union_of(regions.subspan(first, std::min(step, regions.size() - first)));
        if (!part) return std::nullopt;
        std::ranges::move(*part, std::back_inserter(rings));
    }
    return region_of(rings, Winding::nonzero);
}

double area_of(const Region& region) {
    double area = 0;
    for (const Ring& ring : region) area += signed_area(ring);
    return area;
}

Bounds bounds_of(std::span<const Ring> rings) {
    Bounds bounds = no_bounds;
    for (const Ring& ring : rings)
        for (const Vec2 point : ring) bounds = merged(bounds, point);
    return bounds;
}

Ring ring_of_equal_area(const Piece& circle, int sides) {
    const double step = 2 * std::numbers::pi / sides;
    const Rotation turn = Rotation::of(step);
    Vec2 spoke{circle.radius * std::sqrt(step / turn.sin), 0};
    Ring ring;
    for (int i = 0; i < sides; ++i, spoke = turn(spoke)) ring.push_back(circle.center + spoke);
    return ring;
}

void start_at_least_vertex(Ring& ring) {
    std::ranges::rotate(ring, std::ranges::min_element(ring, comes_first));
}

}  // namespace shapekit
