#include "check/floors.h"

#include <algorithm>
#include <map>
#include <numbers>
#include <optional>
#include <tuple>

#include "geometry/elementary.h"
#include "geometry/vector.h"
#include "polygon/disjoint_sets.h"

namespace shapekit {
namespace {

// In radians.
constexpr double steepest_floor = 0.805;  ///< What the engine stands on, and a little for noise.
constexpr double sharp_turn = 0.5;        ///< A curve's sides turn by less.
constexpr double widest_taper = 0.7;      ///< Less than a slope makes with an upright step.

using Link = Boundary::Link;

/// Positive at a convex corner.
double turn_between(const Link& a, const Link& b) {
    return portable::atan2(cross(a.along, b.along), dot(a.along, b.along));
}

/// How far along a ray, in units of `direction`, it enters the solid through `edge`.
std::optional<double> entry_through(const Link& edge, Vec2 origin, Vec2 direction) {
    const double closing = -dot(direction, edge.normal);
    const double clearance = dot(origin - edge.from, edge.normal);
    if (closing <= 0 || clearance < 0) return std::nullopt;
    const Vec2 hit = origin + clearance / closing * direction;
    if (dot(hit - edge.from, edge.along) < 0 || dot(hit - edge.to, edge.along) > 0)
        return std::nullopt;
    return clearance / closing;
}

/// Looks across from one convex corner.
class CornerSearch {
public:
    CornerSearch(const Floors& floors, std::uint32_t vertex, double width)
        : floors_(floors),
          edges_(floors.edges),
          in_(vertex),
          out_(edges_[vertex].next),
          corner_(edges_[vertex].to),
          width_(width),
          is_sharp_(turn_between(edges_[in_], edges_[out_]) > sharp_turn),
          others_(edges_.within(corner_, width + 2 * floors.noise)) {
        std::erase_if(others_, [&](std::uint32_t edge) { return edge == in_ || edge == out_; });
    }

    std::vector<Narrows> run() && {
        for (const std::uint32_t edge : others_) look_at(edge);
        if (is_sharp_ && floors_.is_floor(in_) != floors_.is_floor(out_)) look_along_floor();
        for (Narrows& each : found_) {
            each.is_in_floor = floors_.is_floor(each.beside) &&
                               std::ranges::count(found_, each.beside, &Narrows::wall) == 0;
        }
        return std::move(found_);
    }

private:
    /// The nearest edge through which a ray enters the solid within `reach`, and how far that is.
    std::optional<std::pair<double, std::uint32_t>> cast(Vec2 origin, Vec2 direction,
                                                         double reach) const {
        std::optional<std::pair<double, std::uint32_t>> first;
        for (const std::uint32_t edge : others_) {
            const std::optional<double> at = entry_through(edges_[edge], origin, direction);
            if (!at || *at >= reach) continue;
            reach = *at;
            first = {*at, edge};
        }
        return first;
    }

    /// The point of the edge, or its end, that is nearer to the corner than the outline around it.
    std::optional<Vec2> foot_on(const Link& edge) const {
        const double along = dot(corner_ - edge.from, edge.along);
        if (along < 0) return std::nullopt;
        if (dot(corner_ - edge.to, edge.along) <= 0) {
            if (dot(corner_ - edge.from, edge.normal) <= 0) return std::nullopt;
            return edge.from + along * edge.along;
        }
        const Link& next = edges_[edge.next];
        if (cross(edge.along, next.along) <= 0 || dot(corner_ - edge.to, next.along) >= 0)
            return std::nullopt;
        return edge.to;
    }

    /// Of an edge and the next, the one that faces more in `direction`.
    std::uint32_t facing(std::uint32_t edge, Vec2 direction) const {
        const std::uint32_t next = edges_[edge].next;
        return dot(edges_[next].normal - edges_[edge].normal, direction) > 0 ? next : edge;
    }

