#include "dynamics/center_path.h"

namespace shapekit {
namespace {

/// The plane through which a straight move enters a piece whose centre is the origin.
struct Entry {
    Vec2 normal;
    double distance;  ///< Of the start from the plane; negative inside.
};

std::optional<Entry> enter_circle(Vec2 start, Vec2 move, double radius) {
    const double toward = -dot(start, move);
    if (toward <= 0) return std::nullopt;
    const double outside = dot(start, start) - radius * radius;
    if (outside <= 0) return Entry{start / length(start), length(start) - radius};
    const double spare = toward * toward - dot(move, move) * outside;
    if (spare <= 0) return std::nullopt;
    const double time = (toward - std::sqrt(spare)) / dot(move, move);
    if (time > 1) return std::nullopt;
    const Vec2 normal = (start + time * move) / radius;
    return Entry{normal, dot(normal, start) - radius};
}

std::optional<Entry> enter_polygon(Vec2 start, Vec2 move, std::span<const Corner> corners) {
    Entry entry{{}, -std::numeric_limits<double>::infinity()};
    double enter = 0;
    double leave = 1;
    for (const Corner& corner : corners) {
        const Vec2 normal{corner.normal_x, corner.normal_y};
        const double distance = dot(normal, start - Vec2{corner.x, corner.y});
        const double closing = -dot(normal, move);
        if (distance > 0 && distance >= closing) return std::nullopt;
        if (closing < 0) leave = std::min(leave, distance / closing);
        if (distance > 0 ? distance > enter * closing : distance > entry.distance) {
            if (distance > 0) enter = distance / closing;
            entry = {normal, distance};
        }
    }
    if (enter > leave || dot(entry.normal, move) >= 0) return std::nullopt;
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
    const Twist& shift = bodies.shift[slot];
    const CenterPath path{piece, bodies.place[slot].value(), shift.at({})};
    if (center.x == 0 && center.y == 0) return path;
    const Vec2 arm = bodies.turn[slot].rotation()({center.x, center.y});
    return {piece, path.start + arm, path.move + Rotation::of(shift.angle)(arm) - arm};
}

std::optional<Intrusion> intrusion(const Bodies& bodies, const CenterPath& path,
                                   const CenterPath& other) {
    const PieceInfo& about = bodies.pieces[other.piece];
    const double outer = bodies.shapes[other.piece].center.outer;
    const Vec2 start = path.start - other.start;
    const Vec2 end = start + path.move - other.move;
    if (!comes_near(start, end - start, outer)) return std::nullopt;

    // The move is seen from the other piece, which turns, unless it turns too far for a chord.
    const double angle = bodies.shift[about.slot].angle;
    const Rotation turn = Rotation::of(about.corners > 0 && std::abs(angle) < 0.5 ? angle : 0);
    const Rotation frame = bodies.turn[about.slot].rotation();
    const Vec2 from = frame.inverse()(start);
    const Vec2 move = frame.inverse()(turn.inverse()(end)) - from;
    const auto corners = std::span(bodies.hulls.corners).subspan(about.first_corner, about.corners);
    const std::optional<Entry> entry =
        corners.empty() ? enter_circle(from, move, outer) : enter_polygon(from, move, corners);
    if (!entry) return std::nullopt;
    const double clearance =
        std::min<double>(bodies.shapes[path.piece].size.inner, entry->distance);
    return Intrusion{turn(frame(entry->normal)),
                     clearance - entry->distance - dot(entry->normal, move)};
}

}  // namespace shapekit
