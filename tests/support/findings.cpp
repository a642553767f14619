#include "support/findings.h"

#include <fmt/core.h>

namespace shapekit::test {

std::string rules_of(const Findings& findings) {
    std::string text;
    for (const Finding& finding : findings)
        text += fmt::format("{}{}", text.empty() ? "" : " ", name(finding.rule));
    return text;
}

std::string places_of(const Findings& findings) {
    std::string text;
    for (const Finding& finding : findings) {
        text += fmt::format("{}{}:{}:{}", text.empty() ? "" : " ", finding.location.line,
                            finding.location.column, name(finding.rule));
    }
    return text;
}

Findings findings_in(std::string_view content, const CheckOptions& options) {
    return *validate_content(content, "test.shape", options);
}

double area_of(std::string_view content, const CheckOptions& options) {
    return measure(load_content(content, "test.shape", {.check = options})->bodies[0].compound)
        .area;
}

bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

std::string repeated(std::string_view part, std::size_t count) {
    std::string text(count == 0 ? "" : part);
    while (text.size() < part.size() * count)
        text.append(text, 0, part.size() * count - text.size());
    return text;
}

}  // namespace shapekit::test
