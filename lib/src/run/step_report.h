#pragma once

#include <shapekit/run.h>

#include <span>

namespace shapekit {

/// What a world's last step did in one run, which may share that world with others.
struct StepReport {
    const World& world;
    std::span<const Event> events = world.events();
    std::span<const JointBreak> breaks = world.breaks();

    /// The bodies that were awake, in rising order. Only a `Judge` that follows bodies needs them.
    std::span<const BodyId> stepped;
};

/// Takes it into `tally`. Fails with `Errc::diverged` if a number in an event is not finite.
Result<void> add_step(RunTally& tally, const StepReport& step);

}  // namespace shapekit
