#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/words.h"
#include "formats/defold/bodies.h"
#include "formats/foreign.h"

namespace shapekit {
namespace {

enum class DefoldKind : std::uint8_t {
    collection,
    game_object,
    collision_object,
    convex_shape,
    tile_map,
    tile_source,
};

/// A kind of file, by its extension and by how a line of it starts.
struct DefoldSign {
    DefoldKind kind;
    std::string_view extension;
    std::string_view line;
};

constexpr auto defold_signs = std::to_array<DefoldSign>({
    {DefoldKind::collection, ".collection", "embedded_instances {"},
    {DefoldKind::collection, ".collection", "collection_instances {"},
    {DefoldKind::collection, ".collection", "instances {"},
    {DefoldKind::game_object, ".go", "embedded_components {"},
    {DefoldKind::game_object, ".go", "components {"},
    {DefoldKind::collision_object, ".collisionobject", "type: COLLISION_OBJECT_TYPE_"},
    {DefoldKind::convex_shape, ".convexshape", "shape_type: TYPE_"},
    {DefoldKind::tile_map, ".tilemap", "tile_set: \"/"},
    {DefoldKind::tile_source, ".tilesource", "convex_hulls {"},
});

/// Defold writes the fields that tell a file's kind among its first few, and does not indent them.
std::optional<DefoldKind> defold_kind(const FileContent& file) {
    std::string_view lines = file.start().substr(0, 2000);
    for (; !lines.empty(); skip_past(lines, "\n")) {
        for (const DefoldSign& sign : defold_signs)
            if (lines.starts_with(sign.line)) return sign.kind;
    }
    for (const DefoldSign& sign : defold_signs)
        if (file.is_named(sign.extension)) return sign.kind;
    return std::nullopt;
}

/// A file that is only a part of a game object, as one that collides with everything.
defold::GameObject loose_object(defold::CollisionObject object) {
    object.head.layers = Layers{1, ~std::uint64_t{0}};
    return {{std::move(object)}};
}

defold::GameObject object_in(const defold::Project& project, const ImportedFile& file,
                             DefoldKind kind) {
    Importer& importer = project.importer();
    if (kind == DefoldKind::tile_map)
        return loose_object(
            {.head = {.type = BodyType::fixed}, .tile_map = &tile_map_in(project, file)});
    const defold::Message message(importer, file);
    if (kind == DefoldKind::convex_shape)
        return loose_object({.figures = read_convex_shape(importer, message.root())});
    if (kind == DefoldKind::collision_object)
        return {{read_collision_object(project, message.root())}};
    return read_game_object(project, message.root());
}

void add_defold_file(Importer& importer, const ImportedFile& file, DefoldKind kind) {
    const defold::Project project(importer);
    defold::Bodies bodies(project);
    if (kind == DefoldKind::collection) {
        bodies.add_collection(file);
    } else if (kind == DefoldKind::tile_source) {
        bodies.add_tile_source(tile_source_in(project, file));
    } else if (const defold::GameObject object = object_in(project, file, kind);
               importer.may_add(object.amount(), {})) {
        bodies.add_game_object(object, file_stem(file.path));
    }
    bodies.finish();
}

bool is_go_source(std::string_view text) {
    return text.starts_with("package ") || text.starts_with("//") || text.starts_with("/*");
}

}  // namespace

bool is_defold(const FileContent& file) { return defold_kind(file).has_value(); }

void read_defold(Reading& reading) {
    Importer importer(reading, YAxis::up);
    const std::optional<DefoldKind> kind = defold_kind(reading.file());
    if (!reading.file().text()) {
        importer.error(Rule::unsupported, {}, "this Defold file is binary",
                       "read the project's own file, and not one from its build folder");
    } else if (reading.file().is_named(".go") && is_go_source(reading.file().start())) {
        importer.passed("program in the Go language");
    } else if (const std::optional<ImportedFile> file = importer.main_file()) {
        add_defold_file(importer, *file, kind.value_or(DefoldKind::collection));
    }
    importer.finish();
}

}  // namespace shapekit
