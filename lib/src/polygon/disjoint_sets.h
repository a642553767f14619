#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace shapekit {

/// Sets of the numbers from 0, each named by its least member.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t size) : parent_(size) {
        std::iota(parent_.begin(), parent_.end(), 0U);
    }

    /// Gives the next number, in a set of its own.
    std::uint32_t add() { return parent_.emplace_back(static_cast<std::uint32_t>(parent_.size())); }

    std::uint32_t find(std::uint32_t member) {
        while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
        return member;
    }

    /// Gives the name of the joined set.
    std::uint32_t join(std::uint32_t a, std::uint32_t b) {
        a = find(a);
        b = find(b);
        return a < b ? parent_[b] = a : parent_[a] = b;
    }

private:
    std::vector<std::uint32_t> parent_;
};

}  // namespace shapekit
