#include "simulation/verdict.h"

#include <fmt/core.h>

#include <cmath>

#include "base/findings.h"
#include "base/words.h"

namespace shapekit::tool {

Result<void> check_finite(const World& world, const Event& event) {
    if (std::isfinite(event.point.x + event.point.y + event.normal.x + event.normal.y +
                      event.depth + event.speed + event.impulse + event.elevation +
                      event.normal_up)) {
        return {};
    }
    return Error{Errc::diverged,
                 fmt::format("the contact of {} and {} is no longer finite at step {}",
                             quote(world.name(event.a, event.particle_a)),
                             quote(world.name(event.b, event.particle_b)), world.step_count())};
}

std::string unmet_line(const ExpectationResult& result) {
    return fmt::format("{}: error: {} [{}]", to_string(result.location), result.message,
                       result.expect);
}

}  // namespace shapekit::tool
