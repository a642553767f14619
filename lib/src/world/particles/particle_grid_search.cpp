#include <algorithm>
#include <array>
#include <cassert>

#include "world/particles/particle_grid.h"
#include "world/particles/prefetch.h"

// What a ParticleGrid finds, once it has been built.

namespace shapekit {

template <class Visit>
void ParticleGrid::for_slots(std::uint32_t bucket, std::uint32_t count, GridSlot skipped,
                             const Visit& visit) const {
    const std::uint32_t all = cells_.buckets();
    const std::uint32_t end = bucket + std::min(count, all);
    const GridSlot last = starts_[std::min(end, all)];
    for (GridSlot slot = starts_[bucket] + skipped; slot < last; ++slot) visit(slot);
    for (GridSlot slot = 0; end > all && slot < starts_[end - all]; ++slot) visit(slot);
}

// Each particle looks to its right and at the row above; the others look at it.
void ParticleGrid::near_pairs(GridSlot first, GridSlot last, std::vector<SlotPair>& pairs) const {
    assert(last - first <= block && last <= first_oversize());
    // Only what has been counted is read.
    // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init)
    std::array<std::uint64_t, std::size_t{block} * (own_row_tests + row_tests)>
        near;  // Two slots each.
    std::array<GridSlot, block> crowded;
    // NOLINTEND(cppcoreguidelines-pro-type-member-init)
    std::size_t nears = 0;
    std::size_t crowds = 0;
    const std::uint32_t mask = cells_.mask;
    const std::uint32_t up = cells_.stride - 1;
    for (GridSlot slot = first; slot < last; ++slot) {
        const std::uint64_t probe = proxies_[slot].probe();
        const std::size_t own = buckets_[slot];
        const std::size_t above = (own + up) & mask;
        const GridSlot next_row = starts_[above];
        const auto test = [&](std::size_t from, std::size_t count) {
            const std::uint64_t pair = std::uint64_t{slot} << 32 | from;
            for (std::size_t i = 0; i < count; ++i) {
                near[nears] = pair + i;
                nears += proxies_[from + i].touches(probe);
            }
        };
        test(slot + 1, own_row_tests);
        test(next_row, row_tests);
        // Each difference is negative if the tests fell short, or the cells wrap round.
        const std::uint32_t spare = (slot + 1 + own_row_tests - starts_[own + 2]) |
                                    (next_row + row_tests - starts_[above + 3]) |
                                    (mask - 3 - static_cast<std::uint32_t>(std::max(own, above)));
        crowded[crowds] = slot;
        crowds += spare >> 31;
    }
    for (const std::uint64_t both : std::span(near).first(nears)) {
        const SlotPair pair{static_cast<GridSlot>(both >> 32), static_cast<GridSlot>(both)};
        if (pair.b < first_oversize()) pairs.push_back(pair);
    }
    for (const GridSlot slot : std::span(crowded).first(crowds)) {
        const auto test = [&, probe = proxies_[slot].probe()](GridSlot other) {
            if (proxies_[other].touches(probe) != 0) pairs.push_back({slot, other});
        };
        const std::uint32_t own = buckets_[slot];
        for_slots(own, 2, slot + 1 + own_row_tests - starts_[own], test);
        for_slots((own + up) & mask, 3, row_tests, test);
    }
}

void ParticleGrid::find_around(const MoveBox& box, std::vector<GridSlot>& found) const {
    const std::uint64_t probe = ParticleProxy(box, 0).probe();
    // The nine cells round its middle, which are the likeliest to have been prefetched.
    const std::uint32_t corner = cells_.bucket_at(box.left + (box.right - box.left) / 2,
                                                  box.bottom + (box.top - box.bottom) / 2) -
                                 cells_.stride - 1;
    std::array<GridSlot, std::size_t{3} * row_tests> near{};
    std::size_t count = 0;
    for (std::uint32_t row = 0; row < 3; ++row) {
        const std::uint32_t bucket = (corner + row * cells_.stride) & cells_.mask;
        const GridSlot from = starts_[bucket];
        for (GridSlot i = 0; i < row_tests; ++i) {
            near[count] = from + i;
            count += proxies_[std::size_t{from} + i].touches(probe);
        }
        if (from + row_tests >= starts_[bucket + 3] && bucket + 3 <= cells_.mask) continue;
        for_slots(bucket, 3, row_tests, [&](GridSlot slot) {
            if (proxies_[slot].touches(probe) != 0) found.push_back(slot);
        });
    }
    for (const GridSlot slot : std::span(near).first(count))
        if (slot < first_oversize()) found.push_back(slot);
}

void ParticleGrid::find(const PathLeg& leg, std::vector<GridSlot>& found) const {
    find(leg, MoveBox::around(leg.path), found);
}

void ParticleGrid::find(const PathLeg& leg, const MoveBox& box,
                        std::vector<GridSlot>& found) const {
    if (box.is_small) {
        find_around(box, found);
        if (oversize_.may_be_near(cells_, box)) oversize_.find(cells_, leg, found);
    } else if (cells_.exceeds_table(leg.path)) {
        for (GridSlot slot = 0; slot < first_hidden(); ++slot) found.push_back(slot);
    } else {
        cells_.for_runs(leg.path, 0.5, [&](std::uint32_t bucket, std::uint32_t count) {
            for_slots(bucket, count, 0, [&](GridSlot slot) { found.push_back(slot); });
        });
        oversize_.find(cells_, leg, found);
    }
}

void ParticleGrid::prefetch_slot(GridSlot slot) const {
    prefetch_line(&proxies_[slot]);
    prefetch_line(&buckets_[slot]);
}

void ParticleGrid::prefetch_cells(GridSlot slot) const {
    const std::uint32_t own = buckets_[slot];
    for (const std::uint32_t row : {own - cells_.stride, own, own + cells_.stride})
        prefetch_line(&starts_[(row - 1) & cells_.mask]);
}

void ParticleGrid::prefetch_neighbors(GridSlot slot) const {
    const std::uint32_t own = buckets_[slot];
    for (const std::uint32_t row : {own - cells_.stride, own, own + cells_.stride}) {
        const ParticleProxy* first = &proxies_[starts_[(row - 1) & cells_.mask]];
        prefetch_line(first);
        prefetch_line(first + row_tests - 1);
    }
}

void ParticleGrid::prefetch_particles(GridSlot slot,
                                      std::span<const FreeParticle> particles) const {
    const std::uint32_t own = buckets_[slot];
    const std::uint64_t probe = proxies_[slot].probe(MoveBox::cell / 8);
    for (const std::uint32_t row : {own - cells_.stride, own, own + cells_.stride}) {
        const ParticleProxy* first = &proxies_[starts_[(row - 1) & cells_.mask]];
        for (GridSlot i = 0; i < 2; ++i)
            prefetch_line(&particles[std::size_t{first[i].index()} * first[i].touches(probe)]);
    }
}

}  // namespace shapekit
