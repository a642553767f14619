#include "world/particles/mote_grid.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "world/particles/cell_walk.h"

namespace shapekit {
namespace {

constexpr std::size_t sample_size = 256;
constexpr std::uint32_t no_link = std::numeric_limits<std::uint32_t>::max();
constexpr float nowhere = std::numeric_limits<float>::quiet_NaN();

// So many slots are tested whether or not the cells hold them: a wrong guess at the length of a
// short loop costs more than the tests.
constexpr std::uint32_t own_row_tests = 2;
constexpr std::uint32_t next_row_tests = 3;

/// More than single precision can lose of a disc's edge.
double rounding(Vec2 center, double reach) {
    return 0x1p-22 * (std::abs(center.x) + std::abs(center.y)) + 0x1p-16 * reach;
}

Path path_of(const Mote& mote, std::span<const double> radii, double seconds) {
    return {mote.position.flat, mote.at(seconds).flat, radii[mote.party.emitter()]};
}

/// The least disc that holds a path, with room for rounding.
Circle disc_around(const Path& path) {
    const Vec2 center = 0.5 * (path.from + path.to);
    const double reach = path.radius + length(path.to - center);
    return {reach + rounding(center, reach), center};
}

}  // namespace

/// Gathers pairs without a branch on whether each is near.
class MoteGrid::PairBatch {
public:
    PairBatch(const Probe* probes, const PairVisitor& visit) : probes_(probes), visit_(visit) {}

    void test(Slot a, Slot b) {
        const float x = probes_[b].x - probes_[a].x;
        const float y = probes_[b].y - probes_[a].y;
        const float reach = probes_[a].reach + probes_[b].reach;
        pairs_[size_] = {a, b};
        size_ += x * x + y * y <= reach * reach ? 1 : 0;
    }

    void make_room() {
        if (size_ + own_row_tests + next_row_tests > pairs_.size()) flush();
    }

