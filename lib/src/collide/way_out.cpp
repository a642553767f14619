#include "collide/way_out.h"

#include <map>
#include <queue>
#include <ranges>
#include <set>

// The nearest free shift is the nearest point of some obstacle's side or corner, or a point where
// two of those cross. Such points are tried, nearest first. One that proves to be inside an
// obstacle gives way to the points where its side or corner leaves that obstacle, and to the
// obstacle's own nearest points. So only obstacles nearer than the answer are opened.

namespace shapekit::exact {
namespace {

/// A side of an obstacle, or the arc of a round corner.
struct Rim {
    Obstacle owner;
    Vec2 normal;        ///< Zero for an arc.
    double offset = 0;  ///< Of a side along its normal, or the radius of an arc.
    Projection extent;  ///< Of a side, along `perpendicular(normal)`.
    Vec2 center;
    std::array<Vec2, 2> ends;  ///< An arc's first and last normal; zero for a whole circle.

    bool is_arc() const { return normal == Vec2{}; }

    /// Whether a point of the rim's line or circle is between its ends.
    bool spans(Vec2 point, double tolerance) const {
        if (is_arc())
            return cross(ends[0], point - center) >= -tolerance &&
                   cross(point - center, ends[1]) >= -tolerance;
        const double place = cross(normal, point);
        return place >= extent.min - tolerance && place <= extent.max + tolerance;
    }
};

constexpr Vec2 no_crossing = no_bounds.min;

/// Where a circle crosses the line `dot(normal, p) = offset`.
std::array<Vec2, 2> circle_crossings(Vec2 center, double radius, Vec2 normal, double offset) {
    const double height = offset - dot(normal, center);
    if (std::abs(height) > radius) return {no_crossing, no_crossing};
    const Vec2 half = std::sqrt((radius - height) * (radius + height)) * perpendicular(normal);
    return {center + height * normal - half, center + height * normal + half};
}

/// Where the lines or circles of two rims cross, once both are moved out by `margin`.
std::array<Vec2, 2> rim_crossings(const Rim& p, const Rim& q, double margin) {
    if (!p.is_arc() && q.is_arc()) return rim_crossings(q, p, margin);
    const double own = p.offset + margin;
    const double other = q.offset + margin;
    if (!p.is_arc()) {
        const double sine = cross(p.normal, q.normal);
        if (sine == 0) return {no_crossing, no_crossing};
        const double place = (other - own * dot(p.normal, q.normal)) / sine;
        return {own * p.normal + place * perpendicular(p.normal), no_crossing};
    }
    if (!q.is_arc()) return circle_crossings(p.center, own, q.normal, other);
    const double apart = length(q.center - p.center);
    if (apart == 0) return {no_crossing, no_crossing};
    const Vec2 axis = (q.center - p.center) / apart;
    const double chord = (apart + (own - other) * (own + other) / apart) / 2;
    return circle_crossings(p.center, own, axis, dot(axis, p.center) + chord);
}

class WayOutSearch {
public:
    WayOutSearch(Obstacles& obstacles, bool seal, Vec2 preferred)
        : obstacles_(obstacles),
          slack_(obstacles.slack()),
          margin_(seal ? 2 * slack_ : 0),
          preferred_(preferred) {}

    WayOut run(Obstacle first) {
        rims_.reserve(8);
        open(first);
        WayOut way{.last = first};
        while (!leads_.empty()) {
            const Lead lead = leads_.top();
            leads_.pop();
            way = {lead.direction, lead.distance, rims_[lead.rim].owner};
            const std::optional<Rims> cover = cover_of(lead);
            if (!cover) break;
            if (crossed_.emplace(lead.rim, cover->first).second) add_exits(lead, *cover);
        }
        return way;
    }

private:
    /// A point to try.
    struct Lead {
        double rank;
        Vec2 shift;
        Vec2 direction;
        double distance;
        std::size_t rim;

        bool operator<(const Lead& other) const { return rank > other.rank; }
    };
    using Rims =
        std::pair<std::size_t, std::size_t>;  ///< Those of one obstacle: sides, then corners.

    std::span<const Rim> rims_of(Rims range) const {
        return std::span{rims_}.subspan(range.first, range.second - range.first);
    }

    /// Whether `shift` is at most `height` outside an obstacle that is open.
    bool is_within(Rims range, Vec2 shift, double height) const {
        for (const Rim& rim : rims_of(range)) {
            if (rim.is_arc()) return rim.owner.separation(shift) <= height;
            if (dot(rim.normal, shift) - rim.offset > height) return false;
        }
        return true;
    }

    /// An obstacle that the lead is inside. Among overlapping pieces, a few open ones cover most.
    std::optional<Rims> cover_of(const Lead& lead) {
        double least = margin_ - slack_;
        const Obstacle owner = rims_[lead.rim].owner;
        for (const Rims& range : opened_in_turn_ | std::views::reverse | std::views::take(32))
            if (rims_[range.first].owner != owner && is_within(range, lead.shift, least))
                return range;
        std::optional<Obstacle> deepest;
        obstacles_.around(lead.shift, [&](Obstacle obstacle) {
            const double separation = obstacle == owner ? least : obstacle.separation(lead.shift);
            if (separation >= least) return;
            least = separation;
            deepest = obstacle;
        });
        if (!deepest) return std::nullopt;
        if (opened_.size() > 4) obstacles_.build_trees();
        return open(*deepest);
    }

