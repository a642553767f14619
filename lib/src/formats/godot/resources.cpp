#include "formats/godot/resources.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/words.h"

namespace shapekit::godot {
namespace {

std::string id_in(const Value& reference) {
    const std::vector<Value> items = reference.items();
    return items.empty() ? std::string() : items.back().string();
}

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
    const Sections& sections = importer_.parsed(file, [&] { return parse_sections(file); });
    if (const std::optional<Flaw>& fault = sections.fault) {
        importer_.error(fault->rule, {file.id, fault->offset}, fault->message);
        return nullptr;
    }
    const std::optional<std::int64_t> format = format_of(importer_, sections.all, {file.id, 0});
    if (!format) return nullptr;

    const bool is_old = *format == 2;
    TextFile& text = slot.emplace(TextFile{file, sections.all, is_old});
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

const TextFile* Resources::follow(const Section& link, std::string_view what,
                                  Severity if_unreadable) {
    const auto [entry, is_new] = followed_.try_emplace({&link, if_unreadable});
    if (!is_new) return entry->second;
    const std::optional<TextFile>& holder = files_.at(link.place.file);
    const std::filesystem::path beside(holder ? holder->source.path : "");
    const std::string path =
        paths_.locate(beside.parent_path() / ".", link.field("path"), link.field("uid"));

    const std::string extension = lower_case(std::filesystem::path(path).extension().string());
    if (extension != ".tscn" && extension != ".tres" && !extension.empty()) {
        const bool is_binary = extension == ".scn" || extension == ".res";
        std::string message =
            fmt::format("the {} {} is {}, which is not read", what, quote(link.field("path")),
                        is_binary ? "a binary resource" : "a file that Godot imports");
        std::string help = fmt::format("save it as {} in Godot, and refer to that file",
                                       what == "scene" ? ".tscn" : ".tres");
        if (if_unreadable == Severity::error)
            importer_.error(Rule::unsupported, link.place, std::move(message), std::move(help));
        else
            importer_.warn(Rule::unsupported, link.place, std::move(message), std::move(help));
        return nullptr;
    }
    const std::optional<ImportedFile> file = importer_.open(
        {.path = path,
         .named_at = link.place,
         .what = what,
         .if_unreadable = if_unreadable,
         .help = "keep the scene with its project: res:// is the folder of project.godot"});
    return entry->second = file ? read(*file) : nullptr;
}

void Resources::refuse(const Value& reference) const {
    importer_.error(Rule::unknown_name, reference.place,
                    fmt::format("{} is not a resource of this file", quote(reference.text)));
}

const Resource* Resources::find(const Value& reference, std::string_view what,
                                Severity if_unreadable) {
    if (const Section* link = link_of(reference)) {
        const TextFile* text = follow(*link, what, if_unreadable);
        if (text == nullptr) return nullptr;
        if (text->own) return &*text->own;
        importer_.error(
            Rule::bad_value, link->place,
            fmt::format("{} is a scene, but a {} is needed", quote(link->field("path")), what));
        return nullptr;
    }
    const std::optional<TextFile>& file = files_.at(reference.place.file);
    if (file && reference.constructor() == "SubResource") {
        const auto found = file->internal.find(id_in(reference));
        if (found != file->internal.end()) return &found->second;
    }
    refuse(reference);
    return nullptr;
}

const TextFile* Resources::find_scene(const Value& reference) {
    const Section* link = link_of(reference);
    if (link == nullptr && reference.constructor() == "SubResource") {
        importer_.leave_out("scene that is packed into a resource", reference.place, 1,
                            "save it as .tscn in Godot");
    } else if (link == nullptr) {
        refuse(reference);
    } else if (const TextFile* text = follow(*link, "scene", severity_of_parts)) {
        if (!text->own) return text;
        importer_.error(
            Rule::bad_value, link->place,
            fmt::format("{} is a resource, but a scene is needed", quote(link->field("path"))));
    }
    return nullptr;
}

}  // namespace shapekit::godot
