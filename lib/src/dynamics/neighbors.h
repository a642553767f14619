#pragma once

#include <limits>

#include "base/function_ref.h"
#include "dynamics/broad_phase/broad_phase.h"
#include "dynamics/touch.h"

namespace shapekit {

/// Finds what one body touches or is near, between steps. It indexes nothing until it is asked.
class Neighbors : SearchingStage {
public:
    Neighbors(Context& context, BroadPhase& broad_phase) : SearchingStage({context, broad_phase}) {}

    /// Call for a moving body whose pieces are new, or that was put somewhere between steps.
    void add(const BodyInfo& body);

    /// Call as a step ends.
    void end_step();

    /// Call when any sleeping pair has woken or gone.
    void forget_sleepers() { sleeping_.clear(); }

    /// As `Engine::find_touch`.
    bool find_touch(BodyIndex body, FunctionRef<bool(const Touch&)> is_sought);

    /// The pieces whose boxes overlap `bounds`, in rising order.
    std::vector<PieceIndex> pieces_near(const Bounds& bounds);

    PlacedPiece place(PieceIndex piece) const;

private:
    /// For each slot, a linked list of the solid pairs in which it touches. An entry is twice the
    /// pair, plus 1 if the slot is its b.
    struct TouchLists {
        static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

        /// Takes in the pairs that have been appended since the last call.
        void extend(const Pairs& pairs, std::size_t slots);
        void clear();

        std::vector<std::uint32_t> first;  ///< By slot.
        std::vector<std::uint32_t> next;   ///< By entry.
        std::vector<Slot> listed;
    };

    Touch touch_of(const Pairs& pairs, PairIndex pair, bool of_b) const;
    void index_new_pieces();

    Cache<TouchLists> awake_;
    Cache<TouchLists> sleeping_;

    // The broad phase has no box for a moving piece until a step has seen it.
    std::vector<PieceIndex> new_pieces_;
    Cache<std::vector<Aabb>> new_boxes_;  ///< Of those, once they are asked for.
    Scratch<BoxTree> new_tree_;
};

}  // namespace shapekit
