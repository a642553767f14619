#pragma once

#include "reach/pilot.h"

namespace shapekit::reach {

/// The falls out of the level that are worth telling: one for each pit that the player can walk
/// into, and then those that leave the level where none of these can, as over a wall.
class FallList {
public:
    FallList(const Stage& stage, const FreeSpace& space) : stage_(stage), space_(space) {}

    /// Whether walking off the ground there, towards the sign of `way`, is into a pit not yet told.
    bool is_new_pit(Vec2 from, double way) const;

    /// Marks where the player can be, at the bottom of the level, after it has walked into a pit.
    void cover(Stretch exit) { covered_.push_back(exit); }
    bool is_covered(Stretch exit) const;

    /// For a player that is below the level. `way` is 0 unless it walked off the ground. Gives
    /// whether its steps are needed.
    bool add(const PlayerState& fallen, double way);

    /// Call once, at the end.
    std::vector<LevelFall> finish(const Footsteps& footsteps);

private:
    struct Entry {
        PlayerState fallen;
        double way = 0;
    };

    const Stage& stage_;
    const FreeSpace& space_;
    std::vector<Entry> pits_;
    std::vector<Entry> others_;
    std::vector<Stretch> covered_;
};

}  // namespace shapekit::reach
