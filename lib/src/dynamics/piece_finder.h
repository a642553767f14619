#pragma once

#include "dynamics/broad_phase/broad_phase.h"
#include "dynamics/touch.h"

namespace shapekit {

/// Finds the pieces that are at some place, between steps.
///
/// Static pieces are in the broad phase's tree. Its boxes of moving pieces are around the moves
/// that they were expected to make, so those pieces get a tree here, with the static ones that are
/// yet to be indexed. It is made by the first search; until then this costs a step nothing.
class PieceFinder {
public:
    /// Call when a body's pieces have been made, when it has been moved, and as a step ends.
    void add(const BodyInfo& body);
    void move(const BodyInfo& body);
    void end_step(const Bodies& bodies);

    void clear();

    /// As `Engine::find_pieces`.
    void find(const Bodies& bodies, const BroadPhase& broad_phase, const Bounds& bounds,
              PieceVisitor visit);
    void find(const Bodies& bodies, const BroadPhase& broad_phase, const BoxSweep& sweep,
              const double& limit, PieceVisitor visit);

private:
    static constexpr std::uint32_t no_item = 0xffff'ffff;

    void mark(PieceIndex piece);
    void list(PieceIndex piece);
    void update(const Bodies& bodies, const BroadPhase& broad_phase);
    void build(const Bodies& bodies, const BroadPhase& broad_phase);
    void refit(const Bodies& bodies);

    bool built_ = false;
    std::size_t wear_ = 0;  ///< How many boxes have been taken anew since the tree was built.
    BoxTree tree_;
    BoxTree recent_;                      ///< Of the items that have come since `tree_` was built.
    std::vector<std::uint32_t> item_of_;  ///< By piece.

    // By item.
    std::vector<PieceIndex> pieces_;
    std::vector<Aabb> boxes_;
    std::vector<std::uint32_t> ranks_;  ///< For those in `tree_`.
    std::vector<std::uint8_t> is_moved_;

    std::vector<std::uint32_t> moved_;
    std::vector<std::uint32_t> found_;
};

}  // namespace shapekit
