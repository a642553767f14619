#pragma once

#include "dynamics/context.h"

namespace shapekit {

/// Sets each awake body's `entry` velocity and the `sweep` expected of it.
void predict(Context& context);

/// Moves each awake body's frame by its `shift`, and counts how long it has been calm. Returns
/// whether every state is still finite.
bool advance(Context& context);

}  // namespace shapekit