    /// A bottleneck lies between the corner's normals. Past a sharp corner, a crack may also taper.
    void look_at(std::uint32_t edge) {
        const Vec2 foot = foot_on(edges_[edge]).value_or(corner_);
        const double apart = length(foot - corner_);
        if (apart <= 0 || apart >= width_) return;
        const Vec2 way = (foot - corner_) / apart;
        const double slack = is_sharp_ ? portable::sin(widest_taper) : 1e-9;
        const std::uint32_t wall = facing(in_, way);
        if (dot(way, edges_[in_].along) < -slack || dot(way, edges_[out_].along) > slack ||
            dot(way, edges_[wall].normal) <= 0 || cast(corner_, way, apart - floors_.noise))
            return;
        add(foot, wall, foot == edges_[edge].to ? facing(edge, -way) : edge);
    }

    /// A notch with leaning walls is a crack too, if the floor is broken for so short a way.
    void look_along_floor() {
        const bool ends_here = floors_.is_floor(in_);
        const Link& floor = edges_[ends_here ? in_ : out_];
        const Vec2 way = ends_here ? floor.along : -floor.along;
        const double depth = 2 * floors_.noise;
        // Leaning walls are nearer below the floor than at it.
        const auto hit = cast(corner_ - depth * floor.normal, way, width_ - 2 * depth);
        if (hit && !floors_.is_floor(hit->second))
            add(corner_ + hit->first * way, ends_here ? out_ : in_, hit->second);
    }

    void add(Vec2 across, std::uint32_t wall, std::uint32_t opposite) {
        found_.push_back({corner_, across, in_, wall, wall == in_ ? out_ : in_, opposite});
    }

