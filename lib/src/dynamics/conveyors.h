#pragma once

#include "dynamics/solver/sleep.h"

namespace shapekit {

/// Before the solver: sets `Pairs::surface_velocities`.
void find_surface_velocities(Context& context);

/// After it: what a conveyor drags does not sleep, even if something holds it back.
void wake_conveyed(const Context& context, Sleep& sleep);

}  // namespace shapekit
