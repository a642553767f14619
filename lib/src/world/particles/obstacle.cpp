#include "world/particles/obstacle.h"

#include "collide/shape_cast.h"
#include "geometry/piece.h"

namespace shapekit {
namespace {

constexpr double max_slices = 64;

/// The furthest that a point of the piece is from `center`.
double reach_of(const Piece& piece, Vec2 center) {
    double reach = piece.is_circle() ? length(piece.center - center) + piece.radius : 0;
    for (const Vec2 vertex : piece.vertices) reach = std::max(reach, length(vertex - center));
    return reach;
}

}  // namespace

Obstacle::Obstacle(const Stage& stage, BodyIndex body) : body_(body) {
    const RigidState state = stage.engine.state(body);
    const Level level = stage.level(body);
    center_ = state.center;
    angle_ = state.pose.angle;
    rotation_ = Rotation::of(angle_);
    own_center_ = rotation_.inverse()(state.center - state.pose.position);
    elevation_ = level.elevation;
    height_ = level.height;
}

void Obstacle::arrive(const Stage& stage) {
    const RigidState state = stage.engine.state(body_);
    shift_ = state.center - center_;
    turn_ = state.pose.angle - angle_;
    rise_ = stage.level(body_).elevation - elevation_;
}

Rotation Obstacle::rotation(double time) const {
    return time * turn_ == 0 ? rotation_ : Rotation::of(angle_ + time * turn_);
}

Vec2 Obstacle::to_own_plane(Vec2 point, double time) const {
    return rotation(time).inverse()(point - center(time)) + own_center_;
}

Raised Obstacle::to_local(const Raised& point, double time) const {
    return {to_own_plane(point.flat, time), point.up - elevation_ - time * rise_};
}

Bounds Obstacle::swept_bounds(const Piece& piece) const {
    const auto bounds_at = [&](double time) {
        const Rotation turned = rotation(time);
        return bounds_of(piece, turned, center(time) - turned(own_center_));
    };
    const Bounds ends = merged(bounds_at(0), bounds_at(1));
    if (turn_ == 0) return ends;
    return grown(ends, reach_of(piece, own_center_) * std::min(2.0, turn_ * turn_ / 8));
}

// Seen from a turning body the path is a curve, so it is taken as a few straight slices.
std::optional<Strike> Obstacle::sweep_footprint(const Piece& piece, const Trajectory& path,
                                                double from, double to) const {
    int slices = 1;
    if (turn_ != 0) {
        const double turn = std::abs(turn_) * (to - from);
        const double travel = length(path.move.flat - shift_) * (to - from);
        const double distance = length(path.at(from).flat - center(from)) + travel;
        const double bend = turn * (2 * travel + turn * distance) / 8;
        slices +=
            static_cast<int>(std::min(max_slices, std::sqrt(bend / (turning_error * path.radius))));
    }
    const double span = (to - from) / slices;
    Vec2 start = to_own_plane(path.at(from).flat, from);
    for (int slice = 0; slice < slices; ++slice) {
        const double begins = from + slice * span;
        const Vec2 end = to_own_plane(path.at(begins + span).flat, begins + span);
        if (const auto cast = cast_circle(piece, start, end - start, path.radius)) {
            const double time = begins + cast->fraction * span;
            const Vec2 normal = rotation(time)(cast->normal);
            const double approach = turn_ == 0 || span == 0 ? dot(normal, shift_ - path.move.flat)
                                                            : dot(cast->normal, start - end) / span;
            const Strike strike{time, {normal}, cast->depth, approach / path.seconds};
            if (slice + 1 == slices || path.runs_into(strike)) return strike;
        }
        start = end;
    }
    return std::nullopt;
}

std::optional<Strike> Obstacle::sweep(const Piece& piece, const Trajectory& path) const {
    if (height_ == 0) return sweep_footprint(piece, path, path.now, 1);

    // Their heights overlap while the particle is within `reach` of the body's middle.
    const double reach = height_ / 2 + path.radius;
    const double above = path.origin.up - elevation_ - height_ / 2;
    const double climb = path.move.up - rise_;
    double from = path.now;
    double to = 1;
    if (climb != 0) {
        from = std::max(from, -above / climb - reach / std::abs(climb));
        to = std::min(to, -above / climb + reach / std::abs(climb));
    }
    if (from > to || (climb == 0 && std::abs(above) > reach)) return std::nullopt;

    const std::optional<Strike> side = sweep_footprint(piece, path, from, to);
    if (!side) return std::nullopt;
    const double offset = above + side->time * climb;
    const double depth = std::max(0.0, reach - std::abs(offset));
    // The margin lets a particle slide from one top onto another that is level with it.
    if (depth > side->depth + 1e-3 * path.radius) return side;
    const double way = offset < 0 ? -1 : 1;
    return Strike{side->time, {{}, way}, depth, -way * climb / path.seconds};
}

std::optional<Strike> sweep_ground(const Ground& ground, const Trajectory& path) {
    const auto strike_at = [&](double time) {
        const Raised normal = ground.normal(path.at(time).flat);
        return Strike{time, normal, 0, -dot(normal, path.move) / path.seconds};
    };
    Raised lowest = path.at(path.now) - path.radius * upwards;
    const double gap = lowest.up - ground.height(lowest.flat);
    if (gap < 1e-6 * path.radius) {
        if (const Strike strike = strike_at(path.now); path.runs_into(strike)) return strike;
        // It skims the ground. Letting it sink a little keeps a hollow from being endless hits.
        lowest.up += 0.1 * path.radius - gap;
    }
    const double left = 1 - path.now;
    const std::optional<double> fraction = ground.sweep(lowest, left * path.move);
    if (!fraction) return std::nullopt;
    return strike_at(path.now + *fraction * left);
}

}  // namespace shapekit
