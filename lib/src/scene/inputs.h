#pragma once

#include "base/digest.h"
#include "scene/reading.h"

namespace shapekit {

/// Adds what a finished reading took from outside the scene's text, and takes its findings.
void add_inputs(Digest& digest, SceneReading& reading);

}  // namespace shapekit
