// Sprite atlases in JSON and XML.

#include <shapekit/asset.h>

#include "formats/png.h"
#include "fuzz/checks.h"
#include "support/folder.h"

namespace shapekit::fuzz {
namespace {

/// Holds the only image that an atlas is let refer to.
struct AtlasFolder {
    AtlasFolder() {
        ColorImage image{16, 12, std::vector<std::uint8_t>(std::size_t{4} * 16 * 12)};
        for (std::size_t i = 0; i < image.pixels.size(); ++i)
            image.pixels[i] = i % 44 < 28 ? 255 : 0;
        folder.write("input.png", *encode_color_png(image));
    }

    test::TempFolder folder;
};

}  // namespace

void try_input(std::string_view input) {
    static const AtlasFolder files;
    if (may_leave_folder(input)) return;
    const std::string name = files.folder.path("input.json");
    try_import(input, name, "atlas");
    (void)load_content(input, name, {.importing = {.layers = {"a"}, .origin = "pivot"}});
    (void)load_content(input, name, {.importing = {.classes = {"a"}, .origin = "bottom"}});
}

}  // namespace shapekit::fuzz
