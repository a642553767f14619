#include "dynamics/continuous/continuous.h"

#include <algorithm>

#include "dynamics/continuous/center_path.h"

namespace shapekit {
namespace {

float distance(const Twist& a, const Twist& b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y); }

/// Of the pieces whose bodies left their expected move by more than their thickness.
std::vector<CenterPath> unpredicted_paths(const Bodies& bodies) {
    std::vector<CenterPath> paths;
    for (const Slot slot : bodies.awake_slots) {
        const Extents& extents = bodies.extents[slot];
        const float moved = distance(bodies.delta_position[slot], bodies.predicted_delta[slot]);
        const float swung =
            std::abs(bodies.delta_position[slot].angle - bodies.predicted_delta[slot].angle) *
            extents.max_extent;
        if (!(moved + swung > extents.min_extent)) continue;
        const BodyInfo& body = bodies.info[bodies.owner[slot]];
        if (body.piece_count == 1 && moved <= extents.min_extent)
            continue;  // Its centre does not swing.
        for (std::uint32_t i = 0; i < body.piece_count; ++i)
            paths.push_back(CenterPath::of(bodies, body.first_piece + i));
    }
    return paths;
}

Aabb box_around(const Bodies& bodies, const CenterPath& path) {
    const double outer = bodies.shapes[path.piece].center.outer;
    const Bounds line = merged({path.start, path.start}, path.start + path.move);
    return aabb_around({line.min - Vec2{outer, outer}, line.max + Vec2{outer, outer}});
}

/// The share of `path` that its piece can take without going into the other.
double safe_share(const Bodies& bodies, const CenterPath& path, const CenterPath& other) {
    if (!bodies.is_dynamic(bodies.pieces[path.piece].slot)) return 1;
    const std::optional<Intrusion> found = intrusion(bodies, path, other);
    // Holding a body back helps only if it is the one that moves in.
    const double closing = found ? -dot(found->normal, path.move) : 0;
    return found && closing > 0 ? std::max(0.0, 1 - found->excess / closing) : 1;
}

/// A body, and the share of its move that it may take.
using Stop = std::pair<Slot, double>;

void keep_least(std::vector<Stop>& stops) {
    std::ranges::sort(stops);
    stops.erase(std::ranges::unique(stops, {}, &Stop::first).begin(), stops.end());
}

/// Joined bodies stop together, or they would be pulled apart. So they would be by a share of a
/// move along wide arcs, and then they take none of it.
void spread_over_assemblies(std::vector<Stop>& stops, const Joints& joints, const Bodies& bodies) {
    if (joints.all.empty()) return;
    constexpr float widest_turn = 0.3f;
    const auto turns_far = [&](Slot slot) {
        return std::abs(bodies.delta_position[slot].angle) > widest_turn;
    };
    for (Stop& stop : stops) {
        if (const Assembly* whole = joints.assembly_of(stop.first)) stop.first = whole->slots[0];
    }
    keep_least(stops);
    for (std::size_t i = 0, count = stops.size(); i < count; ++i) {
        const Assembly* whole = joints.assembly_of(stops[i].first);
        if (whole == nullptr) continue;
        if (std::ranges::any_of(whole->swinging, turns_far)) stops[i].second = 0;
        const double share = stops[i].second;
        for (const Slot other : std::span(whole->slots).subspan(1))
            stops.emplace_back(other, share);
    }
}

/// Whether stopping one would stop the other too, which would not part them.
bool move_together(const Context& context, const PieceInfo& a, const PieceInfo& b) {
    if (a.body == b.body) return true;
    const Assembly* whole = context.joints.assembly_of(a.slot);
    return whole != nullptr && whole == context.joints.assembly_of(b.slot);
}

/// A dynamic piece, and the static or kinematic one that it is against.
struct WallContact {
    bool fixed;
    PieceIndex piece;
    PieceIndex wall;

