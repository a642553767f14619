#pragma once

#include <shapekit/scene.h>

#include <string>

#include "batch/sweep.h"

namespace shapekit {

/// Builds a few variations, to catch a mistyped key before any run. Fails with
/// `Errc::invalid_argument` if a sound scene takes none of some key's values; a fault of the scene
/// or of some values is left to their runs. Gives the scene's warnings.
Result<Findings> try_sweep(const SceneFile& file, const std::string& name, const Variations& sweep);

}  // namespace shapekit
