#include <shapekit/settings.h>

#include "base/files.h"
#include "base/findings.h"
#include "base/words.h"
#include "check/allowances.h"
#include "formats/native/tree.h"
#include "text/document_reader.h"

namespace shapekit {
namespace {

constexpr auto settings_keys =
    words("y_axis", "max_vertices", "target", "scale", "exclude", "rules");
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
        } else if (severity && !rule->adjustable && *severity != rule->severity) {
            reader.report(Rule::bad_value, key, quote(key.text()) + " is always an error",
                          "a file that breaks it cannot be read");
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
    if (reader.count() > 0) return failure(reader.take_findings());
    return settings;
}

}  // namespace shapekit
