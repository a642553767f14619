#include "collide/first_touch.h"

#include <tuple>

#include "collide/shape_cast.h"
#include "collide/way_out.h"

// The pieces say when the solids meet, but the piece that is met first may be met on a buried face.
// So the normal comes from all the obstacles that touch at that moment. Each has a cone of normals
// there: one normal on a side, a fan of them at a corner. A normal of the union is in every cone.

namespace shapekit::exact {
namespace {

// Both in units of `Obstacles::slack`.
constexpr double touch_reach = 4;    ///< An obstacle or a face this near is touched.
constexpr double corner_reach = 32;  ///< A touch this near to a corner is at the corner.

/// When a shift that is outside `obstacle` reaches it. To pass within `slack` is to reach it.
std::optional<double> time_to_touch(Obstacle obstacle, Vec2 move, double slack) {
    const double squared = dot(move, move);
    if (std::isnormal(squared)) {
        const double speed = std::sqrt(squared);
        const Vec2 left = perpendicular(move);
        const Projection a = project(*obstacle.a, left);
        const Projection b = project(*obstacle.b, left);
        const double miss = std::max(b.min - a.max, a.min - b.max) / speed - obstacle.radius();
        if (miss > slack) return std::nullopt;
        if (miss >= -slack) {
            const double sign = b.min - a.max > a.min - b.max ? 1 : -1;
            const Projection own = outermost(*obstacle.a, sign * left, slack * speed);
            const Projection theirs = outermost(*obstacle.b, -sign * left, slack * speed);
            const double time = (sign > 0 ? theirs.min + own.min : -theirs.max - own.max) / squared;
            if (time >= 0 && time <= 1) return time;
        }
    }
    if (obstacle.radius() > 0) {
        const std::optional<Impact> impact = impact_between(*obstacle.a, move, *obstacle.b);
        return impact ? std::optional{impact->fraction} : std::nullopt;
    }
    CastInterval within;
    obstacle.for_each_face(
        [&](const ObstacleFace& face) { within.clip(-face.offset, -dot(face.outward, move)); });
    return within.empty() ? std::nullopt : std::optional{std::max(0.0, within.enter)};
}

/// How far a is inside `obstacle` before it moves, if it is at least within `slack` of it.
std::optional<double> depth_at_start(Obstacle obstacle, double slack) {
    const Bounds& own = obstacle.a->bounds;
    const Vec2 pad{slack, slack};
    if (!overlaps({own.min - pad, own.max + pad}, obstacle.b->bounds)) return std::nullopt;
    const double separation = obstacle.separation({});
    if (separation > slack) return std::nullopt;
    if (separation > 0 && obstacle.radius() == 0) {
        const Gap gap = obstacle.a->is_round() ? obstacle.gap_to_center({})
                                               : gap_between(*obstacle.a, *obstacle.b);
        if (gap.distance > slack) return std::nullopt;
    }
    return -separation;
}

/// A measure of the turn from `from` to `to` that rises from -2 to 2 as the angle does from -pi to
/// pi, and like it gains the same amount, 2, in every half turn. Both are unit vectors.
double pseudo_angle(Vec2 from, Vec2 to) {
    const double x = dot(from, to);
    const double y = cross(from, to);
    return std::copysign(1 - x / (std::abs(x) + std::abs(y)), y);
}

/// One edge of a cone of normals.
struct ConeEdge {
    double angle = 0;  ///< A `pseudo_angle` from the free side; it may run past a half turn.
    Vec2 normal;
};

struct NormalCone {
    ConeEdge low;
    ConeEdge high;

    void widen(double angle) {
        low.angle -= angle;
        high.angle += angle;
    }
};

/// The obstacles around one shift on the boundary of their union.
class TouchSite {
public:
    /// `shift` is on the boundary of `first`.
    TouchSite(const Obstacles& obstacles, Obstacle first, Vec2 shift)
        : tolerance_(touch_reach * obstacles.slack()), shift_(shift), first_(first) {
        obstacles.around(shift, [&](Obstacle obstacle) {
            if (obstacle != first) others_.push_back(obstacle);
        });
        snap_to_corner(corner_reach * obstacles.slack());
        std::erase_if(others_,
                      [&](Obstacle other) { return other.separation(shift_) > tolerance_; });
        std::ranges::sort(others_);
    }

