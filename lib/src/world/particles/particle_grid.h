#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "world/particles/oversize_lists.h"
#include "world/particles/particle_proxy.h"

namespace shapekit {

/// The broad phase of particles: which of them pass through each cell during a step.
///
/// A particle whose move is smaller than a cell is listed once, in the cell of its move's middle.
/// It stays within half a cell of that, so it can meet only those listed next to it. One that goes
/// further, or is larger, is oversize: it is listed in every cell along each leg. One that is
/// hidden in a crowd is not listed. The slots are in that order.
class ParticleGrid {
public:
    struct SlotPair {
        GridSlot a;
        GridSlot b;
    };

    /// The most slots for one call of `near_pairs`.
    static constexpr GridSlot block = 128;

    /// `radii` has one for each emitter. Moves are followed only as far as the edge of `map`.
    void build(std::span<const FreeParticle> particles, std::span<const double> radii,
               double seconds, const Bounds& map);

    std::uint32_t particle_at(GridSlot slot) const { return proxies_[slot].index(); }
    GridSlot first_oversize() const { return starts_[cells_.buckets()]; }
    GridSlot first_hidden() const { return starts_[cells_.buckets() + 1]; }

    /// Appends the pairs that may meet and that belong to the slots from `first` to below `last`,
    /// none of which is oversize. Every pair belongs to a slot, and a few to both.
    void near_pairs(GridSlot first, GridSlot last, std::vector<SlotPair>& pairs) const;

    /// The first leg of a path that runs from the time `now` to the end of the step.
    PathLeg leg_of(const SweptDisc& rest, double now) const {
        return PathLeg::first_of(cells_.of(rest), now);
    }

    /// Appends the listed particles that one may meet on a leg, a few of them more than once.
    void find(const PathLeg& leg, std::vector<GridSlot>& found) const;

    /// A pipeline of prefetches for what `find` will read near a slot: each reads what the
    /// one before fetched. Hits come from all over the map, and would otherwise wait for memory.
    void prefetch_slot(GridSlot slot) const;
    void prefetch_cells(GridSlot slot) const;
    void prefetch_neighbors(GridSlot slot) const;
    void prefetch_particles(GridSlot slot, std::span<const FreeParticle> particles) const;

    /// Notes that a particle has begun a new leg, and then does as `find`.
    void reroute(GridSlot slot, const PathLeg& leg, std::vector<GridSlot>& found);

    /// Puts the particles in the order of their slots, so that neighbours share the cache.
    /// The grid must be built again afterwards.
    void sort(std::span<FreeParticle> particles);

private:
    void sort_proxies();
    void find(const PathLeg& leg, const MoveBox& box, std::vector<GridSlot>& found) const;
    void find_around(const MoveBox& box, std::vector<GridSlot>& found) const;

    /// Calls `visit(slot)` for some buckets in a row, but for the first `skipped` slots.
    template <class Visit>
    void for_slots(std::uint32_t bucket, std::uint32_t count, GridSlot skipped,
                   const Visit& visit) const;

    // So many slots are tested whether or not the cells hold them: a wrong guess at the length of
    // a short loop costs more than the tests.
    static constexpr GridSlot own_row_tests = 3;
    static constexpr GridSlot row_tests = 4;

    GridLayout cells_;
    std::vector<ParticleProxy> unsorted_;  ///< By particle, each with its bucket for an index.
    std::vector<ParticleProxy> proxies_;   ///< By slot, and `row_tests` more.
    std::vector<std::uint32_t> buckets_;   ///< By slot.
    std::vector<GridSlot> starts_;         ///< The first slot of each bucket.
    OversizeLists oversize_;
};

}  // namespace shapekit
