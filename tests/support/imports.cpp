#include "support/imports.h"

#include <fmt/core.h>

#include <cmath>
#include <stdexcept>

namespace shapekit::test {
namespace {

Result<Loaded> load_with_y_down(std::string_view content, const ImportOptions& options,
                                const std::string& name) {
    return load_content(content, name, {.check = {.y_axis = YAxis::down}, .importing = options});
}

}  // namespace

Loaded load_import(std::string_view content, const ImportOptions& options,
                   const std::string& name) {
    Result<Loaded> loaded = load_with_y_down(content, options, name);
    if (!loaded) throw std::runtime_error(loaded.error().message);
    return *std::move(loaded);
}

std::string layout_of(std::string_view content, const ImportOptions& options,
                      const std::string& name) {
    const auto rounded = [](double x) { return std::round(x * 1e6) / 1e6 + 0.0; };
    std::string text;
    for (const LoadedBody& body : load_import(content, options, name).bodies) {
        const auto [min, max] = body.compound.bounds(body.pose);
        text += fmt::format("{}{}: {} {} {} {}", text.empty() ? "" : "; ", body.name,
                            rounded(min.x), rounded(min.y), rounded(max.x), rounded(max.y));
    }
    return text;
}

std::string faults_of(std::string_view content, const ImportOptions& options,
                      const std::string& name) {
    const Result<Loaded> loaded = load_with_y_down(content, options, name);
    std::string text;
    for (const Finding& finding : loaded ? loaded->findings : loaded.error().findings)
        text += fmt::format("{}: {}; {}\n", shapekit::name(finding.rule), finding.message,
                            finding.help);
    return text;
}

}  // namespace shapekit::test
