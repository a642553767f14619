#pragma once

#include "formats/reading.h"

// PhysicsEditor's exporters, a file to a syntax. All write pixels, each body in its own frame.

namespace shapekit {

bool is_physics_editor_json(const FileContent& file);
void read_physics_editor_json(Reading& reading);

/// Property lists too.
void read_physics_editor_xml(Reading& reading);

}  // namespace shapekit
