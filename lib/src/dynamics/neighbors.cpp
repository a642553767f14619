#include "dynamics/neighbors.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/elementary.h"

namespace shapekit {

void Neighbors::TouchLists::extend(const Pairs& pairs, std::size_t slots) {
    first.resize(slots, none);
    auto pair = static_cast<PairIndex>(next.size() / 2);
    next.resize(2 * std::size_t{pairs.size()});
    const auto add = [&](Slot slot, std::uint32_t entry) {
        next[entry] = std::exchange(first[slot], entry);
        if (next[entry] == none) listed.push_back(slot);
    };
    for (; pair < pairs.size(); ++pair) {
        if (!pairs.states[pair].touching || !pairs.states[pair].solid) continue;
        add(pairs.links[pair].slot_a, 2 * pair);
        add(pairs.links[pair].slot_b, 2 * pair + 1);
    }
}

void Neighbors::TouchLists::clear() {
    for (const Slot slot : listed) first[slot] = none;
    listed.clear();
    next.clear();
}

void Neighbors::add(const BodyInfo& body) {
    for (const PieceIndex piece : body.pieces()) new_pieces_.push_back(piece);
}

void Neighbors::end_step() {
    awake_.clear();
    new_pieces_.clear();
    new_boxes_.clear();
}

Touch Neighbors::touch_of(const Pairs& pairs, PairIndex pair, bool of_b) const {
    const Bodies& bodies = context_.bodies;
    const Link& link = pairs.links[pair];
    const auto& [normal, arms, gaps, impulses] = pairs.manifolds[pair];
    const Vec2 rounded{normal.x, normal.y};
    const Vec2 a_to_b = rounded / length(rounded);
    const float lead = gaps.first - gaps.second;
    const double second = std::clamp(0.5 + lead / normal.slop, 0.0, 1.0);
    const double lever =
        of_b ? portable::lerp(arms.b1, arms.b2, second) : portable::lerp(arms.a1, arms.a2, second);
    const double height = of_b ? gaps.friction_arm_b : gaps.friction_arm_a;
    const Slot other = of_b ? link.slot_a : link.slot_b;
    const PieceIndex piece = of_b ? link.piece_a : link.piece_b;
    return {.other = bodies.owner[other],
            .arm = height * a_to_b - lever * perpendicular(a_to_b),
            .normal = of_b ? a_to_b : -a_to_b,
            .gap = std::min(gaps.first, gaps.second),
            .slop = normal.slop,
            .impulse = impulses.total,
            .surface_velocity = bodies.rotation[other].value()(bodies.surface(piece).velocity),
            .piece = piece};
}

bool Neighbors::find_touch(BodyIndex body, FunctionRef<bool(const Touch&)> is_sought) {
    const Bodies& bodies = context_.bodies;
    if (bodies.info[body].retired) return false;
    const auto search = [&](TouchLists& lists, const Pairs& pairs) {
        lists.extend(pairs, bodies.owner.size());
        for (std::uint32_t entry = lists.first[bodies.info[body].slot]; entry != TouchLists::none;
             entry = lists.next[entry]) {
            const Touch touch = touch_of(pairs, entry / 2, entry % 2 == 1);
            if (!bodies.info[touch.other].removed && is_sought(touch)) return true;
        }
        return false;
    };
    return search(awake_, context_.pairs) || search(sleeping_, context_.sleeping_pairs);
}

void Neighbors::index_new_pieces() {
    const Bodies& bodies = context_.bodies;
    if (new_boxes_.size() == new_pieces_.size()) return;
    new_boxes_.clear();
    for (const PieceIndex piece : new_pieces_) {
        const Vec2 reach = bodies.shapes[piece].center.outer * Vec2{1, 1};
        const Vec2 center = bodies.center_of(piece);
        new_boxes_.push_back(aabb_around({center - reach, center + reach}));
    }
    new_tree_.build(new_boxes_);
}

std::vector<PieceIndex> Neighbors::pieces_near(const Bounds& bounds) {
    const Aabb box = aabb_around(bounds);
    std::vector<PieceIndex> pieces;
    index_new_pieces();
    if (!new_boxes_.empty()) new_tree_.query(box, pieces);
    for (PieceIndex& piece : pieces) piece = new_pieces_[piece];

    std::vector<IndexPair> hits;
    broad_phase_.index_recent();
    broad_phase_.query({&box, 1}, hits);
    for (const IndexPair& hit : hits) pieces.push_back(hit.b);
    std::ranges::sort(pieces);
    pieces.erase(std::ranges::unique(pieces).begin(), pieces.end());
    return pieces;
}

PlacedPiece Neighbors::place(PieceIndex piece) const {
    const Bodies& bodies = context_.bodies;
    const Rotation turn = bodies.rotation[bodies.pieces[piece].slot].value();
    const Vec2 center = bodies.center_of(piece);
    PlacedPiece placed{.body = bodies.pieces[piece].body,
                       .radius = bodies.shapes[piece].center.radius,
                       .slop = context_.tuning.slop_for(bodies.shapes[piece].center.outer),
                       .one_way = turn(bodies.surface(piece).one_way),
                       .surface_velocity = turn(bodies.surface(piece).velocity)};
    for (const Corner& corner : bodies.corners_of(piece))
        placed.vertices.push_back(center + turn({corner.x, corner.y}));
    if (placed.vertices.empty()) placed.vertices.push_back(center);
    return placed;
}

}  // namespace shapekit
