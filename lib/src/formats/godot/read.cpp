#include "formats/foreign.h"

#include "formats/godot/scene.h"
#include "formats/godot/shapes.h"

// Godot's text scenes and shape resources. Defaults, which its files leave out, are those of its
// class reference.

namespace shapekit {
namespace godot {
namespace {

void add_resource(Importer& importer, const Resource& resource, Place place) {
    std::optional<Figure> figure = figure_of_shape(importer, resource, place);
    if (!figure) return;
    figure->place = resource.section->place;
    importer.add_body({.place = place}, importer.cut({&*figure, 1}));
}

}  // namespace
}  // namespace godot

bool is_godot(const FileContent& file) {
    if (godot::is_binary_resource(file.bytes())) return true;
    std::string_view text = file.start();
    while (text.starts_with(';')) {
        text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
        text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    }
    return text.starts_with("[gd_scene") || text.starts_with("[gd_resource");
}

void read_godot(Reading& reading) {
    if (godot::is_binary_resource(reading.request().content)) {
        reading.report(Rule::unsupported, "this is a binary Godot scene or resource",
                       "save it as .tscn or .tres in Godot");
        return;
    }
    Importer importer(reading, YAxis::down);
    godot::Resources resources(importer);
    const std::optional<ImportedFile> file = importer.main_file();
    if (const godot::TextFile* text = file ? resources.read(*file) : nullptr) {
        if (text->own)
            godot::add_resource(importer, *text->own, text->sections[0].place);
        else
            godot::add_scene(importer, resources, *text);
    }
    importer.finish();
}

}  // namespace shapekit
