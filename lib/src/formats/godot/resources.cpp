#include "formats/godot/resources.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/words.h"

namespace shapekit::godot {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view project_prefix = "res://";

bool is_there(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

/// `res://inner` from `folder`. The project's root is the nearest folder above that has a
/// project.godot, or else the nearest that has the file.
std::string path_in_project(const fs::path& folder, const fs::path& inner) {
    std::error_code ignored;
    std::optional<fs::path> guess;
    fs::path up;
    for (fs::path above = fs::canonical(folder, ignored);; above = above.parent_path()) {
        if (is_there(above / "project.godot")) return (up / inner).generic_string();
        if (!guess && is_there(above / inner)) guess = up;
        if (above == above.parent_path()) return (guess.value_or("") / inner).generic_string();
        up /= "..";
    }
}

std::string id_in(const Value& reference) {
    const std::vector<Value> items = reference.items();
    return items.empty() ? std::string() : items.back().string();
}

bool has_binary_name(std::string_view path) { return lower_case(path).ends_with(".res"); }

/// Reports a header that is not one of Godot 3 or 4.
std::optional<std::int64_t> format_of(Importer& importer, const std::vector<Section>& sections,
                                      Place start) {
    if (sections.empty() || (sections[0].tag != "gd_scene" && sections[0].tag != "gd_resource")) {
        importer.error(Rule::unsupported, start, "this is not a Godot scene or resource");
        return {};
    }
    const std::string written = sections[0].field("format");
    const std::int64_t format = written.empty() ? 3 : parse_integer(written).value_or(0);
    if (format >= 2 && format <= 4) return format;
    importer.error(Rule::unsupported, sections[0].place,
                   fmt::format("Godot's format {} is not read", quote(written)),
                   "formats 2 to 4 are, which Godot 3 and 4 write");
    return {};
}

}  // namespace

bool is_binary_resource(std::string_view content) {
    return content.starts_with("RSRC") || content.starts_with("RSCC");
}

const TextFile* Resources::read(const ImportedFile& file) {
    const auto [entry, is_new] = files_.try_emplace(file.id);
    std::optional<TextFile>& slot = entry->second;
    if (!is_new) return slot ? &*slot : nullptr;
    std::optional<std::vector<Section>> sections = parse_sections(importer_, file);
    if (!sections) return nullptr;
    const std::optional<std::int64_t> format = format_of(importer_, *sections, {file.id, 0});
    if (!format) return nullptr;

    const bool is_old = *format == 2;
    TextFile& text = slot.emplace(TextFile{file.path, std::move(*sections), is_old});
    const std::string own_type = text.sections[0].field("type");
    if (text.sections[0].tag == "gd_resource") text.own = {own_type, text.sections.data(), is_old};
    for (const Section& section : text.sections) {
        if (section.tag == "ext_resource") text.external[section.field("id")] = &section;
        if (section.tag == "resource" && text.own) text.own->section = &section;
        if (section.tag == "sub_resource")
            text.internal[section.field("id")] = {section.field("type"), &section, is_old};
    }
    return &text;
}

const Section* Resources::link_of(const Value& reference) const {
    const std::optional<TextFile>& file = files_.at(reference.place.file);
    if (!file || reference.constructor() != "ExtResource") return nullptr;
    const auto found = file->external.find(id_in(reference));
    return found == file->external.end() ? nullptr : found->second;
}

std::string Resources::path_of(const Value& reference) const {
    const Section* link = link_of(reference);
    return link != nullptr ? link->field("path") : reference.string();
}

const std::string& Resources::local_path(const Section& link) {
    const auto [entry, is_new] = local_paths_.try_emplace(&link);
    std::string& path = entry->second;
    if (!is_new) return path;
    path = link.field("path");
    if (path.starts_with(project_prefix))
        path = path_in_project(folder_of(link),
                               fs::path(path.substr(project_prefix.size())).relative_path());
    return path;
}

std::string Resources::folder_of(const Section& section) const {
    const std::optional<TextFile>& file = files_.at(section.place.file);
    return (fs::path(file ? file->path : "").parent_path() / ".").string();
}

bool Resources::is_out_of_reach(const Value& reference) {
    const Section* link = link_of(reference);
    if (link == nullptr) return false;
    const std::string& path = local_path(*link);
    return has_binary_name(path) || !is_there(fs::path(folder_of(*link)) / path);
}

const Resource* Resources::find_external(const Section& link) {
    const std::string& path = local_path(link);
    if (has_binary_name(path)) {
        importer_.error(Rule::unsupported, link.place,
                        fmt::format("{} is a binary resource, which is not read", quote(path)),
                        "save it as .tres in Godot");
        return nullptr;
    }
    const std::optional<ImportedFile> file = importer_.open(path, link.place, "resource");
    const TextFile* text = file ? read(*file) : nullptr;
    if (text == nullptr) return nullptr;
    if (text->own) return &*text->own;
    importer_.error(Rule::bad_value, link.place,
                    fmt::format("{} is a scene, but a resource is needed", quote(path)));
    return nullptr;
}

const Resource* Resources::find(const Value& reference) {
    if (reference.text == "null") return nullptr;
    if (const Section* link = link_of(reference)) return find_external(*link);
    const std::optional<TextFile>& file = files_.at(reference.place.file);
    if (file && reference.constructor() == "SubResource") {
        const auto found = file->internal.find(id_in(reference));
        if (found != file->internal.end()) return &found->second;
    }
    importer_.error(Rule::unknown_name, reference.place,
                    fmt::format("{} is not a resource of this file", quote(reference.text)));
    return nullptr;
}

}  // namespace shapekit::godot