    /// A rim's nearest point, whose direction is exact.
    void add_foot(Vec2 direction, double distance, std::size_t rim) {
        const double rank = std::abs(distance) - 2 * slack_ * dot(direction, preferred_);
        leads_.push({rank, (distance + margin_) * direction, direction, distance, rim});
    }

    /// Any other point, which yields to a foot that is as near but for rounding.
    void add_point(Vec2 shift, std::size_t rim) {
        const double distance = length(shift);
        const Vec2 direction = distance > 0 ? shift / distance : preferred_;
        const double rank = distance + slack_ - 2 * slack_ * dot(direction, preferred_);
        leads_.push({rank, shift, direction, distance, rim});
    }

    void add_side(Obstacle obstacle, const ObstacleFace& face) {
        const Vec2 normal = face.normal();
        const Projection a = outermost(*obstacle.a, -normal, slack_);
        const Projection b = outermost(*obstacle.b, normal, slack_);
        const double offset = obstacle.radius() - face.height_of({});
        const Projection extent{a.min + b.min - 2 * margin_, a.max + b.max + 2 * margin_};
        const std::size_t rim = rims_.size();
        rims_.push_back({obstacle, normal, offset, extent});
        const double place = std::max(extent.min, std::min(0.0, extent.max));
        if (std::abs(place) <= slack_ && offset + margin_ >= 0)
            add_foot(normal, offset, rim);
        else
            add_point((offset + margin_) * normal + place * perpendicular(normal), rim);
    }

    void add_corner(Obstacle obstacle, Vec2 center, std::array<Vec2, 2> ends) {
        const double radius = obstacle.radius();
        const std::size_t rim = rims_.size();
        rims_.push_back({obstacle, {}, radius, {}, center, ends});
        const double apart = length(center);
        const Vec2 direction = apart > slack_ ? -center / apart : preferred_;
        if (!rims_[rim].spans(center + direction, 0))
            for (const Vec2 end : ends) add_point(center + (radius + margin_) * end, rim);
        else if (apart <= radius + margin_)
            add_foot(direction, radius - apart, rim);
        else
            add_point(center + (radius + margin_) * direction, rim);
    }

    void add_corners(Obstacle obstacle) {
        const bool of_b = obstacle.a->is_round();
        const Convex& polygon = of_b ? *obstacle.b : *obstacle.a;
        const Vec2 center = (of_b ? obstacle.a : obstacle.b)->vertices[0];
        const double sign = of_b ? 1 : -1;
        for (std::size_t i = 0; i < polygon.vertices.size(); ++i) {
            const std::size_t next = polygon.after(i);
            std::array<Vec2, 2> ends;
            if (!polygon.is_round())
                ends = {sign * polygon.outward(i), sign * polygon.outward(next)};
            if (is_finite(ends[0] + ends[1]))
                add_corner(obstacle, sign * (polygon.vertices[next] - center), ends);
        }
    }

    Rims open(Obstacle obstacle) {
        const auto [known, is_new] = opened_.try_emplace(obstacle, rims_.size(), 0);
        if (!is_new) return known->second;
        obstacle.for_each_face([&](const ObstacleFace& face) { add_side(obstacle, face); });
        if (obstacle.radius() > 0) add_corners(obstacle);
        known->second.second = rims_.size();
        if (rims_.size() > known->second.first) opened_in_turn_.push_back(known->second);
        return known->second;
    }

    /// Adds the points farther than `lead` where its rim crosses the boundary of `cover`.
    void add_exits(const Lead& lead, Rims cover) {
        const Rim& rim = rims_[lead.rim];
        const double rounding = 16 * slack_;
        const double reached = length(lead.shift) - rounding;
        for (const Rim& other : rims_of(cover)) {
            for (const Vec2 point : rim_crossings(rim, other, margin_)) {
                if (!is_finite(point) || !rim.spans(point, rounding) || length(point) < reached)
                    continue;
                // Moved out, the sides of a sharp corner meet beyond their ends.
                if (other.owner.radius() > 0 ? other.spans(point, rounding)
                                             : is_within(cover, point, rounding))
                    add_point(point, lead.rim);
            }
        }
    }

    Obstacles& obstacles_;
    double slack_;
    double margin_;  ///< How far every rim is moved out.
    Vec2 preferred_;
    std::vector<Rim> rims_;
    std::map<Obstacle, Rims> opened_;
    std::vector<Rims> opened_in_turn_;
    std::set<std::pair<std::size_t, std::size_t>> crossed_;  ///< A rim, and the first of a cover.
    std::priority_queue<Lead> leads_;
};

}  // namespace

WayOut way_out(Obstacles& obstacles, Obstacle first, bool seal, Vec2 preferred) {
    return WayOutSearch(obstacles, seal, preferred).run(first);
}

}  // namespace shapekit::exact
