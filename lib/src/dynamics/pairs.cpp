#include "dynamics/pairs.h"

#include <cassert>
#include <tuple>

namespace shapekit {
namespace {

PairKind kind_of(const PieceInfo& a, const PieceInfo& b) {
    if (b.corners == 0) return a.corners == 0 ? PairKind::circles : PairKind::polygon_circle;
    return std::max(a.corners, b.corners) <= 4 ? PairKind::small_polygons : PairKind::polygons;
}

void remove_from(auto& array, PairIndex pair) {
    array[pair] = array.back();
    array.pop_back();
}

}  // namespace

void Pairs::add(const Bodies& bodies, const Tuning& tuning, PieceIndex one, PieceIndex other,
                bool solid) {
    if (links.capacity() == 0) {
        // Room that is never written costs no memory, and growing by copies would leave holes.
        const std::size_t room = std::min<std::size_t>(24 * bodies.awake_pieces.size(), 1 << 16);
        links.reserve(room);
        states.reserve(room);
        caches.reserve(room);
        manifolds.reserve(room);
        materials.reserve(room);
    }
    const auto rank = [&](PieceIndex piece) {
        return std::tuple(bodies.pieces[piece].corners == 0, -bodies.shapes[piece].center.outer,
                          piece);
    };
    assert(bodies.pieces[one].body != bodies.pieces[other].body);
    if (rank(other) < rank(one)) std::swap(one, other);
    const PieceShape& a = bodies.shapes[one];
    const PieceShape& b = bodies.shapes[other];
    const float slop = tuning.slop_for(std::min(a.center.outer, b.center.outer));
    links.push_back({bodies.pieces[one].slot, bodies.pieces[other].slot, one, other});
    states.push_back({.kind = kind_of(bodies.pieces[one], bodies.pieces[other]), .solid = solid});
    // A body that tilts a hair on level ground should still feel a level normal.
    const bool dynamic_a = bodies.is_dynamic(links.back().slot_a);
    const bool dynamic_b = bodies.is_dynamic(links.back().slot_b);
    const float ground_favor = dynamic_b ? 2 : -2;
    caches.push_back({.scale = {a.size.turn_radius, b.size.turn_radius, slop,
                                dynamic_a == dynamic_b ? 1 : ground_favor}});
    manifolds.emplace_back();
    const Surface& first = bodies.surface(one);
    const Surface& second = bodies.surface(other);
    const auto root = [](double friction) { return static_cast<float>(std::sqrt(friction)); };
    materials.push_back({root(first.friction) * root(second.friction),
                         static_cast<float>(std::max(first.restitution, second.restitution))});
}

void Pairs::remove(PairIndex pair) {
    remove_from(links, pair);
    remove_from(states, pair);
    remove_from(caches, pair);
    remove_from(manifolds, pair);
    remove_from(materials, pair);
}

void Pairs::move_to(Pairs& other, PairIndex pair) {
    other.links.push_back(links[pair]);
    other.states.push_back(states[pair]);
    other.caches.push_back(caches[pair]);
    other.manifolds.push_back(manifolds[pair]);
    other.materials.push_back(materials[pair]);
    remove(pair);
}

}  // namespace shapekit
