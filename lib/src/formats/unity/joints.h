#pragma once

#include <unordered_map>

#include "formats/unity/hierarchy.h"

namespace shapekit::unity {

/// The handles of the game objects whose Rigidbody2D is simulated.
using Handles = std::unordered_map<const Entity*, BodyId>;

/// Whether one of its joints keeps it from colliding with what has no Rigidbody2D.
bool shuns_ground(const Objects& objects, const Entity& entity);

/// Adds every joint that is enabled, and whose bodies are.
void add_joints(Importer& importer, const Objects& objects, const Hierarchy& hierarchy,
                const Handles& handles);

}  // namespace shapekit::unity
