#include "formats/foreign.h"
#include "formats/unity/bodies.h"
#include "formats/unity/file.h"
#include "formats/unity/sprites.h"

namespace shapekit {
namespace {

bool is_unity_meta(const FileContent& file) {
    const std::string_view start = file.start().substr(0, 200);
    return start.starts_with("fileFormatVersion:") ||
           start.find("\nfileFormatVersion:") != std::string_view::npos;
}

}  // namespace

bool is_unity(const FileContent& file) {
    const std::string_view start = file.start().substr(0, 200);
    return start.find("%TAG !u! tag:unity3d.com") != std::string_view::npos ||
           start.starts_with("--- !u!") || is_unity_meta(file) || file.is_named(".unity") ||
           file.is_named(".prefab");
}

void read_unity(Reading& reading) {
    Importer importer(reading, YAxis::up);
    if (!reading.file().text()) {
        importer.error(Rule::unsupported, {}, "this Unity file is binary",
                       std::string(unity::force_text));
    } else if (const std::optional<ImportedFile> file = importer.main_file()) {
        if (is_unity_meta(reading.file())) {
            unity::add_sprites(importer, *file);
        } else {
            unity::add_scene(importer, *file);
        }
    }
    importer.finish();
}

}  // namespace shapekit
