#include "formats/foreign.h"

#include "base/words.h"
#include "formats/godot/scene.h"
#include "formats/godot/shapes.h"
#include "formats/godot/tile_set.h"

// Godot's text scenes, shapes and tile sets. Defaults, which its files leave out, are those of its
// class reference.

namespace shapekit {
namespace godot {
namespace {

/// A body for each tile that has shapes.
void add_tile_set(Resources& resources, const Resource& resource) {
    Importer& importer = resources.importer();
    TileSet set(resources, resource);
    for (const auto& [id, name] : set.solid_tiles()) {
        const Tile* tile = set.find(id);
        if (tile == nullptr || tile->figures.empty()) continue;
        std::vector<Figure> figures = tile->figures;
        for (Figure& figure : figures)
            if (figure.material.one_way) figure.material.one_way = solid_side(figure.transform);
        importer.add_body({.name = name, .place = tile->place}, importer.cut(figures));
    }
}

void add_resource(Resources& resources, const Resource& resource, Place place) {
    Importer& importer = resources.importer();
    if (resource.type == "TileSet") {
        add_tile_set(resources, resource);
    } else if (!is_shape(resource.type)) {
        importer.passed("resource of the type " + quote(resource.type));
    } else if (std::optional<Figure> figure = figure_of_shape(importer, resource, place)) {
        figure->place = resource.section->place;
        importer.add_body({.place = place}, importer.cut({&*figure, 1}));
    }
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
            godot::add_resource(resources, *text->own, text->sections[0].place);
        else
            godot::add_scene(resources, *text);
    }
    importer.finish();
}

}  // namespace shapekit