    const Floors& floors_;
    const Boundary& edges_;
    std::uint32_t in_;
    std::uint32_t out_;
    Vec2 corner_;
    double width_;
    bool is_sharp_;
    std::vector<std::uint32_t> others_;
    std::vector<Narrows> found_;
};

/// Joins the narrows that have the same `key`.
void join_alike(DisjointSets& sets, std::span<const Narrows> narrows, const auto& key) {
    std::map<decltype(key(Narrows{})), std::uint32_t> firsts;
    for (std::uint32_t i = 0; i < narrows.size(); ++i)
        sets.join(i, firsts.try_emplace(key(narrows[i]), i).first->second);
}

/// Joins the narrows that are nearer to each other than they are wide.
void join_close(DisjointSets& sets, std::span<const Narrows> narrows) {
    std::vector<Aabb> boxes;
    for (const Narrows& each : narrows) {
        const Vec2 reach = Vec2{1, 1} * each.width();
        boxes.push_back(aabb_around({each.middle() - reach, each.middle() + reach}));
    }
    BoxTree tree;
    tree.build(boxes);
    for (std::uint32_t i = 0; i < narrows.size(); ++i) {
        std::vector<std::uint32_t> others;
        tree.query(boxes[i], others);
        for (const std::uint32_t k : others) {
            if (2 * length(narrows[i].middle() - narrows[k].middle()) <
                narrows[i].width() + narrows[k].width())
                sets.join(i, k);
        }
    }
}

/// The edges after the floor `first` that stop what slides along it, up to the next floor. Empty if
/// there are none, or if they lead further than a step of this height could.
std::vector<std::uint32_t> riser_after(const Floors& floors, std::uint32_t first, double height) {
    const Boundary& edges = floors.edges;
    std::vector<std::uint32_t> riser;
    double turn = 0;
    for (std::uint32_t at = edges[first].next; at != first; at = edges[at].next) {
        turn += turn_between(edges[edges[at].previous], edges[at]);
        // On the steepest floors, a riser that is square to them could itself be stood on.
        const bool goes_on =
            std::abs(turn) <= steepest_floor || length(edges[at].to - edges[at].from) >= height;
        if (floors.is_floor(at) && goes_on)
            return std::abs(turn) < std::numbers::pi ? riser : std::vector<std::uint32_t>{};
        if (length(edges[at].to - edges[first].to) > 2 * height) break;
        riser.push_back(at);
    }
    return {};
}

/// Its height is taken upright or square to the floor, whichever is more.
FloorStep step_over(const Floors& floors, std::vector<std::uint32_t> riser) {
    const Boundary& edges = floors.edges;
    const Link& before = edges[edges[riser.front()].previous];
    const Link& after = edges[edges[riser.back()].next];
    Ring points{before.to};
    for (const std::uint32_t edge : riser) points.push_back(edges[edge].to);
    FloorStep step{.riser = std::move(riser)};
    for (const Vec2 up : {floors.up, before.normal}) {
        const auto height_of = [&](Vec2 point) { return dot(point, up); };
        const auto ends = std::ranges::minmax_element(points, {}, height_of);
        const Vec2 low = *ends.min;
        const Vec2 high = *ends.max;
        if (dot(high - low, up) <= step.height) continue;
        step.height = dot(high - low, up);
        step.top = high;
        step.below = dot(after.from - before.to, up) > 0
                         ? before.to - 4 * floors.noise * before.along
                         : after.from + 4 * floors.noise * after.along;
    }
    return step;
}

/// From the floor at a crack's mouth up to the one on the other side, if there is one.
std::optional<FloorStep> step_across(const Floors& floors, const Narrows& mouth) {
    const Link& wall = floors.edges[mouth.opposite];
    const bool runs_up = mouth.beside == mouth.vertex;
    if (!mouth.is_in_floor || !floors.is_floor(runs_up ? wall.next : wall.previous))
        return std::nullopt;
    const Vec2 top = runs_up ? wall.to : wall.from;
    return FloorStep{top, mouth.corner, dot(top - mouth.corner, floors.edges[mouth.beside].normal)};
}

}  // namespace

bool Floors::is_floor(std::uint32_t edge) const {
    return dot(edges[edge].normal, up) >= portable::cos(steepest_floor);
}

std::vector<Narrows> find_narrows(const Floors& floors, double width) {
    std::vector<Narrows> narrows;
    for (std::uint32_t edge = 0; edge < floors.edges.size(); ++edge) {
        if (cross(floors.edges[edge].along, floors.edges[floors.edges[edge].next].along) <= 0)
            continue;
        std::ranges::move(CornerSearch(floors, edge, width).run(), std::back_inserter(narrows));
    }
    return narrows;
}

std::vector<Narrows> mouths_of(const Floors& floors, std::vector<Narrows> narrows) {
    // The first of a set speaks for it: one in a floor, and then the narrowest or the highest.
    std::ranges::stable_sort(narrows, {}, [&](const Narrows& each) {
        return std::tuple{!each.is_in_floor, std::round(each.width() / (8 * floors.noise)),
                          -dot(each.middle(), floors.up)};
    });
    DisjointSets openings(narrows.size());
    join_alike(openings, narrows, [](const Narrows& each) {
        return edge_key(std::min(each.wall, each.opposite), std::max(each.wall, each.opposite));
    });
    join_close(openings, narrows);
    DisjointSets cracks = openings;
    join_alike(cracks, narrows, [](const Narrows& each) { return each.vertex; });

    std::vector<Narrows> mouths;
    for (std::uint32_t i = 0; i < narrows.size(); ++i) {
        if ((narrows[i].is_in_floor ? openings : cracks).find(i) == i) mouths.push_back(narrows[i]);
    }
    return mouths;
}

std::vector<FloorStep> find_steps(const Floors& floors, double height,
                                  std::span<const Narrows> mouths) {
    std::vector<FloorStep> steps;
    for (std::uint32_t edge = 0; edge < floors.edges.size(); ++edge) {
        if (!floors.is_floor(edge)) continue;
        if (std::vector<std::uint32_t> riser = riser_after(floors, edge, height); !riser.empty())
            steps.push_back(step_over(floors, std::move(riser)));
    }
    for (const Narrows& mouth : mouths) {
        if (std::optional<FloorStep> step = step_across(floors, mouth))
            steps.push_back(*std::move(step));
    }
    std::erase_if(steps, [&](const FloorStep& step) {
        return step.height <= 2 * floors.noise || step.height >= height - 2 * floors.noise;
    });
    return steps;
}

}  // namespace shapekit
