#pragma once

#include "formats/godot/resources.h"

namespace shapekit::godot {

/// Its bodies, tile layers, joints and markers, with those of its instances.
void add_scene(Resources& resources, const TextFile& scene);

}  // namespace shapekit::godot
