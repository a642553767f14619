#include "polygon/seamless_union.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "base/hash.h"
#include "collide/box_tree.h"
#include "geometry/piece.h"
#include "geometry/segment.h"

// The edges that are left after cancelling wind around each point as often as polygons cover it.
// Those that only overlap in part, or that fell into different cells, are cut at each other's ends
// and cancel in a second round. Each patch is then filled, and the patches are united.

namespace shapekit {
namespace {

struct PatchEdge {
    std::uint32_t patch = 0;
    std::uint32_t from = 0;
    std::uint32_t to = 0;

    friend auto operator<=>(const PatchEdge&, const PatchEdge&) = default;
};

/// Finds the points that are near a line, and lets one stand for those that are near each other.
class PointIndex {
public:
    PointIndex(std::span<const Vec2> points, double tolerance)
        : points_(points), tolerance_(tolerance), leaders_(points.size()) {
        std::vector<Aabb> boxes;
        for (const Vec2 point : points) boxes.push_back(box_around(point, point));
        tree_.build(boxes);
        for (std::uint32_t i = 0; i < points.size(); ++i) {
            leaders_[i] = i;
            for (const std::uint32_t other : near(i, i)) {
                if (other < leaders_[i] && leaders_[other] == other) leaders_[i] = other;
            }
        }
    }

    /// The leaders that lie along an edge, in order, from that of its start to that of its end.
    std::vector<std::uint32_t> path(std::uint32_t from, std::uint32_t to) const {
        from = leaders_[from];
        to = leaders_[to];
        if (from == to) return {};
        std::vector<std::uint32_t> stops = near(from, to);
        std::erase_if(stops,
                      [&](std::uint32_t i) { return leaders_[i] != i || i == from || i == to; });
        std::ranges::sort(stops, {}, [&](std::uint32_t i) {
            return std::pair(dot(points_[i] - points_[from], points_[to] - points_[from]), i);
        });
        stops.insert(stops.begin(), from);
        stops.push_back(to);
        return stops;
    }

private:
    /// From the first point, since single precision is coarse far away.
    Aabb box_around(Vec2 a, Vec2 b) const {
        a -= points_.front();
        b -= points_.front();
        const Bounds box = merged(Bounds{a, a}, b);
        const Vec2 margin{tolerance_, tolerance_};
        return aabb_around({box.min - margin, box.max + margin});
    }

    std::vector<std::uint32_t> near(std::uint32_t from, std::uint32_t to) const {
        std::vector<std::uint32_t> found;
        tree_.query(box_around(points_[from], points_[to]), found);
        std::erase_if(found, [&](std::uint32_t i) {
            return distance_to_segment(points_[i], points_[from], points_[to]) > tolerance_;
        });
        return found;
    }

