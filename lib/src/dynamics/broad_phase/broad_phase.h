#pragma once

#include "collide/box_tree.h"
#include "dynamics/context.h"

namespace shapekit {

/// Keeps a fat box around each piece's coming move, and finds the boxes that have come to
/// overlap.
///
/// A box changes only when its own piece outgrows it, so what is found owes nothing to distant
/// bodies. A pair is new just if the previous boxes did not overlap, so known pairs are never
/// looked up; in return the caller must drop each pair in the very step in which its boxes part.
class BroadPhase {
public:
    explicit BroadPhase(Context& context);

    void add(const BodyInfo& body);
    void remove(const BodyInfo& body);

    /// The next `update` reports all of the body's overlaps as new.
    void forget(const BodyInfo& body);

    /// Builds the tree of static pieces again, if any have been added.
    void index();

    /// Whether `update` may find pairs though no body is awake.
    bool has_news() const { return !changed_.empty(); }

    /// Returns the new pairs of pieces, of different bodies and not both static.
    std::span<const IndexPair> update();

    /// Whether the last `update` changed any box.
    bool boxes_changed() const { return !probes_.empty(); }

    std::span<const Aabb> boxes() const { return boxes_; }

    /// Appends (i, piece) for each piece whose box `probes[i]` overlaps.
    void query(std::span<const Aabb> probes, std::vector<IndexPair>& hits) const;

private:
    /// Static pieces and moving ones are kept apart, so that a level is indexed only once.
    struct Layer {
        BoxTree tree;
        std::vector<PieceIndex> pieces;
        bool stale = false;
    };

    /// One thread's share of the probes.
    struct Task {
        std::vector<PieceIndex> outgrown;
        std::vector<IndexPair> hits;
        std::vector<IndexPair> found;
        std::size_t visits = 0;
    };

    void mark(PieceIndex piece);
    void rebuild(Layer& layer);
    void grow_boxes();
    void sort_probes();
    void probe(std::span<const PieceIndex> pieces, const BoxTree& tree, Task& task) const;
    void find_pairs();

    Context& context_;
    Layer fixed_;
    Layer moving_;
    std::size_t visits_ = 0;  ///< To the moving tree since it was built.

    // By piece.
    std::vector<Aabb> boxes_;
    std::vector<Aabb> previous_;
    std::vector<std::uint32_t> rank_;  ///< In its tree.
    std::vector<std::uint8_t> is_changed_;

    std::vector<PieceIndex> changed_;
    std::vector<PieceIndex> probes_;  ///< Changed moving pieces in their tree's order, then static.
    std::size_t moving_probes_ = 0;
    std::vector<std::uint64_t> rank_bits_;
    std::vector<std::uint32_t> ranks_;
    std::vector<Task> tasks_;
    std::vector<IndexPair> found_;
};

}  // namespace shapekit