    void flush() {
        visit_({pairs_.data(), size_});
        size_ = 0;
    }

private:
    const Probe* probes_;
    const PairVisitor& visit_;
    std::size_t size_ = 0;
    std::array<Pair, 256> pairs_{};
};

std::uint32_t MoteGrid::bucket(std::int64_t column, std::int64_t row) const {
    return (static_cast<std::uint32_t>(row) * stride_ + static_cast<std::uint32_t>(column)) & mask_;
}

Path MoteGrid::in_cells(const Path& path) const {
    return {scale_ * (path.from - origin_), scale_ * (path.to - origin_), scale_ * path.radius};
}

bool MoteGrid::is_vast(const Path& cells) const {
    const Vec2 move = cells.to - cells.from;
    const Vec2 map = limits_.max - limits_.min;
    const double width = 2 * cells.radius + 1;
    const double span = std::min(std::abs(move.x), map.x) + std::min(std::abs(move.y), map.y);
    const bool countable = (span + width) * width < mask_ &&
                           std::abs(cells.from.x) + std::abs(cells.from.y) + length(move) < 1e12;
    return !countable;
}

template <class Visit>
void MoteGrid::for_slots(std::uint32_t first_bucket, std::uint32_t buckets,
                         const Visit& visit) const {
    const std::uint32_t end = first_bucket + std::min(buckets, mask_ + 1);
    visit(starts_[first_bucket], starts_[std::min(end, mask_ + 1)]);
    if (end > mask_ + 1) visit(0, starts_[end - mask_ - 1]);
}

void MoteGrid::lay_out(std::span<const Mote> motes, std::span<const double> radii, double seconds) {
    origin_ = motes[motes.size() / 2].position.flat;
    scale_ = 1;
    const std::size_t count = std::min(sample_size, motes.size());
    std::array<double, sample_size> reaches{};
    Bounds seen = no_bounds;
    for (std::size_t i = 0; i < count; ++i) {
        const Mote& mote = motes[i * motes.size() / count];
        const Circle disc = disc_around(in_cells(path_of(mote, radii, seconds)));
        reaches[i] = std::isfinite(disc.radius) ? disc.radius : 1;
        seen = merged(seen, mote.position.flat);
    }
    const auto most = static_cast<std::ptrdiff_t>(count - 1 - count / 100);
    std::nth_element(reaches.begin(), reaches.begin() + most, reaches.begin() + count);
    scale_ = 0.49 / reaches[most];

    mask_ = static_cast<std::uint32_t>(std::bit_ceil(2 * motes.size() + 32) - 1);
    const double columns = 1.02 * scale_ * (seen.max.x - seen.min.x) + 3;
    // Odd, so that a column of particles is spread over the whole table.
    stride_ = static_cast<std::uint32_t>(std::min(mask_ / 4.3, columns)) | 1U;
}

void MoteGrid::build(std::span<const Mote> motes, std::span<const double> radii, double seconds,
                     const Bounds& map) {
    lay_out(motes, radii, seconds);
    const double margin = std::ranges::max(radii) * scale_ + 1;
    limits_ = in_cells({map.min, map.max, margin / scale_}).bounds();

    const std::uint32_t rovers = mask_ + 1;
    starts_.assign(rovers + 2, 0);
    unsorted_.resize(motes.size());
    std::uint32_t any_volley = 0;
    for (std::size_t i = 0; i < motes.size(); ++i) {
        const Circle disc = disc_around(in_cells(path_of(motes[i], radii, seconds)));
        Probe probe{nowhere, nowhere, 0, rovers};
        if (disc.radius <= 0.5) {
            const auto x = static_cast<float>(disc.center.x);
            const auto y = static_cast<float>(disc.center.y);
            probe = {x, y, static_cast<float>(disc.radius), bucket(cell_of(x), cell_of(y))};
        }
        unsorted_[i] = probe;
        ++starts_[probe.index];
        any_volley |= motes[i].volley;
    }

    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    probes_.resize(motes.size() + next_row_tests);
    std::fill_n(&probes_[motes.size()], next_row_tests, Probe{nowhere, nowhere, 0, 0});
    for (auto i = static_cast<std::uint32_t>(motes.size()); i-- > 0;) {
        const Probe& probe = unsorted_[i];
        probes_[--starts_[probe.index]] = {probe.x, probe.y, probe.reach, i};
    }

    find_volleys(any_volley != 0 ? motes : motes.first(0));
    heads_.assign(rovers / 8, no_link);
    links_.clear();
    vast_.clear();
    for (Slot slot = first_rover(); slot < motes.size(); ++slot)
        add_rover(slot, path_of(motes[mote_at(slot)], radii, seconds));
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

// Passing over a volley's own runs keeps a burst from one point from costing its size squared.
void MoteGrid::scan(Slot slot, Slot from, Slot to, PairBatch& batch) const {
    const std::uint32_t volley = volleys_.empty() ? 0 : volleys_[slot];
    while (from < to) {
        if (volley != 0 && volleys_[from] == volley) {
            from = volley_ends_[from];
        } else {
            batch.make_room();
            batch.test(slot, from++);
        }
    }
}

void MoteGrid::near_pairs(Slot first, Slot last, const PairVisitor& visit) const {
    PairBatch batch(probes_.data(), visit);
    for (Slot slot = first; slot < std::min(last, first_rover()); ++slot) {
        const std::uint32_t own = bucket(cell_of(probes_[slot].x), cell_of(probes_[slot].y));
        const std::uint32_t above = (own + stride_ - 1) & mask_;
        const Slot next_row = starts_[above];
        batch.make_room();
        for (Slot i = 0; i < own_row_tests; ++i) batch.test(slot, slot + 1 + i);
        for (Slot i = 0; i < next_row_tests; ++i) batch.test(slot, next_row + i);

        const auto rest_of = [&](std::uint32_t start, std::uint32_t buckets, Slot untested) {
            for_slots(start, buckets, [&](Slot /*from*/, Slot to) {
                if (untested < to) scan(slot, untested, to, batch);
                untested = 0;
            });
        };
        rest_of(own, 2, slot + 1 + own_row_tests);
        rest_of(above, 3, next_row + next_row_tests);
    }
    batch.flush();
}

void MoteGrid::add_rover(Slot slot, const Path& path) {
    Path cells = in_cells(path);
    cells.radius += 0.01;
    if (is_vast(cells)) {
        vast_.push_back(slot);
        return;
    }
    walk_cells(cells, limits_, [&](std::int64_t row, std::int64_t first, std::int64_t last) {
        for (std::int64_t column = first; column <= last; ++column) {
            std::uint32_t& head = heads_[bucket(column, row) & (mask_ / 8)];
            links_.push_back({slot, head});
            head = static_cast<std::uint32_t>(links_.size() - 1);
        }
    });
}

void MoteGrid::reroute(Slot slot, const Path& path) {
    const Path cells = in_cells(path);
    Probe& probe = probes_[slot];
    const Vec2 center{probe.x, probe.y};
    const double needed =
        cells.radius + std::max(length(cells.from - center), length(cells.to - center));
    const double reach = needed + rounding(center, needed);
    if (reach <= 0.5) {
        probe.reach = static_cast<float>(reach);
    } else {
        add_rover(slot, path);
    }
}

void MoteGrid::find(const Path& path, std::vector<Slot>& found) const {
    const Path cells = in_cells(path);
    const Path wide{cells.from, cells.to, cells.radius + 0.5};
    if (is_vast(wide)) {
        for (Slot slot = 0; slot < unsorted_.size(); ++slot) found.push_back(slot);
        return;
    }
    const Vec2 move = cells.to - cells.from;
    const Vec2 onto_move = move / std::max(dot(move, move), 1e-30);
    const auto keep_near = [&](Slot from, Slot to) {
        for (Slot slot = from; slot < to; ++slot) {
            const Probe& probe = probes_[slot];
            const Vec2 offset = Vec2{probe.x, probe.y} - cells.from;
            const Vec2 aside = offset - std::clamp(dot(offset, onto_move), 0.0, 1.0) * move;
            const double reach = probe.reach + cells.radius;
            if (dot(aside, aside) <= reach * reach) found.push_back(slot);
        }
    };
    walk_cells(wide, limits_, [&](std::int64_t row, std::int64_t first, std::int64_t last) {
        for_slots(bucket(first, row), static_cast<std::uint32_t>(last - first + 1), keep_near);
    });

    found.insert(found.end(), vast_.begin(), vast_.end());
    if (links_.empty()) return;
    walk_cells(cells, limits_, [&](std::int64_t row, std::int64_t first, std::int64_t last) {
        for (std::int64_t column = first; column <= last; ++column) {
            for (std::uint32_t link = heads_[bucket(column, row) & (mask_ / 8)]; link != no_link;
                 link = links_[link].next)
                found.push_back(links_[link].slot);
        }
    });
}

// In place, a cycle at a time: a second array would double the memory that particles take.
void MoteGrid::sort(std::span<Mote> motes) {
    for (Slot start = 0; start < motes.size(); ++start) {
        if (mote_at(start) == start) continue;
        const Mote displaced = motes[start];
        Slot slot = start;
        while (mote_at(slot) != start) {
            motes[slot] = motes[mote_at(slot)];
            slot = std::exchange(probes_[slot].index, slot);
        }
        motes[slot] = displaced;
        probes_[slot].index = slot;
    }
}

}  // namespace shapekit
