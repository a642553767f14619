#include "polygon/boundary.h"

#include <algorithm>
#include <queue>

#include "geometry/segment.h"
#include "polygon/triangulate.h"

namespace shapekit {
namespace {

/// Branch and bound over convex cells. The distance to one edge is convex, and so is the mean of
/// the distances to two; so either is greatest at a corner, and neither is below the distance to
/// the whole boundary. The mean is what makes the bound tight along the middle of a slot.
class FarthestSearch {
public:
    FarthestSearch(const Boundary& boundary, double slack) : boundary_(boundary), slack_(slack) {}

    double run(const Mesh& mesh) && {
        // The mesh has points outside the region too, which no triangle uses.
        std::uint32_t guess = 0;
        for (std::uint32_t first = 0; first < mesh.edge_count(); first += 3) {
            Corners corners;
            for (std::uint32_t edge = first; edge < first + 3; ++edge)
                guess = corners.emplace_back(sample(mesh.from(edge), guess)).edge;
            add(std::move(corners));
        }
        while (!open_.empty() && may_improve(open_.top().bound)) {
            const Corners corners = open_.top().corners;
            open_.pop();
            split(corners);
        }
        return farthest_;
    }

private:
    struct Sample {
        Vec2 point;
        std::uint32_t edge = 0;  ///< The nearest.
    };
    using Corners = std::vector<Sample>;

    struct Bounded {
        Corners corners;
        double bound = 0;

        bool operator<(const Bounded& other) const { return bound < other.bound; }
    };

    bool may_improve(double bound) const { return bound > farthest_ * (1 + 1e-6) + slack_; }

    Sample sample(Vec2 point, std::uint32_t guess) {
        const std::uint32_t edge = boundary_.nearest(point, guess);
        farthest_ = std::max(farthest_, boundary_.distance(point, edge));
        return {point, edge};
    }

    double greatest_mean(const Corners& corners, std::uint32_t a, std::uint32_t b) const {
        double most = 0;
        for (const Sample& corner : corners) {
            most = std::max(
                most, boundary_.distance(corner.point, a) + boundary_.distance(corner.point, b));
        }
        return most / 2;
    }

    void add(Corners corners) {
        double bound = std::numeric_limits<double>::infinity();
        for (std::size_t i = 0; i < corners.size(); ++i) {
            for (std::size_t k = 0; k <= i; ++k)
                bound = std::min(bound, greatest_mean(corners, corners[i].edge, corners[k].edge));
        }
        if (may_improve(bound)) open_.push({std::move(corners), bound});
    }

    /// Across the middle of its bounds, so that even a sliver gives two of half the length.
    void split(const Corners& corners) {
        Bounds bounds = no_bounds;
        for (const Sample& corner : corners) bounds = merged(bounds, corner.point);
        const Vec2 size = bounds.max - bounds.min;
        const auto axis = size.x > size.y ? &Vec2::x : &Vec2::y;
        const double middle = bounds.min.*axis + size.*axis / 2;
        if (size.*axis <= slack_ || middle <= bounds.min.*axis || middle >= bounds.max.*axis)
            return;
        Corners low;
        Corners high;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Vec2 from = corners[i].point;
            const Vec2 to = corners[(i + 1) % corners.size()].point;
            if (from.*axis <= middle) low.push_back(corners[i]);
            if (from.*axis >= middle) high.push_back(corners[i]);
            if ((from.*axis - middle) * (to.*axis - middle) >= 0) continue;
            const double part = (middle - from.*axis) / (to.*axis - from.*axis);
            low.push_back(sample(from + part * (to - from), corners[i].edge));
            high.push_back(low.back());
        }
        add(std::move(low));
        add(std::move(high));
    }

    const Boundary& boundary_;
    double slack_;
    double farthest_ = 0;
    std::priority_queue<Bounded> open_;
};

}  // namespace

Boundary::Boundary(std::span<const Ring> rings) {
    std::vector<Aabb> boxes;
    for (const Ring& ring : rings) {
        const std::uint32_t first = size();
        const auto count = static_cast<std::uint32_t>(ring.size());
        for (std::uint32_t i = 0; i < count; ++i) {
            const Vec2 from = ring[i];
            const Vec2 to = ring[(i + 1) % count];
            const Vec2 along = (to - from) / length(to - from);
            edges_.push_back({from, to, along, -perpendicular(along),
                              first + (i + count - 1) % count, first + (i + 1) % count});
            boxes.push_back(aabb_around(merged({from, from}, to)));
        }
    }
    tree_.build(boxes);
}

std::vector<std::uint32_t> Boundary::within(Vec2 point, double reach) const {
    std::vector<std::uint32_t> edges;
    tree_.query(aabb_around({point - Vec2{reach, reach}, point + Vec2{reach, reach}}), edges);
    std::ranges::sort(edges);
    return edges;
}

double Boundary::distance(Vec2 point, std::uint32_t edge) const {
    return distance_to_segment(point, edges_[edge].from, edges_[edge].to);
}

std::uint32_t Boundary::nearest(Vec2 point, std::uint32_t guess) const {
    double least = distance(point, guess);
    // The guess may be far off, and so the search starts well within it.
    for (double reach = least / 256; least > 0; reach *= 4) {
        for (const std::uint32_t edge : within(point, reach)) {
            if (const double apart = distance(point, edge); apart < least) {
                least = apart;
                guess = edge;
            }
        }
        if (least <= reach) break;
    }
    return guess;
}

double farthest_from(const Boundary& boundary, const Region& region, double slack) {
    // A region's edges do not cross, so this cannot fail.
    return FarthestSearch(boundary, slack).run(triangulate(region).value_or(Mesh{}));
}

}  // namespace shapekit
