#include "simulation/tally.h"

#include <algorithm>

namespace shapekit::tool {

void RunTally::add(const World& world) {
    constexpr std::size_t hits_kept = 3;
    const std::uint64_t step = world.step_count();
    for (const Event& event : world.events()) {
        ++counts[static_cast<std::size_t>(event.type)];
        const double to_beat = hardest.size() < hits_kept ? 0 : hardest.back().event.impulse;
        if (event.type != EventType::begin || !(event.impulse > to_beat)) continue;
        const auto is_softer = [&](const Hit& hit) { return hit.event.impulse < event.impulse; };
        hardest.insert(std::ranges::find_if(hardest, is_softer), {step, event});
        if (hardest.size() > hits_kept) hardest.pop_back();
    }
    const std::optional<Overlap> overlap = world.deepest_overlap();
    if (overlap && overlap->depth > (deepest ? deepest->overlap.depth : 0))
        deepest = {step, *overlap};
}

}  // namespace shapekit::tool
