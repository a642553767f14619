#include "world/particles/rovers.h"

#include <algorithm>

#include "world/particles/cell_walk.h"
#include "world/particles/prefetch.h"

namespace shapekit {
namespace {

constexpr std::uint32_t no_link = 0xffff'ffff;

template <class Visit>
void for_buckets(const Cells& cells, const Path& path, const Visit& visit) {
    walk_cells(path, cells.limits, [&](std::int64_t row, std::int64_t first, std::int64_t last) {
        for (std::int64_t column = first; column <= last; ++column)
            visit(cells.bucket(column, row));
    });
}

}  // namespace

void Rovers::clear(const Cells& cells) {
    heads_.assign(cells.buckets() / 4, no_link);
    links_.clear();
    vast_.clear();
}

void Rovers::add(const Cells& cells, std::uint32_t slot, const Path& path) {
    if (cells.is_vast(path)) {
        if (std::ranges::find(vast_, slot) == vast_.end()) vast_.push_back(slot);
        return;
    }
    for_buckets(cells, {path.from, path.to, path.radius + 0.01}, [&](std::uint32_t bucket) {
        std::uint32_t& head = heads_[list_of(bucket)];
        for (std::uint32_t link = head; link != no_link; link = links_[link].next)
            if (links_[link].slot == slot) return;
        links_.push_back({slot, head});
        head = static_cast<std::uint32_t>(links_.size() - 1);
    });
}

bool Rovers::may_be_near(const Cells& cells, const Probe& probe) const {
    std::uint32_t all = no_link;
    for (const std::int32_t y : {probe.y - probe.reach(), probe.y + probe.reach()}) {
        for (const std::int32_t x : {probe.x - probe.reach(), probe.x + probe.reach()})
            all &= heads_[list_of(cells.bucket(Probe{x, y}))];
    }
    return all != no_link || !vast_.empty();
}

void Rovers::find(const Cells& cells, const Path& path, std::vector<std::uint32_t>& found) const {
    const auto known = static_cast<std::ptrdiff_t>(found.size());
    found.insert(found.end(), vast_.begin(), vast_.end());
    for_buckets(cells, path, [&](std::uint32_t bucket) {
        for (std::uint32_t link = heads_[list_of(bucket)]; link != no_link;
             link = links_[link].next)
            found.push_back(links_[link].slot);
    });
    std::sort(found.begin() + known, found.end());
    found.erase(std::unique(found.begin() + known, found.end()), found.end());
}

void Rovers::prefetch(std::uint32_t bucket) const { ask_cache_for(&heads_[list_of(bucket)]); }

}  // namespace shapekit
