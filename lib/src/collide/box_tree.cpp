#include "collide/box_tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/bits.h"
#include "collide/hilbert_order.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collide/box_tree.cpp"
#include "base/dispatch.h"

#include <hwy/foreach_target.h>

#include "base/gather.h"

HWY_BEFORE_NAMESPACE();
namespace shapekit::HWY_NAMESPACE {
namespace {

/// One walk down the tree, with a probe in each lane.
struct Walk {
    AabbOf<Wide> boxes;
    const BoxTree::Levels& levels;
    const std::uint32_t* items;
    const std::uint32_t* probes;
    std::uint64_t lanes;  ///< Those in use, repeated in each byte.
    std::vector<IndexPair>& hits;

    /// Byte i tells which probes overlap child i.
    HWY_INLINE std::uint64_t test(const Aabb* children) const {
        std::uint64_t found = 0;
        HWY_UNROLL(8)
        for (std::uint32_t i = 0; i < 8; ++i) {
            const Aabb& box = children[i];
            const AabbOf<Wide> child{box.min_x, box.min_y, box.max_x, box.max_y};
            found |= std::uint64_t{bits(overlap(boxes, child))} << (8 * i);
        }
        return found & lanes;
    }

    /// Visits the eight nodes of `level` from `first` on, and what is under them.
    std::size_t visit(std::size_t level, std::size_t first) const {
        std::uint64_t found = test(&levels[level][first]);
        std::size_t visits = 1;
        if (level == 0) {
            for (const std::uint32_t bit : SetBits{found})
                hits.push_back({probes[bit % 8], items[first + bit / 8]});
            return visits;
        }
        for (const int shift : {4, 2, 1}) found |= found >> shift;
        for (const std::uint32_t bit : SetBits{found & 0x0101010101010101})
            visits += visit(level - 1, 8 * (first + bit / 8));
        return visits;
    }
};

std::size_t query_levels(const BoxTree::Levels& levels, const std::uint32_t* items,
                         const Aabb* boxes, std::span<const std::uint32_t> probes,
                         std::vector<IndexPair>& hits) {
    std::size_t visits = 0;
    for (std::size_t i = 0; i < probes.size(); i += width) {
        const Indices at = indices_from(probes, i);
        AabbOf<Wide> probe = gather(boxes, at.data());
        // An infinite probe would otherwise overlap the padding.
        probe.max_x = min(probe.max_x, std::numeric_limits<float>::max());
        const std::uint64_t lanes = lanes_for(probes.size() - i) * 0x0101010101010101ULL;
        visits += Walk{probe, levels, items, at.data(), lanes, hits}.visit(levels.size() - 1, 0);
    }
    return visits;
}

}  // namespace
}  // namespace shapekit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shapekit {
namespace {

float round_down(double value) {
    constexpr double most = std::numeric_limits<float>::max();
    const auto rounded = static_cast<float>(std::clamp(value, -most, most));
    return rounded <= value ? rounded : rounded - std::max(std::abs(rounded) * 0x1p-23f, 1e-37f);
}

Aabb parent_of(const Aabb* children) {
    Aabb all;
    for (const Aabb& box : std::span(children, 8)) {
        all = {std::min(all.min_x, box.min_x), std::min(all.min_y, box.min_y),
               std::max(all.max_x, box.max_x), std::max(all.max_y, box.max_y)};
    }
    return all;
}

/// Calls `found(rank)` for the items under eight nodes that overlap `probe`.
void visit_one(const BoxTree::Levels& levels, std::size_t level, std::size_t first,
               const Aabb& probe, const auto& found) {
    for (std::size_t i = first; i < first + 8; ++i) {
        const Aabb& box = levels[level][i];
        if (box.min_x > probe.max_x || probe.min_x > box.max_x || box.min_y > probe.max_y ||
            probe.min_y > box.max_y || box.empty())
            continue;
        if (level == 0) {
            found(i);
        } else {
            visit_one(levels, level - 1, 8 * i, probe, found);
        }
    }
}

}  // namespace

Aabb aabb_around(const Bounds& bounds) {
    return {round_down(bounds.min.x), round_down(bounds.min.y), -round_down(-bounds.max.x),
            -round_down(-bounds.max.y)};
}

void BoxTree::build(std::span<const Aabb> boxes) {
    std::vector<std::uint32_t> all(boxes.size());
    std::iota(all.begin(), all.end(), 0U);
    build(boxes, all);
}

void BoxTree::build(std::span<const Aabb> boxes, std::span<const std::uint32_t> items) {
    items_.assign(items.begin(), items.end());
    sort_along_curve(boxes, items_);
    levels_.clear();
    for (std::size_t count = items_.size(); count > 0; count = count <= 8 ? 0 : (count + 7) / 8) {
        std::vector<Aabb> level((count + 7) / 8 * 8);
        for (std::size_t i = 0; i < count; ++i)
            level[i] = levels_.empty() ? boxes[items_[i]] : parent_of(&levels_.back()[8 * i]);
        levels_.push_back(std::move(level));
    }
}

void BoxTree::refit(std::span<const Aabb> boxes, std::span<const std::uint32_t> ranks) {
    for (const std::uint32_t rank : ranks) levels_[0][rank] = boxes[items_[rank]];
    std::vector<std::uint32_t> changed(ranks.begin(), ranks.end());
    for (std::size_t level = 1; level < levels_.size(); ++level) {
        for (std::uint32_t& node : changed) node /= 8;
        changed.erase(std::ranges::unique(changed).begin(), changed.end());
        for (const std::size_t node : changed)
            levels_[level][node] = parent_of(&levels_[level - 1][8 * node]);
    }
}

std::size_t BoxTree::query(std::span<const Aabb> boxes, std::span<const std::uint32_t> probes,
                           std::vector<IndexPair>& hits) const {
    if (levels_.empty()) return 0;
    return SHAPEKIT_FOR_ISA(isa_, query_levels)(levels_, items_.data(), boxes.data(), probes, hits);
}

void BoxTree::query(const Aabb& box, std::vector<std::uint32_t>& items) const {
    if (levels_.empty()) return;
    visit_one(levels_, levels_.size() - 1, 0, box,
              [&](std::size_t rank) { items.push_back(items_[rank]); });
}

}  // namespace shapekit
#endif
