#include <filesystem>

#include "base/findings.h"
#include "formats/foreign.h"
#include "formats/import/name_selector.h"
#include "formats/ldtk/project.h"
#include "formats/native/tree.h"

// Projects and level files of the LDtk editor, by its JSON documentation.

namespace shapekit {
namespace ldtk {
namespace {

/// A level's file lies in a folder that has the name of its project, which is read if it is there.
void read_lone_level(Importer& importer, const ImportedFile& file, const Record& level,
                     Project& project) {
    std::error_code ignored;
    const auto folder =
        std::filesystem::absolute(file.path, ignored).lexically_normal().parent_path();
    const std::string path = "../" + folder.filename().string() + ".ldtk";
    if (const auto parent = importer.open({.path = path, .if_unreadable = Severity::off})) {
        JsonFile& json = project.files.emplace_back(importer, *parent);
        if (json.root()) read_definitions({json, json.root()}, project);
    }
    NameSelector selector(importer, ImportOption::level);
    if (selector.takes({level.text("identifier")})) project.levels.push_back({level});
    selector.check();
}

void read_project(Importer& importer, const ImportedFile& file, const Findings& findings) {
    Project project;
    JsonFile& json = project.files.emplace_back(importer, file);
    if (json.root() && json.reader().map(json.root())) {
        const Record root(json, json.root());
        if (root["layerInstances"]) {
            read_lone_level(importer, file, root, project);
        } else {
            read_definitions(root, project);
            read_levels(importer, root, project);
        }
    }
    for (JsonFile& each : project.files) each.finish();
    if (has_errors(findings)) return;
    add_levels(importer, project);
    for (JsonFile& each : project.files) each.finish();
}

}  // namespace
}  // namespace ldtk

bool is_ldtk(const FileContent& file) {
    return is_foreign_json(file) &&
           ((file.has_key("jsonVersion") && file.has_key("defs")) ||
            file.has_key("layerInstances") || file.is_named(".ldtk") || file.is_named(".ldtkl"));
}

void read_ldtk(Reading& reading) {
    Importer importer(reading, YAxis::down);
    if (const std::optional<ImportedFile> file = importer.main_file())
        ldtk::read_project(importer, *file, reading.findings);
    importer.finish();
}

}  // namespace shapekit