    std::span<const Vec2> points_;
    double tolerance_;
    std::vector<std::uint32_t> leaders_;
    BoxTree tree_;
};

/// The second round. Gives the edges in order, each with its patch's name.
std::vector<PatchEdge> cancel_overlaps(std::span<const PatchEdge> edges, const PointIndex& index,
                                       DisjointSets& patches) {
    std::vector<PatchEdge> parts;
    for (const PatchEdge& edge : edges) {
        const std::vector<std::uint32_t> stops = index.path(edge.from, edge.to);
        for (std::size_t i = 1; i < stops.size(); ++i)
            parts.push_back({edge.patch, stops[i - 1], stops[i]});
    }
    std::ranges::sort(parts, {}, [](const PatchEdge& part) {
        return std::tuple(std::min(part.from, part.to), std::max(part.from, part.to), part);
    });
    std::vector<PatchEdge> left;
    for (const PatchEdge& part : parts) {
        if (left.empty() || left.back().from != part.to || left.back().to != part.from) {
            left.push_back(part);
        } else {
            patches.join(left.back().patch, part.patch);
            left.pop_back();
        }
    }
    for (PatchEdge& edge : left) edge.patch = patches.find(edge.patch);
    std::ranges::sort(left);
    return left;
}

/// `edges` are in order, and as many of them leave each point as reach it.
std::vector<Ring> rings_of(std::span<const PatchEdge> edges, std::span<const Vec2> points) {
    std::vector<Ring> rings;
    std::vector<bool> used(edges.size());
    for (std::size_t first = 0; first < edges.size(); ++first) {
        if (used[first]) continue;
        Ring& ring = rings.emplace_back();
        for (std::size_t at = first;;) {
            used[at] = true;
            ring.push_back(points[edges[at].from]);
            if (edges[at].to == edges[first].from) break;
            at = static_cast<std::size_t>(
                std::ranges::lower_bound(edges, edges[at].to, {}, &PatchEdge::from) -
                edges.begin());
            while (used[at]) ++at;
        }
    }
    return rings;
}

/// Near regions first, so that what is hidden is gone before it can cross much.
std::optional<Region> union_by_place(std::vector<Region> regions) {
    std::vector<Aabb> boxes;
    boxes.reserve(regions.size());
    for (const Region& region : regions) boxes.push_back(aabb_around(bounds_of(region)));
    BoxTree tree;
    tree.build(boxes);
    std::vector<Region> ordered;
    for (const std::uint32_t i : tree.items()) ordered.push_back(std::move(regions[i]));
    return union_of(ordered);
}

}  // namespace

std::size_t SeamlessUnion::Hash::operator()(const Ends& ends) const {
    return hash_bytes(std::as_bytes(std::span(ends)));
}

void SeamlessUnion::add(std::span<const Vec2> ring) {
    const auto cell_of = [&](Vec2 point) {
        return Cell{std::llround(point.x / tolerance_), std::llround(point.y / tolerance_)};
    };
    const std::uint32_t polygon = patches_.add();
    const std::int32_t hand = signed_area(ring) < 0 ? -1 : 1;
    for (std::size_t i = 0; i < ring.size(); ++i) {
        std::array points{ring[i], ring[(i + 1) % ring.size()]};
        Ends ends{cell_of(points[0]), cell_of(points[1])};
        if (ends[0] == ends[1]) continue;
        const bool is_reversed = ends[1] < ends[0];
        if (is_reversed) {
            std::swap(ends[0], ends[1]);
            std::swap(points[0], points[1]);
        }
        const auto entry = open_.try_emplace(ends, OpenEdge{points, polygon}).first;
        patches_.join(entry->second.polygon, polygon);
        entry->second.count += is_reversed ? -hand : hand;
        if (entry->second.count == 0) open_.erase(entry);
    }
}

std::optional<Region> SeamlessUnion::finish() && {
    if (open_.empty()) return Region{};
    std::vector<std::pair<Ends, OpenEdge>> open(open_.begin(), open_.end());
    open_ = {};
    std::ranges::sort(open, {}, &std::pair<Ends, OpenEdge>::first);
    std::vector<Vec2> points;
    std::map<Cell, std::uint32_t> numbers;
    const auto number_of = [&](const Cell& cell, Vec2 point) {
        const auto [entry, is_new] = numbers.try_emplace(cell, points.size());
        if (is_new) points.push_back(point);
        return entry->second;
    };
    std::vector<PatchEdge> edges;
    for (const auto& [ends, edge] : open) {
        PatchEdge one{edge.polygon, number_of(ends[0], edge.points[0]),
                      number_of(ends[1], edge.points[1])};
        if (edge.count < 0) std::swap(one.from, one.to);
        edges.insert(edges.end(), static_cast<std::size_t>(std::abs(edge.count)), one);
    }
    edges = cancel_overlaps(edges, PointIndex(points, 2 * tolerance_), patches_);

    std::vector<Region> regions;
    for (auto first = edges.begin(); first != edges.end();) {
        const auto end = std::ranges::upper_bound(edges, first->patch, {}, &PatchEdge::patch);
        std::optional<Region> region = region_of(rings_of({first, end}, points), Winding::nonzero);
        if (!region) return std::nullopt;
        if (!region->empty()) regions.push_back(*std::move(region));
        first = end;
    }
    return regions.empty() ? Region{} : union_by_place(std::move(regions));
}

void straighten(Ring& ring, double tolerance) {
    const auto bend = [&](const Vec2& vertex) {
        const auto i = static_cast<std::size_t>(&vertex - ring.data());
        return distance_to_segment(vertex, ring[(i + ring.size() - 1) % ring.size()],
                                   ring[(i + 1) % ring.size()]);
    };
    std::ranges::rotate(ring, std::ranges::max_element(ring, {}, bend));
    ring.push_back(ring.front());
    std::size_t kept = 0;
    for (const Vec2 point : ring) {
        if (kept > 1 && distance_to_segment(ring[kept - 1], ring[kept - 2], point) <= tolerance)
            --kept;
        ring[kept++] = point;
    }
    ring.resize(kept - 1);
}

}  // namespace shapekit
