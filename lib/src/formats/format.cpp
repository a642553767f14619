#include "formats/format.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_set>

#include "base/files.h"
#include "base/findings.h"
#include "base/unicode.h"
#include "formats/export/blueprint.h"
#include "formats/export/exporting.h"
#include "formats/foreign.h"
#include "formats/import/xml.h"
#include "formats/level.h"
#include "formats/materials.h"
#include "formats/native/binary.h"
#include "formats/native/text.h"
#include "formats/native/tree.h"
#include "formats/sprite/origin.h"

namespace shapekit {
namespace {

bool is_anything(const FileContent& /*file*/) { return true; }

// A file is of the first format that recognises it.
constexpr auto table = std::to_array<Format>({
    {{"shapeb", ".shapeb", "binary, with a checksum", true, true},
     is_binary_asset,
     read_binary,
     write_binary},
    {.info = {.name = "ldtk",
              .extension = ".ldtk",
              .summary = "LDtk projects and levels",
              .many_bodies = true,
              .other_extensions = ".ldtkl .json"},
     .recognises = is_ldtk,
     .read = read_ldtk,
     .is_level = true},
    {.info = {.name = "atlas",
              .extension = ".json",
              .summary = "sprite atlases: TexturePacker, Aseprite and Starling",
              .many_bodies = true,
              .other_extensions = ".xml"},
     .recognises = is_atlas,
     .read = read_atlas},
    {.info = {"tiledworld", ".world", "Tiled worlds", true},
     .recognises = is_tiled_world,
     .read = read_tiled,
     .is_level = true},
    {.info = {.name = "tiled",
              .extension = ".tmx",
              .summary = "Tiled maps, tilesets and templates",
              .many_bodies = true,
              .other_extensions = ".tmj .tsx .tsj .tx .tj .json .xml"},
     .recognises = is_tiled,
     .read = read_tiled,
     .is_level = true},
    {.info = {.name = "godot",
              .extension = ".tscn",
              .summary = "Godot scenes",
              .many_bodies = true,
              .other_extensions = ".tres"},
     .recognises = is_godot,
     .read = read_godot,
     .is_level = true,
     .write_engine = write_godot,
     .needs = {.y_axis = YAxis::down, .has_chains = true}},
    {{"png", ".png", "the opaque pixels of an image"}, is_png, read_sprite},
    {{"webp", ".webp", "the opaque pixels of a WebP image"}, is_webp, read_sprite},
    {.info = {"rube", ".json", "R.U.B.E. exports", true},
     .recognises = is_rube,
     .read = read_rube,
     .is_level = true},
    {{"bodyeditor", ".json", "Physics Body Editor projects", true},
     is_body_editor,
     read_body_editor},
    {{.name = "physicseditor",
      .extension = ".xml",
      .summary = "PhysicsEditor exports",
      .many_bodies = true,
      .other_extensions = ".plist .json"},
     is_physics_editor,
     read_physics_editor},
    {.info = {.name = "unity",
              .extension = ".prefab",
              .summary = "Unity scenes, prefabs and sprites",
              .many_bodies = true,
              .other_extensions = ".unity .meta"},
     .recognises = is_unity,
     .read = read_unity,
     .is_level = true,
     .write_engine = write_unity,
     .needs = {.y_axis = YAxis::up, .has_chains = true}},
    {.info = {.name = "defold",
              .extension = ".collection",
              .summary = "Defold collections, objects and tile maps",
              .many_bodies = true,
              .other_extensions = ".go .collisionobject .convexshape .tilemap .tilesource"},
     .recognises = is_defold,
     .read = read_defold,
     .is_level = true},
    {{"wkt", ".wkt", "well-known text", true}, is_wkt, read_wkt, write_wkt},
    {{"json", ".shape.json", "bodies in JSON", true, true},
     is_json_asset,
     read_tree,
     write_json,
     edit_tree},
    {{"yaml", ".shape.yaml", "bodies in YAML", true, true},
     is_yaml_asset,
     read_tree,
     write_yaml,
     edit_tree},
    {.info = {"scene", ".scene.yaml", "a scene to simulate", true}, .write_level = write_scene},
    {.info = {"matter", ".matter.json", "PhysicsEditor's JSON for Phaser and Matter.js", true},
     .write_engine = write_matter,
     .needs = {.y_axis = YAxis::down, .is_catalogue = true}},
    {.info = {"box2d", ".box2d.h", "a C header that builds a Box2D 3 world", true},
     .write_engine = write_box2d,
     .needs = {.is_box2d = true, .has_chains = true}},
    {.info = {"love", ".lua", "a Lua module for love.physics", true},
     .write_engine = write_love,
     .needs = {.y_axis = YAxis::down, .is_box2d = true, .has_chains = true}},
    {{"c", ".h", "a header of plain arrays, for C and C++", true},
     nullptr,
     nullptr,
     write_c_header},
    {{"svg", ".svg", "SVG drawings", true}, is_svg, read_svg, write_svg},
    {{"shape", ".shape", "text, one body a file", false, true},
     is_anything,
     read_text,
     write_text,
     edit_text},
});

FormatInfo info_of(const Format& format) {
    FormatInfo info = format.info;
    info.readable = format.read != nullptr;
    info.writable = format.write != nullptr || format.holds_levels();
    return info;
}

bool is_vertex_limit(int count) {
    return count >= least_max_vertices && count <= greatest_max_vertices;
}

bool is_pixel_count(double count) {
    return count >= 1 && count <= limits::coordinate && count == std::floor(count);
}

/// What no format could read back, or nothing.
std::string_view unwritable(const AssetBody& body) {
    if (body.name.empty() || !is_utf8(body.name)) return "needs a name in UTF-8";
    if (!is_valid(body.pose)) return "has a pose out of range";
    if (!body.shape_materials.empty() && body.shape_materials.size() != body.shapes.size())
        return "must have no shape materials, or one for each shape";
    const auto valid = [](const Material& material) { return is_valid(material); };
    if (!valid(body.material) || !std::ranges::all_of(body.shape_materials, valid))
        return "has a material out of range";
    std::vector<double> storage;
    for (const Shape& shape : body.shapes) {
        if (!std::ranges::all_of(view_of(shape, storage).numbers,
                                 [](double x) { return std::isfinite(x); }))
            return "has a number that is not finite";
    }
    return {};
}

/// Whether the file has a place for `one_way` and `surface_velocity`.
bool holds_version_2(const Format& format, const Asset& asset) {
    return format.info.native && format.info.many_bodies && asset.version >= 2;
}

/// Writes the asset without those two keys, and counts the shapes that miss them.
Result<Written> write_without_version_2(const Format& format, const Asset& asset) {
    bool any = false;
    for (const AssetBody& body : asset.bodies)
        for_each_material(body, [&](const Material& own) { any |= needs_version_2(own); });
    if (!any) return format.write(asset);

    Asset plain = asset;
    Written losses;
    for (AssetBody& body : plain.bodies) {
        for (std::size_t i = 0; i < body.shapes.size(); ++i) {
            const Material own = material_of(body, i);
            if (own.one_way.value_or(Vec2{}) != Vec2{}) count_loss(losses, "one-way side");
            if (own.surface_velocity.value_or(Vec2{}) != Vec2{}) count_loss(losses, "conveyor");
        }
        for_each_material(body,
                          [](Material& own) { own.one_way = own.surface_velocity = std::nullopt; });
        if (std::ranges::count(body.shape_materials, Material{}) == std::ssize(body.shapes))
            body.shape_materials.clear();
    }
    Result<Written> written = format.write(plain);
    if (written) written->left_out.merge(losses.left_out);
    return written;
}

Result<Written> write_plain(const Format& format, const Asset& asset, const LevelNotes& notes) {
    if (format.write_level == nullptr)
        return holds_version_2(format, asset) ? format.write(asset)
                                              : write_without_version_2(format, asset);
    const Level level = make_level(asset, notes);
    Result<Written> written = format.write_level(level);
    if (written)
        count_loss(*written, "empty shape list", asset.bodies.size() - level.bodies.size());
    return written;
}

Result<Exported> write_sound(const Format& format, const Asset& asset, const LevelNotes& notes,
                             const ExportOptions& options) {
    if (format.write_engine == nullptr) {
        Result<Written> written = write_plain(format, asset, notes);
        if (!written) return written.error();
        return Exported{*std::move(written)};
    }
    Exported out;
    const Result<Blueprint> level = make_blueprint(asset, notes, format.needs, options, out);
    const Result<void> done = level ? format.write_engine(*level, out) : level.error();
    if (!done) return done.error();
    return out;
}

void warn_of_idle_options(Reading& reading, const FormatInfo& format) {
    const ImportOptions& options = reading.request().importing;
    const auto warn_if = [&](bool is_idle, std::string_view name) {
        if (!is_idle) return;
        reading.findings.push_back(
            {Rule::bad_value, Severity::warning, Location{reading.request().name},
             fmt::format("the option '{}' has no effect on this {} file", name, format.name)});
    };
    const auto check = [&](bool is_given, ImportOption option, std::string_view name) {
        warn_if(is_given && !reading.used_options.contains(option), name);
    };
    warn_if(format.native && options.tolerance, "tolerance");
    warn_if(format.native && options.thickness > 0, "thickness");
    check(!options.layers.empty(), ImportOption::layer, "layer");
    check(!options.classes.empty(), ImportOption::class_name, "class");
    check(!options.properties.empty(), ImportOption::property, "property");
    check(!options.values.empty(), ImportOption::values, "values");
    check(!options.level.empty(), ImportOption::level, "level");
    check(options.grid.has_value(), ImportOption::grid, "grid");
    check(!options.origin.empty(), ImportOption::origin, "origin");
}

}  // namespace

std::vector<FormatInfo> formats() {
    std::vector<FormatInfo> all;
    all.reserve(table.size());
    for (const Format& format : table) all.push_back(info_of(format));
    std::ranges::sort(all, {}, &FormatInfo::name);
    return all;
}

const Format& recognised(const FileContent& file) {
    return *std::ranges::find_if(table, [&](const Format& row) {
        return row.recognises != nullptr && row.recognises(file);
    });
}

FormatInfo format_of(std::string_view content, std::string_view name) {
    return info_of(recognised({content, name}));
}

Result<const Format*> format_named(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Format& format : table) {
        if (format.info.name == name) return &format;
        names.push_back(format.info.name);
    }
    return Error{Errc::invalid_argument,
                 fmt::format("unknown format {}; {}", quote(name), suggestion(name, names))};
}