    auto operator<=>(const WallContact&) const = default;
};

/// The pairs that moved, or overlap, enough for a centre to have gone in. Static walls come last.
std::vector<WallContact> deep_wall_contacts(const Context& context,
                                            std::span<const PairIndex> static_pairs) {
    const Bodies& bodies = context.bodies;
    std::vector<WallContact> contacts;
    for (const PairIndex pair : static_pairs) {
        const auto [a, b, piece_a, piece_b] = context.pairs.links[pair];
        const auto [piece, wall] =
            bodies.is_dynamic(a) ? std::pair(piece_a, piece_b) : std::pair(piece_b, piece_a);
        const PairCache& cache = context.pairs.caches[pair];
        const float travel = distance(bodies.delta_position[a], bodies.delta_position[b]) +
                             std::abs(bodies.delta_position[a].angle) * cache.scale.turn_radius_a +
                             std::abs(bodies.delta_position[b].angle) * cache.scale.turn_radius_b;
        if (travel - cache.axis.gap + cache.scale.slop < bodies.shapes[piece].size.inner) continue;
        contacts.push_back(
            {bodies.info[bodies.pieces[wall].body].type == BodyType::fixed, piece, wall});
    }
    std::ranges::sort(contacts);
    return contacts;
}

void clamp_to_wall(Bodies& bodies, const WallContact& contact) {
    const CenterPath path = CenterPath::of(bodies, contact.piece);
    const std::optional<Intrusion> found =
        intrusion(bodies, path, CenterPath::of(bodies, contact.wall));
    if (!found) return;
    const Slot slot = bodies.pieces[contact.piece].slot;
    const Slot wall = bodies.pieces[contact.wall].slot;
    bodies.delta_position[slot].add(found->excess * found->normal);
    bodies.delta_position[slot].teleported = teleport;
    const Vec2 wall_velocity = bodies.velocity[wall].at(path.start - bodies.position[wall].value());
    const double closing = dot(found->normal, wall_velocity - bodies.velocity[slot].at({}));
    bodies.velocity[slot].add(std::max(closing, 0.0) * found->normal);
}

}  // namespace

std::vector<Realm> solve_continuous(Context& context, const BroadPhase& broad_phase,
                                    FunctionRef<bool(PieceIndex, PieceIndex)> solid) {
    Bodies& bodies = context.bodies;
    const std::vector<CenterPath> paths = unpredicted_paths(bodies);
    if (paths.empty()) return {};
    std::vector<Aabb> boxes;
    boxes.reserve(paths.size());
    for (const CenterPath& path : paths) boxes.push_back(box_around(bodies, path));
    std::vector<IndexPair> hits;
    broad_phase.query(boxes, hits);

    // Every share is found from the moves as solved, so that the order does not matter.
    std::vector<Stop> cuts;
    const auto check = [&](const CenterPath& path, const CenterPath& other) {
        const PieceInfo& own = bodies.pieces[path.piece];
        const double share = safe_share(bodies, path, other);
        if (share < 1 && solid(path.piece, other.piece)) cuts.emplace_back(own.slot, share);
    };
    for (const auto [i, piece] : hits) {
        const PieceInfo& hit = bodies.pieces[piece];
        const PieceInfo& own = bodies.pieces[paths[i].piece];
        if (!bodies.may_meet(hit.body, own.body) || move_together(context, hit, own)) continue;
        const CenterPath other = CenterPath::of(bodies, piece);
        check(paths[i], other);
        check(other, paths[i]);
    }
    keep_least(cuts);
    spread_over_assemblies(cuts, context.joints, bodies);
    std::vector<Realm> realms;
    for (const auto& [slot, share] : cuts) {
        Twist& delta = bodies.delta_position[slot];
        const auto kept = static_cast<float>(share);
        delta = {kept * delta.x, kept * delta.y, kept * delta.angle, teleport};
        const Realm realm = bodies.info[bodies.owner[slot]].realm;
        if (std::ranges::find(realms, realm) == realms.end()) realms.push_back(realm);
    }
    return realms;
}

void clamp_to_walls(Context& context, std::span<const PairIndex> static_pairs,
                    FunctionRef<bool(PieceIndex, PieceIndex)> solid) {
    std::vector<WallContact> contacts = deep_wall_contacts(context, static_pairs);
    std::erase_if(contacts,
                  [&](const WallContact& contact) { return !solid(contact.piece, contact.wall); });
    for (const WallContact& contact : contacts) clamp_to_wall(context.bodies, contact);
    // In a corner, putting a body back from one wall can take it into the other.
    for (const WallContact& contact : contacts) {
        if (context.bodies.delta_position[context.bodies.pieces[contact.piece].slot].teleported !=
            0)
            clamp_to_wall(context.bodies, contact);
    }
}

}  // namespace shapekit
