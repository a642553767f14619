#include "dynamics/solver/schedule.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace shapekit {
namespace {

/// Enough bodies to fill the rows of each colour, and few enough to stay in the nearest caches.
constexpr std::uint32_t least_group = 160;

/// A part with less work than this, counted in pairs, would spend its time waiting for the others.
constexpr std::size_t least_part = 1024;

std::uint32_t size_of(const auto& items) { return static_cast<std::uint32_t>(items.size()); }

}  // namespace

void Schedule::build(const Bodies& bodies, const Pairs& pairs, std::uint32_t lanes,
                     std::uint32_t threads) {
    list_pairs(bodies, pairs);
    cut_groups(threads);
    sort_by_part();
    colors.clear();
    order.clear();
    filled.clear();
    for (Group& group : groups) lay_out(group, lanes);
}

void Schedule::list_pairs(const Bodies& bodies, const Pairs& pairs) {
    rank_.resize(bodies.owner.size());
    loads_.resize(bodies.awake_slots.size());
    for (std::uint32_t rank = 0; rank < loads_.size(); ++rank) {
        rank_[bodies.awake_slots[rank]] = rank;
        loads_[rank] = {rank, 0, 0};
    }
    // Whether a pair is solved is too irregular for a branch.
    std::size_t count = 0;
    for (PairIndex pair = 0; pair < pairs.size(); ++pair) {
        if (count == entries_.size()) entries_.resize(count + 256);
        entries_[count].pair = pair;
        count += static_cast<std::size_t>(pairs.states[pair].solved);
    }
    entries_.resize(count);
    for (Entry& entry : entries_) {
        const Link& link = pairs.links[entry.pair];
        const std::uint32_t a = rank_[bodies.is_awake(link.slot_a) ? link.slot_a : link.slot_b];
        const std::uint32_t b = rank_[bodies.is_awake(link.slot_b) ? link.slot_b : link.slot_a];
        // A dynamic body is never solved while it sleeps.
        assert(bodies.is_awake(link.slot_a) || !bodies.is_dynamic(link.slot_a));
        assert(bodies.is_awake(link.slot_b) || !bodies.is_dynamic(link.slot_b));
        entry.color = pairs.states[entry.pair].color;
        // A kinematic body may touch thousands, which belong with their other bodies.
        entry.rank = bodies.is_dynamic(link.slot_b) ? b : a;
        ++loads_[entry.rank].pairs;
        std::uint32_t& reach = loads_[std::min(a, b)].reach;
        reach = std::max({reach, a, b});
    }
}

/// Cuts the list of awake bodies where no pair spans the cut. That finds the piles whose bodies
/// were added together, for far less than finding every island would cost.
void Schedule::cut_groups(std::uint32_t threads) {
    groups.clear();
    parts.clear();
    part_entries_.clear();
    const std::size_t fair_share = (entries_.size() + loads_.size()) / threads;
    std::uint32_t first = 0;
    std::uint32_t reach = 0;
    std::size_t work = 0;
    for (std::uint32_t last = 1; last <= loads_.size(); ++last) {
        reach = std::max(reach, loads_[last - 1].reach);
        work += loads_[last - 1].pairs + 1;
        if (reach >= last || (last - first < least_group && last < loads_.size())) continue;
        const std::size_t count = work > fair_share * 5 / 4 ? work / least_part : 1;
        add_group({first, last}, work,
                  static_cast<std::uint32_t>(std::clamp<std::size_t>(count, 1, threads)));
        first = last;
        work = 0;
    }
}

/// Bodies that were added together tend to lie together, so parts are runs of them.
void Schedule::add_group(Range bodies, std::size_t work, std::uint32_t part_count) {
    groups.push_back({.parts = {size_of(parts), size_of(parts) + part_count}});
    std::uint32_t rank = bodies.first;
    std::size_t done = 0;
    for (std::size_t part = 1; part <= part_count; ++part) {
        const std::uint32_t first = rank;
        const std::uint32_t start = part_entries_.empty() ? 0 : part_entries_.back().last;
        Range entries{start, start};
        for (; done < work * part / part_count; ++rank) {
            loads_[rank].part = size_of(parts);
            entries.last += loads_[rank].pairs;
            done += loads_[rank].pairs + 1;
        }
        parts.push_back({{first, rank}});
        part_entries_.push_back(entries);
    }
}

void Schedule::sort_by_part() {
    if (parts.size() == 1) return;
    next_.resize(parts.size());
    std::ranges::transform(part_entries_, next_.begin(), &Range::first);
    sorted_.resize(entries_.size());
    for (const Entry& entry : entries_) sorted_[next_[loads_[entry.rank].part]++] = entry;
    entries_.swap(sorted_);
}

void Schedule::lay_out(Group& group, std::uint32_t lanes) {
    const Range all{part_entries_[group.parts.first].first,
                    part_entries_[group.parts.last - 1].last};
    for (const Entry& entry : all.of(entries_))
        group.colors = std::max(group.colors, entry.color + 1);
    group.rows.first = size_of(filled);
    for (std::uint32_t part = group.parts.first; part < group.parts.last; ++part) {
        next_.assign(group.colors, 0);
        lay_out(parts[part], part_entries_[part].of(entries_), lanes);
    }
    group.rows.last = size_of(filled);
}

void Schedule::lay_out(Part& part, std::span<const Entry> entries, std::uint32_t lanes) {
    for (const Entry& entry : entries) ++next_[entry.color];
    part.first_color = size_of(colors);
    // Pairs with one dynamic body go last, so that the ground has the last word.
    for (const std::size_t parity : {0U, 1U}) {
        for (std::size_t color = parity; color < next_.size(); color += 2) {
            const std::uint32_t first = size_of(filled);
            const std::uint32_t count = std::exchange(next_[color], first * lanes);
            filled.resize(first + (count + lanes - 1) / lanes, static_cast<std::uint8_t>(lanes));
            if (count % lanes != 0) filled.back() = static_cast<std::uint8_t>(count % lanes);
            colors.push_back({first, size_of(filled)});
        }
    }
    order.resize(filled.size() * lanes);
    for (const Entry& entry : entries) order[next_[entry.color]++] = entry.pair;
    for (const Range& color : std::span(colors).subspan(part.first_color)) {
        if (color.size() == 0) continue;
        const auto row = std::span(order).subspan(std::size_t{color.last - 1} * lanes, lanes);
        const std::size_t count = filled[color.last - 1];
        std::ranges::fill(row.subspan(count), row[count - 1]);
    }
}

}  // namespace shapekit
