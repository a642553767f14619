#pragma once

#include "world/contact_log.h"
#include "world/particles/forecast.h"
#include "world/particles/riders.h"

namespace shapekit {

/// Takes the swarm through one step: each hit in turn, with its reaction and its push, and then the
/// rest of every move. Those that vanish, stick, expire or leave the grid are taken out.
void fly(Swarm& swarm, Forecast& forecast, Stage& stage, Riders& riders, ContactLog& log);

}  // namespace shapekit
