#include "base/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace shapekit {
namespace {

bool is_error(const Finding& finding) { return finding.severity == Severity::error; }

}  // namespace

std::string to_string(const Location& location) {
    if (location.line == 0) return location.file;
    if (location.column == 0) return fmt::format("{}:{}", location.file, location.line);
    return fmt::format("{}:{}:{}", location.file, location.line, location.column);
}

Finding error_at(Rule rule, Location location, std::string message, std::string help) {
    return {rule, Severity::error, std::move(location), std::move(message), std::move(help)};
}

bool has_errors(const Findings& findings) { return std::ranges::any_of(findings, is_error); }

void sort_by_position(Findings& findings) {
    const auto before = [](const Finding& a, const Finding& b) {
        return std::tie(a.location.file, a.location.line, a.location.column) <
               std::tie(b.location.file, b.location.line, b.location.column);
    };
    if (!std::ranges::is_sorted(findings, before)) std::ranges::stable_sort(findings, before);
}

void append(Findings& findings, Findings more) {
    if (findings.empty()) {
        findings = std::move(more);
    } else {
        std::ranges::move(more, std::back_inserter(findings));
    }
}

Error failure(Findings findings) {
    std::string message = "the input is not valid";
    if (const auto first = std::ranges::find_if(findings, is_error); first != findings.end()) {
        const std::string place = to_string(first->location);
        message = place.empty() ? first->message : place + ": " + first->message;
    }
    return {Errc::invalid_input, std::move(message), std::move(findings)};
}

Error failure(Finding finding) { return failure(Findings{std::move(finding)}); }

}  // namespace shapekit
