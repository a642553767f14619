#include "finding_reports.h"

#include <shapekit/check.h>
#include <shapekit/text.h>

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "junit.h"
#include "output.h"

namespace shapekit::tool {
namespace {

/// How a report shows a file that could not be read or written.
Finding failure_of(const std::string& path, const Error& error) {
    return {error.code == Errc::io ? Rule::missing_file : Rule::unsupported, Severity::error,
            Location{input_name(path)}, error.message};
}

/// Prints `item(finding, fingerprint)` for each finding and failure, with `between` between them.
template <class Item>
void print_each(std::span<const CheckedFile> files, std::string_view between, Item item) {
    std::string_view before;
    const auto print_one = [&](const Finding& finding, std::string_view fingerprint) {
        print(std::exchange(before, between));
        print(item(finding, fingerprint));
    };
    for (const CheckedFile& file : files) {
        if (file.error) print_one(failure_of(file.path, *file.error), {});
        for (std::size_t i = 0; i < file.findings.size(); ++i)
            print_one(file.findings[i], file.fingerprints.at(i));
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

std::string json_finding(const Finding& finding, std::string_view /*fingerprint*/) {
    return fmt::format(
        R"({}  {{"file": {}, "line": {}, "column": {}, "severity": "{}", "rule": "{}", )"
        R"("message": {}, "help": {}, "fixable": {}{}}})",
        '\n', json_string(finding.location.file), finding.location.line, finding.location.column,
        name(finding.severity), name(finding.rule), json_string(finding.message),
        json_string(finding.help), finding.fixable,
        finding.point ? fmt::format(R"(, "point": [{}, {}])", finding.point->x, finding.point->y)
                      : "");
}

/// The keys that only some runs have, each after a comma.
std::string json_extras(const Validation& validation) {
    std::string formats;
    for (const auto& [format, count] : validation.passed_over)
        formats += fmt::format(R"({}"{}": {})", formats.empty() ? "" : ", ", format, count);
    std::string text = formats.empty() ? "" : fmt::format(R"(, "passed_over": {{{}}})", formats);
    if (!validation.accepted) return text;
    std::string gone;
    for (const RecordedFinding& each : validation.gone) {
        gone += fmt::format(R"({}  {{"file": {}, "rule": {}, "message": {}}})",
                            gone.empty() ? "\n" : ",\n", json_string(each.file),
                            json_string(each.rule), json_string(each.message));
    }
    return text + fmt::format(R"(, "accepted": {}, "gone": [{}])", *validation.accepted, gone);
}

void print_json(const Validation& validation) {
    const FindingCounts counts = count_findings(validation.files);
    print(fmt::format(R"({{"files": {}, "errors": {}, "warnings": {}, "findings": [)", counts.files,
                      counts.errors + counts.failed, counts.warnings));
    print_each(validation.files, ",", json_finding);
    print("]" + json_extras(validation) + "}\n");
}

std::string with_help(const Finding& finding) {
    return finding.help.empty() ? finding.message : finding.message + "; " + finding.help;
}

std::string uri_of(std::string_view path) {
    const auto plain = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '-' && c <= '9') ||
               c == '_' || c == '~';
    };
    if (path.size() > 2 && path.substr(1, 2) == ":/")  // A drive's letter.
        return fmt::format("file:///{}{}", path.substr(0, 2),
                           percent_encoded(path.substr(2), plain));
    return (path.starts_with('/') ? "file://" : "") + percent_encoded(path, plain);
}

/// Single braces would stand for arguments.
std::string sarif_text(std::string_view text) {
    std::string doubled;
    for (const char c : text) doubled.append(c == '{' || c == '}' ? 2 : 1, c);
    return json_string(doubled);
}

std::string sarif_rule(const RuleInfo& rule) {
    const bool enabled = rule.severity != Severity::off;
    return fmt::format(
        R"({}    {{"id": "{}", "shortDescription": {{"text": {}}}, "fullDescription": {{"text": {}}}, )"
        R"("help": {{"text": {}}}, "defaultConfiguration": {{"enabled": {}, "level": "{}"}}}})",
        '\n', rule.name, sarif_text(rule.summary), sarif_text(rule.explanation),
        sarif_text(fmt::format("{} Run 'shapekit explain {}'.", rule.explanation, rule.name)),
        enabled, name(enabled ? rule.severity : Severity::warning));
}

std::string sarif_result(const Finding& finding, std::string_view fingerprint) {
    const Location& place = finding.location;
    // Code scanning needs a line even in a binary file.
    return fmt::format(
        R"({}    {{"ruleId": "{}", "ruleIndex": {}, "level": "{}", "message": {{"text": {}}}, )"
        R"("locations": [{{"physicalLocation": {{"artifactLocation": {{"uri": "{}"}}, )"
        R"("region": {{"startLine": {}, "startColumn": {}}}}}}}]{}}})",
        '\n', name(finding.rule), static_cast<int>(finding.rule), name(finding.severity),
        sarif_text(with_help(finding)), uri_of(place.file), std::max(place.line, 1U),
        std::max(place.column, 1U),
        fingerprint.empty()
            ? ""
            : fmt::format(R"(, "partialFingerprints": {{"shapekit/v1": "{}"}})", fingerprint));
}

void print_sarif(std::span<const CheckedFile> files) {
    print(
        R"({"version": "2.1.0", "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "runs": [{)"
        "\n"
        R"(  "tool": {"driver": {"name": "shapekit", "version": ")" SHAPEKIT_VERSION
        R"(", "rules": [)");
    for (const RuleInfo& rule : rules())
        print(fmt::format("{}{}", &rule == rules().data() ? "" : ",", sarif_rule(rule)));
    print(fmt::format("]}}}},\n  \"invocations\": [{{\"executionSuccessful\": {}}}],\n",
                      count_findings(files).failed == 0));
    print("  \"columnKind\": \"unicodeCodePoints\",\n  \"results\": [");
    print_each(files, ",", sarif_result);
    print("]}]}\n");
}

std::string github_line(const Finding& finding, std::string_view /*fingerprint*/) {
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
        counts.files += file.error && file.findings.empty() ? 0 : 1;
        counts.failed += file.error ? 1 : 0;
        counts.repaired += file.repaired;
        for (const Finding& finding : file.findings) {
            ++(finding.severity == Severity::error ? counts.errors : counts.warnings);
            counts.fixable += finding.fixable ? 1 : 0;
        }
    }
    return counts;
}

void print_report(const Validation& validation, ReportFormat format, bool strict) {
    const std::vector<CheckedFile>& files = validation.files;
    switch (format) {
        case ReportFormat::text:
            for (const CheckedFile& file : files) {
                for (const Finding& each : file.findings) print(finding_text(each, Stream::out));
            }
            break;
        case ReportFormat::json:
            print_json(validation);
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
