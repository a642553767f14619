#pragma once

#include "formats/unity/colliders.h"
#include "formats/unity/settings.h"

namespace shapekit::unity {

/// The number of a game object's layer.
std::size_t layer_of(const Objects& objects, const Entity& entity);

/// Gives the collider's figure its material and layers, from the collider itself, its
/// Rigidbody2D, its effectors and the project.
void describe_surface(Importer& importer, const Objects& objects, Settings& settings,
                      Collider& collider);

}  // namespace shapekit::unity
