#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "world/particles/mote.h"

namespace shapekit {

/// Knows which particles pass through each cell during a step.
///
/// Cells are as wide as nearly every particle's move, so such a particle is listed once, in the
/// cell of its move's middle, and can meet only those listed next to it. The few that go further,
/// the rovers, are listed in every cell along their moves. Rows of cells wrap round a table that
/// grows with the number of particles, so an empty map costs nothing.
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

    std::uint32_t mote_at(Slot slot) const { return probes_[slot].index; }

    /// The slots from here on are of rovers.
    Slot first_rover() const { return starts_[mask_ + 1]; }

    /// Visits, in batches, the pairs that may meet and that belong to the slots from `first` to
    /// below `last`. Rovers are left out. Every pair belongs to a slot, and a few to both.
    void near_pairs(Slot first, Slot last, const PairVisitor& visit) const;

    /// Appends the particles that `path` may meet, some of them more than once.
    void find(const Path& path, std::vector<Slot>& found) const;

    /// Notes that a particle has taken a new path.
    void reroute(Slot slot, const Path& path);

    /// Puts the particles in the order of their slots, so that neighbours share the cache.
    /// The grid must be built again afterwards.
    void sort(std::span<Mote> motes);

private:
    /// A disc, in cells, that holds all of a particle's move.
    struct Probe {
        float x;
        float y;
        float reach;
        std::uint32_t index;  ///< Of its particle; of its bucket before sorting.
    };

    struct Link {
        Slot slot;
        std::uint32_t next;
    };

    class PairBatch;

    void lay_out(std::span<const Mote> motes, std::span<const double> radii, double seconds);
    void find_volleys(std::span<const Mote> motes);
    void scan(Slot slot, Slot from, Slot to, PairBatch& batch) const;
    void add_rover(Slot slot, const Path& path);

    std::uint32_t bucket(std::int64_t column, std::int64_t row) const;
    Path in_cells(const Path& path) const;
    bool is_vast(const Path& cells) const;

    template <class Visit>
    void for_slots(std::uint32_t first_bucket, std::uint32_t buckets, const Visit& visit) const;

    Vec2 origin_;
    double scale_ = 1;          ///< Cells a unit.
    Bounds limits_;             ///< The map and a margin, in cells.
    std::uint32_t stride_ = 0;  ///< Buckets from one row to the next.
    std::uint32_t mask_ = 0;    ///< The number of buckets, less 1.

    std::vector<Probe> unsorted_;
    std::vector<Probe> probes_;
    std::vector<Slot> starts_;  ///< The first slot of each bucket.

    std::vector<std::uint32_t> volleys_;  ///< By slot; empty if there are none.
    std::vector<Slot> volley_ends_;       ///< The next slot that is of another volley.

    std::vector<std::uint32_t> heads_;  ///< The rovers of each bucket, as lists through `links_`.
    std::vector<Link> links_;
    std::vector<Slot> vast_;  ///< Rovers that cross more cells than there are buckets.
};

}  // namespace shapekit
