#pragma once

#include "dynamics/broad_phase/broad_phase.h"

// Continuous collision, for what speculative contacts did not foresee. Both calls correct the
// solver's `delta_position`, and act only once the centre of one piece would be inside another.

namespace shapekit {

/// For a body that was struck, stopped or bounced within the step, and so went where no contact
/// expected it. The one that moved in is stopped short. It keeps its velocity, and strikes in the
/// next step. Gives the realms in which any was stopped, each once.
std::vector<Realm> solve_continuous(Context& context, const BroadPhase& broad_phase,
                                    FunctionRef<bool(PieceIndex, PieceIndex)> solid);

/// For `static_pairs`, the solved pairs with one dynamic body, whose contact may have failed to
/// hold a body that is crushed or spins wildly. That body is put back, and loses its speed inwards.
void clamp_to_walls(Context& context, std::span<const PairIndex> static_pairs,
                    FunctionRef<bool(PieceIndex, PieceIndex)> solid);

}  // namespace shapekit
