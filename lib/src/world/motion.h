#pragma once

#include <shapekit/world.h>

namespace shapekit {

/// `World::state` without the side view's `standing`, which takes a search of the body's contacts.
/// For code that asks about many bodies in every step.
BodyState motion_of(const World& world, BodyId body);

}  // namespace shapekit
