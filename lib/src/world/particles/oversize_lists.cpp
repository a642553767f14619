#include "world/particles/oversize_lists.h"

#include <algorithm>
#include <array>
#include <utility>

namespace shapekit {
namespace {

constexpr std::uint32_t no_node = 0xffff'ffff;

template <class Visit>
void for_buckets(const GridLayout& cells, const SweptDisc& path, const Visit& visit) {
    cells.for_runs(path, 0, [&](std::uint32_t first, std::uint32_t count) {
        for (std::uint32_t i = 0; i < count; ++i) visit((first + i) & cells.mask);
    });
}

}  // namespace

void OversizeLists::clear(const GridLayout& cells) {
    used_.assign(cells.buckets() / 64, 0);
    heads_.resize(cells.buckets());
    nodes_.clear();
    unused_ = no_node;
    everywhere_.clear();
}

void OversizeLists::add(const GridLayout& cells, GridSlot slot, const PathLeg& leg) {
    if (cells.exceeds_table(leg.path)) {
        if (std::ranges::find(everywhere_, slot) == everywhere_.end()) everywhere_.push_back(slot);
        return;
    }
    for_buckets(cells, leg.path, [&](std::uint32_t bucket) {
        std::uint32_t& head = heads_[bucket];
        if (used(bucket) == 0) head = no_node;
        used_[bucket / 64] |= std::uint64_t{1} << bucket % 64;
        // Those that have ended go, and so does this particle's last leg.
        for (std::uint32_t* link = &head; *link != no_node;) {
            SlotNode& node = nodes_[*link];
            if (node.until < leg.from || node.slot == slot) {
                const std::uint32_t next = std::exchange(node.next, unused_);
                unused_ = std::exchange(*link, next);
            } else {
                link = &node.next;
            }
        }
        if (unused_ == no_node) {
            unused_ = static_cast<std::uint32_t>(nodes_.size());
            nodes_.push_back({slot, no_node, 0});
        }
        const std::uint32_t node = std::exchange(unused_, nodes_[unused_].next);
        nodes_[node] = {slot, std::exchange(head, node), leg.until};
    });
}

void OversizeLists::find(const GridLayout& cells, const PathLeg& leg,
                         std::vector<GridSlot>& found) const {
    found.insert(found.end(), everywhere_.begin(), everywhere_.end());
    std::array<GridSlot, 64> recent{};  // Each plus 1. Paths side by side share many cells.
    for_buckets(cells, leg.path, [&](std::uint32_t bucket) {
        if (used(bucket) == 0) return;
        for (std::uint32_t node = heads_[bucket]; node != no_node; node = nodes_[node].next) {
            const GridSlot slot = nodes_[node].slot;
            if (nodes_[node].until >= leg.from &&
                std::exchange(recent[slot % recent.size()], slot + 1) != slot + 1)
                found.push_back(slot);
        }
    });
}

}  // namespace shapekit
