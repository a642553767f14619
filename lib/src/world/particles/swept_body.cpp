#include "world/particles/swept_body.h"

#include "collide/ledges.h"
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

SweptBody::SweptBody(const Space& space, BodyIndex body) : body_(body) {
    const RigidState state = space.engine.state(body);
    const VerticalState vertical = space.vertical_of(body);
    center_ = state.center;
    angle_ = state.pose.angle;
    rotation_ = Rotation::of(angle_);
    local_center_ = rotation_.inverse()(state.center - state.pose.position);
    elevation_ = vertical.elevation;
    height_ = vertical.height;
}

void SweptBody::record_end(const Space& space) {
    const RigidState state = space.engine.state(body_);
    delta_position_ = state.center - center_;
    delta_angle_ = state.pose.angle - angle_;
    delta_elevation_ = space.vertical_of(body_).elevation - elevation_;
}

Rotation SweptBody::rotation(double time) const {
    return time * delta_angle_ == 0 ? rotation_ : Rotation::of(angle_ + time * delta_angle_);
}

SweptBody SweptBody::held_at(double time) const {
    SweptBody held = *this;
    held.center_ = center(time);
    held.angle_ += time * delta_angle_;
    held.rotation_ = rotation(time);
    held.elevation_ += time * delta_elevation_;
    held.delta_position_ = {};
    held.delta_angle_ = 0;
    held.delta_elevation_ = 0;
    return held;
}

Vec2 SweptBody::to_local_xy(Vec2 point, double time) const {
    return rotation(time).inverse()(point - center(time)) + local_center_;
}

MapVec3 SweptBody::to_local(const MapVec3& point, double time) const {
    return {to_local_xy(point.xy, time), point.z - elevation_ - time * delta_elevation_};
}

Bounds SweptBody::swept_bounds(const Piece& piece) const {
    const auto bounds_at = [&](double time) {
        const Rotation turned = rotation(time);
        return bounds_of(piece, turned, center(time) - turned(local_center_));
    };
    const Bounds ends = merged(bounds_at(0), bounds_at(1));
    if (delta_angle_ == 0) return ends;
    // An arc of radius r and angle a strays from its chord by r (1 - cos(a / 2)) <= r a^2 / 8.
    return grown(ends,
                 reach_of(piece, local_center_) * std::min(2.0, delta_angle_ * delta_angle_ / 8));
}

// In a turning body's frame the path is a curve, up to `bend` from its chord. Cut into k straight
// slices it is within bend / k^2 of them, and k is chosen to make that `turning_error`.
std::optional<SweepHit> SweptBody::sweep_footprint(const Piece& piece, const Trajectory& path,
                                                   double from, double to) const {
    int slices = 1;
    if (delta_angle_ != 0) {
        const double turn = std::abs(delta_angle_) * (to - from);
        const double travel = length(path.move.xy - delta_position_) * (to - from);
        const double distance = length(path.at(from).xy - center(from)) + travel;
        const double bend = turn * (2 * travel + turn * distance) / 8;
        slices +=
            static_cast<int>(std::min(max_slices, std::sqrt(bend / (turning_error * path.radius))));
    }
    const double span = (to - from) / slices;
    Vec2 start = to_local_xy(path.at(from).xy, from);
    for (int slice = 0; slice < slices; ++slice) {
        const double begins = from + slice * span;
        const Vec2 end = to_local_xy(path.at(begins + span).xy, begins + span);
        if (const auto cast = cast_circle(piece, start, end - start, path.radius)) {
            const double time = begins + cast->fraction * span;
            const Vec2 normal = rotation(time)(cast->normal);
            const double approach = delta_angle_ == 0 || span == 0
                                        ? dot(normal, delta_position_ - path.move.xy)
                                        : dot(cast->normal, start - end) / span;
            const SweepHit hit{time, {normal}, cast->depth, approach / path.seconds};
            if (slice + 1 == slices || path.runs_into(hit)) return hit;
        }
        start = end;
    }
    return std::nullopt;
}

std::optional<SweepHit> SweptBody::sweep(const Piece& piece, const Trajectory& path) const {
    if (height_ == 0) return sweep_footprint(piece, path, path.now, 1);

    // Their heights overlap while the particle is within `reach` of the body's middle.
    const double reach = height_ / 2 + path.radius;
    const double above = path.origin.z - elevation_ - height_ / 2;
    const double climb = path.move.z - delta_elevation_;
    double from = path.now;
    double to = 1;
    if (climb != 0) {
        from = std::max(from, -above / climb - reach / std::abs(climb));
        to = std::min(to, -above / climb + reach / std::abs(climb));
    }
    if (from > to || (climb == 0 && std::abs(above) > reach)) return std::nullopt;

    const std::optional<SweepHit> side = sweep_footprint(piece, path, from, to);
    if (!side) return std::nullopt;
    const double offset = above + side->time * climb;
    const double depth = std::max(0.0, reach - std::abs(offset));
    // The margin lets a particle slide from one top onto another that is level with it.
    if (depth > side->depth + 1e-3 * path.radius) return side;
    const double sign = offset < 0 ? -1 : 1;
    return SweepHit{side->time, {{}, sign}, depth, -sign * climb / path.seconds};
}

double SweptBody::height_over(const Piece& piece, Vec2 side, Vec2 point, double radius,
                              double time) const {
    const Vec2 local = to_local_xy(point, time);
    double height = -std::numeric_limits<double>::infinity();
    exact::any_ledge(exact::convex_of(piece), side / length(side), local,
                     [&](const exact::Ledge& ledge) {
                         height = std::max(height, ledge.height_of({{&local, 1}, radius}));
                         return false;
                     });
    return height;
}

bool SweptBody::is_from_side(const Piece& piece, Vec2 side, const Trajectory& path,
                             const SweepHit& hit) const {
    const double tolerance = ledge_tolerance * path.radius;
    if (hit.normal.z != 0) return hit.depth <= tolerance;
    return dot(hit.normal.xy, rotation(hit.time)(side)) > 0 &&
           height_over(piece, side, path.at(path.now).xy, path.radius, path.now) >= -tolerance;
}

double SweptBody::distance_to(const Piece& piece, Vec2 point, double time) const {
    const exact::Convex convex = exact::convex_of(piece);
    return exact::gap_to_point(convex, to_local_xy(point, time)).distance - convex.radius;
}

std::optional<SweepHit> sweep_ground(const Ground& ground, const Trajectory& path) {
    const auto hit_at = [&](double time) {
        const MapVec3 normal = ground.normal(path.at(time).xy);
        return SweepHit{time, normal, 0, -dot(normal, path.move) / path.seconds};
    };
    MapVec3 lowest = path.at(path.now) - path.radius * unit_z;
    const double gap = lowest.z - ground.height(lowest.xy);
    if (gap < 1e-6 * path.radius) {
        if (const SweepHit hit = hit_at(path.now); path.runs_into(hit)) return hit;
        // It skims the ground. Letting it sink a little keeps a hollow from being endless hits.
        lowest.z += 0.1 * path.radius - gap;
    }
    const double left = 1 - path.now;
    const std::optional<double> fraction = ground.sweep(lowest, left * path.move);
    if (!fraction) return std::nullopt;
    return hit_at(path.now + *fraction * left);
}

}  // namespace shapekit
