#include "run/step_report.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <cmath>

namespace shapekit {
namespace {

/// A world stops once a state is not finite, but an event's numbers can overflow before that.
bool has_finite_numbers(const Event& event) {
    return std::isfinite(event.point.x + event.point.y + event.normal.x + event.normal.y +
                         event.depth + event.speed + event.impulse + event.elevation +
                         event.normal_up);
}

Error diverged_at(const World& world, const Event& event) {
    return {Errc::diverged,
            fmt::format("the contact of {} and {} is no longer finite at step {}",
                        quote(world.name(event.a, event.particle_a)),
                        quote(world.name(event.b, event.particle_b)), world.step_count())};
}

void rank_impact(std::vector<RunTally::TimedEvent>& hardest, std::uint64_t step,
                 const Event& event) {
    constexpr std::size_t kept = 3;
    if (event.impulse <= (hardest.size() < kept ? 0 : hardest.back().event.impulse)) return;
    const auto is_softer = [&](const auto& other) { return other.event.impulse < event.impulse; };
    hardest.insert(std::ranges::find_if(hardest, is_softer), {step, event});
    if (hardest.size() > kept) hardest.pop_back();
}

}  // namespace

Result<void> add_step(RunTally& tally, const StepReport& step) {
    const World& world = step.world;
    for (const Event& event : step.events) {
        if (!has_finite_numbers(event)) return diverged_at(world, event);
        if (event.type == EventType::begin) {
            ++tally.begins;
            rank_impact(tally.hardest, world.step_count(), event);
        } else {
            ++(event.type == EventType::end ? tally.ends : tally.persists);
        }
    }
    tally.breaks += step.breaks.size();
    const std::optional<Overlap> overlap = world.deepest_overlap();
    if (overlap && overlap->depth > (tally.deepest ? tally.deepest->overlap.depth : 0))
        tally.deepest = {world.step_count(), *overlap};
    return {};
}

}  // namespace shapekit
