#include "fuzz/checks.h"

#include <shapekit/asset.h>
#include <shapekit/scene.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/findings.h"
#include "formats/load.h"
#include "formats/native/tree.h"

namespace shapekit::fuzz {
namespace {

void try_fixing(std::string_view content, const std::string& name, const CheckOptions& options) {
    const Result<Fixed> once = fix_content(content, name, options);
    if (!once) return;
    if (once->repaired == 0) {
        require(once->content == content, "what needs no repair stays as it is");
        return;
    }
    const Result<Fixed> twice = fix_content(once->content, name, options);
    require(twice && twice->content == once->content, "a second fix changes nothing");
}

void try_converting(const Asset& asset, std::size_t choice) {
    const std::vector<FormatInfo> all = formats();
    const FormatInfo& format = all[choice % all.size()];
    const Result<Written> written = write_asset(asset, format.name);
    if (!written || !format.native) return;
    const Result<CheckedAsset> back =
        read_asset(written->content, "copy" + std::string(format.extension),
                   {.check = {.y_axis = asset.y_axis, .max_vertices = asset.max_vertices}});
    if (!written->left_out.empty()) return;  // A pose may have been applied to the shapes.
    require(bool(back), "what is written can be read");
    require(std::ranges::equal(back->asset.bodies, asset.bodies, {}, &AssetBody::shapes,
                               &AssetBody::shapes),
            "every number reads back exactly");
}

void try_level(std::string_view content, const std::string& name, const LoadOptions& options) {
    const Result<LoadedLevel> loaded = load_level(content, name, options);
    require(loaded || loaded.error().code == Errc::invalid_input, "only the level is at fault");
    if (!loaded) return;
    const Result<SceneFile> file = SceneFile::parse(scene_text(loaded->level), "a.scene.yaml");
    const Result<Scene> scene = file ? file->build() : file.error();
    require(scene || std::ranges::count(scene.error().findings, Rule::limit, &Finding::rule) > 0,
            "a level's scene is sound");
}

}  // namespace

void require(bool holds, std::string_view promise) {
    if (holds) return;
    fmt::print(stderr, "broken promise: {}\n", promise);
    std::abort();
}

CheckOptions options_for(std::string_view input) {
    CheckOptions options;
    if (input.size() % 3 == 0) options.y_axis = YAxis::down;
    if (input.size() % 5 == 0) options.max_vertices = 3 + int(input.size() % 13);
    if (input.size() % 7 == 0) options.target = Target::box2d;
    if (input.size() % 11 == 0) options.severities[Rule::extension] = Severity::warning;
    return options;
}

bool may_leave_folder(std::string_view input) {
    using namespace std::string_view_literals;
    if (input.find("..") != std::string_view::npos) return true;
    if (input.find_first_of("\\&'\0"sv) != std::string_view::npos) return true;
    for (auto at = input.find("\"/"); at != std::string_view::npos; at = input.find("\"/", at + 1))
        if (input.substr(at + 2, 1) != ">") return true;
    return false;
}

void try_shape_file(std::string_view content, const std::string& name) {
    const CheckOptions options = options_for(content);
    const Result<Findings> findings = validate_content(content, name, options);
    require(bool(findings), "a flaw is a finding, not a failure");
    try_fixing(content, name, options);

    const Result<Loaded> loaded = load_content(content, name, {.check = options});
    require(loaded || has_errors(*findings), "what is valid can be loaded");
    if (!loaded) return;
    for (const LoadedBody& body : loaded->bodies)
        require(std::isfinite(measure(body.compound).inertia), "a body can be measured");
    if (const Result<CheckedAsset> read = read_asset(content, name, {.check = options}))
        try_converting(read->asset, content.size());
}

void try_import(std::string_view content, const std::string& name, std::string_view format) {
    LoadOptions options{.check = options_for(content), .format = std::string(format)};
    options.check.target = Target::none;
    if (content.size() % 2 == 0) options.importing.thickness = 0.5;
    if (content.size() % 13 == 0) options.importing.tolerance = 0.25;
    require(bool(validate_content(content, name, options.check)),
            "a flaw is a finding, not a failure");
    try_level(content, name, options);
    const Result<CheckedAsset> read = read_asset(content, name, options);
    require(read || read.error().code == Errc::invalid_input, "only the input is at fault");
    if (!read) return;
    const Result<Written> written = write_asset(read->asset, "shapeb");
    require(bool(written), "what is imported can be written");
    require(!has_errors(*validate_content(written->content, "copy.shapeb")),
            "what is imported is valid");
    try_converting(read->asset, content.size());
}

}  // namespace shapekit::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    shapekit::fuzz::try_input({reinterpret_cast<const char*>(data), size});
    return 0;
}
