#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "world/particles/cell_walk.h"
#include "world/particles/mote_grid.h"
#include "world/particles/prefetch.h"

// What a MoteGrid finds, once it has been built.

namespace shapekit {
namespace {

template <class Visit>
void for_bits(std::uint64_t bits, const Visit& visit) {
    for (; bits != 0; bits &= bits - 1) visit(static_cast<std::uint32_t>(std::countr_zero(bits)));
}

}  // namespace

// Passing over a volley's own runs keeps a burst from one point from costing its size squared.
void MoteGrid::scan(Slot slot, Slot from, Slot to, const PairVisitor& visit) const {
    const std::uint32_t volley = volleys_.empty() ? 0 : volleys_[slot];
    std::array<Pair, 16> pairs{};
    std::size_t count = 0;
    while (from < to) {
        if (volley != 0 && volleys_[from] == volley) {
            from = volley_ends_[from];
            continue;
        }
        pairs[count] = {slot, from};
        count += probes_[slot].touches(probes_[from++]);
        if (count == pairs.size()) visit({pairs.data(), std::exchange(count, 0)});
    }
    if (count > 0) visit({pairs.data(), count});
}

std::uint32_t MoteGrid::touching(const Probe& probe, Slot first, Slot count) const {
    std::uint32_t bits = 0;
    for (Slot i = 0; i < count; ++i) bits |= probe.touches(probes_[std::size_t{first} + i]) << i;
    return bits;
}

void MoteGrid::scan_beyond_tests(Slot slot, const PairVisitor& visit) const {
    const auto scan_from = [&](Slot untested, std::uint32_t bucket, std::uint32_t buckets) {
        for_slots(bucket, buckets, [&](Slot /*from*/, Slot to) {
            scan(slot, std::exchange(untested, 0), to, visit);
        });
    };
    const std::uint32_t own = cells_.bucket(probes_[slot]);
    const std::uint32_t above = (own + cells_.stride - 1) & cells_.mask;
    scan_from(slot + 1 + own_row_tests, own, 2);
    scan_from(starts_[above] + row_tests, above, 3);
}

// Each particle looks to its right and at the row above; the others look at it. The tests of a
// block are made first, without a branch, and leave bits that say where there is more to do.
void MoteGrid::near_pairs(Slot first, Slot last, const PairVisitor& visit) const {
    constexpr Slot block = 64;
    std::array<std::uint32_t, block> near{};
    std::array<Slot, block> next_rows{};
    std::array<Pair, std::size_t{block} * (own_row_tests + row_tests)> pairs{};
    for (last = std::min(last, first_rover()); first < last; first += block) {
        std::uint64_t any_near = 0;
        std::uint64_t crowded = 0;
        for (Slot i = 0; i < std::min(block, last - first); ++i) {
            const Slot slot = first + i;
            const Probe& probe = probes_[slot];
            const std::uint32_t own = cells_.bucket(probe);
            const std::uint32_t above = (own + cells_.stride - 1) & cells_.mask;
            const Slot next_row = starts_[above];
            const std::uint32_t bits = touching(probe, slot + 1, own_row_tests) |
                                       touching(probe, next_row, row_tests) << own_row_tests;
            // Each difference is negative if the tests fell short, or the cells wrap round.
            const std::uint32_t spare = (slot + 1 + own_row_tests - starts_[own + 2]) |
                                        (next_row + row_tests - starts_[above + 3]) |
                                        (cells_.mask - 3 - std::max(own, above));
            near[i] = bits;
            next_rows[i] = next_row;
            any_near |= std::uint64_t{bits != 0 ? 1U : 0U} << i;
            crowded |= std::uint64_t{spare >> 31} << i;
        }
        std::size_t count = 0;
        for_bits(any_near, [&](Slot i) {
            for_bits(near[i], [&](Slot test) {
                const Slot row =
                    test < own_row_tests ? first + i + 1 : next_rows[i] - own_row_tests;
                pairs[count++] = {first + i, row + test};
            });
        });
        visit({pairs.data(), count});
        for_bits(crowded, [&](Slot i) { scan_beyond_tests(first + i, visit); });
    }
}

void MoteGrid::find_around(const Probe& probe, std::vector<Slot>& found) const {
    const std::int32_t reach = probe.reach() + Probe::half_cell;
    const std::int32_t left = (probe.x - reach) >> Probe::cell_bits;
    const auto columns =
        static_cast<std::uint32_t>(((probe.x + reach) >> Probe::cell_bits) - left + 1);
    for (std::int32_t row = (probe.y - reach) >> Probe::cell_bits;
         row <= (probe.y + reach) >> Probe::cell_bits; ++row) {
        for_slots(cells_.bucket(left, row), columns, [&](Slot from, Slot to) {
            for_bits(touching(probe, from, row_tests), [&](Slot i) { found.push_back(from + i); });
            for (Slot slot = from + row_tests; slot < to; ++slot)
                if (probe.touches(probes_[slot]) != 0) found.push_back(slot);
        });
    }
}

void MoteGrid::find_along(const Path& cells, std::vector<Slot>& found) const {
    const Vec2 move = cells.to - cells.from;
    const Vec2 onto_move = move / std::max(dot(move, move), 1e-30);
    const auto keep_near = [&](Slot from, Slot to) {
        for (Slot slot = from; slot < to; ++slot) {
            const Vec2 offset = probes_[slot].center() - cells.from;
            const Vec2 aside = offset - std::clamp(dot(offset, onto_move), 0.0, 1.0) * move;
            const double reach = probes_[slot].reach() / Probe::cell + cells.radius;
            if (dot(aside, aside) <= reach * reach) found.push_back(slot);
        }
    };
    walk_cells({cells.from, cells.to, cells.radius + 0.5}, cells_.limits,
               [&](std::int64_t row, std::int64_t first, std::int64_t last) {
                   for_slots(cells_.bucket(first, row),
                             static_cast<std::uint32_t>(last - first + 1), keep_near);
               });
}

void MoteGrid::find(const Path& path, std::vector<Slot>& found) const {
    const Path cells = cells_.of(path);
    if (const Probe probe = Probe::around(cells); probe.x != Probe::nowhere) {
        find_around(probe, found);
        if (rovers_.may_be_near(cells_, probe)) rovers_.find(cells_, cells, found);
    } else if (cells_.is_vast({cells.from, cells.to, cells.radius + 0.5})) {
        for (Slot slot = 0; slot < unsorted_.size(); ++slot) found.push_back(slot);
    } else {
        find_along(cells, found);
        rovers_.find(cells_, cells, found);
    }
}

void MoteGrid::prefetch_slot(Slot slot) const { ask_cache_for(&probes_[slot]); }

void MoteGrid::prefetch_cells(Slot slot) const {
    const std::uint32_t own = cells_.bucket(probes_[slot]);
    for (const std::uint32_t row : {own - cells_.stride, own, own + cells_.stride}) {
        ask_cache_for(&starts_[(row - 1) & cells_.mask]);
        ask_cache_for(&starts_[(row + 2) & cells_.mask]);
        rovers_.prefetch(row);
    }
}

void MoteGrid::prefetch_neighbors(Slot slot) const {
    const std::uint32_t own = cells_.bucket(probes_[slot]);
    for (const std::uint32_t row : {own - cells_.stride, own, own + cells_.stride}) {
        const Probe* first = &probes_[starts_[(row - 1) & cells_.mask]];
        ask_cache_for(first);
        ask_cache_for(&first[row_tests - 1].tag);
    }
}

void MoteGrid::prefetch_motes(Slot slot, std::span<const Mote> motes) const {
    const std::uint32_t own = cells_.bucket(probes_[slot]);
    for (const std::uint32_t row : {own - cells_.stride, own, own + cells_.stride}) {
        const Probe* first = &probes_[starts_[(row - 1) & cells_.mask]];
        for (Slot i = 0; i < row_tests; ++i) {
            const std::size_t index = first[i].index();
            ask_cache_for(&motes[index * probes_[slot].touches(first[i])]);
        }
    }
}

}  // namespace shapekit
