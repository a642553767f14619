#include "finding_reports.h"

#include <shapekit/check.h>
#include <shapekit/text.h>

#include <fmt/core.h>

#include <algorithm>

#include "junit.h"
#include "output.h"

namespace shapekit::tool {
namespace {

/// Prints `item(finding)` for each finding, with `between` between them.
template <class Item>
void print_each(std::span<const CheckedFile> files, std::string_view between, Item item) {
    std::string_view before;
    for (const CheckedFile& file : files) {
        for (const Finding& finding : file.findings) {
            print(before);
            print(item(finding));
            before = between;
        }
    }
}

/// Writes as %XX each byte that `keeps` does not keep.
template <class Test>
std::string percent_encoded(std::string_view text, Test keeps) {
    std::string out;
    for (const char c : text)
        out += keeps(c) ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    return out;
}

std::string json_finding(const Finding& finding) {
    return fmt::format(
        R"({}  {{"file": {}, "line": {}, "column": {}, "severity": "{}", "rule": "{}", )"
        R"("message": {}, "help": {}, "fixable": {}}})",
        '\n', json_string(finding.location.file), finding.location.line, finding.location.column,
        name(finding.severity), name(finding.rule), json_string(finding.message),
        json_string(finding.help), finding.fixable);
}

void print_json(std::span<const CheckedFile> files) {
    const FindingCounts counts = count_findings(files);
    print(fmt::format(R"({{"files": {}, "errors": {}, "warnings": {}, "findings": [)", files.size(),
                      counts.errors, counts.warnings));
    print_each(files, ",", json_finding);
    print("]}\n");
}

std::string with_help(const Finding& finding) {
    return finding.help.empty() ? finding.message : finding.message + "; " + finding.help;
}

std::string uri_of(std::string_view path) {
    const auto plain = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '-' && c <= '9') ||
               c == '_' || c == '~';
    };
    return (path.starts_with('/') ? "file://" : "") + percent_encoded(path, plain);
}

std::string sarif_rule(const RuleInfo& rule) {
    const bool enabled = rule.severity != Severity::off;
    return fmt::format(
        R"({}    {{"id": "{}", "shortDescription": {{"text": {}}}, "fullDescription": {{"text": {}}}, )"
        R"("help": {{"text": {}}}, "defaultConfiguration": {{"enabled": {}, "level": "{}"}}}})",
        '\n', rule.name, json_string(rule.summary), json_string(rule.explanation),
        json_string(fmt::format("{} Run 'shapekit explain {}'.", rule.explanation, rule.name)),
        enabled, name(enabled ? rule.severity : Severity::warning));
}

std::string sarif_result(const Finding& finding) {
    const Location& place = finding.location;
    // Code scanning needs a line even in a binary file.
    return fmt::format(
        R"({}    {{"ruleId": "{}", "ruleIndex": {}, "level": "{}", "message": {{"text": {}}}, )"
        R"("locations": [{{"physicalLocation": {{"artifactLocation": {{"uri": "{}"}}, )"
        R"("region": {{"startLine": {}, "startColumn": {}}}}}}}]}})",
        '\n', name(finding.rule), static_cast<int>(finding.rule), name(finding.severity),
        json_string(with_help(finding)), uri_of(place.file), std::max(place.line, 1U),
        std::max(place.column, 1U));
}

void print_sarif(std::span<const CheckedFile> files) {
    print(
        R"({"version": "2.1.0", "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "runs": [{)"
        "\n"
        R"(  "tool": {"driver": {"name": "shapekit", "version": ")" SHAPEKIT_VERSION
        R"(", "rules": [)");
    for (const RuleInfo& rule : rules())
        print(fmt::format("{}{}", &rule == rules().data() ? "" : ",", sarif_rule(rule)));
    print("]}},\n  \"columnKind\": \"unicodeCodePoints\",\n  \"results\": [");
    print_each(files, ",", sarif_result);
    print("]}]}\n");
}

std::string github_line(const Finding& finding) {
    // A line break would start a new command, and a comma or a colon a new property.
    const auto in_message = [](char c) { return c != '%' && c != '\r' && c != '\n'; };
    const auto in_property = [&](char c) { return in_message(c) && c != ',' && c != ':'; };
    const Location& place = finding.location;
    std::string where = "file=" + terminal_text(percent_encoded(place.file, in_property));
    if (place.line != 0) where += fmt::format(",line={},col={}", place.line, place.column);
    return fmt::format("::{} {},title=shapekit ({})::{}\n", name(finding.severity), where,
                       name(finding.rule),
                       terminal_text(percent_encoded(with_help(finding), in_message)));
}

/// A case a file, so that a file keeps its identity from one run to the next.
void print_junit(std::span<const CheckedFile> files, bool strict) {
    const auto fails = [&](const Finding& finding) {
        return strict || finding.severity == Severity::error;
    };
    const auto failures = std::ranges::count_if(files, [&](const CheckedFile& file) {
        return !file.error && std::ranges::any_of(file.findings, fails);
    });
    const auto errors = std::ranges::count_if(
        files, [](const CheckedFile& file) { return file.error.has_value(); });
    print(junit_opening("validate", files.size(), static_cast<std::uint64_t>(failures),
                        static_cast<std::uint64_t>(errors)));
    for (const CheckedFile& file : files) {
        const std::string called = input_name(file.path);
        JunitCase test{.command = "validate", .name = called, .file = called};
        if (file.error) {
            test.outcome = JunitOutcome::error;
            test.message = file.error->message;
        } else if (const auto first = std::ranges::find_if(file.findings, fails);
                   first != file.findings.end()) {
            test.outcome = JunitOutcome::failure;
            test.type = name(first->rule);
            test.message = first->message;
        }
        for (const Finding& finding : file.findings) {
            test.lines.push_back(fmt::format("{}: {}: {} [{}]", to_string(finding.location),
                                             name(finding.severity), finding.message,
                                             name(finding.rule)));
        }
        print(junit_case(test));
    }
    print(junit_closing);
}

}  // namespace

FindingCounts count_findings(std::span<const CheckedFile> files) {
    FindingCounts counts;
    for (const CheckedFile& file : files) {
        counts.repaired += file.repaired;
        for (const Finding& finding : file.findings) {
            ++(finding.severity == Severity::error ? counts.errors : counts.warnings);
            counts.fixable += finding.fixable ? 1 : 0;
        }
    }
    return counts;
}

void print_report(std::span<const CheckedFile> files, ReportFormat format, bool strict) {
    switch (format) {
        case ReportFormat::text:
            print_each(files, "",
                       [](const Finding& each) { return finding_text(each, Stream::out); });
            break;
        case ReportFormat::json:
            print_json(files);
            break;
        case ReportFormat::sarif:
            print_sarif(files);
            break;
        case ReportFormat::github:
            print_each(files, "", github_line);
            break;
        case ReportFormat::junit:
            print_junit(files, strict);
            break;
    }
}

}  // namespace shapekit::tool
