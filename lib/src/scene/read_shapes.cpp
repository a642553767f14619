#include <fmt/core.h>

#include <algorithm>

#include "base/findings.h"
#include "base/unicode.h"
#include "base/words.h"
#include "formats/import_keys.h"
#include "formats/materials.h"
#include "formats/one_way.h"
#include "geometry/piece.h"
#include "scene/keys.h"
#include "scene/reading.h"

namespace shapekit {
namespace {

/// The character at which each line of `text` starts.
std::vector<std::size_t> line_starts(std::string_view text) {
    std::vector<std::size_t> starts{0};
    std::size_t characters = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (!continues_character(text[i])) ++characters;
        const bool is_lone_return = text[i] == '\r' && text.substr(i + 1, 1) != "\n";
        if (text[i] == '\n' || is_lone_return) starts.push_back(characters);
    }
    return starts;
}

/// Moves findings from their places in a scalar's text to their places in the scene.
void report_inside(SceneReading& reading, Node text, const Findings& findings) {
    if (findings.empty()) return;
    const std::vector<std::uint32_t> offsets = text.character_offsets();
    const std::vector<std::size_t> starts = line_starts(text.text());
    for (const Finding& finding : findings) {
        const Location& place = finding.location;
        std::uint32_t offset = text.offset();
        if (place.line > 0 && place.line <= starts.size() && place.column > 0) {
            offset = offsets[std::min(starts[place.line - 1] + place.column, offsets.size()) - 1];
        }
        // No command rewrites a scene, so help that offers a fix would mislead.
        const bool offers_fix = finding.fixable || finding.help.find("--fix") != std::string::npos;
        reading.note_subject(offset, finding);
        reading.reader.report({finding.rule, offset, finding.message,
                               offers_fix
                                   ? "mend it here, or move it to a file and run validate --fix"
                                   : finding.help,
                               finding.severity});
    }
}

/// What to report of some shapes. Validating sees what loading repairs or passes over, and loading
/// sees what depends on the scale.
Findings findings_of(const Result<Loaded>& loaded, const Findings* validated) {
    if (validated == nullptr) return loaded ? loaded->findings : loaded.error().findings;
    return loaded || has_errors(*validated) ? Findings{} : loaded.error().findings;
}

/// What a shape says of all its text.
References::Text text_settings(DocumentReader& reader, Node shape, double scale) {
    return {{},
            scale,
            reader.choice<YAxis>(shape["y_axis"], words("up", "down")),
            reader.integer(shape["max_vertices"], least_max_vertices, greatest_max_vertices)};
}

const LoadedBody* read_text(SceneReading& reading, Node text, References::Text written) {
    if (!reading.reader.text(text)) return nullptr;
    written.content = text.text();
    const Result<Loaded>& loaded = reading.references.shapes(written);
    const Findings* validated = nullptr;
    if (reading.purpose == ScenePurpose::validate) {
        validated = &reading.references.validated(written);
        report_inside(reading, text, *validated);
    }
    report_inside(reading, text, findings_of(loaded, validated));
    if (loaded) return loaded->bodies.data();
    if (loaded.error().findings.empty()) {
        reading.reader.report(Rule::bad_value, text, loaded.error().message);
    }
    return nullptr;
}

Material read_part_material(SceneReading& reading, Node part, const References::Text& settings) {
    DocumentReader& reader = reading.reader;
    const YAxis axis =
        settings.y_axis.value_or(reading.references.check().y_axis.value_or(YAxis::up));
    const Material material{
        reader.number(part["density"], zero_or_more),
        reader.number(part["friction"], zero_or_more),
        reader.number(part["restitution"], zero_to_one),
        reader.boolean(part["sensor"]),
        read_one_way(reader, part["one_way"], Vec2{0, axis == YAxis::up ? 1.0 : -1.0}),
        reader.vector(part["surface_velocity"])};
    return scaled(material, settings.scale, false);
}

/// Texts that each have a surface of their own, as one body.
const LoadedBody* read_parts(SceneReading& reading, Node parts, const References::Text& settings) {
    DocumentReader& reader = reading.reader;
    if (!parts.is_list() || parts.size() == 0) {
        reader.expected(parts, "a list of one or more maps, each with a `text`");
        return nullptr;
    }
    LoadedBody whole;
    std::vector<Piece> pieces;
    bool is_sound = true;
    for (std::size_t i = 0; i < parts.size() && whole.shape_count <= limits::shapes; ++i) {
        const Node part = parts.item(i);
        const bool is_map = reader.map(part, scene_keys::part);
        const LoadedBody* body =
            is_map ? read_text(reading, reader.required(part, "text"), settings) : nullptr;
        const Material material = read_part_material(reading, part, settings);
        is_sound = is_sound && body != nullptr;
        if (!is_sound) continue;
        for (const Piece& piece : body->compound.pieces())
            pieces.emplace_back(piece).shape += whole.shape_count;
        whole.shape_count += body->shape_count;
        whole.shape_materials.resize(whole.shape_count, material);
    }
    if (!is_sound) return nullptr;
    whole.compound = CheckedPieces::compound(std::move(pieces));
    return &reading.made_shapes.emplace_back(std::move(whole));
}

/// A box between two circles, or one circle if the caps meet.
const LoadedBody* read_capsule(SceneReading& reading, Node capsule, double scale) {
    DocumentReader& reader = reading.reader;
    if (!reader.map(capsule, scene_keys::capsule)) return nullptr;
    const auto radius = reader.coordinate(reader.required(capsule, "radius"), above_zero);
    const auto height = reader.coordinate(reader.required(capsule, "height"), above_zero);
    if (!radius || !height) return nullptr;
    const double middle = *height - 2 * *radius;
    if (middle < 0) {
        reader.expected(capsule["height"],
                        fmt::format("at least twice the radius, {}", 2 * *radius),
                        "a capsule's height includes its caps");
        return nullptr;
    }
    const std::string text =
        middle < 1e-6 * *radius
            ? fmt::format("circle {} 0 0", *radius)
            : fmt::format("box {0} {1} 0 0 1 1 0\ncircle {2} 0 {3}\ncircle {2} 0 -{3}", 2 * *radius,
                          middle, *radius, middle / 2);
    const Result<Loaded>& loaded = reading.references.shapes({text, scale});
    if (loaded) return loaded->bodies.data();
    reader.report(Rule::bad_value, capsule, "the capsule is too large or too small at this scale");
    return nullptr;
}

void report_many_bodies(DocumentReader& reader, Node path, const Loaded& loaded) {
    reader.report(
        Rule::bad_value, path,
        fmt::format("{} holds {} bodies", quote(path.text()), loaded.bodies.size()),
        fmt::format("choose one, as in {{file: {}, body: {}}}, or unite them with merge: true",
                    quote(path.text()), quote(loaded.bodies.front().name)));
}

const LoadedBody* read_shape_file(SceneReading& reading, Node path, Node body,
                                  const References::Choice& choice) {
    DocumentReader& reader = reading.reader;
    const References::File* file = reading.file(path);
    if (file == nullptr || (body && !reader.text(body))) return nullptr;
    if (file->is_scene) {
        reader.report(Rule::bad_value, path, fmt::format("{} is a scene", quote(path.text())),
                      "name a file of shapes; scenes do not include each other");
        return nullptr;
    }
    const Findings* validated = nullptr;
    if (reading.purpose == ScenePurpose::validate) {
        validated = &reading.references.validated(*file, choice);
        reading.add_foreign(validated, *validated);
    }
    const Result<Loaded>& loaded = reading.references.shapes(*file, choice);
    if (!loaded && loaded.error().findings.empty()) {
        reader.report(body ? Rule::unknown_name : Rule::bad_value, body ? body : path,
                      loaded.error().message);
    } else if (!loaded && loaded.error().findings.front().rule == Rule::unknown_name && body) {
        const Finding& finding = loaded.error().findings.front();
        reader.report(Rule::unknown_name, body, finding.message, finding.help);
    } else {
        reading.add_foreign(&loaded, findings_of(loaded, validated));
    }
    if (!loaded) return nullptr;
    if (loaded->bodies.size() == 1) return loaded->bodies.data();
    report_many_bodies(reader, path, *loaded);
    return nullptr;
}

/// Whether a path is more likely `.shape` text.
bool is_shape_text(std::string_view text) {
    const std::string word = lower_case(text.substr(0, text.find(' ')));
    return (word == "circle" || word == "box" || word == "poly") && word.size() < text.size() &&
           text.find_first_not_of("0123456789+-.e ", word.size()) == std::string_view::npos;
}

void check_one_source(SceneReading& reading, Node shape) {
    std::string_view first;
    for (const std::string_view key : {"file", "text", "parts", "capsule"}) {
        if (!first.empty()) {
            reading.one_of(shape, first, key);
        } else if (shape[key]) {
            first = key;
        }
    }
}

const LoadedBody* read_shape(SceneReading& reading, Node shape) {
    DocumentReader& reader = reading.reader;
    if (is_shape_text(shape.text())) {
        reader.report(Rule::missing_file, shape,
                      fmt::format("{} stands where a file's path should", quote(shape.text())),
                      fmt::format("write {{text: {}}}", quote(shape.text())));
        return nullptr;
    }
    if (shape.is_scalar()) return read_shape_file(reading, shape, {}, {});
    if (!shape.is_map()) {
        reader.expected(shape, "a path, or a map with `file`, `text` or `capsule`");
        return nullptr;
    }
    const std::size_t before = reader.count();
    reader.map(shape, scene_keys::shape);
    check_one_source(reading, shape);
    const double scale = reader.number(shape["scale"], above_zero).value_or(1);
    const References::Choice choice{shape["body"].text(), scale, read_import_options(reader, shape),
                                    reader.boolean(shape["merge"]).value_or(false),
                                    bool{shape["scale"]}};
    const bool is_sound = reader.count() == before;
    const LoadedBody* loaded = nullptr;
    if (shape["text"] || shape["parts"]) {
        reading.no_effect(shape["body"], "on text, which is one body", "remove it");
        reading.no_effect(shape["merge"], "on text", "remove it");
        for (const std::string_view key : import_keys)
            reading.no_effect(shape[key], "on text", "remove it");
        const References::Text settings = text_settings(reader, shape, scale);
        loaded = shape["text"] ? read_text(reading, shape["text"], settings)
                               : read_parts(reading, shape["parts"], settings);
    } else if (shape["file"]) {
        for (const std::string_view key : {"y_axis", "max_vertices"})
            reading.no_effect(shape[key], "on a file", "set it in shapekit.yaml");
        const bool lacks_body = !shape["body"] && reader.is_in_doubt(shape, "body");
        if (!lacks_body) loaded = read_shape_file(reading, shape["file"], shape["body"], choice);
    } else if (shape["capsule"]) {
        for (const std::string_view key : scene_keys::shape) {
            if (key != "capsule" && key != "scale")
                reading.no_effect(shape[key], "on a capsule", "remove it");
        }
        loaded = read_capsule(reading, shape["capsule"], scale);
    } else if (is_sound) {
        reader.report(
            Rule::bad_value, shape,
            fmt::format("the shape {} has no `file`, `text` or `capsule`", quote(shape.name())));
    }
    return is_sound ? loaded : nullptr;
}

}  // namespace

void read_shapes(SceneReading& reading) {
    DocumentReader& reader = reading.reader;
    const Node shapes = reading.root["shapes"];
    const bool is_map = reader.map(shapes);
    reading.shapes.in_doubt = (shapes && !is_map) || reader.is_in_doubt(reading.root, "shapes");
    std::size_t total = 0;
    for (std::size_t i = 0; is_map && i < shapes.size(); ++i) {
        const LoadedBody* body =
            total > limits::shapes ? nullptr : read_shape(reading, shapes.item(i));
        reading.shapes.add(shapes.key(i).text(), body);
        if (body == nullptr) continue;
        total += body->shape_count;
        if (total <= limits::shapes) continue;
        reader.report(Rule::limit, shapes.key(i), "the scene passes the limit of 5 million shapes");
    }
}

}  // namespace shapekit
