#include "dynamics/tunnel_guard.h"

#include <algorithm>

namespace shapekit {
namespace {

/// Where a piece's centre was at the start of the step, and how it moved.
struct Path {
    PieceIndex piece;
    Vec2 start;
    Vec2 move;
};

Path path_of(const Bodies& bodies, PieceIndex piece) {
    const Slot slot = bodies.pieces[piece].slot;
    const auto& center = bodies.shapes[piece].center;
    const Twist& shift = bodies.shift[slot];
    Path path{piece, bodies.place[slot].value(), shift.at({})};
    if (center.x == 0 && center.y == 0) return path;
    const Vec2 arm = bodies.turn[slot].rotation()({center.x, center.y});
    return {piece, path.start + arm, path.move + Rotation::of(shift.angle)(arm) - arm};
}

/// Where a path from outside enters a piece whose centre is the origin.
struct Entry {
    Vec2 normal;
    double distance;  ///< From the start of the path to the surface, along the normal.
};

std::optional<Entry> enter_circle(const Path& path, double radius) {
    const double travel = dot(path.move, path.move);
    const double outside = dot(path.start, path.start) - radius * radius;
    const double toward = -dot(path.start, path.move);
    const double spare = toward * toward - travel * outside;
    if (outside <= 0 || toward <= 0 || spare <= 0) return std::nullopt;
    const double time = (toward - std::sqrt(spare)) / travel;
    if (time > 1) return std::nullopt;
    const Vec2 normal = (path.start + time * path.move) / radius;
    return Entry{normal, dot(normal, path.start) - radius};
}

std::optional<Entry> enter_polygon(const Path& path, std::span<const Corner> corners) {
    std::optional<Entry> entry;
    double enter = 0;
    double leave = 1;
    for (const Corner& corner : corners) {
        const Vec2 normal{corner.normal_x, corner.normal_y};
        const double distance = dot(normal, path.start - Vec2{corner.x, corner.y});
        const double closing = -dot(normal, path.move);
        if (distance > 0 && distance >= closing) return std::nullopt;
        if (closing < 0) leave = std::min(leave, distance / closing);
        if (distance > 0 && distance > enter * closing) {
            enter = distance / closing;
            entry = {normal, distance};
        }
    }
    return enter < leave ? entry : std::nullopt;
}

/// A quick test: whether one's centre comes within the other's outer radius.
bool come_near(const Bodies& bodies, const Path& a, const Path& b) {
    const Vec2 start = a.start - b.start;
    const Vec2 move = a.move - b.move;
    const double time = std::clamp(-dot(start, move) / (dot(move, move) + 1e-300), 0.0, 1.0);
    const Vec2 nearest = start + time * move;
    const double outer =
        std::max(bodies.shapes[a.piece].center.outer, bodies.shapes[b.piece].center.outer);
    return dot(nearest, nearest) < outer * outer;
}

/// The share of `path` that its piece can take without going into the piece of `others`.
double safe_share(const Bodies& bodies, const Path& path, const Path& others) {
    const PieceInfo& about = bodies.pieces[others.piece];
    const Rotation back = bodies.turn[about.slot].rotation().inverse();
    const Path relative{path.piece, back(path.start - others.start), back(path.move - others.move)};
    const std::optional<Entry> entry =
        about.corners == 0
            ? enter_circle(relative, bodies.shapes[others.piece].center.radius)
            : enter_polygon(
                  relative,
                  std::span(bodies.hulls.corners).subspan(about.first_corner, about.corners));
    if (!entry) return 1;
    // Holding a body back helps only if it is the one that moves in.
    const double own_closing = -dot(entry->normal, back(path.move));
    if (own_closing <= 0) return 1;
    const double retreat = std::max(0.0, -dot(entry->normal, back(others.move)));
    const double room = entry->distance - bodies.shapes[path.piece].size.inner + retreat;
    return std::clamp(room / own_closing, 0.0, 1.0);
}

/// The pieces of the bodies that strayed from their expected move by more than their thickness.
std::vector<PieceIndex> strayed_pieces(const Bodies& bodies) {
    std::vector<PieceIndex> pieces;
    for (const Slot slot : bodies.awake_slots) {
        const Twist& shift = bodies.shift[slot];
        const Twist& sweep = bodies.sweep[slot];
        const float strayed = std::abs(shift.x - sweep.x) + std::abs(shift.y - sweep.y);
        if (!(strayed > bodies.gauge[slot].core)) continue;
        const BodyInfo& body = bodies.info[bodies.owner[slot]];
        for (std::uint32_t i = 0; i < body.piece_count; ++i) pieces.push_back(body.first_piece + i);
    }
    return pieces;
}

}  // namespace

void guard_against_tunneling(Context& context, const BroadPhase& broad_phase,
                             FunctionRef<bool(BodyIndex, BodyIndex)> solid) {
    Bodies& bodies = context.bodies;
    const std::vector<PieceIndex> pieces = strayed_pieces(bodies);
    if (pieces.empty()) return;
    std::vector<Path> paths;
    std::vector<Aabb> boxes;
    for (const PieceIndex piece : pieces) {
        const Path& path = paths.emplace_back(path_of(bodies, piece));
        const double outer = bodies.shapes[piece].center.outer;
        const Bounds line = merged({path.start, path.start}, path.start + path.move);
        boxes.push_back(
            Aabb::around({line.min - Vec2{outer, outer}, line.max + Vec2{outer, outer}}));
    }
    std::vector<IndexPair> hits;
    broad_phase.query(boxes, hits);

    // Every share is found from the moves as solved, so that the order does not matter.
    std::vector<std::pair<Slot, double>> cuts;
    const auto check = [&](const Path& mover, const Path& other) {
        const PieceInfo& own = bodies.pieces[mover.piece];
        if (!bodies.is_dynamic(own.slot)) return;
        const double share = safe_share(bodies, mover, other);
        if (share < 1 && solid(own.body, bodies.pieces[other.piece].body))
            cuts.emplace_back(own.slot, share);
    };
    for (const auto [i, piece] : hits) {
        if (bodies.pieces[piece].body == bodies.pieces[paths[i].piece].body) continue;
        const Path other = path_of(bodies, piece);
        if (!come_near(bodies, paths[i], other)) continue;
        check(paths[i], other);
        check(other, paths[i]);
    }
    std::ranges::sort(cuts);
    for (const auto& [slot, share] : cuts) {
        Twist& shift = bodies.shift[slot];
        const auto kept = static_cast<float>(share);
        if (shift.jolt == 0)
            shift = {kept * shift.x, kept * shift.y, kept * shift.angle, Twist::jolted};
    }
}

}  // namespace shapekit
