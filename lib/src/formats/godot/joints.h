#pragma once

#include <deque>
#include <unordered_map>

#include "formats/godot/placement.h"

namespace shapekit::godot {

struct AddedBody {
    BodyId handle = 0;
    double inverse_mass = 0;
    double inverse_inertia = 0;  ///< 0 unless the file gives it.
    Vec2 center;                 ///< Of mass, in the world.
};

/// Adds each joint among `nodes` that holds two of `bodies`, and counts the others.
void add_joints(Importer& importer, const std::deque<Placed>& nodes,
                const std::unordered_map<const Placed*, AddedBody>& bodies);

}  // namespace shapekit::godot
