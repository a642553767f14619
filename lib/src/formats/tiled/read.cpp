#include "formats/foreign.h"
#include "formats/native/tree.h"

#include "base/findings.h"
#include "formats/tiled/bodies.h"
#include "formats/tiled/project.h"

// Maps, worlds, tilesets and templates of the Tiled editor, in XML and JSON. Positions are those at
// which Tiled draws things; its reference pages and its renderers are the source of the rules.

namespace shapekit {
namespace tiled {
namespace {

void read_root(Importer& importer, const ImportedFile& file, const Findings& findings) {
    Selection selection(importer, file.path);
    TiledProject project(importer, selection);
    const TiledElement root = project.open_main(file);
    if (!root) return;
    // A fault in the files may be why a selector names nothing.
    const auto is_sound = [&] { return !has_errors(findings) && selection.check_names(); };
    const FileKind kind = kind_of(root);
    if (kind != FileKind::map && kind != FileKind::world) selection.drop_layers();
    if (kind == FileKind::map || kind == FileKind::world) {
        const std::vector<PlacedMap> maps = kind == FileKind::world
                                                ? project.read_world(root)
                                                : std::vector<PlacedMap>{{&project.read_map(root)}};
        if (is_sound()) add_maps(importer, selection, maps);
    } else if (kind == FileKind::tileset) {
        const Tileset& tileset = project.read_tileset(root);
        if (is_sound()) add_tileset(importer, selection, tileset);
    } else if (kind == FileKind::object_template) {
        const Object* object = project.read_template(root);
        if (object != nullptr && is_sound()) add_template(importer, selection, *object);
    } else {
        root.error(Rule::unsupported, "this is not a Tiled map, world, tileset or template");
    }
}

}  // namespace
}  // namespace tiled

bool is_tiled(const FileContent& file) {
    const std::string_view root = xml_root_name(file);
    if (!root.empty()) return root == "map" || root == "tileset" || root == "template";
    if (!is_foreign_json(file)) return false;
    const auto has = [&](std::string_view key) { return file.has_key(key); };
    return has("tilewidth") || has("tiledversion") || (has("object") && has("type")) ||
           (has("layers") && (has("tilesets") || has("infinite")));
}

bool is_tiled_world(const FileContent& file) {
    if (!is_foreign_json(file) || (!file.has_key("maps") && !file.has_key("patterns")))
        return false;
    return file.is_named(".world") ||
           (file.document() && file.document()->root()["type"].text() == "world");
}

void read_tiled(Reading& reading) {
    Importer importer(reading, YAxis::down);
    if (const std::optional<ImportedFile> file = importer.main_file())
        tiled::read_root(importer, *file, reading.findings);
    importer.finish();
}

}  // namespace shapekit
