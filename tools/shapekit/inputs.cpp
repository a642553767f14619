#include "inputs.h"

#include <shapekit/scene.h>

#include <fmt/core.h>

#include <array>
#include <cstdlib>

#include "base/files.h"
#include "base/findings.h"
#include "base/numbers.h"
#include "base/words.h"
#include "output.h"

namespace shapekit::tool {

Result<std::string> read_input(const std::string& path, std::size_t limit) {
    return path == "-" ? read_stdin(limit) : read_file(path, limit);
}

Result<FileView> view_input(const std::string& path) {
    if (path != "-") return view_file(path);
    Result<std::string> copy = read_stdin();
    if (!copy) return copy.error();
    return FileView{*std::move(copy)};
}

Result<FileView> view_shapes_input(const std::string& path) {
    Result<FileView> content = view_input(path);
    if (!content || !is_scene(content->bytes(), path)) return content;
    return failure(error_at(Rule::unsupported, Location{input_name(path)},
                            "this is a scene, not a file of shapes",
                            "validate, collide, simulate, batch and render take scenes"));
}

std::string input_name(const std::string& path) {
    return path == "-" ? std::string(stdin_name) : path;
}

Result<Simd> simd_from_environment() {
    constexpr std::array<std::string_view, 3> names{"scalar", "sse4", "avx2"};
    constexpr std::array values{Simd::scalar, Simd::sse4, Simd::avx2};
    const char* given = std::getenv("SHAPEKIT_SIMD");
    if (given == nullptr || *given == '\0') return Simd::best;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (equal_ignoring_case(given, names.at(i))) return values.at(i);
    }
    return Error{Errc::invalid_argument,
                 fmt::format("SHAPEKIT_SIMD is {}; expected {}", quote(given), listed(names))};
}

void ShapeFlags::describe(Options& options) {
    options.choice("--y-axis", y_axis_, {{"up", YAxis::up}, {"down", YAxis::down}},
                   "Which way y points on your screen (default: up)");
    options.integer("--max-vertices", max_vertices_, least_max_vertices, greatest_max_vertices,
                    "The most vertices in a polygon, from 3 to 64 (default: 8)");
    options.text("--config", "FILE", projects_.config,
                 "Use these settings, not the nearest shapekit.yaml");
}

std::vector<std::string> ShapeFlags::words() const {
    std::vector<std::string> words;
    if (y_axis_) words.insert(words.end(), {"--y-axis", *y_axis_ == YAxis::up ? "up" : "down"});
    if (max_vertices_)
        words.insert(words.end(), {"--max-vertices", std::to_string(*max_vertices_)});
    if (!projects_.config.empty()) words.insert(words.end(), {"--config", projects_.config});
    return words;
}

void ShapeFlags::describe_imports(Options& options) {
    const auto take_tolerance = [this](const std::string& given) {
        importing_.tolerance = parse_number(given);
        if (importing_.tolerance.value_or(-1) >= 0) return std::string();
        return fmt::format("{} is not a number of 0 or more", quote(given));
    };
    options.add({"--tolerance", "T", "How far curves and traced outlines may move; 0 is exact",
                 take_tolerance});
    options.positive("--thickness", "T", thickness_, "Make pieces this wide of lines and strokes");
    options.texts("--layer", "NAME", importing_.layers, "In a Tiled map, take this layer");
    options.texts("--class", "NAME", importing_.classes, "In a Tiled map, take this class");
    options.texts("--property", "NAME[=VALUE]", importing_.properties,
                  "In a Tiled map, take what has this property");
}

ImportOptions ShapeFlags::importing() const {
    ImportOptions importing = importing_;
    importing.thickness = thickness_.value_or(0);
    return importing;
}

Result<CheckOptions> ShapeFlags::check_options(const std::string& path) {
    const Result<Settings>& settings = projects_.of(path).settings;
    if (!settings) return settings.error();
    CheckOptions options = settings->check;
    if (y_axis_) options.y_axis = y_axis_;
    if (max_vertices_) options.max_vertices = max_vertices_;
    return options;
}

Result<Loaded> ShapeFlags::load(const std::string& path, LoadOptions options) {
    const Result<CheckOptions> check = check_options(path);
    if (!check) return check.error();
    const Result<FileView> content = view_shapes_input(path);
    if (!content) return content.error();
    options.check = *check;
    options.importing = importing();
    Result<Loaded> loaded = load_content(content->bytes(), input_name(path), options);
    if (loaded) report(loaded->findings);
    return loaded;
}

}  // namespace shapekit::tool
