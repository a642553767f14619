// Tiled's maps, tilesets and templates, with and without a selection.

#include <shapekit/asset.h>

#include "fuzz/checks.h"
#include "support/folder.h"

namespace shapekit::fuzz {
namespace {

/// Holds the only files that a map is let refer to.
struct TiledFolder {
    TiledFolder() {
        folder.write("thing.tx", R"(<template><object width="4" height="2"/></template>)");
        folder.write("set.tsx", R"(<tileset tilewidth="8" tileheight="8"><tile id="0"><objectgroup>
            <object template="thing.tx"/></objectgroup></tile></tileset>)");
    }

    test::TempFolder folder;
};

}  // namespace

void try_input(std::string_view input) {
    static const TiledFolder files;
    if (may_leave_folder(input)) return;
    const std::string name = files.folder.path("input.tmx");
    try_import(input, name, "tiled");
    (void)load_content(input, name, {.importing = {.layers = {"a"}}});
    (void)load_content(input, name, {.importing = {.classes = {"wall"}, .properties = {"solid"}}});
}

}  // namespace shapekit::fuzz
