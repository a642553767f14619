#pragma once

#include "dynamics/broad_phase.h"

namespace shapekit {

/// Catches what contacts could not foresee: a body that was struck, stopped or bounced within the
/// step, and so went somewhere unexpected. If that took the centre of one piece into another, the
/// `shift` of the one that moved in is cut short at the surface. It keeps its velocity, and strikes
/// in the next step.
void guard_against_tunneling(Context& context, const BroadPhase& broad_phase,
                             FunctionRef<bool(BodyIndex, BodyIndex)> solid);

}  // namespace shapekit
