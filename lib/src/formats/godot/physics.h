#pragma once

#include "formats/godot/resources.h"

namespace shapekit::godot {

/// The type and material of a node that is a parent of collision nodes.
BodyHead physics_of(Importer& importer, Resources& resources, const Section& node);

}  // namespace shapekit::godot
