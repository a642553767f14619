#include "inputs.h"

#include <fmt/core.h>

#include <array>
#include <cstdlib>

#include "base/files.h"
#include "base/words.h"
#include "output.h"

namespace shapekit::tool {

Result<std::string> read_input(const std::string& path, std::size_t limit) {
    return path == "-" ? read_stdin(limit) : read_file(path, limit);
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
    options.text("--config", "FILE", config_, "Use these settings, not the nearest shapekit.yaml");
}

Result<CheckOptions> ShapeFlags::check_options(const std::string& /*path*/) {
    return CheckOptions{.y_axis = y_axis_, .max_vertices = max_vertices_};
}

}  // namespace shapekit::tool
