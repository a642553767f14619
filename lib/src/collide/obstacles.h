#pragma once

#include <compare>

#include "collide/piece_tree.h"

// Rays and sweeps in configuration space. A solid a slides without turning, so its place is one
// point, its *shift*. The shifts at which a piece of a meets a piece of b form a convex obstacle,
// their Minkowski difference, and only the boundary of the union of the obstacles is a surface.
// A ray is an a of one point. Normals here point out of b.

namespace shapekit::exact {

/// The range of `dot(vertex, axis)` over some vertices.
struct Projection {
    double min = std::numeric_limits<double>::infinity();
    double max = -std::numeric_limits<double>::infinity();

    void add(double value) { *this = {std::min(min, value), std::max(max, value)}; }
};

/// Leaves out the radius.
inline Projection project(const Convex& piece, Vec2 axis) {
    Projection all;
    for (const Vec2 vertex : piece.vertices) all.add(dot(vertex, axis));
    return all;
}

/// The range along `perpendicular(outward)` of the side or corner that is farthest `outward`.
inline Projection outermost(const Convex& piece, Vec2 outward, double tolerance) {
    const double level = project(piece, outward).max - tolerance;
    Projection range;
    for (const Vec2 vertex : piece.vertices)
        if (dot(vertex, outward) >= level) range.add(cross(outward, vertex));
    return range;
}

/// A straight side of an obstacle, which lies where `dot(outward, shift) <= offset`.
struct ObstacleFace {
    Vec2 outward;  ///< As long as the edge that it comes from, so that round numbers stay exact.
    double offset = 0;

    Vec2 normal() const { return outward / length(outward); }
    double height_of(Vec2 shift) const { return (dot(outward, shift) - offset) / length(outward); }
};

struct Obstacle {
    const Convex* a = nullptr;
    const Convex* b = nullptr;

    friend auto operator<=>(const Obstacle&, const Obstacle&) = default;

    /// Of its corners. If above 0, one piece or both are circles.
    double radius() const { return a->radius + b->radius; }

    /// The faces before `radius` is added.
    template <class Visit>
    void for_each_face(Visit visit) const {
        const auto edges_of = [&](const Convex& polygon, const Convex& other, double sign) {
            if (polygon.is_round()) return;
            for (std::size_t i = 0; i < polygon.vertices.size(); ++i) {
                const Vec2 outward = Vec2{} - sign * perpendicular(polygon.edge(i));
                if (outward != Vec2{}) visit(ObstacleFace{outward, -clearance(polygon, i, other)});
            }
        };
        edges_of(*b, *a, 1);
        edges_of(*a, *b, -1);
    }

    /// From the polygon, if there is one, to the centre of the circle. Needs a `radius`.
    Gap gap_to_center(Vec2 shift) const;

    /// How far `shift` is outside; negative inside. Beyond a sharp corner it is too low.
    double separation(Vec2 shift) const;
};

/// Every obstacle that two solids make.
class Obstacles {
public:
    /// The pieces are measured from `origin`, and must outlive this.
    Obstacles(std::span<const Convex> a, std::span<const Convex> b, Vec2 origin);

    /// The most by which rounding may have parted two things that were meant to touch.
    double slack() const { return slack_; }

    /// Whether a is so small that it would fit into such a gap.
    bool is_point() const { return is_point_; }

    /// Until this is called, a search tries the bounds of every pair.
    void build_trees();

    /// Visits the obstacles that may be near the line from `shift` to `shift + limit * move`.
    /// `visit` may lower `limit`.
    template <class Visit>
    void along(Vec2 shift, Vec2 move, const double& limit, Visit visit) const {
        const Vec2 pad{64 * slack_, 64 * slack_};
        const auto entry = [&](const Bounds& own, const Bounds& theirs) {
            return first_overlap({own.min + shift - pad, own.max + shift + pad}, move, theirs);
        };
        const auto visit_pair = [&](const Convex& a, const Convex& b) { visit(Obstacle{&a, &b}); };
        if (trees_) return trees_->first.search(trees_->second, limit, entry, visit_pair);
        for (const Convex& a : a_)
            for (const Convex& b : b_)
                if (entry(a.bounds, b.bounds) <= limit) visit_pair(a, b);
    }

    template <class Visit>
    void around(Vec2 shift, Visit visit) const {
        along(shift, {}, 0, visit);
    }

private:
    /// The fraction of `move` at which `a` first overlaps `b`; infinite if it never does.
    static double first_overlap(const Bounds& a, Vec2 move, const Bounds& b) {
        constexpr double never = std::numeric_limits<double>::infinity();
        double opens = 0;
        double closes = never;
        for (double Vec2::* axis : {&Vec2::x, &Vec2::y}) {
            const double near = b.min.*axis - a.max.*axis;
            const double far = b.max.*axis - a.min.*axis;
            if (move.*axis != 0) {
                opens = std::max(opens, std::min(near / move.*axis, far / move.*axis));
                closes = std::min(closes, std::max(near / move.*axis, far / move.*axis));
            } else if (near > 0 || far < 0) {
                return never;
            }
        }
        return opens <= closes ? opens : never;
    }

    std::span<const Convex> a_;
    std::span<const Convex> b_;
    double slack_ = 0;
    bool is_point_ = false;
    std::optional<std::pair<PieceTree, PieceTree>> trees_;
};

}  // namespace shapekit::exact