Result<const Format*> read_into(Reading& reading, std::string_view format) {
    const ReadRequest& request = reading.request();
    if (!is_vertex_limit(request.options.max_vertices.value_or(default_max_vertices)))
        return Error{Errc::invalid_argument, "max_vertices must be from 3 to 64"};
    if (!(request.options.target_scale > 0) || !std::isfinite(request.options.target_scale))
        return Error{Errc::invalid_argument, "target_scale must be a number above 0"};
    if (const Result<void> sound = check_origin(request.importing.origin); !sound)
        return sound.error();
    if (const auto grid = request.importing.grid;
        grid && !(is_pixel_count(grid->x) && is_pixel_count(grid->y)))
        return Error{Errc::invalid_argument,
                     "a grid's width and height must be whole numbers from 1 to 1e9"};
    Result<const Format*> chosen =
        format.empty() ? &recognised(reading.file()) : format_named(format);
    if (!chosen) return chosen;
    if ((*chosen)->read == nullptr)
        return Error{Errc::invalid_argument,
                     fmt::format("the format {} is written, but not read", quote(format))};
    if (request.content.size() > limits::file_bytes) {
        append(reading.findings, too_large(request.name, limits::file_bytes).findings);
    } else if (request.content.starts_with("version https://git-lfs.")) {
        reading.report(Rule::unsupported, "this is a Git LFS pointer, not the file itself",
                       "run 'git lfs pull'");
    } else if (const std::string_view root = xml_root_name(reading.file());
               !root.empty() && (*chosen)->info.native) {
        reading.report(
            Rule::unsupported,
            fmt::format("this is XML of some other kind: its root element is {}", quote(root)),
            "'shapekit convert --help' lists the formats that are read");
    } else {
        (*chosen)->read(reading);
        if (!has_errors(reading.findings)) warn_of_idle_options(reading, (*chosen)->info);
    }
    reading.finish();
    return chosen;
}

