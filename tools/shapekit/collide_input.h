#pragma once

#include <shapekit/query_input.h>

#include <string>

#include "inputs.h"

// What a file on the command line of `collide` holds.

namespace shapekit::tool {

struct CollideFile {
    std::string path;
    Pose at;           ///< Moves all its bodies together.
    std::string body;  ///< The one body to take; empty for all.
    bool wants_axis = false;
};

struct FileColliders {
    SceneColliders bodies;
    bool is_scene = false;
    YAxis y_axis = YAxis::up;  ///< Of a shape file, if it was wanted.
};

/// Reads a scene or a shape file, and warns of what was repaired.
Result<FileColliders> load_colliders(const CollideFile& file, ShapeFlags& flags, PairChoice choice);

/// The bodies of one file as one collider, with their shapes numbered on from body to body.
Result<Collider> as_one(const SceneColliders& bodies);

}  // namespace shapekit::tool
