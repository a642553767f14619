#pragma once

#include <span>

#include "formats/import/json.h"

namespace shapekit::rube {

/// What a joint needs to know of a body.
struct Body {
    BodyId handle = 0;
    Pose pose;
    bool is_active = true;
};

/// Hands the importer one item of `joint`. `bodies` are in the file's order.
void add_joint(Importer& importer, JsonFile& json, Node joint, std::span<const Body> bodies);

}  // namespace shapekit::rube
