#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "world/particles/free_particle.h"
#include "world/particles/oversize_lists.h"
#include "world/particles/particle_proxy.h"

namespace shapekit {

/// The broad phase of particles: which of them pass through each cell during a step.
///
/// Cells are as wide as nearly every particle's move, so such a particle is listed once, in the
/// cell of its move's middle, and can meet only those listed next to it. The few that go further,
/// or are larger, are oversize: they are listed in every cell along their moves.
class ParticleGrid {
public:
    struct SlotPair {
        GridSlot a;
        GridSlot b;
    };
    using PairVisitor = std::function<void(std::span<const SlotPair>)>;

    /// `radii` has one for each emitter. Moves are followed only as far as the edge of `map`.
    void build(std::span<const FreeParticle> particles, std::span<const double> radii,
               double seconds, const Bounds& map);

    std::uint32_t particle_at(GridSlot slot) const { return proxies_[slot].index(); }

    /// The slots from here on are of oversize particles.
    GridSlot first_oversize() const { return starts_[cells_.buckets()]; }

    /// Visits, in batches, the pairs that may meet and that belong to the slots from `first` to
    /// below `last`, but for oversize ones. Every pair belongs to a slot, and a few to both.
    void near_pairs(GridSlot first, GridSlot last, const PairVisitor& visit) const;

    /// Appends the particles that `path` may meet; rarely, one twice.
    void find(const SweptDisc& path, std::vector<GridSlot>& found) const;

    /// A pipeline of prefetches for what `find` will read near a slot: each reads what the
    /// one before fetched. Hits come from all over the map, and would otherwise wait for memory.
    void prefetch_slot(GridSlot slot) const;
    void prefetch_cells(GridSlot slot) const;
    void prefetch_neighbors(GridSlot slot) const;
    void prefetch_particles(GridSlot slot, std::span<const FreeParticle> particles) const;

    /// Notes that a particle has taken a new path.
    void reroute(GridSlot slot, const SweptDisc& path);

    /// Puts the particles in the order of their slots, so that neighbours share the cache.
    /// The grid must be built again afterwards.
    void sort(std::span<FreeParticle> particles);

private:
    void sort_proxies();
    void find_bursts(std::span<const FreeParticle> particles);
    void find_around(const ParticleProxy& proxy, std::vector<GridSlot>& found) const;
    void find_along(const SweptDisc& cells, std::vector<GridSlot>& found) const;
    void scan_beyond_tests(GridSlot slot, const PairVisitor& visit) const;
    void scan(GridSlot slot, GridSlot from, GridSlot to, const PairVisitor& visit) const;

    /// A bit for each of `count` slots from `first` that touches `proxy`.
    std::uint32_t touching(const ParticleProxy& proxy, GridSlot first, GridSlot count) const;

    /// Calls `visit(from, to)` for the slots of some buckets in a row: twice if they wrap round.
    template <class Visit>
    void for_slots(std::uint32_t first_bucket, std::uint32_t buckets, const Visit& visit) const {
        const std::uint32_t all = cells_.buckets();
        const std::uint32_t end = first_bucket + std::min(buckets, all);
        visit(starts_[first_bucket], starts_[std::min(end, all)]);
        if (end > all) visit(0, starts_[end - all]);
    }

    // So many slots are tested whether or not the cells hold them: a wrong guess at the length of
    // a short loop costs more than the tests.
    static constexpr GridSlot own_row_tests = 2;
    static constexpr GridSlot row_tests = 3;

    GridLayout cells_;
    std::vector<ParticleProxy> unsorted_;  ///< By particle, each with its bucket for an index.
    std::vector<ParticleProxy> proxies_;   ///< By slot, and `row_tests` more that are nowhere.
    std::vector<GridSlot> starts_;         ///< The first slot of each bucket.
    OversizeLists oversize_;

    std::vector<std::uint32_t> bursts_;  ///< By slot; empty if there are none.
    std::vector<GridSlot> burst_ends_;   ///< The next slot that is of another burst.
};

}  // namespace shapekit
