// The files of Tiled that hold maps together: the input is a world, and then a project.

#include <shapekit/asset.h>

#include "fuzz/checks.h"
#include "support/folder.h"

void shapekit::fuzz::try_input(std::string_view input) {
    constexpr std::string_view map = R"(<map class="a" tilewidth="8" tileheight="8"><objectgroup>
        <object type="a" width="4" height="2"><properties>
        <property name="physics" type="class" propertytype="b"/></properties></object></objectgroup></map>)";
    if (may_leave_folder(input)) return;
    const test::TempFolder folder;
    const std::string name = folder.write("map-1-20.tmx", map);
    try_import(input, folder.path("input.world"), "tiledworld");
    folder.write("input.tiled-project", input);
    try_import(map, name);
}
