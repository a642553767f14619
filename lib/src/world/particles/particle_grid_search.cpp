#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "world/particles/cell_walk.h"
#include "world/particles/particle_grid.h"
#include "world/particles/prefetch.h"

// What a ParticleGrid finds, once it has been built.

namespace shapekit {
namespace {

template <class Visit>
void for_bits(std::uint64_t bits, const Visit& visit) {
    for (; bits != 0; bits &= bits - 1) visit(static_cast<std::uint32_t>(std::countr_zero(bits)));
}

}  // namespace

// Passing over a burst's own runs keeps it from costing its size squared.
void ParticleGrid::scan(GridSlot slot, GridSlot from, GridSlot to, const PairVisitor& visit) const {
    const std::uint32_t burst = bursts_.empty() ? 0 : bursts_[slot];
    std::array<SlotPair, 16> pairs{};
    std::size_t count = 0;
    while (from < to) {
        if (burst != 0 && bursts_[from] == burst) {
            from = burst_ends_[from];
            continue;
        }
        pairs[count] = {slot, from};
        count += proxies_[slot].touches(proxies_[from++]);
        if (count == pairs.size()) visit({pairs.data(), std::exchange(count, 0)});
    }
    if (count > 0) visit({pairs.data(), count});
}

std::uint32_t ParticleGrid::touching(const ParticleProxy& proxy, GridSlot first,
                                     GridSlot count) const {
    std::uint32_t bits = 0;
    for (GridSlot i = 0; i < count; ++i)
        bits |= proxy.touches(proxies_[std::size_t{first} + i]) << i;
    return bits;
}

void ParticleGrid::scan_beyond_tests(GridSlot slot, const PairVisitor& visit) const {
    const auto scan_from = [&](GridSlot untested, std::uint32_t bucket, std::uint32_t buckets) {
        for_slots(bucket, buckets, [&](GridSlot /*from*/, GridSlot to) {
            scan(slot, std::exchange(untested, 0), to, visit);
        });
    };
    const std::uint32_t own = cells_.bucket(proxies_[slot]);
    const std::uint32_t above = (own + cells_.stride - 1) & cells_.mask;
    scan_from(slot + 1 + own_row_tests, own, 2);
    scan_from(starts_[above] + row_tests, above, 3);
}

// Each particle looks to its right and at the row above; the others look at it. The tests of a
// block are made first, without a branch, and leave bits that say where there is more to do.
void ParticleGrid::near_pairs(GridSlot first, GridSlot last, const PairVisitor& visit) const {
    constexpr GridSlot block = 64;
    std::array<std::uint32_t, block> near{};
    std::array<GridSlot, block> next_rows{};
    std::array<SlotPair, std::size_t{block} * (own_row_tests + row_tests)> pairs{};
    for (last = std::min(last, first_oversize()); first < last; first += block) {
        std::uint64_t any_near = 0;
        std::uint64_t crowded = 0;
        for (GridSlot i = 0; i < std::min(block, last - first); ++i) {
            const GridSlot slot = first + i;
            const ParticleProxy& proxy = proxies_[slot];
            const std::uint32_t own = cells_.bucket(proxy);
            const std::uint32_t above = (own + cells_.stride - 1) & cells_.mask;
            const GridSlot next_row = starts_[above];
            const std::uint32_t bits = touching(proxy, slot + 1, own_row_tests) |
                                       touching(proxy, next_row, row_tests) << own_row_tests;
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
        for_bits(any_near, [&](GridSlot i) {
            for_bits(near[i], [&](GridSlot test) {
                const GridSlot row =
                    test < own_row_tests ? first + i + 1 : next_rows[i] - own_row_tests;
                pairs[count++] = {first + i, row + test};
            });
        });
        visit({pairs.data(), count});
        for_bits(crowded, [&](GridSlot i) { scan_beyond_tests(first + i, visit); });
    }
}

void ParticleGrid::find_around(const ParticleProxy& proxy, std::vector<GridSlot>& found) const {
    const std::int32_t reach = proxy.reach() + ParticleProxy::half_cell;
    const std::int32_t left = (proxy.x - reach) >> ParticleProxy::cell_bits;
    const auto columns =
        static_cast<std::uint32_t>(((proxy.x + reach) >> ParticleProxy::cell_bits) - left + 1);
    for (std::int32_t row = (proxy.y - reach) >> ParticleProxy::cell_bits;
         row <= (proxy.y + reach) >> ParticleProxy::cell_bits; ++row) {
        for_slots(cells_.bucket(left, row), columns, [&](GridSlot from, GridSlot to) {
            for_bits(touching(proxy, from, row_tests),
                     [&](GridSlot i) { found.push_back(from + i); });
            for (GridSlot slot = from + row_tests; slot < to; ++slot)
                if (proxy.touches(proxies_[slot]) != 0) found.push_back(slot);
        });
    }
}

void ParticleGrid::find_along(const SweptDisc& cells, std::vector<GridSlot>& found) const {
    const Vec2 move = cells.to - cells.from;
    const Vec2 onto_move = move / std::max(dot(move, move), 1e-30);
    const auto keep_near = [&](GridSlot from, GridSlot to) {
        for (GridSlot slot = from; slot < to; ++slot) {
            const Vec2 offset = proxies_[slot].center() - cells.from;
            const Vec2 aside = offset - std::clamp(dot(offset, onto_move), 0.0, 1.0) * move;
            const double reach = proxies_[slot].reach() / ParticleProxy::cell + cells.radius;
            if (dot(aside, aside) <= reach * reach) found.push_back(slot);
        }
    };
    walk_cells({cells.from, cells.to, cells.radius + 0.5}, cells_.limits,
               [&](std::int64_t row, std::int64_t first, std::int64_t last) {
                   for_slots(cells_.bucket(first, row),
                             static_cast<std::uint32_t>(last - first + 1), keep_near);
               });
}

void ParticleGrid::find(const SweptDisc& path, std::vector<GridSlot>& found) const {
    const SweptDisc cells = cells_.of(path);
    if (const ParticleProxy proxy = ParticleProxy::around(cells);
        proxy.x != ParticleProxy::nowhere) {
        find_around(proxy, found);
        if (oversize_.may_be_near(cells_, proxy)) oversize_.find(cells_, cells, found);
    } else if (cells_.exceeds_table({cells.from, cells.to, cells.radius + 0.5})) {
        for (GridSlot slot = 0; slot < unsorted_.size(); ++slot) found.push_back(slot);
    } else {
        find_along(cells, found);
        oversize_.find(cells_, cells, found);
    }
}

void ParticleGrid::prefetch_slot(GridSlot slot) const { prefetch_line(&proxies_[slot]); }

void ParticleGrid::prefetch_cells(GridSlot slot) const {
    const std::uint32_t own = cells_.bucket(proxies_[slot]);
    for (const std::uint32_t row : {own - cells_.stride, own, own + cells_.stride}) {
        prefetch_line(&starts_[(row - 1) & cells_.mask]);
        prefetch_line(&starts_[(row + 2) & cells_.mask]);
        oversize_.prefetch(row);
    }
}

void ParticleGrid::prefetch_neighbors(GridSlot slot) const {
    const std::uint32_t own = cells_.bucket(proxies_[slot]);
    for (const std::uint32_t row : {own - cells_.stride, own, own + cells_.stride}) {
        const ParticleProxy* first = &proxies_[starts_[(row - 1) & cells_.mask]];
        prefetch_line(first);
        prefetch_line(&first[row_tests - 1].tag);
    }
}

void ParticleGrid::prefetch_particles(GridSlot slot,
                                      std::span<const FreeParticle> particles) const {
    const std::uint32_t own = cells_.bucket(proxies_[slot]);
    for (const std::uint32_t row : {own - cells_.stride, own, own + cells_.stride}) {
        const ParticleProxy* first = &proxies_[starts_[(row - 1) & cells_.mask]];
        for (GridSlot i = 0; i < row_tests; ++i) {
            const std::size_t index = first[i].index();
            prefetch_line(&particles[index * proxies_[slot].touches(first[i])]);
        }
    }
}

}  // namespace shapekit
