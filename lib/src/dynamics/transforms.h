#pragma once

#include "dynamics/context.h"

namespace shapekit {

/// Sets each awake body's `start_velocity` and `predicted_delta`.
void predict(Context& context);

/// Moves each awake body's transform by its `delta_position`, and runs its sleep timer. Returns
/// whether every state is still finite.
bool advance(Context& context);

}  // namespace shapekit
