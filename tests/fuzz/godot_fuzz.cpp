// Godot's scenes and resources.

#include "fuzz/checks.h"
#include "support/folder.h"

namespace shapekit::fuzz {
namespace {

/// Holds the only files that a scene is let refer to.
struct GodotFolder {
    GodotFolder() {
        folder.write("project.godot", "");
        folder.write("shape.tres", R"([gd_resource type="CircleShape2D" format=3])");
    }

    test::TempFolder folder;
};

}  // namespace

void try_input(std::string_view input) {
    static const GodotFolder files;
    if (input.find("path") != std::string_view::npos && may_leave_folder(input)) return;
    try_import(input, files.folder.path("input.tscn"));
}

}  // namespace shapekit::fuzz
