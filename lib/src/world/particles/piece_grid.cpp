#include "world/particles/piece_grid.h"

#include <cassert>
#include <cmath>
#include <numeric>
#include <utility>

#include "world/particles/cell_walk.h"

namespace shapekit {
namespace {

Bounds common_part(const Bounds& a, const Bounds& b) {
    return {{std::max(a.min.x, b.min.x), std::max(a.min.y, b.min.y)},
            {std::min(a.max.x, b.max.x), std::min(a.max.y, b.max.y)}};
}

}  // namespace

void PieceGrid::lay_out(double cell) {
    scale_ = 1 / cell;
    limits_ = {{}, in_cells(bounds_.max)};
    columns_ = static_cast<std::size_t>(limits_.max.x) + 1;
}

double PieceGrid::count_entries(std::span<const Bounds> boxes) const {
    double count = 0;
    for (const Bounds& box : boxes) {
        if (!overlaps(box, bounds_)) continue;
        const Bounds part = common_part(box, bounds_);
        const Vec2 size = scale_ * (part.max - part.min);
        count += (size.x + 1) * (size.y + 1);
    }
    return count;
}

template <class Visit>
void PieceGrid::for_cells(const Bounds& box, const Visit& visit) const {
    if (!overlaps(box, bounds_)) return;
    const Bounds part = common_part(box, bounds_);
    const Vec2 low = in_cells(part.min);
    const Vec2 high = in_cells(part.max);
    for (auto y = static_cast<std::size_t>(low.y); y <= static_cast<std::size_t>(high.y); ++y) {
        for (auto x = static_cast<std::size_t>(low.x); x <= static_cast<std::size_t>(high.x); ++x)
            visit(y * columns_ + x);
    }
}

void PieceGrid::build(std::span<const Bounds> boxes, const Bounds& map, double cell,
                      std::size_t budget) {
    bounds_ = no_bounds;
    for (const Bounds& box : boxes)
        if (overlaps(box, map)) bounds_ = merged(bounds_, common_part(box, map));
    entries_.clear();
    if (!overlaps(bounds_, map)) return;

    const auto most = static_cast<double>(budget + 2 * boxes.size());
    const Vec2 size = bounds_.max - bounds_.min;
    lay_out(std::max({cell, std::sqrt(size.x * size.y / most), (size.x + size.y) / most,
                      std::numeric_limits<double>::min()}));
    while (count_entries(boxes) > 4 * most) lay_out(2 / scale_);

    starts_.assign(columns_ * (static_cast<std::size_t>(limits_.max.y) + 1) + 1, 0);
    for (const Bounds& box : boxes) for_cells(box, [&](std::size_t at) { ++starts_[at]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    entries_.resize(starts_.back());
    for (std::uint32_t i = 0; i < boxes.size(); ++i)
        for_cells(boxes[i], [&](std::size_t at) { entries_[--starts_[at]] = i; });
    assert(starts_.front() == 0 && starts_.back() == entries_.size());
}

void PieceGrid::find(const SweptDisc& path, std::vector<std::uint32_t>& found) const {
    if (entries_.empty()) return;
    walk_cells({in_cells(path.from), in_cells(path.to), scale_ * path.radius}, limits_,
               [&](std::int64_t row, std::int64_t first, std::int64_t last) {
                   assert(row >= 0 && first >= 0 && std::cmp_less(last, columns_));
                   const std::uint32_t* cells = &starts_[static_cast<std::size_t>(row) * columns_];
                   for (std::uint32_t i = cells[first]; i < cells[last + 1]; ++i)
                       found.push_back(entries_[i]);
               });
}

}  // namespace shapekit
