#include <shapekit/asset.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/files.h"
#include "base/findings.h"
#include "base/words.h"
#include "check/repair.h"
#include "check/screen.h"
#include "formats/format.h"
#include "formats/materials.h"

namespace shapekit {
namespace {

/// Scaling keeps a shape's form, but can take it past what coordinates can hold.
std::optional<Fault> out_of_range(const AssetBody& body, const Standard& standard) {
    if (!is_valid(body.pose))
        return Fault{Rule::limit, "its position is beyond the limit of 1e9 on coordinates"};
    std::vector<double> storage;
    for (const Shape& shape : body.shapes) {
        const ShapeView view = view_of(shape, storage);
        if (is_plainly_sound(view, standard)) continue;
        for (Fault& fault : examine(view, standard)) {
            if (RuleSet{Rule::limit, Rule::non_finite}.has(fault.rule) ||
                (RuleSet{Rule::degenerate, Rule::non_positive_size}.has(fault.rule)))
                return std::move(fault);
        }
    }
    return std::nullopt;
}

/// Brings an asset to the caller's units and axis.
Result<void> adapt(Asset& asset, const std::string& name, const LoadOptions& options) {
    const bool flip = options.check.y_axis.value_or(asset.y_axis) != asset.y_axis;
    if (flip || options.scale != 1) transform(asset, options.scale, flip);
    if (options.scale == 1) return {};
    for (const AssetBody& body : asset.bodies) {
        if (const std::optional<Fault> fault = out_of_range(body, {.y_axis = asset.y_axis})) {
            return failure(error_at(fault->rule, Location{name},
                                    fmt::format("body {}, scaled by {}: {}", quote(body.name),
                                                options.scale, fault->message),
                                    "check the scale"));
        }
    }
    return {};
}

Result<void> read_for(Reading& reading, const LoadOptions& options) {
    if (!(options.scale > 0) || !std::isfinite(options.scale))
        return Error{Errc::invalid_argument, "the scale must be a number above 0"};
    if (const auto format = read_into(reading, options.format); !format) return format.error();
    return {};
}

/// For each body, the written shape that each of its repaired shapes comes from; empty if they are
/// the same.
std::vector<std::vector<std::size_t>> origins_of(const Asset& asset,
                                                 std::span<const Replacement> replacements) {
    std::vector<std::vector<std::size_t>> origins(asset.bodies.size());
    while (!replacements.empty()) {
        const std::size_t body = replacements.front().verdict.body;
        for (std::size_t i = 0; i < asset.bodies[body].shapes.size(); ++i) {
            const bool replaced = !replacements.empty() &&
                                  replacements.front().verdict.body == body &&
                                  replacements.front().verdict.shape == i;
            origins[body].insert(origins[body].end(),
                                 replaced ? replacements.front().shapes.size() : 1, i);
            if (replaced) replacements = replacements.subspan(1);
        }
    }
    return origins;
}

}  // namespace

Result<CheckedAsset> read_asset(std::string_view content, const std::string& name,
                                const LoadOptions& options, Repair repair) {
    Reading reading({content, name, options.check, Purpose::keep, options.body, options.threads});
    if (const Result<void> read = read_for(reading, options); !read) return read.error();
    if (repair == Repair::fixable) {
        replace_shapes(reading.asset, plan_repairs(reading));
        for (Finding& finding : reading.findings) {
            if (!finding.fixable) continue;
            finding.severity = Severity::warning;
            finding.help = "repaired in the output";
        }
    }
    if (has_errors(reading.findings)) return failure(std::move(reading.findings));
    if (const Result<void> adapted = adapt(reading.asset, name, options); !adapted)
        return adapted.error();
    return CheckedAsset{std::move(reading.asset), std::move(reading.findings)};
}

Result<Loaded> load_content(std::string_view content, const std::string& name,
                            const LoadOptions& options) {
    Reading reading({content, name, options.check, Purpose::load, options.body, options.threads});
    if (const Result<void> read = read_for(reading, options); !read) return read.error();
    Asset& asset = reading.asset;
    // A vertex that is all but collinear still adds to the area, and does no harm.
    std::erase_if(reading.verdicts, [&](const Verdict& verdict) {
        return verdict.fixable.size() == 1 && verdict.fixable.has(Rule::collinear_vertex) &&
               turns_at_every_vertex(
                   std::get<Polygon>(asset.bodies[verdict.body].shapes[verdict.shape]));
    });
    const std::vector<Replacement> replacements = plan_repairs(reading);
    if (has_errors(reading.findings)) return failure(std::move(reading.findings));

    Loaded loaded{.findings = std::move(reading.findings)};
    for (Finding& finding : loaded.findings)
        finding.help = "repaired in memory; validate " + finding.help;
    for (AssetBody& body : asset.bodies) {
        loaded.bodies.push_back({.name = body.name,
                                 .shape_count = body.shapes.size(),
                                 .type = body.type,
                                 .material = body.material,
                                 .shape_materials = std::exchange(body.shape_materials, {})});
    }
    const std::vector<std::vector<std::size_t>> origins = origins_of(asset, replacements);
    replace_shapes(asset, replacements);
    if (const Result<void> adapted = adapt(asset, name, options); !adapted) return adapted.error();

    for (std::size_t b = 0; b < asset.bodies.size(); ++b) {
        const AssetBody body = std::move(asset.bodies[b]);
        std::vector<Piece> pieces;
        pieces.reserve(body.shapes.size());
        for (std::size_t i = 0; i < body.shapes.size(); ++i)
            pieces.push_back(to_piece(body.shapes[i], origins[b].empty() ? i : origins[b][i]));
        Result<Compound> compound = Compound::from_pieces(std::move(pieces));
        if (!compound) {
            return failure(error_at(
                Rule::degenerate, Location{name},
                fmt::format("body {}, once placed: {}", quote(body.name), compound.error().message),
                "move it nearer to its origin, or make it larger"));
        }
        loaded.bodies[b].compound = *std::move(compound);
        loaded.bodies[b].pose = body.pose;
    }
    return loaded;
}

Result<Loaded> load_file(const std::string& path, const LoadOptions& options) {
    const Result<std::string> content = read_file(path);
    if (!content) return content.error();
    return load_content(*content, path, options);
}

}  // namespace shapekit
