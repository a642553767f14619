#pragma once

#include <cstdint>
#include <vector>

#include "world/particles/probe.h"

namespace shapekit {

/// Lists particles in every cell along their paths, which are given in cells. A particle that
/// takes another path stays listed along its old one too.
class Rovers {
public:
    void clear(const Cells& cells);
    void add(const Cells& cells, std::uint32_t slot, const Path& path);

    /// Appends those listed along `path`, once each.
    void find(const Cells& cells, const Path& path, std::vector<std::uint32_t>& found) const;

    /// Whether `find` may give any for a path within a probe of at most half a cell.
    bool may_be_near(const Cells& cells, const Probe& probe) const;

    void prefetch(std::uint32_t bucket) const;

private:
    struct Link {
        std::uint32_t slot;
        std::uint32_t next;
    };

    std::size_t list_of(std::uint32_t bucket) const { return bucket & (heads_.size() - 1); }

    std::vector<std::uint32_t> heads_;  ///< Of lists through `links_`, fewer than the buckets.
    std::vector<Link> links_;
    std::vector<std::uint32_t> vast_;  ///< Those that are as good as everywhere.
};

}  // namespace shapekit
