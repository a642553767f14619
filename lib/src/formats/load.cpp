#include "formats/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/files.h"
#include "base/findings.h"
#include "check/repair.h"
#include "check/screen.h"
#include "formats/format.h"
#include "formats/include.h"
#include "formats/materials.h"
#include "geometry/piece.h"

namespace shapekit {
namespace {

/// Scaling keeps a shape's form, but can take it past what coordinates can hold.
std::optional<Fault> out_of_range(const AssetBody& body, const Standard& standard) {
    if (!is_valid(body.pose))
        return Fault{Rule::limit, "its position is beyond the limit of 1e9 on coordinates"};
    bool too_fast = false;
    for_each_material(body, [&](const Material& material) { too_fast |= !is_valid(material); });
    if (too_fast) return Fault{Rule::limit, "its surface velocity is beyond the limit of 1e9"};
    constexpr RuleSet spoilt{Rule::limit, Rule::non_finite, Rule::degenerate,
                             Rule::non_positive_size};
    std::vector<double> storage;
    for (const Shape& shape : body.shapes) {
        const ShapeView view = view_of(shape, storage);
        if (is_plainly_sound(view, standard)) continue;
        for (Fault& fault : examine(view, standard)) {
            if (spoilt.has(fault.rule)) return std::move(fault);
        }
    }
    return std::nullopt;
}

bool flips(const Asset& asset, const LoadOptions& options) {
    return options.check.y_axis.value_or(asset.y_axis) != asset.y_axis;
}

Error scaling_failure(const std::string& name, const AssetBody& body, const LoadOptions& options,
                      const Fault& fault) {
    return failure(error_at(
        fault.rule, Location{name},
        fmt::format("body {}, scaled by {}: {}", quote(body.name), options.scale, fault.message),
        "check the scale"));
}

/// Brings an asset to the caller's units and axis.
Result<void> adapt(Asset& asset, const std::string& name, const LoadOptions& options) {
    const bool flip = flips(asset, options);
    if (flip || options.scale != 1) transform(asset, options.scale, flip);
    if (options.scale == 1) return {};
    for (const AssetBody& body : asset.bodies) {
        if (const std::optional<Fault> fault = out_of_range(body, {.y_axis = asset.y_axis}))
            return scaling_failure(name, body, options, *fault);
    }
    return {};
}

ReadRequest request_for(std::string_view content, const std::string& name,
                        const LoadOptions& options, Keep keep, LevelNotes* level = nullptr) {
    return {content,           name, options.check, keep, options.body, options.threads,
            options.importing, level};
}

Result<void> check_scale(double scale) {
    if (scale > 0 && std::isfinite(scale)) return {};
    return Error{Errc::invalid_argument, "the scale must be a number above 0"};
}

Result<void> read_for(Reading& reading, const LoadOptions& options) {
    if (Result<void> sound = check_scale(options.scale); !sound) return sound;
    const auto is_length = [](double value) { return value >= 0 && value <= limits::coordinate; };
    if (!is_length(options.importing.tolerance.value_or(0)) ||
        !is_length(options.importing.thickness))
        return Error{Errc::invalid_argument, "the tolerance and thickness must be from 0 to 1e9"};
    if (const auto format = read_into(reading, options.format); !format) return format.error();
    return {};
}

/// Reports the errors that the pieces of a split polygon have, each rule once.
void check_pieces(Reading& reading, const Replacement& replacement) {
    const Verdict& verdict = replacement.verdict;
    if (!verdict.fixable.meets({Rule::concave, Rule::vertex_limit})) return;
    RuleSet reported;
    std::vector<double> storage;
    for (const Shape& piece : replacement.shapes) {
        for (Fault& fault : examine(view_of(piece, storage), reading.standard())) {
            if (fault.fixable || reported.has(fault.rule) ||
                severity_of(fault.rule, reading.request().options) != Severity::error)
                continue;
            reported.add(fault.rule);
            fault.message = fmt::format("body {}, a piece of shape {}: {}",
                                        quote(reading.asset.bodies[verdict.body].name),
                                        verdict.shape, fault.message);
            reading.report(reading.finding_at(verdict.extent, std::move(fault)), verdict.extent);
        }
    }
}

/// Numbers the pieces by their shapes, and puts the repaired ones in.
void replace_pieces(std::vector<Piece>& pieces, std::span<const Replacement> replacements) {
    for (std::size_t i = 0; i < pieces.size(); ++i) pieces[i].shape = i;
    if (replacements.empty()) return;
    std::vector<double> storage;
    for (Piece& piece : std::exchange(pieces, {})) {
        if (replacements.empty() || replacements.front().verdict.shape != piece.shape) {
            pieces.push_back(std::move(piece));
            continue;
        }
        for (const Shape& shape : replacements.front().shapes) {
            pieces.push_back(to_piece(view_of(shape, storage)));
            pieces.back().shape = piece.shape;
        }
        replacements = replacements.subspan(1);
    }
}

/// Scales the pieces, and negates y if `flip` says so. Fails if they no longer fit in coordinates.
Result<Compound> adapted_compound(std::vector<Piece> pieces, double scale, bool flip) {
    if (scale == 1 && !flip) return CheckedPieces::compound(std::move(pieces));
    const Placement change{.scale = {scale, flip ? -scale : scale}};
    double reach = 0;
    for (Piece& piece : pieces) {
        piece.radius *= scale;
        piece.center = placed({piece.center}, change).front();
        piece.vertices = placed(std::move(piece.vertices), change);
        if (flip) std::ranges::reverse(piece.vertices);
        const Bounds bounds = bounds_of(piece);
        reach = std::max({reach, -bounds.min.x, -bounds.min.y, bounds.max.x, bounds.max.y});
    }
    if (scale > 1 && reach > limits::coordinate)
        return failure(
            error_at(Rule::limit, {}, "it reaches beyond the limit of 1e9 on coordinates"));
    return Compound::from_pieces(std::move(pieces));
}

bool is_sensor(const AssetBody& body, std::size_t shape) {
    return material_of(body, shape).sensor.value_or(false);
}

Error only_sensors(const std::string& name) {
    return failure(error_at(Rule::empty, Location{name}, "the file has no shape but sensors",
                            "read it without --solid"));
}

/// For shapekit's own formats: an importer has left them out already.
Result<void> drop_sensors(Asset& asset, const std::string& name) {
    for (AssetBody& body : asset.bodies) {
        std::vector<Shape> shapes;
        std::vector<Material> materials;
        for (std::size_t i = 0; i < body.shapes.size(); ++i) {
            if (is_sensor(body, i)) continue;
            shapes.push_back(std::move(body.shapes[i]));
            if (!body.shape_materials.empty()) materials.push_back(body.shape_materials[i]);
        }
        body.shapes = std::move(shapes);
        body.shape_materials = std::move(materials);
    }
    std::erase_if(asset.bodies, [](const AssetBody& body) { return body.shapes.empty(); });
    return asset.bodies.empty() ? only_sensors(name) : Result<void>{};
}

/// An engine's level is the same level in other units, so its bodies keep their masses.
void keep_masses(Asset& asset, double scale) {
    for (AssetBody& body : asset.bodies) {
        std::optional<double>& density = body.material.density;
        if (body.type == BodyType::dynamic && !density) density = 1;
        if (density) *density /= scale * scale;
        for (Material& material : body.shape_materials) {
            if (material.density) *material.density /= scale * scale;
        }
    }
}

/// For a file without gravity, a scale says what a metre is.
void defer_to_scale(LevelWorld& world, double scale) {
    if (scale != 1 && !world.gravity) world.units_per_meter.reset();
}

/// Of bodies that have been read as `reading` says.
template <class Body>
void keep_own_body(const Reading& reading, std::vector<Body>& bodies, Findings& findings) {
    if (reading.own_body.empty() || bodies.size() == 1) return;
    const std::size_t others =
        std::erase_if(bodies, [&](const Body& body) { return body.name != reading.own_body; });
    findings.push_back({Rule::unsupported, Severity::warning, Location{reading.request().name},
                        fmt::format("one body is needed, so {} is taken, without the {} of "
                                    "instances and tiles",
                                    quote(reading.own_body), counted(others, "body", "bodies")),
                        "choose a body by its name, or merge them all"});
    drop_silenced(findings, reading.request().options);
}

Result<CheckedAsset> read_shapes_of(Reading& reading, const LoadOptions& options, Repair repair) {
    const std::string& name = reading.request().name;
    if (const Result<void> read = read_for(reading, options); !read) return read.error();
    if (repair == Repair::fixable) {
        const std::vector<Replacement> replacements = plan_repairs(reading);
        for (const Replacement& replacement : replacements) check_pieces(reading, replacement);
        sort_by_position(reading.findings);
        replace_shapes(reading.asset, replacements);
        for (Finding& finding : reading.findings) {
            if (!finding.fixable) continue;
            finding.severity = Severity::warning;
            finding.help = "repaired in the output";
        }
    }
    if (has_errors(reading.findings)) return failure(std::move(reading.findings));
    if (options.importing.solid) {
        if (const Result<void> left = drop_sensors(reading.asset, name); !left) return left.error();
    }
    if (const Result<void> adapted = adapt(reading.asset, name, options); !adapted)
        return adapted.error();
    return CheckedAsset{std::move(reading.asset), std::move(reading.findings),
                        std::move(reading.files)};
}

Result<Loaded> load_pieces_of(Reading& reading, const LoadOptions& options) {
    const std::string& name = reading.request().name;
    if (const Result<void> read = read_for(reading, options); !read) return read.error();
    // A vertex that is all but collinear still adds to the area, and does no harm.
    std::erase_if(reading.verdicts, [&](const Verdict& verdict) {
        return verdict.fixable.size() == 1 && verdict.fixable.has(Rule::collinear_vertex) &&
               turns_at_every_vertex(std::get<Polygon>(verdict.written));
    });
    const std::vector<Replacement> replacements = plan_repairs(reading);
    if (has_errors(reading.findings)) return failure(std::move(reading.findings));

    Loaded loaded{.findings = std::move(reading.findings), .files = std::move(reading.files)};
    for (Finding& finding : loaded.findings) {
        if (finding.fixable) finding.help = "repaired in memory; validate " + finding.help;
    }
    const bool flip = flips(reading.asset, options);
    if (const Result<void> adapted = adapt(reading.asset, name, options); !adapted)
        return adapted.error();

    std::span<const Replacement> pending = replacements;
    for (std::size_t i = 0; i < reading.pieces.size(); ++i) {
        AssetBody& body = reading.asset.bodies[i];
        const std::size_t shape_count = reading.pieces[i].size();
        replace_pieces(reading.pieces[i], take_for_body(pending, i));
        if (options.importing.solid) {
            std::erase_if(reading.pieces[i],
                          [&](const Piece& piece) { return is_sensor(body, piece.shape); });
            if (reading.pieces[i].empty()) continue;
        }
        Result<Compound> compound =
            adapted_compound(std::move(reading.pieces[i]), options.scale, flip);
        if (!compound) {
            const Error& error = compound.error();
            return scaling_failure(
                name, body, options,
                {error.findings.empty() ? Rule::degenerate : Rule::limit, error.message});
        }
        loaded.bodies.push_back({std::move(body.name), *std::move(compound), shape_count, body.pose,
                                 body.type, body.material, std::move(body.shape_materials)});
    }
    if (loaded.bodies.empty()) return only_sensors(name);
    return loaded;
}

}  // namespace

Result<CheckedAsset> read_asset(std::string_view content, const std::string& name,
                                const LoadOptions& options, Repair repair) {
    const LoadOptions whole = with_include(options, name);
    Reading reading(request_for(content, name, whole, Keep::shapes));
    return read_shapes_of(reading, whole, repair);
}

Result<CheckedAsset> read_for_merging(std::string_view content, const std::string& name,
                                      const LoadOptions& options, Repair repair,
                                      LevelWorld* world) {
    const LoadOptions whole = with_include(options, name);
    ReadRequest request = request_for(content, name, whole, Keep::shapes);
    request.is_for_merging = whole.body.empty();
    request.world = world;
    Reading reading(request);
    Result<CheckedAsset> read = read_shapes_of(reading, whole, repair);
    if (world != nullptr) {
        transform(*world, whole.scale, false);
        defer_to_scale(*world, whole.scale);
    }
    return read;
}

Result<CheckedAsset> read_own_body(std::string_view content, const std::string& name,
                                   const LoadOptions& options, Repair repair) {
    const LoadOptions whole = with_include(options, name);
    Reading reading(request_for(content, name, whole, Keep::shapes));
    Result<CheckedAsset> read = read_shapes_of(reading, whole, repair);
    if (read) keep_own_body(reading, read->asset.bodies, read->findings);
    return read;
}

Result<CheckedAsset> read_level(std::string_view content, const std::string& name,
                                const LoadOptions& options, Repair repair, LevelNotes& notes) {
    const LoadOptions whole = with_include(options, name);
    Reading reading(request_for(content, name, whole, Keep::shapes, &notes));
    Result<CheckedAsset> read = read_shapes_of(reading, whole, repair);
    if (!read) return read;
    notes.bodies.resize(read->asset.bodies.size());
    transform(notes, whole.scale, false);
    defer_to_scale(notes.world, whole.scale);
    if (whole.scale != 1 && notes.world.gravity) keep_masses(read->asset, whole.scale);
    return read;
}

Result<void> scale_level(Asset& asset, LevelNotes& notes, const std::string& name,
                         const LoadOptions& options) {
    if (Result<void> sound = check_scale(options.scale); !sound || options.scale == 1) return sound;
    transform(notes, options.scale, false);
    keep_masses(asset, options.scale);
    return adapt(asset, name, options);
}

Result<LoadedLevel> load_level(std::string_view content, const std::string& name,
                               const LoadOptions& options) {
    LevelNotes notes;
    Result<CheckedAsset> read = read_level(content, name, options, Repair::fixable, notes);
    if (!read) return read.error();
    for (Finding& finding : read->findings) {
        if (finding.fixable) finding.help = "repaired in memory";
    }
    return LoadedLevel{make_level(std::move(read->asset), notes), std::move(read->findings),
                       std::move(read->files)};
}

Result<Loaded> load_content(std::string_view content, const std::string& name,
                            const LoadOptions& options) {
    const LoadOptions whole = with_include(options, name);
    Reading reading(request_for(content, name, whole, Keep::pieces));
    return load_pieces_of(reading, whole);
}

Result<Loaded> load_own_body(std::string_view content, const std::string& name,
                             const LoadOptions& options) {
    const LoadOptions whole = with_include(options, name);
    Reading reading(request_for(content, name, whole, Keep::pieces));
    Result<Loaded> loaded = load_pieces_of(reading, whole);
    if (loaded) keep_own_body(reading, loaded->bodies, loaded->findings);
    return loaded;
}

Result<Loaded> load_file(const std::string& path, const LoadOptions& options) {
    const Result<std::string> content = read_file(path);
    if (!content) return content.error();
    return load_content(*content, path, options);
}

}  // namespace shapekit
