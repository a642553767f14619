#pragma once

#include <deque>

#include "formats/godot/placement.h"

namespace shapekit::godot {

/// Counts the animations that start by themselves and move, resize or switch anything that
/// collides.
void note_animations(Resources& resources, const std::deque<Placed>& nodes);

}  // namespace shapekit::godot
