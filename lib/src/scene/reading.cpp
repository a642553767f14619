#include "scene/reading.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/findings.h"
#include "base/words.h"

namespace shapekit {

void SceneReading::add_foreign(const void* source, const Findings& findings) {
    if (!findings.empty() && reported_.insert(source).second) append(foreign_, findings);
}

Findings SceneReading::take_findings() {
    // One file may be loaded for several bodies or at several scales, with the same faults.
    const auto identity = [](const Finding& finding) {
        const Location& place = finding.location;
        return std::tie(place.file, place.line, place.column, finding.message);
    };
    std::ranges::stable_sort(foreign_, {}, identity);
    const auto repeats = std::ranges::unique(foreign_, {}, identity);
    foreign_.erase(repeats.begin(), repeats.end());

    Findings findings = reader.take_findings();
    append(findings, std::move(foreign_));
    return findings;
}

void SceneReading::unknown_name(Node name, std::string_view what, Words names) {
    reader.report(Rule::unknown_name, name,
                  fmt::format("the scene has no {} named {}", what, quote(name.text())),
                  reader.suggestion(name.text(), names));
}

const References::File* SceneReading::file(Node path) {
    if (!path.is_scalar() || path.text().empty() || path.text().find('\0') != std::string::npos) {
        reader.expected(path, "the path of a file");
        return nullptr;
    }
    const References::File& found = references.file(path.text());
    if (found.bytes) return &found;
    const Error& error = found.bytes.error();
    if (error.findings.empty()) {
        reader.report(Rule::missing_file, path, error.message, "paths are relative to the scene");
    }
    add_foreign(&found, error.findings);
    return nullptr;
}

void SceneReading::no_effect(Node value, std::string_view when, std::string help) {
    if (!value) return;
    reader.report({Rule::bad_value, value.offset(),
                   fmt::format("{} has no effect {}", quote(value.name()), when), std::move(help),
                   Severity::warning});
}

void SceneReading::for_map_view(Node map, Words keys) {
    if (view_in_doubt || scene.settings.view == View::map) return;
    for (const std::string_view key : keys) {
        if (!map[key]) continue;
        no_effect(map[key], "in the side view", "remove it, or give the scene `view: map`");
    }
}

void SceneReading::one_of(Node map, std::string_view first, std::string_view second) {
    const Node one = map[first];
    const Node other = one ? map[second] : Node{};
    if (!other) return;
    reader.report(Rule::bad_value, one.offset() > other.offset() ? one : other,
                  fmt::format("both {} and {} are given", quote(first), quote(second)),
                  "keep one of them");
}

std::uint64_t SceneReading::steps_in(double seconds) const {
    constexpr double never = 0x1p62;
    return static_cast<std::uint64_t>(std::min(std::round(seconds * scene.settings.rate), never));
}

}  // namespace shapekit
