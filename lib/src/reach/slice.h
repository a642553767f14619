#pragma once

#include "reach/free_space.h"

namespace shapekit::reach {

/// What lies in the way of a player that goes from one height to another in a step. It keeps its
/// memory from one use to the next.
class Slice {
public:
    /// A gate bars the player if `origin` is on its solid side.
    Slice(const FreeSpace& space, Vec2 origin) : space_(space), origin_(origin) {}

    /// For a player that starts anywhere in `from`, and might end anywhere in `to`.
    void take(Stretch from, Stretch to, double from_y, double to_y);

    /// What it meets first, if it comes to a point of `surfaces`; unset if that is a hazard.
    std::optional<OutlinePoint> surface_at(double x) const;

    std::vector<Stretch> gaps;      ///< Where it is free at every height between.
    std::vector<Stretch> surfaces;  ///< Where it lands, or strikes its head.
    std::vector<std::pair<std::uint32_t, Stretch>> zones;  ///< Where it is in a target's blocker.

private:
    void add(std::uint32_t index, Stretch from, double from_y, Stretch ys);
    void list_surfaces();
    void block(std::uint32_t index, Stretch xs);

    const FreeSpace& space_;
    Vec2 origin_;
    bool is_falling_ = false;
    Stretch open_;  ///< Where it can get at its first height.
    std::vector<std::uint32_t> near_;
    std::vector<Stretch> blocked_;
    std::vector<std::pair<std::uint32_t, Stretch>> met_;
};

}  // namespace shapekit::reach
