#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace shapekit {

/// Fills `sorted` with `item(i)` for each i below `count`, in the order of `less`. `place(i)`, from
/// 0 to 1, never falls along that order. A counting sort by it leaves only the few in each slice to
/// be compared, so items that are spread evenly take linear time.
template <class Item>
void slice_sort(std::vector<Item>& sorted, std::uint32_t count, const auto& item, const auto& place,
                const auto& less) {
    const auto slice_of = [&](std::uint32_t i) {
        return static_cast<std::uint32_t>(place(i) * count);
    };
    std::vector<std::uint32_t> starts(count + 2);
    std::vector<std::uint32_t> slices(count);
    for (std::uint32_t i = 0; i < count; ++i) ++starts[slices[i] = slice_of(i)];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    sorted.resize(count);
    for (std::uint32_t i = count; i-- > 0;) sorted[--starts[slices[i]]] = item(i);
    // Large slices first; an insertion sort then moves nothing far.
    constexpr std::uint32_t few = 8;
    for (std::uint32_t slice = 0; slice <= count; ++slice) {
        if (starts[slice + 1] - starts[slice] > few)
            std::sort(sorted.begin() + starts[slice], sorted.begin() + starts[slice + 1], less);
    }
    for (std::uint32_t i = 1; i < count; ++i) {
        for (std::uint32_t j = i; j > 0 && less(sorted[j], sorted[j - 1]); --j)
            std::swap(sorted[j], sorted[j - 1]);
    }
}

}  // namespace shapekit
