#include "dynamics/narrow_phase/internal_edges.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

namespace shapekit {
namespace {

/// A floor, a wall and one more may each bend a move.
constexpr int most_bends = 3;

/// A surface that a dynamic body's expected move heads for.
struct Blocker {
    Slot slot;
    double time;  ///< The share of the move at which it is reached; below 0, the deeper the less.
    std::uint64_t key;
    PairIndex pair;
    Vec2 normal;    ///< Towards the body.
    double excess;  ///< How far beyond it the move ends; negative if it falls short.
};

Blocker blocker_of(const Context& context, PairIndex pair) {
    const Link& link = context.pairs.links[pair];
    const Manifold& manifold = context.pairs.manifolds[pair];
    const Twist& a = context.bodies.predicted_delta[link.slot_a];
    const Twist& b = context.bodies.predicted_delta[link.slot_b];
    const bool moves_b = context.bodies.is_dynamic(link.slot_b);
    const Vec2 normal{manifold.normal.x, manifold.normal.y};
    const double swung = moves_b ? a.angle * manifold.arms.a1 : -b.angle * manifold.arms.b1;
    const double closing = dot(normal, a.at({}) - b.at({})) + swung;
    const double gap = context.pairs.caches[pair].axis.gap;
    // Polygons are ranked as their axes were, by when they would be a slop deep.
    const bool round = context.pairs.states[pair].kind <= PairKind::polygon_circle;
    const double room = round ? gap : gap + manifold.normal.slop;
    const double time = room <= 0 ? room : room / std::max(closing, room);
    return {moves_b ? link.slot_b : link.slot_a, time, link.key(), pair, moves_b ? normal : -normal,
            closing - std::max(gap, 0.0)};
}

/// Bends each body's delta along its first blocker, where it has others that face another way.
/// Returns the pairs of those, and appends the moves as they were to `unbent`.
std::vector<PairIndex> bend_moves(Context& context, std::span<const PairIndex> blocked,
                                  std::vector<std::pair<Slot, Twist>>& unbent) {
    std::vector<Blocker> blockers;
    blockers.reserve(blocked.size());
    for (const PairIndex pair : blocked) blockers.push_back(blocker_of(context, pair));
    std::ranges::sort(blockers, {},
                      [](const Blocker& one) { return std::tuple(one.slot, one.time, one.key); });

    std::vector<PairIndex> suspect;
    for (std::size_t i = 0; i < blockers.size();) {
        const Blocker& first = blockers[i];
        const std::size_t before = suspect.size();
        for (++i; i < blockers.size() && blockers[i].slot == first.slot; ++i) {
            if (first.excess > 0 && dot(blockers[i].normal, first.normal) < 0.999999)
                suspect.push_back(blockers[i].pair);
        }
        if (suspect.size() == before) continue;
        Twist& delta = context.bodies.predicted_delta[first.slot];
        unbent.emplace_back(first.slot, delta);
        delta.add(first.excess * first.normal);
    }
    return suspect;
}

void collide_again(Context& context, std::vector<PairIndex>& suspect, PairChanges& changes) {
    std::ranges::sort(suspect);
    const auto is_suspect = [&](PairIndex pair) {
        return std::ranges::binary_search(suspect, pair);
    };
    std::erase_if(changes.switched, is_suspect);
    std::erase_if(changes.flipped, is_suspect);
    std::array<std::vector<PairIndex>, pair_kinds> queues;
    for (const PairIndex pair : suspect)
        queues[static_cast<std::size_t>(context.pairs.states[pair].kind)].push_back(pair);
    for (std::size_t kind = 0; kind < pair_kinds; ++kind) {
        // A circle would feel the corner of a tile that it is merely near.
        const bool round = static_cast<PairKind>(kind) == PairKind::polygon_circle;
        collide_solid(context, static_cast<PairKind>(kind), queues[kind],
                      round ? Solve::hit : Solve::near, changes);
    }
    // A contact for a bent move is not one to keep.
    for (const PairIndex pair : suspect) context.pairs.caches[pair].axis.stale = teleport;
}

}  // namespace

void skip_internal_edges(Context& context, PairChanges& changes) {
    std::vector<std::pair<Slot, Twist>> unbent;
    for (int bend = 0; bend < most_bends && changes.blocked.size() > 1; ++bend) {
        std::vector<PairIndex> suspect = bend_moves(context, changes.blocked, unbent);
        changes.blocked.clear();
        if (!suspect.empty()) collide_again(context, suspect, changes);
    }
    for (; !unbent.empty(); unbent.pop_back())
        context.bodies.predicted_delta[unbent.back().first] = unbent.back().second;
}

}  // namespace shapekit
