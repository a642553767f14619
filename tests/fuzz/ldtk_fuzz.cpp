// LDtk's projects and levels, with and without a selection.

#include <shapekit/asset.h>

#include "fuzz/checks.h"
#include "support/folder.h"

namespace shapekit::fuzz {
namespace {

/// Holds the only files that a project is let refer to.
struct LdtkFolder {
    LdtkFolder() {
        folder.write("cave.ldtkl", R"({"layerInstances": [{"__identifier": "a", "__type": "IntGrid",
            "__gridSize": 8, "__cWid": 2, "__cHei": 1, "intGridCsv": [1, 2]}]})");
    }

    test::TempFolder folder;
};

}  // namespace

void try_input(std::string_view input) {
    static const LdtkFolder files;
    if (may_leave_folder(input)) return;
    const std::string name = files.folder.path("input.ldtk");
    try_import(input, name, "ldtk");
    (void)load_content(input, name, {.importing = {.layers = {"a", "b"}, .level = "Top"}});
    (void)load_content(input, name, {.importing = {.classes = {"Door", "Lava"}, .values = {"1"}}});
}

}  // namespace shapekit::fuzz
