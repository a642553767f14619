#include "polygon/triangulate.h"

#include <numeric>

#include "geometry/segment.h"
#include "polygon/delaunay.h"
#include "polygon/predicates.h"

// Points and then walls are inserted in random order, which keeps the expected work near n log n
// whatever the outline (Agarwal, Arge and Yi, 2005). Points are also sorted by place within rounds
// of growing size, so that each is found near the last (Amenta, Choi and Rote, 2003).

namespace shapekit {
namespace {

using Wall = Delaunay::Wall;

constexpr std::size_t most_crossings = 1'000'000;

Vec2 in_exact_range(Vec2 point) {
    return {std::abs(point.x) < least_exact ? 0 : point.x,
            std::abs(point.y) < least_exact ? 0 : point.y};
}

/// Halves `order` across its longer side, over and over.
void sort_by_place(std::span<std::uint32_t> order, std::span<const Vec2> points) {
    if (order.size() < 2) return;
    Bounds bounds = no_bounds;
    for (const std::uint32_t i : order) bounds = merged(bounds, points[i]);
    const bool wide = bounds.max.x - bounds.min.x > bounds.max.y - bounds.min.y;
    const std::size_t half = order.size() / 2;
    std::ranges::nth_element(order, order.begin() + std::ptrdiff_t(half), {}, [&](std::uint32_t i) {
        return std::pair(wide ? points[i].x : points[i].y, i);
    });
    sort_by_place(order.first(half), points);
    sort_by_place(order.subspan(half), points);
}

/// Gives each point's number in `delaunay`.
std::vector<std::uint32_t> add_points(Delaunay& delaunay, std::span<const Vec2> points) {
    std::vector<std::uint32_t> order(points.size());
    std::iota(order.begin(), order.end(), 0U);
    Shuffler{}.shuffle(std::span{order});
    for (std::size_t end = order.size(); end > 16; end /= 4)
        sort_by_place(std::span{order}.first(end).subspan(end / 4), points);
    std::vector<std::uint32_t> numbers(points.size());
    std::vector<Wall> none_erased;
    for (const std::uint32_t i : order) numbers[i] = delaunay.add_point(points[i], none_erased);
    return numbers;
}

/// Where `a` and `b` cross. An end of one that all but touches the other serves instead, so that
/// several edges through one place share one vertex.
Vec2 crossing_of(Wall a, Wall b, std::span<const Vec2> points, double rounding) {
    const std::array ends{points[a.from], points[a.to], points[b.from], points[b.to]};
    std::array<double, 4> gaps{};
    for (std::size_t k = 0; k < 4; ++k)
        gaps[k] = distance_to_segment(ends[k], ends[k < 2 ? 2 : 0], ends[k < 2 ? 3 : 1]);
    const auto nearest = static_cast<std::size_t>(std::ranges::min_element(gaps) - gaps.begin());
    if (gaps[nearest] <= rounding) return ends[nearest];
    const double before = std::abs(cross(ends[3] - ends[2], ends[0] - ends[2]));
    const double after = std::abs(cross(ends[3] - ends[2], ends[1] - ends[2]));
    return in_exact_range(ends[0] + before / (before + after) * (ends[1] - ends[0]));
}

/// `numbers` are those of the walls' ends in `delaunay`.
bool draw_walls(Delaunay& delaunay, std::vector<Wall> walls, std::span<const std::uint32_t> numbers,
                double rounding) {
    Shuffler{}.shuffle(std::span{walls});
    // They are taken from the back. Within a round, each is near the last.
    for (std::size_t rest = walls.size(); rest > 256; rest /= 4)
        std::ranges::sort(std::span{walls}.last(rest).first(rest - rest / 4), {}, &Wall::from);
    for (Wall& wall : walls) wall = {numbers[wall.from], numbers[wall.to]};
    std::size_t crossings = 0;
    while (!walls.empty()) {
        Wall wall = walls.back();
        walls.pop_back();
        const std::optional<Wall> obstacle = delaunay.draw(wall);
        if (!obstacle) continue;
        if (++crossings > most_crossings) return false;
        const Vec2 place = crossing_of(wall, *obstacle, delaunay.mesh().points, rounding);
        if (!is_finite(place)) return false;
        const std::uint32_t middle = delaunay.add_point(place, walls);
        walls.insert(walls.end(), {{middle, wall.to, wall.weight},
                                   {middle, wall.from, -wall.weight},
                                   {middle, obstacle->from, -obstacle->weight},
                                   {middle, obstacle->to, obstacle->weight}});
    }
    return true;
}

}  // namespace

std::optional<Mesh> triangulate(std::span<const Ring> rings, Winding winding) {
    std::vector<Vec2> points;
    std::vector<Wall> walls;
    double reach = least_exact;
    for (const Ring& ring : rings) {
        const auto first = static_cast<std::uint32_t>(points.size());
        for (const Vec2 point : ring) {
            const auto number = static_cast<std::uint32_t>(points.size());
            points.push_back(in_exact_range(point));
            walls.push_back({number, number + 1});
            reach = std::max({reach, std::abs(point.x), std::abs(point.y)});
        }
        if (!ring.empty()) walls.back().to = first;
    }
    Delaunay delaunay(reach, winding);
    const std::vector<std::uint32_t> numbers = add_points(delaunay, points);
    if (!draw_walls(delaunay, std::move(walls), numbers, 4e-15 * reach)) return std::nullopt;
    return delaunay.inside();
}

std::vector<Ring> boundary_of(const Mesh& mesh) {
    std::vector<Ring> rings;
    std::vector<bool> seen(mesh.edge_count());
    for (std::uint32_t first = 0; first < mesh.edge_count(); ++first) {
        if (mesh.twins[first] != Mesh::none || seen[first]) continue;
        Ring& ring = rings.emplace_back();
        for (std::uint32_t edge = first; !seen[edge];) {
            seen[edge] = true;
            ring.push_back(mesh.from(edge));
            edge = Mesh::next(edge);
            while (mesh.twins[edge] != Mesh::none) edge = Mesh::next(mesh.twins[edge]);
        }
    }
    return rings;
}

}  // namespace shapekit
