#include "dynamics/tunnel_guard.h"

#include <algorithm>

#include "dynamics/center_path.h"

namespace shapekit {
namespace {

float distance(const Twist& a, const Twist& b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y); }

/// Of the pieces whose bodies strayed from their expected move by more than their thickness.
std::vector<CenterPath> stray_paths(const Bodies& bodies) {
    std::vector<CenterPath> paths;
    for (const Slot slot : bodies.awake_slots) {
        const Gauge& gauge = bodies.gauge[slot];
        const float moved = distance(bodies.shift[slot], bodies.sweep[slot]);
        const float swung =
            std::abs(bodies.shift[slot].angle - bodies.sweep[slot].angle) * gauge.reach;
        if (!(moved + swung > gauge.core)) continue;
        const BodyInfo& body = bodies.info[bodies.owner[slot]];
        if (body.piece_count == 1 && moved <= gauge.core) continue;  // Its centre does not swing.
        for (std::uint32_t i = 0; i < body.piece_count; ++i)
            paths.push_back(CenterPath::of(bodies, body.first_piece + i));
    }
    return paths;
}

Aabb box_around(const Bodies& bodies, const CenterPath& path) {
    const double outer = bodies.shapes[path.piece].center.outer;
    const Bounds line = merged({path.start, path.start}, path.start + path.move);
    return Aabb::around({line.min - Vec2{outer, outer}, line.max + Vec2{outer, outer}});
}

/// The share of `path` that its piece can take without going into the other.
double safe_share(const Bodies& bodies, const CenterPath& path, const CenterPath& other) {
    if (!bodies.is_dynamic(bodies.pieces[path.piece].slot)) return 1;
    const std::optional<Intrusion> found = intrusion(bodies, path, other);
    // Holding a body back helps only if it is the one that moves in.
    const double closing = found ? -dot(found->normal, path.move) : 0;
    return found && closing > 0 ? std::max(0.0, 1 - found->excess / closing) : 1;
}

/// A dynamic piece, and the static or kinematic one that it is against.
struct Brush {
    bool fixed;
    PieceIndex piece;
    PieceIndex wall;

    auto operator<=>(const Brush&) const = default;
};

/// The pairs that moved, or overlap, enough for a centre to have gone in. Static walls come last.
std::vector<Brush> close_brushes(const Context& context, std::span<const PairIndex> grounded) {
    const Bodies& bodies = context.bodies;
    std::vector<Brush> brushes;
    for (const PairIndex pair : grounded) {
        const auto [a, b, piece_a, piece_b] = context.pairs.links[pair];
        const auto [piece, wall] =
            bodies.is_dynamic(a) ? std::pair(piece_a, piece_b) : std::pair(piece_b, piece_a);
        const Track& track = context.pairs.tracks[pair];
        const float travel = distance(bodies.shift[a], bodies.shift[b]) +
                             std::abs(bodies.shift[a].angle) * track.scale.swing_a +
                             std::abs(bodies.shift[b].angle) * track.scale.swing_b;
        if (travel - track.axis.gap + track.scale.slop < bodies.shapes[piece].size.inner) continue;
        brushes.push_back(
            {bodies.info[bodies.pieces[wall].body].type == BodyType::fixed, piece, wall});
    }
    std::ranges::sort(brushes);
    return brushes;
}

void hold(Bodies& bodies, const Brush& brush) {
    const CenterPath path = CenterPath::of(bodies, brush.piece);
    const std::optional<Intrusion> found =
        intrusion(bodies, path, CenterPath::of(bodies, brush.wall));
    if (!found) return;
    const Slot slot = bodies.pieces[brush.piece].slot;
    const Slot wall = bodies.pieces[brush.wall].slot;
    bodies.shift[slot].add(found->excess * found->normal);
    bodies.shift[slot].jolt = Twist::jolted;
    const Vec2 wall_velocity = bodies.velocity[wall].at(path.start - bodies.place[wall].value());
    const double closing = dot(found->normal, wall_velocity - bodies.velocity[slot].at({}));
    bodies.velocity[slot].add(std::max(closing, 0.0) * found->normal);
}

}  // namespace

bool stop_strays(Context& context, const BroadPhase& broad_phase,
                 FunctionRef<bool(BodyIndex, BodyIndex)> solid) {
    Bodies& bodies = context.bodies;
    const std::vector<CenterPath> paths = stray_paths(bodies);
    if (paths.empty()) return false;
    std::vector<Aabb> boxes;
    boxes.reserve(paths.size());
    for (const CenterPath& path : paths) boxes.push_back(box_around(bodies, path));
    std::vector<IndexPair> hits;
    broad_phase.query(boxes, hits);

    // Every share is found from the moves as solved, so that the order does not matter.
    std::vector<std::pair<Slot, double>> cuts;
    const auto check = [&](const CenterPath& path, const CenterPath& other) {
        const PieceInfo& own = bodies.pieces[path.piece];
        const double share = safe_share(bodies, path, other);
        if (share < 1 && solid(own.body, bodies.pieces[other.piece].body))
            cuts.emplace_back(own.slot, share);
    };
    for (const auto [i, piece] : hits) {
        if (bodies.pieces[piece].body == bodies.pieces[paths[i].piece].body) continue;
        const CenterPath other = CenterPath::of(bodies, piece);
        check(paths[i], other);
        check(other, paths[i]);
    }
    std::ranges::sort(cuts);
    cuts.erase(std::ranges::unique(cuts, {}, &std::pair<Slot, double>::first).begin(), cuts.end());
    for (const auto& [slot, share] : cuts) {
        Twist& shift = bodies.shift[slot];
        const auto kept = static_cast<float>(share);
        shift = {kept * shift.x, kept * shift.y, kept * shift.angle, Twist::jolted};
    }
    return !cuts.empty();
}

void hold_at_walls(Context& context, std::span<const PairIndex> grounded) {
    const std::vector<Brush> brushes = close_brushes(context, grounded);
    for (const Brush& brush : brushes) hold(context.bodies, brush);
    // In a corner, putting a body back from one wall can take it into the other.
    for (const Brush& brush : brushes) {
        if (context.bodies.shift[context.bodies.pieces[brush.piece].slot].jolt != 0)
            hold(context.bodies, brush);
    }
}

}  // namespace shapekit
