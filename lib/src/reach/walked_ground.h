#pragma once

#include <array>
#include <map>
#include <set>

#include "reach/free_space.h"

namespace shapekit::reach {

/// Which square of a grid of this `size` holds the point.
inline std::array<double, 2> square_of(Vec2 point, double size) {
    return {std::floor(point.x / size), std::floor(point.y / size)};
}

/// The positions in which the player has stood, as the lines that it has walked.
class WalkedGround {
public:
    WalkedGround(const Stage& stage, const FreeSpace& space);

    void add(std::span<const Vec2> trail);
    bool contains(Vec2 point) const;

    /// As in `ReachProgress`.
    double explored() const;

    /// As in `Reachability::ground`.
    const std::vector<std::vector<Vec2>>& lines() const { return lines_; }

private:
    const Stage& stage_;
    const FreeSpace& space_;
    Vec2 tolerance_;
    double square_;
    std::map<std::array<double, 2>, std::vector<Bounds>> steps_;  ///< Their boxes, by square.
    std::set<int> columns_;
    std::vector<std::vector<Vec2>> lines_;
};

}  // namespace shapekit::reach
