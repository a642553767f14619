#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "world/particles/mote.h"
#include "world/particles/probe.h"
#include "world/particles/rovers.h"

namespace shapekit {

/// Knows which particles pass through each cell during a step.
///
/// Cells are as wide as nearly every particle's move, so such a particle is listed once, in the
/// cell of its move's middle, and can meet only those listed next to it. The few that go further,
/// the rovers, are listed in every cell along their moves.
///
/// A particle's slot is its place when they are sorted by cell.
class MoteGrid {
public:
    using Slot = std::uint32_t;
    struct Pair {
        Slot a;
        Slot b;
    };
    using PairVisitor = std::function<void(std::span<const Pair>)>;

    /// `radii` has one for each emitter. Moves are followed only as far as the edge of `map`.
    void build(std::span<const Mote> motes, std::span<const double> radii, double seconds,
               const Bounds& map);

    std::uint32_t mote_at(Slot slot) const { return probes_[slot].index(); }

    /// The slots from here on are of rovers.
    Slot first_rover() const { return starts_[cells_.buckets()]; }

    /// Visits, in batches, the pairs that may meet and that belong to the slots from `first` to
    /// below `last`. Rovers are left out. Every pair belongs to a slot, and a few to both.
    void near_pairs(Slot first, Slot last, const PairVisitor& visit) const;

    /// Appends the particles that `path` may meet; rarely, one twice.
    void find(const Path& path, std::vector<Slot>& found) const;

    /// Each asks the cache for what `find` will read near a slot, and reads what the one before
    /// asked for. Hits come from all over the map, and would otherwise mostly wait for memory.
    void prefetch_slot(Slot slot) const;
    void prefetch_cells(Slot slot) const;
    void prefetch_neighbors(Slot slot) const;
    void prefetch_motes(Slot slot, std::span<const Mote> motes) const;

    /// Notes that a particle has taken a new path.
    void reroute(Slot slot, const Path& path);

    /// Puts the particles in the order of their slots, so that neighbours share the cache.
    /// The grid must be built again afterwards.
    void sort(std::span<Mote> motes);

private:
    void sort_probes();
    void find_volleys(std::span<const Mote> motes);
    void find_around(const Probe& probe, std::vector<Slot>& found) const;
    void find_along(const Path& cells, std::vector<Slot>& found) const;
    void scan_beyond_tests(Slot slot, const PairVisitor& visit) const;
    void scan(Slot slot, Slot from, Slot to, const PairVisitor& visit) const;

    /// A bit for each of `count` slots from `first` that touches `probe`.
    std::uint32_t touching(const Probe& probe, Slot first, Slot count) const;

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
    static constexpr Slot own_row_tests = 2;
    static constexpr Slot row_tests = 3;

    Cells cells_;
    std::vector<Probe> unsorted_;  ///< By particle, each with its bucket for an index.
    std::vector<Probe> probes_;    ///< By slot, and `row_tests` more that are nowhere.
    std::vector<Slot> starts_;     ///< The first slot of each bucket.
    Rovers rovers_;

    std::vector<std::uint32_t> volleys_;  ///< By slot; empty if there are none.
    std::vector<Slot> volley_ends_;       ///< The next slot that is of another volley.
};

}  // namespace shapekit
