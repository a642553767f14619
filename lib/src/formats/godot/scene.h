#pragma once

#include "formats/godot/resources.h"

namespace shapekit::godot {

/// A body for each parent of collision nodes.
void add_scene(Importer& importer, Resources& resources, const TextFile& scene);

}  // namespace shapekit::godot