    /// `free` points roughly away from the solid. At a true corner, inner or outer, it is the
    /// normal of the side that is turned more towards `preferred`.
    Vec2 normal(Vec2 free, Vec2 preferred) const {
        NormalCone shared = cone_of(first_, free);
        for (const Obstacle other : others_) {
            NormalCone cone = cone_of(other, free);
            // A buried face is touched only if it leaves a corner at a fine angle to the surface.
            if (!at_corner_ && other.radius() == 0) cone.widen(2 * tolerance_ / corner_distance_);
            if (cone.low.angle > shared.low.angle) shared.low = cone.low;
            if (cone.high.angle < shared.high.angle) shared.high = cone.high;
        }
        const bool low = dot(shared.low.normal, preferred) >= dot(shared.high.normal, preferred);
        return low ? shared.low.normal : shared.high.normal;
    }

    /// The middle of the first unbroken stretch along which the solids touch with this normal, and
    /// a pair that touches there.
    std::pair<Vec2, Obstacle> middle(Vec2 normal) const {
        Stretch whole = stretch_of(first_, normal);
        Obstacle pair = first_;
        if (!others_.empty()) {
            std::vector<Stretch> all;
            if (whole.touches) all.push_back(whole);
            for (const Obstacle other : others_)
                if (const Stretch part = stretch_of(other, normal); part.touches)
                    all.push_back(part);
            if (!all.empty()) std::tie(whole, pair) = joined(all);
        }
        return {whole.level * normal + (whole.from + whole.to) / 2 * perpendicular(normal), pair};
    }

private:
    /// Where two pieces touch: a range along `perpendicular(normal)`, at a level along `normal`.
    struct Stretch {
        Obstacle pair;
        double level;
        double from;
        double to;
        bool touches;
    };

    /// Near a corner but not at it, rounding would decide which of its faces are touched.
    void snap_to_corner(double reach) {
        Vec2 corner;
        double nearest = std::numeric_limits<double>::infinity();
        const auto try_corners = [&](Obstacle obstacle) {
            if (obstacle.radius() > 0) return;
            for (const Vec2 a : obstacle.a->vertices) {
                for (const Vec2 b : obstacle.b->vertices) {
                    const double squared = dot(b - a - shift_, b - a - shift_);
                    if (squared > nearest) continue;
                    nearest = squared;
                    corner = b - a;
                }
            }
        };
        try_corners(first_);
        std::ranges::for_each(others_, try_corners);
        corner_distance_ = std::sqrt(nearest);
        at_corner_ = corner_distance_ <= reach;
        if (at_corner_) shift_ = corner;
    }

    NormalCone cone_of(Obstacle obstacle, Vec2 free) const {
        if (obstacle.radius() > 0) return round_cone(obstacle, free);
        Vec2 outward = free;
        double most = -std::numeric_limits<double>::infinity();
        obstacle.for_each_face([&](const ObstacleFace& face) {
            const double height = face.height_of(shift_);
            if (height <= most) return;
            most = height;
            outward = face.outward;
        });
        if (at_corner_) return corner_cone(obstacle, free, std::min(most, 0.0) - tolerance_);
        const Vec2 normal = outward / length(outward);
        const ConeEdge edge{pseudo_angle(free, normal), normal};
        return {edge, edge};
    }

    /// Of the faces that `shift_` is at least `level` above.
    NormalCone corner_cone(Obstacle obstacle, Vec2 free, double level) const {
        std::vector<ConeEdge> edges;
        obstacle.for_each_face([&](const ObstacleFace& face) {
            if (face.height_of(shift_) >= level)
                edges.push_back({pseudo_angle(free, face.normal()), face.normal()});
        });
        if (edges.empty()) return {{-4, free}, {4, free}};
        // A cone is less than half a turn wide, so each edge is that near to the one most in front.
        const double front =
            std::ranges::min(edges, {}, [](const ConeEdge& e) { return std::abs(e.angle); }).angle;
        for (ConeEdge& edge : edges) edge.angle = front + std::remainder(edge.angle - front, 4);
        const auto [low, high] = std::ranges::minmax(edges, {}, &ConeEdge::angle);
        return {low, high};
    }

    /// An arc stays within the tolerance of a tangent over some angle, and so yields to a side.
    NormalCone round_cone(Obstacle obstacle, Vec2 free) const {
        const Gap gap = obstacle.gap_to_center(shift_);
        const bool a_is_round = obstacle.a->is_round();
        const Vec2 normal = a_is_round ? gap.normal : Vec2{} - gap.normal;
        const ConeEdge edge{pseudo_angle(free, normal), normal};
        NormalCone cone{edge, edge};
        const std::span<const Vec2> corners = (a_is_round ? obstacle.b : obstacle.a)->vertices;
        if (std::ranges::find(corners, gap.on_a) != corners.end())
            cone.widen(2 * std::sqrt(tolerance_ / obstacle.radius()));
        return cone;
    }

