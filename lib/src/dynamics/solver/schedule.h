#pragma once

#include <vector>

#include "dynamics/pairs.h"

namespace shapekit {

/// The indices from `first` up to, but without, `last`.
struct Range {
    std::uint32_t first = 0;
    std::uint32_t last = 0;

    std::uint32_t size() const { return last - first; }
    auto of(const auto& items) const { return std::span(items).subspan(first, size()); }
};

/// The order in which the solver takes pairs: by group, part and colour, in rows of one pair a
/// lane. How bodies fall into groups and parts, and pairs into rows, changes the speed and never a
/// result.
class Schedule {
public:
    /// Bodies that touch none outside, to be taken through a whole step while they are in cache.
    struct Group {
        Range parts;  ///< One, unless the group is too large to leave to one thread.
        Range rows;
        std::uint32_t colors = 0;
    };

    /// The bodies that one thread keeps in its cache, and the pairs that are counted to them.
    struct Part {
        Range bodies;                   ///< In `Bodies::awake_slots`.
        std::uint32_t first_color = 0;  ///< In `Schedule::colors`.
    };

    void build(const Bodies& bodies, const Pairs& pairs, std::uint32_t lanes,
               std::uint32_t threads);

    std::vector<Group> groups;
    std::vector<Part> parts;
    std::vector<Range> colors;         ///< Of rows; some are empty.
    std::vector<PairIndex> order;      ///< Each row's pairs; a short row repeats its last.
    std::vector<std::uint8_t> filled;  ///< How many pairs each row has.

private:
    struct Entry {
        PairIndex pair;
        std::uint32_t color;
        std::uint32_t rank;  ///< Of the body it is counted to: the place in `Bodies::awake_slots`.
    };

    /// Of one awake body.
    struct BodyLoad {
        std::uint32_t reach;  ///< The highest rank that it touches.
        std::uint32_t pairs;  ///< How many are counted to it.
        std::uint32_t part;
    };

    void list_pairs(const Bodies& bodies, const Pairs& pairs);
    void cut_groups(std::uint32_t threads);
    void add_group(Range bodies, std::size_t work, std::uint32_t part_count);
    void sort_by_part();
    void lay_out(Group& group, std::uint32_t lanes);
    void lay_out(Part& part, std::span<const Entry> entries, std::uint32_t lanes);

    std::vector<std::uint32_t> rank_;  ///< By slot.
    std::vector<BodyLoad> loads_;      ///< By rank.
    std::vector<Entry> entries_;
    std::vector<Entry> sorted_;
    std::vector<Range> part_entries_;
    std::vector<std::uint32_t> next_;  ///< By colour: its next place in `order`.
};

}  // namespace shapekit
