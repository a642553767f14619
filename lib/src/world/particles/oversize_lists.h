#pragma once

#include <cstdint>
#include <vector>

#include "world/particles/grid_layout.h"

namespace shapekit {

/// Particles whose moves do not fit one cell, listed in every cell along a leg until the time
/// that it ends, even if they take another path before.
class OversizeLists {
public:
    void clear(const GridLayout& cells);
    void add(const GridLayout& cells, GridSlot slot, const PathLeg& leg);

    /// Appends those listed along a leg, a few of them more than once.
    void find(const GridLayout& cells, const PathLeg& leg, std::vector<GridSlot>& found) const;

    /// Whether `find` may give any for a path within a small box.
    bool may_be_near(const GridLayout& cells, const MoveBox& box) const {
        return (used(cells.bucket_at(box.left, box.bottom)) |
                used(cells.bucket_at(box.right, box.bottom)) |
                used(cells.bucket_at(box.left, box.top)) |
                used(cells.bucket_at(box.right, box.top)) | everywhere_.size()) != 0;
    }

private:
    struct SlotNode {
        GridSlot slot;
        std::uint32_t next;
        double until;
    };

    std::uint64_t used(std::uint32_t bucket) const {
        return used_[bucket / 64] >> bucket % 64 & 1U;
    }

    std::vector<std::uint64_t> used_;   ///< A bit for each bucket that has a list.
    std::vector<std::uint32_t> heads_;  ///< Of those lists, through `nodes_`.
    std::vector<SlotNode> nodes_;
    std::uint32_t unused_ = 0;          ///< The head of a list of nodes to use again.
    std::vector<GridSlot> everywhere_;  ///< Those whose paths exceed the table; always found.
};

}  // namespace shapekit
