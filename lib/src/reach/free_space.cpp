#include "reach/free_space.h"

#include <array>
#include <numbers>

#include "dynamics/surface.h"
#include "geometry/piece.h"

namespace shapekit::reach {
namespace {

/// In metres. A wider piece stands for a floor without end, as Godot's world boundary does.
constexpr double widest_piece = 15'000;

/// Andrew's monotone chain.
std::vector<Vec2> hull_around(std::vector<Vec2> points) {
    std::ranges::sort(points, {}, [](Vec2 point) { return std::pair(point.x, point.y); });
    std::vector<Vec2> hull;
    for (int half = 0; half < 2; ++half) {
        const std::size_t first = hull.size();
        for (const Vec2 point : points) {
            while (hull.size() > first + 1 &&
                   cross(hull.back() - hull[hull.size() - 2], point - hull.back()) <= 0)
                hull.pop_back();
            hull.push_back(point);
        }
        hull.pop_back();
        std::ranges::reverse(points);
    }
    return hull;
}

Bounds box_of(std::span<const Vec2> points) {
    Bounds box = no_bounds;
    for (const Vec2 point : points) box = merged(box, point);
    return box;
}

}  // namespace

FreeSpace::FreeSpace(const Stage& stage) : zones(stage.targets.size()), stage_(stage) {
    for (const Piece& piece : stage.player.shape.pieces()) {
        if (surface_of(stage.player, piece.shape).sensor) continue;
        const std::vector<Vec2> corners = corners_of(piece, {{}, stage.player.pose.angle});
        hull_.insert(hull_.end(), corners.begin(), corners.end());
    }
    hull_ = hull_around(std::move(hull_));
    player = box_of(hull_);
    width = player.max.x - player.min.x;
    slop = std::clamp(0.005 * stage.settings.units_per_meter, 0.002 * width, 0.02 * width);

    stage.for_each_static([&](BodyId id, const BodySettings& body) {
        const auto role = stage.roles.find(id);
        for (const Piece& piece : body.shape.pieces())
            add(body, piece, role == stage.roles.end() ? nullptr : &role->second);
    });
    const Vec2 start = stage.to_frame(stage.player.pose.position);
    limits = Stretch::at(start.x);
    bottom = start.y;
    std::vector<Aabb> boxes;
    boxes.reserve(blockers_.size());
    for (const Blocker& blocker : blockers_) {
        const auto [min, max] = blocker.bounds;
        const Vec2 margin = (blocker.margin + slop) * Vec2{1, 1};
        boxes.push_back(aabb_around({min - margin, max + margin}));
        bottom = std::min(bottom, min.y);
        if (max.x - min.x < widest_piece * stage.settings.units_per_meter)
            limits = limits | Stretch{min.x, max.x};
    }
    limits = limits.padded(2 * (stage.jump_length + width));
    bottom -= player.max.y - player.min.y;
    tree_.build(boxes);
    outlines_.resize(blockers_.size());
}

/// A circle has 16, of which four are on the axes.
std::vector<Vec2> FreeSpace::corners_of(const Piece& piece, const Pose& pose) const {
    const Rotation turn = Rotation::of(pose.angle);
    const auto placed = [&](Vec2 point) { return stage_.to_frame(pose.position + turn(point)); };
    std::vector<Vec2> corners(piece.is_circle() ? 16 : piece.vertices.size());
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const double angle = std::numbers::pi / 8 * static_cast<double>(i);
        corners[i] = piece.is_circle()
                         ? placed(piece.center) + Rotation::of(angle)({piece.radius, 0})
                         : placed(piece.vertices[i]);
    }
    return corners;
}

void FreeSpace::add(const BodySettings& body, const Piece& piece, const BodyRole* role) {
    using Effect = Blocker::Effect;
    const Surface material = surface_of(body, piece.shape);
    const Rotation turn = Rotation::of(body.pose.angle);
    const Bounds own = box_of(corners_of(piece, body.pose));
    Blocker blocker{.piece = &piece,
                    .pose = body.pose,
                    .bounds = {own.min - player.max, own.max - player.min},
                    .side = stage_.to_frame(turn(material.one_way)),
                    .belt = stage_.to_frame(turn(material.velocity)).x};
    const auto add_as = [&](Effect effect, double margin) {
        blocker.effect = effect;
        blocker.margin = margin;
        blockers_.push_back(blocker);
    };
    if (role != nullptr && role->target && (material.sensor || !role->sensors_only)) {
        blocker.target = *role->target;
        zones[blocker.target].push_back(static_cast<std::uint32_t>(blockers_.size()));
        add_as(Effect::target, material.sensor ? 0 : 3 * slop);  // Past the room that walls get.
    }
    if (!can_collide(stage_.player.filter, body.filter)) return;
    if (role != nullptr && !role->target) {
        add_as(Effect::hazard, slop);
    } else if (!material.sensor && !material.is_one_way()) {
        add_as(Effect::solid, 0);
    } else if (!material.sensor) {
        add_as(blocker.side.y > length(blocker.side) / 2 ? Effect::ledge : Effect::gate, 0);
    }
}

void FreeSpace::near(Stretch xs, Stretch ys, std::vector<std::uint32_t>& found) const {
    found.clear();
    tree_.query(aabb_around({{xs.lo, ys.lo}, {xs.hi, ys.hi}}), found);
}

std::span<const Vec2> FreeSpace::outline(std::uint32_t blocker) const {
    LazyOutline& lazy = outlines_[blocker];
    std::call_once(lazy.made, [&] {
        std::vector<Vec2> differences;
        for (const Vec2 corner : corners_of(*blockers_[blocker].piece, blockers_[blocker].pose))
            for (const Vec2 own : hull_) differences.push_back(corner - own);
        lazy.points = hull_around(std::move(differences));
    });
    return lazy.points;
}

Stretch FreeSpace::extent(std::uint32_t blocker, Stretch ys) const {
    const std::span<const Vec2> points = outline(blocker);
    Stretch xs;
    Vec2 from = points.back();
    for (const Vec2 to : points) {
        if (ys.contains(to.y)) xs = xs | Stretch::at(to.x);
        for (const double y : {ys.lo, ys.hi}) {
            if ((from.y < y) != (to.y < y))
                xs = xs | Stretch::at(from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x));
        }
        from = to;
    }
    return xs;
}

std::optional<OutlinePoint> FreeSpace::surface(std::uint32_t blocker, double x, bool top) const {
    const std::span<const Vec2> points = outline(blocker);
    Vec2 from = points.back();
    for (const Vec2 to : points) {
        const Vec2 edge = to - from;
        if (edge.x != 0 && (top ? Stretch{to.x, from.x} : Stretch{from.x, to.x}).contains(x))
            return OutlinePoint{from + (x - from.x) / edge.x * edge,
                                perpendicular(edge) / -length(edge)};
        from = to;
    }
    return std::nullopt;
}

std::optional<double> FreeSpace::belt_under(Vec2 at) const {
    // A player that is free to turn may stand well above or below where its hull would.
    std::vector<std::uint32_t> found;
    near(Stretch::at(at.x), Stretch::at(at.y).padded(length(player.max - player.min) / 2), found);
    std::optional<double> belt;
    double least = endless;
    for (const std::uint32_t each : found) {
        const auto top = surface(each, at.x, true);
        if (!top || blockers_[each].effect == Blocker::Effect::target) continue;
        if (std::abs(top->at.y - at.y) >= least) continue;
        least = std::abs(top->at.y - at.y);
        belt = blockers_[each].belt * top->normal.y * top->normal.y;
    }
    return belt;
}

}  // namespace shapekit::reach
