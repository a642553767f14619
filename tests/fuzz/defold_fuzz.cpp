// Defold's collections, game objects, tile maps, tile sources, shapes and project settings.

#include "formats/png.h"
#include "fuzz/checks.h"
#include "support/folder.h"

namespace shapekit::fuzz {
namespace {

/// Holds the only files that a path is let lead to.
struct DefoldFolder {
    DefoldFolder() {
        folder.write("game.project", "[physics]\nscale = 0.02\n");
        folder.write("input", "");
        ColorImage image{8, 4, std::vector<std::uint8_t>(128, 255)};
        image.pixels[3] = 0;
        folder.write("tiles.png", *encode_color_png(image));
        folder.write("a.tilesource", R"(collision: "/tiles.png" tile_width: 4 tile_height: 4
            convex_hulls { collision_group: "a" } convex_hulls { collision_group: "b" })");
        folder.write("a.tilemap", R"(tile_set: "/a.tilesource" layers { cell { tile: 0 } })");
        folder.write("a.convexshape", "shape_type: TYPE_HULL data: [0, 0, 0, 4, 0, 0, 0, 4, 0]");
        folder.write("a.collisionobject", R"(type: 2 collision_shape: "/a.convexshape")");
        folder.write("a.go", R"(components { component: "/a.collisionobject" })");
        folder.write("a.collection", R"(instances { id: "a" prototype: "/a.go" })");
    }

    test::TempFolder folder;
};

/// A path leaves the folder only by two dots, which adjacent strings and escapes can spell too.
bool may_spell_two_dots(std::string_view input) {
    for (std::size_t i = 0; i + 1 < input.size(); ++i) {
        const char next = input[i + 1];
        const bool is_digit = next >= '0' && next <= '9';
        if (input[i] == '\\' && (is_digit || next == 'x')) return true;
        if (input[i] == '.' && !is_digit && (next < 'a' || next > 'z')) return true;
    }
    return false;
}

}  // namespace

void try_input(std::string_view input) {
    static const DefoldFolder files;
    if (input.starts_with('[')) {
        static const DefoldFolder other;
        other.folder.write("game.project", input);
        try_import(R"(instances { id: "a" prototype: "/a.go" })", other.folder.path("input"));
    } else if (!may_spell_two_dots(input)) {
        try_import(input, files.folder.path("input"), "defold");
    }
}

}  // namespace shapekit::fuzz
