#include "dynamics/continuous/center_path.h"

#include "collide/shape_cast.h"

namespace shapekit {
namespace {

/// The plane through which a straight move enters a piece whose centre is the origin.
struct EntryPlane {
    Vec2 normal;
    double distance;  ///< Of the start from the plane; negative inside.
};

std::optional<EntryPlane> enter_circle(Vec2 start, Vec2 move, double radius) {
    const std::optional<double> time = time_to_reach(start, move, radius);
    if (!time || *time > 1) return std::nullopt;
    const Vec2 there = start + *time * move;
    const Vec2 normal = there / length(there);
    return EntryPlane{normal, dot(normal, start) - radius};
}

/// From inside, it is the nearest face.
std::optional<EntryPlane> enter_polygon(Vec2 start, Vec2 move, std::span<const Corner> corners) {
    EntryPlane entry{{}, -std::numeric_limits<double>::infinity()};
    CastInterval inside;
    for (const Corner& corner : corners) {
        const Vec2 normal{corner.normal_x, corner.normal_y};
        const double distance = dot(normal, start - Vec2{corner.x, corner.y});
        const bool latest = inside.clip(distance, -dot(normal, move));
        if (distance > 0 ? latest : distance > entry.distance) entry = {normal, distance};
    }
    if (inside.empty() || dot(entry.normal, move) >= 0) return std::nullopt;
    return entry;
}

/// A quick test: whether the move comes within `radius` of the origin.
bool comes_near(Vec2 start, Vec2 move, double radius) {
    const double time = std::clamp(-dot(start, move) / (dot(move, move) + 1e-300), 0.0, 1.0);
    const Vec2 nearest = start + time * move;
    return dot(nearest, nearest) < radius * radius;
}

}  // namespace

CenterPath CenterPath::of(const Bodies& bodies, PieceIndex piece) {
    const Slot slot = bodies.pieces[piece].slot;
    const auto& center = bodies.shapes[piece].center;
    const Twist& delta = bodies.delta_position[slot];
    const CenterPath path{piece, bodies.position[slot].value(), delta.at({})};
    if (center.x == 0 && center.y == 0) return path;
    const Vec2 arm = bodies.rotation[slot].value()({center.x, center.y});
    return {piece, path.start + arm, path.move + Rotation::of(delta.angle)(arm) - arm};
}

std::optional<Intrusion> intrusion(const Bodies& bodies, const CenterPath& path,
                                   const CenterPath& other) {
    const PieceInfo& about = bodies.pieces[other.piece];
    const double outer = bodies.shapes[other.piece].center.outer;
    const Vec2 start = path.start - other.start;
    const Vec2 end = start + path.move - other.move;
    if (!comes_near(start, end - start, outer)) return std::nullopt;

    // The move is seen from the other piece, which turns, unless it turns too far for a chord.
    const double angle = bodies.delta_position[about.slot].angle;
    const Rotation turn = Rotation::of(about.corners > 0 && std::abs(angle) < 0.5 ? angle : 0);
    const Rotation frame = bodies.rotation[about.slot].value();
    const Vec2 from = frame.inverse()(start);
    const Vec2 move = frame.inverse()(turn.inverse()(end)) - from;
    const auto corners = bodies.corners_of(other.piece);
    const std::optional<EntryPlane> entry =
        corners.empty() ? enter_circle(from, move, outer) : enter_polygon(from, move, corners);
    if (!entry) return std::nullopt;
    const double clearance =
        std::min<double>(bodies.shapes[path.piece].size.inner, entry->distance);
    return Intrusion{turn(frame(entry->normal)),
                     clearance - entry->distance - dot(entry->normal, move)};
}

}  // namespace shapekit
