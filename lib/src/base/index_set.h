#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace shapekit {

/// Indices that mostly come in runs.
class IndexSet {
public:
    /// From `first` up to, but without, `last`.
    struct Run {
        std::size_t first;
        std::size_t last;

        bool operator==(const Run&) const = default;
    };

    void insert(std::size_t index);
    void erase(std::size_t index);

    std::size_t size() const { return size_; }
    std::span<const Run> runs() const { return runs_; }  ///< In order, and never adjacent.

    bool operator==(const IndexSet&) const = default;

private:
    std::size_t size_ = 0;
    std::vector<Run> runs_;
};

/// The runs of places in an array that are no longer used, by their lengths.
class FreeRuns {
public:
    void give(std::uint32_t first, std::uint32_t count) { firsts_[count].push_back(first); }

    /// The first of `count` free places, or else `end`, which is the array's size.
    std::uint32_t take(std::size_t count, std::size_t end);

private:
    std::map<std::size_t, std::vector<std::uint32_t>> firsts_;
};

/// Adds to a list that is in rising order, unless it is there.
void insert_sorted(std::vector<std::uint32_t>& list, std::uint32_t index);

}  // namespace shapekit
