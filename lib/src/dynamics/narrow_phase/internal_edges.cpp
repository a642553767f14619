#include "dynamics/narrow_phase/internal_edges.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace shapekit {
namespace {

/// A floor, a wall and one more may each bend a move.
constexpr int most_bends = 3;

/// How far along `direction` a polygon reaches from `origin`.
double height_of(const Bodies& bodies, PieceIndex piece, Vec2 direction, Vec2 origin) {
    const PieceInfo& about = bodies.pieces[piece];
    const Vec2 local = bodies.rotation[about.slot].value().inverse()(direction);
    double most = -std::numeric_limits<double>::infinity();
    for (const Corner& corner : bodies.corners_of(piece))
        most = std::max(most, dot(local, {corner.x, corner.y}));
    return most + dot(direction, bodies.center_of(piece) - origin);
}

}  // namespace

void InternalEdges::skip(PairChanges& changes) {
    for (int bend = 0; bend < most_bends && changes.blocked.size() > 1; ++bend) {
        blockers_.clear();
        for (const PairIndex pair : changes.blocked) add_blockers(pair);
        changes.blocked.clear();
        find_first_blockers();
        bend_moves();
        if (!suspects_.empty()) collide_again(changes);
    }
    for (; !unbent_.empty(); unbent_.pop_back())
        context_.bodies.predicted_delta[unbent_.back().first] = unbent_.back().second;
}

/// One for each of the pair's dynamic bodies.
void InternalEdges::add_blockers(PairIndex pair) {
    const Bodies& bodies = context_.bodies;
    const Link& link = context_.pairs.links[pair];
    const Manifold& manifold = context_.pairs.manifolds[pair];
    const Twist& a = bodies.predicted_delta[link.slot_a];
    const Twist& b = bodies.predicted_delta[link.slot_b];
    const auto [x, y, slop, allowed] = manifold.normal;
    const float gap = context_.pairs.caches[pair].axis.gap;
    // Polygons are ranked as their axes were, by when they would be a slop deep.
    const bool round = context_.pairs.states[pair].kind == PairKind::polygon_circle;
    const float room = round ? gap : gap + slop;
    const auto add = [&](Slot slot, PieceIndex piece, float turning, float sign) {
        const float closing = x * (a.x - b.x) + y * (a.y - b.y) + turning;
        blockers_.push_back({slot, piece, pair, room <= 0 ? room : room / std::max(closing, room),
                             closing - std::max(gap, 0.0f), sign * x, sign * y});
    };
    if (bodies.is_dynamic(link.slot_b))
        add(link.slot_b, link.piece_a, a.angle * manifold.arms.a1, 1);
    if (bodies.is_dynamic(link.slot_a) && (!round || !bodies.is_dynamic(link.slot_b)))
        add(link.slot_a, link.piece_b, -b.angle * manifold.arms.b1, -1);
}

void InternalEdges::find_first_blockers() {
    first_.resize(context_.bodies.owner.size());
    const std::vector<Link>& links = context_.pairs.links;
    for (Blocker& blocker : blockers_) {
        Blocker*& first = first_[blocker.slot];
        if (first == nullptr || blocker.time < first->time ||
            (blocker.time == first->time && links[blocker.pair].key() < links[first->pair].key()))
            first = &blocker;
    }
}

/// Whether what stops at the first cannot then go on to the other. A dynamic body may give way, so
/// only its own pieces count, and polygons that are flush with it.
bool InternalEdges::is_one_surface(const Blocker& first, const Blocker& other) const {
    const Bodies& bodies = context_.bodies;
    const PieceInfo& one = bodies.pieces[first.piece];
    const PieceInfo& two = bodies.pieces[other.piece];
    if (one.body == two.body || (!bodies.is_dynamic(one.slot) && !bodies.is_dynamic(two.slot)))
        return true;
    if (one.corners == 0 || two.corners == 0) return false;
    const Vec2 normal{first.normal_x, first.normal_y};
    const Vec2 origin = bodies.position[one.slot].value();
    return std::abs(height_of(bodies, first.piece, normal, origin) -
                    height_of(bodies, other.piece, normal, origin)) <
           context_.pairs.manifolds[first.pair].normal.slop / 2;
}

/// Bends each body's move along its first blocker, where the same surface has others that face
/// another way. Those become the suspects.
void InternalEdges::bend_moves() {
    suspects_.clear();
    for (const Blocker& other : blockers_) {
        Blocker& first = *first_[other.slot];
        if (first.excess <= 0 ||
            first.normal_x * other.normal_x + first.normal_y * other.normal_y > 0.999999f ||
            &first == &other || !is_one_surface(first, other))
            continue;
        suspects_.push_back(other.pair);
        if (std::exchange(first.bent, true)) continue;
        Twist& delta = context_.bodies.predicted_delta[first.slot];
        unbent_.emplace_back(first.slot, delta);
        delta.add(first.excess * Vec2{first.normal_x, first.normal_y});
    }
    for (const Blocker& blocker : blockers_) first_[blocker.slot] = nullptr;
}

void InternalEdges::collide_again(PairChanges& changes) {
    std::ranges::sort(suspects_);
    suspects_.erase(std::ranges::unique(suspects_).begin(), suspects_.end());
    for (auto* list : {&changes.switched, &changes.flipped, &changes.deep})
        std::erase_if(*list,
                      [&](PairIndex pair) { return std::ranges::binary_search(suspects_, pair); });
    for (const PairIndex pair : suspects_)
        queues_[static_cast<std::size_t>(context_.pairs.states[pair].kind)].push_back(pair);
    for (std::size_t kind = 0; kind < pair_kinds; ++kind) {
        // A circle would feel the corner of a tile that it is merely near.
        const bool round = static_cast<PairKind>(kind) == PairKind::polygon_circle;
        collide_solid(context_, static_cast<PairKind>(kind), queues_[kind],
                      round ? Solve::hit : Solve::near, changes);
        queues_[kind].clear();
    }
    // A contact for a bent move is not one to keep.
    for (const PairIndex pair : suspects_) context_.pairs.caches[pair].axis.stale = teleport;
}

}  // namespace shapekit
