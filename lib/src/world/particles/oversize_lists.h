#pragma once

#include <cstdint>
#include <vector>

#include "world/particles/particle_proxy.h"

namespace shapekit {

/// Particles whose moves do not fit one cell, listed in every cell along their paths, which are
/// given in cells. One that takes another path stays listed along its old one too.
class OversizeLists {
public:
    void clear(const GridLayout& cells);
    void add(const GridLayout& cells, GridSlot slot, const SweptDisc& path);

    /// Appends those listed along `path`, once each.
    void find(const GridLayout& cells, const SweptDisc& path, std::vector<GridSlot>& found) const;

    /// Whether `find` may give any for a path within a proxy of at most half a cell.
    bool may_be_near(const GridLayout& cells, const ParticleProxy& proxy) const;

    void prefetch(std::uint32_t bucket) const;

private:
    struct SlotNode {
        GridSlot slot;
        std::uint32_t next;
    };

    std::size_t list_of(std::uint32_t bucket) const { return bucket & (heads_.size() - 1); }

    std::vector<std::uint32_t> heads_;  ///< Of lists through `nodes_`, fewer than the buckets.
    std::vector<SlotNode> nodes_;
    std::vector<GridSlot> everywhere_;  ///< Those whose paths exceed the table; always found.
};

}  // namespace shapekit
