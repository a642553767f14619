#include "dynamics/schedule.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace shapekit {
namespace {

/// Enough bodies to fill the rows of each colour, and few enough to stay in the nearest caches.
constexpr std::uint32_t least_group = 160;

}  // namespace

void Schedule::build(const Bodies& bodies, const Pairs& pairs, std::uint32_t lanes) {
    list_pairs(bodies, pairs);
    cut_groups();
    sort_by_group();
    colors.clear();
    order.clear();
    filled.clear();
    std::uint32_t first = 0;
    for (std::size_t i = 0; i < groups.size(); first = group_ends_[i++])
        lay_out(groups[i], std::span(entries_).subspan(first, group_ends_[i] - first), lanes);
}

void Schedule::list_pairs(const Bodies& bodies, const Pairs& pairs) {
    rank_.resize(bodies.owner.size());
    reach_.resize(bodies.awake_slots.size());
    std::iota(reach_.begin(), reach_.end(), 0U);
    for (const std::uint32_t rank : reach_) rank_[bodies.awake_slots[rank]] = rank;

    // Whether a pair is solved is too irregular for a branch.
    entries_.resize(pairs.size());
    std::size_t count = 0;
    for (PairIndex pair = 0; pair < pairs.size(); ++pair) {
        entries_[count] = {pair, pairs.states[pair].color};
        count += static_cast<std::size_t>(pairs.states[pair].solved);
    }
    entries_.resize(count);
    for (Entry& entry : entries_) {
        const Link& link = pairs.links[entry.pair];
        const std::uint32_t a = rank_[bodies.is_awake(link.slot_a) ? link.slot_a : link.slot_b];
        const std::uint32_t b = rank_[bodies.is_awake(link.slot_b) ? link.slot_b : link.slot_a];
        entry.body = std::min(a, b);
        reach_[entry.body] = std::max({reach_[entry.body], a, b});
    }
}

/// Cuts the list of awake bodies where no pair spans the cut. That finds the piles whose bodies
/// were added together, for far less than finding every island would cost.
void Schedule::cut_groups() {
    groups.clear();
    std::uint32_t first = 0;
    std::uint32_t reach = 0;
    for (std::uint32_t rank = 0; rank < reach_.size(); ++rank) {
        reach = std::max(reach, reach_[rank]);
        reach_[rank] = static_cast<std::uint32_t>(groups.size());
        const std::uint32_t last = rank + 1;
        if (reach == rank && (last - first >= least_group || last == reach_.size())) {
            groups.push_back({.bodies = {first, last}});
            first = last;
        }
    }
}

void Schedule::sort_by_group() {
    if (groups.size() == 1) {
        group_ends_.assign(1, static_cast<std::uint32_t>(entries_.size()));
        return;
    }
    group_ends_.assign(groups.size(), 0);
    for (const Entry& entry : entries_) ++group_ends_[reach_[entry.body]];
    std::exclusive_scan(group_ends_.begin(), group_ends_.end(), group_ends_.begin(), 0U);
    sorted_.resize(entries_.size());
    for (const Entry& entry : entries_) sorted_[group_ends_[reach_[entry.body]]++] = entry;
    entries_.swap(sorted_);
}

void Schedule::lay_out(Group& group, std::span<const Entry> entries, std::uint32_t lanes) {
    next_.clear();
    for (const Entry& entry : entries) {
        if (entry.color >= next_.size()) next_.resize(entry.color + 1);
        ++next_[entry.color];
    }
    const auto rows = [&] { return static_cast<std::uint32_t>(filled.size()); };
    group.rows.first = rows();
    group.colors.first = static_cast<std::uint32_t>(colors.size());
    // Pairs with one dynamic body go last, so that the ground has the last word.
    for (const std::size_t parity : {0U, 1U}) {
        for (std::size_t color = parity; color < next_.size(); color += 2) {
            const std::uint32_t first = rows();
            const std::uint32_t count = std::exchange(next_[color], first * lanes);
            if (count == 0) continue;
            filled.insert(filled.end(), count / lanes, static_cast<std::uint8_t>(lanes));
            if (count % lanes != 0) filled.push_back(static_cast<std::uint8_t>(count % lanes));
            colors.push_back({first, rows()});
        }
    }
    group.rows.last = rows();
    group.colors.last = static_cast<std::uint32_t>(colors.size());

    order.resize(filled.size() * lanes);
    for (const Entry& entry : entries) order[next_[entry.color]++] = entry.pair;
    for (const Range& color : std::span(colors).subspan(group.colors.first)) {
        const auto row = std::span(order).subspan(std::size_t{color.last - 1} * lanes, lanes);
        const std::size_t count = filled[color.last - 1];
        std::ranges::fill(row.subspan(count), row[count - 1]);
    }
}

}  // namespace shapekit
