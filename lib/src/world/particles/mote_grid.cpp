#include "world/particles/mote_grid.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace shapekit {
namespace {

constexpr std::size_t sample_size = 256;

/// With one more for the rovers, a bucket's number must fit in a probe's index.
constexpr std::size_t most_buckets = std::size_t{1} << 23;

/// What part of a cell's width the radius of a long move takes. The rest is room for a bounce.
constexpr double usual_reach = 0.42;

Path path_of(const Mote& mote, std::span<const double> radii, double seconds) {
    return {mote.position.flat, mote.at(seconds).flat, radii[mote.party.emitter()]};
}

/// Cells that hold the moves of 99 in 100 particles.
Cells cells_for(std::span<const Mote> motes, std::span<const double> radii, double seconds,
                const Bounds& map) {
    const std::size_t count = std::min(sample_size, motes.size());
    std::array<double, sample_size> reaches{};
    Bounds seen = no_bounds;
    for (std::size_t i = 0; i < count; ++i) {
        const Path path = path_of(motes[i * motes.size() / count], radii, seconds);
        const double move = length(path.to - path.from);
        reaches[i] = path.radius + (std::isfinite(move) ? move / 2 : 0);
        seen = merged(seen, path.from);
    }
    const auto most = static_cast<std::ptrdiff_t>(count - 1 - count / 100);
    std::nth_element(reaches.begin(), reaches.begin() + most, reaches.begin() + count);

    Cells cells{motes[motes.size() / 2].position.flat, usual_reach / reaches[most]};
    cells.limits = grown(cells.of({map.min, map.max, std::ranges::max(radii)}).bounds(), 1);
    cells.mask = static_cast<std::uint32_t>(
        std::min(std::bit_ceil(2 * motes.size() + 32), most_buckets) - 1);
    const double columns = 1.02 * cells.scale * (seen.max.x - seen.min.x) + 5;
    // Odd, so that a column of particles is spread over the whole table.
    cells.stride = static_cast<std::uint32_t>(std::min(cells.mask / 4.3, columns)) | 1U;
    return cells;
}

}  // namespace

void MoteGrid::build(std::span<const Mote> motes, std::span<const double> radii, double seconds,
                     const Bounds& map) {
    const Cells cells = cells_for(motes, radii, seconds, map);
    cells_ = cells;
    unsorted_.resize(motes.size());
    Probe* next = unsorted_.data();
    std::uint32_t any_volley = 0;
    for (const Mote& mote : motes) {
        const Probe probe = Probe::around(cells.of(path_of(mote, radii, seconds)));
        *next++ =
            probe.with_index(probe.x == Probe::nowhere ? cells.buckets() : cells.bucket(probe));
        any_volley |= mote.volley;
    }
    sort_probes();
    find_volleys(any_volley != 0 ? motes : motes.first(0));
    rovers_.clear(cells);
    for (Slot slot = first_rover(); slot < motes.size(); ++slot)
        rovers_.add(cells, slot, cells.of(path_of(motes[mote_at(slot)], radii, seconds)));
}

// A counting sort.
void MoteGrid::sort_probes() {
    constexpr std::uint32_t ahead = 48;
    const auto count = static_cast<std::uint32_t>(unsorted_.size());
    starts_.assign(cells_.buckets() + 4, 0);
    for (const Probe& probe : unsorted_) ++starts_[probe.index()];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    probes_.resize(count + row_tests);
    std::fill_n(&probes_[count], row_tests, Probe{});
    for (std::uint32_t i = count; i-- > 0;) {
        if (i >= 2 * ahead) {
            hwy::Prefetch(&starts_[unsorted_[i - 2 * ahead].index()]);
            hwy::Prefetch(&probes_[starts_[unsorted_[i - ahead].index()] - 1]);
        }
        probes_[--starts_[unsorted_[i].index()]] = unsorted_[i].with_index(i);
    }
}

void MoteGrid::find_volleys(std::span<const Mote> motes) {
    volleys_.resize(motes.size());
    volley_ends_.resize(motes.size());
    for (auto slot = static_cast<Slot>(motes.size()); slot-- > 0;) {
        volleys_[slot] = motes[mote_at(slot)].volley;
        const bool same = slot + 1 < motes.size() && volleys_[slot + 1] == volleys_[slot];
        volley_ends_[slot] = same ? volley_ends_[slot + 1] : slot + 1;
    }
}

void MoteGrid::reroute(Slot slot, const Path& path) {
    const Path cells = cells_.of(path);
    Probe& probe = probes_[slot];
    const Vec2 from = cells.from - probe.center();
    const Vec2 to = cells.to - probe.center();
    const double reach =
        Probe::cell * (cells.radius + std::sqrt(std::max(dot(from, from), dot(to, to)))) + 1.5;
    if (reach <= Probe::half_cell && slot < first_rover()) {
        probe =
            Probe{probe.x, probe.y, static_cast<std::uint32_t>(reach)}.with_index(probe.index());
    } else {
        rovers_.add(cells_, slot, cells);
    }
}

// In place, a cycle at a time: a second array would double the memory that particles take.
void MoteGrid::sort(std::span<Mote> motes) {
    const auto settle = [&](Slot slot) { probes_[slot] = probes_[slot].with_index(slot); };
    for (Slot start = 0; start < motes.size(); ++start) {
        if (mote_at(start) == start) continue;
        const Mote displaced = motes[start];
        Slot slot = start;
        for (Slot source = mote_at(slot); source != start; source = mote_at(slot)) {
            motes[slot] = motes[source];
            settle(slot);
            slot = source;
        }
        motes[slot] = displaced;
        settle(slot);
    }
}

}  // namespace shapekit
