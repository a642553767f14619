#include "world/particles/oversize_lists.h"

#include <algorithm>
#include <bit>
#include <cassert>

#include "world/particles/cell_walk.h"
#include "world/particles/prefetch.h"

namespace shapekit {
namespace {

constexpr std::uint32_t no_node = 0xffff'ffff;

template <class Visit>
void for_buckets(const GridLayout& cells, const SweptDisc& path, const Visit& visit) {
    walk_cells(path, cells.limits, [&](std::int64_t row, std::int64_t first, std::int64_t last) {
        for (std::int64_t column = first; column <= last; ++column)
            visit(cells.bucket(column, row));
    });
}

}  // namespace

void OversizeLists::clear(const GridLayout& cells) {
    heads_.assign(cells.buckets() / 4, no_node);
    assert(std::has_single_bit(heads_.size()));
    nodes_.clear();
    everywhere_.clear();
}

void OversizeLists::add(const GridLayout& cells, GridSlot slot, const SweptDisc& path) {
    if (cells.exceeds_table(path)) {
        if (std::ranges::find(everywhere_, slot) == everywhere_.end()) everywhere_.push_back(slot);
        return;
    }
    for_buckets(cells, {path.from, path.to, path.radius + 0.01}, [&](std::uint32_t bucket) {
        std::uint32_t& head = heads_[list_of(bucket)];
        for (std::uint32_t node = head; node != no_node; node = nodes_[node].next)
            if (nodes_[node].slot == slot) return;
        nodes_.push_back({slot, head});
        head = static_cast<std::uint32_t>(nodes_.size() - 1);
    });
}

bool OversizeLists::may_be_near(const GridLayout& cells, const ParticleProxy& proxy) const {
    std::uint32_t all = no_node;
    for (const std::int32_t y : {proxy.y - proxy.reach(), proxy.y + proxy.reach()}) {
        for (const std::int32_t x : {proxy.x - proxy.reach(), proxy.x + proxy.reach()})
            all &= heads_[list_of(cells.bucket(ParticleProxy{x, y}))];
    }
    return all != no_node || !everywhere_.empty();
}

void OversizeLists::find(const GridLayout& cells, const SweptDisc& path,
                         std::vector<GridSlot>& found) const {
    const auto known = static_cast<std::ptrdiff_t>(found.size());
    found.insert(found.end(), everywhere_.begin(), everywhere_.end());
    for_buckets(cells, path, [&](std::uint32_t bucket) {
        for (std::uint32_t node = heads_[list_of(bucket)]; node != no_node;
             node = nodes_[node].next)
            found.push_back(nodes_[node].slot);
    });
    std::sort(found.begin() + known, found.end());
    found.erase(std::unique(found.begin() + known, found.end()), found.end());
}

void OversizeLists::prefetch(std::uint32_t bucket) const {
    prefetch_line(&heads_[list_of(bucket)]);
}

}  // namespace shapekit