Result<Written> write_asset(const Asset& asset, std::string_view format) {
    const Result<const Format*> chosen = format_named(format);
    Result<Exported> written = chosen ? write_with_notes(asset, {}, **chosen, {}) : chosen.error();
    if (!written) return written.error();
    return Written{std::move(written->content), std::move(written->left_out)};
}

Format template_format() {
    return {.info = {.name = "template", .many_bodies = true, .writable = true},
            .write_engine = write_template,
            .needs = {.weighs_all = true}};
}

Result<Exported> write_with_notes(const Asset& asset, const LevelNotes& notes, const Format& format,
                                  const ExportOptions& options) {
    if (!info_of(format).writable)
        return Error{Errc::invalid_argument, fmt::format("the format {} is read, but not written",
                                                         quote(format.info.name))};
    if (!is_vertex_limit(asset.max_vertices))
        return Error{Errc::invalid_argument, "max_vertices must be from 3 to 64"};
    if (asset.version < 1 || asset.version > latest_asset_version)
        return Error{Errc::invalid_argument, "an asset's version must be 1 or 2"};
    std::unordered_set<std::string_view> names;
    std::size_t shapes = 0;
    for (const AssetBody& body : asset.bodies) {
        const std::string_view fault =
            names.insert(body.name).second ? unwritable(body) : "is there twice";
        if (!fault.empty())
            return Error{Errc::invalid_argument,
                         fmt::format("the body {} {}", quote(body.name), fault)};
        shapes += body.shapes.size();
    }
    const auto over = [](std::string_view limit) {
        return failure(error_at(Rule::limit, {},
                                fmt::format("the output would pass the limit of {}", limit),
                                "write fewer bodies to a file"));
    };
    if (shapes > limits::shapes) return over("5 million shapes");
    if (asset.bodies.size() > limits::bodies) return over("2 million bodies");
    Result<Exported> written = write_sound(format, asset, notes, options);
    if (written && written->content.size() > limits::file_bytes) return over("256 MiB");
    return written;
}

}  // namespace shapekit
