#include <shapekit/settings.h>

#include <algorithm>
#include <filesystem>

#include "base/files.h"
#include "base/findings.h"
#include "base/words.h"
#include "check/allowances.h"
#include "formats/import_keys.h"
#include "formats/include.h"
#include "formats/native/tree.h"
#include "text/document_reader.h"

namespace shapekit {
namespace {

constexpr auto settings_keys = words("y_axis", "max_vertices", "target", "scale", "include",
                                     "exclude", "rules", "gap", "lip", "baseline");
constexpr auto targets = words("none", "box2d");
constexpr auto severities = words("off", "warning", "error");

void read_patterns(DocumentReader& reader, Node node, std::vector<std::string>& patterns) {
    if (node.is_scalar()) {
        patterns.emplace_back(node.text());
        return;
    }
    if (!reader.list(node)) return;
    for (std::size_t i = 0; i < node.size(); ++i) {
        if (const auto pattern = reader.text(node.item(i))) patterns.emplace_back(*pattern);
    }
}

Include read_include(DocumentReader& reader, Node node, const std::string& folder) {
    Include entry{folder};
    const Node files = node.is_map() ? node["files"] : node;
    if (node.is_map()) {
        std::vector<std::string_view> keys{"files", "scale"};
        keys.insert(keys.end(), import_keys.begin(), import_keys.end());
        reader.map(node, keys);
        read_patterns(reader, reader.required(node, "files"), entry.files);
        entry.importing = read_import_options(reader, node);
        entry.scale = reader.number(node["scale"], above_zero);
    } else if (node.is_scalar()) {
        entry.files.emplace_back(node.text());
    } else {
        reader.expected(node, "a pattern, or a map with `files`");
    }
    const bool has_options = node.is_map() && node.size() > 1;
    if (has_options && std::ranges::any_of(entry.files, has_own_ending))
        reader.report(Rule::bad_value, files, "'include' says how other tools' files are read",
                      "shapekit's own files are always taken, and read as they are");
    return entry;
}

/// One entry, or a list of them.
std::vector<Include> read_includes(DocumentReader& reader, Node node, const std::string& folder) {
    std::vector<Include> entries;
    for (std::size_t i = 0; !node.is_null() && i < (node.is_list() ? node.size() : 1); ++i)
        entries.push_back(read_include(reader, node.is_list() ? node.item(i) : node, folder));
    return entries;
}

std::optional<Severity> read_severity(DocumentReader& reader, Node node) {
    // Tools that follow YAML 1.1 save `off` as `false`.
    if (equal_ignoring_case(node.text(), "false")) return Severity::off;
    return reader.choice<Severity>(node, severities);
}

void read_rules(DocumentReader& reader, Node node, std::map<Rule, Severity>& chosen) {
    if (!reader.map(node)) return;
    for (std::size_t i = 0; i < node.size(); ++i) {
        const Node key = node.key(i);
        const RuleInfo* rule = rule_named(key.text());
        const std::optional<Severity> severity = read_severity(reader, node.item(i));
        if (rule == nullptr) {
            reader.report(Rule::unknown_name, key, "unknown rule " + quote(key.text()),
                          rule_help(key.text()));
        } else if (rule->rule == Rule::unsupported && severity == Severity::off) {
            chosen[rule->rule] = Severity::off;
        } else if (severity && !rule->adjustable && *severity != rule->severity) {
            reader.report(Rule::bad_value, key, quote(key.text()) + " is always an error",
                          rule->rule == Rule::unsupported
                              ? "'off' silences its warnings, and leaves its errors"
                              : "a file that breaks it cannot be read");
        } else if (severity) {
            chosen[rule->rule] = *severity;
        }
    }
}

}  // namespace

Result<Settings> load_settings(const std::string& path) {
    Result<std::string> bytes = read_file(path, limits::scene_bytes);
    if (!bytes) return bytes.error();
    const Result<Document> document =
        Document::parse(*std::move(bytes), path, {.max_bytes = limits::scene_bytes});
    if (!document) return document.error();

    DocumentReader reader(*document);
    const Node root = document->root();
    Settings settings;
    CheckOptions& check = settings.check;
    reader.map(root, settings_keys);
    check.y_axis = reader.choice<YAxis>(root["y_axis"], y_axis_words);
    check.max_vertices =
        reader.integer(root["max_vertices"], least_max_vertices, greatest_max_vertices);
    check.target = reader.choice<Target>(root["target"], targets).value_or(Target::none);
    check.target_scale = reader.number(root["scale"], above_zero).value_or(1);
    read_patterns(reader, root["exclude"], settings.exclude);
    read_rules(reader, root["rules"], check.severities);
    check.gap = reader.coordinate(root["gap"], above_zero);
    check.lip = reader.coordinate(root["lip"], above_zero);
    const std::filesystem::path folder = std::filesystem::path(path).parent_path();
    if (const auto baseline = reader.text(root["baseline"]))
        settings.baseline = (folder / *baseline).lexically_normal().generic_string();
    if (root["include"]) {
        check.include = std::make_shared<const std::vector<Include>>(
            read_includes(reader, root["include"], real_path((folder / ".").string())));
        turn_on_project_rules(check);
    }
    if (reader.count() > 0) return failure(reader.take_findings());
    return settings;
}

}  // namespace shapekit
