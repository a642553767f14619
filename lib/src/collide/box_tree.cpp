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

/// A bit for each of eight boxes that passes `test(boxes, place of the first)`.
HWY_INLINE std::uint32_t test_eight(const Aabb* boxes, const auto& test) {
    std::uint32_t found = 0;
    for (std::uint32_t first = 0; first < 8; first += width) {
        Indices at;
        for (std::uint32_t lane = 0; lane < width; ++lane) at[lane] = first + lane;
        found |= bits(test(gather(boxes, at.data()), first)) << first;
    }
    return found;
}

/// A node that a search with one probe has yet to visit.
struct Waiting {
    std::uint32_t level;
    std::uint32_t node;
    float entry;  ///< The fraction of a sweep at which it is met.
};

/// Each level that is opened leaves at most seven waiting, and 2^32 items make eleven levels.
using WaitingList = std::array<Waiting, 80>;

struct OverlapTest {
    AabbOf<Wide> probe;

    HWY_INLINE Mask operator()(const AabbOf<Wide>& box, std::uint32_t /*first*/) const {
        return overlap(probe, box);
    }
};

void query_box(const BoxTree::Levels& levels, const std::uint32_t* items, const Aabb& box,
               std::vector<std::uint32_t>& found) {
    // An infinite probe would otherwise overlap the padding.
    const OverlapTest test{
        {box.min_x, box.min_y, std::min(box.max_x, std::numeric_limits<float>::max()), box.max_y}};
    WaitingList waiting;
    waiting[0] = {static_cast<std::uint32_t>(levels.size()), 0};
    for (std::size_t count = 1; count > 0;) {
        const Waiting next = waiting[--count];
        const std::uint32_t first = 8 * next.node;
        const std::size_t before = count;
        for (const std::uint32_t i : SetBits{test_eight(&levels[next.level - 1][first], test)}) {
            if (next.level == 1) {
                found.push_back(items[first + i]);
            } else {
                waiting[count++] = {next.level - 1, first + i};
            }
        }
        std::reverse(waiting.data() + before, waiting.data() + count);
    }
}

/// The slab test: a box is met from the later entry into its two axes' ranges to the earlier exit.
struct SweepTest {
    const BoxSweep& sweep;
    float limit;
    float* entries;

    HWY_INLINE Mask operator()(const AabbOf<Wide>& box, std::uint32_t first) const {
        const Wide2 low{(box.min_x - sweep.start.max_x) * sweep.inverse_x,
                        (box.min_y - sweep.start.max_y) * sweep.inverse_y};
        const Wide2 high{(box.max_x - sweep.start.min_x) * sweep.inverse_x,
                         (box.max_y - sweep.start.min_y) * sweep.inverse_y};
        // A little early, to cover the rounding of all these.
        const Wide entry = 0.999999f * max(max(min(low.x, high.x), min(low.y, high.y)), 0.0f);
        const Wide exit = min(min(max(low.x, high.x), max(low.y, high.y)), limit);
        store(entry, entries + first);
        return (entry <= exit) & (box.min_x <= box.max_x);
    }
};

void query_sweep(const BoxTree::Levels& levels, const std::uint32_t* items, const BoxSweep& sweep,
                 const double& limit, FunctionRef<void(std::uint32_t)> visit) {
    WaitingList waiting;
    waiting[0] = {static_cast<std::uint32_t>(levels.size()), 0, 0};
    for (std::size_t count = 1; count > 0;) {
        const Waiting next = waiting[--count];
        if (next.entry > limit) continue;
        if (next.level == 0) {
            visit(items[next.node]);
            continue;
        }
        std::array<float, 8> entries;
        const SweepTest test{sweep, static_cast<float>(limit), entries.data()};
        const std::uint32_t first = 8 * next.node;
        const std::size_t before = count;
        for (const std::uint32_t i : SetBits{test_eight(&levels[next.level - 1][first], test)}) {
            std::size_t place = count++;
            for (; place > before && waiting[place - 1].entry < entries[i]; --place)
                waiting[place] = waiting[place - 1];
            waiting[place] = {next.level - 1, first + i, entries[i]};
        }
    }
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

float inverse_of(double move) {
    return static_cast<float>(std::copysign(1 / std::clamp(std::abs(move), 1e-30, 1e30), move));
}

}  // namespace

Aabb aabb_around(const Bounds& bounds) {
    return {round_down(bounds.min.x), round_down(bounds.min.y), -round_down(-bounds.max.x),
            -round_down(-bounds.max.y)};
}

BoxSweep::BoxSweep(const Bounds& bounds, Vec2 move)
    : start(aabb_around(bounds)), inverse_x(inverse_of(move.x)), inverse_y(inverse_of(move.y)) {}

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
    SHAPEKIT_FOR_ISA(isa_, query_box)(levels_, items_.data(), box, items);
}

void BoxTree::query(const BoxSweep& sweep, const double& limit,
                    FunctionRef<void(std::uint32_t item)> visit) const {
    if (levels_.empty()) return;
    SHAPEKIT_FOR_ISA(isa_, query_sweep)(levels_, items_.data(), sweep, limit, visit);
}

}  // namespace shapekit
#endif
