#include "project/discovery.h"

#include <algorithm>
#include <filesystem>

#include "base/words.h"
#include "formats/include.h"
#include "project/inputs.h"

namespace shapekit {
namespace {

/// A project is full of them, and few are meant to collide.
bool is_artwork(const std::string& path) { return has_ending(path, {".png", ".webp", ".svg"}); }

/// Whether it is in a folder that an editor fills by itself, with copies and with packages.
bool is_generated(const std::filesystem::path& path) {
    const auto has = [](const std::filesystem::path& folder, const char* name) {
        std::error_code ignored;
        return std::filesystem::exists(folder / name, ignored);
    };
    std::filesystem::path folder;
    for (const std::filesystem::path& part : path.parent_path()) {
        if (part == ".godot" || part == ".import" || part == "node_modules" ||
            ((part == "Library" || part == "Temp") && has(folder, "ProjectSettings")) ||
            ((part == "build" || part == ".internal") && has(folder, "game.project")))
            return true;
        folder /= part;
    }
    return false;
}

/// Whether a pattern spells the file's extension out, as "*.map" does and "maps/*" does not.
bool spells_extension(const Include& entry, const std::string& path) {
    const std::string extension = std::filesystem::path(path).extension().string();
    return !extension.empty() && std::ranges::any_of(entry.files, [&](const std::string& pattern) {
        return pattern.ends_with(extension);
    });
}

}  // namespace

Claim Discovery::claim_on(const std::string& path) const {
    if (has_own_ending(path)) return Claim::own;
    const bool is_known = format_by_name(path) != nullptr;
    if (is_known && is_generated(path)) return Claim::none;
    const bool is_usual = is_known && !is_artwork(path);
    if (is_usual && projects_.options().all) return Claim::taken;
    const Result<Settings>& settings = projects_.of(path).settings;
    // Faulty settings may have been meant to include it, and so must come to be reported.
    if (!settings) return is_usual ? Claim::taken : Claim::none;
    const Include* entry = include_of(path, settings->check);
    if (entry != nullptr && (is_usual || spells_extension(*entry, path))) return Claim::taken;
    return is_known ? Claim::passed : Claim::none;
}

const FormatInfo* Discovery::format_by_name(const std::string& path) const {
    const std::string lower = lower_case(path);
    const auto ends_so = [&](std::string_view end) { return !end.empty() && lower.ends_with(end); };
    const auto found = std::ranges::find_if(formats_, [&](const FormatInfo& format) {
        return format.readable && !format.native &&
               (ends_so(format.extension) ||
                std::ranges::any_of(split_at(format.other_extensions, ' '), ends_so));
    });
    return found == formats_.end() ? nullptr : &*found;
}

bool Discovery::is_ambiguous(const std::string& path) {
    return has_ending(path, {".json", ".xml", ".plist", ".tsx", ".go", ".meta"});
}

}  // namespace shapekit
