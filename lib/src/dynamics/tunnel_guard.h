#pragma once

#include "dynamics/broad_phase.h"

namespace shapekit {

/// Catches what contacts could not foresee: a body that was struck, or bounced, within the step and
/// so went somewhere unexpected. If that took the centre of one of its pieces into another piece,
/// its `shift` is cut short at the surface. It keeps its velocity, and strikes in the next step.
void guard_against_tunneling(Context& context, const BroadPhase& broad_phase,
                             FunctionRef<bool(BodyIndex, BodyIndex)> solid);

}  // namespace shapekit
