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
class BroadPhase : Stage {
public:
    explicit BroadPhase(Context& context);

    void add(const BodyInfo& body);

    /// Gives its pieces their rows, but does not list them.
    void reserve(const BodyInfo& body);

    /// For a moving body that has been added, and has since been given a realm.
    void add_to_realm(const BodyInfo& body);

    void remove(const BodyInfo& body);

    /// The next `update` reports all of the body's overlaps as new.
    void forget(const BodyInfo& body);

    /// Builds the tree of all static pieces again, if any have been added.
    void index();

    /// Lets `query` see those too. A few get a small tree of their own, and leave the level's
    /// alone.
    void index_recent();

    /// Whether `update` may find pairs though no body is awake.
    bool has_news() const { return !changed_.empty(); }

    /// Returns the new pairs of pieces, of different bodies and not both static.
    std::span<const IndexPair> update();

    /// Whether the last `update` changed any box.
    bool boxes_changed() const { return !probes_.empty(); }

    std::span<const Aabb> boxes() const { return boxes_.all(); }

    /// Appends (i, piece) for each piece whose box `probes[i]` overlaps.
    void query(std::span<const Aabb> probes, std::vector<IndexPair>& hits) const;

    /// The static pieces as they were last indexed, some of which may have gone, and those since.
    const BoxTree& static_tree() const { return fixed_->tree; }
    std::span<const PieceIndex> unindexed() const { return unindexed_; }

    /// Some of these may have gone too.
    std::span<const PieceIndex> moving() const { return moving_.pieces; }

private:
    /// Static pieces and moving ones are kept apart, so that a level is indexed only once.
    struct Layer {
        BoxTree tree;
        std::vector<PieceIndex> pieces;  ///< In rising order.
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
    void drop_outdated(std::vector<IndexPair>& hits, std::size_t first) const;
    void grow_boxes();
    void sort_probes();
    void probe(std::span<const PieceIndex> pieces, const BoxTree& tree, Task& task) const;
    void probe_realms(std::span<const PieceIndex> pieces, Task& task) const;
    void keep_new_hits(Task& task) const;
    void find_pairs();

    Shared<Layer> fixed_;  ///< A piece that has gone stays in it, and is known by its empty box.
    std::vector<PieceIndex> unindexed_;  ///< In rising order.
    BoxTree recent_;                     ///< Of those.
    bool recent_stale_ = false;
    std::size_t recent_work_ = 0;  ///< How many boxes that has been built from, since `fixed_` was.
    Layer moving_;
    std::vector<std::vector<PieceIndex>> realms_;  ///< The moving pieces of each, if there are any.
    bool moving_stale_ = false;
    std::size_t visits_ = 0;  ///< To the moving tree since it was built.

    // By piece.
    MovingRows<Aabb> boxes_;
    MovingRows<Aabb> previous_;
    MovingRows<std::uint32_t> rank_;  ///< In the moving tree.
    MovingRows<std::uint8_t> is_changed_;

    std::vector<PieceIndex> changed_;
    Scratch<std::vector<PieceIndex>> probes_;  ///< Moving ones in their tree's order, then static.
    std::size_t moving_probes_ = 0;
    std::vector<std::uint64_t> rank_bits_;
    Scratch<std::vector<std::uint32_t>> ranks_;
    Scratch<std::vector<Task>> tasks_;
    Scratch<std::vector<IndexPair>> found_;
};

struct BroadPhaseLinks {
    Context& context_;
    BroadPhase& broad_phase_;
};

/// The base of a stage that searches it.
using SearchingStage = Kept<BroadPhaseLinks>;

}  // namespace shapekit
