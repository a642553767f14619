#include "formats/include.h"

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/path_patterns.h"
#include "base/words.h"

namespace shapekit {
namespace {

void fill_in(ImportOptions& given, const ImportOptions& entry) {
    if (!given.tolerance) given.tolerance = entry.tolerance;
    if (given.thickness == 0) given.thickness = entry.thickness;
    if (!given.grid) given.grid = entry.grid;
    if (given.origin.empty()) given.origin = entry.origin;
    if (given.level.empty()) given.level = entry.level;

    constexpr std::array selection{&ImportOptions::layers, &ImportOptions::classes,
                                   &ImportOptions::properties, &ImportOptions::values};
    if (std::ranges::any_of(selection, [&](auto list) { return !(given.*list).empty(); })) return;
    for (const auto list : selection) given.*list = entry.*list;
    given.solid = given.solid || entry.solid;
}

bool ends_with_any(std::string_view name, std::initializer_list<std::string_view> endings) {
    const std::string lower = lower_case(name);
    return std::ranges::any_of(endings, [&](std::string_view end) { return lower.ends_with(end); });
}

bool is_tile_set(std::string_view name) {
    return ends_with_any(name, {".tsx", ".tsj", ".tx", ".tj", ".tres", ".tilesource"});
}

}  // namespace

bool has_own_ending(std::string_view name) {
    return ends_with_any(name, {".shape", ".shapeb", ".shape.json", ".shape.yaml", ".shape.yml",
                                ".scene.json", ".scene.yaml", ".scene.yml"});
}

const Include* include_of(const std::string& path, const CheckOptions& check) {
    if (!check.include || check.include->empty() || path == stdin_name || has_own_ending(path))
        return nullptr;
    const std::string* root = nullptr;
    std::optional<PatternPath> seen;
    for (std::size_t i = check.include->size(); i-- > 0;) {
        const Include& entry = (*check.include)[i];
        if (root == nullptr || *root != entry.folder) seen.emplace(path, entry.folder);
        root = &entry.folder;
        const auto matches = [&](const std::string& pattern) {
            return seen->matches(pattern, true);
        };
        if (std::ranges::any_of(entry.files, matches)) return &entry;
    }
    return nullptr;
}

LoadOptions with_include(LoadOptions options, const std::string& path) {
    if (const Include* entry = include_of(path, options.check)) {
        ImportOptions said = entry->importing;
        if (is_tile_set(path)) said.layers.clear();  // They are those of the maps beside it.
        fill_in(options.importing, said);
        if (options.scale == 1 && !options.has_scale) options.scale = entry->scale.value_or(1);
    }
    options.check.include.reset();
    return options;
}

}  // namespace shapekit
