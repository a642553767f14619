#include "dynamics/seams.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

namespace shapekit {
namespace {

/// A floor, a wall and one more may each bend a move.
constexpr int most_bends = 3;

/// A surface that a dynamic body's expected move heads for.
struct Obstacle {
    Slot slot;
    double time;  ///< The share of the move at which it is reached; below 0, the deeper the less.
    std::uint64_t key;
    PairIndex pair;
    Vec2 normal;    ///< Towards the body.
    double excess;  ///< How far beyond it the move ends; negative if it falls short.
};

Obstacle obstacle_of(const Context& context, PairIndex pair) {
    const Link& link = context.pairs.links[pair];
    const Manifold& manifold = context.pairs.manifolds[pair];
    const Twist& a = context.bodies.sweep[link.slot_a];
    const Twist& b = context.bodies.sweep[link.slot_b];
    const bool moves_b = context.bodies.is_dynamic(link.slot_b);
    const Vec2 normal{manifold.normal.x, manifold.normal.y};
    const double swung = moves_b ? a.angle * manifold.arms.a1 : -b.angle * manifold.arms.b1;
    const double closing = dot(normal, a.at({}) - b.at({})) + swung;
    const double gap = context.pairs.tracks[pair].axis.gap;
    // Polygons are ranked as their axes were, by when they would be a slop deep.
    const bool round = context.pairs.states[pair].kind <= PairKind::polygon_circle;
    const double room = round ? gap : gap + manifold.normal.slop;
    const double time = room <= 0 ? room : room / std::max(closing, room);
    return {moves_b ? link.slot_b : link.slot_a, time, link.key(), pair, moves_b ? normal : -normal,
            closing - std::max(gap, 0.0)};
}

/// Bends each body's sweep along its first obstacle, where it has others that face another way.
/// Returns the pairs of those, and appends the sweeps as they were to `unbent`.
std::vector<PairIndex> bend_moves(Context& context, std::span<const PairIndex> blocked,
                                  std::vector<std::pair<Slot, Twist>>& unbent) {
    std::vector<Obstacle> obstacles;
    obstacles.reserve(blocked.size());
    for (const PairIndex pair : blocked) obstacles.push_back(obstacle_of(context, pair));
    std::ranges::sort(obstacles, {},
                      [](const Obstacle& one) { return std::tuple(one.slot, one.time, one.key); });

    std::vector<PairIndex> doubted;
    for (std::size_t i = 0; i < obstacles.size();) {
        const Obstacle& first = obstacles[i];
        const std::size_t before = doubted.size();
        for (++i; i < obstacles.size() && obstacles[i].slot == first.slot; ++i) {
            if (first.excess > 0 && dot(obstacles[i].normal, first.normal) < 0.999999)
                doubted.push_back(obstacles[i].pair);
        }
        if (doubted.size() == before) continue;
        Twist& sweep = context.bodies.sweep[first.slot];
        unbent.emplace_back(first.slot, sweep);
        sweep.add(first.excess * first.normal);
    }
    return doubted;
}

void collide_again(Context& context, std::vector<PairIndex>& doubted, PairChanges& changes) {
    std::ranges::sort(doubted);
    const auto is_doubted = [&](PairIndex pair) {
        return std::ranges::binary_search(doubted, pair);
    };
    std::erase_if(changes.switched, is_doubted);
    std::erase_if(changes.flipped, is_doubted);
    std::array<std::vector<PairIndex>, pair_kinds> queues;
    for (const PairIndex pair : doubted)
        queues[static_cast<std::size_t>(context.pairs.states[pair].kind)].push_back(pair);
    for (std::size_t kind = 0; kind < pair_kinds; ++kind) {
        // A circle would feel the corner of a tile that it is merely near.
        const bool round = static_cast<PairKind>(kind) == PairKind::polygon_circle;
        collide_solid(context, static_cast<PairKind>(kind), queues[kind],
                      round ? Solve::struck : Solve::near, changes);
    }
    // A contact for a bent move is not one to keep.
    for (const PairIndex pair : doubted) context.pairs.tracks[pair].axis.spent = Twist::jolted;
}

}  // namespace

void look_past_seams(Context& context, PairChanges& changes) {
    std::vector<std::pair<Slot, Twist>> unbent;
    for (int bend = 0; bend < most_bends && changes.blocked.size() > 1; ++bend) {
        std::vector<PairIndex> doubted = bend_moves(context, changes.blocked, unbent);
        changes.blocked.clear();
        if (!doubted.empty()) collide_again(context, doubted, changes);
    }
    for (; !unbent.empty(); unbent.pop_back())
        context.bodies.sweep[unbent.back().first] = unbent.back().second;
}

}  // namespace shapekit
