#include "formats/tiled/classes.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <pugixml.hpp>

#include "base/words.h"

namespace shapekit::tiled {
namespace {

constexpr std::string_view classes_help = "until then the defaults of its classes are not applied";

/// The path from the folder of `file`; empty if there is none.
std::string nearest_project(Importer& importer, std::string_view file) {
    std::error_code fault;
    auto folder = std::filesystem::weakly_canonical(
        std::filesystem::absolute(file, fault).parent_path(), fault);
    for (std::string way; !fault; way += "../", folder = folder.parent_path()) {
        const std::vector<std::string> found = files_in(folder.string(), {".tiled-project"});
        if (found.size() > 1)
            importer.warn(Rule::bad_value, {},
                          fmt::format("the defaults of classes are those of {}, and not of {}",
                                      quote(way + found[0]), quote(way + found[1])),
                          "keep one Tiled project in a folder");
        if (!found.empty()) return way + found.front();
        if (!folder.has_relative_path()) break;
    }
    return {};
}

void report_unparsed(Importer& importer, const ImportedFile& file, std::string_view cause) {
    importer.warn(
        Rule::syntax, {file.id},
        fmt::format("the classes cannot be read, so their defaults are not applied: {}", cause),
        "save the project again in Tiled");
}

Result<Document> parse_classes(Importer& importer, const ImportedFile& file) {
    Result<Document> document =
        Document::parse(std::string(file.text), std::string(file.path), {Syntax::json});
    if (!document) report_unparsed(importer, file, document.error().message);
    return document;
}

/// A member whose value is of a class is followed by what that value overrides.
void add_member(const std::string& name, Node value, std::string_view type,
                std::vector<ClassLibrary::Member>& members) {
    members.push_back({name, std::string(value.text()), std::string(type)});
    if (!value.is_map() || name.size() > longest_member_prefix) return;
    for (std::size_t i = 0; i < value.size(); ++i)
        add_member(name + '.' + std::string(value.key(i).text()), value.item(i), {}, members);
}

std::vector<std::string> texts_of(Node list) {
    std::vector<std::string> texts(list.size());
    for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = list.item(i).text();
    return texts;
}

}  // namespace

std::vector<std::string> files_in(const std::string& folder,
                                  std::initializer_list<std::string_view> endings) {
    std::vector<std::string> names;
    std::error_code fault;
    for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, fault), end;
         entry != end; entry.increment(fault)) {
        std::error_code unknown;
        const std::string ending = lower_case(entry->path().extension().string());
        if (std::ranges::count(endings, ending) > 0 && entry->is_regular_file(unknown))
            names.push_back(entry->path().filename().string());
    }
    std::ranges::sort(names);
    return names;
}

ClassLibrary::ClassLibrary(Importer& importer, std::string_view file) : importer_(importer) {
    const std::string path = nearest_project(importer, file);
    if (path.empty()) return;
    if (const auto project = importer.open({.path = path,
                                            .what = "project",
                                            .if_unreadable = Severity::warning,
                                            .help = classes_help}))
        read_project(*project);
}

void ClassLibrary::add_class(Node type, Node members, std::set<std::string, std::less<>> usages) {
    Class added{std::move(usages)};
    for (std::size_t i = 0; i < members.size(); ++i) {
        const Node member = members.item(i);
        const Node of = member["propertyType"] ? member["propertyType"] : member["propertytype"];
        add_member(std::string(member["name"].text()), member["value"], of.text(), added.members);
    }
    classes_.try_emplace(std::string(type["name"].text()), std::move(added));
}

void ClassLibrary::read_project(const ImportedFile& file) {
    const Result<Document> document = parse_classes(importer_, file);
    if (!document) return;
    const Node types = document->root()["propertyTypes"];
    for (std::size_t i = 0; i < types.size(); ++i) {
        const Node type = types.item(i);
        const std::vector<std::string> usages =
            type["useAs"] ? texts_of(type["useAs"]) : std::vector<std::string>{"property"};
        if (type["type"].text() == "class")
            add_class(type, type["members"], {usages.begin(), usages.end()});
        if (type["storageType"].text() == "int" && type["valuesAsFlags"].text() != "true")
            numbered_enums_[std::string(type["name"].text())] = texts_of(type["values"]);
    }
    const std::string_view path = document->root()["objectTypesFile"].text();
    if (path.empty()) return;
    if (const auto more = importer_.open({.path = path,
                                          .named_at = {file.id},
                                          .what = "file of object types",
                                          .if_unreadable = Severity::warning,
                                          .help = classes_help}))
        read_object_types(*more);
}

/// Before Tiled 1.9, the classes of objects and tiles had a file of their own.
void ClassLibrary::read_object_types(const ImportedFile& file) {
    if (lower_case(file.path).ends_with(".json")) {
        const Result<Document> document = parse_classes(importer_, file);
        const Node types = document ? document->root() : Node();
        for (std::size_t i = 0; i < types.size(); ++i)
            add_class(types.item(i), types.item(i)["properties"], {"object", "tile"});
        return;
    }
    pugi::xml_document document;
    if (const auto parsed = document.load_buffer(file.text.data(), file.text.size()); !parsed)
        report_unparsed(importer_, file, parsed.description());
    for (const pugi::xml_node type : document.document_element().children("objecttype")) {
        Class added{{"object", "tile"}};
        for (const pugi::xml_node member : type.children("property"))
            added.members.push_back({member.attribute("name").value(),
                                     member.attribute("default").value(),
                                     member.attribute("propertytype").value()});
        classes_.try_emplace(type.attribute("name").value(), std::move(added));
    }
}

void ClassLibrary::expand(const Class& type, const std::string& prefix,
                          std::vector<const Class*>& open, std::vector<Member>& all) const {
    // Tiled lets no class hold itself.
    if (std::ranges::count(open, &type) > 0 || prefix.size() > longest_member_prefix) return;
    open.push_back(&type);
    for (const Member& member : type.members) {
        const std::size_t bytes =
            1024 + member.name.size() + member.value.size() + member.type.size();
        if (importer_.is_stopped() || !importer_.may_unpack(bytes, {})) break;
        all.push_back({prefix + member.name, member.value, member.type});
        if (const auto inner = classes_.find(member.type); inner != classes_.end())
            expand(inner->second, prefix + member.name + '.', open, all);
    }
    open.pop_back();
}

std::vector<ClassLibrary::Member> ClassLibrary::defaults_of(std::string_view name,
                                                            std::string_view usage) const {
    std::vector<Member> all;
    std::vector<const Class*> open;
    if (const auto found = classes_.find(name);
        found != classes_.end() && found->second.usages.contains(usage))
        expand(found->second, {}, open, all);
    return all;
}

std::string_view ClassLibrary::spelled(std::string_view type, std::string_view value) const {
    const auto found = numbered_enums_.find(type);
    if (found == numbered_enums_.end()) return value;
    const auto index = static_cast<std::size_t>(parse_integer(value).value_or(-1));
    return index < found->second.size() ? found->second[index] : value;
}

}  // namespace shapekit::tiled