    Stretch stretch_of(Obstacle pair, Vec2 normal) const {
        const double level = project(*pair.b, normal).max + pair.b->radius;
        const double underside =
            project(*pair.a, normal).min + dot(normal, shift_) - pair.a->radius;
        const Projection own = outermost(*pair.a, -normal, tolerance_);
        const Projection theirs = outermost(*pair.b, normal, tolerance_);
        double from = cross(normal, shift_) - own.max;
        double to = cross(normal, shift_) - own.min;
        if (pair.b->is_round()) {
            from = to = theirs.min;
        } else if (!pair.a->is_round()) {
            from = std::max(from, theirs.min);
            to = std::min(to, theirs.max);
        }
        const bool touches =
            std::abs(underside - level) <= 2 * tolerance_ && from <= to + tolerance_;
        return {pair, level, from, to, touches};
    }

    std::pair<Stretch, Obstacle> joined(const std::vector<Stretch>& parts) const {
        Stretch whole = std::ranges::min(parts, {}, &Stretch::from);
        const auto covers = [&](const Stretch& part, double place) {
            return std::abs(part.level - whole.level) <= 2 * tolerance_ &&
                   part.from <= place + tolerance_ && part.to >= place - tolerance_;
        };
        std::vector<Stretch> ordered = parts;
        std::ranges::sort(ordered, {}, &Stretch::from);
        for (const Stretch& part : ordered)
            if (covers(part, whole.to)) whole.to = std::max(whole.to, part.to);
        for (const Stretch& part : parts)
            if (covers(part, (whole.from + whole.to) / 2)) return {whole, part.pair};
        return {whole, whole.pair};
    }

    double tolerance_;
    Vec2 shift_;
    double corner_distance_ = 0;
    bool at_corner_ = false;
    Obstacle first_;
    std::vector<Obstacle> others_;
};

/// For solids that touch before the move, most deeply in `deepest`.
FirstTouch touch_at_start(Obstacles& obstacles, Obstacle deepest, double depth, Vec2 back) {
    // A shape with area cannot enter a seam, but it can slide in a slot that it just fits.
    const bool rests = !obstacles.is_point() && depth <= touch_reach * obstacles.slack();
    // Turned, so that it also chooses between two ways that are square to the move.
    const Vec2 preferred = Rotation{12.0 / 13, 5.0 / 13}(back);
    const WayOut way = way_out(obstacles, deepest, rests || obstacles.is_point(), preferred);
    const bool is_deep = !rests && way.distance > corner_reach * obstacles.slack();
    if (is_deep && obstacles.is_point())
        return {0, deepest.a->vertices[0], way.direction, deepest, way.distance};

    const Vec2 shift = rests ? Vec2{} : way.distance * way.direction;
    const TouchSite site(obstacles, rests ? deepest : way.last, shift);
    const Vec2 normal = site.normal(way.direction, preferred);
    const auto [point, pair] = site.middle(normal);
    if (is_deep) return {0, point - shift / 2, way.direction, deepest, way.distance};
    return {0, point, normal, pair};
}

}  // namespace

std::optional<FirstTouch> first_touch(Obstacles& obstacles, Vec2 move) {
    const double slack = obstacles.slack();
    Obstacle first;
    double fraction = 1;
    std::optional<double> depth;
    obstacles.along({}, move, fraction, [&](Obstacle obstacle) {
        if (const std::optional<double> sunk = depth_at_start(obstacle, slack)) {
            if (depth && std::tuple(-*depth, first) < std::tuple(-*sunk, obstacle)) return;
            std::tie(first, fraction, depth) = std::tuple(obstacle, 0, sunk);
        } else if (!depth) {
            const std::optional<double> time = time_to_touch(obstacle, move, slack);
            if (time &&
                (first.a == nullptr || std::tuple(*time, obstacle) < std::tuple(fraction, first)))
                std::tie(first, fraction) = std::tuple(obstacle, *time);
        }
    });
    if (first.a == nullptr) return std::nullopt;

    const Vec2 back = std::isnormal(dot(move, move)) ? -move / length(move) : Vec2{0, 1};
    if (depth) return touch_at_start(obstacles, first, *depth, back);
    const TouchSite site(obstacles, first, fraction * move);
    // Turned a little, so that rounding does not choose between two sides that are met equally.
    const Vec2 normal = site.normal(back, back + perpendicular(back) / 1024);
    if (obstacles.is_point())
        return FirstTouch{fraction, first.a->vertices[0] + fraction * move, normal, first};
    const auto [point, pair] = site.middle(normal);
    return FirstTouch{fraction, point, normal, pair};
}

}  // namespace shapekit::exact
