#include "reach/walked_ground.h"

namespace shapekit::reach {
namespace {

constexpr int progress_columns = 48;

}  // namespace

WalkedGround::WalkedGround(const Stage& stage, const FreeSpace& space)
    : stage_(stage),
      space_(space),
      tolerance_{std::min(space.slop, stage.run / 200), 3 * space.slop},
      square_(std::max(8 * stage.run, 8 * space.slop)) {}

void WalkedGround::add(std::span<const Vec2> trail) {
    const Vec2 feet{(space_.player.min.x + space_.player.max.x) / 2, space_.player.min.y};
    std::vector<Vec2>& line = lines_.emplace_back();
    Vec2 last = trail.front();
    for (const Vec2 point : trail) {
        const Bounds step = merged({last, last}, point);
        const Bounds box{step.min - tolerance_, step.max + tolerance_};
        const auto [left, low] = square_of(box.min, square_);
        const auto [right, high] = square_of(box.max, square_);
        for (int i = 0; left + i <= right; ++i)
            for (int j = 0; low + j <= high; ++j) steps_[{left + i, low + j}].push_back(box);
        line.push_back(stage_.to_world(point + feet));
        columns_.insert(static_cast<int>((point.x - space_.limits.lo) / space_.limits.size() *
                                         progress_columns));
        last = point;
    }
}

bool WalkedGround::contains(Vec2 point) const {
    const auto square = steps_.find(square_of(point, square_));
    return square != steps_.end() && std::ranges::any_of(square->second, [&](const Bounds& box) {
               return overlaps(box, {point, point});
           });
}

double WalkedGround::explored() const {
    return std::min(static_cast<double>(columns_.size()) / progress_columns, 1.0);
}

}  // namespace shapekit::reach
