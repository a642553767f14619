#include "reach/fall_list.h"

namespace shapekit::reach {

bool FallList::is_new_pit(Vec2 from, double way) const {
    return std::ranges::none_of(pits_.rbegin(), pits_.rend(), [&](const Entry& pit) {
        const Vec2 across = from - pit.fallen.last_ground;
        const bool is_far_side = way * pit.way < 0 && across.x * pit.way >= 0 &&
                                 std::abs(across.x) <= stage_.jump_length + space_.width &&
                                 std::abs(across.y) <= stage_.jump_height;
        return is_far_side || (way * pit.way > 0 && length(across) < space_.width);
    });
}

bool FallList::is_covered(Stretch exit) const {
    return std::ranges::any_of(covered_.rbegin(), covered_.rend(),
                               [&](Stretch each) { return !(each & exit).empty(); });
}

bool FallList::add(const PlayerState& fallen, double way) {
    const Stretch exit = Stretch::at(fallen.at.x).padded(stage_.jump_length + space_.width);
    if (way == 0 ? is_covered(exit) : !is_new_pit(fallen.last_ground, way)) return false;
    (way == 0 ? others_ : pits_).push_back({fallen, way});
    if (way != 0) cover(Stretch::at(fallen.at.x));
    return true;
}

std::vector<LevelFall> FallList::finish(const Footsteps& footsteps) {
    std::ranges::stable_sort(others_, {}, [](const Entry& each) { return each.fallen.cost; });
    for (const Entry& other : others_) {
        const Stretch exit =
            Stretch::at(other.fallen.at.x).padded(stage_.jump_length + space_.width);
        if (is_covered(exit)) continue;
        pits_.push_back(other);
        cover(exit);
    }
    std::vector<LevelFall> falls;
    falls.reserve(pits_.size());
    for (const Entry& each : pits_)
        falls.push_back(
            {footsteps.way_to(each.fallen.step), footsteps.flight_to(each.fallen.step)});
    std::ranges::stable_sort(falls, {}, [](const LevelFall& fall) { return fall.path.front().x; });
    return falls;
}

}  // namespace shapekit::reach
