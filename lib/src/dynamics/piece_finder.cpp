#include "dynamics/piece_finder.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace shapekit {
namespace {

/// Refitting loosens the tree, and new items make a second. It is built again once there has been
/// this much of either for each item.
constexpr std::size_t wear_a_build = 8;

/// With room for all that single precision leaves out of the piece and its place.
Aabb present_box(const Bodies& bodies, PieceIndex piece) {
    if (!bodies.is_current(piece)) return {};
    const auto& [center, size] = bodies.shapes[piece];
    const RotationOf<float>& turn = bodies.rotation[bodies.pieces[piece].slot];
    const auto half = [&](float along, float across) {
        return std::min(std::abs(along) * size.half_x + std::abs(across) * size.half_y,
                        center.outer);
    };
    const Vec2 at = bodies.center_of(piece);
    const double room =
        1e-4 * center.outer + 4e-6 * size.turn_radius + 1e-12 * (std::abs(at.x) + std::abs(at.y));
    const Vec2 reach{half(turn.cos, turn.sin) + room, half(turn.sin, turn.cos) + room};
    return is_finite(at + reach) ? aabb_around({at - reach, at + reach}) : Aabb{};
}

void show(const Bodies& bodies, PieceIndex piece, PieceVisitor visit) {
    if (bodies.is_current(piece)) visit(bodies.pieces[piece].body, bodies.sources[piece].piece);
}

}  // namespace

void PieceFinder::add(const BodyInfo& body) {
    if (!built_) return;
    for (const PieceIndex piece : body.pieces()) {
        list(piece);
        mark(piece);
    }
}

void PieceFinder::move(const BodyInfo& body) {
    if (!built_) return;
    for (const PieceIndex piece : body.pieces()) mark(piece);
}

void PieceFinder::end_step(const Bodies& bodies) {
    if (!built_ || moved_.size() == pieces_.size()) return;
    for (const PieceIndex piece : bodies.awake_pieces) mark(piece);
}

void PieceFinder::clear() {
    for (const PieceIndex piece : pieces_) item_of_[piece] = no_item;
    pieces_.clear();
    moved_.clear();
    is_moved_.clear();
    built_ = false;
}

void PieceFinder::list(PieceIndex piece) {
    if (piece >= item_of_.size()) item_of_.resize(piece + 1, no_item);
    if (item_of_[piece] != no_item) return;
    item_of_[piece] = static_cast<std::uint32_t>(pieces_.size());
    pieces_.push_back(piece);
    is_moved_.push_back(0);
}

void PieceFinder::mark(PieceIndex piece) {
    const std::uint32_t item = piece < item_of_.size() ? item_of_[piece] : no_item;
    if (item != no_item && std::exchange(is_moved_[item], 1) == 0) moved_.push_back(item);
}

void PieceFinder::update(const Bodies& bodies, const BroadPhase& broad_phase) {
    if (built_ && moved_.empty()) return;
    wear_ += moved_.size() + 4 * (pieces_.size() - std::min(pieces_.size(), ranks_.size()));
    if (built_ && wear_ <= wear_a_build * ranks_.size()) {
        refit(bodies);
    } else {
        build(bodies, broad_phase);
    }
}

void PieceFinder::build(const Bodies& bodies, const BroadPhase& broad_phase) {
    clear();
    for (const std::span<const PieceIndex> some : {broad_phase.moving(), broad_phase.unindexed()}) {
        for (const PieceIndex piece : some)
            if (bodies.is_current(piece)) list(piece);
    }
    boxes_.clear();
    for (const PieceIndex piece : pieces_) boxes_.push_back(present_box(bodies, piece));
    tree_.build(boxes_);
    recent_ = BoxTree();
    ranks_.resize(pieces_.size());
    std::uint32_t rank = 0;
    for (const std::uint32_t item : tree_.items()) ranks_[item] = rank++;
    wear_ = 0;
    built_ = true;
}

void PieceFinder::refit(const Bodies& bodies) {
    boxes_.resize(pieces_.size());
    std::vector<std::uint32_t> ranks;
    for (const std::uint32_t item : moved_) {
        boxes_[item] = present_box(bodies, pieces_[item]);
        is_moved_[item] = 0;
        if (item < ranks_.size()) ranks.push_back(ranks_[item]);
    }
    if (ranks.size() < moved_.size()) {
        std::vector<std::uint32_t> recent(pieces_.size() - ranks_.size());
        std::iota(recent.begin(), recent.end(), static_cast<std::uint32_t>(ranks_.size()));
        recent_.build(boxes_, recent);
    }
    moved_.clear();
    if (ranks.size() < ranks_.size() / 16) {
        std::ranges::sort(ranks);
    } else {  // It is quicker to refit them all than to sort so many.
        ranks.resize(ranks_.size());
        std::iota(ranks.begin(), ranks.end(), 0U);
    }
    tree_.refit(boxes_, ranks);
}

void PieceFinder::find(const Bodies& bodies, const BroadPhase& broad_phase, const Bounds& bounds,
                       PieceVisitor visit) {
    update(bodies, broad_phase);
    const Aabb box = aabb_around(bounds);
    found_.clear();
    tree_.query(box, found_);
    recent_.query(box, found_);
    for (std::uint32_t& item : found_) item = pieces_[item];
    broad_phase.static_tree().query(box, found_);
    for (const PieceIndex piece : found_) show(bodies, piece, visit);
}

void PieceFinder::find(const Bodies& bodies, const BroadPhase& broad_phase, const BoxSweep& sweep,
                       const double& limit, PieceVisitor visit) {
    update(bodies, broad_phase);
    broad_phase.static_tree().query(sweep, limit,
                                    [&](PieceIndex piece) { show(bodies, piece, visit); });
    for (const BoxTree* tree : {&tree_, &recent_})
        tree->query(sweep, limit, [&](std::uint32_t item) { show(bodies, pieces_[item], visit); });
}

}  // namespace shapekit
