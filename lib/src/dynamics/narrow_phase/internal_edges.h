#pragma once

#include "dynamics/narrow_phase/manifolds.h"

namespace shapekit {

/// Corrects the contacts of bodies whose expected move runs into the ground.
///
/// That move goes on through the first tile that it meets, and so into the buried side of the next.
/// Here it is bent along the first surface, and the body's other pairs with the ground are collided
/// again. So no face needs marking as buried, and tiles may come, go, move or be filtered out.
void skip_internal_edges(Context& context, PairChanges& changes);

}  // namespace shapekit
