#pragma once

#include <array>
#include <string>

#include "formats/import/importer.h"

namespace shapekit::godot {

/// What a project.godot says about 2D physics.
struct Project {
    Vec2 gravity;
    double damping = 0.1;
    double angular_damping = 1;
    double rate = 60;
    std::array<std::string, 32> layer_names;
};

/// The nearest one above the main file, over the defaults of that version of Godot.
Project read_project(Importer& importer, bool is_godot_3);

}  // namespace shapekit::godot
