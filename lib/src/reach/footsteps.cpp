#include "reach/footsteps.h"

#include <algorithm>
#include <cmath>

namespace shapekit::reach {
namespace {

/// With few figures, but enough that a scene reads it as that step.
double time_of(std::size_t step, double rate) {
    double scale = 1;
    while (scale < 10 * rate) scale *= 10;
    return std::round(static_cast<double>(step) / rate * scale) / scale;
}

}  // namespace

Way Footsteps::way_to(Index last) const {
    std::vector<const Step*> taken;
    for (Index each = last; each != start; each = steps_[each].before)
        taken.push_back(&steps_[each]);
    std::ranges::reverse(taken);
    const double rate = stage_->settings.rate;
    Way way{{}, time_of(taken.size(), rate), steps_[last].position};
    for (std::size_t first = 0, end = 0; first < taken.size(); first = end) {
        while (end < taken.size() && taken[end]->walk == taken[first]->walk) ++end;
        way.actions.push_back({time_of(first, rate), time_of(end, rate), taken[first]->walk});
        for (std::size_t i = first; i < end; ++i) {
            if (taken[i]->jumps)
                way.actions.push_back({time_of(i, rate), time_of(i + 1, rate), stage_->jump, true});
        }
    }
    return way;
}

std::vector<Vec2> Footsteps::flight_to(Index last) const {
    std::vector<Vec2> path{steps_[last].position};
    while (last != start && !steps_[last].standing) {
        last = steps_[last].before;
        path.push_back(steps_[last].position);
    }
    std::ranges::reverse(path);
    return path;
}

std::vector<std::vector<Vec2>> Footsteps::paths_to(std::span<const Index> ends) const {
    std::vector<bool> seen(steps_.size());
    seen[start] = true;
    std::vector<std::vector<Vec2>> paths;
    for (Index each : ends) {
        if (seen[each]) continue;
        std::vector<Vec2>& path = paths.emplace_back(1, steps_[each].position);
        while (!seen[each]) {
            seen[each] = true;
            each = steps_[each].before;
            path.push_back(steps_[each].position);
        }
        std::ranges::reverse(path);
    }
    return paths;
}

}  // namespace shapekit::reach
