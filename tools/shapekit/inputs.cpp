#include "inputs.h"

#include <fmt/core.h>
#include <shapekit/text.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "output.h"
#include "platform.h"

namespace shapekit::tool {
namespace {

// These give what is wrong with the text, or nothing.

std::string take_values(ImportOptions& importing, std::string_view list) {
    for (std::string_view value : split_at(list, ',')) {
        value.remove_prefix(std::min(value.find_first_not_of(' '), value.size()));
        if (value.empty()) return quote(list) + " is not a list of values, such as 1,3";
        importing.values.emplace_back(value);
    }
    return {};
}

std::string take_grid(ImportOptions& importing, const std::string& size) {
    const std::string text = lower_case(size);
    const std::vector<std::string_view> sides = split_at(text, 'x');
    const auto side = [&](std::size_t i) { return parse_integer(sides[i]).value_or(0); };
    if (sides.size() != 2 || side(0) < 1 || side(1) < 1)
        return quote(size) + " is not a width and a height in whole pixels, such as 16x24";
    importing.grid = Vec2{static_cast<double>(side(0)), static_cast<double>(side(1))};
    return {};
}

}  // namespace

Result<std::string> read_input(const std::string& path, std::size_t limit) {
    return path == "-" ? read_stream(stdin, input_name(path), limit) : read_file(path, limit);
}

Result<FileView> view_input(const std::string& path) {
    const std::optional<FileView> mapped = path == "-" ? std::nullopt : map_large_file(path);
    return mapped ? *mapped : view_of(read_input(path));
}

Result<Simd> simd_from_environment() {
    constexpr std::array<std::string_view, 4> names{"scalar", "sse4", "avx2", "avx512"};
    constexpr std::array values{Simd::scalar, Simd::sse4, Simd::avx2, Simd::avx512};
    const char* given = std::getenv("SHAPEKIT_SIMD");
    if (given == nullptr || *given == '\0') return Simd::best;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (lower_case(given) == names.at(i)) return values.at(i);
    }
    return Error{Errc::invalid_argument,
                 fmt::format("SHAPEKIT_SIMD is {}; expected {}", quote(given), listed(names))};
}

void describe_imports(Options& options, ImportOptions& importing) {
    const auto take_tolerance = [&importing](const std::string& given) {
        importing.tolerance = parse_number(given);
        if (importing.tolerance.value_or(-1) >= 0) return std::string();
        return fmt::format("{} is not a number of 0 or more", quote(given));
    };
    options.add({"--tolerance", "T", "How far curves and traced outlines may move; 0 is exact",
                 take_tolerance});
    options.positive("--thickness", "T", importing.thickness,
                     "Make pieces this wide of lines and strokes");
    options.texts("--layer", "NAME", importing.layers, "In a level, take this layer");
    options.texts("--class", "NAME", importing.classes, "In a level, take this class or entity");
    options.texts("--property", "NAME[=VALUE]", importing.properties,
                  "In a Tiled map, take what has this property");
    options.add({.names = "--values",
                 .placeholder = "LIST",
                 .help = "In LDtk, take these IntGrid values, such as 1,3",
                 .take = [&importing](const auto& list) { return take_values(importing, list); },
                 .repeats = true});
    options.text("--level", "NAME", importing.level, "In LDtk, take this level alone");
    options.flag("--solid", importing.solid, "Leave sensors out");
    options.add({"--grid", "WxH", "Cut an image into frames of this size, a body each",
                 [&importing](const auto& size) { return take_grid(importing, size); }});
    options.text("--origin", "WHERE", importing.origin,
                 "A frame's origin: center, bottom, pivot or X,Y");
}

void describe_scale(Options& options, LoadOptions& load) {
    Option& option =
        options.positive("--scale", "S", load.scale, "Multiply every length and position by S");
    option.take = [&load, take = option.take](const std::string& given) {
        load.has_scale = true;
        return take(given);
    };
}

void ShapeFlags::describe(Options& options) {
    options.choice("--y-axis", given_.y_axis, {{"up", YAxis::up}, {"down", YAxis::down}},
                   "Which way y points on your screen (default: up)");
    options.integer("--max-vertices", given_.max_vertices, least_max_vertices,
                    greatest_max_vertices,
                    "The most vertices in a polygon, from 3 to 64 (default: 8)");
    options.text("--config", "FILE", given_.config,
                 "Use these settings, not the nearest shapekit.yaml");
}

void ShapeFlags::describe_engine(Options& options, std::string help) {
    options.choice("--target", given_.target, {{"box2d", Target::box2d}, {"none", Target::none}},
                   std::move(help));
}

void ShapeFlags::describe_target(Options& options) {
    describe_engine(options, "Also hold polygons to this engine's limits");
    options.positive("--scale", "S", given_.target_scale,
                     "The target's metres in one unit (default: 1)");
}

void ShapeFlags::describe_snags(Options& options) {
    options.positive("--gap", "W", given_.gap, "Find cracks in static shapes narrower than W");
    options.positive("--lip", "H", given_.lip, "Find steps in static floors lower than H");
}

void ShapeFlags::describe_all(Options& options, std::string help) {
    options.flag("--all", given_.all, std::move(help));
}

Projects& ShapeFlags::projects() { return projects_ ? *projects_ : projects_.emplace(given_); }

Result<void> ShapeFlags::check_outputs(const std::string& path, std::vector<std::string> others,
                                       const std::vector<std::string>& outputs) {
    others.insert(others.end(), {path == "-" ? stdin_path() : path, projects().of(path).file});
    return shapekit::check_outputs(others, outputs);
}

void SceneFlags::describe(Options& options) {
    const auto take = [this](const std::string& text) -> std::string {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos)
            return fmt::format("{} is not KEY=VALUE, such as bodies.ball.mass=2", quote(text));
        overrides_.push_back({text.substr(0, equals), text.substr(equals + 1)});
        return {};
    };
    options.add({.names = "--set",
                 .placeholder = "KEY=VALUE",
                 .help = "Change a value of the scene; may be repeated",
                 .take = take,
                 .repeats = true});
}

Result<SceneFile> SceneFlags::parse(std::string content, const std::string& path,
                                    const LoadOptions& load) {
    const Result<SceneFile> file =
        SceneFile::parse(std::move(content), input_name(path), load.check);
    return file ? file->importing(load.importing, load.scale) : file;
}

Result<Scene> SceneFlags::build(const SceneFile& file) const {
    Result<Scene> scene = file.build(overrides_);
    if (scene) report(scene->findings());
    return scene;
}

Result<Scene> SceneFlags::build(std::string content, const std::string& path,
                                const LoadOptions& load) const {
    const Result<SceneFile> file = parse(std::move(content), path, load);
    return file ? build(*file) : file.error();
}

}  // namespace shapekit::tool
