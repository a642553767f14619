#pragma once

#include <array>

#include "dynamics/narrow_phase/manifolds.h"

namespace shapekit {

/// Corrects the contacts of bodies whose expected move runs into a surface of several pieces.
///
/// That move goes on through the first piece that it meets, and so into the buried side of the
/// next. Here it is bent along the first surface, and the body's pairs with the others are collided
/// again. So no face needs marking as buried, and tiles may come, go, move or be filtered out.
class InternalEdges : Stage {
public:
    explicit InternalEdges(Context& context) : Stage({context}) {}

    void skip(PairChanges& changes);

private:
    /// A surface that a dynamic body's expected move heads for.
    struct Blocker {
        Slot slot;
        PieceIndex piece;  ///< Whose surface it is.
        PairIndex pair;
        float
            time;  ///< The share of the move at which it is reached; below 0, the deeper the less.
        float excess;    ///< How far beyond it the move ends; negative if it falls short.
        float normal_x;  ///< Towards the body.
        float normal_y;
        bool bent = false;
    };

    void add_blockers(PairIndex pair);
    void find_first_blockers();
    bool is_one_surface(const Blocker& first, const Blocker& other) const;
    void bend_moves();
    void collide_again(PairChanges& changes);

    Scratch<std::vector<Blocker>> blockers_;
    Scratch<std::vector<Blocker*>> first_;  ///< By slot; null between calls.
    std::vector<PairIndex> suspects_;
    std::array<std::vector<PairIndex>, pair_kinds> queues_;
    std::vector<std::pair<Slot, Twist>> unbent_;
};

}  // namespace shapekit
