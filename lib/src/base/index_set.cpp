#include "base/index_set.h"

#include <algorithm>

namespace shapekit {

void IndexSet::insert(std::size_t index) {
    const auto run = std::ranges::lower_bound(runs_, index, {}, &Run::last);
    if (run == runs_.end() || index + 1 < run->first) {
        runs_.insert(run, {index, index + 1});
    } else if (index < run->first) {
        run->first = index;
    } else if (index < run->last) {
        return;
    } else if (const auto next = run + 1; next != runs_.end() && next->first == index + 1) {
        run->last = next->last;
        runs_.erase(next);
    } else {
        ++run->last;
    }
    ++size_;
}

void IndexSet::erase(std::size_t index) {
    const auto run = std::ranges::upper_bound(runs_, index, {}, &Run::last);
    if (run == runs_.end() || index < run->first) return;
    --size_;
    const Run before{run->first, index};
    run->first = index + 1;
    const auto next = run->first == run->last ? runs_.erase(run) : run;
    if (before.first < before.last) runs_.insert(next, before);
}

std::uint32_t FreeRuns::take(std::size_t count, std::size_t end) {
    const auto found = firsts_.find(count);
    if (found == firsts_.end() || found->second.empty()) return static_cast<std::uint32_t>(end);
    const std::uint32_t first = found->second.back();
    found->second.pop_back();
    return first;
}

void insert_sorted(std::vector<std::uint32_t>& list, std::uint32_t index) {
    const bool is_last = list.empty() || list.back() < index;
    const auto place = is_last ? list.end() : std::ranges::lower_bound(list, index);
    if (is_last || *place != index) list.insert(place, index);
}

}  // namespace shapekit
