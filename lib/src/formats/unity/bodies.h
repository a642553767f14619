#pragma once

#include "formats/import/importer.h"

namespace shapekit::unity {

/// Adds the bodies, joints and markers of a scene or a prefab.
void add_scene(Importer& importer, const ImportedFile& file);

}  // namespace shapekit::unity
