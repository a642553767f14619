#pragma once

#include <vector>

#include "dynamics/pairs.h"

namespace shapekit {

/// The indices from `first` up to, but without, `last`.
struct Range {
    std::uint32_t first = 0;
    std::uint32_t last = 0;

    std::uint32_t size() const { return last - first; }
};

/// The order in which the solver takes pairs: by group, then by colour, in rows of one pair a lane.
/// How bodies fall into groups and pairs into rows changes the speed, and never a result.
class Schedule {
public:
    /// Bodies that touch none outside, to be taken through a whole step while they are in cache.
    struct Group {
        Range bodies;  ///< In `Bodies::awake_slots`.
        Range colors;  ///< In `Schedule::colors`.
        Range rows;
    };

    void build(const Bodies& bodies, const Pairs& pairs, std::uint32_t lanes);

    std::vector<Group> groups;
    std::vector<Range> colors;         ///< Of rows.
    std::vector<PairIndex> order;      ///< Each row's pairs; a short row repeats its last.
    std::vector<std::uint8_t> filled;  ///< How many pairs each row has.

private:
    struct Entry {
        PairIndex pair;
        std::uint32_t color;
        std::uint32_t body;  ///< One of the pair's, in `Bodies::awake_slots`.
    };

    void list_pairs(const Bodies& bodies, const Pairs& pairs);
    void cut_groups();
    void sort_by_group();
    void lay_out(Group& group, std::span<const Entry> entries, std::uint32_t lanes);

    std::vector<std::uint32_t> rank_;  ///< By slot: its place in `Bodies::awake_slots`.
    std::vector<std::uint32_t>
        reach_;  ///< By rank: the highest rank that it touches; then its group.
    std::vector<Entry> entries_;
    std::vector<Entry> sorted_;
    std::vector<std::uint32_t> group_ends_;  ///< In `entries_`.
    std::vector<std::uint32_t> next_;        ///< By colour: its next place in `order`.
};

}  // namespace shapekit
